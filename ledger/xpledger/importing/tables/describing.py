"""A reading in the referee's words, with the other meanings that each part could be given."""

from xpledger.importing.outcome import Choice, ColumnUse, Layout, TableReading
from xpledger.importing.questions import IGNORED
from xpledger.importing.rows import BALANCE, CHECKS, TOTAL
from xpledger.importing.tables.cells import is_figure
from xpledger.importing.tables.glossary import Glossary
from xpledger.importing.tables.meanings import (
    ACROSS,
    AMOUNTS,
    ASIDE,
    CONDITIONS,
    COUNTED,
    EACH,
    LEFT_OUT,
    OTHER,
    PARTY,
    Meaning,
)
from xpledger.importing.tables.reading import Reading
from xpledger.rules.currencies import XP

_OF_LOGS = ("session", "date", "title", "note", "type", "currency", "absent", *CONDITIONS)
#: The columns of words that each layout has a use for.
TEXT_FIELDS: dict[Layout | None, tuple[str, ...]] = {
    "roster": ("character", "psa", "skills", "player", "race", "note"),
    "long log": ("character", *_OF_LOGS, "skill", "level"),
    "character's log": (*_OF_LOGS, "skill", "level"),
    "wide grid": _OF_LOGS,
    None: ("character", *_OF_LOGS, "skill", "level", "psa", "skills", "player", "race"),
}
ROW_FIELDS = (COUNTED, "awarded", "spent", "refund", "deducted", "opening", TOTAL, BALANCE, OTHER)
_MOST_CHARACTERS = 30
_SAMPLE = 5


def described(reading: Reading, glossary: Glossary) -> TableReading:
    table, owner = reading.table, "everyone" if reading.owner == PARTY else reading.owner
    texts, figures = _choices(reading, glossary)
    columns, unrecorded = [], (IGNORED, OTHER, *(() if reading.layout == "roster" else CHECKS))
    for index, heading in enumerate(reading.headings):
        meaning, sample = reading.meanings.get(index, LEFT_OUT), reading.sample(index)
        if heading or sample or index in reading.said:
            choice = None if meaning == LEFT_OUT else _told(meaning, reading, glossary)
            columns.append(
                ColumnUse(
                    table.column_name(index),
                    heading,
                    choice.meaning if choice else None,
                    choice.field if choice else None,
                    reading.column_reference(index),
                    [text[:60] for text in sample[:_SAMPLE]],
                    figures + texts if any(map(is_figure, sample)) or not sample else texts,
                    is_recorded=meaning.field not in unrecorded,
                )
            )
    return TableReading(
        table.sheet or None,
        table.form,
        reading.layout,
        owner or None,
        columns,
        reference=reading.reference,
        choices=[glossary.choice(Meaning(field)) for field in (COUNTED, "spent")],
        name=reading.name,
    )


def _told(meaning: Meaning, reading: Reading, glossary: Glossary) -> Choice:
    if meaning == ASIDE:
        return Choice(OTHER, "a lookup table")
    choice = glossary.choice(meaning)
    if reading.layout == "roster" and meaning.field in AMOUNTS:
        plain = choice.meaning.removesuffix(", which is checked")
        return Choice(choice.field, plain.removesuffix(" awarded (+) or spent (-)"))
    return choice


def _choices(reading: Reading, glossary: Glossary) -> tuple[list[Choice], list[Choice]]:
    """For any column, and for one of figures."""
    layout, vocabulary = reading.layout, glossary.vocabulary
    unusable = (EACH, "refund", "deducted") if layout == "roster" else (EACH,)
    figures = [Meaning(field) for field in AMOUNTS if field not in unusable]
    figures += [Meaning("xp", each) for each in vocabulary.rules.all_currencies if each != XP]
    everyone = [PARTY, *sorted(vocabulary.characters)[:_MOST_CHARACTERS]]
    owned = [Meaning("xp", name=who) for who in everyone]
    fields = [each for each in TEXT_FIELDS[layout] if each != "level" or reading.has("skill")]
    if layout == "wide grid":
        figures = [Meaning(TOTAL), Meaning(EACH), *owned]
    elif layout is None:
        figures, fields = figures + owned, [*fields, ACROSS]
    elif layout == "character's log" and not reading.owner:
        figures, fields = [*figures, owned[0]], ["character", *fields]
    texts = [_told(Meaning(field), reading, glossary) for field in (*fields, OTHER)]
    return texts, [_told(meaning, reading, glossary) for meaning in figures]
