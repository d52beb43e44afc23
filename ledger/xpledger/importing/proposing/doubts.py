"""The known labels of a log's rows, and the reasons to ask about a row that has none."""

import re
from collections.abc import Iterator

from xpledger.importing.proposing import clues, open_rows
from xpledger.importing.proposing.open_rows import Doubt, RowKind
from xpledger.importing.questions import IGNORED
from xpledger.importing.rows import CHECKS, TOTAL
from xpledger.importing.tables.cells import is_blank, is_figure
from xpledger.importing.tables.glossary import words
from xpledger.importing.tables.log import TableLog, TableRow
from xpledger.importing.tables.meanings import AMOUNTS, ASIDE, CHANGES, COUNTED, OTHER, Meaning
from xpledger.importing.tables.owners import is_ditto
from xpledger.importing.tables.sums import EVERYONE
from xpledger.importing.vocabulary import adding
from xpledger.rules.currencies import XP

_SESSION = re.compile(r"\b(?:(?:game )?session|s) ?\d+\b")
#: A row's words, by the index of their column.
Texts = dict[int, str]


class RowJudge:
    def __init__(self, log: TableLog) -> None:
        self._log, self._body, self._time = log, log.body, log.time
        reading, glossary = log.body.reading, log.body.glossary
        figures = {column.index for column in log.columns}
        others = (index for index in range(len(reading.headings)) if index not in figures)
        self._texts = [index for index in others if reading.meanings.get(index) != ASIDE]
        self._times = reading.columns("session", "date")
        self._titles = reading.columns("session", "title")
        self._noted = reading.columns("session", "title", "note", "type", OTHER)
        #: Whatever such a column holds, it says that the row is spending.
        self._purposes = [
            index
            for index in self._noted
            if words(reading.headings[index]) in ("spent on", "bought")
        ]
        self._amount = re.compile(rf"\d\s*{glossary.unit.pattern[2:]}|{glossary.unit.pattern}\W+\d")
        self._currencies = {column.currency for column in log.columns}
        headings = (reading.headings[column.index] for column in log.columns)
        self._lacks_currency = not (
            reading.has("currency") or any(map(glossary.currencies_in, headings))
        )
        units = clues.words(" ".join(unit for each in glossary.units.values() for unit in each))
        self._clues = clues.ABOUT_A_ROW | units if self._lacks_currency else clues.ABOUT_A_ROW
        self._clue_tests = [
            (i, log.body.column(i, self._is_odd_title).__getitem__)
            if i in self._titles
            else (i, bool if i in self._purposes else self._is_odd_note)
            for i in self._noted
        ]
        types = reading.sample(reading.index("type")) if reading.has("type") else []
        #: Whether its figures show which way they go, so that a type need not.
        self._is_signed = not any(map(glossary.currencies_in, types)) and (
            reading.has("spent")
            or any((c.cells.peek(row) or 0) < 0 for c in log.columns for row in reading.first_rows)
        )
        self._has_own_words = reading.has("type", "currency", "spent") or bool(log.conditions)
        #: Whether game sessions or dates are written on each of their rows, and not just once.
        self.repeats_times = False
        #: Whether an entry has gone by the game session or date of the row above.
        self.has_run_on = False
        #: The characters whose sum stands above, since the last row that had a time.
        self.summed: set[str] = set()

    def _is_odd_note(self, text: str) -> bool:
        return not self._clues.isdisjoint(clues.words_in(text))

    def _is_odd_title(self, text: str) -> bool:
        return self._is_odd_note(text) or bool(self._amount.search(text.lower()))

    def _could_be_label(self, text: str) -> bool:
        terms = self._body.glossary.terms
        return self._is_odd_note(text) or not terms.isdisjoint(words(text).split())

    def is_plain(self, row: TableRow) -> bool:
        """Whether it has its place and its figures, and nothing about it can raise a doubt."""
        cells, has_owner = row.cells, row.owners or not self._log.has_names
        is_placed = row.time.is_own or (
            not self._time.has_times and (row.owners or not any(map(self._could_be_label, cells)))
        )
        if not (is_placed and has_owner and row.figures) or self.summed:
            return False
        for index, is_odd in self._clue_tests:
            if is_odd(cells[index]):
                return False
        if self._has_own_words and any((*self.unknown_words(row), *self._of_sign(row))):
            return False
        return (row.time.is_own and len(row.figures) == 1) or self.sums_above(row) < 2

    def texts(self, row: TableRow) -> Texts:
        """All its words, but for its names, its date and whether it is earned or spent."""
        log, cells = self._log, row.cells
        typed = log.changes.types.peek(cells)
        return {
            index: text
            for index in self._texts
            if not (is_blank(text := cells[index]) or is_figure(text))
            and not (index == log.names.index and (row.owners or is_ditto(text)))
            and not (index == self._time.days.index and row.time.day)
            and not (index == log.changes.types.index and typed and typed.field in CHANGES)
        }

    def known_label(self, row: TableRow, texts: Texts) -> Meaning | None:
        """If a cell is wholly a word such as Total, that becomes the row's label."""
        glossary, cells = self._body.glossary, row.cells
        in_figures = {column.index: cells[column.index] for column in self._log.columns}
        for index, text in (texts | in_figures).items():
            meaning = glossary.of(_SESSION.sub("", words(text))) if text else None
            if meaning and (field := self._field_of(meaning, index, row)):
                row.label, cells[index] = text, "" if index in in_figures else text
                return Meaning(field)
        return None

    def _field_of(self, meaning: Meaning, index: int, row: TableRow) -> str:
        field = meaning.field
        if meaning.currency not in (XP, *self._currencies):
            return ""
        if field in (*CHECKS, "opening"):
            return field
        # Beside a name or a time, any other word is the row's note.
        if row.time.is_own or (row.owners and index not in self._times):
            return ""
        if field in (OTHER, "level", "player", "race"):
            is_of_levels = "level" in words(row.cells[index])
            return OTHER if index in self._times or self.summed or is_of_levels else ""
        if field == "awarded" or meaning == Meaning("xp", meaning.currency):
            return TOTAL if self.sums_above(row) else ""
        return field if field in ("spent", "refund") and not meaning.name else ""

    def sums_above(self, row: TableRow) -> int:
        """If each of its figures is the sum of some above it, the most that any of them sums."""
        who, most = row.owners[0] if len(row.owners) == 1 else EVERYONE, 0
        for column, figure in row.figures:
            if not (count := column.adds_up_to(figure, who)):
                return 0
            most = max(most, count)
        return most

    def strikes(self, row: TableRow) -> Iterator[Doubt]:
        """A line through a figure may cancel it, or may only tick it off."""
        marks, reading = self._body.table.marks.get(self._body.line, {}), self._body.reading
        struck = [i for i, text in enumerate(row.cells) if text and marks.get(i) == "struck"]
        own = [column.index for column, _ in row.figures if column.index in struck]
        idle = (OTHER, IGNORED, *AMOUNTS)
        keys = [index for index in struck if reading.meanings.get(index, ASIDE).field not in idle]
        if row.figures and (len(own) == len(row.figures) or (keys and not own)):
            yield Doubt(open_rows.STRUCK, (own or keys)[0])

    def unknown_words(self, row: TableRow) -> Iterator[Doubt]:
        """In the columns that say whether a row counts, whose it is, which way, and in what."""
        log, cells, body = self._log, row.cells, self._body
        for column, _ in log.conditions:
            if column.peek(cells) is None and not body.said:
                yield Doubt(open_rows.NO_VERDICT, column.index, cells[column.index], True)
        if not row.owners and (doubt := self._of_unknown_name(row)):
            yield doubt
        currencies, types = log.changes.currencies, log.changes.types
        if not currencies.peek(cells) and (text := cells[currencies.index]) in currencies.errors:
            keys = [body.glossary.choice(Meaning("xp", key)).field for key in body.glossary.units]
            why = "That is no currency of these rules."
            yield Doubt(
                RowKind("other currencies", why, (IGNORED, *keys)), currencies.index, text, True
            )
        is_known = types.peek(cells) or self._is_signed or is_blank(text := cells[types.index])
        if not is_known and self._has_plain_figure(row):
            kind = open_rows.SPENT_TYPE if clues.notes_spending(text) else open_rows.OTHER_TYPE
            yield Doubt(kind, types.index, text, True)

    def _of_unknown_name(self, row: TableRow) -> Doubt | None:
        """Unless it could be a label. A log never makes a character."""
        names, vocabulary = self._log.names, self._body.vocabulary
        text, labels = row.cells[names.index], clues.TOTAL | clues.BALANCE | clues.SPENT
        is_label = not row.time.is_known and clues.speaks_of(text, labels | clues.OPENING)
        if is_ditto(text) or is_label or self._body.said or not vocabulary.characters:
            return None
        near = [] if "," in text else vocabulary.characters_like(text)
        fields = (*near, IGNORED, *([TOTAL] if self.sums_above(row) else []))
        self._body.problems.offer(adding(text))
        name, error = f"rows of {words(text)[:30]}", names.errors[text]
        return Doubt(RowKind(name, str(error), fields, code=error.code), names.index, text, True)

    def doubts(self, row: TableRow, texts: Texts) -> Iterator[Doubt]:
        """Of a row that has figures and no known label."""
        log, glossary = self._log, self._body.glossary
        notes = {index: text for index, text in texts.items() if index in self._noted}
        for index, text in notes.items():
            if clues.is_just(text, clues.CALLED_OFF):
                yield Doubt(open_rows.CALLED_OFF, index, text, True)
            meaning = glossary.of(text) if self._lacks_currency else None
            if meaning and meaning.field == "xp" and meaning.currency != XP:
                key, why = glossary.choice(meaning).field, "The figure could be in that currency."
                kind = RowKind(f"rows noted {key}", why, (key, COUNTED, IGNORED))
                yield Doubt(kind, index, text, True)
            if index in self._titles and self._amount.search(text.lower()):
                yield Doubt(open_rows.TITLED_AMOUNT, index, text)
        if log.has_names and not row.owners and is_ditto(row.cells[log.names.index]):
            yield self._unplaced(row, texts, open_rows.NO_NAME)
        elif row.time.is_known or self._needs_no_time(row, texts):
            yield from self._of_entry(row, texts, notes)
        else:
            yield self._unplaced(row, texts, open_rows.NO_TIME)
        yield from self._of_sign(row)
        spent = [i for i in notes if i in self._purposes or clues.notes_spending(notes[i])]
        if spent and self._has_plain_figure(row):
            yield Doubt(open_rows.NOTED_AS_SPENT, spent[0], notes[spent[0]])

    def _needs_no_time(self, row: TableRow, texts: Texts) -> bool:
        """Whether it stands in a table that has no times, or goes by one that is written once."""
        if not self._time.has_times:
            return bool(row.owners) or not self._log.has_names
        is_under_a_time = self._time.when and self._log.last_entry and not self.repeats_times
        return bool(row.owners and is_under_a_time) and texts.keys().isdisjoint(self._times)

    def _of_entry(self, row: TableRow, texts: Texts, notes: Texts) -> Iterator[Doubt]:
        """The row is in its place among the entries. It could still be a sum of them."""
        summed, is_timed, (first, _) = self.sums_above(row), row.time.is_known, row.figures[0]
        said = [index for index, text in notes.items() if clues.speaks_of(text, clues.TOTAL)]
        is_loose, labels = not (is_timed or row.owners), clues.TOTAL | clues.BALANCE | clues.OPENING
        if said and summed:
            yield Doubt(open_rows.SUM, said[0], texts[said[0]], is_loose)
        elif not is_timed and self.summed & {EVERYONE, *row.owners}:
            yield self._unplaced(row, texts, open_rows.BELOW_A_SUM)
        elif is_loose and clues.speaks_of(" ".join(texts.values()), labels):
            yield self._unplaced(row, texts, open_rows.OTHER_FIGURE)
        elif summed > 1 and len(row.figures) > 1 and (is_timed or texts):
            yield Doubt(open_rows.LIKE_A_SUM, first.index)
        elif summed > 1 and not (is_timed or texts):
            # Their first row under a time that is written once is like the others before it.
            is_first = row.owners and first.tallies[row.owners[0]].when != self._time.when
            if not (self.has_run_on and is_first) or self._body.follows_a_gap:
                yield Doubt(open_rows.BARE_SUM if is_loose else open_rows.SUM, first.index)

    def _unplaced(self, row: TableRow, texts: Texts, otherwise: RowKind) -> Doubt:
        """The row is open. Its words and its figures only say which answer is offered first."""
        log, is_timed, (first, figure) = self._log, row.time.is_known, row.figures[0]
        keys = [i for i in (*self._times, log.names.index) if i in texts and not is_timed]
        index = next(iter(keys or texts), first.index)
        label, said = "" if is_timed else texts.get(index, ""), " ".join(texts.values())
        summed, is_on_top = self.sums_above(row), not (log.last_entry or is_timed)
        kind = open_rows.OTHER_LABEL if keys and otherwise is open_rows.NO_TIME else otherwise
        if self._body.glossary.currencies_in(label) - {XP} - self._currencies:
            kind = open_rows.OTHER_FIGURE
        elif clues.speaks_of(said, clues.TOTAL) and (summed or is_on_top):
            kind = open_rows.SUM
        elif clues.speaks_of(label, clues.SPENDING) and figure > 0:
            kind = open_rows.NOTED_AS_SPENT
        elif is_on_top and clues.speaks_of(label, clues.OPENING):
            kind = open_rows.OPENING
        elif (self.summed or clues.speaks_of(label, clues.BALANCE)) and self._is_what_is_left(row):
            kind = open_rows.LEFT
        elif summed > 1 or (is_on_top and not (said or row.owners)):
            kind = open_rows.SUM if said or row.owners or is_timed else open_rows.BARE_SUM
        elif clues.speaks_of(label, clues.TOTAL | clues.BALANCE | clues.OPENING):
            kind = open_rows.OTHER_FIGURE
        elif self.summed and not is_timed:
            kind = open_rows.BELOW_A_SUM
        return Doubt(kind, index, label, by_label=bool(keys) or not log.has_names)

    def _is_what_is_left(self, row: TableRow) -> bool:
        return all(
            figure == self._log.sums.left(column, next(iter(column.owners or row.owners), EVERYONE))
            for column, figure in row.figures
        )

    def _of_sign(self, row: TableRow) -> Iterator[Doubt]:
        changes = self._log.changes
        for column, figure in row.figures:
            is_spent = column.field == "spent" or changes.is_typed_as_spent(row.cells)
            if figure > 0 and is_spent and changes.has_minus(column, figure):
                yield Doubt(open_rows.OTHER_SIGN, column.index)
                return

    def _has_plain_figure(self, row: TableRow) -> bool:
        """One that nothing shows to be earned or spent."""
        typed = self._log.changes.types.peek(row.cells)
        return (not typed or typed.field == "xp") and any(
            c.field == "xp" and not c.is_running and figure > 0 and "+" not in row.cells[c.index]
            for c, figure in row.figures
        )
