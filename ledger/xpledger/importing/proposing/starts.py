"""A starting balance is known for a character who has no rows before it. Otherwise it is open."""

from xpledger.domain.character import Balance
from xpledger.importing.openings import measures
from xpledger.importing.proposing.doubts import Seen
from xpledger.importing.questions import carried_over
from xpledger.importing.rows import OPENING, TOTAL, Row
from xpledger.importing.tables.cells import shown
from xpledger.importing.tables.log import TableLog

#: What some tables add up to, by character and currency.
SoFar = dict[tuple[str, str], Balance]


def starting_balance(log: TableLog, row: Seen, label: str, so_far: SoFar) -> list[Row]:
    """After earlier rows it is only checked. Whether the ledger has entries is seen later."""
    body, is_said = log.body, log.body.said is not None
    reference = body.references.label(label * (not row.owners), body.line)
    name, repeated = shown(label) if label.strip() else body.line_name, set()
    for change in log.opening_figures(row.cells):
        column, who = change.column, next(iter(change.column.owners or row.owners), "")
        above = log.sums.account(who, change.currency)
        is_in_the_midst = bool(above.count) and not log.time.backwards
        had = so_far.get((who, change.currency))
        if is_in_the_midst:
            had, row.cells[column.index] = Balance(earned=above.earned, spent=above.spent), ""
        if had is None:
            continue
        repeated.add((who, change.currency))
        cell, (repeats, adds, leave) = body.cell(column.index), carried_over(reference, name)
        message = (
            f"{who} starts with {change.amount} here, after rows that come to {had.available}."
        )
        if change.amount in measures(TOTAL, had):
            answers = [repeats, adds, leave]
        else:
            answers = [adds, leave] if is_in_the_midst else [leave, adds]
        if is_said and repeats not in answers:
            body.problems.mismatch(cell, message, *answers)
        elif not is_said and len(repeated) == 1:
            body.problems.ask(cell, "carried-over", message, *answers)
    if repeated:
        body.skip(label, "what they already had, which is checked")
    made = log.opening(row.cells, "" if is_said else reference)
    return [r for r in made if r.role != OPENING or (r.who, r.currency) not in repeated]
