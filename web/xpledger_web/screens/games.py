"""Reporting a game in one form, and the games that have been played."""

from datetime import datetime

from flask import Blueprint, render_template

from xpledger_web.context import gate
from xpledger_web.screens import query

screen = Blueprint("games", __name__)

_GAMES = 20


@screen.get("/games")
def games() -> str:
    gate().check("game_add")
    limit = query.asked("game_list", "limit").get("limit") or _GAMES
    accounts = {each.name for each in gate().read("account_list")}
    return render_template(
        "games.html",
        today=datetime.now().astimezone().date().isoformat(),
        choices=[(key, each.title) for key, each in gate().overview.terms.currencies.items()],
        own_reward=_own_reward(),
        characters=[each for each in gate().read("character_names") if each not in accounts],
        accounts=sorted(accounts),
        games=gate().read("game_list", limit=limit)[::-1],
        limit=limit,
    )


def _own_reward() -> tuple[str, str]:
    """The referee's account, if they have just one, and its currency, if it has earned just one."""
    own = gate().read("account_list", player=gate().person.name)
    if len(own) != 1:
        return "", "xp"
    earned = [key for key, each in own[0].balances.items() if each.earned]
    return own[0].name, earned[0] if len(earned) == 1 else "xp"
