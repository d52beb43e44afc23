"""The rules, the game session and the clock at every place in the story."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from xpledger.domain.events.base import Entry
from xpledger.domain.events.campaign import ClockAdvanced, RulesAdopted, SessionStarted
from xpledger.domain.place import Place, during, minutes_into
from xpledger.rules.model import Ruleset


class Timeline:
    def __init__(self, story: Sequence[Entry]) -> None:
        """`story` is the campaign's own."""
        self.sessions = [entry for entry in story if isinstance(entry, SessionStarted)]
        self.adoptions = [entry for entry in story if isinstance(entry, RulesAdopted)]
        self.advances = [entry for entry in story if isinstance(entry, ClockAdvanced)]
        self.last_session = self.sessions[-1].session if self.sessions else 0
        self._adopted = [entry.place for entry in self.adoptions]
        self._advanced = [entry.place for entry in self.advances]
        # Summed afresh: just after a correction, the readings in the entries are out of date.
        self._readings = [0, *accumulate(entry.minutes for entry in self.advances)]

    @property
    def clock(self) -> int:
        return self._readings[-1]

    def adoption_at(self, place: Place) -> RulesAdopted:
        return self.adoptions[bisect_right(self._adopted, place, 1) - 1]

    def rules_at(self, place: Place) -> Ruleset:
        return self.adoption_at(place).rules

    def clock_at(self, place: Place) -> int:
        """The reading as the entry at a place happens. An advance happens at its start."""
        passed = bisect_left(self._advanced, place)
        end = self._readings[passed]
        if passed and (minutes := minutes_into(self._advanced[passed - 1], place)) is not None:
            return min(self._readings[passed - 1] + minutes, end)
        return end

    def place_at(self, clock: int, number: int) -> Place:
        """A place for entry `number` inside the advance that reached a past reading."""
        index = bisect_left(self._readings, clock, 1) - 1
        return during(self._advanced[index], clock - self._readings[index], number)
