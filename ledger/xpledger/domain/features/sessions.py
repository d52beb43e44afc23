"""Game sessions."""

import datetime

from msgspec.structs import replace

from xpledger import limits
from xpledger.domain.amendment import Changes
from xpledger.domain.campaign import Campaign
from xpledger.domain.entry import Entry
from xpledger.domain.faults import Fault, orphaned
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.world import World
from xpledger.errors import InputError
from xpledger.rules.model import Ruleset
from xpledger.text import after


class SessionStarted(Entry, frozen=True, kw_only=True):
    title: str = ""
    #: The day of play.
    date: datetime.date | None = None

    @property
    def played(self) -> str | None:
        return self.date.isoformat() if self.date else (self.source and self.source.played) or None

    @property
    def day(self) -> datetime.date | None:
        return day_of_play(self.played) if self.played else None

    def apply(self, aggregate: Campaign) -> None:
        aggregate.session, aggregate.title = self.session, self.title
        aggregate.session_day = self.day


def titled(entry: SessionStarted, changes: Changes) -> SessionStarted:
    title = changes.get("title", entry.title)
    date = day_of_play(changes["date"]) if "date" in changes else entry.date
    return replace(entry, title=limits.name(title, "A title") if title else "", date=date)


def day_of_play(typed: datetime.date | str) -> datetime.date:
    if not isinstance(typed, str):
        return datetime.date(typed.year, typed.month, typed.day)
    try:
        return datetime.date.fromisoformat(typed.strip())
    except ValueError:
        problem = f'"{typed[:80]}" is not a date.'
        error = InputError("bad-time", problem, "Write the year first, as 2026-03-14.")
        raise error.at("date") from None


def _is_new(
    entry: SessionStarted, campaign: Campaign, rules: Ruleset, world: World
) -> Fault | None:
    if entry.session > campaign.session:
        return None
    return orphaned(f"Game session {entry.session} has already been started.")


Kind(
    event=SessionStarted,
    name="session-started",
    operation="session_start",
    upcasters=(),
    stream=Campaign,
    summary=lambda entry, _: f"Game session {entry.session} began" + after(": ", entry.title),
    checks=(_is_new,),
    when_retired=True,
    reach=Reach.SESSION,
    amend=lambda entry, changes, _: titled(entry, changes),
    decide=None,
)
