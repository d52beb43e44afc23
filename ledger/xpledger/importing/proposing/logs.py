"""Going down a log: each row is given its meaning, or is asked about, and is then carried out."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import pairwise

from xpledger.domain.character import Balance
from xpledger.importing.proposing import clues, open_rows
from xpledger.importing.proposing.doubts import Doubt, RowJudge, Seen
from xpledger.importing.proposing.open_rows import OpenRows, RowKind
from xpledger.importing.proposing.starts import SoFar, starting_balance
from xpledger.importing.proposing.whole_log import ask_about_whole_log
from xpledger.importing.questions import IGNORED, leaving_out, mapping
from xpledger.importing.rows import CHECKS, TOTAL, Order, Row
from xpledger.importing.tables.body import label_of
from xpledger.importing.tables.cells import is_blank, is_figure, shown
from xpledger.importing.tables.fields import AMOUNTS, CHANGES, COUNTED, OTHER, Meaning
from xpledger.importing.tables.log import TableLog
from xpledger.importing.tables.owners import is_ditto
from xpledger.importing.vocabulary import adding

_RECENT = 1_000
_ENTRY = Meaning(COUNTED)
_SHOWN_BY_A_TOTAL = (open_rows.BELOW_A_SUM, open_rows.LIKE_A_SUM, open_rows.OTHER_FIGURE)


class ProposedLog:
    def __init__(self, log: TableLog, so_far: SoFar | None, *, is_whole_log: bool) -> None:
        """`so_far` is what the file's earlier tables add up to. This one adds to it."""
        self._log, self._body, self._time = log, log.body, log.time
        self._so_far, self._is_whole_log = so_far, is_whole_log
        self._judge, self._open = RowJudge(log), OpenRows(log.body)
        self._clues = list(self._clue_tests())
        #: The words of the last heading between the rows, and the doubt that it casts on them.
        self._heading = ""
        self._section: RowKind | None = None
        #: The names that have been asked about.
        self._unknown: set[str] = set()
        #: Whether any row has a time, a name or a figure.
        self.has_rows = False

    def order(self) -> Order:
        return self._time.order()

    def rows(self) -> Iterator[Row]:
        if self._so_far is None:
            yield from self._rows()
            return
        own: dict[tuple[str, str], Balance] = {}
        for row in self._rows():
            row.add_to(own.setdefault((row.who, row.currency), Balance()))
            yield row
        for account, balance in own.items():
            self._so_far.setdefault(account, Balance()).add(balance)

    def _rows(self) -> Iterator[Row]:
        log, time = self._log, self._time
        for cells in self._body.rows_above():
            yield from self._above_header(cells)
        for cells in self._body.rows():
            place = time.place_of(cells)
            if place is time.place and place.is_own:
                self._judge.repeats_times = True
            if log.has_names and (owners := log.owners.peek(cells)):
                log.last_owners = owners
            if (place.is_own or not time.has_places) and self._is_plainly_an_entry(cells):
                if place is not time.place:
                    time.advance(place)
                self.has_rows = True
                yield from log.entries(cells)
            else:
                yield from self._looked_at(self._judge.see(cells))
        self._open.ask()
        yield from log.footers(is_whole_log=self._is_whole_log)
        ask_about_whole_log(log)

    def _clue_tests(self) -> Iterator[tuple[int, Callable[[str], object]]]:
        """Each column with a test of whether its cell calls for a closer look at the row."""
        body, judge, changes = self._body, self._judge, self._log.changes
        for index in judge.noted:
            if index in judge.titles:
                yield index, lru_cache(_RECENT)(self._is_odd_title)
                continue
            yield index, bool if index in judge.purposes else clues.deserves_a_look
            if judge.lacks_currency:
                yield index, judge.other_currency
        if body.reading.has("type"):
            yield changes.types.index, lambda text: changes.types[text] != Meaning("awarded")
        if body.reading.has("currency"):
            yield changes.currencies.index, changes.currencies.cannot_read
        for condition, _ in self._log.conditions:
            yield condition.index, condition.cannot_read
        for column in changes.columns:
            if column.field == "spent":
                yield column.index, partial(changes.lacks_its_minus, column)

    def _is_odd_title(self, text: str) -> bool:
        return clues.deserves_a_look(text) or self._judge.holds_amount(text)

    def _is_plainly_an_entry(self, cells: list[str]) -> bool:
        """A quick way past `_looked_at`, which would come to the same."""
        body, judge, log = self._body, self._judge, self._log
        if body.said or self._heading or judge.summed or body.line in body.table.marks:
            return False
        for index, is_a_clue in self._clues:
            if is_a_clue(cells[index]):
                return False
        owners = log.owners.peek(cells) if log.has_names else ()
        if owners is None or not (owners or self._time.has_places):
            return False
        if self._time.has_places and len(log.changes.columns) < 2:
            return True
        who = owners[0] if len(owners) == 1 else ""
        for each in log.changes.columns:
            if figure := each.cells.peek(cells):
                return not each.adds_up_to(figure, who)
        return self._time.has_places

    def _looked_at(self, row: Seen) -> list[Row]:
        judge = self._judge
        self.has_rows |= bool(row.figures or row.owners or row.time.is_own)
        if self._heading and not self._section and self._time.goes_back(row.time):
            self._section = self._under_heading(COUNTED)
        if row.is_timed:
            judge.summed.clear()
        if not self._section and row.figures:
            self._heading = ""
        meaning, label = self._meaning_of(row)
        if row.time is not self._time.place:
            self._time.advance(row.time)
        return self._carry_out(row, meaning, label) if meaning else []

    def _meaning_of(self, row: Seen) -> tuple[Meaning | None, str]:
        """With its label. None stands for a row that has been dealt with."""
        body, judge, label = self._body, self._judge, next(iter(row.texts.values()), "")
        if not body.said or (body.is_said_by_label and body.said.field != IGNORED):
            self._ask_about_struck_cells(row)
            for doubt in judge.marks(row):
                if (meaning := self._answer_to(doubt)) != _ENTRY:
                    return meaning, label
        if body.said and (body.said != _ENTRY or not row.figures):
            return body.said, label
        if body.said:
            return self._after(judge.unknown_words(row), label)
        if known := judge.known_label(row):
            if self._has_figures(row):
                return Meaning(known[1]), known[0]
            label = known[0]
        if not row.figures:
            return (None if self._is_heading(row, label) else _ENTRY), label
        if not self._log.counts(row.cells):
            return _ENTRY, label  # Its own column leaves it out.
        if self._is_of_unknown_character(row):
            return None, label
        first = row.figures[0].column.index
        section = [Doubt(self._section, first)] if self._section else []
        meaning, label = self._after(
            (*judge.unknown_words(row), *section, *judge.doubts(row)), label
        )
        judge.has_run_on |= meaning == _ENTRY and self._time.has_places and not row.is_timed
        return meaning, label

    def _after(self, doubts: Iterable[Doubt], label: str) -> tuple[Meaning, str]:
        """A row is an entry only if that is the answer to each doubt."""
        for doubt in doubts:
            self._body.said = self._answer_to(doubt)
            if self._body.said != _ENTRY:
                return self._body.said, doubt.label or label
        return _ENTRY, label

    def _answer_to(self, doubt: Doubt) -> Meaning:
        meaning = self._open.meaning(doubt.kind, doubt.column, doubt.label, by_label=doubt.by_label)
        # Where no row has a time, a later total may yet show such a row to be an entry.
        could_count = doubt.kind in _SHOWN_BY_A_TOTAL and not self._time.has_places
        is_open = not self._body.overrides.of_label(doubt.kind.name)
        return _ENTRY if could_count and is_open else meaning

    def _carry_out(self, row: Seen, meaning: Meaning, label: str) -> list[Row]:
        body, log, field = self._body, self._log, meaning.field
        is_said = body.said is not None
        has_own_label = any(index in row.texts for index in body.reading.columns("session", "date"))
        is_footer = not is_said or (not row.is_timed and has_own_label and not meaning.name)
        if field == "opening":
            return starting_balance(log, row, label, self._so_far or {})
        if field in CHECKS or (meaning == Meaning("spent") and is_footer):
            if field == TOTAL and not self._time.has_places and self._judge.sums_above(row):
                self._open.close(*_SHOWN_BY_A_TOTAL)
            log.footer(row.cells, field, label, is_said=is_said)
            if log.has_entries and field != "spent":
                self._judge.summed.update(row.owners or [""])
        elif field in (*CHANGES, COUNTED):
            return log.entries(row.cells, meaning if is_said or meaning != _ENTRY else None)
        else:
            body.skip(label, "something else" if field == OTHER else "left out")
        return []

    def _has_figures(self, row: Seen) -> bool:
        return any(column.cells.peek(row.cells) is not None for column in self._log.columns)

    def _is_heading(self, row: Seen, label: str) -> bool:
        """Whether a row with no figures is only words. Those may speak for the rows below."""
        body, cells = self._body, row.cells
        if row.is_timed or row.owners or self._has_figures(row) or cells[body.index("skill")]:
            return False
        words = [cells[each.index] for each in self._log.columns if not is_blank(cells[each.index])]
        if words and (any(map(str.isdigit, "".join(words))) or not self._are_subtitles(label)):
            return False
        self._heading, self._section = label or " ".join(words), None
        if who := body.reading.owner and body.vocabulary.who(self._heading):
            self._section = self._under_heading(who)
        elif clues.speaks_of(self._heading, "spending", "costs"):
            self._section = self._under_heading("spent")
        elif clues.speaks_of(self._heading, "unreal"):
            self._section = self._under_heading(IGNORED)
        elif clues.speaks_of(self._heading, "total") or self._heading.lower() == "summary":
            self._judge.summed.add("")
        body.skip(self._heading, "a heading")
        return True

    def _are_subtitles(self, label: str) -> bool:
        """Such as the players under the characters' names."""
        meaning = self._body.glossary.of(label)
        return meaning.field not in AMOUNTS if meaning else not (label or self._log.has_entries)

    def _under_heading(self, likeliest: str) -> RowKind:
        fields = tuple(dict.fromkeys([likeliest, COUNTED, "spent", IGNORED]))
        name = "rows under " + " ".join(filter(str.isalnum, self._heading[:40].split()))
        return RowKind(name, f"It stands under {shown(self._heading)}.", fields, lasting=fields)

    def _is_of_unknown_character(self, row: Seen) -> bool:
        """Ask, unless it could be a label. A log never makes a character."""
        body, owners = self._body, self._log.owners
        text = row.cells[owners.index]
        if row.owners or is_ditto(text) or not body.vocabulary.characters:
            return False
        error = owners[text]
        is_label = clues.speaks_of(text, "total", "balance", "spending", "opening")
        if not isinstance(error, Exception) or (is_label and not row.is_timed):
            return False
        if text not in self._unknown:
            self._unknown.add(text)
            place = body.references.label(text, body.line)
            near = [] if "," in text else body.vocabulary.characters_like(text)
            answers = [mapping(f"If {shown(text)} is {who}", who, place) for who in near]
            answers.append(leaving_out(f"the rows of {shown(text)}", place))
            if self._judge.sums_above(row):
                answers.append(mapping(f"If {shown(text)} is a total to check", TOTAL, place))
            body.problems.ask(body.cell(owners.index), error.code, str(error), *answers)
            body.problems.offer(adding(text))
        return True

    def _ask_about_struck_cells(self, row: Seen) -> None:
        """Where only some of a row's figures are struck out."""
        body, marks = self._body, self._body.table.marks.get(self._body.line, {})
        struck = [c.index for c, _ in row.figures if marks.get(c.index) == "struck"]
        if 0 < len(struck) < len(row.figures):
            addresses = [body.table.address(body.line, index) for index in struck]
            body.problems.ask(
                body.cell(struck[0]),
                "struck-out",
                f"{shown(row.cells[struck[0]])} is struck out.",
                leaving_out(", ".join(addresses), *map(body.references.qualified, addresses)),
                mapping(f"If {body.line_name} counts as written", COUNTED, body.reference),
            )

    def _above_header(self, cells: list[str]) -> Iterator[Row]:
        body, columns, row = self._body, self._log.columns, self._judge.see(cells)
        filled = (cell for cell in cells if not is_blank(cell))
        labelled = [
            (text, meaning, figure)
            for text, figure in pairwise(filled)
            if is_figure(figure) and (meaning := body.glossary.of(text))
        ]
        stated = [each for each in labelled if each[1].field in AMOUNTS and not each[1].name]
        is_aligned = self._has_figures(row)
        if body.said:
            yield from self._carry_out(row, body.said, label_of(cells))
        elif stated and body.reading.owner:
            # One character's figures may stand anywhere above their log.
            for text, (field, currency, _), figure in stated:
                alone = [""] * len(cells)
                for column in [each for each in columns if each.currency == currency][:1]:
                    alone[column.index] = figure
                field = field if field in (*CHECKS, "spent", "opening") else TOTAL
                yield from self._carry_out(self._judge.see(alone), Meaning(field), text)
        elif is_aligned and (known := self._judge.known_label(row)):
            yield from self._carry_out(row, Meaning(known[1]), known[0])
        elif stated or (is_aligned and all(meaning.name for _, meaning, _ in labelled)):
            index = next(index for index, cell in enumerate(cells) if is_figure(cell))
            body.said = self._answer_to(Doubt(open_rows.ABOVE_HEADER, index, label_of(cells), True))
            yield from self._carry_out(row, body.said, label_of(cells))
        else:
            body.skip(label_of(cells), "a title")
