"""The `World` of an entry at the end of the story. It needs only the present aggregates."""

import datetime
from collections.abc import Callable

from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.place import Place
from xpledger.domain.world import KnowHow
from xpledger.rules.calendar import Days
from xpledger.rules.model import Ruleset


class PresentWorld:
    def __init__(self, campaign: Campaign, character: Callable[[str], Character]) -> None:
        self._campaign, self._character = campaign, character

    @property
    def last_session(self) -> int:
        return self._campaign.session

    @property
    def format_1(self) -> int:
        return 0  # Every entry that it judges is new.

    def days_at(self, place: Place) -> Days:
        return self._campaign.days

    def rules_at(self, place: Place) -> Ruleset:
        return self._campaign.rules

    def clock_at(self, place: Place) -> int:
        return self._campaign.clock

    def session_day(self, session: int) -> datetime.date | None:
        return self._campaign.session_day

    def know_how(self, stream: str, skill: str, place: Place) -> KnowHow:
        return KnowHow.of(self._character(stream), skill)
