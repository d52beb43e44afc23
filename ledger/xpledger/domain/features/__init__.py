"""Each module is one feature: its events, decisions, checks, summaries and declarations.

A decision turns what the referee asks for into events that carry their outcomes. It refuses only
what cannot be made into an event: game rules are for the checks, which a ruling can overrule.
What the events store is the campaign format, given in docs/format.md.
"""

from importlib import import_module
from pkgutil import iter_modules

for _feature in iter_modules(__path__):
    import_module(f"{__name__}.{_feature.name}")
