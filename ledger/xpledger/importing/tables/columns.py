"""Settling which columns a table's layout can use, and telling the referee of them."""

from collections import Counter
from collections.abc import Iterable

from xpledger import names
from xpledger.errors import InputError
from xpledger.importing.choices import AND, IGNORED, Way, leaving_out
from xpledger.importing.outcome import Choice, ColumnUse, Layout
from xpledger.importing.problems import Problems
from xpledger.importing.rows import BALANCE, TOTAL
from xpledger.importing.tables.cells import is_figure
from xpledger.importing.tables.fields import AMOUNTS, OTHER, PARTY, Glossary, Meaning, words
from xpledger.importing.tables.header import ASIDE, Header
from xpledger.rules.currencies import XP
from xpledger.text import listed

_WHEN = ("session", "date", "title", "note", "type")
_TEXTS: dict[Layout | None, tuple[str, ...]] = {
    "roster": ("character", "psa", "skills", "player", "race", "note"),
    "long log": ("character", *_WHEN, "skill", "level"),
    "character's log": (*_WHEN, "skill", "level"),
    "wide grid": _WHEN,
    None: ("character", *_WHEN, "skill", "level", "psa", "skills", "player", "race"),
}
_MAY_REPEAT = ("note", "bonus", "skills", OTHER, IGNORED)
_MOST_CHARACTERS = 30
_SAMPLE = 5


class Columns:
    def __init__(self, header: Header, glossary: Glossary, problems: Problems) -> None:
        self._header, self._glossary, self._problems = header, glossary, problems
        self._sheet = f"{header.table.sheet}:" * problems.names_sheets
        self._titles = Counter(names.key(cell) for cell in header.cells if cell)

    def qualified(self, name: str) -> str:
        return self._sheet + name

    def reference(self, index: int) -> str:
        """Its header, unless that could be taken for something else."""
        header, title = self._header, self._header.cells[index]
        is_plain = title.replace(" ", "").isalnum() and len(title) <= 30 and len(header.lines) == 1
        is_own = is_plain and self._titles[names.key(title)] == 1
        return self.qualified(title if is_own else header.table.column_name(index))

    def settle(self) -> None:
        """Afterwards every meaning is one that the layout uses, and is given once."""
        header = self._header
        if header.layout == "wide grid":
            self._share_out()
        awarded = {header.meanings[index] for index in header.columns("awarded")}
        for index, meaning in sorted(header.meanings.items()):
            if index in header.said:
                header.said[index].is_used = True
            if settled := self._settled(index, meaning, awarded):
                header.meanings[index] = settled
            elif index in header.said:
                told = self._glossary.choice(meaning).meaning
                message = f"This table is a {header.layout}, which has no use for: {told}."
                way = leaving_out(header.said[index].reference)
                self._add(index, InputError("usage", message), way)
                header.meanings[index] = Meaning(IGNORED)
            elif meaning.field in (*AMOUNTS, "rating", "score"):
                del header.meanings[index]
            else:
                header.meanings[index] = Meaning(OTHER)
        self._refuse_doubles()

    def _share_out(self) -> None:
        """In "Ana, Spent, Bo, Spent", a header that repeats is the last named character's."""
        header, owner = self._header, ""
        uses = Counter(header.meanings.values())
        for index in header.columns(*AMOUNTS):
            meaning = header.meanings[index]
            owner = meaning.name or owner
            if uses[meaning] > 1 and index not in header.said:
                header.meanings[index] = meaning._replace(name=owner)

    def _settled(self, index: int, meaning: Meaning, awarded: set[Meaning]) -> Meaning | None:
        header, (field, _, name) = self._header, meaning
        is_roster, is_said = header.layout == "roster", index in header.said
        if field in (OTHER, IGNORED):
            return meaning
        if field in ("rating", "score"):
            return meaning if is_roster else None
        if field in AMOUNTS:
            if is_roster:
                return None if name or field == "refund" else meaning
            if bool(name) != (header.layout == "wide grid"):
                return meaning if field == TOTAL and not name else None
            # Beside a column of awards, a plain XP column can only be some sum of them.
            is_sum = field == "xp" and meaning._replace(field="awarded") in awarded
            return meaning._replace(field=TOTAL) if is_sum and not is_said else meaning
        if field in ("skill", "skills"):
            field = "skills" if is_roster else "skill"
        if field == "level" and not header.has("skill", "skills"):
            return None
        # Beside a Character column, a Name column is the player's or the evening's.
        is_name = words(header.cells[index]) == "name" and not is_said
        if field == "character" and is_name and len(header.columns("character")) > 1:
            return None
        return meaning._replace(field=field) if field in _TEXTS[header.layout] else None

    def _refuse_doubles(self) -> None:
        header = self._header
        alike: dict[Meaning, list[int]] = {}
        for index, meaning in sorted(header.meanings.items()):
            adds_up = index in header.said and meaning.field in AMOUNTS
            if meaning.field not in _MAY_REPEAT and not adds_up:
                for name in meaning.name.split("/") if meaning.field == "score" else [meaning.name]:
                    alike.setdefault(meaning._replace(name=name), []).append(index)
        for meaning, (first, *others) in alike.items():
            if others:
                named = [f'{header.table.column_name(i)} ("{header.title(i)}")' for i in others]
                told = self._glossary.choice(meaning).meaning
                message = f"This and {listed(named)} could each be: {told}."
                ways = [
                    Way(f"To use the {which} one", IGNORED, self.reference(index))
                    for which, rest in (("first", others), ("last", [first, *others[:-1]]))
                    for index in rest
                ]
                self._add(first, InputError("ambiguous-column", message), *ways)
                header.meanings |= dict.fromkeys(others, Meaning(IGNORED))

    def _add(self, index: int, error: InputError, *ways: Way) -> None:
        header = self._header
        cell = header.table.cell(max(header.lines, default=1), index)
        self._problems.add(cell, error, *ways)

    def ways(self, index: int) -> list[Way]:
        """The likely meanings of a column of figures that nothing accounts for."""
        header, glossary = self._header, self._glossary
        title = header.title(index) or header.table.column_name(index)
        if header.layout == "wide grid":
            free = [Meaning("xp", name=who) for who in glossary.vocabulary.characters_like(title)]
            free = [each for each in free if each not in header.meanings.values()]
            if len(free) == 1:
                words = "If these are the characters' columns"
                ways = [Way(words, glossary.choice(free[0]).field, self.reference(index))]
                return [*ways, leaving_out(self.reference(index))]
            likely = [*free, Meaning("xp", name=PARTY), Meaning(TOTAL)]
        elif header.layout == "roster":
            likely = [Meaning("bonus" if header.has(*AMOUNTS) else "opening"), Meaning("spent")]
        else:
            likely = [Meaning("bonus"), Meaning("spent"), Meaning(BALANCE)]
        ways = []
        for meaning in likely:
            choice = glossary.choice(meaning)
            # A column that is mapped takes the place of those with its meaning, so name them too.
            same = [i for i, each in header.meanings.items() if each == meaning]
            same *= meaning.field == "spent" and not header.maps("spent")
            references = AND.join(map(self.reference, [*same, index]))
            ways.append(Way(f'If "{title}" is {choice.meaning}', choice.field, references))
        return [*ways, leaving_out(self.reference(index))]

    def uses(self, filled: Iterable[int] = ()) -> list[ColumnUse]:
        """Every column that has a header, a meaning or any content."""
        header = self._header
        texts, figures = self._choices()
        uses = []
        for index, title in enumerate(header.cells):
            meaning, sample = header.meanings.get(index), header.sample(index)
            if title or sample or index in filled or index in header.said:
                choice = self._told(meaning) if meaning and meaning.field != IGNORED else None
                uses.append(
                    ColumnUse(
                        header.table.column_name(index),
                        title,
                        choice.meaning if choice else None,
                        choice.field if choice else None,
                        self.reference(index),
                        [text[:60] for text in sample[:_SAMPLE]],
                        figures + texts if any(map(is_figure, sample)) or not sample else texts,
                    )
                )
        return uses

    def _told(self, meaning: Meaning) -> Choice:
        if meaning == ASIDE:
            return Choice(OTHER, "a lookup table")
        choice = self._glossary.choice(meaning)
        if self._header.layout == "roster" and meaning.field in AMOUNTS:
            plain = choice.meaning.removesuffix(", which is checked")
            return Choice(choice.field, plain.removesuffix(" awarded (+) or spent (-)"))
        return choice

    def _choices(self) -> tuple[list[Choice], list[Choice]]:
        """For any column, and for one of figures."""
        layout, vocabulary = self._header.layout, self._glossary.vocabulary
        figures = [Meaning(field) for field in AMOUNTS]
        figures += [Meaning("xp", each) for each in vocabulary.rules.all_currencies if each != XP]
        if layout in ("wide grid", None):
            everyone = [PARTY, *sorted(vocabulary.characters)[:_MOST_CHARACTERS]]
            figures = [Meaning(TOTAL)] if layout else figures
            figures += [Meaning("xp", name=who) for who in everyone]
        fields = (each for each in _TEXTS[layout] if each != "level" or self._header.has("skill"))
        texts = [self._told(Meaning(field)) for field in (*fields, OTHER)]
        usable = (each for each in figures if (layout, each.field) != ("roster", "refund"))
        return texts, list(map(self._told, usable))
