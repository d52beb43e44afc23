"""When an entry and a row of someone's own list are the same thing."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from xpledger import names
from xpledger.history.timeline import Timeline
from xpledger.projections.comparing.matching import Likeness, Match, Movement, alike_in, joined

#: What a row with no game session and no date asks for, and every entry answers to.
_ANY_TIME = "any time"
#: The same for a date that falls in no game session, and an entry with no date of its own.
_ANY_DAY = "any day"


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


def likenesses_of(
    ours: Sequence[Movement], theirs: Sequence[Movement], calendar: Calendar
) -> list[Likeness]:
    """From the surest to the least. Awards of different game sessions are never the same."""
    times = {each: _asked_by(each) for each in theirs}
    asked = {time for each in times.values() for time in each}
    times |= {each: [t for t in _answered_by(each, calendar) if t in asked] for each in ours}
    notes = {each: names.key(each.note or each.trait) for each in times}

    def known_times(each: Movement) -> list[Hashable]:
        return [time for time in times[each] if time not in (_ANY_TIME, _ANY_DAY)]

    def near(each: Movement) -> list[Hashable]:
        """Spending falls between game sessions, and either side may count it to the other."""
        if each.is_earned or each.session is None:
            return []
        return [(each.session + step, each.amount) for step in (0, -1, 1)]

    def trait_word(each: Movement) -> list[Hashable]:
        return [(t, word) for word in names.key(each.trait).split()[:1] for t in times[each]]

    def spending_words(each: Movement) -> list[Hashable]:
        words = notes[each].split()[:10] if each.amount < 0 else []
        return [(t, word) for word in words for t in times[each]]

    return [
        alike_in(lambda m: [(t, m.amount, notes[m]) for t in times[m]]),
        alike_in(lambda m: [(t, m.amount > 0, notes[m]) for t in known_times(m) if notes[m]]),
        alike_in(lambda m: [(t, m.amount) for t in times[m]]),
        (lambda m: [] if m.is_earned else [(m.session, m.amount)], near),
        (
            lambda m: [(m.amount, notes[m])] if notes[m] and not (m.day and m.is_earned) else [],
            lambda m: [(m.amount, notes[m])] if m.day or not m.is_earned else [],
        ),
        alike_in(lambda m: [(t, m.amount > 0, notes[m]) for t in times[m] if notes[m]]),
        (trait_word, spending_words),
        (
            lambda m: [(t, m.amount > 0, m.is_earned) for t in known_times(m)],
            lambda m: [
                (t, m.amount > 0, m.is_earned) for t in times[m] if m.is_earned or not notes[m]
            ],
        ),
    ]


def _asked_by(row: Movement) -> list[Hashable]:
    if not row.day:
        return [_ANY_TIME if row.session is None else row.session]
    return [row.day, _ANY_DAY if row.session is None else ("undated", row.session)]


def _answered_by(entry: Movement, calendar: Calendar) -> list[Hashable]:
    if entry.day:
        return [entry.session, entry.day, _ANY_TIME]
    played = calendar.played.get(entry.session or 0)
    return [entry.session, played, ("undated", entry.session), _ANY_DAY, _ANY_TIME]


def with_sums_joined(matches: list[Match]) -> Iterator[Match]:
    """One list may have a single figure for a night's awards, or for several levels at once."""
    unequal: dict[Hashable, list[int]] = defaultdict(list)
    for index, match in enumerate(matches):
        if match.difference and (first := match.first).session is not None:
            unequal[first.session, first.day, first.amount > 0].append(index)
    instead: dict[int, list[Match]] = {}
    for first_index, *others in (indexes for indexes in unequal.values() if len(indexes) > 1):
        whole = joined([matches[index] for index in (first_index, *others)])
        if not whole.difference and 1 in (len(whole.ours), len(whole.theirs)):
            instead |= {first_index: [whole]} | {index: [] for index in others}
    for index, match in enumerate(matches):
        yield from instead.get(index, (match,))
