"""An operation's declared words, as one game says them."""

from collections.abc import Iterable
from typing import NamedTuple

from xpledger import Ruleset, in_game_words, operations


class Action(NamedTuple):
    title: str
    button: str
    about: str


def action_of(operation: str, rules: Ruleset) -> Action:
    declared = operations()[operation]
    words = (declared.title, declared.button, declared.about)
    return Action(*(in_game_words(each, rules) for each in words))


def titles_of(names: Iterable[str], rules: Ruleset) -> dict[str, str]:
    """Of those operations that the game has a use for."""
    declared = (operations()[name] for name in names)
    used = (each for each in declared if not each.needs or each.needs(rules))
    return {each.name: in_game_words(each.title, rules) for each in used}
