"""What the figures of one row do: award, spend, refund or buy."""

from collections.abc import Iterator
from operator import itemgetter

from msgspec import Struct

from xpledger.errors import InputError
from xpledger.importing.questions import Answer, mapping
from xpledger.importing.rows import AWARD, PURCHASE, REFUND, RUNNING, SPENDING, size
from xpledger.importing.tables.body import Body
from xpledger.importing.tables.cells import is_blank, is_marked, levelled, shown
from xpledger.importing.tables.fields import CHANGES, EACH, Meaning
from xpledger.importing.tables.figure_columns import FigureColumn, Written, written_in
from xpledger.rules.currencies import XP, Amount

_REMEMBERED = 20_000
_FEW_COLUMNS = 4
_OF_SPENDING = ("spent", "refund")


class Change(Struct):
    column: FigureColumn
    #: As it was written.
    figure: Amount
    kind: str
    amount: Amount
    currency: str
    skill: str = ""
    level: int = 0


class Changes:
    def __init__(self, body: Body, columns: list[FigureColumn]) -> None:
        self._body = body
        self.columns = [column for column in columns if column.is_change]
        #: With a column of what each gets who was there, the characters' columns hold marks.
        self.shared = [column for column in columns if column.field == EACH]
        self._marks = {c: body.column(c.index, is_marked) for c in self.columns if self.shared}
        self.types = body.column(body.index("type"), body.glossary.of_type)
        if body.reading.has("type") and "+" in body.reading.sample(self.types.index):
            self.types |= dict.fromkeys("-−–", Meaning("spent"))
        self.currencies = body.column(body.index("currency"), self._currency)
        self._skills = body.column(body.index("skill"), self._skill)
        self._levels = body.column(body.index("level"), body.figures.level)
        others = [body.index(field) for field in ("type", "currency", "skill", "level")]
        self._key = itemgetter(*(each.index for each in (*self.columns, *self.shared)), *others)
        self._known: dict[tuple[str, ...], list[Change]] = {}
        self._spends_below_zero: dict[FigureColumn, bool] = {}

    def of(self, cells: list[str], said: Meaning | None = None) -> list[Change]:
        """`said` is the row's own meaning. A long log repeats a few rows a great many times."""
        key = self._key(cells)
        if not said and (known := self._known.get(key)):
            return known
        problems = self._body.problems
        before = problems.count
        changes = self._read(cells, said)
        is_plain = problems.count == before and not said
        if is_plain and len(self.columns) <= _FEW_COLUMNS and len(self._known) < _REMEMBERED:
            self._known[key] = changes
        return changes

    def _read(self, cells: list[str], said: Meaning | None) -> list[Change]:
        amounts = written_in(cells, self.shared)
        if self.shared and (amounts or not said):
            return list(self._for_those_marked(cells, amounts, said))
        written = written_in(cells, self.columns)
        changes = [
            self._change(column, figure, cells, said)
            for column, figure in written
            if figure or column.is_running
        ]
        if skill := self._skills.of(cells):
            self._buy(changes, written, *skill, self._levels.of(cells))
        elif any(each.kind == SPENDING for each in changes) and is_blank(cells[self._skills.index]):  # noqa: SIM102
            if level := self._levels.of(cells):
                self._refuse(self._skills.index, f"Level {level} is of no skill.")
        return changes

    def _for_those_marked(
        self, cells: list[str], amounts: list[Written], said: Meaning | None
    ) -> Iterator[Change]:
        present = [column for column, marks in self._marks.items() if marks.of(cells)]
        for shared, figure in amounts:
            if figure and not present:
                self._body.skip(str(figure), "nobody is marked")
            each = self._change(shared, figure, cells, said)
            for column in present if figure else ():
                yield Change(column, 1, each.kind, each.amount, each.currency)

    def _change(
        self, column: FigureColumn, figure: Amount, cells: list[str], said: Meaning | None
    ) -> Change:
        typed = self.types.peek(cells)
        named = [each.currency for each in (said, typed) if each and each.currency != XP]
        currency = named[0] if named else self.currencies.of(cells) or column.currency
        if column.is_running:
            return Change(column, figure, RUNNING, figure, currency)
        is_said = said is not None and said.field in CHANGES and said.field != "xp"
        field = column.field
        if said and is_said:
            field = said.field
        elif typed and typed.field in ("spent", "refund", "deducted") and field != "spent":
            field = typed.field
        is_never_spent = self._body.vocabulary.rules.is_never_spent(currency)
        if field == "deducted" or (figure < 0 and is_never_spent and field not in _OF_SPENDING):
            return Change(column, figure, AWARD, -size(figure), currency)
        if field == "spent":
            is_spent = is_said or figure > 0 or self.spends_below_zero(column, figure)
            kind = SPENDING if is_spent else REFUND
        else:
            kind = REFUND if field == "refund" else AWARD if figure > 0 else SPENDING
        return Change(column, figure, kind, size(figure), currency)

    def spends_below_zero(self, column: FigureColumn, figure: Amount) -> bool:
        """Whether a column writes its spending with a minus, which is then no refund."""
        if column not in self._spends_below_zero:
            rows = self._body.reading.first_rows
            if column.field != "spent":
                rows = [r for r in rows if (self.types.peek(r) or Meaning("")).field == "spent"]
            sample = [each for row in rows if (each := column.cells.peek(row))]
            self._spends_below_zero[column] = sum(sample or [figure]) < 0
        return self._spends_below_zero[column]

    def lacks_its_minus(self, column: FigureColumn, text: str) -> bool:
        figure = column.cells[text]
        is_above_zero = not isinstance(figure, InputError) and (figure or 0) > 0
        return is_above_zero and self.spends_below_zero(column, 1)

    def _buy(
        self,
        changes: list[Change],
        written: list[Written],
        skill: str,
        named_level: int | None,
        level: int | None,
    ) -> None:
        """Turn a row's spending into the purchase that it names."""
        paid = [each for each in changes if each.kind in (SPENDING, REFUND)]
        if not paid and (free := [column for column, figure in written if not figure]):
            changes += (paid := [Change(free[0], 0, SPENDING, 0, free[0].currency)])
        if not paid:
            column = max(self.columns, key=lambda each: each.field == "spent", default=None)
            priced = mapping("If the figure is its price", "spent", self._body.reference)
            if column and column.cells.is_sound:
                message = f"{skill} is named, but nothing is spent on it."
                self._refuse(column.index, message, *[priced] * bool(changes))
        elif 0 in (level, named_level):
            self._refuse(self._skills.index, f"{skill} 0 cannot be bought.")
        elif level and named_level and level != named_level:
            self._refuse(self._levels.index, f"The level is both {named_level} and {level}.")
        elif (price := max(paid, key=lambda each: each.currency == XP)).kind == SPENDING:
            price.kind, price.skill, price.level = PURCHASE, skill, level or named_level or 0

    def _refuse(self, index: int, message: str, *ways: Answer) -> None:
        self._body.problem(index, InputError("bad-row", message), *ways)

    def _currency(self, text: str) -> str | None:
        if not self._body.reading.has("currency"):
            return None
        if len(named := self._body.glossary.currencies_in(text)) != 1 or not self.types[text]:
            raise InputError("unknown-name", f"{shown(text)} is no currency of these rules.")
        return named.pop()

    def _skill(self, text: str) -> tuple[str, int | None] | None:
        if is_blank(text):
            return None
        vocabulary = self._body.vocabulary
        name, level = (text, None) if vocabulary.listed_skill(text) else levelled(text)
        return vocabulary.ability(name) or vocabulary.skill(name), level
