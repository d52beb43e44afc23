"""Making a character."""

from collections.abc import Iterable, Mapping

from xpledger import limits, names
from xpledger.domain.events.character import CharacterCreated
from xpledger.errors import InputError
from xpledger.rules.model import Ruleset


def create(
    rules: Ruleset,
    name: str,
    *,
    psa: str | None,
    skills: Iterable[str] | Mapping[str, int | None],
    race: str | None,
    player: str | None,
    credits: int,
    abilities: Mapping[str, int],
    opening: bool,
) -> CharacterCreated:
    if not isinstance(skills, Mapping):
        skills = dict.fromkeys([skills] if isinstance(skills, str) else skills)
    levels = {name: rules.creation.level if n is None else n for name, n in skills.items()}
    race = limits.name(race, "A race") if race else None
    scores = _figures(((rules.ability_named(a), score) for a, score in abilities.items()))
    for ability, rule in rules.abilities.items():
        if rule.start and names.key(rule.race) in ("", names.key(race or "")):
            scores.setdefault(ability, rule.start)
    return CharacterCreated(
        name=limits.name(name),
        psa=area_named(rules, psa) if psa else None,
        race=race,
        player=limits.name(player, "A player's name") if player else None,
        credits=limits.whole(credits, "Credits", least=0),
        skills=_figures((rules.skill_named(skill), level) for skill, level in levels.items()),
        abilities=scores,
        opening=opening,
    )


def area_named(rules: Ruleset, typed: str) -> str:
    if not rules.areas:
        raise InputError("unknown-name", f"The {rules.name} rules have no PSAs.")
    return names.pick(typed, "area", rules.areas)


def _figures(pairs: Iterable[tuple[str, int]]) -> dict[str, int]:
    figures: dict[str, int] = {}
    for name, figure in pairs:
        if figures.setdefault(name, limits.whole(figure, name, limits.LEVEL)) != figure:
            raise InputError("bad-amount", f"{name} is given as both {figures[name]} and {figure}.")
    return figures
