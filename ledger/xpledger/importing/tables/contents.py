"""Where a header is missing or misleading, a column is known by what it holds."""

import re
from itertools import pairwise

from xpledger.importing.rows import TOTAL
from xpledger.importing.tables.cells import BETWEEN_SKILLS, is_figure, levelled, session_or_none
from xpledger.importing.tables.dates import is_date
from xpledger.importing.tables.fields import AMOUNTS, OTHER, Glossary, Meaning, words
from xpledger.importing.tables.header import Header

_LOOKED_UP_BY = {"level", "lvl", "character level", "rank", "tier", "cr", "challenge rating"}
#: Game sessions if they are numbered, but each could also head weekdays or be a character's name.
_EVENINGS = {"night", "game night", "evening"}
_IN_A_LOOKUP = {OTHER, "level", "xp", "spent", TOTAL, "note"}


def is_lookup(columns: list[list[str]], glossary: Glossary) -> bool:
    """Such as the XP for each level: it names nobody, and its figures only rise."""
    if len(columns) < 2 or not _LOOKED_UP_BY & {words(cell) for cell in columns[0]}:
        return False
    for column in columns:
        meanings = [each for each in map(glossary.of, column) if each]
        if any(each.name or each.field not in _IN_A_LOOKUP for each in meanings):
            return False
        figures = [int(re.sub(r"\D", "", cell)) for cell in column if is_figure(cell)]
        could_be_xp = not meanings or any(each.field in AMOUNTS for each in meanings)
        if could_be_xp and column is not columns[0] and figures != sorted(figures):
            return False
    return True


def guess_columns(header: Header, glossary: Glossary) -> None:
    for index, title in enumerate(header.cells):
        meaning = header.meanings.get(index)
        field = meaning.field if meaning else ""
        if index in header.said or field not in ("", "session", "xp"):
            continue
        texts = [text for text in header.sample(index) if text != title]
        plain = [text for text in texts if not glossary.of(text)]
        if field != "session" and _are_types(header, texts, glossary):
            header.meanings[index] = Meaning("type")
        elif plain and field != "xp" and (guessed := _field_of(header, index, plain)):
            header.meanings[index] = Meaning(guessed)
            if guessed == "note" and index > min(header.columns(*AMOUNTS), default=0):
                header.spare.add(index)


def find_trait_lists(roster: Header, glossary: Glossary) -> None:
    """A column that is named for a group, such as Disciplines, and holds "Potence 2, Auspex 1"."""
    vocabulary = glossary.vocabulary
    groups = {*map(words, vocabulary.rules.groups)}
    for index, title in enumerate(roster.cells):
        if index not in roster.meanings and words(title) in groups:
            parts = (part for text in roster.sample(index) for part in BETWEEN_SKILLS.split(text))
            if any(vocabulary.listed_skill(levelled(part)[0]) for part in parts):
                roster.meanings[index] = Meaning("skills")


def _are_types(header: Header, texts: list[str], glossary: Glossary) -> bool:
    # The labels of a grid's rows may say Spent too.
    if header.layout == "wide grid" or any(map(is_figure, texts)) or header.has("type"):
        return False
    fields = [each.field for each in map(glossary.of_type, texts) if each]
    return {*texts} == {"+"} or ("spent" in fields and 2 * len(fields) > len(texts))


def _field_of(header: Header, index: int, texts: list[str]) -> str:
    """Of a column that is called Session, or that has no meaning."""
    is_sessions, is_unnamed = index in header.meanings, not header.cells[index]
    if words(header.cells[index]) in _EVENINGS and not header.has("session"):
        first = session_or_none(texts[0])
        if first and first.number is not None and not any(map(is_date, texts)):
            return "session"
    if is_sessions or is_unnamed:
        if 2 * sum(map(is_date, texts)) > len(texts) and not header.has("date"):
            return "date"
        labels = [label for label in map(session_or_none, texts) if label]
        numbers = [label.number for label in labels if label.number is not None]
        if is_sessions:
            return "note" if len(labels) == len(texts) and not numbers else ""
        counts_up = {abs(b - a) for a, b in pairwise(numbers)} <= {1} or header.table.is_turned
        is_numbering = any(label.is_explicit for label in labels) or (
            counts_up and header.layout == "wide grid"
        )
        is_in_front = index < min(header.columns(*AMOUNTS), default=0)
        if numbers and is_numbering and is_in_front and not header.has("session"):
            return "session"
    is_spare = header.layout != "long log" and not header.has("note")
    return "note" if is_spare and not any(map(is_figure, texts)) else ""
