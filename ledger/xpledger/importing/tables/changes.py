"""What the figures of one row do: award, spend, refund or buy."""

from msgspec import Struct

from xpledger.errors import InputError
from xpledger.importing.questions import mapping
from xpledger.importing.rows import AWARD, PURCHASE, REFUND, RUNNING, SPENDING, size
from xpledger.importing.tables.body import Body
from xpledger.importing.tables.cells import is_blank, levelled, shown
from xpledger.importing.tables.meanings import CHANGES, Meaning
from xpledger.importing.tables.sums import FigureColumn, Written
from xpledger.rules.currencies import XP, Amount

_TAKING = ("spent", "refund", "deducted")


class Change(Struct, gc=False):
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
        self._body, self._columns, reading = body, columns, body.reading
        self.types = body.column(reading.index("type"), body.glossary.of_type)
        if reading.has("type") and "+" in reading.sample(self.types.index):
            self.types |= dict.fromkeys("-−–", Meaning("spent"))
        self.currencies = body.column(reading.index("currency"), self._currency)
        self._skills = body.column(reading.index("skill"), self._skill)
        self._levels = body.column(reading.index("level"), body.figures.level)
        self._is_typed = reading.has("type", "currency")
        self._spends_below_zero: dict[FigureColumn, bool] = {}

    def of(self, cells: list[str], figures: list[Written], said: Meaning | None) -> list[Change]:
        """`said` is the row's own meaning."""
        changes = [self._change(column, figure, cells, said) for column, figure in figures]
        if cells[self._skills.index] or cells[self._levels.index]:
            self._buy(changes, cells)
        return changes

    def _change(
        self, column: FigureColumn, figure: Amount, cells: list[str], said: Meaning | None
    ) -> Change:
        field, currency, is_said = column.field, column.currency, False
        if said or self._is_typed:
            typed = self.types.peek(cells)
            named = [each.currency for each in (said, typed) if each and each.currency != XP]
            currency = named[0] if named else self.currencies.of(cells) or currency
            if said and said.field in CHANGES and said.field != "xp":
                field, is_said = said.field, True
            elif typed and typed.field in _TAKING and field != "spent":
                field = typed.field
        if column.is_running:
            return Change(column, figure, RUNNING, figure, currency)
        if field not in _TAKING:
            if figure > 0 or self._body.vocabulary.rules.is_never_spent(currency):
                return Change(column, figure, AWARD, figure, currency)
        elif field == "deducted":
            return Change(column, figure, AWARD, -size(figure), currency)
        elif field == "refund" or not (is_said or figure > 0 or self.has_minus(column, figure)):
            return Change(column, figure, REFUND, size(figure), currency)
        return Change(column, figure, SPENDING, size(figure), currency)

    def has_minus(self, column: FigureColumn, figure: Amount) -> bool:
        """Whether a column writes its spending with a minus, which is then no refund."""
        if column not in self._spends_below_zero:
            rows = self._body.reading.first_rows
            if column.field != "spent":
                rows = [row for row in rows if self.is_typed_as_spent(row)]
            sample = [each for row in rows if (each := column.cells.peek(row))]
            self._spends_below_zero[column] = sum(sample or [figure]) < 0
        return self._spends_below_zero[column]

    def is_typed_as_spent(self, cells: list[str]) -> bool:
        typed = self.types.peek(cells)
        return typed is not None and typed.field == "spent"

    def _buy(self, changes: list[Change], cells: list[str]) -> None:
        """Turn a row's spending into the purchase that it names."""
        body, named = self._body, self._skills.of(cells)
        paid = [each for each in changes if each.kind in (SPENDING, REFUND)]
        if not named:
            is_spent = any(each.kind == SPENDING for each in paid)
            if is_spent and is_blank(cells[self._skills.index]) and (n := self._levels.of(cells)):
                body.refuse(self._skills.index, "bad-row", f"Level {n} is of no skill.")
            return
        (skill, named_level), level = named, self._levels.of(cells)
        if not paid and (free := [each for each in self._columns if each.cells.peek(cells) == 0]):
            changes += (paid := [Change(free[0], 0, SPENDING, 0, free[0].currency)])
        if not paid:
            column = max(self._columns, key=lambda each: each.field == "spent", default=None)
            ways = [mapping("If the figure is its price", "spent", body.reference())]
            if column and column.cells.is_sound:
                message = f"{skill} is named, but nothing is spent on it."
                body.refuse(column.index, "bad-row", message, *(ways if changes else []))
        elif 0 in (level, named_level):
            body.refuse(self._skills.index, "bad-row", f"{skill} 0 cannot be bought.")
        elif level and named_level and level != named_level:
            message = f"The level is both {named_level} and {level}."
            body.refuse(self._levels.index, "bad-row", message)
        elif (price := max(paid, key=lambda each: each.currency == XP)).kind == SPENDING:
            price.kind, price.skill, price.level = PURCHASE, skill, level or named_level or 0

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
