"""What the figures of one row do: award, spend, refund or buy."""

from operator import itemgetter

from msgspec import Struct

from xpledger.errors import InputError
from xpledger.importing.choices import Way
from xpledger.importing.rows import AWARD, PURCHASE, REFUND, RUNNING, SPENDING, size
from xpledger.importing.tables.accounts import FigureColumn, Written, written_in
from xpledger.importing.tables.body import Body
from xpledger.importing.tables.cells import is_blank, levelled, shown
from xpledger.importing.tables.fields import CHANGES, Meaning
from xpledger.rules.currencies import XP, Amount

_REMEMBERED = 20_000
_FEW_COLUMNS = 4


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
        self._body, self._columns = body, [column for column in columns if column.is_change]
        self._types = body.column(body.index("type"), body.glossary.of_type)
        if body.header.has("type") and "+" in body.header.sample(self._types.index):
            self._types |= dict.fromkeys("-−–", Meaning("spent"))
        self._skills = body.column(body.index("skill"), self._skill)
        self._levels = body.column(body.index("level"), body.figures.level)
        others = [body.index(field) for field in ("type", "skill", "level")]
        self._key = itemgetter(*(column.index for column in self._columns), *others)
        self._known: dict[tuple[str, ...], list[Change]] = {}
        #: Whether the figures show their own direction, so that a type need not.
        self.is_signed = body.header.has("spent") or any(
            figure < 0 for each in columns if each.field == "xp" for figure in self._sample(each)
        )
        #: By column of spending: whether it is written with a minus, which is then no refund.
        self._spends_below_zero: dict[FigureColumn, bool] = {}

    def of(self, cells: list[str]) -> list[Change]:
        """A long log repeats a few kinds of row a great many times."""
        body, key = self._body, self._key(cells)
        if not body.said and (known := self._known.get(key)):
            return known
        problems = body.problems.count
        changes = self._read(cells)
        is_plain = body.problems.count == problems and not body.said
        if is_plain and len(self._columns) <= _FEW_COLUMNS and len(self._known) < _REMEMBERED:
            self._known[key] = changes
        return changes

    def _read(self, cells: list[str]) -> list[Change]:
        said, written = self._body.said, written_in(cells, self._columns)
        sense = Meaning(said) if said in CHANGES else self._types.peek(cells)
        changes = [
            self._change(column, figure, sense, cells)
            for column, figure in written
            if figure or column.is_running
        ]
        if skill := self._skills.of(cells):
            self._buy(changes, written, *skill, self._levels.of(cells))
        elif any(each.kind == SPENDING for each in changes) and is_blank(cells[self._skills.index]):  # noqa: SIM102
            if level := self._levels.of(cells):
                self._refuse(self._skills.index, f"Level {level} is of no skill.")
        return changes

    def _change(
        self, column: FigureColumn, figure: Amount, sense: Meaning | None, cells: list[str]
    ) -> Change:
        currency = sense.currency if sense and sense.currency != XP else column.currency
        if column.is_running:
            return Change(column, figure, RUNNING, figure, currency)
        field = column.field
        if sense and sense.field in ("spent", "refund") and (field != "spent" or self._body.said):
            is_spent = sense.field == "spent"
            is_spent = is_spent and (bool(self._body.said) or self._is_spending(column, figure))
            return Change(column, figure, SPENDING if is_spent else REFUND, size(figure), currency)
        if field == "xp" and figure > 0 and not (sense or self.is_signed):
            self._refuse_type(cells[self._types.index])
        if field == "spent":
            kind = SPENDING if self._is_spending(column, figure) else REFUND
        else:
            kind = REFUND if field == "refund" else AWARD if figure > 0 else SPENDING
        return Change(column, figure, kind, size(figure), currency)

    def _refuse_type(self, text: str) -> None:
        body = self._body
        if not (is_blank(text) or body.said):
            reference = text.strip() if text.replace(" ", "").isalpha() else body.reference
            body.problem(
                self._types.index,
                InputError("ambiguous-row", f"{shown(text)} could be earned or spent."),
                Way(f"If {shown(text)} is earned", "awarded", reference),
                Way(f"If {shown(text)} is spent", "spent", reference),
            )

    def _sample(self, column: FigureColumn, *, typed_spent: bool = False) -> list[Amount]:
        rows = self._body.header.first_rows
        if typed_spent:
            rows = [row for row in rows if (self._types.peek(row) or Meaning("")).field == "spent"]
        return [figure for row in rows if (figure := column.cells.peek(row))]

    def _is_spending(self, column: FigureColumn, figure: Amount) -> bool:
        if column not in self._spends_below_zero:
            sample = self._sample(column, typed_spent=column.field != "spent")
            self._spends_below_zero[column] = sum(sample or [figure]) < 0
        if self._spends_below_zero[column] and figure > 0:
            reference = self._body.reference
            self._refuse(
                column.index,
                f"{figure} has another sign than most of the column's spending.",
                Way("If such a row is a refund", "refund", reference),
                Way("If it is spending too", "spent", reference),
            )
        return figure > 0 or self._spends_below_zero[column]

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
            column = max(self._columns, key=lambda each: each.field == "spent", default=None)
            ways = [Way("If the figure is its price", "spent", self._body.reference)] * bool(
                changes
            )
            if column and column.cells.is_sound:
                self._refuse(column.index, f"{skill} is named, but nothing is spent on it.", *ways)
        elif 0 in (level, named_level):
            self._refuse(self._skills.index, f"{skill} 0 cannot be bought.")
        elif level and named_level and level != named_level:
            self._refuse(self._levels.index, f"The level is both {named_level} and {level}.")
        elif (price := max(paid, key=lambda each: each.currency == XP)).kind == SPENDING:
            price.kind, price.skill, price.level = PURCHASE, skill, level or named_level or 0

    def _refuse(self, index: int, message: str, *ways: Way) -> None:
        self._body.problem(index, InputError("bad-row", message), *ways)

    def _skill(self, text: str) -> tuple[str, int | None] | None:
        if is_blank(text):
            return None
        vocabulary = self._body.vocabulary
        name, level = (text, None) if vocabulary.listed_skill(text) else levelled(text)
        return vocabulary.ability(name) or vocabulary.skill(name), level
