"""When the ledger's entries and the rows of someone's own list are the same thing."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import groupby

from msgspec.structs import replace

from xpledger.domain.entry import Entry
from xpledger.domain.features.skills import SkillPurchased
from xpledger.history.timeline import Timeline
from xpledger.projections.comparing.matching import (
    AT_ONE_TIME,
    Likeness,
    Match,
    Movement,
    joined,
    matched,
    total_of,
)

#: The times of a row that has no game session, without a date and with one.
_UNKNOWN_TIMES = (None, ("undated", None))
_WORD = re.compile(r"\w+")


class Calendar:
    """The game sessions' days of play."""

    def __init__(self, timeline: Timeline) -> None:
        self.played = {start.session: start.played for start in timeline.sessions if start.played}
        self._in_order = sorted((day, session) for session, day in self.played.items())

    def session_on(self, day: str) -> int | None:
        """The last that was played by then. A day years later is one in the game's world."""
        if not (index := bisect_right(self._in_order, day, key=lambda each: each[0])):
            return None
        played, session = self._in_order[index - 1]
        return session if int(day[:4]) <= int(played[:4]) + 1 else None


def matched_with_rows(
    entries: Sequence[Movement],
    rows: Sequence[Movement],
    calendar: Calendar,
    likenesses: Sequence[Likeness],
) -> list[Match]:
    ours, theirs = _with_times_and_topics(entries, rows, calendar)
    matches = _with_sums_joined(_by_purchase(ours, theirs, likenesses), by_topic=True)
    return list(_with_sums_joined(matches, by_topic=False))


def as_a_player_writes(sessions: range) -> Sequence[Likeness]:
    """A player's times and words are loose. The character can have entries in those sessions."""
    put_nearest: Likeness = partial(_put_nearest, sessions)
    return (*AT_ONE_TIME, _spent_between_sessions, _told_alike, put_nearest, _on_one_night)


def as_a_copy_has_them(sessions: range, common: int) -> Sequence[Likeness]:
    """Of two copies that are the same up to that entry. A ledger's times are exact."""

    def shared_origin(m: Movement) -> list[Hashable]:
        return [m.entry.origin] if m.entry and m.entry.origin <= common else []

    put_nearest: Likeness = partial(_put_nearest, sessions)
    return (shared_origin, *AT_ONE_TIME, put_nearest)


def _with_times_and_topics(
    entries: Sequence[Movement], rows: Sequence[Movement], calendar: Calendar
) -> tuple[list[Movement], list[Movement]]:
    """A row says when as well as it can, and an entry answers to each way of saying that."""

    @cache
    def of_row(session: int | None, day: str) -> tuple[Hashable, ...]:
        return (day, ("undated", session)) if day else (session,)

    @cache
    def of_entry(session: int, day: str) -> tuple[Hashable, ...]:
        undated = (calendar.played.get(session, ""), ("undated", session), ("undated", None))
        return tuple(t for t in (session, None, *((day,) if day else undated)) if t in asked)

    def topic(movement: Movement) -> str:
        """Of a purchase, the first word of its trait. Players write the rest in many ways."""
        text = f"{movement.trait} {movement.note}".casefold().strip()
        words = _WORD.findall(text) if traits and movement.amount <= 0 else ()
        return next(filter(traits.__contains__, words), text)

    asked = {time for row in rows for time in of_row(row.session, row.day)}
    bought = {each.trait.casefold() for each in entries}
    traits = {word for trait in bought for word in _WORD.findall(trait)[:1]}
    return (
        [replace(m, times=of_entry(m.session, m.day), topic=topic(m)) for m in entries],
        [replace(m, times=of_row(m.session, m.day), topic=topic(m)) for m in rows],
    )


def _spent_between_sessions(m: Movement) -> list[Hashable]:
    """Spending falls between two game sessions, and each side may count it to either."""
    if m.is_earned or m.session is None:
        return []
    return [(m.session, m.amount), (m.session + 1, m.amount)]


def _told_alike(m: Movement) -> list[Hashable]:
    """Spending is known by its words at any time. So is an award that only the row has dated."""
    is_loose = not m.is_earned or bool(m.day) == bool(m.row)
    return [(m.amount, m.topic)] if is_loose and m.topic else []


def _put_nearest(sessions: range, m: Movement) -> list[Hashable]:
    """A row from before the first of those game sessions, or after the last, is taken into it."""
    if m.session is None or (m.row and m.session in sessions):
        return []
    return [(min(max(m.session, sessions[0]), sessions[-1]), m.amount)]


def _on_one_night(m: Movement) -> list[Hashable]:
    """Any two awards of one night, but spending only if the row does not say what it was for."""
    if m.row and m.note and not m.is_earned:
        return []
    return [(t, m.amount > 0, m.is_earned) for t in m.times if t not in _UNKNOWN_TIMES]


def purchase_of(entry: Entry | None) -> Hashable:
    """What the levels that were bought at once have in common, and None for any other entry."""
    if isinstance(entry, SkillPurchased) and not entry.rank:
        return entry.place[0], entry.skill, entry.start
    return None


def _by_purchase(
    ours: list[Movement], theirs: list[Movement], likenesses: Sequence[Likeness]
) -> Iterator[Match]:
    """Several levels that were bought at once are paired as one, unless they are listed apart."""
    wholes: list[Movement] = []
    levels_of: dict[Movement, list[Movement]] = {}
    for _, group in groupby(ours, lambda each: purchase_of(each.entry) or each):
        whole, *later = levels = list(group)
        if later:
            whole = replace(later[-1], amount=total_of(levels))
            levels_of[whole] = levels
        wholes.append(whole)
    matches = matched(wholes, theirs, likenesses)
    if apart := set(_listed_apart(matches, levels_of) if levels_of else ()):
        parts = [part for one in wholes for part in (levels_of[one] if one in apart else [one])]
        matches = matched(parts, theirs, likenesses)
    # A purchase is amended or made as a whole, so its levels make one row again.
    for _, run in groupby(matches, _same_purchase):
        match = joined(list(run))
        yield replace(match, ours=levels_of[match.first]) if match.first in levels_of else match


def _same_purchase(match: Match) -> Hashable:
    first = match.first
    return purchase_of(first.entry) or first, bool(match.ours), bool(match.theirs)


def _listed_apart(
    matches: list[Match], levels_of: dict[Movement, list[Movement]]
) -> Iterator[Movement]:
    """Those that differ, where their row is for a lower level or a spare row is like a level."""

    def keys(movements: Iterable[Movement]) -> set[Hashable]:
        likenesses = (*AT_ONE_TIME, _spent_between_sessions)
        return {key for each in movements for likeness in likenesses for key in likeness(each)}

    spare = keys(match.first for match in matches if not match.ours)
    for match in matches:
        if match.difference and (levels := levels_of.get(match.first)):
            is_lower = any(0 < row.level < match.first.level for row in match.theirs)
            if is_lower or (spare and spare & keys(levels)):
                yield match.first


def _with_sums_joined(matches: Iterable[Match], *, by_topic: bool) -> Iterator[Match]:
    """One list may have a single figure for a night's awards or spending, or for one trait's."""
    groups: dict[Hashable, list[Match]] = defaultdict(list)
    for match in matches:
        first = match.first
        is_part = match.difference and first.session is not None
        key = first.session, first.day, first.amount > 0, by_topic and first.topic
        groups[key if is_part else first].append(match)
    for parts in groups.values():
        whole = joined(parts)
        is_one_figure = not whole.difference and 1 in (len(whole.ours), len(whole.theirs))
        yield from [whole] if is_one_figure else parts
