"""What a whole table is: whether it counts, whose it is, and whether it earns or spends."""

import re
from collections import Counter
from collections.abc import Iterable

from xpledger import names
from xpledger.errors import InputError
from xpledger.importing.contents import Contents
from xpledger.importing.places import Place, digest
from xpledger.importing.proposing import clues
from xpledger.importing.proposing.column_answers import ColumnAnswers
from xpledger.importing.questions import IGNORED, Answer, leaving_out, mapping, setting
from xpledger.importing.rows import TOTAL, Cell
from xpledger.importing.tables.cells import is_figure, session_or_none
from xpledger.importing.tables.glossary import Glossary
from xpledger.importing.tables.meanings import AMOUNTS, ASIDE, CHANGES, COUNTED, PARTY, Meaning
from xpledger.importing.tables.owners import names_characters
from xpledger.importing.tables.reading import Reading
from xpledger.importing.vocabulary import ROSTER_FIRST, adding
from xpledger.rules.currencies import XP
from xpledger.suggestions import Blank, retry
from xpledger.text import listed

#: Words that say nothing of a table, as in "Ana's log" and "Log of spending".
_FILLERS = re.compile(r"(?i)\b(logs?|sheet|tracker|ledger|table|of|for|the)\b|['’]s\b|_")
_ROSTER_NAMES = ("party", "roster", "characters", "pcs")
_SUMMARY_NAMES = ("summary", "totals", "overview", "balances")
_LAYOUTS = (
    "A roster or a log needs a column of names and a column of figures. A grid needs a column "
    "for each character, so import the roster first."
)
_FEW_CHARACTERS = 5


class TableProposer:
    def __init__(self, readings: list[Reading], glossary: Glossary, contents: Contents) -> None:
        self._glossary, self._places, self._choices = glossary, contents.places, contents.choices
        self._vocabulary, self._problems = contents.vocabulary, contents.problems
        ranks = Counter[tuple[str, str]]()
        for reading in readings:
            # One of several on a sheet is known by its title, and its rank among those like it.
            table, titles = reading.table, reading.titles if reading.number else []
            title = digest(*map(names.key, titles[-1:]))
            ranks[table.sheet, title] += 1
            called = (reading.where, "", *(titles if reading.number else ["the table"]))
            place = Place(table, "table", f"{title}-{ranks[table.sheet, title]}", called)
            if said := self._places.use(place):
                reading.said_of_table = glossary.of_key(said.field)

    def role_of_list(self, reading: Reading) -> str:
        """Of names and figures beside a log: whether they are known to start it or sum it up."""
        if said := reading.said_of_table:
            return said.field if said.field in (TOTAL, "opening") else ""
        titles = set(map(names.key, self._titles(reading)))
        return TOTAL if titles & {*_SUMMARY_NAMES} else "xp" if titles & {*_ROSTER_NAMES} else ""

    def settle_roster(self, reading: Reading) -> None:
        """One of several."""
        if not (reading.said_of_table or self.role_of_list(reading)):
            name, place = reading.name, reading.reference
            answers = [
                mapping(f"If {name} holds characters", COUNTED, place),
                leaving_out(name, place),
            ]
            if clues.speaks_of(" ".join(self._titles(reading)), clues.UNREAL):
                answers.reverse()
            self._ask(reading, "ambiguous-table", "It is one of several rosters.", *answers)

    def settle_log(self, reading: Reading, *, is_alone: bool, is_list: bool) -> bool:
        """False if nothing says whose it is."""
        titles, said = self._titles(reading), reading.said_of_table
        exact = {title: meaning for title in titles if (meaning := self._exactly(title))}
        # What the referee says of earning or spending takes the place of what a title says.
        is_overruled = said is not None and said.field in ("awarded", "spent")
        for meaning in exact.values():
            is_replaced = is_overruled and meaning.field in CHANGES
            self._apply(meaning._replace(field="xp") if is_replaced else meaning, reading)
        if said:
            self._apply(said, reading)
        if reading.layout == "character's log" and not self._has_owner(reading, is_alone):
            self._ask_whose(reading, is_alone)
            return False
        likeliest = self._likeliest(reading, [title for title in titles if title not in exact])
        if is_alone:
            is_known = likeliest in (COUNTED, IGNORED)
        elif own := reading.titles if reading.number else titles:
            is_known = likeliest == COUNTED and any(title in exact for title in own)
        else:
            is_known = not reading.has("xp")  # Its columns are headed Earned or Spent.
        if not (said or is_known):
            self._ask_what(reading, likeliest, is_alone=is_alone, is_list=is_list)
        return True

    def _titles(self, reading: Reading) -> list[str]:
        return [title for title in (reading.table.sheet, *reading.titles) if title]

    def _exactly(self, title: str) -> Meaning | None:
        """What a title says, if it is wholly known words and a name, or a game session."""
        if (label := session_or_none(title)) and label.is_explicit:
            return Meaning("session", name=str(label.number))
        who = self._vocabulary.who(title)
        meaning = Meaning("xp", name=who) if who else self._glossary.of(_FILLERS.sub(" ", title))
        says_more = meaning and meaning.field in CHANGES and meaning != Meaning("xp")
        return meaning if says_more else None

    def _apply(self, meaning: Meaning, reading: Reading) -> None:
        field, currency, name = meaning
        if field == "session":
            reading.session = None if reading.has("session") else int(name)
            return
        if name and reading.layout == "character's log":
            reading.owner = name
        for index in reading.columns(*AMOUNTS):
            own, heading = reading.meanings[index], reading.headings[index]
            if field in ("spent", "refund", "deducted") and own.field == "xp":
                own = own._replace(field=field)
            if currency != XP and not self._glossary.currencies_in(heading):
                own = own._replace(currency=currency)
            reading.meanings[index] = own

    def _has_owner(self, reading: Reading, is_alone: bool) -> bool:
        choices = self._choices
        if choices.character and (not reading.owner or (is_alone and not reading.said_of_table)):
            reading.owner = self._vocabulary.typed(choices.character)
        reading.owner = reading.owner or choices.subject or ""
        return bool(reading.owner)

    def _likeliest(self, reading: Reading, titles: list[str]) -> str:
        """By the words of the titles that are not wholly known, and of a lone table's file."""
        if clues.speaks_of(" ".join(titles), clues.UNREAL):
            return IGNORED
        is_part = reading.table.sheet or reading.number
        said = " ".join(titles if is_part else [*titles, self._problems.file])
        plain = reading.columns("xp")
        is_signed = reading.has("spent", "type") or any(
            text.startswith("-") for index in plain for text in reading.sample(index)
        )
        spends = clues.speaks_of(said, clues.SPENDING) and not clues.speaks_of(said, clues.EARNING)
        if spends and plain and not is_signed:
            return "spent"
        named = self._glossary.currencies_in(said)
        headings = (reading.headings[index] for index in reading.columns(*CHANGES))
        is_open = not all(map(self._glossary.currencies_in, headings))
        if len(named) == 1 and XP not in named and is_open:
            return self._glossary.choice(Meaning("xp", named.pop())).field
        return COUNTED

    def _ask_what(self, reading: Reading, likeliest: str, *, is_alone: bool, is_list: bool) -> None:
        name, place = reading.name, reading.reference
        answers = {COUNTED: mapping(f"If {name} counts as written", COUNTED, place)}
        if reading.has("xp"):
            answers["spent"] = mapping(f"If {name} holds spending", "spent", place)
        if is_list:
            answers[TOTAL] = mapping(f"If {name} sums up the log", TOTAL, place)
            answers["opening"] = mapping(f"If {name} is what they began with", "opening", place)
        if not is_alone:
            answers[IGNORED] = leaving_out(name, place)
        first = answers.pop(likeliest, mapping(f"If {name} is in {likeliest}", likeliest, place))
        message = "Nothing says whether its figures are earned, spent or something else."
        self._ask(reading, "ambiguous-table", message, first, *answers.values())

    def _ask_whose(self, reading: Reading, is_alone: bool) -> None:
        vocabulary, column = self._vocabulary, reading.column_reference
        name, place, message = reading.name, reading.reference, "Nothing says whose log this is."
        leave = [] if is_alone else [leaving_out(name, place)]
        if not vocabulary.characters:
            error = InputError("no-character", message, ROSTER_FIRST)
            self._problems.add(self._cell(reading), error, *leave)
            return
        answers = [
            mapping(f"If {column(i)} has the names", "character", column(i))
            for i, heading in enumerate(reading.headings)
            if i not in reading.said
            and not clues.speaks_of(heading, clues.ABSENT)
            and any(names_characters(text, vocabulary) for text in reading.sample(i))
            and reading.meanings.get(i, ASIDE).field != "note"
        ]
        titles = [*self._titles(reading), self._problems.file.rpartition(".")[0].replace("-", " ")]
        likely = [who for title in titles for who in vocabulary.mentioned(title)]
        likely += vocabulary.characters_like(reading.table.sheet) if reading.table.sheet else []
        is_few = len(vocabulary.characters) <= _FEW_CHARACTERS
        for who in dict.fromkeys(
            [*likely, PARTY, *(sorted(vocabulary.characters) if is_few else [])]
        ):
            if who == PARTY:
                answers += [] if likely else leave
                answers.append(mapping(f"If {name} is for everyone", "party", place))
            elif is_alone:
                answers.append(setting(f"If it is the log of {who}", character=who))
            else:
                answers.append(mapping(f"If {name} is the log of {who}", who, place))
        self._ask(reading, "no-character", message, *dict.fromkeys([*answers, *leave]))
        if not is_few:
            self._problems.offer(retry("To say whose it is", character=Blank.NAME))
        if reading.table.sheet and not (likely or is_alone):
            self._problems.offer(adding(reading.table.sheet))

    def why_unread(self, reading: Reading) -> str:
        """Of a table with no header that is understood, beside others. Its figures are open."""
        rows = [cells for _, cells in reading.table.top]
        figures = {i for cells in rows for i, cell in enumerate(cells) if is_figure(cell)}
        if all(reading.meanings.get(index) == ASIDE for index in figures):
            return "a lookup table" if figures else "it has no figures"
        name, place = reading.name, reading.reference
        guesses = self._guesses(reading)
        message = "There are figures here, under no header that is understood."
        self._ask(reading, "no-header", message, leaving_out(name, place), *guesses)
        return "no header is understood"

    def refuse_file(self, readings: Iterable[Reading]) -> None:
        """No table in it is understood."""
        file = self._problems.file
        reading = max(readings, key=lambda each: sum(map(bool, each.headings)), default=None)
        if not reading or not any(reading.headings):
            if reading:  # If the first rows cannot be read, this raises the cause.
                next(filter(lambda line: any(line[1]), reading.table.rows()), None)
            raise InputError("no-header", f"{file} has nothing in its first rows.")
        headings = [heading for heading in reading.headings if heading]
        for said in self._places.unused():
            if not reading.table.line_of(said.place):
                raise names.unknown(said.place, "column", headings)
        seen = listed([f'"{heading[:40]}"' for heading in headings])
        where = f'sheet "{reading.table.sheet}"' if reading.table.sheet else "it"
        message = f"No header in {file} is understood: {where} has {seen}."
        if not (guesses := self._guesses(reading)):
            blank = {"character": Blank.COLUMN, "xp": Blank.COLUMN}
            way = retry("To name the columns", map=blank)
            raise InputError("no-header", message, _LAYOUTS, way)
        self._problems.ask(Cell("", 0, ""), "no-header", message, *guesses)

    def _guesses(self, reading: Reading) -> list[Answer]:
        choices, sheet = self._choices, reading.table.sheet
        is_owned = bool(choices.character or choices.subject or self._vocabulary.mentioned(sheet))
        guesses = ColumnAnswers(reading, self._glossary).for_whole_table(is_owned=is_owned)
        return guesses if self._vocabulary.characters else []

    def _cell(self, reading: Reading) -> Cell:
        return Cell(reading.table.sheet, reading.first_line if reading.number else 0, "")

    def _ask(self, reading: Reading, code: str, message: str, *answers: Answer) -> None:
        self._problems.ask(self._cell(reading), code, message, *answers)
