"""What can be asked only once all of a log has been read."""

from xpledger.errors import InputError
from xpledger.importing.questions import leaving_out, mapping, setting
from xpledger.importing.rows import BALANCE, CHECKS, TOTAL
from xpledger.importing.tables.body import label_of
from xpledger.importing.tables.log import TableLog
from xpledger.importing.tables.meanings import COUNTED
from xpledger.importing.tables.sums import RUNNING_TOTALS, FigureColumn
from xpledger.rules.currencies import XP

_NOT_RUNNING = setting("If each figure is a new award", running_totals=False)


def ask_about_running_totals(log: TableLog) -> None:
    """They must never be added up as if they were awards."""
    body, reading = log.body, log.body.reading
    if not log.amounts and (alone := [each for each in log.columns if each.stands_alone]):
        message = "The table has only totals, and no awards or spending."
        error = InputError("running-totals", message)
        body.problems.add(reading.cell(alone[0].index), error, RUNNING_TOTALS)
        body.problems.incomplete.update(body.vocabulary.characters)
    is_added_up = reading.has(*CHECKS) or any(c.figure != c.above[0].last for c in log.sums.claims)
    if body.choices.running_totals is None and not is_added_up and (column := _only_rising(log)):
        cell, message = reading.cell(column.index), "The figures only rise, as totals do."
        body.problems.ask(cell, "running-totals", message, RUNNING_TOTALS, _NOT_RUNNING)


def _only_rising(log: TableLog) -> FigureColumn | None:
    """Awards go up and down. It takes more rises to tell where some character's figures fall."""
    plain = [each for each in log.columns if (each.field, each.currency) == ("xp", XP)]
    runs = [(c, tally) for c in plain for who, tally in c.tallies.items() if who and tally.count]
    rising: list[tuple[int, FigureColumn]] = []
    any_falls, backwards = False, log.time.backwards
    for column, tally in runs:
        rises, falls = (tally.falls, tally.rises) if backwards else (tally.rises, tally.falls)
        any_falls |= bool(falls)
        if not falls and 2 * rises >= tally.count - 1:
            rising.append((rises, column))
    rising.sort(key=lambda each: -each[0])
    if not rising or (any_falls and 2 * len(rising) < len(runs)):
        return None
    needed = 6 if any_falls else 3 if len(rising) > 1 and rising[1][0] >= 3 else 4
    return rising[0][1] if rising[0][0] >= needed else None


def ask_about_unchecked_grid(log: TableLog) -> None:
    """With no times and no names, only a total can show that each row is an entry."""
    body, reading = log.body, log.body.reading
    is_checked = any(claim.field in (TOTAL, BALANCE) for claim in log.sums.claims)
    is_checked |= any(column.owners and column.tallies for column in log.checks)
    # A comparison, which has a subject, shows every row and records none.
    is_known = is_checked or reading.said_of_table or body.choices.subject
    if log.time.has_times or log.has_names or is_known or not log.last_entry:
        return
    words = "If each row is an award, or spending with a minus"
    all_count, (line, cells) = mapping(words, COUNTED, reading.reference), log.last_entry
    last = reading.row_reference(line, label_of(cells))
    body.problems.ask(
        reading.cell(0)._replace(column=""),
        "unchecked-table",
        "The rows have no game sessions or dates, and no total shows that they all add up.",
        all_count,
        mapping("If the last row is spending", "spent", last).together_with(all_count),
        mapping("If the last row is a total to check", TOTAL, last).together_with(all_count),
        leaving_out("the last row", last).together_with(all_count),
    )
