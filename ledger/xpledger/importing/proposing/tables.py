"""What a whole table is: whether it counts, whose it is, and whether it earns or spends."""

import re
from collections import Counter
from collections.abc import Iterable

from xpledger import names
from xpledger.errors import InputError
from xpledger.importing.context import Context
from xpledger.importing.overrides import digest
from xpledger.importing.proposing import clues
from xpledger.importing.proposing.column_answers import ColumnAnswers
from xpledger.importing.questions import IGNORED, Answer, leaving_out, mapping, setting
from xpledger.importing.rows import TOTAL, Cell
from xpledger.importing.tables.cells import is_figure, session_or_none
from xpledger.importing.tables.fields import AMOUNTS, CHANGES, COUNTED, PARTY, Glossary, Meaning
from xpledger.importing.tables.owners import names_characters
from xpledger.importing.tables.reading import ASIDE, Reading
from xpledger.importing.tables.references import References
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
    def __init__(self, readings: list[Reading], glossary: Glossary, context: Context) -> None:
        self._glossary, self._context = glossary, context
        self._vocabulary, self._problems = context.vocabulary, context.problems
        #: What the referee has said of each table.
        self.said: dict[Reading, Meaning] = {}
        ranks = Counter[tuple[str, str]]()
        for reading in readings:
            title = digest(*map(names.key, reading.titles[-1:] * bool(reading.number)))
            ranks[reading.table.sheet, title] += 1
            self._look_up(reading, f"{title}-{ranks[reading.table.sheet, title]}")

    def _look_up(self, reading: Reading, key: str) -> None:
        overrides, references = self._context.overrides, self._references(reading)
        titles = reading.titles * bool(reading.number)
        places = {"", key, names.key(references.place), *map(names.key, titles)}
        found = [o for o in overrides.of(reading.table, "table") if names.key(o.place) in places]
        for override in found:
            override.is_used = True
        if found and (meaning := self._glossary.of_key(found[-1].field)):
            # A sheet that is left out stays so, whatever is put on it.
            key *= bool(found[-1].place) or meaning.field != IGNORED
            overrides.use(found[-1], "table", key, references.table, reading.table.sheet)
            self.said[reading], reading.is_confirmed = meaning, True

    def is_left_out(self, reading: Reading) -> bool:
        return self.said.get(reading) == Meaning(IGNORED)

    def role_of_list(self, reading: Reading) -> str:
        """Of names and figures beside a log: whether they are known to start it or sum it up."""
        if said := self.said.get(reading):
            return said.field if said.field in (TOTAL, "opening") else ""
        titles = set(map(names.key, self._titles(reading)))
        return TOTAL if titles & {*_SUMMARY_NAMES} else "xp" if titles & {*_ROSTER_NAMES} else ""

    def settle_roster(self, reading: Reading) -> None:
        """One of several."""
        if not (reading in self.said or self.role_of_list(reading)):
            name, place = self._named(reading)
            answers = [
                mapping(f"If {name} holds characters", COUNTED, place),
                leaving_out(name, place),
            ]
            if clues.speaks_of(" ".join(self._titles(reading)), "unreal"):
                answers.reverse()
            self._ask(reading, "ambiguous-table", "It is one of several rosters.", *answers)

    def settle_log(self, reading: Reading, *, is_alone: bool, is_list: bool) -> bool:
        """False if nothing says whose it is."""
        titles, said = self._titles(reading), self.said.get(reading)
        exact = {title: meaning for title in titles if (meaning := self._exactly(title))}
        # What the referee says of earning or spending takes the place of what a title says.
        is_overruled = said is not None and said.field in ("awarded", "spent")
        for meaning in exact.values():
            self._apply(
                meaning._replace(field="xp")
                if is_overruled and meaning.field in CHANGES
                else meaning,
                reading,
            )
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
        choices = self._context.choices
        if choices.character and (not reading.owner or (is_alone and reading not in self.said)):
            reading.owner = self._vocabulary.typed(choices.character)
        reading.owner = reading.owner or choices.subject or ""
        return bool(reading.owner)

    def _likeliest(self, reading: Reading, titles: list[str]) -> str:
        """By the words of the titles that are not wholly known, and of a lone table's file."""
        if clues.speaks_of(" ".join(titles), "unreal"):
            return IGNORED
        is_whole_file = not (reading.table.sheet or reading.number)
        said = " ".join([*titles, self._problems.file.replace("_", " ") * is_whole_file])
        plain = reading.columns("xp")
        is_signed = reading.has("spent", "type") or any(
            text.startswith("-") for index in plain for text in reading.sample(index)
        )
        spends = clues.speaks_of(said, "spending", "costs") and not clues.speaks_of(said, "earning")
        if spends and plain and not is_signed:
            return "spent"
        named = self._glossary.currencies_in(said)
        headings = (reading.headings[index] for index in reading.columns(*CHANGES))
        if (
            len(named) == 1
            and XP not in named
            and not all(map(self._glossary.currencies_in, headings))
        ):
            return self._glossary.choice(Meaning("xp", named.pop())).field
        return COUNTED

    def _ask_what(self, reading: Reading, likeliest: str, *, is_alone: bool, is_list: bool) -> None:
        name, place = self._named(reading)
        answers = {COUNTED: mapping(f"If {name} counts as written", COUNTED, place)}
        if reading.has("xp"):
            answers["spent"] = mapping(f"If {name} holds spending", "spent", place)
        if is_list:
            answers[TOTAL] = mapping(f"If {name} sums up the log", TOTAL, place)
            answers["opening"] = mapping(f"If {name} is what they began with", "opening", place)
        if not is_alone:
            answers[IGNORED] = leaving_out(name, place)
        first = answers.pop(likeliest, None) or mapping(
            f"If {name} is in {likeliest}", likeliest, place
        )
        message = "Nothing says whether its figures are earned, spent or something else."
        self._ask(reading, "ambiguous-table", message, first, *answers.values())

    def _ask_whose(self, reading: Reading, is_alone: bool) -> None:
        vocabulary, references = self._vocabulary, self._references(reading)
        (name, place), message = self._named(reading), "Nothing says whose log this is."
        leave = [leaving_out(name, place)] * (not is_alone)
        if not vocabulary.characters:
            error = InputError("no-character", message, ROSTER_FIRST)
            self._problems.add(self._cell(reading), error, *leave)
            return
        answers = [
            mapping(f"If {references.column(i)} has the names", "character", references.column(i))
            for i, heading in enumerate(reading.headings)
            if i not in reading.said
            and not clues.speaks_of(heading, "absent")
            and any(names_characters(text, vocabulary) for text in reading.sample(i))
            and reading.meanings.get(i, ASIDE).field != "note"
        ]
        titles = [*self._titles(reading), self._problems.file.rpartition(".")[0].replace("-", " ")]
        likely = [who for title in titles for who in vocabulary.mentioned(title)]
        likely += vocabulary.characters_like(reading.table.sheet) if reading.table.sheet else []
        is_few = len(vocabulary.characters) <= _FEW_CHARACTERS
        for who in dict.fromkeys([*likely, PARTY, *sorted(vocabulary.characters) * is_few]):
            if who == PARTY:
                answers += leave * (not likely)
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
        name, place = self._named(reading)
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
        for override in self._context.overrides.unused():
            if reading.table.locate(override.place) == (None, None):
                raise names.unknown(override.place, "column", headings)
        seen = listed([f'"{heading[:40]}"' for heading in headings])
        where = f'sheet "{reading.table.sheet}"' if reading.table.sheet else "it"
        message = f"No header in {file} is understood: {where} has {seen}."
        if not (guesses := self._guesses(reading)):
            blank = {"character": Blank.COLUMN, "xp": Blank.COLUMN}
            raise InputError(
                "no-header", message, _LAYOUTS, retry("To name the columns", map=blank)
            )
        self._problems.ask(Cell("", 0, ""), "no-header", message, *guesses)

    def _guesses(self, reading: Reading) -> list[Answer]:
        choices, sheet = self._context.choices, reading.table.sheet
        is_owned = bool(choices.character or choices.subject or self._vocabulary.mentioned(sheet))
        answers = ColumnAnswers(reading, self._references(reading), self._glossary)
        guesses = answers.for_whole_table(is_one_character_s=is_owned)
        return guesses * bool(self._vocabulary.characters)

    def _references(self, reading: Reading) -> References:
        return References(reading, has_sheets=self._problems.names_sheets)

    def _named(self, reading: Reading) -> tuple[str, str]:
        references = self._references(reading)
        return references.name, references.table

    def _cell(self, reading: Reading) -> Cell:
        return Cell(reading.table.sheet, reading.first_line * bool(reading.number), "")

    def _ask(self, reading: Reading, code: str, message: str, *answers: Answer) -> None:
        self._problems.ask(self._cell(reading), code, message, *answers)
