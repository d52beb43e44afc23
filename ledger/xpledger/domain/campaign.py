"""The Campaign aggregate: the rules, the game session and the clock."""

import datetime

from xpledger.domain.aggregate import Aggregate
from xpledger.rules.calendar import Days
from xpledger.rules.model import Ruleset


class Campaign(Aggregate, kw_only=True, tag="campaign"):
    name: str = ""
    rules: Ruleset = Ruleset()
    session: int = 0
    title: str = ""
    session_day: datetime.date | None = None
    clock: int = 0
    days: Days = Days.each_of(Ruleset().calendar.day)
