"""Whether a row with none of the usual labels adds to the rows above it, or sums them up."""

import re
from enum import Enum, auto
from typing import NamedTuple

from xpledger.importing.tables.labels import SUMMING

_SPENDING = re.compile(r"(spent|bought|buy|purchased?)\b")
_DOUBTFUL = re.compile(r"\b(spen[dt]|spending|bought|balance|available|remaining|unspent|left)\b")
_BETWEEN_SESSIONS = re.compile(r"prologue|epilogue|interlude|finale|downtime|bonus|one shot|intro")


class Verdict(Enum):
    ENTRY = auto()
    SUM = auto()
    #: The referee is asked about these two. The second says it is spent, with no minus.
    UNCLEAR = auto()
    UNSIGNED = auto()
    #: Each of these is unclear in the other case.
    SUM_IF_LAST = auto()
    ENTRY_IF_NOT_LAST = auto()


class SoFar(NamedTuple):
    """The table, as far as it has been read."""

    has_names: bool
    #: Whether it has a column of game sessions or dates, and whether its rows have any label.
    has_places: bool
    has_labels: bool
    #: Whether it has its own way to write spending, so that a plain figure is an award.
    shows_spending: bool
    has_entries: bool
    #: Whether any entry went without the game session or date of the row above.
    has_run_on: bool
    is_after_sum: bool
    is_under_spending: bool


class Evidence(NamedTuple):
    """The row."""

    #: The words of its label, and whether they are a usual word for awards.
    words: str
    says_earned: bool
    #: Whether it has its own time, a word in place of a game session, or no label at all.
    is_placed: bool
    is_named_time: bool
    is_bare: bool
    lacks_name: bool
    #: Whether its character has no row yet under the game session or date above.
    is_their_first: bool
    figures: int
    is_uneven: bool
    adds: bool
    #: If each figure is the sum of some above it, the most that any sums.
    summed: int
    #: Whether a figure is larger than any above it, and whether any spending is above it.
    is_large: bool
    follows_spending: bool


def judge(row: Evidence, table: SoFar) -> Verdict:
    return _by_words(row, table) or _by_place(row, table) or _by_figures(row, table)


def _by_words(row: Evidence, table: SoFar) -> Verdict | None:
    if SUMMING.search(row.words) and row.summed > row.is_placed:
        return Verdict.SUM
    if row.lacks_name:
        is_on_top = not (table.has_entries or row.is_placed)
        return Verdict.SUM if row.summed or is_on_top else Verdict.ENTRY
    says_spent = _SPENDING.match(row.words) and not table.shows_spending
    if row.adds and (says_spent or table.is_under_spending):
        return Verdict.UNSIGNED
    if row.is_placed or _BETWEEN_SESSIONS.search(row.words):
        return Verdict.ENTRY
    if row.says_earned and row.summed > 1 and not table.has_names:
        return Verdict.SUM
    is_doubtful = row.adds and not table.has_names and _DOUBTFUL.search(row.words)
    return Verdict.UNCLEAR if is_doubtful or SUMMING.search(row.words) else None


def _by_place(row: Evidence, table: SoFar) -> Verdict | None:
    if not table.has_names:
        return Verdict.SUM if row.is_bare and not table.has_entries else None
    runs_on = row.is_their_first and (table.has_run_on or row.summed < 2)
    return Verdict.ENTRY if runs_on or not table.has_places else None


def _by_figures(row: Evidence, table: SoFar) -> Verdict:
    if row.summed > 1:
        return _as_sum(row, table)
    # It may yet be a sum that is out of date, or what is left after spending.
    is_odd = row.is_large or (not table.has_run_on and (row.summed or row.follows_spending))
    if row.is_named_time or (row.is_bare and is_odd) or (table.has_places and table.is_after_sum):
        return Verdict.ENTRY_IF_NOT_LAST
    return Verdict.ENTRY


def _as_sum(row: Evidence, table: SoFar) -> Verdict:
    """Its figures are the sums of those above. But so is the third of 5, 5 and 10."""
    is_telling = row.summed > 2 or row.is_uneven
    if row.is_bare and not table.has_run_on:
        return Verdict.SUM if row.figures > 1 else Verdict.SUM_IF_LAST
    if row.is_bare and is_telling and row.figures > 1:
        return Verdict.SUM_IF_LAST
    if row.is_bare or row.is_named_time:
        return Verdict.UNCLEAR
    is_described = table.has_labels and not table.has_places
    return Verdict.ENTRY if is_described and not is_telling else Verdict.ENTRY_IF_NOT_LAST
