"""An entry as reports show it."""

from collections.abc import Callable
from datetime import datetime
from functools import cache, partial

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from xpledger.domain.campaign import Campaign
from xpledger.domain.dice import Roll
from xpledger.domain.entry import Entry, Source, Timed
from xpledger.domain.features.corrections import BatchCorrection
from xpledger.domain.features.sessions import SessionStarted
from xpledger.domain.features.skills import SkillPurchased
from xpledger.domain.kinds import DECLARED
from xpledger.domain.place import END
from xpledger.history.story import Story
from xpledger.history.trail import EntryStatus, trail_of
from xpledger.history.view import View
from xpledger.rules.calendar import Days
from xpledger.rules.currencies import Amount


class Clock(Struct, frozen=True, gc=False):
    minutes: int
    reading: str

    @classmethod
    def at(cls, minutes: int, days: Days) -> "Clock":
        return cls(minutes, days.reading(minutes))


class SourceRow(Struct, frozen=True, gc=False):
    """Where in a spreadsheet an entry came from, and the day of play written there."""

    file: str
    row: int
    played: str | None

    @classmethod
    def of(cls, source: Source | None) -> "SourceRow | None":
        return cls(source.file, source.row, source.played or None) if source else None


class PurchaseStep(Struct, frozen=True, gc=False):
    trait: str
    start: int
    level: int
    paid: Amount
    unit: str
    #: What the game calls a level of it, if it has a word.
    word: str = ""


class EntryView(Struct, frozen=True, gc=False):
    """For an amendment, `note` is the reason and `amends` the original's number."""

    number: int
    kind: str
    character: str | None
    session: int
    by: str
    recorded_at: datetime
    note: str | None
    summary: str
    status: EntryStatus
    clock: Clock
    working: str | None
    rolls: tuple[Roll, ...]
    amends: int | None
    original_note: str | None
    source: SourceRow | None
    character_id: str | None
    #: The day of play, of a game session's start, a game's entry or an imported row.
    played: str | None
    #: Whether time or another entry brought it about.
    derived: bool
    #: The first entry of the correction that brought it about.
    cause: int | None
    #: On an automatic amendment of place or time, the entry whose number and notes it keeps.
    stands_for: int | None
    #: Present only on a purchase, which may be one level of several that were bought at once.
    step: PurchaseStep | UnsetType = UNSET
    #: Present only when private notes were asked for.
    private_note: str | UnsetType = UNSET


class Narrator:
    """Turns events into views, with the names, the words and the days of one viewpoint.

    `clock_of` is for the entries that do not record the clock's reading themselves.
    """

    def __init__(
        self,
        campaign: Campaign,
        name_of: Callable[[str], str | None],
        clock_of: Callable[[Entry], int],
        private_note: Callable[[Entry], str] | None = None,
    ) -> None:
        self._campaign, self._name_of, self._clock_of = campaign, name_of, clock_of
        self._private_note = private_note
        self._clock = Clock.at(0, campaign.days)

    @classmethod
    def of(cls, view: View, private: bool = False) -> "Narrator":
        since, until, minutes = END, END, 0

        def clock_of(entry: Entry) -> int:
            nonlocal since, until, minutes
            if not since < entry.place <= until:
                since, until = view.story.timeline.span_of_same_clock(entry.place)
                minutes = view.story.clock_at(entry.place)
            return minutes

        notes = (
            partial(private_text, view.story, cache(view.records.private_note)) if private else None
        )
        return cls(view.campaign, cache(view.name), clock_of, notes)

    def __call__(self, entry: Entry, status: EntryStatus = "standing") -> EntryView:
        """As the story has it: an entry that was only moved or re-timed looks as it did."""
        if entry.stands_for and not entry.corrects:
            amends = 0 if entry.amends == entry.stands_for else entry.amends
            entry = replace(entry, number=entry.stands_for, amends=amends, stands_for=0, follows=0)
        return self.as_recorded(entry, status)

    def as_recorded(self, entry: Entry, status: EntryStatus = "standing") -> EntryView:
        # Only items and courses have rolls or follow by themselves, and this is the hot path.
        kind = DECLARED[type(entry)]
        timed = entry if kind.is_timed and isinstance(entry, Timed) else None
        if (minutes := timed.clock if timed else self._clock_of(entry)) != self._clock.minutes:
            self._clock = Clock.at(minutes, self._campaign.days)
        is_of_batch = entry.corrects and isinstance(entry, BatchCorrection)
        name = None if is_of_batch else self._name_of(entry.originator_id)
        source, kept = entry.source, entry.stands_for
        return EntryView(
            entry.number,
            entry.kind,
            name,
            entry.place[0],
            entry.by,
            entry.at,
            None if kept else entry.note or None,
            kind.summary(entry, self._campaign),
            status,
            self._clock,
            getattr(entry, "working", None) or None,
            tuple(entry.rolls.values()) if timed else (),
            entry.amends or None,
            (entry.own_note if kept else entry.original_note) or None,
            SourceRow.of(source) if source else None,
            None if name is None else entry.originator_id,
            entry.played if type(entry) is SessionStarted else own_day(entry),
            timed is not None and entry.derivation_key is not None,
            entry.follows or None,
            kept or None,
            self._step(entry) if type(entry) is SkillPurchased else UNSET,
            (self._private_note and self._private_note(entry)) or UNSET,
        )

    def _step(self, entry: SkillPurchased) -> PurchaseStep:
        rules = self._campaign.rules
        unit = rules.currency(entry.currency).unit
        return PurchaseStep(
            rules.called(entry.skill),
            entry.start,
            entry.level,
            entry.xp,
            unit,
            rules.for_trait(entry.skill).level_word,
        )


def own_day(entry: Entry) -> str | None:
    """The day of play of its game or its imported row, which outranks its game session's."""
    game = getattr(entry, "game", None)
    return str(game.date) if game else (entry.source and entry.source.played) or None


def private_text(story: Story, read: Callable[[str], str | None], entry: Entry) -> str:
    """An entry's private note. An amendment also shows those of the versions before it."""
    versions = [entry]
    if entry.amends:
        versions[:0] = (
            e for e in trail_of(story, entry).versions_with_private_notes if e.number < entry.number
        )
    digests = dict.fromkeys(each.private for each in versions if each.private)
    return "\n".join(filter(None, map(read, digests)))
