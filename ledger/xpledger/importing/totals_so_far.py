"""The figures that include the rows before them: running totals, and balances carried over."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from xpledger.domain.character import Balance
from xpledger.importing.problems import Problems
from xpledger.importing.questions import leaving_out, mapping
from xpledger.importing.rows import (
    AWARD,
    CHECKS,
    FIRST_TOTAL,
    OPENING,
    RUNNING,
    SPENDING,
    Row,
    size,
)
from xpledger.rules.currencies import Amount, tidy


def without_totals_so_far(rows: Iterable[Row], problems: Problems) -> Iterator[Row]:
    """The rows must be in the order of the story. A character's first such figure stays."""
    totals: dict[tuple[str, str], Amount] = {}
    had: dict[tuple[str, str], Balance] = defaultdict(Balance)
    first_lines: dict[tuple[str, str], tuple[str, int]] = {}
    for row in rows:
        account = row.who, row.currency
        if row.kind == RUNNING:
            before, totals[account] = totals.get(account), row.amount
            if before is None:
                row.kind, row.role = AWARD, FIRST_TOTAL
            elif change := row.amount - before:
                row.kind, row.amount = AWARD if change > 0 else SPENDING, size(change)
            else:
                continue
        if row.kind not in CHECKS:
            first_line = first_lines.setdefault(account, (row.sheet, row.line))
            if row.role == OPENING and first_line != (row.sheet, row.line):
                check_carried_over(row, had[account], problems)
                continue
            row.add_to(had[account])
        yield row


def check_carried_over(row: Row, had: Balance, problems: Problems) -> None:
    """Of a starting balance, for a character who already has rows or entries."""
    message = f"{row.who} starts with {row.change} here, but already has {tidy(had.available)}."
    place, name = row.reference or f"row {row.row}", "the starting balance"
    answers = [leaving_out(name, place), mapping(f"If {name} adds to what they had", "xp", place)]
    if row.change in (had.available, had.earned, -had.spent):
        answers.insert(0, mapping(f"If {name} repeats what they had", "opening", place))
    elif not row.reference:
        problems.mismatch(row.cell, message, *answers)
    if row.reference:
        problems.ask(row.cell, "carried-over", message, *answers)
