"""Running totals must never be added up as if they were awards."""

from xpledger.errors import InputError
from xpledger.importing.choices import RUNNING_TOTALS
from xpledger.importing.rows import CHECKS
from xpledger.importing.tables.accounts import FigureColumn
from xpledger.importing.tables.body import Body
from xpledger.importing.tables.sums import Claim
from xpledger.rules.currencies import XP
from xpledger.suggestions import Suggestion, retry

_NOT_RUNNING = retry("If each figure is a new award", running_totals=False)


def refuse_totals(
    body: Body, columns: list[FigureColumn], claims: list[Claim], *, backwards: bool
) -> None:
    """Once the table has been read, and unless the referee has said what its figures are."""
    alone = [each for each in columns if each.stands_alone and not each.is_running]
    if alone and not any(each.is_change for each in columns):
        _refuse(
            body, alone[0], "The table has only totals, and no awards or spending.", RUNNING_TOTALS
        )
    is_added_up = body.header.has(*CHECKS) or any(c.figure != c.above[0].last for c in claims)
    if body.context.choices.running_totals is None and not is_added_up:
        plain = [each for each in columns if (each.field, each.currency) == ("xp", XP)]
        if column := _only_rising(plain, backwards):
            _refuse(
                body, column, "The figures only rise, as totals do.", RUNNING_TOTALS, _NOT_RUNNING
            )


def _only_rising(columns: list[FigureColumn], backwards: bool) -> FigureColumn | None:
    """Awards go up and down. It takes more rises to tell where some character's figures fall."""
    runs = [(column, tally) for column in columns for tally in column.tallies.values()]
    rising: list[tuple[int, FigureColumn]] = []
    any_falls = False
    for column, tally in runs:
        rises, falls = (tally.falls, tally.rises) if backwards else (tally.rises, tally.falls)
        any_falls |= bool(falls)
        if not falls and 2 * rises >= tally.count - 1:
            rising.append((rises, column))
    rising.sort(key=lambda each: -each[0])
    if any_falls:
        needed = 6 if 2 * len(rising) >= len(runs) else None
    else:
        needed = 3 if len(rising) > 1 and rising[1][0] >= 3 else 4
    return rising[0][1] if rising and needed and rising[0][0] >= needed else None


def _refuse(body: Body, column: FigureColumn, message: str, *ways: Suggestion) -> None:
    cell = body.table.cell(max(body.header.lines, default=1), column.index, column.title)
    body.problems.add(cell, InputError("running-totals", message), *ways)
    body.problems.incomplete.update(body.vocabulary.characters)
