"""What a roster's figures come to, beside the logs of the same file.

A figure is checked if there are rows that it could be the sum of. Otherwise it is recorded.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from xpledger.domain.character import Balance
from xpledger.importing.problems import Problems
from xpledger.importing.questions import Answer, leaving_out, mapping
from xpledger.importing.rows import (
    BALANCE,
    FOOTER,
    SPENDING,
    TOTAL,
    TOTAL_SPENT,
    Figure,
    Member,
    Row,
    measures,
    size,
)
from xpledger.rules.currencies import XP, Amount

#: What the logs add up to, by character and currency.
Logged = Mapping[tuple[str, str], Balance]
#: The fields whose columns add up, and what their sum is.
_SUMS = dict.fromkeys(["awarded", "bonus"], "awarded") | dict.fromkeys(
    ["spent", TOTAL_SPENT], TOTAL_SPENT
)


@dataclass
class Opening:
    """A character as they were before the logs begin."""

    member: Member
    #: By currency, where the roster gives a figure to record.
    balances: dict[str, Balance] = field(default_factory=dict)
    #: Whether the XP is today's, and so may be the sum of a log that is kept elsewhere.
    is_current: bool = False
    #: Spending that only the roster tells of. It comes after the awards of the logs.
    spending: list[Figure] = field(default_factory=list)
    #: The balances that the logs do add up to. The sheet must come to them too.
    stated: list[Figure] = field(default_factory=list)
    #: The figures that the roster and the logs do not add up to. The ledger may yet.
    unexplained: list[Figure] = field(default_factory=list)


def openings(members: Iterable[Member], logged: Logged, problems: Problems) -> list[Opening]:
    joined: dict[str, Member] = {}
    for member in members:
        if (first := joined.setdefault(member.who, member)) is not member:
            first.figures += member.figures
    plain = _PlainXp(list(joined.values()), logged, problems)
    found = [Opening(member) for member in joined.values()]
    for opening in found:
        member = opening.member
        for currency in dict.fromkeys(figure.currency for figure in member.figures):
            figures = [figure for figure in member.figures if figure.currency == currency]
            rows = logged.get((member.who, currency), Balance())
            _open(opening, currency, list(plain.named(figures)), rows)
    return found


def later_spending(roster: list[Opening], session: int) -> Iterator[Row]:
    """The spending that a roster adds to the file's logs."""
    for opening in roster:
        for _, currency, amount, cell, _ in opening.spending:
            row = Row(cell.row, *cell, opening.member.who, "", session, "", SPENDING, amount)
            row.currency, row.note, row.role = currency, cell.column, FOOTER
            yield row


def _open(opening: Opening, currency: str, figures: list[Figure], rows: Balance) -> None:
    said = _added_up(figures)
    earned, spent = _earned(said, rows), said.get(TOTAL_SPENT)
    is_lifetime = not rows.earned and (TOTAL in said or said.get("awarded"))
    if spent is None and BALANCE in said and is_lifetime:
        spent = max((earned or 0) - said[BALANCE], 0)
    unlogged = 0 if rows.spent else spent or 0
    own = Balance(earned=max(earned or 0, 0), spent=max(-(earned or 0), 0))
    whole = Balance(earned=own.earned + rows.earned, spent=own.spent + rows.spent + unlogged)
    if rows.earned and unlogged:
        stated = next(each for each in figures if _SUMS.get(each.field) == TOTAL_SPENT)
        opening.spending.append(stated._replace(amount=unlogged))
    else:
        own.spent += unlogged
    if earned is not None or own.spent:
        opening.balances[currency] = own
        opening.is_current |= currency == XP and "opening" not in said and not rows.earned
    for figure in figures:
        kind = _SUMS.get(figure.field, figure.field)
        amount = said[kind] if figure.field in _SUMS else figure.amount
        # An opening has just been recorded, and so have awards that no log is there to match.
        is_recorded = kind == "opening" or (kind == "awarded" and rows.earned in (0, amount))
        check = figure._replace(field=TOTAL if kind == "awarded" else kind, amount=amount)
        if not (is_recorded and amount == said[kind]) and amount not in measures(
            check.field, whole
        ):
            opening.unexplained.append(check)
        elif check.field == BALANCE and rows.earned:
            opening.stated.append(check)


def _added_up(figures: list[Figure]) -> dict[str, Amount]:
    """The first figure of each field. Columns of awards or of spending on one sheet add up."""
    said: dict[str, Amount] = {}
    sheets: dict[str, str] = {}
    for figure in sorted(figures, key=lambda each: each.field == TOTAL_SPENT):
        kind = _SUMS.get(figure.field, figure.field)
        amount = size(figure.amount) if kind == TOTAL_SPENT else figure.amount
        adds = figure.field in _SUMS and figure.field != TOTAL_SPENT
        if kind not in said:
            said[kind], sheets[kind] = amount, figure.cell.sheet
        elif adds and sheets[kind] == figure.cell.sheet:
            said[kind] += amount
    return said


def _earned(said: dict[str, Amount], rows: Balance) -> Amount | None:
    """Before the logs. None if the roster does not say."""
    if rows.earned:
        return said.get("opening")
    if "opening" in said or "awarded" in said:
        return said.get("opening", 0) + said.get("awarded", 0)
    if TOTAL in said or BALANCE not in said:
        return said.get(TOTAL)
    return said[BALANCE] + said.get(TOTAL_SPENT, rows.spent)


class _PlainXp:
    """Says what a column is that is called just "XP"."""

    def __init__(self, members: list[Member], logged: Logged, problems: Problems) -> None:
        self._problems = problems
        #: By column: for each character with a log, whether the figure is its sum.
        self._agreeing: dict[str, list[bool]] = {}
        for member in members:
            for figure in (each for each in member.figures if each.field == "xp"):
                if (rows := logged.get((member.who, figure.currency))) and rows.earned:
                    spent = [f.amount for f in member.figures if f.field in ("spent", TOTAL_SPENT)]
                    sums = (*measures(TOTAL, rows), rows.earned - sum(spent))
                    self._agreeing.setdefault(figure.reference, []).append(
                        bool(figure.amount) and figure.amount in sums
                    )

    def named(self, figures: list[Figure]) -> Iterator[Figure]:
        for figure in figures:
            is_plain = figure.field == "xp"
            yield figure._replace(field=self._field(figure, figures)) if is_plain else figure

    def _field(self, figure: Figure, figures: list[Figure]) -> str:
        beside = {each.field for each in figures if each.cell.sheet == figure.cell.sheet}
        agreeing = self._agreeing.get(figure.reference, [])
        is_first = figure is next(each for each in figures if each.field == "xp")
        if "opening" in {each.field for each in figures} or BALANCE in beside or not is_first:
            return TOTAL
        if beside & {TOTAL, "awarded"} and not agreeing:
            return BALANCE
        if len(agreeing) > 1 and all(agreeing):
            return TOTAL
        if any(agreeing):
            message = f"{figure.amount} could be what they began with, or the sum of their log."
            return self._ask(
                figure,
                message,
                mapping("If the log adds to it", "opening", figure.reference),
                mapping("If it sums the log up", TOTAL, figure.reference),
            )
        if not agreeing and any(f.amount for f in figures if f.field in ("spent", TOTAL_SPENT)):
            message = f"{figure.amount} could be from before or after the spending beside it."
            return self._ask(
                figure,
                message,
                mapping("If it is all that they earned", TOTAL, figure.reference),
                mapping("If it is what they have left", BALANCE, figure.reference),
            )
        return "opening"

    def _ask(self, figure: Figure, message: str, *answers: Answer) -> str:
        leave = leaving_out(f"column {figure.cell.column}", figure.reference)
        self._problems.ask(figure.cell, "ambiguous-column", message, *answers, leave)
        return TOTAL
