"""One sheet is often worked out from another, as a grid is from a long log."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from xpledger.errors import InputError
from xpledger.importing.choices import IGNORED, Way
from xpledger.importing.problems import Problems
from xpledger.importing.rows import AWARD, Cell, Order, Row
from xpledger.importing.tables.log import TableLog
from xpledger.rules.currencies import Amount
from xpledger.suggestions import retry


class Watched:
    """A log that adds up each character's awards at each time, as they are read."""

    def __init__(self, log: TableLog) -> None:
        self._log, self.sheet = log, log.body.table.sheet
        self.awards: dict[tuple[str, str, str], Amount] = defaultdict(int)

    def rows(self) -> Iterator[Row]:
        for row in self._log.rows():
            if row.kind == AWARD and row.when:
                self.awards[row.who, row.when, row.currency] += row.amount
            yield row

    def order(self) -> Order:
        return self._log.order()


def refuse_copies(logs: list[Watched], problems: Problems) -> None:
    # By pair of logs: how many of the awards that both have are equal, less how many are not.
    agreement = Counter[tuple[int, int]]()
    givers: dict[object, list[tuple[int, Amount]]] = defaultdict(list)
    for index, log in enumerate(logs):
        for key, amount in log.awards.items():
            for earlier, given in givers[key]:
                agreement[earlier, index] += 1 if given == amount else -1
            givers[key].append((index, amount))
    for one, other in ((logs[a], logs[b]) for a, b in sorted(+agreement)):
        if one.sheet != other.sheet:
            problems.add(
                Cell(other.sheet, 0, ""),
                InputError("lookalike", f'It repeats the awards of sheet "{one.sheet}".'),
                Way(f'To import "{one.sheet}" without it', IGNORED, f"{other.sheet}:"),
                Way(f'To import it without "{one.sheet}"', IGNORED, f"{one.sheet}:"),
                retry("If they are separate awards", lookalikes="add"),
            )
