"""Settling which columns a table's layout can use, and asking about the others."""

from collections import Counter

from xpledger.errors import InputError
from xpledger.importing.problems import Problems
from xpledger.importing.proposing.column_answers import ColumnAnswers, are_figures
from xpledger.importing.questions import IGNORED, Answer, leaving_out, mapping
from xpledger.importing.rows import TOTAL
from xpledger.importing.tables.cells import shown
from xpledger.importing.tables.describing import TEXT_FIELDS
from xpledger.importing.tables.glossary import Glossary, words
from xpledger.importing.tables.meanings import (
    AMOUNTS,
    CHANGES,
    CONDITIONS,
    EACH,
    LEFT_OUT,
    OTHER,
    Meaning,
)
from xpledger.importing.tables.reading import Reading
from xpledger.importing.vocabulary import adding
from xpledger.text import listed

_MAY_REPEAT = ("note", "bonus", "skills", "absent", *CONDITIONS, OTHER, IGNORED)


class ColumnProposer:
    def __init__(self, reading: Reading, glossary: Glossary, problems: Problems) -> None:
        self._reading, self._glossary, self._problems = reading, glossary, problems
        self._answers = ColumnAnswers(reading, glossary)

    def settle(self) -> None:
        """Afterwards every meaning is one that the layout uses, and is given once."""
        reading, meanings = self._reading, self._reading.meanings
        if reading.layout == "wide grid":
            self._share_out()
        awarded = {meanings[index] for index in reading.columns("awarded")}
        for index, meaning in sorted(meanings.items()):
            is_empty_time = meaning.field in ("session", "date") and not reading.sample(index)
            if is_empty_time and index not in reading.said:
                del meanings[index]
            elif settled := self._settled(index, meaning, awarded):
                meanings[index] = settled
            elif index in reading.said:
                told, meanings[index] = self._glossary.choice(meaning).meaning, LEFT_OUT
                message = f"This table is a {reading.layout}, which has no use for: {told}."
                way = leaving_out("such columns", reading.column_reference(index))
                self._problems.add(reading.cell(index), InputError("usage", message), way)
            elif meaning.field in (*AMOUNTS, "rating", "score"):
                del meanings[index]
            else:
                meanings[index] = Meaning(OTHER)
        self._ask_about_doubles()
        self.ask({index: reading.sample(index) for index in range(len(reading.headings))})

    def ask(self, contents: dict[int, list[str]]) -> None:
        """About each column that has content and no meaning. One heading is one question."""
        reading, alike = self._reading, dict[object, list[int]]()
        for index, texts in contents.items():
            if index not in reading.meanings:
                texts[:] = (text for text in texts if not self._glossary.is_label(text))
                if texts:
                    alike.setdefault(words(reading.headings[index]) or index, []).append(index)
        if across := self._answers.across([index for each in alike.values() for index in each]):
            message = "The columns beside it could each be a game session, or the like."
            cell = reading.cell(reading.index("character"))
            self._problems.ask(cell, "unaccounted", message, *across)
            return
        for indexes in alike.values():
            index, texts, code = indexes[0], contents[indexes[0]], "unaccounted"
            message = f"Nothing says what this column means. It holds {shown(texts[0])}."
            title = reading.headings[index][:60]
            is_unknown = title and not self._glossary.of(title)
            if reading.layout == "wide grid" and is_unknown and are_figures(texts):
                message, code = f'{message} There is no character called "{title}".', "unknown-name"
                self._problems.offer(adding(title))
            below = (
                n
                for n, row in reading.table.top
                if n > reading.last_header_line and "".join(row[index : index + 1])
            )
            cell = reading.cell(index, next(below, 0))
            self._problems.ask(cell, code, message, *self._answers.of(indexes, texts))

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

    def _ask_about_doubles(self) -> None:
        reading, alike = self._reading, dict[Meaning, list[int]]()
        for index, meaning in sorted(reading.meanings.items()):
            adds_up = index in reading.said and meaning.field in AMOUNTS
            if meaning.field not in _MAY_REPEAT and not adds_up:
                for name in meaning.name.split("/") if meaning.field == "score" else [meaning.name]:
                    alike.setdefault(meaning._replace(name=name), []).append(index)
        if not (doubles := [indexes for indexes in alike.values() if indexes[1:]]):
            return
        later = [index for each in doubles for index in each[1:]]
        earlier = [index for each in doubles for index in each[:-1]]
        answers = [
            mapping("To use only the first", IGNORED, *map(reading.column_reference, later)),
            mapping("To use only the last", IGNORED, *map(reading.column_reference, earlier)),
        ]
        if all(reading.meanings[index].field in CHANGES for index in later):
            for told, field in (("If the later is spending", "spent"), ("If they add up", "bonus")):
                answers.append(Answer(told, self._answers.as_neighbours(later, field)))
        first, *others = doubles[0]
        named = [f"{reading.table.column_name(i)} ({shown(reading.headings[i])})" for i in others]
        told = self._glossary.choice(reading.meanings[first]).meaning
        cell = reading.table.cell(reading.last_header_line or 1, first)
        message = f"This and {listed(named)} could each be: {told}."
        self._problems.ask(cell, "ambiguous-column", message, *answers)
        reading.meanings |= dict.fromkeys(later, LEFT_OUT)
