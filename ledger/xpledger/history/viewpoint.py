"""What a report includes.

Take the entries recorded by some moment, apply their corrections, and stop at a place in the story.
"""

import re
from bisect import bisect_left, bisect_right
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, TypedDict

from xpledger import limits
from xpledger.domain.place import END, Place, session_end
from xpledger.domain.seal import Seal
from xpledger.errors import InputError
from xpledger.history.records import Records
from xpledger.history.story import Story
from xpledger.history.trail import Trail, entry_numbered
from xpledger.history.view import View
from xpledger.parameters import PLAYER, naming

AsRecorded = Annotated[
    int | date | str | None, "Only what had been recorded by then", naming("date"), PLAYER
]


class Viewpoint(TypedDict, total=False):
    """At most one of `session`, `day` and `entry`, and at most one of the other two."""

    session: Annotated[int | None, "At the end of game session S", naming("session"), PLAYER]
    day: Annotated[int | None, "At the end of game day D", PLAYER]
    entry: Annotated[int | None, "Just after entry N", naming("entry"), PLAYER]
    as_recorded: AsRecorded
    as_then: Annotated[bool, "As that game session was recorded then", PLAYER]


def resolve(records: Records, viewpoint: Viewpoint) -> View:
    reject_unknown(viewpoint, Viewpoint)
    session, day, entry = viewpoint.get("session"), viewpoint.get("day"), viewpoint.get("entry")
    as_recorded, as_then = viewpoint.get("as_recorded"), viewpoint.get("as_then")
    if [session, day, entry].count(None) < 2:
        raise InputError("usage", "A viewpoint has only one of a game session, a day and an entry.")
    if as_then and (session is None or as_recorded is not None):
        raise InputError(
            "usage", "A view as it was then needs a game session, and no other moment of recording."
        )
    story = Story(records, records.head().last)
    if as_recorded is not None:
        story = Story(records, _recorded_by(story, as_recorded).last)
    if session is not None:
        # A game session that had begun by then can be asked for, even if it was taken back since.
        begun_then = 0 if as_recorded is None else story.last_session
        check_session(session, max(records.campaign().session, begun_then))
        if as_then:
            from xpledger.history.session_shifts import recorded_by_end_of

            story = Story(records, recorded_by_end_of(story, session))
        until = end_as_recorded(session, story.last_session) if as_then else session_end(session)
    past = bool(as_then) or as_recorded is not None
    axis = f"as recorded up to entry {story.recorded}" if past else "as corrected"
    if session is not None:
        return View(story, until, f"End of game session {session}, {axis}", past)
    if entry is not None:
        place = Trail(story, entry_numbered(story, entry)).latest.place
        return View(story, place, f"Just after entry {entry}, {axis}", past)
    if day is not None:
        return _end_of_day(story, day, axis, past)
    return View(story, END, axis.capitalize() if past else f"Now, {axis}", past)


def end_as_recorded(session: int, last_then: int) -> Place:
    """A game session's end as recorded then, when a later merge had not yet lowered its number."""
    return session_end(max(session, last_then))


def reject_unknown(options: object, known: type) -> None:
    """A misspelt keyword must fail as it would in any call, and not be passed over."""
    assert isinstance(options, dict)
    if unknown := options.keys() - known.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")


def check_session(session: int, last: int) -> int:
    if limits.whole(session, "A game session", limits.SESSION, least=0) > last:
        raise InputError(
            "unknown-session", f"Game session {session} has not begun: the latest is {last}."
        )
    return session


def seal_of(records: Records, number: int) -> Seal:
    """The seal of the batch that holds an entry."""
    versions = range(1, records.head().originator_version + 1)
    return records.seal(bisect_left(versions, number, key=lambda v: records.seal(v).last) + 1)


def _end_of_day(story: Story, day: int, axis: str, past: bool) -> View:
    timeline = story.timeline
    days = timeline.days_at(END)
    today, label = days.split(timeline.clock)[0], f"End of day {day}, {axis}"
    if limits.whole(day, "A day") > today:
        raise InputError("unknown-day", f"Day {day} has not come: the clock is at day {today}.")
    if day == today:
        return View(story, END, label, past)
    end = days.start_of(day + 1)
    return View(story, timeline.place_at(end, 0), label, past, clock=end - 1)


def _recorded_by(story: Story, moment: int | date | str) -> Seal:
    records = story.records
    if isinstance(moment, str) and re.fullmatch(r"[0-9]{1,18}", moment):
        moment = int(moment)
    if isinstance(moment, int):
        return seal_of(records, entry_numbered(story, moment).number)
    try:
        latest = _last_instant(moment).astimezone(UTC)
    except (ValueError, OverflowError, OSError) as error:
        raise InputError(
            "bad-time",
            f'"{moment}" is neither an entry number nor a date and time.',
            "Write it as 42, 2026-03-14 or '2026-03-14 21:30'.",
        ) from error
    versions = range(1, records.head().originator_version + 1)
    version = bisect_right(versions, latest, key=lambda v: records.seal(v).at)
    if not version:
        began = records.seal(1).at.astimezone()
        raise InputError("bad-time", f"Nothing was recorded before {began:%Y-%m-%d %H:%M}.")
    return records.seal(version)


def _last_instant(moment: date | str) -> datetime:
    """A typed day, minute or second includes the whole of it. With no zone, it is local time."""
    if isinstance(moment, datetime):
        return moment
    if isinstance(moment, date):
        return datetime.combine(moment, time.max)
    start = datetime.fromisoformat(moment.strip())
    typed = re.search(r"\d[T ]\d\d:\d\d(:\d\d([.,]\d)?)?", moment)
    if typed is None:
        return datetime.combine(date.fromisoformat(moment.strip()), time.max)
    return start if typed[2] else start + timedelta(seconds=1 if typed[1] else 60, microseconds=-1)
