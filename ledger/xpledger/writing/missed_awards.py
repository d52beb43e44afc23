"""Suggesting the party awards that a character lacks, once a correction says they were there."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import islice

from xpledger import names
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.balances import Earning
from xpledger.domain.features.characters import CharacterCreated, CharacterRetired
from xpledger.domain.features.players import CharacterSeated
from xpledger.domain.fold import by_place, fold
from xpledger.domain.kinds import kinds_of
from xpledger.domain.place import END, Place, session_end
from xpledger.domain.world import is_format_1
from xpledger.history.revision import Revision, StreamChange
from xpledger.history.story import Story
from xpledger.history.story_cursor import StoryCursor
from xpledger.rules.currencies import CREDITS, XP
from xpledger.suggestions import Suggestion, suggest
from xpledger.text import counted
from xpledger.writing.outcome import Outcome

_PRESENCE = (CharacterCreated, CharacterRetired, CharacterSeated)
_MOST_READ = 2_000
_MOST_SUGGESTED = 10


def suggest_missed_awards(outcome: Outcome, revision: Revision) -> None:
    comings_and_goings = [e for e in revision.difference if isinstance(e, _PRESENCE)]
    story, earliest = revision.after, min(map(by_place, comings_and_goings), default=END)
    # A roster brings in many characters at once, and the same awards follow them all.
    awards_until = cache(lambda until: list(_party_awards(story, earliest, until)))
    for stream in sorted({entry.originator_id for entry in comings_and_goings}):
        change = revision.stream(stream)
        if missed := _missed(stream, change, awards_until):
            name = fold(Character(id=stream), change.story).name
            outcome.notify(
                f"{name} was there for {counted(len(missed), 'party award')} and got nothing.",
                *(_giving(award, name, story) for award in missed[-_MOST_SUGGESTED:]),
            )


def _missed(
    stream: str, change: StreamChange, awards_until: Callable[[Place], list[Earning]]
) -> list[Earning]:
    """The party awards that the character was there for only since the correction, once each."""
    old = sorted(change.old.values(), key=by_place)
    was, now = _presence(old), _presence(change.story)
    gained = [(now[0], min(was[0], now[1])), (max(was[1], now[0]), now[1])]
    seats = (entry for entry in change.difference if isinstance(entry, CharacterSeated))
    gained += ((seat.place, session_end(seat.session)) for seat in seats)
    spans = ((since, until) for since, until in gained if since < until)
    awards = (each for since, until in spans for each in awards_until(until) if each.place >= since)
    before, after = (
        StoryCursor(partial(Character, id=stream), each) for each in (old, change.story)
    )
    own = {_occasion(entry) for entry in change.story if isinstance(entry, Earning)}
    missed = {
        _occasion(award): award
        for award in sorted(awards, key=by_place)
        if _occasion(award) not in own
        and _is_there(after.before(award.place), award)
        and not _is_there(before.before(award.place), award)
    }
    return list(missed.values())


def _occasion(award: Earning) -> object:
    return (award.session, award.group_key, award.own_note)


def _is_there(character: Character, award: Earning) -> bool:
    seat = character.seat_in(award.session)
    at_table = not award.table or (seat and names.key(seat.table) == names.key(award.table))
    return bool(character.exists and not character.retired and at_table)


def _presence(story: Iterable[Entry]) -> tuple[Place, Place]:
    joined = left = END
    for entry in story:
        if isinstance(entry, CharacterCreated):
            joined = entry.place
        elif isinstance(entry, CharacterRetired):
            left = min(left, entry.place)
    return joined, left


def _party_awards(story: Story, since: Place, until: Place) -> Iterator[Earning]:
    """Format 1 did not mark party awards, so equal awards in one of its batches count as one."""
    latest = story.records.placed(since, until, kinds=kinds_of(Earning), backwards=True)
    seen = Counter[object]()
    for award in islice(latest, _MOST_READ):
        assert isinstance(award, Earning)
        seen[group_key := (award.batch, award.group_key, award.source)] += 1
        inferred = is_format_1(award, story) and seen[group_key] > 1
        if (award.group or inferred) and story.corrections(award.originator_id).stands(award):
            yield award


def _giving(award: Earning, name: str, story: Story) -> Suggestion:
    amount = story.rules_at(award.place).currency(award.currency).written(award.amount)
    words = f"To give them the {amount} of entry {award.shown_number}"
    where = {"names": [name], "before": award.shown_number, "note": award.own_note or None}
    if award.currency == CREDITS:
        return suggest(words, "credits_add", amount=award.amount, **where)
    other = {} if award.currency == XP else {"in_": award.currency}
    return suggest(words, "award", xp=award.amount, **other, **where)
