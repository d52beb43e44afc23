"""At a change of rules, all that a character holds keeps its amount and its meaning.

Any batch can break that: the change itself, a correction to it, or an entry backdated past it.
"""

from collections.abc import Collection, Iterator
from itertools import pairwise

from msgspec.structs import astuple

from xpledger import names
from xpledger.domain.character import Character
from xpledger.domain.fold import fold
from xpledger.errors import InputError
from xpledger.history.story import Story
from xpledger.rules.currencies import Currency
from xpledger.rules.model import Ruleset
from xpledger.text import counted


def refuse_misfits(before: Story, after: Story, streams: Collection[str]) -> None:
    """For the streams that a batch has changed. Earlier releases let some in, and those stay."""
    old: set[tuple[int, str, str]] | None = None
    for subject, error in _misfits(after, streams):
        old = {each for each, _ in _misfits(before, streams)} if old is None else old
        if subject not in old:
            raise error


def _misfits(
    story: Story, streams: Collection[str]
) -> Iterator[tuple[tuple[int, str, str], InputError]]:
    """Each with what it is about: the change of rules, the character, and the currency or trait."""
    campaign = story.records.campaign_id
    for last, change in pairwise(story.timeline.adoptions):
        old, new = last.rules, change.rules
        if not _may_misfit(old, new):
            continue
        everyone = (row.stream for row in story.records.names() if row.is_current)
        for stream in everyone if campaign in streams else streams:
            if stream != campaign:
                character = fold(Character(id=stream), story.of(stream), change.place)
                found = (*_of_currencies(character, old, new), *_of_traits(character, old, new))
                for what, code, problem, hint in found:
                    message = f"When the rules change in game session {change.session}, {problem}"
                    yield (change.origin, stream, what), InputError(code, message, hint)


def _may_misfit(old: Ruleset, new: Ruleset) -> bool:
    """Most changes touch no name and no currency, and then no character is read."""
    return old.all_currencies != new.all_currencies or _other_names(old) != _other_names(new)


def _other_names(rules: Ruleset) -> set[tuple[str, str, str]]:
    return {(name, t.called, t.title) for name, t in rules.skills.items() if t.called or t.title}


def _of_currencies(character: Character, old: Ruleset, new: Ruleset) -> Iterator[tuple[str, ...]]:
    who = character.name
    for key, balance in character.balances.items():
        was, now = old.currency(key), new.currency(key)
        for amount in astuple(balance.tidied()):
            if not now.fits(amount):
                places = counted(now.places, "decimal place")
                problem = f"{who} has a total of {now.written(amount)}, which {places} cannot hold."
                yield key, "would-round", problem, ""
        if balance.available and (other := _namesake(was, new)):
            problem = (
                f"{who} has {was.written(balance.available)}, "
                f"and the new rules have another currency called {other.unit}."
            )
            hint = "Give one of the two another name, or first exchange or spend what is held."
            yield key, "two-currencies", problem, hint


def _namesake(currency: Currency, rules: Ruleset) -> Currency | None:
    others = (each for each in rules.all_currencies.values() if each.key != currency.key)
    return next((e for e in others if names.key(e.unit) == names.key(currency.unit)), None)


def _of_traits(character: Character, old: Ruleset, new: Ruleset) -> Iterator[tuple[str, ...]]:
    who, word, shown = character.name, new.skill_word, dict[str, str]()
    for skill in character.skills:
        other = shown.setdefault(names.key(new.called(new.lookup.whole(skill) or skill)), skill)
        if other != skill:
            both = f"{old.called(other)} and {old.called(skill)}"
            problem = f"{who} has both {both}, which the new rules take for one {word}."
            yield skill, "two-traits", problem, "First lower one of them to 0."
        elif (listed := new.lookup.whole(old.called(skill))) and listed != new.lookup.whole(skill):
            problem = (
                f"{who} has {old.called(skill)}, which is {skill} under a new name, "
                f"and the new rules would start another {listed} beside it."
            )
            hint = f'In the new rules, list it as {skill}, with called = "{listed}".'
            yield skill, "two-traits", problem, hint
