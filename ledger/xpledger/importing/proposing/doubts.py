"""What each row of a log is: an entry, a figure about other rows, or open."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from xpledger.importing.proposing import clues, open_rows
from xpledger.importing.proposing.open_rows import RowKind
from xpledger.importing.questions import IGNORED
from xpledger.importing.rows import CHECKS, TOTAL
from xpledger.importing.tables.body import ABSENT
from xpledger.importing.tables.cells import is_blank, is_figure
from xpledger.importing.tables.chronology import RowTime
from xpledger.importing.tables.fields import AMOUNTS, CHANGES, COUNTED, OTHER, Meaning, words
from xpledger.importing.tables.figure_columns import Written
from xpledger.importing.tables.log import TableLog
from xpledger.importing.tables.owners import Owners, is_ditto
from xpledger.importing.tables.reading import ASIDE
from xpledger.rules.currencies import XP

_SESSION = re.compile(r"\b(?:(?:game )?session|s) ?\d+\b")
#: These stand for a game session, and go with the one above.
_BETWEEN_SESSIONS = re.compile(
    r"(prologue|epilogue|interlude|finale|downtime|bonus|one shot|intro|session zero)( \d+)?"
)


class Seen(NamedTuple):
    """A row, as far as it can be read without knowing what it is."""

    cells: list[str]
    time: RowTime
    #: Whether it has its own game session or date, or a known word in their place.
    is_timed: bool
    owners: Owners
    #: Its figures of awards or spending that are not zero.
    figures: list[Written]
    #: Its words, by the index of their column.
    texts: dict[int, str]


class Doubt(NamedTuple):
    kind: RowKind
    #: The cell that raises it, and its words.
    column: int
    label: str = ""
    #: Whether the answer holds for every row with those words.
    by_label: bool = False


class RowJudge:
    """The known labels, and the reasons to ask about a row that has none."""

    def __init__(self, log: TableLog) -> None:
        self._log, self._body, self._time = log, log.body, log.time
        reading = log.body.reading
        figures = {column.index for column in log.columns}
        others = (index for index in range(len(reading.headings)) if index not in figures)
        self._texts = [index for index in others if reading.meanings.get(index) != ASIDE]
        self._times = reading.columns("session", "date")
        self.noted = reading.columns("session", "title", "note", "type", OTHER)
        #: Whatever such a column holds, it says that the row is spending.
        self.purposes = [
            i for i in self.noted if words(reading.headings[i]) in ("spent on", "bought")
        ]
        units = "|".join(re.escape(u) for each in log.body.glossary.units.values() for u in each)
        self._amount = re.compile(rf"(?i)\d\s*(?:{units})\b|\b(?:{units})\W+\d")
        self.titles = reading.columns("session", "title")
        self._currencies = {column.currency for column in log.columns}
        headings = (reading.headings[column.index] for column in log.columns)
        self.lacks_currency = not (
            reading.has("currency") or any(map(log.body.glossary.currencies_in, headings))
        )
        types = reading.sample(log.changes.types.index) if reading.has("type") else []
        #: Whether its figures show which way they go, so that a type need not.
        self.is_signed = not any(map(log.body.glossary.currencies_in, types)) and (
            reading.has("spent")
            or any((c.cells.peek(row) or 0) < 0 for c in log.columns for row in reading.first_rows)
        )
        #: Whether game sessions or dates are written on each of their rows, and not just once.
        self.repeats_times = False
        #: Whether an entry has gone by the game session or date of the row above.
        self.has_run_on = False
        #: The characters whose sum stands above, since the last timed row. "" is everyone.
        self.summed: set[str] = set()

    def see(self, cells: list[str]) -> Seen:
        log, time = self._log, self._time.place_of(cells)
        owners = log.owners.peek(cells) or ()
        columns = (*log.changes.shared, *log.changes.columns)
        figures = [Written(each, figure) for each in columns if (figure := each.cells.peek(cells))]
        texts = {
            index: text
            for index in self._texts
            if not (is_blank(text := cells[index]) or is_figure(text))
            and not (index == log.owners.index and (owners or is_ditto(text)))
            and not (index == self._time.days.index and time.day)
            and not (index == log.changes.types.index and self._is_direction(text))
        }
        is_between = bool(_BETWEEN_SESSIONS.fullmatch(words(time.texts[0] or time.texts[1])))
        return Seen(cells, time, time.is_own or is_between, owners, figures, texts)

    def _is_direction(self, text: str) -> bool:
        meaning = self._log.changes.types[text]
        return isinstance(meaning, Meaning) and meaning.field in CHANGES

    def known_label(self, row: Seen) -> tuple[str, str] | None:
        """A cell that is wholly a word such as Total, and its field."""
        glossary, cells = self._body.glossary, row.cells
        in_figures = {column.index: cells[column.index] for column in self._log.columns}
        for index, text in (row.texts | in_figures).items():
            if not text or is_figure(text):
                continue
            meaning = glossary.of(text) or glossary.of(_SESSION.sub("", words(text)))
            if meaning and (field := self._field_of(meaning, index, row)):
                cells[index] *= index not in in_figures
                return text, field
        return None

    def _field_of(self, meaning: Meaning, index: int, row: Seen) -> str:
        field = meaning.field
        if meaning.currency != XP and meaning.currency not in self._currencies:
            return ""
        if field in (*CHECKS, "opening"):
            return field
        # Beside a name or a time, any other word is the row's note.
        if row.time.is_own or (row.owners and index not in self._times):
            return ""
        if meaning.name and field == "xp":
            return ""
        if field in (OTHER, "level", "player", "race"):
            is_of_levels = "level" in words(row.cells[index])
            return OTHER if index in self._times or self.summed or is_of_levels else ""
        if field in ("xp", "awarded"):
            return TOTAL if self.sums_above(row) else ""
        return field if field in ("spent", "refund") and not meaning.name else ""

    def other_currency(self, text: str) -> str:
        """Its key in the map, if a note is wholly a currency that the headings leave open."""
        meaning = self._body.glossary.of(text) if self.lacks_currency and len(text) < 20 else None
        is_other = meaning and meaning.field == "xp" and meaning.currency != XP
        return self._body.glossary.choice(meaning).field if meaning and is_other else ""

    def holds_amount(self, title: str) -> bool:
        return bool(self._amount.search(title))

    def sums_above(self, row: Seen) -> int:
        """If each of its figures is the sum of some above it, the most that any of them sums."""
        who, counts = row.owners[0] if len(row.owners) == 1 else "", [0]
        for column, figure in row.figures:
            counts.append(column.adds_up_to(figure, who))
            if not counts[-1]:
                return 0
        return max(counts)

    def marks(self, row: Seen) -> Iterator[Doubt]:
        """A line through a figure may cancel it, or may only tick it off."""
        marks = self._body.table.marks.get(self._body.line, {})
        struck = [
            i for i, mark in marks.items() if mark == "struck" and "".join(row.cells[i : i + 1])
        ]
        figures = [each.column.index for each in row.figures]
        meanings = self._body.reading.meanings
        keys = [i for i in struck if meanings.get(i, ASIDE).field not in (OTHER, IGNORED, *AMOUNTS)]
        own = [index for index in figures if index in struck]
        if figures and (own == figures or (keys and not own)):
            yield Doubt(open_rows.STRUCK, (own or keys)[0])

    def doubts(self, row: Seen) -> Iterator[Doubt]:
        """Of a row that has figures and no known label."""
        first = row.figures[0].column.index
        for index, text in row.texts.items():
            if index in self.noted and clues.calls_off(text):
                yield Doubt(open_rows.CALLED_OFF, index, text, by_label=True)
            if index in self.noted and (key := self.other_currency(text)):
                kind = open_rows.NOTED_CURRENCY._replace(
                    name=f"rows noted {key}", fields=(key, COUNTED, IGNORED)
                )
                yield Doubt(kind, index, text, by_label=True)
            if index in self.titles and self.holds_amount(text):
                yield Doubt(open_rows.TITLED_AMOUNT, index, text)
        is_placed = row.is_timed or (bool(row.owners) and not self._time.has_places)
        if self._log.has_names and not row.owners and is_ditto(row.cells[self._log.owners.index]):
            yield self._unplaced(row, open_rows.NO_NAME)
        elif is_placed or self._runs_on(row):
            yield from self._of_entry(row, first)
        else:
            yield self._unplaced(row, open_rows.NO_TIME)
        yield from self._of_direction(row, first)

    def _runs_on(self, row: Seen) -> bool:
        """Whether it goes by the time above, or stands in a table that has no times at all."""
        if not self._time.has_places:
            return not self._log.has_names
        has_label = any(index in row.texts for index in self._times)
        is_under_a_time = bool(self._time.when) and self._log.has_entries and not self.repeats_times
        return bool(row.owners) and is_under_a_time and not has_label

    def _of_entry(self, row: Seen, first: int) -> Iterator[Doubt]:
        """The row is in its place among the entries. It could still be a sum of them."""
        summed, texts = self.sums_above(row), row.texts
        said = [
            i for i, text in texts.items() if i in self.noted and clues.speaks_of(text, "total")
        ]
        is_loose = not (row.is_timed or row.owners)
        if said and summed:
            yield Doubt(open_rows.SUM, said[0], texts[said[0]], is_loose)
        elif not row.is_timed and self.summed & {"", *row.owners}:
            yield self._unplaced(row, open_rows.BELOW_A_SUM)
        elif is_loose and any(
            clues.speaks_of(t, "total", "balance", "opening") for t in texts.values()
        ):
            yield self._unplaced(row, open_rows.OTHER_FIGURE)
        elif summed > 1 and len(row.figures) > 1 and (row.is_timed or texts):
            yield Doubt(open_rows.LIKE_A_SUM, first)
        elif summed > 1 and not (row.is_timed or texts) and not self._is_usual_run_on(row):
            yield Doubt(open_rows.BARE_SUM if is_loose else open_rows.SUM, first)

    def _is_usual_run_on(self, row: Seen) -> bool:
        """Their first row under a time that is written once, as other rows before it were."""
        is_first = not self._time.has_row(row.owners)
        return self.has_run_on and is_first and not self._body.follows_a_gap

    def _unplaced(self, row: Seen, otherwise: RowKind) -> Doubt:
        """The row is open. Its words and its figures only say which answer is offered first."""
        keys = [index for index in (*self._times, self._log.owners.index) if index in row.texts]
        keys = keys if not row.is_timed else []
        index = next(iter(keys or row.texts), row.figures[0].column.index)
        label, summed = row.texts.get(index, "") * (not row.is_timed), self.sums_above(row)
        said = " ".join(row.texts.values())
        is_on_top = not (self._log.has_entries or row.is_timed)
        kind = open_rows.OTHER_LABEL if keys and otherwise is open_rows.NO_TIME else otherwise
        if self._body.glossary.currencies_in(label) - {XP} - self._currencies:
            kind = open_rows.OTHER_FIGURE
        elif clues.speaks_of(said, "total") and (summed or is_on_top):
            kind = open_rows.SUM
        elif clues.speaks_of(label, "spending", "costs") and row.figures[0].figure > 0:
            kind = open_rows.NOTED_AS_SPENT
        elif is_on_top and clues.speaks_of(label, "opening"):
            kind = open_rows.OPENING
        elif (self.summed or clues.speaks_of(label, "balance")) and self._is_what_is_left(row):
            kind = open_rows.WHAT_IS_LEFT
        elif summed > 1 or (is_on_top and not (said or row.owners)):
            kind = open_rows.SUM if said or row.owners or row.is_timed else open_rows.BARE_SUM
        elif clues.speaks_of(label, "total", "balance", "opening"):
            kind = open_rows.OTHER_FIGURE
        elif self.summed and not row.is_timed:
            kind = open_rows.BELOW_A_SUM
        return Doubt(kind, index, label, by_label=bool(keys) or not self._log.has_names)

    def _is_what_is_left(self, row: Seen) -> bool:
        return all(
            figure == self._log.sums.left(column, next(iter(column.owners or row.owners), ""))
            for column, figure in row.figures
        )

    def _of_direction(self, row: Seen, first: int) -> Iterator[Doubt]:
        """Whether its figures add or take away."""
        changes = self._log.changes
        typed = changes.types.peek(row.cells)
        if any(
            figure > 0
            and "spent" in (column.field, typed and typed.field)
            and changes.spends_below_zero(column, figure)
            for column, figure in row.figures
        ):
            yield Doubt(open_rows.OTHER_SIGN, first)
        for index, text in row.texts.items() if self._is_plain(row) else ():
            if index in self.purposes or (index in self.noted and clues.notes_spending(text)):
                yield Doubt(open_rows.NOTED_AS_SPENT, index, text)
                return

    def unknown_words(self, row: Seen) -> Iterator[Doubt]:
        """In the columns that say whether a row counts, which way, and in which currency.

        These are asked about even if the row is said to count as it is written.
        """
        changes, cells, body = self._log.changes, row.cells, self._body
        for column, _ in self._log.conditions:
            if column.peek(cells) is None and not body.said:
                yield Doubt(open_rows.NO_VERDICT, column.index, cells[column.index], True)
        if (index := changes.currencies.index) != ABSENT and not changes.currencies.peek(cells):
            currencies = (Meaning("xp", each) for each in body.vocabulary.rules.all_currencies)
            keys = (body.glossary.choice(each).field for each in currencies)
            yield Doubt(
                open_rows.OTHER_CURRENCY._replace(fields=(IGNORED, *keys)),
                index,
                cells[index],
                True,
            )
        text = cells[changes.types.index]
        is_unknown = not (is_blank(text) or changes.types.peek(cells) or self.is_signed)
        if is_unknown and self._is_plain(row):
            kind = open_rows.SPENT_TYPE if clues.notes_spending(text) else open_rows.OTHER_TYPE
            yield Doubt(kind, changes.types.index, text, True)

    def _is_plain(self, row: Seen) -> bool:
        """Whether it has a figure that nothing shows to be earned or spent."""
        typed = self._log.changes.types.peek(row.cells)
        return (not typed or typed.field == "xp") and any(
            column.field == "xp"
            and not column.is_running
            and figure > 0
            and "+" not in row.cells[column.index]
            for column, figure in row.figures
        )
