"""The caps on what a character earns: in a game session, a calendar week and a calendar month."""

from collections.abc import Iterator
from datetime import date
from typing import Literal

from msgspec import Struct

from xpledger.domain.character import Character
from xpledger.rules.currencies import Amount, tidy
from xpledger.rules.model import Ruleset

Period = Literal["session", "week", "month"]


class Cap(Struct, frozen=True):
    period: Period
    #: The game session's number, or the period's first day.
    start: int | date
    most: Amount
    earned: Amount

    @property
    def left(self) -> Amount:
        return self.most - self.earned

    @property
    def when(self) -> str:
        if isinstance(self.start, int):
            return f"game session {self.start}"
        return f"the week from {self.start}" if self.period == "week" else f"{self.start:%B %Y}"


def caps_on(character: Character, rules: Ruleset, session: int, day: date) -> Iterator[Cap]:
    """Those that the rules set, around one day of one game session. An account has none."""
    caps = rules.awards
    if character.is_account:
        return
    if caps.session_cap is not None:
        earned = character.session_earned if character.award_session == session else 0
        yield Cap("session", session, caps.session_cap, earned)
    if caps.week_cap is not None:
        monday = date.fromordinal(day.toordinal() - day.weekday())
        yield Cap("week", monday, caps.week_cap, _earned(character, monday, 7))
    if caps.month_cap is not None:
        first = day.replace(day=1)
        days = 31 if day.month == 12 else (first.replace(month=day.month + 1) - first).days
        yield Cap("month", first, caps.month_cap, _earned(character, first, days))


def _earned(character: Character, first: date, days: int) -> Amount:
    by_day, start = character.xp_by_day, first.toordinal()
    return tidy(sum([by_day[day] for day in range(start, start + days) if day in by_day]))
