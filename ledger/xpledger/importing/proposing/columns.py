"""Settling which columns a table's layout can use, and asking about the others."""

from collections import Counter

from xpledger.errors import InputError
from xpledger.importing.problems import Problems
from xpledger.importing.proposing.column_answers import ColumnAnswers
from xpledger.importing.questions import IGNORED, Answer, leaving_out
from xpledger.importing.rows import TOTAL
from xpledger.importing.tables.cells import shown
from xpledger.importing.tables.describing import TEXT_FIELDS
from xpledger.importing.tables.fields import (
    AMOUNTS,
    CONDITIONS,
    EACH,
    OTHER,
    Glossary,
    Meaning,
    words,
)
from xpledger.importing.tables.reading import Reading
from xpledger.importing.tables.references import References
from xpledger.importing.vocabulary import adding
from xpledger.text import listed

_MAY_REPEAT = ("note", "bonus", "skills", "absent", *CONDITIONS, OTHER, IGNORED)


class ColumnProposer:
    def __init__(self, reading: Reading, glossary: Glossary, problems: Problems) -> None:
        self._reading, self._glossary, self._problems = reading, glossary, problems
        self._references = References(reading, has_sheets=problems.names_sheets)
        self._answers = ColumnAnswers(reading, self._references, glossary)

    def settle(self) -> None:
        """Afterwards every meaning is one that the layout uses, and is given once."""
        reading = self._reading
        if reading.layout == "wide grid":
            self._share_out()
        awarded = {reading.meanings[index] for index in reading.columns("awarded")}
        for index, meaning in sorted(reading.meanings.items()):
            is_empty_time = meaning.field in ("session", "date") and not reading.sample(index)
            if is_empty_time and index not in reading.said:
                del reading.meanings[index]
            elif settled := self._settled(index, meaning, awarded):
                reading.meanings[index] = settled
            elif index in reading.said:
                self._refuse_unusable(index, meaning)
            elif meaning.field in (*AMOUNTS, "rating", "score"):
                del reading.meanings[index]
            else:
                reading.meanings[index] = Meaning(OTHER)
        self._ask_about_doubles()

    def ask(self, later: dict[int, str] | None = None) -> None:
        """About each column that has content and no meaning. `later` is content further down."""
        reading, alike = self._reading, dict[object, dict[int, list[str]]]()
        for index, heading in enumerate(reading.headings):
            texts = reading.sample(index) if later is None else [later.get(index, "")]
            texts = [text for text in texts if text and not self._glossary.is_label(text)]
            if texts and index not in reading.meanings:
                alike.setdefault(words(heading) or index, {})[index] = texts
        if across := self._answers.across([i for each in alike.values() for i in each]):
            cell = reading.heading_cell(reading.columns("character")[0])
            message = "The columns beside it could each be a game session, or the like."
            self._problems.ask(cell, "unaccounted", message, *across)
            return
        for columns in alike.values():
            self._ask_about(columns)

    def _ask_about(self, columns: dict[int, list[str]]) -> None:
        """Columns with the same heading are one question."""
        reading, (index, texts) = self._reading, next(iter(columns.items()))
        title, code = reading.title(index), "unaccounted"
        message = f"Nothing says what this column means. It holds {shown(texts[0])}."
        if self._answers.could_be_a_character(index, texts):
            message, code = f'{message} There is no character called "{title}".', "unknown-name"
            self._problems.offer(adding(title))
        answers = self._answers.of(list(columns), texts)
        self._problems.ask(reading.first_cell(index), code, message, *answers)

    def _share_out(self) -> None:
        """In "Ana, Spent, Bo, Spent", a heading that repeats is the last named character's."""
        reading, owner = self._reading, ""
        uses = Counter(reading.meanings.values())
        for index in reading.columns(*AMOUNTS):
            meaning = reading.meanings[index]
            owner = meaning.name or owner
            if uses[meaning] > 1 and index not in reading.said:
                reading.meanings[index] = meaning._replace(name=owner)

    def _settled(self, index: int, meaning: Meaning, awarded: set[Meaning]) -> Meaning | None:
        reading, (field, _, name) = self._reading, meaning
        is_roster, is_said = reading.layout == "roster", index in reading.said
        if field in (OTHER, IGNORED):
            return meaning
        if field in ("rating", "score"):
            return meaning if is_roster else None
        if field == EACH:
            return meaning if reading.layout == "wide grid" else None
        if field in AMOUNTS:
            if is_roster:
                return None if name or field in ("refund", "deducted") else meaning
            if bool(name) != (reading.layout == "wide grid"):
                return meaning if field == TOTAL and not name else None
            # Beside a column of awards, a plain XP column can only be some sum of them.
            is_sum = field == "xp" and meaning._replace(field="awarded") in awarded
            return meaning._replace(field=TOTAL) if is_sum and not is_said else meaning
        if field in ("skill", "skills"):
            field = "skills" if is_roster else "skill"
        if field == "level" and not reading.has("skill", "skills"):
            return None
        # Beside a Character column, a Name column is the player's or the evening's.
        is_name = words(reading.headings[index]) == "name" and not is_said
        if field == "character" and is_name and len(reading.columns("character")) > 1:
            return None
        return meaning._replace(field=field) if field in TEXT_FIELDS[reading.layout] else None

    def _refuse_unusable(self, index: int, meaning: Meaning) -> None:
        reading, told = self._reading, self._glossary.choice(meaning).meaning
        error = InputError(
            "usage", f"This table is a {reading.layout}, which has no use for: {told}."
        )
        way = leaving_out("such columns", self._references.column(index))
        self._problems.add(reading.heading_cell(index), error, way)
        reading.meanings[index] = Meaning(IGNORED)

    def _ask_about_doubles(self) -> None:
        reading, alike = self._reading, dict[Meaning, list[int]]()
        for index, meaning in sorted(reading.meanings.items()):
            adds_up = index in reading.said and meaning.field in AMOUNTS
            if meaning.field not in _MAY_REPEAT and not adds_up:
                for name in meaning.name.split("/") if meaning.field == "score" else [meaning.name]:
                    alike.setdefault(meaning._replace(name=name), []).append(index)
        if not (doubles := [indexes for indexes in alike.values() if indexes[1:]]):
            return
        first, *others = doubles[0]
        named = [f'{reading.table.column_name(i)} ("{reading.title(i)}")' for i in others]
        told = self._glossary.choice(reading.meanings[first]).meaning
        answers: list[Answer] = self._answers.of_doubles(doubles)
        cell = reading.table.cell(max(reading.lines, default=1), first)
        message = f"This and {listed(named)} could each be: {told}."
        self._problems.ask(cell, "ambiguous-column", message, *answers)
        reading.meanings |= {index: Meaning(IGNORED) for each in doubles for index in each[1:]}
