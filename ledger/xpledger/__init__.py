"""xpledger: the book of record for tabletop RPG campaigns. Start at `Ledger`.

The public names are listed in `__init__.pyi`, where type checkers find them. A short command needs
few of them, so each is imported when it is first asked for.
"""

import os
from importlib import import_module

with open(os.path.join(os.path.dirname(__file__), "__init__.pyi"), encoding="utf-8") as _stub:
    _imports = (line.split() for line in _stub if line.startswith("from "))
    _MODULES = {name: module for _, module, *_, name in _imports}

__all__ = sorted(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(_MODULES[name]), name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
