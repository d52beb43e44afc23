"""A column whose heading says nothing is known if its cells are wholly dates or known words."""

import re
from itertools import pairwise

from xpledger.importing.rows import TOTAL
from xpledger.importing.tables.cells import BETWEEN_SKILLS, is_figure, levelled, session_or_none
from xpledger.importing.tables.dates import is_date
from xpledger.importing.tables.glossary import Glossary, words
from xpledger.importing.tables.meanings import AMOUNTS, OTHER, Meaning
from xpledger.importing.tables.reading import Reading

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


def know_by_content(reading: Reading, glossary: Glossary) -> None:
    for index in range(len(reading.headings)):
        meaning = reading.meanings.get(index)
        is_open = meaning is None or meaning.field in ("session", "xp", "type")
        if is_open and index not in reading.said and (field := _field_of(reading, index, glossary)):
            reading.meanings[index] = Meaning(field)


def find_trait_lists(roster: Reading, glossary: Glossary) -> None:
    """A column that is named for a group, such as Disciplines, and holds "Potence 2, Auspex 1"."""
    vocabulary = glossary.vocabulary
    groups = {*map(words, vocabulary.rules.groups)}
    for index, title in enumerate(roster.headings):
        if index not in roster.meanings and words(title) in groups:
            parts = (part for text in roster.sample(index) for part in BETWEEN_SKILLS.split(text))
            if any(vocabulary.listed_skill(levelled(part)[0]) for part in parts):
                roster.meanings[index] = Meaning("skills")


def _field_of(reading: Reading, index: int, glossary: Glossary) -> str:
    headed = reading.meanings.get(index, Meaning("")).field
    texts = [text for text in reading.sample(index) if not glossary.is_label(text)]
    if not texts or (headed == "xp" and any(map(is_figure, texts))):
        return ""
    if headed != "session" and reading.layout != "wide grid":
        typed = [glossary.of_type(text) for text in texts]
        if all(each and each.field == "xp" for each in typed) and not reading.has("currency"):
            return "currency"
        says_spent = any(each and each.field == "spent" for each in typed)
        if ({*texts} == {"+"} or (all(typed) and says_spent)) and not reading.has("type"):
            return "type"
    plain = [text for text in texts if not glossary.of(text)]
    return _field_of_labels(reading, index, plain) if plain and headed in ("", "session") else ""


def _field_of_labels(reading: Reading, index: int, texts: list[str]) -> str:
    """Of a column that is called Session, or that has no meaning."""
    heading, is_sessions = reading.headings[index], index in reading.meanings
    with_digits = [text for text in texts if any(map(str.isdigit, text))]
    if 2 * sum(map(is_date, with_digits)) > len(with_digits) and is_date(with_digits[0]):
        return "" if reading.has("date") else "date"
    labels = [label for label in map(session_or_none, texts) if label]
    numbers = [label.number for label in labels if label.number is not None]
    if is_sessions:
        return "note" if len(labels) == len(texts) and not numbers else ""
    is_in_front = index < min(reading.columns(*AMOUNTS), default=0)
    counts_up = {abs(b - a) for a, b in pairwise(numbers)} <= {1} or reading.table.is_turned
    is_numbering = (
        any(label.is_explicit for label in labels)
        or words(heading) in _EVENINGS
        or (counts_up and not heading and reading.layout == "wide grid")
    )
    if numbers and is_numbering and is_in_front and not reading.has("session"):
        return "session"
    # The corner of a grid is often empty, above the labels of its rows.
    is_corner = is_in_front and not heading and reading.layout == "wide grid"
    return "note" if is_corner and not any(map(is_figure, texts)) else ""
