"""The campaign as one viewpoint sees it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from xpledger import names
from xpledger.domain import roster
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.events.base import Entry
from xpledger.domain.events.character import CharacterRetired
from xpledger.domain.place import END, START, Place
from xpledger.domain.story import NAMINGS, fold
from xpledger.errors import InputError
from xpledger.history.story import Story


class View:
    """The present comes from snapshots. Any other moment is folded from the story."""

    def __init__(
        self,
        story: Story,
        until: Place = END,
        label: str = "",
        as_recorded: bool = False,
        clock: int | None = None,
    ) -> None:
        self.story, self.records = story, story.records
        self.until, self.label, self.as_recorded = until, label, as_recorded
        self.is_present = until == END and not as_recorded
        self._clock = clock
        self._names: dict[str, str] = {}

    @cached_property
    def campaign(self) -> Campaign:
        if self.is_present:
            return self.records.campaign()
        timeline = self.story.timeline
        entries = sorted([*timeline.adoptions, *timeline.sessions], key=lambda entry: entry.place)
        campaign = fold(Campaign(id=self.records.campaign_id), entries, self.until)
        if campaign.session < self.until[0] <= timeline.last_session:
            campaign.session, campaign.title = self.until[0], ""
        just_after = (*self.until, 1)
        campaign.clock = timeline.clock_at(just_after) if self._clock is None else self._clock
        return campaign

    def character(self, stream: str) -> Character:
        if self.is_present:
            return self.records.character(stream)
        return fold(Character(id=stream), self.story.of(stream), self.until)

    def characters(self, *, retired: bool = True) -> Iterator[Character]:
        """Everyone who exists, in the order of their names."""
        everyone = (self.character(s) for s in {row.stream for row in self.records.names()})
        present = [each for each in everyone if each.exists and (retired or not each.retired)]
        return iter(sorted(present, key=lambda each: names.key(each.name)))

    def find(self, typed: str) -> str:
        """The stream of the character whom a name means, be it their name then or now."""
        rows = self.records.names(names.key(typed))
        attempts = [rows]
        if self.as_recorded:
            then = (self._named(stream, END) for stream in {row.stream for row in rows})
            attempts.insert(0, [row for each in then for row in roster.names_of(each)])
        for candidates in attempts:
            try:
                return roster.find(typed, candidates)
            except InputError as error:
                if error.code != "unknown-name":
                    raise
        return roster.find(typed, self.records.names())

    def existing(self, typed: str) -> Character:
        character = self.character(self.find(typed))
        if not character.exists:
            raise InputError(
                "unknown-name",
                f"{self.name(character.id) or typed} does not exist at this viewpoint.",
                f"({self.label}.)",
            )
        return character

    def name(self, stream: str) -> str | None:
        """What to call a stream's character, even one whose creation does not stand."""
        if stream == self.records.campaign_id:
            return None
        if not self._names and self.is_present:
            self._names = {row.stream: row.name for row in self.records.names() if row.is_current}
        if stream not in self._names:
            borne = (e.name for e in self.story.events(stream, *NAMINGS) if isinstance(e, NAMINGS))
            self._names[stream] = self._named(stream, self.until).name or next(borne, "")
        return self._names[stream]

    def entries(
        self,
        start: Place = START,
        *,
        kinds: Sequence[str] = (),
        authors: Sequence[str] = (),
        backwards: bool = False,
    ) -> Iterator[Entry]:
        """The story of the whole campaign, a page at a time. A handover comes once a stream."""
        events = self.records.placed(
            start, self.until, kinds=kinds, authors=authors, backwards=backwards
        )
        return filter(self.story.stands, events)

    def _named(self, stream: str, until: Place) -> Character:
        return fold(Character(id=stream), self.story.of(stream, *NAMINGS, CharacterRetired), until)
