"""A starting sheet: what was typed, and the figures that the rules add to it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from xpledger import limits, names
from xpledger.domain.amendment import Changes
from xpledger.domain.areas import area_named
from xpledger.domain.features.creation_checks import above_start_top, could_be_a_score
from xpledger.domain.features.skills import checked_ranks
from xpledger.domain.pricing import counts_as_paid_for
from xpledger.domain.world import Situation
from xpledger.errors import InputError
from xpledger.rules.currencies import CREDITS, XP
from xpledger.rules.model import Ruleset

if TYPE_CHECKING:
    from xpledger.domain.features.characters import CharacterCreated


def with_terms(entry: CharacterCreated, terms: Changes, rules: Ruleset) -> CharacterCreated:
    if terms.get("opening") and terms.get("experienced"):
        raise InputError("usage", "A character was there from the start or joins now, not both.")
    skills = {s: None if s in entry.implied else level for s, level in entry.skills.items()}
    for typed in terms.get("skill", ()):
        skills = _with_skill(skills, typed, rules)
    # Format 1 did not mark the abilities that came with a race.
    innate = _with_implied(replace(entry, abilities={}), rules).abilities.items()
    scores = {
        name: score
        for name, score in entry.abilities.items()
        if name not in entry.implied and not ("race" in terms and (name, score) in innate)
    }
    scores |= _figures((rules.ability_named(a), n) for a, n in terms.get("abilities", {}).items())
    race, player = terms.get("race", entry.race), terms.get("player", entry.player)
    if "favour" in terms:
        favoured = (rules.favour_named(typed, skills) for typed in terms["favour"] if typed)
        entry = replace(entry, favoured=tuple(dict.fromkeys(favoured)))
    if "psa" in terms:
        typed, is_described = terms["psa"], bool(entry.favoured)
        entry = replace(entry, psa=area_named(rules, typed, is_described) if typed else None)
    if "level" in terms:
        _threshold(rules, terms["level"])
        entry = replace(entry, level=terms["level"])
    if "xp" in terms:
        if "level" in terms:
            raise InputError("usage", "Give a starting level or starting XP, not both.").at("xp")
        entry = replace(entry, level=0, xp=rules.currency(XP).amount(terms["xp"], least=0))
    ranks = {s: n for s, n in entry.ranks.items() if s in skills}
    for typed, count in terms.get("skill_ranks", {}).items():
        skill = names.pick(typed, f"starting {rules.skill_word}", skills)
        ranks[skill] = checked_ranks(rules, skill, count)
    entry = replace(
        entry,
        name=limits.name(terms.get("name", entry.name)),
        race=limits.name(race, "A race") if race else None,
        player=limits.name(player, "A player's name") if player else None,
        credits=rules.currency(CREDITS).amount(terms.get("credits", entry.credits), least=0),
        skills=starting_levels(skills.items(), rules),
        ranks={skill: count for skill, count in ranks.items() if count > 1},
        abilities=scores,
        implied=tuple(skill for skill, level in skills.items() if level is None),
        opening=terms.get("opening", entry.opening and not terms.get("experienced")),
        experienced=terms.get("experienced", entry.experienced and not terms.get("opening")),
    )
    return _with_implied(entry, rules)


def _with_skill(skills: dict[str, int | None], typed: str, rules: Ruleset) -> dict[str, int | None]:
    """OLD=NEW swaps a starting skill, SKILL=LEVEL sets one, and SKILL=none takes one away.

    So does level 0, except where everyone has a rating.
    """
    first, equals, second = (part.strip() for part in typed.partition("="))
    if not equals:
        return {**skills, rules.skill_named(first, skills): None}
    if not re.fullmatch("[0-9]{1,9}|none", second):
        old, new = names.pick(first, "starting skill", skills), rules.skill_named(second)
        return {new if skill == old else skill: level for skill, level in skills.items()}
    if second != "none" and (int(second) or _is_everyones(first, rules)):
        return {**skills, rules.skill_named(first, skills): int(second)}
    dropped = names.pick(first, "starting skill", skills)
    return {skill: level for skill, level in skills.items() if skill != dropped}


def _is_everyones(typed: str, rules: Ruleset) -> bool:
    try:
        return rules.for_trait(rules.skill_named(typed)).everyone
    except InputError:
        return False


def decided_again(entry: CharacterCreated, at: Situation) -> CharacterCreated:
    """Other rules may know its traits by other names, or take two of them for one."""
    rules, kept = at.rules, at.rules.skill_kept
    entry = replace(
        entry,
        skills=_figures(((kept(skill), level) for skill, level in entry.skills.items()), least=0),
        implied=tuple(kept(each) if each in entry.skills else each for each in entry.implied),
        favoured=tuple(dict.fromkeys(kept(each, (), rules.areas) for each in entry.favoured)),
    )
    return _with_implied(entry, rules) if at.reprice else entry


def starting_levels(levels: Iterable[tuple[str, int | None]], rules: Ruleset) -> dict[str, int]:
    """Those with no level get the usual one."""
    stated = []
    for skill, level in levels:
        if level is None and (trait := rules.for_trait(skill)).once:
            problem = f"{trait.called} has no usual {trait.level_word or 'level'}."
            hint = f'Give it as in "{trait.called}=2".'
            raise InputError("needs-level", problem, hint).at("skills")
        stated.append((skill, rules.creation.level if level is None else level))
    return _figures(stated, least=0)


def _figures(pairs: Iterable[tuple[str, int]], least: int = 1) -> dict[str, int]:
    figures: dict[str, int] = {}
    for name, figure in pairs:
        if figures.setdefault(name, limits.whole(figure, name, limits.LEVEL, least)) != figure:
            raise InputError("bad-amount", f"{name} is given as both {figures[name]} and {figure}.")
    return figures


def _with_implied(entry: CharacterCreated, rules: Ruleset) -> CharacterCreated:
    """With the figures that the rules give where the referee gave none."""
    plain = [skill for skill in entry.skills if skill in entry.implied]
    stated = {name: score for name, score in entry.abilities.items() if name not in entry.implied}
    innate = {
        name: rule.start
        for name, rule in rules.abilities.items()
        if rule.start and rule.suits(entry.race) and name not in stated
    }
    skills = entry.skills | dict.fromkeys(plain, rules.creation.level)
    xp = _threshold(rules, entry.level) if entry.level else entry.xp
    entry = replace(
        entry, skills=skills, abilities=stated | innate, implied=(*plain, *innate), xp=xp
    )
    # A roster needs no ruling, so nobody has vouched for what may be a score in it.
    high = above_start_top(entry, rules)
    is_sure = not (entry.opening and any(could_be_a_score(entry, rules, each) for each in high))
    return replace(entry, confirmed=bool(high) and is_sure, paid_for=_paid_for(entry, rules))


def _paid_for(entry: CharacterCreated, rules: Ruleset) -> tuple[str, ...]:
    """Of the kinds that can come free, those beyond the number that the other ratings bring."""
    free = [s for s in entry.skills if rules.for_trait(s).sorts & rules.sorts_with_free_ones]
    if not free:
        return ()
    made = replace(
        entry, skills={s: n for s, n in entry.skills.items() if s not in free}
    ).character()
    for skill in free:
        made.learn(skill, entry.skills[skill], paid=counts_as_paid_for(made, rules, skill))
    return tuple(skill for skill in free if names.key(skill) in made.paid_for)


def _threshold(rules: Ruleset, level: int) -> int:
    if not rules.thresholds:
        problem = f"In the {rules.name} rules, a character has no level."
        raise InputError("usage", problem).at("level")
    return rules.thresholds[limits.whole(level, "The level", len(rules.thresholds)) - 1]
