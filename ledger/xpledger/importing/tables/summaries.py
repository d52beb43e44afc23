"""Telling the rows that sum a log up from those that add to it.

A row with its own game session or date is an entry, unless it says that it is a total. Any other
row is judged by its label and its figures. Where those leave it open, the referee is asked.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from xpledger.errors import InputError
from xpledger.importing.choices import Way, leaving_out
from xpledger.importing.rows import BALANCE, CHECKS, TOTAL
from xpledger.importing.tables.accounts import FigureColumn, Owners, Written
from xpledger.importing.tables.body import Body, Column, label_of
from xpledger.importing.tables.cells import is_blank, is_figure, shown
from xpledger.importing.tables.chronology import Chronology
from xpledger.importing.tables.fields import AMOUNTS, COUNTED, OTHER, Meaning, words
from xpledger.importing.tables.header import ASIDE
from xpledger.importing.tables.sums import Claim, Sums

#: Found in each label that makes more of a row than its game session or its character does.
_HINT = re.compile(
    r"(?i)total|\bsum\b|balance|available|remaining|start|opening|initial|forward|carried"
    r"|^\W*(spent|bought|buy|purchase)"
)
_SUMMING = re.compile(r"\b(sub ?)?totals?\b|\bsum\b")
_DOUBTFUL = re.compile(r"\b(spen[dt]|spending|bought|balance|available|remaining|unspent|left)\b")
_BETWEEN_SESSIONS = re.compile(r"prologue|epilogue|interlude|finale|downtime|bonus|one shot|intro")
_SESSION = re.compile(r"\b(?:(?:game )?session|s) ?\d+\b")
_SPENDING = re.compile(r"(spent|bought|buy|purchased?)\b")
#: Headings that speak for the rows below them.
_SECTIONS = {"totals": TOTAL, "summary": TOTAL} | dict.fromkeys(["spending", "purchases"], "spent")
_STATED = (*CHECKS, "spent", "opening")


class Verdict(Enum):
    ENTRY = auto()
    OPENING = auto()
    #: It has been dealt with, and gives no entry.
    DONE = auto()
    SUM = auto()
    UNCLEAR = auto()
    #: Its words say that it was spent, and its figure does not.
    UNSIGNED = auto()
    #: Each of these is unclear in the other case.
    SUM_IF_LAST = auto()
    ENTRY_IF_NOT_LAST = auto()


_ENTRY = Verdict.ENTRY


class Label(NamedTuple):
    text: str = ""
    #: What the text says, if it is one of the usual words.
    field: str = ""


class Doubt(NamedTuple):
    line: int
    written: Written


class Summaries:
    def __init__(
        self,
        body: Body,
        time: Chronology,
        columns: list[FigureColumn],
        owners: Column[Owners],
        *,
        is_signed: bool,
    ) -> None:
        #: Whether a plain figure can be nothing but an award.
        self._shows_spending = is_signed or body.header.has("type")
        self._section = ""
        self._first: list[Doubt] = []
        self._body, self._time, self._columns, self._owners = body, time, columns, owners
        header, self.sums = body.header, Sums(columns, body.problems)
        #: Any column may hold a label, but for those of a lookup table.
        figures = {column.index for column in columns}
        self._texts = [
            index
            for index in range(len(header.cells))
            if index not in figures and header.meanings.get(index) != ASIDE
        ]
        hinted = header.columns("session", "note", "type") if time.has_places else self._texts
        self._hints = [(index, body.column(index, _HINT.search)) for index in hinted]
        self._has_names = header.has("character")
        texts = max((len(header.sample(index)) for index in self._texts), default=0)
        rows = max((len(header.sample(index)) for index in figures), default=0)
        #: Whether an ordinary row says when or what it was.
        self._is_labelled = time.has_places or (not self._has_names and 2 * texts > rows)
        #: Whether there has been an entry, a sum since the last one, and one with no time.
        self._has_entries = self._has_sum = self._has_run_on = False
        self._if_last: dict[Owners, Doubt] = {}
        self._if_not_last: dict[Owners, Doubt] = {}
        self._is_at_ease = False

    def sort(self, cells: list[str], is_placed: bool) -> Verdict:
        """Gives ENTRY, OPENING or DONE. `is_placed` says that the row has its own time."""
        is_anchored = is_placed if self._time.has_places else self._has_names
        if self._is_at_ease and is_anchored and not self._body.said:
            for index, hints in self._hints:
                if hints[cells[index]]:
                    break
            else:
                if not self._has_names or type(self._owners[cells[self._owners.index]]) is tuple:
                    return _ENTRY
        verdict = self._sort(cells, self._label(cells, is_placed), is_placed)
        is_waiting = self._has_sum or self._section or self._if_last or self._if_not_last
        self._is_at_ease = self._has_entries and not is_waiting
        return verdict

    def titles(self) -> Iterator[tuple[list[str], Verdict]]:
        """Sort the figures above the header."""
        body = self._body
        for cells in body.titles():
            filled = [cell for cell in cells if not is_blank(cell)]
            labelled = [
                (text, meaning, figure)
                for text, figure in pairwise(filled)
                if is_figure(figure) and (meaning := body.glossary.of(text))
            ]
            stated = [each for each in labelled if each[1].field in AMOUNTS and not each[1].name]
            is_aligned = any(is_figure(cells[column.index]) for column in self._columns)
            if stated and body.header.owner and not body.said:
                # One character's figures may stand anywhere above their log.
                for text, (field, currency, _), figure in stated:
                    row = [""] * len(cells)
                    for column in [c for c in self._columns if c.currency == currency][:1]:
                        row[column.index] = figure
                    yield row, self._sort(row, Label(text, field if field in _STATED else TOTAL))
            elif is_aligned and (label := self._label(cells, False)).field + body.said:
                yield cells, self._sort(cells, label)
            elif stated or (is_aligned and all(meaning.name for _, meaning, _ in labelled)):
                index = next(index for index, cell in enumerate(cells) if is_figure(cell))
                message = f"Nothing says what {shown(cells[index])} is, above the header."
                ways = _ways(body.reference)[0 if is_aligned else -1 :]
                body.problem(index, InputError("unaccounted", message), *ways)
            else:
                body.skip(label_of(cells), "a title")

    def finish(self) -> None:
        doubts = list(self._if_last.values())
        if self._has_names and not self._time.has_places:
            # Here a sum looks like any other row, but that it is the last of its character.
            tallies = [(c, t) for c in self._columns if c.is_change for t in c.tallies.values()]
            sums = [(c, t) for c, t in tallies if t.count > 2 and t.written == 2 * t.last]
            is_everyone = 1 < len(sums) == len(tallies)
            doubts += (
                Doubt(tally.line, Written(column, tally.last))
                for column, tally in sums
                if (is_everyone or tally.count > 3) and tally.line not in self._body.said_lines
            )
        # A first row that is half of each column is as much as all the others.
        halves = [(each.written.figure, each.written.column.tally("")) for each in self._first]
        if halves and all(t.count > 2 and t.written == 2 * figure for figure, t in halves):
            is_telling = halves[0][1].count > 3 or len({figure for figure, _ in halves}) > 1
            doubts += self._first[:1] * is_telling
        for doubt in doubts:
            self._ask(doubt)

    def _label(self, cells: list[str], is_placed: bool) -> Label:
        body, found = self._body, Label()
        if body.said:
            return Label(label_of(cells), body.said * (body.said in (*CHECKS, "opening")))
        usual = (*CHECKS, "opening") if is_placed else (*_STATED, OTHER, "level")
        for index in (*self._texts, *(column.index for column in self._columns)):
            text = cells[index]
            if is_blank(text) or is_figure(text):
                continue
            if index == self._owners.index and self._owners.peek(cells):
                continue
            meaning = body.glossary.of(text) or body.glossary.of(_SESSION.sub("", words(text)))
            field = meaning.field if meaning else ""
            # A Type column says "Spent" of an ordinary row.
            if field in usual and (field, index) != ("spent", body.index("type")):
                cells[index] = text if index in self._texts else ""
                return Label(text, field)
            if index in self._texts and (not found.text or _SUMMING.search(words(text))):
                found = Label(text)
        return found

    def _sort(self, cells: list[str], label: Label, is_placed: bool = False) -> Verdict:
        body, owners = self._body, self._owners.peek(cells) or ()
        figures = ((column, column.cells.peek(cells)) for column in self._columns)
        written = [Written(column, figure) for column, figure in figures if figure is not None]
        heading = "" if written or is_placed else words(label.text)
        if heading in _SECTIONS or (not is_placed and self._is_about_something_else(cells, label)):
            self._section = _SECTIONS.get(heading, "")
            body.skip(label.text, "something else" if written else "a heading")
            return Verdict.DONE
        if self._section == TOTAL and not (label.field or body.said):
            label, self._section = (label, "") if is_placed else (Label(TOTAL, TOTAL), TOTAL)
        if label.field == "opening":
            return Verdict.OPENING
        changes = [each for each in written if each.figure and each.column.is_change]
        if label.field in _STATED:
            verdict = Verdict.SUM
        elif changes and not body.said and not changes[0].column.is_running:
            verdict = self._judge(cells, words(label.text), changes, owners, is_placed)
        else:
            verdict = Verdict.ENTRY
        doubt = Doubt(body.line, changes[0]) if changes else None
        if verdict in (Verdict.ENTRY, Verdict.ENTRY_IF_NOT_LAST):
            if not (self._has_entries or self._has_names or is_placed or body.said):
                self._first = [Doubt(body.line, each) for each in changes]
            if doubt:
                self._note_entry(verdict, owners, doubt, is_placed)
            return Verdict.ENTRY
        if doubt and verdict is Verdict.UNSIGNED:
            error = InputError(
                "ambiguous-row", f"{doubt.written.figure} could be awarded or spent."
            )
            body.problem(doubt.written.column.index, error, *_ways(body.reference)[3:1:-1])
            body.problems.incomplete.update(owners or body.vocabulary.characters)
            return Verdict.DONE
        self._has_sum |= self._has_entries
        if doubt and verdict is Verdict.UNCLEAR:
            self._ask(doubt)
            return Verdict.DONE
        if doubt and verdict is Verdict.SUM_IF_LAST:
            self._if_not_last.setdefault(owners, doubt)
        self._claim(cells, label._replace(field=label.field or TOTAL), owners)
        return Verdict.DONE

    def _is_about_something_else(self, cells: list[str], label: Label) -> bool:
        """A heading, or a grid's row of levels or of players."""
        body = self._body
        if label.field in (OTHER, "level") and body.header.layout == "wide grid":
            return True
        texts = [cells[column.index] for column in self._columns]
        if any(map(str.isdigit, "".join(texts))) or not is_blank(cells[body.index("skill")]):
            return False
        meaning = body.glossary.of(label.text)
        if all(map(is_blank, texts)):
            is_session = not (meaning or is_blank(cells[self._time.sessions.index]))
            return bool(label.text) and not is_session and not label.field
        # Words under the characters' names, but not the header of another table.
        is_described = bool(meaning and meaning.field not in AMOUNTS)
        is_plain = not (self._has_entries or label.text or self._has_names)
        return (is_described or is_plain) and not any(map(body.glossary.of, texts))

    def _judge(
        self, cells: list[str], label: str, changes: list[Written], owners: Owners, is_placed: bool
    ) -> Verdict:
        """A row that has figures, and none of the usual labels."""
        who, time = owners[0] if len(owners) == 1 else "", self._time
        counts = [column.adds_up_to(figure, who) for column, figure in changes]
        summed = max(counts) if all(counts) else 0
        says_earned = (self._body.glossary.of(label) or Meaning("")).field == "awarded"
        if (_SUMMING.search(label) and summed > is_placed) or (
            says_earned and summed > 1 and not (is_placed or self._has_names)
        ):
            return Verdict.SUM
        if self._has_names and is_blank(cells[self._owners.index]):
            return Verdict.SUM if summed or not (self._has_entries or is_placed) else Verdict.ENTRY
        adds = any(figure > 0 and column.field != "spent" for column, figure in changes)
        says_spent = _SPENDING.match(label) and not self._shows_spending
        if adds and (says_spent or self._section == "spent"):
            return Verdict.UNSIGNED
        if is_placed or _BETWEEN_SESSIONS.search(label):
            return Verdict.ENTRY
        is_untyped = adds and not self._body.header.has("character", "type")
        if _SUMMING.search(label) or (is_untyped and _DOUBTFUL.search(label)):
            return Verdict.UNCLEAR
        if self._has_names and not time.has_places:
            return Verdict.ENTRY
        if self._has_names and not time.has_row(owners) and (self._has_run_on or summed < 2):
            return Verdict.ENTRY  # Their first row under a game session that was written once.
        beside = (cells[index] for index in self._texts if index != self._owners.index)
        is_bare = self._is_labelled and all(map(is_blank, beside))
        if is_bare and not (self._has_entries or self._has_names):
            return Verdict.SUM
        is_named_time = not is_blank(cells[time.sessions.index])
        if summed > 1:
            return self._judge_sum(summed, changes, is_bare, is_named_time)
        # It may yet be a sum that is out of date, or what is left after spending.
        above = [(column.tally(who), figure) for column, figure in changes]
        is_large = any(tally.count > 1 and figure > tally.most for tally, figure in above)
        is_odd = not self._has_run_on and (summed or any(tally.spent for tally, _ in above))
        if is_named_time or (is_bare and (is_large or is_odd)):
            return Verdict.ENTRY_IF_NOT_LAST
        return Verdict.ENTRY_IF_NOT_LAST if time.has_places and self._has_sum else Verdict.ENTRY

    def _judge_sum(
        self, summed: int, changes: list[Written], is_bare: bool, is_named_time: bool
    ) -> Verdict:
        """Its figures are the sums of those above. But so is the third of 5, 5 and 10."""
        is_telling = summed > 2 or len({figure for _, figure in changes}) > 1
        if is_bare and not self._has_run_on:
            return Verdict.SUM if len(changes) > 1 else Verdict.SUM_IF_LAST
        if is_bare and is_telling and len(changes) > 1:
            return Verdict.SUM_IF_LAST
        if is_bare or is_named_time:
            return Verdict.UNCLEAR
        is_described = self._is_labelled and not self._time.has_places
        return Verdict.ENTRY if is_described and not is_telling else Verdict.ENTRY_IF_NOT_LAST

    def _note_entry(self, verdict: Verdict, owners: Owners, doubt: Doubt, is_placed: bool) -> None:
        self._has_entries = True
        if earlier := self._if_not_last.pop(owners, None):
            self._ask(earlier)
        if verdict is Verdict.ENTRY_IF_NOT_LAST:
            self._if_last.setdefault(owners, doubt)
            return
        self._has_run_on |= self._time.has_places and (not is_placed or bool(self._if_last))
        self._has_sum, self._if_last = False, {}

    def _claim(self, cells: list[str], label: Label, owners: Owners) -> None:
        body = self._body
        named, ways = body.vocabulary.mentioned(label.text), _ways(body.reference)[2:]
        text = label.text.strip() or body.said
        for column in self._columns:
            if (figure := column.cells.of(cells)) is not None:
                whose = column.owners or owners or named
                who, cell = whose[0] if len(whose) == 1 else "", body.cell(column.index)
                self.sums.claim(Claim(label.field, column, who, figure, cell, text, ways))
        told = body.glossary.choice(Meaning(label.field)).meaning
        body.skip(label.text, f"{told}, in all" if label.field == "spent" else told)

    def _ask(self, doubt: Doubt) -> None:
        body, (line, (column, figure)) = self._body, doubt
        message = f"{figure} could be a new figure, or could sum up those above it."
        cell = body.table.cell(line, column.index, column.title)
        ways = _ways(body.columns.qualified(body.table.line_name(line)))
        body.problems.add(cell, InputError("ambiguous-row", message), *ways)
        body.problems.incomplete.update(body.vocabulary.characters)


def _ways(reference: str) -> tuple[Way, ...]:
    return (
        Way("If such a row is a total, to be checked", TOTAL, reference),
        Way("If it is what is left to spend, to be checked", BALANCE, reference),
        Way("If it holds new awards", COUNTED, reference),
        Way("If it holds spending", "spent", reference),
        leaving_out(reference),
    )
