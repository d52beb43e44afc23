"""Telling the referee what a batch has done."""

from collections.abc import Iterable
from datetime import timedelta

from xpledger import names
from xpledger.domain.character import Character
from xpledger.domain.dice import Dice
from xpledger.domain.entry import Entry
from xpledger.domain.features.balances import EVERYONE
from xpledger.domain.features.corrections import EntryRestored, EntryVoided
from xpledger.domain.features.games import GamePlayed
from xpledger.domain.features.sessions import SessionStarted
from xpledger.domain.place import session_start
from xpledger.history.story import Story
from xpledger.history.trail import entry_numbered
from xpledger.history.view import View
from xpledger.projections.entries import Narrator
from xpledger.projections.sheet_changes import change_of
from xpledger.suggestions import Blank, suggest
from xpledger.text import listed
from xpledger.writing.aggregates import Aggregates
from xpledger.writing.outcome import MOST_REVERSED, Outcome

_LONG_PAUSE = timedelta(hours=12)


class OutcomeWriter:
    def __init__(self, aggregates: Aggregates, story: Story) -> None:
        self._aggregates, self._story = aggregates, story

    def name(self, stream: str) -> str | None:
        """What to call a character, even one whose creation the batch has voided."""
        if stream == self._aggregates.campaign.id:
            return None
        return self._aggregates.character(stream).name or View(self._story).name(stream)

    def describe_entries(
        self, outcome: Outcome, entries: list[Entry], streams: Iterable[str]
    ) -> None:
        aggregates, now = self._aggregates, self._aggregates.campaign
        narrate = Narrator(now, self.name, self._clock)
        outcome.entries = [narrate.as_recorded(entry) for entry in entries]
        for entry in entries[:MOST_REVERSED]:
            if isinstance(entry, EntryVoided | EntryRestored) and not entry.stands_for:
                target = entry_numbered(self._story, entry.version)
                voided = isinstance(entry, EntryVoided)
                outcome.reversed.append(narrate(target, "void" if voided else "standing"))
        changes = (
            change_of(before, aggregates.campaign_before, aggregates.character(stream), now)
            for stream in streams
            if isinstance(before := aggregates.before[stream], Character)
        )
        outcome.changes = list(filter(None, changes))
        for change in outcome.changes:
            for each in change.differences:
                if each.part == "level" and each.before and each.after:
                    outcome.notify(f"{change.character} is now level {each.after}.")

    def remind_of_session(self, outcome: Outcome, first: Entry, pause: timedelta) -> None:
        """A game or a stipend has a day of its own, and needs no game session."""
        if isinstance(first, GamePlayed) or getattr(first, "group", "") == EVERYONE:
            return
        session = self._aggregates.campaign.session
        if pause > _LONG_PAUSE and session == self._aggregates.campaign_before.session:
            outcome.notify(
                f"This is still game session {session}, after more than 12 hours.",
                suggest("To begin a new evening", "session_start"),
            )

    def warn_of_second_start(self, outcome: Outcome, first: Entry) -> None:
        """Two referees who each start a game session would put their awards in each other's."""
        if not isinstance(first, SessionStarted) or not outcome.receipt:
            return
        place = session_start(self._aggregates.campaign_before.session)
        for last in self._story.records.placed(place, place, kinds=[first.kind]):
            soon = first.at - last.at < _LONG_PAUSE and names.key(last.by) != names.key(first.by)
            if soon and self._story.stands(last):
                outcome.notify(
                    f"{last.by} began game session {last.session} less than 12 hours ago. A game "
                    "session is a whole game night, and each referee can seat a table in it.",
                    suggest("To take this start back", "undo", entry=first.number),
                    suggest(
                        "To seat your table", "table_seat", table=Blank.TEXT, names=[Blank.NAME]
                    ),
                )

    def report_dice(self, outcome: Outcome, dice: Dice, unused_rolls: list[int]) -> None:
        if overruled := [str(roll.value) for roll in dice.overruled]:
            outcome.notify(
                f"Your rolls took the place of those kept from before: {listed(overruled)}."
            )
        if unused := list(map(str, [*unused_rolls, *(roll.value for roll in dice.spare)])):
            outcome.notify(f"Unused rolls, which were not needed: {listed(unused)}.")
        if dice.thrown and outcome.dry_run:
            outcome.notify("The dice will fall this way, unless something else is recorded first.")

    def _clock(self, entry: Entry) -> int:
        """The timeline is read only for an entry that may lie in the past."""
        if self._aggregates.refolded and not entry.corrects:
            return self._story.clock_at(entry.place)
        return self._aggregates.campaign.clock
