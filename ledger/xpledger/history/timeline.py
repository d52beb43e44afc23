"""The rules, the game session and the clock at every place in the story."""

import datetime
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from msgspec.structs import replace

from xpledger.domain.campaign import Campaign
from xpledger.domain.entry import Entry
from xpledger.domain.features.clock import ClockAdvanced
from xpledger.domain.features.rulesets import RulesAdopted
from xpledger.domain.features.sessions import SessionStarted
from xpledger.domain.place import END, START, Place, during, minutes_into, session_end
from xpledger.lazy import lazy
from xpledger.rules.calendar import Days
from xpledger.rules.model import Ruleset


class Timeline:
    def __init__(self, story: Sequence[Entry]) -> None:
        """`story` holds the standing entries of the campaign's own stream."""
        self.sessions = [entry for entry in story if isinstance(entry, SessionStarted)]
        self.adoptions = [entry for entry in story if isinstance(entry, RulesAdopted)]
        self.advances = [entry for entry in story if isinstance(entry, ClockAdvanced)]
        self.last_session = self.sessions[-1].session if self.sessions else 0
        self._started = [entry.place for entry in self.sessions]
        self._adopted = [entry.place for entry in self.adoptions]
        self._advanced = [entry.place for entry in self.advances]
        # Summed afresh: just after a correction, the readings in the entries are out of date.
        self._readings = [0, *accumulate(entry.minutes for entry in self.advances)]
        self._campaigns = []
        campaign = Campaign(id=story[0].originator_id if story else "")
        for adoption in self.adoptions:
            campaign = replace(campaign, clock=self.clock_at(adoption.place))
            adoption.apply(campaign)
            self._campaigns.append(campaign)

    @property
    def clock(self) -> int:
        return self._readings[-1]

    @lazy
    def starts(self) -> dict[int, SessionStarted]:
        """By game session. One that was skipped has none."""
        return {start.session: start for start in self.sessions}

    def session_day(self, session: int) -> datetime.date | None:
        start = self.starts.get(session)
        return start.day if start else None

    def started_after(self, session: int) -> tuple[int, int] | None:
        """The numbers of two later starts: the next in the story, and the first recorded."""
        index = bisect_right(self._started, session_end(session))
        later = index < len(self.sessions)
        return (self.sessions[index].origin, self._first_recorded[index]) if later else None

    @lazy
    def _first_recorded(self) -> list[int]:
        return [*accumulate((start.origin for start in reversed(self.sessions)), min)][::-1]

    def adoption_at(self, place: Place) -> RulesAdopted:
        return self.adoptions[bisect_right(self._adopted, place, 1) - 1]

    def rules_at(self, place: Place) -> Ruleset:
        return self.adoptions[bisect_right(self._adopted, place, 1) - 1].rules

    def days_at(self, place: Place) -> Days:
        return self._campaigns[bisect_right(self._adopted, place, 1) - 1].days

    def campaign_at(self, place: Place) -> Campaign:
        """As it stands just after a place."""
        campaign = self._campaigns[bisect_right(self._adopted, place, 1) - 1]
        campaign = replace(campaign, clock=self.clock_at((*place, 1)))
        if begun := bisect_right(self._started, place):
            self.sessions[begun - 1].apply(campaign)
        if campaign.session < place[0] <= self.last_session:
            campaign.session, campaign.title, campaign.session_day = place[0], "", None
        return campaign

    def advance_around(self, place: Place) -> ClockAdvanced | None:
        passed = bisect_left(self._advanced, place)
        inside = passed and minutes_into(self._advanced[passed - 1], place) is not None
        return self.advances[passed - 1] if inside else None

    def clock_at(self, place: Place) -> int:
        """The reading as the entry at a place happens. An advance happens at its start."""
        passed = bisect_left(self._advanced, place)
        end = self._readings[passed]
        if passed and (minutes := minutes_into(self._advanced[passed - 1], place)) is not None:
            return min(self._readings[passed - 1] + minutes, end)
        return end

    def span_of_same_clock(self, place: Place) -> tuple[Place, Place]:
        """The places between which the clock reads as it does at `place`."""
        if self.advance_around(place):
            return place, place
        passed = bisect_left(self._advanced, place)
        since = (*self._advanced[passed - 1], 1) if passed else START
        return since, self._advanced[passed] if passed < len(self._advanced) else END

    def place_at(self, clock: int, number: int) -> Place:
        """A place for entry `number` inside the advance that reached a past reading."""
        index = bisect_left(self._readings, clock, 1) - 1
        return during(self._advanced[index], clock - self._readings[index], number)
