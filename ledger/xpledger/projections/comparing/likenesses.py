"""When an entry and a row of someone's own list are the same thing."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache

from xpledger.history.timeline import Timeline
from xpledger.projections.comparing.matching import Keys, Likeness, Match, Movement, joined

#: What a row with no game session and no date asks for, and every entry answers to.
_ANY_TIME = "any time"
#: The same for a date that falls in no game session, and an entry with no date of its own.
_ANY_DAY = "any day"
_MOST_WORDS = 10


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


class Likenesses:
    """A row asks for some times, and an entry answers to some. Each key holds one of those."""

    def __init__(self, theirs: Sequence[Movement], calendar: Calendar) -> None:
        self._calendar = calendar
        self._asked = {time for m in theirs for time in _asked_by(m.session, m.day)}
        self._answered_by = cache(self._times_of_entry)

    def in_order(self) -> list[Likeness]:
        """From the surest to the least. Awards of different game sessions are never the same."""
        return [
            self._at_one_time(lambda m: (m.amount, m.note)),
            self._at_one_time(lambda m: _note(m) and (m.amount, _note(m)), known=False),
            # The same words at the same time, whatever the amount, outrank the amount alone.
            self._at_one_time(lambda m: _note(m) and (m.amount > 0, _note(m)), known=True),
            (_with_amount(self._trait_bought), _with_amount(self._words_of_spending)),
            self._at_one_time(lambda m: m.amount),
            # Spending falls between game sessions, and either side may count it to the other.
            (lambda m: [] if m.is_earned else [(m.session, m.amount)], _spending_nearby),
            # A purchase, or an award that one side has only a date for, is known by its words.
            (
                lambda m: [] if m.day and m.is_earned else [(m.amount, _note(m))],
                lambda m: [(m.amount, _note(m))] if (m.day or not m.is_earned) and _note(m) else [],
            ),
            # The rest differ in their amounts.
            self._at_one_time(lambda m: _note(m) and (m.amount > 0, _note(m)), known=False),
            (self._trait_bought, self._words_of_spending),
            # Any two awards of one night, but spending only if the row does not say what for.
            self._at_one_time(
                lambda m: (m.is_earned or m.entry or not m.note) and (m.amount > 0, m.is_earned),
                known=True,
            ),
        ]

    def _at_one_time(
        self, what: Callable[[Movement], Hashable], known: bool | None = None
    ) -> Likeness:
        """`what` gives what else the two must share, or nothing for one that cannot pair so.

        With `known`, only at a game session or a day or, if it is False, only at any time.
        """
        times = {t for t in self._asked if known in (None, t not in (_ANY_TIME, _ANY_DAY))}

        def keys_by(times_of: Callable[[int | None, str], Iterable[Hashable]]) -> Keys:
            def keys(movement: Movement) -> list[Hashable]:
                if not (times and (shared := what(movement))):
                    return []
                return [(t, shared) for t in times_of(movement.session, movement.day) if t in times]

            return keys

        return keys_by(self._answered_by), keys_by(_asked_by)

    def _trait_bought(self, entry: Movement) -> list[Hashable]:
        words = entry.trait.casefold().split()[:1]
        return [(t, word) for word in words for t in self._answered_by(entry.session, entry.day)]

    def _words_of_spending(self, row: Movement) -> list[Hashable]:
        words = _note(row).split()[:_MOST_WORDS] if row.amount < 0 else []
        return [(t, word) for word in words for t in _asked_by(row.session, row.day)]

    def _times_of_entry(self, session: int | None, day: str) -> list[Hashable]:
        times: list[Hashable] = [session, day, _ANY_TIME]
        if not day:
            times += [self._calendar.played.get(session or 0), ("undated", session), _ANY_DAY]
        return [time for time in times if time in self._asked]


def _with_amount(keys: Keys) -> Keys:
    return lambda movement: [(key, movement.amount) for key in keys(movement)]


def _note(movement: Movement) -> str:
    return (movement.note or movement.trait).casefold()


def _asked_by(session: int | None, day: str) -> tuple[Hashable, ...]:
    if not day:
        return (_ANY_TIME if session is None else session,)
    return (day, _ANY_DAY if session is None else ("undated", session))


def _spending_nearby(row: Movement) -> list[Hashable]:
    if row.is_earned or row.session is None:
        return []
    return [(row.session + step, row.amount) for step in (0, -1, 1)]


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
