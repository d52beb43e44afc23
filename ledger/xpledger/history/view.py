"""The campaign as one viewpoint sees it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Unpack

from msgspec.structs import replace

from xpledger import names
from xpledger.domain import character_names
from xpledger.domain.aggregate import ID
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.characters import CharacterRetired
from xpledger.domain.features.requests import RequestMade
from xpledger.domain.fold import NAMINGS, fold, names_borne
from xpledger.domain.kinds import kinds_of
from xpledger.domain.place import END, START, Place, session_end
from xpledger.domain.selection import Selection
from xpledger.errors import InputError
from xpledger.history.story import Story
from xpledger.lazy import lazy

_FEW_NAMES = 100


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
        self._names: dict[str, str | None] = {}

    @lazy
    def campaign(self) -> Campaign:
        if self.is_present:
            return self.records.campaign()
        campaign = self.story.timeline.campaign_at(self.until)
        return campaign if self._clock is None else replace(campaign, clock=self._clock)

    def character(self, stream: str) -> Character:
        if self.is_present:
            return self.records.character(stream)
        return fold(Character(id=stream), self.story.of(stream), self.until)

    def characters(
        self, *, retired: bool = True, limit: int = 0, offset: int = 0
    ) -> tuple[list[Character], int]:
        """A page of those who exist, in the order of their names, and how many there are."""
        if self.is_present:
            streams, count = self.records.page_of_characters(
                retired=retired, limit=limit, offset=offset
            )
            return list(map(self.character, streams)), count
        everyone = (each for each in self._partial_characters() if each.exists)
        present = [c for c in everyone if not c.is_account and (retired or not c.retired)]
        page = present[offset : offset + limit if limit else None]
        return [self.character(each.id) for each in page], len(present)

    def accounts(self) -> list[str]:
        """Their streams, in the order of their names."""
        if not self.is_present:
            return [each.id for each in self._partial_characters() if each.is_account]
        rows = [row for row in self.records.names() if row.status == "account"]
        return [row.stream for row in sorted(rows, key=lambda row: row.key)]

    def with_fact(self, fact: str, least: int, *given_by: type[Entry]) -> list[Character]:
        """As `all_with_fact`, but only the characters who have joined."""
        found = self.all_with_fact(fact, least, *given_by)
        return [each for each in found if each.exists and not each.is_account]

    def all_with_fact(self, fact: str, least: int, *given_by: type[Entry]) -> list[Character]:
        """Those who have one of `Character.facts` with at least some figure.

        In a past view, each has only their name, their retirement and what `given_by` sets.
        """
        if self.is_present:
            candidates = list(map(self.character, self.records.with_fact(fact, least)))
        else:
            candidates = self._partial_characters(*given_by)
        found = (c for c in candidates if any(f == fact and n >= least for f, n in c.facts()))
        return sorted(found, key=lambda each: names.key(each.name))

    def find(self, typed: str) -> str:
        """The stream of a character, from their id or from a present or former name."""
        if re.fullmatch(ID, typed) and (
            self.records.names_of(typed) or self._name_asked_for(typed)
        ):
            return typed
        if not self.as_recorded and typed.isprintable():
            for row in self.records.holders_of_name(typed):
                if row.is_current:
                    return row.stream
        rows = self.records.names(names.key(typed))
        attempts = [rows]
        if self.as_recorded:
            attempts.insert(0, self._names_at(typed, END))
        for candidates in attempts:
            try:
                return character_names.find(typed, candidates)
            except InputError as error:
                if error.code != "unknown-name":
                    raise
        return character_names.find(typed, self.records.names())

    def existing(self, typed: str) -> Character:
        character = self.character(self.find(typed))
        if not character.exists:
            # Whoever has the name now came later, but someone else may have had it then.
            with suppress(InputError):
                return self.character(
                    character_names.find(typed, self._names_at(typed, self.until))
                )
            raise InputError(
                "unknown-name",
                f"{self.name(character.id) or typed} does not exist at this viewpoint.",
                f"({self.label}.)",
            )
        return character

    def name(self, stream: str) -> str | None:
        """What to call a stream's character, even one whose creation does not stand."""
        if stream in self._names:
            return self._names[stream]
        if stream == self.records.campaign_id:
            self._names[stream] = None
        elif self.is_present:
            # Names are read one at a time, until a report proves long enough to read them all.
            long = len(self._names) == _FEW_NAMES
            rows = self.records.names() if long else self.records.names_of(stream)
            self._names.update({row.stream: row.name for row in rows if row.is_current})
        if stream not in self._names:
            borne = iter(names_borne(self.story.events(stream, *NAMINGS)))
            name = self._named(stream, self.until).name or next(borne, "")
            self._names[stream] = name or self._name_asked_for(stream)
        return self._names[stream]

    def entries(
        self, start: Place = START, until: Place = END, **selection: Unpack[Selection]
    ) -> Iterator[Entry]:
        """The story of the whole campaign, a page at a time. A hand-over comes twice."""
        selection["recorded_by"] = self.story.recorded
        until = min(until, self.until)
        if self.as_recorded:  # The game sessions that began later hold nothing of this story.
            until = min(until, session_end(self.story.last_session))
        unwanted = selection["unwanted"] = []
        seen: set[str] = set()
        judges, is_plain = cache(self.story.corrections), self.story.is_recent_and_uncorrected
        is_latest = selection.get("backwards")
        for event in self.records.placed(start, until, **selection):
            if (is_latest and is_plain(event)) or judges(event.originator_id).stands(event):
                yield event
            elif event.batch not in seen:
                seen.add(event.batch)
                unwanted += self.story.undone_runs(event)

    def _partial_characters(self, *also: type[Entry]) -> list[Character]:
        """Everyone in order of name, folded from names, retirements and a few more entries."""
        found: dict[str, Character] = {}
        for entry in self.entries(kinds=kinds_of(*NAMINGS, CharacterRetired, *also)):
            stream = entry.originator_id
            entry.apply(found.get(stream) or found.setdefault(stream, Character(id=stream)))
        return sorted(found.values(), key=lambda each: (names.key(each.name), each.id))

    def _name_asked_for(self, stream: str) -> str:
        """That of a character whom a request would add."""
        for request in self.records.stream(stream, [RequestMade.kind])[:1]:
            if isinstance(request, RequestMade) and request.newcomer:
                return request.newcomer.name
        return ""

    def _names_at(self, typed: str, until: Place) -> list[character_names.Name]:
        streams = {row.stream for row in self.records.names(names.key(typed))}
        return [
            row for each in streams for row in character_names.names_of(self._named(each, until))
        ]

    def _named(self, stream: str, until: Place) -> Character:
        return fold(Character(id=stream), self.story.of(stream, *NAMINGS, CharacterRetired), until)
