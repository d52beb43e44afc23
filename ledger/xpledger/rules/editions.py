"""The corrected edition of the shipped rules that a campaign took from an earlier release."""

from decimal import Decimal
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct

from xpledger.errors import InputError
from xpledger.rules.model import EDITION, Ruleset
from xpledger.rules.traits import TraitIndex

_LEAST_SHARED = 0.7


class Correction(Struct, frozen=True):
    #: The shipped ruleset that has been corrected.
    name: str
    #: Its corrected edition, with the campaign's own changes.
    rules: Ruleset
    #: Whether the campaign's rules are a house file's, or else cannot be carried over.
    is_house: bool


def correction_of(rules: Ruleset) -> Correction | None:
    if rules.edition >= EDITION or not rules.groups:  # Every game that was corrected has groups.
        return None
    return _found(rules.index)


@lru_cache(maxsize=8)
def _found(index: TraitIndex) -> Correction | None:
    """A house file's rules do not say what they extend, so they are known by their traits."""
    from xpledger.rules.loading import load_rules, superseded

    rules = index.rules
    for name, table in superseded(first=rules.name):
        old = msgspec.convert(table, Ruleset)
        groups = (
            (trait.group, old.skills[n].group)
            for n, trait in rules.skills.items()
            if n in old.skills
        )
        is_shipped = rules.name == name and not rules.description.startswith("Extends ")
        if is_shipped or sum(own == was for own, was in groups) >= _LEAST_SHARED * len(old.skills):
            new = load_rules(name)
            merged = _merged(
                *(msgspec.to_builtins(each, builtin_types=[Decimal]) for each in (old, rules, new))
            )
            try:
                corrected = load_rules(msgspec.convert(merged | {"keeps_edition": False}, Ruleset))
            except InputError:
                return Correction(name, new, is_house=True)
            return Correction(name, corrected, is_house=not is_shipped)
    return None


def _merged(old: Any, own: Any, new: Any) -> Any:
    """`new`, with the changes that were made to `old` to give `own`."""
    if own == old:
        return new
    if not all(isinstance(each, dict) for each in (old, own, new)):
        return own
    merged = {}
    for key in new | own:
        if key in own and key in new:
            merged[key] = _merged(old.get(key), own[key], new[key])
        elif key in own and own[key] != old.get(key):
            merged[key] = own[key]
        elif key in new and key not in old:
            merged[key] = new[key]
    return merged
