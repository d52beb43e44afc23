"""Running totals, as the awards and the spending that lie between them."""

from collections.abc import Iterable, Iterator

from xpledger.importing.rows import AWARD, FIRST_TOTAL, RUNNING, SPENDING, Order, Row, size
from xpledger.rules.currencies import Amount


class Differences:
    """A log, made of rows that are already in the order of the story."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._rows = rows

    def order(self) -> Order:
        return Order()

    def rows(self) -> Iterator[Row]:
        totals: dict[tuple[str, str], Amount] = {}
        for row in self._rows:
            if row.kind == RUNNING:
                before = totals.get((row.who, row.currency))
                totals[row.who, row.currency] = row.amount
                if before is None:
                    row.kind, row.role = AWARD, FIRST_TOTAL
                elif change := row.amount - before:
                    row.kind, row.amount = AWARD if change > 0 else SPENDING, size(change)
                else:
                    continue
            yield row
