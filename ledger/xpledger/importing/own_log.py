"""A player's own log or save, as a list to compare with the ledger."""

from collections.abc import Iterator

from xpledger.domain.character import Balance
from xpledger.errors import InputError
from xpledger.importing.one_character import CharacterLog
from xpledger.importing.rows import (
    AWARD,
    BALANCE,
    FIRST_TOTAL,
    NOWHERE,
    OPENING,
    TOTAL,
    TOTAL_SPENT,
    Row,
)
from xpledger.projections.comparing.likenesses import Calendar
from xpledger.projections.comparing.matching import Movement
from xpledger.projections.comparing.own_list import TheirList
from xpledger.rules.currencies import Amount, Currency, tidy

_BEGAN_WITH = "What the log begins with"
_NO_ROW = "In the log's balance, and in none of its rows"


def list_in(log: CharacterLog, who: str, currency: Currency, calendar: Calendar) -> TheirList:
    """It adds up to the balance that the file states, even where the file's own sum is wrong."""
    rows = [row for row in log.rows if row.currency == currency.key]
    stated = [row for row in log.stated if row.currency == currency.key and row.kind != TOTAL_SPENT]
    if not (rows or stated or log.ratings):
        raise InputError("nothing-to-do", f"{log.file} has no {currency.unit} of {who}'s.")
    opening, movements = list[Movement](), list[Movement]()
    total, is_first = Balance(), True
    for row in _with_balances(rows, stated):
        if row.kind not in (BALANCE, TOTAL):
            row.add_to(total)
            amount, note = row.change, row.note
            is_opening = row.role in (OPENING, FIRST_TOTAL)
        elif row.kind == TOTAL and row.amount == total.earned:
            continue
        else:
            amount = tidy(row.amount - total.available)
            total.earned += amount
            # A log that begins in the middle of a campaign shows that only by its first balance.
            is_early = row.cell != NOWHERE and len(movements) <= (row.kind == BALANCE)
            is_opening = is_first and is_early and not opening
            note, is_first = _BEGAN_WITH if is_opening else _NO_ROW, False
        if amount:
            (opening if is_opening else movements).append(_movement(row, amount, note, calendar))
    ratings = dict(log.ratings)
    for row in log.rows if ratings else ():
        if row.skill:  # A roster gives the ratings from before its log.
            ratings[row.skill] = max(ratings.get(row.skill, 0), row.level)
    return TheirList(movements, opening, ratings, log.notices)


def _with_balances(rows: list[Row], stated: list[Row]) -> Iterator[Row]:
    """Each balance after the figures that stand beside it, and a last one after them all."""
    waiting = {(each.sheet, each.row): each for each in stated}
    for row, following in zip(rows, [*rows[1:], None], strict=False):
        yield row
        is_last = not following or (following.sheet, following.row) != (row.sheet, row.row)
        if is_last and (balance := waiting.pop((row.sheet, row.row), None)):
            yield balance
    last = waiting.get((stated[-1].sheet, stated[-1].row)) if stated else None
    if last and (
        last.cell == NOWHERE  # A save states its balance apart from its log.
        or all(row.row < last.row for row in rows if row.sheet == last.sheet)
    ):
        yield last


def _movement(row: Row, amount: Amount, note: str, calendar: Calendar) -> Movement:
    is_earned = row.kind == AWARD or (row.kind in (BALANCE, TOTAL) and amount > 0)
    session: int | None
    if row.when.isdigit():
        session, day = row.session, ""
    else:
        session, day = calendar.session_on(row.day) if row.day else None, row.day
    return Movement(amount, is_earned, session, day, note, row.skill, row.level, row=row.row)
