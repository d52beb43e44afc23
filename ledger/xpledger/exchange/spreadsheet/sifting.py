"""Telling a log's new rows from those that were imported before."""

from collections.abc import Iterable

from xpledger.errors import InputError
from xpledger.exchange.spreadsheet import known
from xpledger.exchange.spreadsheet.body import Body
from xpledger.exchange.spreadsheet.known import Keys, Known
from xpledger.exchange.spreadsheet.spool import AWARD, BALANCE, EMPTY, Movement


class Sieve:
    def __init__(self, body: Body, file: str, days: list[str], movements: int) -> None:
        self._body, self._file, self._days = body, file, days
        self._by_session = body.header.has("session")
        #: By a movement's number: whether it must not be recorded.
        self.caught = bytearray(movements)
        self.known = 0

    def sift(self, movements: Iterable[Movement], earlier: Known) -> None:
        """One character's movements, in order. Each key that is met is taken out of `earlier`."""
        keys = Keys(self._by_session)
        empty: dict[str, tuple[int, str]] = {}
        for number, row, who, session, day, kind, xp, skill, level, _, _ in movements:
            played = self._days[max(day, 0)]
            if kind == EMPTY:
                empty[str(session) if self._by_session else played] = row, who
            if kind in (EMPTY, BALANCE):
                continue
            matches = earlier.pop(keys.next(who, session, played, kind), [])
            value = known.value_of(xp, skill, level)
            same = [match for match in matches if match.agrees_with(value)]
            if not (self._by_session or played):
                # Such a row goes to the current game session, and so differs from no older one.
                matches = same or [match for match in matches if match.entry.session == session]
            if not matches:
                continue
            self.caught[number] = True
            if same and (self._by_session or played):
                self.known += 1
                continue
            now, then = known.told(kind, value), known.told(kind, matches[-1].source.value)
            error = known.repeated(who, now, same[-1]) if same else None
            self._refuse(row, who, kind, error or known.changed(who, now, then, matches[-1]))
        self._find_emptied(empty, earlier)

    def _find_emptied(self, empty: dict[str, tuple[int, str]], unmet: Known) -> None:
        """A grid's cell that has lost its award. Another log may award what this one omits."""
        for key, matches in unmet.items():
            when, is_award, _ = key.partition(AWARD)
            if is_award and when in empty:
                (row, who), earlier = empty[when], matches[-1]
                if earlier.latest and (
                    earlier.source.file == self._file or earlier.source.row == row
                ):
                    then = known.told(AWARD, earlier.source.value)
                    self._refuse(row, who, AWARD, known.changed(who, "nothing", then, earlier))

    def _refuse(self, row: int, who: str, kind: str, error: InputError) -> None:
        self._body.problems.incomplete.add(who)
        self._body.problems.add(
            row, self._body.header.amount_title(who, kind == AWARD), error, known.NEW
        )
