"""What to tell the referee of a table that cannot be read as it stands."""

from collections.abc import Iterator

from xpledger import names
from xpledger.errors import InputError
from xpledger.importing.choices import Way, leaving_out
from xpledger.importing.outcome import TableReading
from xpledger.importing.rows import Cell
from xpledger.importing.tables.body import Context
from xpledger.importing.tables.cells import is_figure
from xpledger.importing.tables.columns import Columns
from xpledger.importing.tables.dates import is_date
from xpledger.importing.tables.fields import AMOUNTS, Glossary
from xpledger.importing.tables.header import ASIDE, Header
from xpledger.importing.vocabulary import ROSTER_FIRST, Vocabulary, adding
from xpledger.suggestions import Blank, Suggestion, retry
from xpledger.text import listed

_LAYOUTS = (
    "A roster or a log needs a column of names and a column of figures. A grid needs a column "
    "for each character, so import the roster first."
)
_MOST_GUESSED = 20


def leave_unread(header: Header, context: Context, *, is_alone: bool) -> TableReading:
    """It is a problem, if the table is a log of nobody's or seems to matter."""
    table, problems = header.table, context.problems
    has_sheets = problems.names_sheets
    # Of several tables on one sheet, each is known by its first row.
    cell = Cell(table.sheet, 0 if is_alone or has_sheets or not table.top else table.top[0][0], "")
    leave = [leaving_out(f"{table.sheet}:")] if has_sheets else []
    if header.layout:
        problems.add(cell, _whose(header, context, has_sheets), *leave)
    elif not is_alone and _matters(header, context.glossary):
        message = "There are figures here, under no header that is understood."
        alone = [retry(f'To see what is wrong with "{table.sheet}"', sheet=table.sheet)]
        problems.add(cell, InputError("no-header", message), *leave, *alone * has_sheets)
    columns = Columns(header, context.glossary, problems).uses()
    return TableReading(table.sheet or None, table.form, None, columns=columns)


def _matters(header: Header, glossary: Glossary) -> bool:
    """Whether a sheet has figures, and speaks of a character or of what they earn."""
    rows = [cells for _, cells in header.table.top]
    texts = [c for cells in rows for i, c in enumerate(cells) if header.meanings.get(i) != ASIDE]
    meanings = filter(None, map(glossary.of, [header.table.sheet, *texts]))
    speaks = any(
        each.field in ("session", "character", *AMOUNTS) and each.field != "spent"
        for each in meanings
    )
    return speaks and any(map(is_figure, texts))


def _whose(header: Header, context: Context, has_sheets: bool) -> InputError:
    """Of a log that has no column of names."""
    vocabulary, sheet = context.glossary.vocabulary, header.table.sheet
    ways: list[Suggestion] = []
    for index in range(len(header.cells)):
        if index not in header.said and _holds_names(header.sample(index), vocabulary):
            column = header.table.column_name(index)
            way = Way("", "character", f"{sheet}:{column}" if has_sheets else column)
            ways.append(context.choices.taking(f"If column {column} has the names", [way]))
    stem = context.problems.file.rpartition(".")[0].replace("-", " ")
    likely = vocabulary.characters_like(sheet) or vocabulary.mentioned(stem)
    likely = likely or vocabulary.characters * (len(vocabulary.characters) == 1)
    only = {"sheet": sheet} if has_sheets else {}
    ways += [retry(f"If it is the log of {who}", character=who, **only) for who in likely]
    if has_sheets and not ways:
        ways.append(adding(sheet))
    if vocabulary.characters and not likely:
        ways += [retry("To say whose it is", character=Blank.NAME, **only)] * (
            has_sheets or not ways
        )
    hint = "" if vocabulary.characters else ROSTER_FIRST
    return InputError("no-character", "Nothing says whose log this is.", hint, *ways)


def _holds_names(sample: list[str], vocabulary: Vocabulary) -> bool:
    return any(vocabulary.who(text.split(",")[0]) for text in sample)


def not_understood(headers: list[Header], context: Context) -> InputError:
    file = context.problems.file
    header = max(headers, key=lambda each: sum(map(bool, each.cells)), default=None)
    if not header or not any(header.cells):
        for each in headers[:1]:
            next(filter(lambda line: any(line[1]), each.table.rows()), None)  # Raises the cause.
        return InputError("no-header", f"{file} has nothing in its first rows.")
    for saying, text in context.said.of(header.table):
        if saying not in header.said.values() and header.table.locate(text) == (None, None):
            return names.unknown(text, "column", [cell for cell in header.cells if cell])
    seen = listed([f'"{cell[:40]}"' for cell in header.cells if cell])
    where = f'sheet "{header.table.sheet}"' if header.table.sheet else "it"
    message = f"No header in {file} is understood: {where} has {seen}."
    ways = list(_guesses(header, context.glossary))
    fields = {way.field for way in ways} | {each.field for each in header.meanings.values()}
    if {"character", "xp"} <= fields or (
        fields & {*context.glossary.vocabulary.characters} and ways
    ):
        told = listed([f"{way.reference} is {way.words}" for way in ways])
        guess = context.choices.taking(f"If {told}", ways)
    else:
        guess = retry("To name the columns", map={"character": Blank.COLUMN, "xp": Blank.COLUMN})
    return InputError("no-header", message, _LAYOUTS, guess)


def _guesses(header: Header, glossary: Glossary) -> Iterator[Way]:
    """A field for each column, by what it holds. It is only ever offered."""
    vocabulary = glossary.vocabulary
    is_headless = any(map(is_figure, header.cells))
    columns = {
        index: sample
        for index in range(min(len(header.cells), _MOST_GUESSED))
        if (sample := header.sample(index) or [header.cells[index]] * is_headless)
    }
    figures = [index for index, sample in columns.items() if is_figure(sample[0])]
    named = [index for index, sample in columns.items() if _holds_names(sample, vocabulary)]
    taken = set() if is_headless else {each.field for each in header.meanings.values()}
    for index, sample in columns.items():
        if index in header.said or (index in header.meanings and not is_headless):
            continue
        if index in named:
            field, told = "character", "the character"
        elif is_date(sample[0]):
            field, told = "date", "the date"
        elif index not in figures:
            field, told = "note", "the note"
        elif named:
            is_first = index < named[0] and len(figures) > 1
            field, told = ("session", "the game session") if is_first else ("xp", "the amount")
        elif len(like := vocabulary.characters_like(header.cells[index])) == 1:
            field = told = like[0]
        else:
            continue
        if field not in taken:
            taken.add(field)
            yield Way(told, field, header.table.column_name(index))
