"""The answers that are offered about open columns. What a column holds puts them in order."""

import re
from collections.abc import Iterator

from xpledger.importing.proposing import clues
from xpledger.importing.questions import IGNORED, Answer, leaving_out, mapping
from xpledger.importing.rows import BALANCE, TOTAL
from xpledger.importing.tables.cells import is_figure, is_mark, is_marked, shown
from xpledger.importing.tables.dates import is_date
from xpledger.importing.tables.glossary import Glossary
from xpledger.importing.tables.meanings import (
    ACROSS,
    AMOUNTS,
    CHANGES,
    COUNTED,
    EACH,
    PARTY,
    Meaning,
)
from xpledger.importing.tables.owners import names_characters
from xpledger.importing.tables.reading import Reading
from xpledger.rules.currencies import CREDITS, XP
from xpledger.text import listed

#: Such as "+2 for the plan", "x2" and "2+1".
_WORKING = re.compile(r"\s*([-+−x×*]\s?\d|\d+\s*[+x×*]\s*\d)")
_FEW = 3
_MOST_GUESSED = 20
_WORDS = {
    "approved": "If a row counts only where {} says yes",
    "unless": "If a row counts unless {} says yes",
    "absent": "If {} names who was absent",
    "type": "If {} says whether a row is earned or spent",
    "note": "If {} holds notes",
    IGNORED: "To leave out {}",
}


class ColumnAnswers:
    def __init__(self, reading: Reading, glossary: Glossary) -> None:
        self._reading, self._glossary, self._vocabulary = reading, glossary, glossary.vocabulary

    def of(self, indexes: list[int], texts: list[str]) -> Iterator[Answer]:
        """For columns that have one heading. `texts` are the cells of the first."""
        reading, places = self._reading, list(map(self._reading.column_reference, indexes))
        title = reading.headings[indexes[0]]
        name = shown(title) if title else f"column {reading.table.column_name(indexes[0])}"
        likely = self._of_figures(title) if are_figures(texts) else self._of_words(title, texts)
        near = self._vocabulary.characters_like(title) if reading.layout == "wide grid" else []
        owned = {Meaning("xp", name=who): None for who in near if title}
        meanings = [each for each in owned if each not in reading.meanings.values()]
        meanings += [Meaning(each) if isinstance(each, str) else each for each in likely]
        if reading.layout != "roster" and all(map(is_mark, texts)):
            is_unless = clues.speaks_of(title, clues.UNREAL | clues.ABSENT | clues.CALLED_OFF)
            is_unless |= not any(map(is_marked, texts))
            meanings += map(
                Meaning, ("unless", "approved") if is_unless else ("approved", "unless")
            )
        for meaning in dict.fromkeys([*meanings, Meaning(IGNORED)]):
            choice, words = self._glossary.choice(meaning), _WORDS.get(meaning.field)
            words = words.format(name) if words else f"If {name} is {choice.meaning}"
            yield mapping(words, choice.field, *places)
        if reading.layout == "wide grid" and are_figures(texts):
            if spent := self.as_neighbours(indexes, "spent"):
                yield Answer(f"If {name} is spent by the character beside it", spent)
        elif reading.layout != "roster" and _are_few_words(texts):
            labels = {text: reading.row_reference(0, text) for text in texts if not is_mark(text)}
            for text, label in labels.items():
                if label.endswith(text):
                    yield leaving_out(f"the rows that say {shown(text)}", *places, label)
            is_filled = all(row[indexes[0]].strip() for row in reading.first_rows if any(row))
            if not (is_filled or any(map(is_mark, texts))):
                signed = ((COUNTED, label) for label in labels.values())
                words = f"If a row counts only where {name} is filled in"
                yield Answer(words, (("approved", places[0]), *signed))

    def _of_words(self, title: str, texts: list[str]) -> Iterator[str]:
        reading, short = self._reading, [text for text in texts if len(text.split()) < _FEW]
        if reading.layout == "roster":
            yield from (IGNORED, "note")
        elif any(names_characters(text, self._vocabulary) for text in texts):
            yield "absent" if clues.speaks_of(title, clues.ABSENT) else IGNORED
            yield "absent"
        elif not all(map(is_mark, texts)):
            can_be_type = not reading.has("type")
            if any(map(self._glossary.currencies_in, short)) and not reading.has("currency"):
                yield "currency"
            if can_be_type and clues.speaks_of(" ".join(short), clues.SPENT):
                yield "type"
            # A log of names needs no label, and players can read what is taken for notes.
            yield IGNORED if reading.has("note", "character") else "note"
            yield "note"
            if can_be_type and _are_few_words(texts):
                yield "type"
            if any(map(is_mark, texts)):
                yield "approved"

    def _of_figures(self, title: str) -> Iterator[str | Meaning]:
        reading, known = self._reading, self._glossary.of(title)
        currency = known.currency if known else XP
        if reading.layout == "roster":
            yield from (IGNORED, "bonus") if reading.has(*AMOUNTS) else ("opening",)
            yield from ("spent", IGNORED, "note")
        elif reading.layout == "wide grid":
            owned = [i for i in reading.columns(*CHANGES) if reading.meanings[i].name]
            cells = [text for index in owned for text in reading.sample(index)]
            if 2 * sum(map(is_mark, cells)) > len(cells):
                yield Meaning(EACH, currency)
            if clues.speaks_of(title, clues.TOTAL):
                yield TOTAL
            if not known:
                yield IGNORED
            yield from (Meaning("xp", currency, PARTY), TOTAL)
        else:
            hints = {"spent": clues.SPENDING, BALANCE: clues.BALANCE, TOTAL: clues.TOTAL}
            yield from (field for field, words in hints.items() if clues.speaks_of(title, words))
            yield from ("bonus", "spent", BALANCE)
            if Meaning("xp", CREDITS) not in reading.meanings.values():
                yield Meaning("xp", CREDITS)

    def as_neighbours(self, indexes: list[int], field: str) -> tuple[tuple[str, str], ...]:
        """Each as a column of the character who is named in it, or else on its left."""
        meanings, found = self._reading.meanings, []
        for index in indexes:
            owner = (meanings.get(index) or meanings.get(index - 1) or Meaning("")).name
            if not (owner or index in meanings):
                return ()
            key = self._glossary.choice(Meaning(field, name=owner)).field
            found.append((key, self._reading.column_reference(index)))
        return tuple(found)

    def across(self, unknown: list[int]) -> list[Answer]:
        """For several columns of figures beside the names of known characters, and no time."""
        reading, place = self._reading, self._reading.column_reference
        figures = [index for index in unknown if are_figures(reading.sample(index))]
        everything = (*reading.columns("character"), *range(len(reading.headings)))
        named = next(filter(self._holds_names, everything), None)
        is_otherwise = reading.has("session", "date", "psa", "skills", "rating", "score", ACROSS)
        if len(figures) < 2 or named is None or is_otherwise or reading.table.is_turned:
            return []
        return [
            mapping("If each character's figures run across", ACROSS, place(named)),
            leaving_out("those columns", *map(place, figures)),
        ]

    def for_whole_table(self, *, is_owned: bool) -> list[Answer]:
        """For a table with no header that is understood: a field for each column."""
        reading, table = self._reading, self._reading.table
        is_headless = any(map(is_figure, reading.headings)) or not reading.lines
        known = {i: m for i, m in reading.meanings.items() if i in reading.said or not is_headless}
        columns = {
            index: sample
            for index, heading in enumerate(reading.headings[:_MOST_GUESSED])
            if index not in known
            and (sample := reading.sample(index) or ([heading] if is_headless and heading else []))
        }
        guessed = self._guessed(columns, {each.field for each in known.values()})
        fields = {each.field for each in (*guessed.values(), *known.values())}
        is_owned |= "character" in fields or reading.has("session", "date") or len(columns) <= _FEW
        is_owned |= any(each.name for each in guessed.values())
        across = [] if is_headless else self.across(list(columns))[:1]
        if not (guessed and is_owned and "xp" in fields):
            return across
        told, meanings = [], []
        for index, meaning in guessed.items():
            name = (
                table.column_name(index) if is_headless else reading.column_places[index].names[0]
            )
            choice = self._glossary.choice(meaning)
            told.append(f"{name} is {meaning.name or 'the ' + choice.meaning}")
            meanings.append((choice.field, table.prefix + name))
        answer = Answer(f"If {listed(told)}", tuple(meanings))
        return [answer, *across] if {"session", "date"} & fields else [*across, answer]

    def _guessed(self, columns: dict[int, list[str]], taken: set[str]) -> dict[int, Meaning]:
        figures = [index for index, sample in columns.items() if is_figure(sample[0])]
        headings, guessed = self._reading.headings, {}
        for index, sample in columns.items():
            if self._holds_names(index):
                meaning = Meaning("character")
            elif index not in figures:
                meaning = Meaning("date" if is_date(sample[0]) else "note")
            elif len(near := self._vocabulary.characters_like(headings[index])) == 1:
                meaning = Meaning("xp", name=near[0])
            else:
                meaning = Meaning("session" if index == 0 and figures[1:] else "xp")
            if meaning.name or meaning.field not in taken:
                taken.add(meaning.field)
                guessed[index] = meaning
        return guessed

    def _holds_names(self, index: int) -> bool:
        return any(names_characters(text, self._vocabulary) for text in self._reading.sample(index))


def _are_few_words(texts: list[str]) -> bool:
    """As in a column of verdicts or types, and not of notes."""
    count, calls_off = len(set(texts)), any(clues.is_just(t, clues.CALLED_OFF) for t in texts)
    return count < _FEW or (count == _FEW and (count < len(texts) or calls_off))


def are_figures(texts: list[str]) -> bool:
    figures = sum(bool(is_figure(text) or _WORKING.match(text)) for text in texts)
    return 2 * figures >= len(texts) > 0
