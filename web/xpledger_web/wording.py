"""The games' names, and an operation's declared words as one game says them."""

from collections.abc import Iterable

from msgspec.structs import replace

from xpledger import Operation, Ruleset, in_game_words, operations

#: The shipped rules by the names of their games, in the order in which they are offered.
GAMES = {
    "alpha-dawn": "Star Frontiers",
    "fifth-edition": "Fifth edition",
    "genesys": "Genesys",
    "shadowrun-5": "Shadowrun 5",
    "vampire-5": "Vampire 5",
    "vampire-20": "Vampire 20",
    "wfrp-4": "Warhammer 4",
    "plain": "Any other game",
}
RARER_GAMES = {"knight-hawks": "Star Frontiers with Knight Hawks", "per-level": "Prices per level"}


def game_title(rules: str) -> str:
    return (GAMES | RARER_GAMES).get(rules, f"{rules} rules")


def action_of(operation: str, rules: Ruleset) -> Operation:
    declared = operations()[operation]
    words = {n: in_game_words(getattr(declared, n), rules) for n in ("title", "button", "about")}
    return replace(declared, **words)


def titles_of(names: Iterable[str], rules: Ruleset) -> dict[str, str]:
    """Of those operations that the game has a use for."""
    declared = (operations()[name] for name in names)
    used = (each for each in declared if not each.needs or each.needs(rules))
    return {each.name: in_game_words(each.title, rules) for each in used}
