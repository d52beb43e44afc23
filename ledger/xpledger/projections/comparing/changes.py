"""The story up to some moment, as recorded then and as it is now."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from msgspec import Struct

from xpledger.domain.character import Balance, Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.corrections import BatchCorrection, Remark
from xpledger.domain.features.sessions import SessionStarted
from xpledger.domain.fold import fold, measure, recorded_by, story_of, subject_of
from xpledger.domain.place import LAST, Place, session_end
from xpledger.history.session_shifts import recorded_by_end_of
from xpledger.history.story import Story
from xpledger.history.trail import entry_numbered, status_of, trail_of
from xpledger.history.view import View
from xpledger.pairing import Pairing
from xpledger.projections.entries import EntryView, Narrator
from xpledger.projections.presentation import day_of_play
from xpledger.projections.sheet_changes import Change, change_of
from xpledger.rules.currencies import Amount, Currency, tidy


class PastChange(Struct, frozen=True):
    """One entry of the story that is not as it was. `entry` is the later one that made it so."""

    entry: int
    character: str | None
    by: str
    #: What it does to the balance, in the currency that was asked for and in each that it moves.
    difference: Amount
    differences: dict[str, Amount]
    how: Literal["added", "removed", "amended"]
    before: EntryView | None
    after: EntryView | None
    #: The later entry itself, with its time and its reason. A player's view may leave it out.
    cause: EntryView | None
    character_id: str | None

    @property
    def reason(self) -> str | None:
        """A backdated entry has only its own note."""
        is_backdated = self.after and self.after.number == self.entry and not self.after.amends
        return None if is_backdated or not self.cause else self.cause.note

    def moved_day(self, version: EntryView) -> str:
        """Words for the day of play of `before` or `after`, if that is part of the change."""
        days = {day_of_play(each) if each else None for each in (self.before, self.after)}
        day = day_of_play(version)
        return f", played {day}" if day and len(days) > 1 else ""


class PastChanges(Struct, frozen=True):
    #: The last entry that had been recorded then, and the game session that was being played.
    since: int
    session: int
    #: In the order in which they were made.
    changes: list[PastChange]
    difference: Amount
    #: How each sheet of that moment is now different.
    sheets: list[Change]
    currency: Currency


class Mark(NamedTuple):
    """A moment in the past: the last entry recorded by then, and its place in today's story."""

    recorded: int
    until: Place

    @classmethod
    def at_end_of(cls, story: Story, session: int) -> "Mark":
        return cls(recorded_by_end_of(story, session), session_end(session))

    @classmethod
    def after(cls, story: Story, recorded: int) -> "Mark":
        """If a game session ended there, it takes in what was later put at that session's end."""
        then = View(Story(story.records, recorded), as_recorded=True)
        latest_first = then.entries(backwards=True)
        old, new = next((e, now) for e in latest_first if (now := _same_place_now(story, e)))
        session = new[0]
        if session < story.last_session and recorded_by_end_of(story, session) == recorded:
            return cls(recorded, session_end(session))
        # Renumbering the game sessions changes how a place begins, and keeps the rest.
        beginning = new[: len(new) - len(old.place) + 1]
        return cls(recorded, (*beginning, recorded, 0, LAST))


def _same_place_now(story: Story, entry: Entry) -> Place | None:
    """Where an entry is now, if it has moved only with the rest of its game session."""
    trail = trail_of(story, entry)
    if isinstance(entry, SessionStarted):
        return trail.latest.place if trail.stands else None
    since = [e for e in trail.versions if e.number >= entry.number and not trail.is_undone(e)]
    was_moved = any(a.place != b.place and not b.stands_for for a, b in pairwise(since))
    is_loose = entry.derivation_key or entry.survives_session_removal
    return None if was_moved or is_loose else trail.latest.place


class _Version(NamedTuple):
    entry: Entry
    effects: dict[str, Balance]


_Pair = tuple[_Version | None, _Version | None]


def changes_since(
    view: View, mark: Mark, stream: str | None, currency: Currency, private: bool = False
) -> PastChanges:
    story, narrate = view.story, Narrator.of(view, private)
    campaign_then = Story(view.records, mark.recorded).timeline.campaign_at((LAST,))
    campaign_now = story.timeline.campaign_at(mark.until)
    changes, sheets = [], []
    for each in [stream] if stream else _streams_changed(story, mark):
        then, now = _stories(story, mark, each)
        found = [
            _change(view, narrate, mark, pair, currency) for pair in _unequal(story, then, now)
        ]
        changes += found
        if found and each != view.records.campaign_id:
            before, after = (fold(Character(id=each), entries) for entries in (then, now))
            sheets.append(change_of(before, campaign_then, after, campaign_now))
    changes.sort(key=lambda change: change.entry)
    return PastChanges(
        mark.recorded,
        mark.until[0],
        changes,
        tidy(sum(change.difference for change in changes)),
        sorted(filter(None, sheets), key=lambda sheet: sheet.character),
        currency,
    )


def count_changes(story: Story, mark: Mark) -> int:
    streams = _streams_changed(story, mark)
    return sum(1 for each in streams for _ in _unequal(story, *_stories(story, mark, each)))


def _streams_changed(story: Story, mark: Mark) -> list[str]:
    records, later = story.records, (mark.recorded + 1, story.recorded)
    streams = {event.originator_id for event in records.recorded(*later, placed_by=mark.until)}
    for stream in set(records.corrected_between(*later)) - streams:
        for event in story.corrections(stream).events:
            subject = event.first if isinstance(event, BatchCorrection) else subject_of(event)
            if event.number > mark.recorded >= min(subject, event.origin):
                streams.add(stream)
    return sorted(streams)


def _stories(story: Story, mark: Mark, stream: str) -> tuple[list[Entry], list[Entry]]:
    events = story.events(stream)
    now = [entry for entry in story_of(events) if entry.place <= mark.until]
    return story_of(recorded_by(events, mark.recorded)), now


def _unequal(story: Story, then: list[Entry], now: list[Entry]) -> Iterator[_Pair]:
    """An entry that was only re-timed, or moved with its game session, is as it was."""
    pairing = Pairing(_versions(story, then), _versions(story, now))
    for old, new in pairing.pair(lambda v: [v.entry.origin], lambda v: [v.entry.origin]):
        is_amended = old.entry.shown_number != new.entry.shown_number
        if is_amended or (old.effects != new.effects and _differences(old, new)):
            yield old, new
    yield from ((old, None) for old in pairing.left)
    yield from ((None, new) for new in pairing.right if not isinstance(new.entry, Remark))


def _versions(story: Story, entries: Sequence[Entry]) -> list[_Version]:
    if not entries or entries[0].originator_id == story.records.campaign_id:
        return [_Version(entry, {}) for entry in entries]
    character = Character(id="")
    return [_Version(e, measure(e, character)) for e in entries if e.shown_in_story]


def _differences(old: _Version | None, new: _Version | None) -> dict[str, Amount]:
    totals: dict[str, Amount] = {}
    for version, sign in ((old, -1), (new, 1)):
        for currency, change in version.effects.items() if version else ():
            totals[currency] = tidy(totals.get(currency, 0) + sign * change.available)
    return {currency: amount for currency, amount in totals.items() if amount}


def _change(
    view: View, narrate: Narrator, mark: Mark, pair: _Pair, currency: Currency
) -> PastChange:
    (old, new), story = pair, view.story
    subject = next(filter(None, (new, old))).entry
    cause, differences = _cause(story, mark, subject), _differences(old, new)
    name = view.name(subject.originator_id)
    return PastChange(
        cause.number,
        name,
        cause.by,
        differences.get(currency.key, 0),
        differences,
        "amended" if old and new else "added" if new else "removed",
        narrate(old.entry, status_of(story, old.entry)) if old else None,
        narrate(new.entry) if new else None,
        narrate.as_recorded(cause, status_of(story, cause)),
        None if name is None else subject.originator_id,
    )


def _cause(story: Story, mark: Mark, subject: Entry) -> Entry:
    """The last thing that was done to an entry and not undone, or what it followed from."""
    corrections = story.corrections(subject.originator_id)
    if subject.amends or corrections.about(subject.number):
        trail = trail_of(story, subject)
        events, is_undone = trail.events(), trail.is_undone
    else:  # The same, but quicker, since a whole import may have been undone or backdated.
        events, is_undone = [subject, *corrections.about(subject.batch)], corrections.is_undone
    later = [e for e in events if e.number > mark.recorded and not isinstance(e, Remark)]
    for event in reversed(later):
        undoes_later = isinstance(event, BatchCorrection) and event.first > mark.recorded
        if not (event.stands_for or undoes_later or is_undone(event)):
            return event
    if later:
        return entry_numbered(story, later[-1].follows) if later[-1].follows else later[-1]
    # The end of a course gives back whatever its start holds now.
    if isinstance(course := subject.course_or_item_id, int) and course != subject.origin:
        return _cause(story, mark, entry_numbered(story, course))
    return subject
