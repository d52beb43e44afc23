"""A statement, game session by game session."""

from itertools import groupby

from msgspec import Struct
from msgspec.structs import astuple

from xpledger.projections.presentation import lines_joined
from xpledger.projections.statement import Line, Statement
from xpledger.rules.currencies import Amount


class SessionLines(Struct, frozen=True):
    session: int
    title: str
    played: str | None
    lines: list[Line]
    #: These are of the whole game session.
    earned: Amount
    change: Amount
    available: Amount


def lines_by_session(statement: Statement) -> list[SessionLines]:
    sessions = []
    for session, run in groupby(lines_joined(statement.lines()), lambda line: line.detail.session):
        lines = list(run)
        title, played = statement.titles.get(session, ""), statement.played.get(session)
        totals = astuple(statement.totals[session])
        sessions.append(SessionLines(session, title, played, lines, *totals))
    return sessions


def brought_forward(statement: Statement) -> Amount:
    """What was available before the first line."""
    rows = statement.rows or statement.asides
    return rows[0].available - rows[0].change if rows else statement.balance.available
