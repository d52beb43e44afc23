"""What can be asked only once all of a log has been read."""

from xpledger.errors import InputError
from xpledger.importing.questions import leaving_out, mapping, setting
from xpledger.importing.rows import BALANCE, CHECKS, TOTAL
from xpledger.importing.tables.body import label_of
from xpledger.importing.tables.fields import COUNTED
from xpledger.importing.tables.figure_columns import FigureColumn
from xpledger.importing.tables.log import TableLog
from xpledger.importing.tables.sums import RUNNING_TOTALS
from xpledger.rules.currencies import XP

_NOT_RUNNING = setting("If each figure is a new award", running_totals=False)


def ask_about_whole_log(log: TableLog) -> None:
    _ask_about_running_totals(log)
    _ask_about_unchecked_grid(log)


def _ask_about_running_totals(log: TableLog) -> None:
    """They must never be added up as if they were awards."""
    body, reading = log.body, log.body.reading
    alone = [each for each in log.columns if each.stands_alone and not each.is_running]
    if alone and not log.changes.columns:
        error = InputError(
            "running-totals", "The table has only totals, and no awards or spending."
        )
        body.problems.add(reading.heading_cell(alone[0].index), error, RUNNING_TOTALS)
        body.problems.incomplete.update(body.vocabulary.characters)
    is_added_up = reading.has(*CHECKS) or any(c.figure != c.above[0].last for c in log.sums.claims)
    if body.choices.running_totals is None and not is_added_up:
        plain = [each for each in log.columns if (each.field, each.currency) == ("xp", XP)]
        if column := _only_rising(plain, log.time.backwards):
            cell, message = (
                reading.heading_cell(column.index),
                "The figures only rise, as totals do.",
            )
            body.problems.ask(cell, "running-totals", message, RUNNING_TOTALS, _NOT_RUNNING)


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


def _ask_about_unchecked_grid(log: TableLog) -> None:
    """With no times and no names, only a total can show that each row is an entry."""
    body, reading = log.body, log.body.reading
    is_checked = any(claim.field in (TOTAL, BALANCE) for claim in log.sums.claims) or any(
        column.owners and column.tallies for column in log.checks
    )
    is_placed = log.time.has_places or log.has_names
    # A comparison shows every row, and records none.
    is_shown = bool(body.choices.subject)
    if is_placed or is_checked or is_shown or reading.is_confirmed or not log.has_entries:
        return
    all_count = mapping(
        "If each row is an award, or spending with a minus", COUNTED, body.references.table
    )
    line, cells = log.last_entry
    last, name = body.references.label(label_of(cells), line), "the last row"
    exceptions = [
        mapping(f"If {name} is spending", "spent", last),
        mapping(f"If {name} is a total to check", TOTAL, last),
        leaving_out(name, last),
    ]
    body.problems.ask(
        reading.heading_cell(0)._replace(column=""),
        "unchecked-table",
        "The rows have no game sessions or dates, and no total shows that they all add up.",
        all_count,
        *(each.together_with(all_count) for each in exceptions),
    )
