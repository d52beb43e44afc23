"""Sorting the rows that sum a log up from those that add to it.

A row with its own game session or date is an entry, unless it says that it is a total. Any other
row goes by its label, or else by a verdict. Where that leaves it open, the referee is asked.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from xpledger.errors import InputError
from xpledger.importing.choices import Way, leaving_out
from xpledger.importing.rows import BALANCE, TOTAL
from xpledger.importing.tables.accounts import FigureColumn, Owners, Written, written_in
from xpledger.importing.tables.body import Body, Column, label_of
from xpledger.importing.tables.cells import is_blank, is_figure, shown
from xpledger.importing.tables.chronology import Chronology
from xpledger.importing.tables.fields import AMOUNTS, COUNTED, Meaning, words
from xpledger.importing.tables.labels import STATED, Label, Labels
from xpledger.importing.tables.sums import Claim, Sums
from xpledger.importing.tables.verdicts import Evidence, SoFar, Verdict, judge

#: None stands for a row that has been dealt with here.
Sort = Literal["entry", "opening"] | None
#: Headings that speak for the rows below them.
_SECTIONS = {"totals": TOTAL, "summary": TOTAL, "spending": "spent", "purchases": "spent"}
_WAYS = {
    TOTAL: "If such a row is a total, to be checked",
    BALANCE: "If it is what is left to spend, to be checked",
    COUNTED: "If it holds new awards",
    "spent": "If it holds spending",
}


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
        self._body, self._time, self._columns, self._owners = body, time, columns, owners
        self._labels, self.sums = Labels(body, columns, owners), Sums(columns, body.problems)
        self._has_names = body.header.has("character")
        self._shows_spending = is_signed or body.header.has("type")
        self._has_entries = self._has_run_on = self._is_after_sum = False
        self._section = ""
        #: The figures of a first entry that has no time, and may yet prove to be a total on top.
        self._first: list[Doubt] = []
        self._if_last: dict[Owners, Doubt] = {}
        self._if_not_last: dict[Owners, Doubt] = {}
        #: Whether an ordinary row would change none of the above.
        self._is_at_ease = False
        #: Whether the last row was one.
        self.was_ordinary = False

    def sort(self, cells: list[str], is_placed: bool) -> Sort:
        """`is_placed` says that the row has its own game session or date."""
        self.was_ordinary = (
            self._is_at_ease
            and (is_placed if self._time.has_places else self._has_names)
            and not self._body.said
            and not self._labels.has_hint(cells)
            and (not self._has_names or type(self._owners[cells[self._owners.index]]) is tuple)
        )
        if self.was_ordinary:
            return "entry"
        sort = self._sort(cells, self._labels.of(cells, is_placed), is_placed)
        is_waiting = self._is_after_sum or self._section or self._if_last or self._if_not_last
        self._is_at_ease = self._has_entries and not is_waiting
        return sort

    def titles(self) -> Iterator[tuple[list[str], Sort]]:
        """Sort the figures above the header."""
        body = self._body
        for cells in body.titles():
            labelled = [
                (text, meaning, figure)
                for text, figure in pairwise(cell for cell in cells if not is_blank(cell))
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
                    yield row, self._sort(row, Label(text, field if field in STATED else TOTAL))
            elif is_aligned and ((label := self._labels.of(cells, False)).field or body.said):
                yield cells, self._sort(cells, label)
            elif stated or (is_aligned and all(meaning.name for _, meaning, _ in labelled)):
                index = next(index for index, cell in enumerate(cells) if is_figure(cell))
                message = f"Nothing says what {shown(cells[index])} is, above the header."
                ways = _ways(body.reference, *(_WAYS if is_aligned else ()))
                body.problem(index, InputError("unaccounted", message), *ways)
            else:
                body.skip(label_of(cells), "a title")

    def finish(self) -> None:
        for doubt in (*self._if_last.values(), *self._last_sums(), *self._sum_on_top()):
            self._ask(doubt)

    def _sort(self, cells: list[str], label: Label, is_placed: bool = False) -> Sort:
        body, owners = self._body, self._owners.peek(cells) or ()
        figures = ((column, column.cells.peek(cells)) for column in self._columns)
        written = [Written(column, figure) for column, figure in figures if figure is not None]
        section = "" if written or is_placed else _SECTIONS.get(words(label.text), "")
        is_first = not self._has_entries
        if section or (not is_placed and self._labels.is_heading(cells, label, is_first=is_first)):
            self._section = section
            body.skip(label.text, "something else" if written else "a heading")
            return None
        if self._section == TOTAL and is_placed:
            self._section = ""
        elif self._section == TOTAL and not (label.field or body.said):
            label = Label(TOTAL, TOTAL)
        if label.field == "opening":
            return "opening"
        if label.field in STATED:
            self._claim(cells, label, owners)
            return None
        if not (changes := [each for each in written if each.figure and each.column.is_change]):
            return "entry"
        verdict = Verdict.ENTRY
        if not (body.said or changes[0].column.is_running):
            verdict = judge(self._evidence(cells, label, changes, is_placed), self._so_far())
        doubt = Doubt(body.line, changes[0])
        if verdict in (Verdict.ENTRY, Verdict.ENTRY_IF_NOT_LAST):
            if is_first and not (self._has_names or is_placed or body.said):
                self._first = [Doubt(body.line, each) for each in changes]
            self._note_entry(owners, doubt if verdict is not Verdict.ENTRY else None, is_placed)
            return "entry"
        if verdict in (Verdict.UNCLEAR, Verdict.UNSIGNED):
            self._ask(doubt, is_unsigned=verdict is Verdict.UNSIGNED)
            return None
        if verdict is Verdict.SUM_IF_LAST:
            self._if_not_last.setdefault(owners, doubt)
        self._claim(cells, Label(label.text, TOTAL), owners)
        return None

    def _evidence(
        self, cells: list[str], label: Label, changes: list[Written], is_placed: bool
    ) -> Evidence:
        owners, meaning = self._owners.peek(cells) or (), self._body.glossary.of(label.text)
        who = owners[0] if len(owners) == 1 else ""
        counts = [column.adds_up_to(figure, who) for column, figure in changes]
        above = [(column.tally(who), figure) for column, figure in changes]
        return Evidence(
            words=words(label.text),
            says_earned=meaning is not None and meaning.field == "awarded",
            is_placed=is_placed,
            is_named_time=not is_blank(cells[self._time.sessions.index]),
            is_bare=self._labels.is_bare(cells),
            lacks_name=self._has_names and is_blank(cells[self._owners.index]),
            is_their_first=not self._time.has_row(owners),
            figures=len(changes),
            is_uneven=len({figure for _, figure in changes}) > 1,
            adds=any(figure > 0 and column.field != "spent" for column, figure in changes),
            summed=max(counts) if all(counts) else 0,
            is_large=any(tally.count > 1 and figure > tally.most for tally, figure in above),
            follows_spending=any(tally.spent for tally, _ in above),
        )

    def _so_far(self) -> SoFar:
        return SoFar(
            has_names=self._has_names,
            has_places=self._time.has_places,
            has_labels=self._labels.are_usual,
            shows_spending=self._shows_spending,
            has_entries=self._has_entries,
            has_run_on=self._has_run_on,
            is_after_sum=self._is_after_sum,
            is_under_spending=self._section == "spent",
        )

    def _note_entry(self, owners: Owners, if_last: Doubt | None, is_placed: bool) -> None:
        self._has_entries = True
        if earlier := self._if_not_last.pop(owners, None):
            self._ask(earlier)
        if if_last:
            self._if_last.setdefault(owners, if_last)
        else:
            self._has_run_on |= self._time.has_places and (not is_placed or bool(self._if_last))
            self._is_after_sum, self._if_last = False, {}

    def _claim(self, cells: list[str], label: Label, owners: Owners) -> None:
        body, text = self._body, label.text.strip() or self._body.said
        self._is_after_sum |= self._has_entries
        named, ways = body.vocabulary.mentioned(text), _ways(body.reference, COUNTED, "spent")
        for column, figure in written_in(cells, self._columns):
            whose = column.owners or owners or named
            who, cell = whose[0] if len(whose) == 1 else "", body.cell(column.index)
            self.sums.claim(Claim(label.field, column, who, figure, cell, text, ways))
        told = body.glossary.choice(Meaning(label.field)).meaning
        body.skip(label.text, f"{told}, in all" if label.field == "spent" else told)

    def _last_sums(self) -> Iterator[Doubt]:
        """With names and no times, a sum looks like any row, but that it is its owner's last."""
        if self._has_names and not self._time.has_places:
            tallies = [(c, t) for c in self._columns if c.is_change for t in c.tallies.values()]
            sums = [(c, t) for c, t in tallies if t.count > 2 and t.written == 2 * t.last]
            is_everyone = 1 < len(sums) == len(tallies)
            for column, tally in sums:
                if (is_everyone or tally.count > 3) and tally.line not in self._body.said_lines:
                    yield Doubt(tally.line, Written(column, tally.last))

    def _sum_on_top(self) -> list[Doubt]:
        """A first row that is half of each column is as much as all the others."""
        halves = [(each.written.figure, each.written.column.tally("")) for each in self._first]
        if not all(tally.count > 2 and tally.written == 2 * half for half, tally in halves):
            return []
        is_uneven = len({half for half, _ in halves}) > 1
        return self._first[:1] if is_uneven or any(t.count > 3 for _, t in halves) else []

    def _ask(self, doubt: Doubt, *, is_unsigned: bool = False) -> None:
        body, (line, (column, figure)) = self._body, doubt
        reference = body.columns.qualified(body.table.line_name(line))
        message = f"{figure} could be a new figure, or could sum up those above it."
        ways = _ways(reference, *_WAYS)
        if is_unsigned:
            message = f"{figure} could be awarded or spent."
            ways = _ways(reference, "spent", COUNTED)[:-1]
        cell = body.table.cell(line, column.index, column.title)
        body.problems.add(cell, InputError("ambiguous-row", message), *ways)
        body.problems.incomplete.update(body.vocabulary.characters)


def _ways(reference: str, *fields: str) -> tuple[Way, ...]:
    return *(Way(_WAYS[field], field, reference) for field in fields), leaving_out(reference)
