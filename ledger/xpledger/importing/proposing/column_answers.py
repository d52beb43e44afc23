"""The answers that are offered about open columns. What a column holds puts them in order."""

import re
from collections.abc import Iterator

from xpledger.importing.proposing import clues
from xpledger.importing.questions import IGNORED, Answer, leaving_out, mapping
from xpledger.importing.rows import BALANCE, TOTAL
from xpledger.importing.tables.cells import is_figure, is_mark, is_marked, shown
from xpledger.importing.tables.dates import is_date
from xpledger.importing.tables.fields import (
    ACROSS,
    AMOUNTS,
    CHANGES,
    COUNTED,
    EACH,
    PARTY,
    Glossary,
    Meaning,
)
from xpledger.importing.tables.owners import names_characters
from xpledger.importing.tables.reading import Reading
from xpledger.importing.tables.references import References
from xpledger.rules.currencies import CREDITS, XP
from xpledger.text import listed

#: Such as "+2 for the plan", "x2" and "2+1".
_WORKING = re.compile(r"\s*([-+−x×*]\s?\d|\d+\s*[+x×*]\s*\d)")
_LEFT_OUT = Meaning(IGNORED)
_FEW_WORDS = 3
_MOST_GUESSED = 20


class ColumnAnswers:
    def __init__(self, reading: Reading, references: References, glossary: Glossary) -> None:
        self._reading, self._references, self._glossary = reading, references, glossary
        self._vocabulary = glossary.vocabulary

    def of(self, indexes: list[int], texts: list[str]) -> list[Answer]:
        """For columns that have one heading. `texts` are the cells of the first."""
        reading, places = self._reading, list(map(self._references.column, indexes))
        title = reading.title(indexes[0])
        name = shown(title) if title else f"column {reading.table.column_name(indexes[0])}"
        leave, answers = leaving_out(name, *places), []
        for meaning in dict.fromkeys([*self._likely(indexes[0], texts), _LEFT_OUT]):
            choice = self._glossary.choice(meaning)
            words = _CONDITIONS.get(meaning.field, "If {} is " + choice.meaning.replace("{", "{{"))
            answer = mapping(words.replace("{}", name, 1), choice.field, *places)
            answers.append(leave if meaning == _LEFT_OUT else answer)
        if reading.layout == "wide grid" and _are_figures(texts):
            spent = self._as_neighbours(indexes, "spent")
            answers += [Answer(f"If {name} is spent by the character beside it", spent)] * bool(
                spent
            )
        elif reading.layout != "roster" and _are_few_words(texts):
            distinct = dict.fromkeys(texts)
            for text in (each for each in distinct if not (is_mark(each) or is_figure(each))):
                if (label := self._references.label(text, 0)).endswith(text):
                    answer = leaving_out(f"the rows that say {shown(text)}", *places, label)
                    answers.append(answer)
            is_filled = [bool(row[indexes[0]].strip()) for row in reading.first_rows if any(row)]
            if not all(is_filled) and not any(map(is_mark, texts)):
                signed = [(COUNTED, self._references.qualified(text)) for text in distinct]
                meanings = (("approved", places[0]), *signed)
                answers.append(Answer(f"If a row counts only where {name} is filled in", meanings))
        return answers

    def _likely(self, index: int, texts: list[str]) -> Iterator[Meaning]:
        reading, title = self._reading, self._reading.title(index)
        if reading.layout == "wide grid":
            near = self._vocabulary.characters_like(title) if title else []
            owned = (Meaning("xp", name=who) for who in near)
            yield from (each for each in owned if each not in reading.meanings.values())
        if _are_figures(texts):
            yield from self._of_figures(title)
        if reading.layout == "roster":
            yield from (_LEFT_OUT, Meaning("note"))
        elif all(map(is_mark, texts)):
            is_unless = clues.speaks_of(title, "unreal", "absent") or clues.calls_off(title)
            is_unless |= not any(map(is_marked, texts))
            fields = ["unless", "approved"] if is_unless else ["approved", "unless"]
            yield from map(Meaning, fields)
        elif any(names_characters(text, self._vocabulary) for text in texts):
            is_absent = clues.speaks_of(title, "absent")
            yield from (
                [Meaning("absent"), _LEFT_OUT] if is_absent else [_LEFT_OUT, Meaning("absent")]
            )
        elif not _are_figures(texts):
            if any(self._glossary.currencies_in(text) and len(text.split()) == 1 for text in texts):
                yield from [Meaning("currency")] * (not reading.has("currency"))
            if any(clues.speaks_of(text, "spending") and len(text.split()) < 3 for text in texts):
                yield from [Meaning("type")] * (not reading.has("type"))
            # A log of names needs no label, and players can read what is taken for notes.
            yield from [_LEFT_OUT] * (reading.has("note") or reading.has("character"))
            yield Meaning("note")
            if _are_few_words(texts) and not reading.has("type"):
                yield Meaning("type")
            yield from [Meaning("approved")] * any(map(is_mark, texts))

    def _of_figures(self, title: str) -> Iterator[Meaning]:
        reading, known = self._reading, self._glossary.of(title)
        currency = known.currency if known else XP
        if reading.layout == "roster":
            yield from [_LEFT_OUT] * reading.has(*AMOUNTS)
            yield from (Meaning("bonus" if reading.has(*AMOUNTS) else "opening"), Meaning("spent"))
        elif reading.layout == "wide grid":
            owned = [i for i in reading.columns(*CHANGES) if reading.meanings[i].name]
            cells = [text for index in owned for text in reading.sample(index)]
            marks = sum(map(is_mark, cells))
            yield from [Meaning(EACH, currency)] * (2 * marks > len(cells))
            yield from [Meaning(TOTAL)] * clues.speaks_of(title, "total")
            yield from [_LEFT_OUT] * (not known)
            yield from (Meaning("xp", currency, PARTY), Meaning(TOTAL))
        else:
            yield from [Meaning("spent")] * clues.speaks_of(title, "spending", "costs")
            yield from [Meaning(BALANCE)] * clues.speaks_of(title, "balance")
            yield from [Meaning(TOTAL)] * clues.speaks_of(title, "total")
            yield from (Meaning("bonus"), Meaning("spent"), Meaning(BALANCE))
            if Meaning("xp", CREDITS) not in reading.meanings.values():
                yield Meaning("xp", CREDITS)

    def could_be_a_character(self, index: int, texts: list[str]) -> bool:
        title = self._reading.title(index)
        is_unknown = bool(title) and not self._glossary.of(title)
        return self._reading.layout == "wide grid" and is_unknown and _are_figures(texts)

    def _as_neighbours(self, indexes: list[int], field: str) -> tuple[tuple[str, str], ...]:
        """Each as a column of the character who is named in it, or else on its left."""
        meanings, found = self._reading.meanings, []
        for index in indexes:
            owner = (meanings.get(index) or meanings.get(index - 1) or Meaning("")).name
            key = self._glossary.choice(Meaning(field, name=owner)).field
            found += [(key, self._references.column(index))] * (bool(owner) or index in meanings)
        return tuple(found) if len(found) == len(indexes) else ()

    def of_doubles(self, doubles: list[list[int]]) -> list[Answer]:
        """For sets of columns that have one meaning."""
        column, meanings = self._references.column, self._reading.meanings
        later = [index for each in doubles for index in each[1:]]
        earlier = [index for each in doubles for index in each[:-1]]
        answers = [
            mapping("To use only the first", IGNORED, *map(column, later)),
            mapping("To use only the last", IGNORED, *map(column, earlier)),
        ]
        if all(meanings[index].field in CHANGES for index in later):
            answers.append(Answer("If the later is spending", self._as_neighbours(later, "spent")))
            answers.append(Answer("If they add up", self._as_neighbours(later, "bonus")))
        return answers

    def across(self, unknown: list[int]) -> list[Answer]:
        """For several columns of figures beside the names of known characters, and no time."""
        reading = self._reading
        figures = [index for index in unknown if _are_figures(reading.sample(index))]
        named = [index for index in range(len(reading.headings)) if self._holds_names(index)]
        is_otherwise = reading.has("session", "date", "psa", "skills", "rating", "score", ACROSS)
        if len(figures) < 2 or not named or is_otherwise or reading.table.is_turned:
            return []
        names = next((i for i in named if i in reading.columns("character")), named[0])
        places = list(map(self._references.column, figures))
        return [
            mapping(
                "If each character's figures run across", ACROSS, self._references.column(names)
            ),
            leaving_out("those columns", *places),
        ]

    def for_whole_table(self, *, is_one_character_s: bool) -> list[Answer]:
        """For a table with no header that is understood: a field for each column."""
        reading = self._reading
        is_headless = any(map(is_figure, reading.headings)) or not reading.lines
        columns = {
            index: sample
            for index, heading in enumerate(reading.headings[:_MOST_GUESSED])
            if (sample := reading.sample(index) or [heading] * (is_headless and bool(heading)))
            and index not in reading.said
            and (is_headless or index not in reading.meanings)
        }
        known = [m for i, m in reading.meanings.items() if i in reading.said or not is_headless]
        guessed = self._guessed(columns, {each.field for each in known})
        fields = {each.field for each in (*guessed.values(), *known)}
        is_owned = is_one_character_s or "character" in fields or reading.has("session", "date")
        is_owned |= any(each.name for each in guessed.values()) or len(columns) <= _FEW_WORDS
        across = [] if is_headless else self.across(list(columns))[:1]
        if not (guessed and is_owned and "xp" in fields):
            return across
        place = reading.table.column_name if is_headless else self._references.column
        choices = {place(index): self._glossary.choice(each) for index, each in guessed.items()}
        told = listed(
            [
                f"{key.rpartition(':')[2]} is {_TOLD.get(c.field, c.field)}"
                for key, c in choices.items()
            ]
        )
        qualified = self._references.qualified if is_headless else str
        answer = Answer(
            f"If {told}", tuple((c.field, qualified(key)) for key, c in choices.items())
        )
        return [answer, *across] if {"session", "date"} & fields else [*across, answer]

    def _guessed(self, columns: dict[int, list[str]], taken: set[str]) -> dict[int, Meaning]:
        figures = [index for index, sample in columns.items() if is_figure(sample[0])]
        headings, guessed = self._reading.headings, {}
        for index, sample in columns.items():
            near = self._vocabulary.characters_like(headings[index]) if index in figures else []
            if self._holds_names(index):
                meaning = Meaning("character")
            elif index not in figures:
                meaning = Meaning("date" if is_date(sample[0]) else "note")
            elif len(near) == 1:
                meaning = Meaning("xp", name=near[0])
            else:
                meaning = Meaning("session" if index == 0 and figures[1:] else "xp")
            if meaning.name or meaning.field not in taken:
                taken.add(meaning.field)
                guessed[index] = meaning
        return guessed

    def _holds_names(self, index: int) -> bool:
        sample = self._reading.sample(index)
        return any(names_characters(text, self._vocabulary) for text in sample)


_CONDITIONS = {
    "approved": "If a row counts only where {} says yes",
    "unless": "If a row counts unless {} says yes",
    "absent": "If {} names who was absent",
    "type": "If {} says whether a row is earned or spent",
    "note": "If {} holds notes",
}
_TOLD = {
    "character": "the character",
    "date": "the date",
    "note": "the note",
    "session": "the game session",
    "xp": "the amount",
}


def _are_few_words(texts: list[str]) -> bool:
    """As in a column of verdicts or types, and not of notes."""
    count = len(set(texts))
    is_repeated = count < _FEW_WORDS or count < len(texts) or any(map(clues.calls_off, texts))
    return count <= _FEW_WORDS and is_repeated


def _are_figures(texts: list[str]) -> bool:
    return (
        2 * sum(bool(is_figure(text) or _WORKING.match(text)) for text in texts) >= len(texts) > 0
    )
