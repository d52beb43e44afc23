"""Which PSA, clan or career a name stands for, and what to do about one that is not saved."""

import re

from xpledger import limits, names
from xpledger.errors import InputError
from xpledger.rules.model import Ruleset
from xpledger.suggestions import Blank, Suggestion, suggest
from xpledger.text import listed


def area_named(rules: Ruleset, typed: str, is_described: bool = False) -> str:
    """A game that has a word for it and lists none, as with classes, takes any name.

    One that the table has yet to save is taken only if what it favours `is_described` beside it.
    """
    if not (rules.areas or rules.words.psa):
        raise InputError("unknown-name", f"The {rules.name} rules have no PSAs, clans or careers.")
    if not takes_any_area(rules):
        return names.pick(typed, rules.words.psa or "area", rules.areas)
    name = rules.saved_area(typed) or limits.name(typed, f"A {rules.psa_word}")
    if name in rules.areas or not rules.creation.own_areas:
        return name
    # Part of a word stands for the whole, but a Witch is no Witch Hunter.
    part = re.compile(rf"(?<!\w){re.escape(names.key(name))}\w")
    if begun := [area for area in rules.areas if part.search(names.key(area))]:
        return names.pick(name, rules.psa_word, begun)
    if is_described:
        return name
    near = names.nearest(name, rules.areas)
    raise InputError(
        "unsaved-area",
        f"No {rules.psa_word} called {name} is saved, and prices depend on what it favours.",
        f"Did you mean {listed(near, 'or')}?" if near else "Save it once, or say what it favours.",
        saving_of(name, rules),
    ).at("psa")


def takes_any_area(rules: Ruleset) -> bool:
    return rules.creation.own_areas or bool(rules.words.psa and not rules.areas)


def saving_of(area: str, rules: Ruleset) -> Suggestion:
    key = f'areas."{area}".favours' if "." in area else f"areas.{area}.favours"
    settings = {key: f'["{Blank.NAME}", "{Blank.NAME}"]'}
    return suggest(f"To save the {rules.psa_word}", "rules_adopt", settings=settings)
