"""Telling a log's new rows from those that were imported before."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from xpledger.errors import InputError
from xpledger.importing import known
from xpledger.importing.body import Body
from xpledger.importing.known import Imported, Keys, Known
from xpledger.importing.row_alignment import turn_over
from xpledger.importing.spool import AWARD, BALANCE, EMPTY, PURCHASE, SPENDING, Spool


class Cell(NamedTuple):
    """A movement, in the terms that it is known by."""

    number: int
    row: int
    session: int
    when: str
    kind: str
    key: str
    value: str


class Sieve:
    def __init__(self, body: Body, file: str, days: list[str], spool: Spool) -> None:
        self._body, self._file, self._days, self._spool = body, file, days, spool
        self._by_session = body.header.has("session")
        self._is_grid = body.header.layout == "wide grid"
        #: By a movement's number: whether it must not be recorded.
        self.caught = bytearray(spool.count)
        self.known = 0

    def sift(self, who: str, earlier: Known) -> None:
        if self._spool.backwards:
            turn_over(earlier, ((cell.key, cell.value) for cell in self._cells(who)), self._file)
        unmet, whens = dict(earlier), {known.parts(key)[0] for key in earlier}
        gained: set[tuple[str, str]] = set()
        for cell in self._cells(who):
            matches = unmet.pop(cell.key, [])
            if cell.when in whens and not any(match.latest for match in matches):
                gained.add((cell.when, cell.kind))
            if matches:
                self._compare(who, cell, matches)
        if unmet and gained:
            self._find_replaced(who, earlier, unmet, gained)

    def _cells(self, who: str) -> Iterator[Cell]:
        keys = Keys(self._by_session)
        for number, row, _, session, day, kind, xp, skill, level, _, _ in self._spool.of(who):
            if kind != BALANCE:
                played = self._days[max(day, 0)]
                when = str(session) if self._by_session else played
                key, value = keys.next(who, session, played, kind), known.value_of(xp, skill, level)
                yield Cell(number, row, session, when, kind, key, value)

    def _compare(self, who: str, cell: Cell, matches: list[Imported]) -> None:
        same = [match for match in matches if match.agrees_with(cell.value)]
        if same and cell.when:
            self.caught[cell.number] = True
            self.known += 1
        elif same:
            self._refuse(who, cell, known.repeated(who, _told(cell), same[-1]), known.NEW)
        elif rivals := [match for match in matches if _is_as_old(cell, match)]:
            self._refuse_changed(who, cell, rivals[-1])

    def _find_replaced(
        self, who: str, earlier: Known, unmet: Known, gained: set[tuple[str, str]]
    ) -> None:
        """Rows that have changed their kind, and a grid's cells that have been emptied.

        A game session has then lost a row of one kind, and gained one of another.
        """
        lost: dict[tuple[str, str], list[Imported]] = {}
        by_row: dict[tuple[str, str, int], list[Imported]] = {}
        for key, matches in earlier.items():
            when, kind, _ = known.parts(key)
            for match in (match for match in matches if match.latest):
                by_row.setdefault((when, kind, match.source.row), []).append(match)
                if key in unmet:
                    lost.setdefault((when, kind), []).append(match)
        for row, group in groupby(self._cells(who), attrgetter("row")):
            cells = {cell.kind: cell for cell in group}
            cell = next((each for each in cells.values() if (each.when, each.kind) in gained), None)
            for kind in (AWARD, SPENDING, PURCHASE):
                if cell and kind not in cells and (gone := lost.get((cell.when, kind))):
                    rivals = by_row.get((cell.when, kind, row), [])
                    if self._is_grid:
                        rivals = rivals or gone[-1:]
                    if old := next((each for each in rivals if self._held(cell, each)), None):
                        gone.pop()
                        self._refuse_changed(who, cell, old)

    def _held(self, cell: Cell, old: Imported) -> bool:
        """Whether an entry came from this cell. Another log may record what this one omits."""
        same = (old.source.file == self._file, old.source.row == cell.row)
        kind = known.parts(old.source.key)[1]
        if not self._is_grid:
            return all(same) and _is_as_old(cell, old)
        if kind == SPENDING and cell.value != old.source.value:
            # A workbook often has a sheet of spending beside its grid, under the one file name.
            return all(same)
        return any(same) and kind != PURCHASE

    def _refuse_changed(self, who: str, cell: Cell, old: Imported) -> None:
        kind = known.parts(old.source.key)[1]
        error = known.changed(who, _told(cell), known.told(kind, old.source.value), old)
        self._refuse(who, cell, error, known.NEW if kind == cell.kind else known.VOID)

    def _refuse(self, who: str, cell: Cell, error: InputError, hint: str) -> None:
        self.caught[cell.number] = True
        self._body.problems.incomplete.add(who)
        column = self._body.header.amount_title(who, cell.kind == AWARD)
        self._body.problems.add(cell.row, column, error, hint)


def _told(cell: Cell) -> str:
    return "nothing" if cell.kind == EMPTY else known.told(cell.kind, cell.value)


def _is_as_old(cell: Cell, old: Imported) -> bool:
    """With no game session or date, a row goes to the current one, and differs from no older."""
    return bool(cell.when) or old.entry.session == cell.session
