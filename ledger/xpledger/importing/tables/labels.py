"""What the words in a row say of it: that it is a total, a heading, or nothing in particular."""

import re
from typing import NamedTuple

from xpledger.importing.rows import CHECKS
from xpledger.importing.tables.accounts import FigureColumn, Owners
from xpledger.importing.tables.body import Body, Column, label_of
from xpledger.importing.tables.cells import is_blank, is_figure
from xpledger.importing.tables.fields import AMOUNTS, OTHER, words
from xpledger.importing.tables.header import ASIDE

#: The fields of a row that states a figure about the others.
STATED = (*CHECKS, "spent", "opening")
SUMMING = re.compile(r"\b(sub ?)?totals?\b|\bsum\b")
#: Found in each label that makes more of a row than its game session or its character does.
_HINT = re.compile(
    r"(?i)total|\bsum\b|balance|available|remaining|start|opening|initial|forward|carried"
    r"|^\W*(spent|bought|buy|purchase)"
)
_SESSION = re.compile(r"\b(?:(?:game )?session|s) ?\d+\b")


class Label(NamedTuple):
    text: str = ""
    #: What the text says, if it is one of the usual words.
    field: str = ""


class Labels:
    def __init__(self, body: Body, columns: list[FigureColumn], owners: Column[Owners]) -> None:
        self._body, self._owners, header = body, owners, body.header
        self._figures = [column.index for column in columns]
        #: Any other column may hold a label, but for those of a lookup table.
        others = sorted({*range(len(header.cells))} - {*self._figures})
        self._texts = [index for index in others if header.meanings.get(index) != ASIDE]
        has_places = header.has("session", "date")
        hinted = header.columns("session", "note", "type") if has_places else self._texts
        #: Whatever such a column holds, it says that the row is spending.
        self._purposes = [
            i for i in self._texts if words(header.cells[i]) in ("spent on", "bought")
        ]
        self._hints: list[Column[object]] = [
            body.column(index, bool if index in self._purposes else _HINT.search)
            for index in hinted
        ]
        texts, rows = (
            max((len(header.sample(index)) for index in indexes), default=0)
            for indexes in (self._texts, self._figures)
        )
        #: Whether an ordinary row says when or what it was.
        self.are_usual = has_places or (not header.has("character") and 2 * texts > rows)

    def has_hint(self, cells: list[str]) -> bool:
        for column in self._hints:  # noqa: SIM110 (a generator is too slow for every row)
            if column[cells[column.index]]:
                return True
        return False

    def of(self, cells: list[str], is_placed: bool) -> Label:
        """A label that stands in a column of figures is taken out of it."""
        body, found = self._body, Label()
        if body.said:
            return Label(label_of(cells), body.said if body.said in (*CHECKS, "opening") else "")
        usual = (*CHECKS, "opening") if is_placed else (*STATED, OTHER, "level")
        for index in (*self._texts, *self._figures):
            text = cells[index]
            is_name = index == self._owners.index and self._owners.peek(cells)
            if is_blank(text) or is_name or is_figure(text):
                continue
            meaning = body.glossary.of(text) or body.glossary.of(_SESSION.sub("", words(text)))
            field = meaning.field if meaning else ""
            # A Type column says "Spent" of an ordinary row.
            if field in usual and (field, index) != ("spent", body.index("type")):
                cells[index] = "" if index in self._figures else text
                return Label(text, field)
            if index in self._purposes:
                found = Label(f"Spent on {text}")
            elif index in self._texts and (not found.text or SUMMING.search(words(text))):
                found = Label(text)
        return found

    def is_bare(self, cells: list[str]) -> bool:
        """Whether it lacks the label that other rows have."""
        beside = (cells[index] for index in self._texts if index != self._owners.index)
        return self.are_usual and all(map(is_blank, beside))

    def is_heading(self, cells: list[str], label: Label, *, is_first: bool) -> bool:
        """Or a grid's row of levels, or of players."""
        body, texts = self._body, [cells[index] for index in self._figures]
        if label.field in (OTHER, "level") and body.header.layout == "wide grid":
            return True
        if any(map(str.isdigit, "".join(texts))) or not is_blank(cells[body.index("skill")]):
            return False
        meaning = body.glossary.of(label.text)
        if all(map(is_blank, texts)):
            is_session = not (meaning or is_blank(cells[body.index("session")]))
            return bool(label.text) and not is_session and not label.field
        # Words under the characters' names, but not the header of another table.
        is_described = bool(meaning and meaning.field not in AMOUNTS)
        is_subtitle = is_first and not (label.text or body.header.has("character"))
        return (is_described or is_subtitle) and not any(map(body.glossary.of, texts))
