"""Going down a log: each row is given its meaning, or is asked about, and is then carried out."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from xpledger.importing.proposing import clues, open_rows
from xpledger.importing.proposing.doubts import RowJudge
from xpledger.importing.proposing.open_rows import Doubt, OpenRows, RowKind
from xpledger.importing.questions import IGNORED, leaving_out, mapping
from xpledger.importing.rows import CHECKS, TOTAL, Row
from xpledger.importing.tables.body import label_of
from xpledger.importing.tables.cells import is_blank, is_figure, shown
from xpledger.importing.tables.log import TableLog, TableRow
from xpledger.importing.tables.meanings import (
    AMOUNTS,
    AS_WRITTEN,
    CHANGES,
    COUNTED,
    LEFT_OUT,
    OTHER,
    Meaning,
)
from xpledger.importing.tables.owners import Owners
from xpledger.importing.tables.sums import EVERYONE

#: Where no row has a time, a later total may yet show such rows to be entries.
_SHOWN_BY_A_TOTAL = (open_rows.BELOW_A_SUM, open_rows.LIKE_A_SUM, open_rows.OTHER_FIGURE)


class ProposedLog:
    def __init__(self, log: TableLog) -> None:
        self._log, self._body, self._time = log, log.body, log.time
        self._judge, self._open = RowJudge(log), OpenRows(log.body)
        #: The words of the last heading between the rows, and the doubt that it casts on them.
        self._heading = ""
        self._section: RowKind | None = None
        #: Whether any row has a time, a name or a figure.
        self.has_rows = False

    def rows(self, *, is_whole_log: bool) -> Iterator[Row]:
        log, body, time, judge = self._log, self._body, self._time, self._judge
        for cells in body.rows_above():
            yield from self._above_header(log.see(cells))
        above: Owners = ()
        for row in map(log.see, body.rows()):
            if row.time.is_known:
                judge.repeats_times |= row.time is time.now and row.time.is_own
                judge.summed.clear()
            is_marked = body.said or self._heading or body.line in body.table.marks
            is_plain = not is_marked and judge.is_plain(row)
            meaning = None if is_plain else self._meaning_of(row)
            if row.time is not time.now:
                time.advance(row.time, is_same_character=row.owners == above)
            above = row.owners
            if is_plain:
                self.has_rows = True
                yield from log.entries(row)
            elif meaning:
                yield from self._carry_out(row, meaning)
        self._open.ask()
        yield from log.footers(is_whole_log=is_whole_log)

    def _meaning_of(self, row: TableRow) -> Meaning | None:
        """None stands for a heading."""
        body, judge, texts = self._body, self._judge, self._judge.texts(row)
        row.label = next(iter(texts.values()), "")
        self.has_rows |= bool(row.figures or row.owners or row.time.is_own)
        if self._heading and not self._section and self._time.goes_back(row.time):
            self._section = self._under_heading(COUNTED)
        if row.figures and not self._section:
            self._heading = ""
        said = body.said
        if not said or (body.is_said_by_label and said != LEFT_OUT):
            self._ask_about_struck_cells(row)
            if (meaning := self._after(row, judge.strikes(row))) != AS_WRITTEN:
                return meaning
            body.said = said
        if said:
            is_entry = said == AS_WRITTEN and row.figures
            return self._after(row, judge.unknown_words(row)) if is_entry else said
        if self._has_figures(row) and (known := judge.known_label(row, texts)):
            return known
        if not row.figures:
            return None if self._is_heading(row) else AS_WRITTEN
        if not self._log.counts(row.cells):
            return AS_WRITTEN  # Its own column leaves it out.
        section = [Doubt(self._section, row.figures[0][0].index)] if self._section else []
        meaning = self._after(row, (*judge.unknown_words(row), *section, *judge.doubts(row, texts)))
        judge.has_run_on |= meaning == AS_WRITTEN and self._time.has_times and not row.time.is_known
        return meaning

    def _after(self, row: TableRow, doubts: Iterable[Doubt]) -> Meaning:
        """A row is an entry only if that is the answer to each doubt."""
        for doubt in doubts:
            meaning = self._open.meaning(doubt)
            is_waiting = doubt.kind in _SHOWN_BY_A_TOTAL and doubt.kind in self._open.found
            self._body.said = AS_WRITTEN if is_waiting and not self._time.has_times else meaning
            if self._body.said != AS_WRITTEN:
                row.label = doubt.label or row.label
                return meaning
        return AS_WRITTEN

    def _carry_out(self, row: TableRow, meaning: Meaning) -> list[Row]:
        body, log, field = self._body, self._log, meaning.field
        is_said = body.said is not None
        is_labelled = not row.time.is_known and not all(map(is_blank, row.time.texts))
        if field == "opening":
            label = "" if row.owners else row.label
            return log.opening(row, "" if is_said else body.reference(label))
        if field in CHECKS or (meaning == Meaning("spent") and (is_labelled or not is_said)):
            if field == TOTAL and not self._time.has_times and self._judge.sums_above(row):
                for kind in _SHOWN_BY_A_TOTAL:
                    self._open.found.pop(kind, None)
            log.footer(row, field, is_said=is_said)
            if log.last_entry and field != "spent":
                self._judge.summed.update(row.owners or [EVERYONE])
        elif field in (*CHANGES, COUNTED):
            return log.entries(row, meaning if is_said or meaning != AS_WRITTEN else None)
        else:
            body.skip(row.label, "something else" if field == OTHER else "left out")
        return []

    def _has_figures(self, row: TableRow) -> bool:
        return any(column.cells.peek(row.cells) is not None for column in self._log.columns)

    def _is_heading(self, row: TableRow) -> bool:
        """Whether a row with no figures is only words. Those may speak for the rows below."""
        body, cells, label = self._body, row.cells, row.label
        has_skill = cells[body.reading.index("skill")]
        if row.time.is_known or row.owners or has_skill or self._has_figures(row):
            return False
        words = [cells[each.index] for each in self._log.columns if not is_blank(cells[each.index])]
        # Words in the columns of figures may be subtitles, such as the characters' players.
        known = body.glossary.of(label)
        are_subtitles = known.field not in AMOUNTS if known else not (label or self._log.last_entry)
        if words and (any(map(str.isdigit, "".join(words))) or not are_subtitles):
            return False
        self._heading, self._section = label or " ".join(words), None
        if who := body.reading.owner and body.vocabulary.who(self._heading):
            self._section = self._under_heading(who)
        elif clues.speaks_of(self._heading, clues.SPENDING):
            self._section = self._under_heading("spent")
        elif clues.speaks_of(self._heading, clues.UNREAL):
            self._section = self._under_heading(IGNORED)
        elif clues.speaks_of(self._heading, clues.TOTAL | clues.words("summary")):
            self._judge.summed.add(EVERYONE)
        body.skip(self._heading, "a heading")
        return True

    def _under_heading(self, likeliest: str) -> RowKind:
        fields = tuple(dict.fromkeys([likeliest, COUNTED, "spent", IGNORED]))
        name = "rows under " + " ".join(filter(str.isalnum, self._heading[:40].split()))
        return RowKind(name, f"It stands under {shown(self._heading)}.", fields, lasting=fields)

    def _ask_about_struck_cells(self, row: TableRow) -> None:
        """Where only some of a row's figures are struck out."""
        body, marks = self._body, self._body.table.marks.get(self._body.line, {})
        struck = [column.index for column, _ in row.figures if marks.get(column.index) == "struck"]
        if 0 < len(struck) < len(row.figures):
            addresses = list(map(body.address, struck))
            body.problems.ask(
                body.cell(struck[0]),
                "struck-out",
                f"{shown(row.cells[struck[0]])} is struck out.",
                leaving_out(", ".join(addresses), *addresses),
                mapping(f"If {body.line_name} counts as written", COUNTED, body.reference()),
            )

    def _above_header(self, row: TableRow) -> Iterator[Row]:
        body, log, cells = self._body, self._log, row.cells
        row.label, is_aligned = label_of(cells), self._has_figures(row)
        labelled = [
            (text, meaning, figure)
            for text, figure in pairwise(cell for cell in cells if not is_blank(cell))
            if is_figure(figure) and (meaning := body.glossary.of(text))
        ]
        stated = [each for each in labelled if each[1].field in AMOUNTS and not each[1].name]
        if body.said:
            yield from self._carry_out(row, body.said)
        elif stated and body.reading.owner:
            # One character's figures may stand anywhere above their log.
            for text, (field, currency, _), figure in stated:
                index = next(
                    (each.index for each in log.columns if each.currency == currency), None
                )
                alone = log.see([figure if i == index else "" for i in range(len(cells))])
                alone.label, field = (
                    text,
                    field if field in (*CHECKS, "spent", "opening") else TOTAL,
                )
                yield from self._carry_out(alone, Meaning(field))
        elif is_aligned and (known := self._judge.known_label(row, self._judge.texts(row))):
            yield from self._carry_out(row, known)
        elif stated or (is_aligned and all(meaning.name for _, meaning, _ in labelled)):
            index = next(index for index, cell in enumerate(cells) if is_figure(cell))
            body.said = self._open.meaning(Doubt(open_rows.ABOVE_HEADER, index, row.label, True))
            yield from self._carry_out(row, body.said)
        else:
            body.skip(row.label, "a title")
