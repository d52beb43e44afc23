"""Reporting a game in one form, and the games that have been played."""

from datetime import datetime
from typing import NamedTuple

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from xpledger import Forbidden, InputError, NotFound, XpledgerError
from xpledger_web.actions import key_of, tell
from xpledger_web.buttons import buttons_of
from xpledger_web.calls import Arguments
from xpledger_web.context import gate
from xpledger_web.failures import discreet, status_of
from xpledger_web.news import banner_of
from xpledger_web.screens import query

screen = Blueprint("games", __name__)

_GAMES = 20
#: How many empty boxes the form has for players, and for extras.
_SPARE_PLAYERS, _SPARE_EXTRAS = 6, 2


class Extra(NamedTuple):
    """One row of the form, as it was typed."""

    name: str = ""
    amount: str = ""
    currency: str = ""


@screen.get("/games")
def games() -> str:
    gate().check("game_add")
    return _page()


@screen.post("/games")
def report() -> ResponseReturnValue:
    gate().check("game_add")
    if request.form.get("step") == "more":
        return _page()
    arguments = Arguments()
    try:
        arguments = _arguments()
        outcome = gate()("game_add", **arguments, key=key_of("game_add", arguments))
    except (Forbidden, NotFound):
        raise
    except XpledgerError as error:
        return _page(discreet(error), arguments), status_of(error)
    tell(**banner_of(outcome, "game_add", arguments))
    return redirect("/games", 303)


def _arguments() -> Arguments:
    sent, currencies = request.form, gate().overview.terms.currencies
    rewards = ((sent.get(f"reward.{key}", "").strip(), key) for key in currencies)
    extras = [each for each in _extras() if each.amount]
    if nameless := [each.amount for each in extras if not each.name]:
        raise InputError("usage", f"Say who gets the extra {nameless[0][:40]}.").at("extra")
    return {
        "title": sent.get("title", ""),
        "names": _players(),
        "date": sent.get("date") or None,
        "reward": [f"{amount} {key}" for amount, key in rewards if amount],
        "extra": [f"{each.name}={each.amount} {each.currency}" for each in extras],
        "note": sent.get("note", "").strip() or None,
    }


def _players() -> list[str]:
    return [*filter(None, map(str.strip, request.form.getlist("names")))]


def _extras() -> list[Extra]:
    columns = (map(str.strip, request.form.getlist(f"extra.{each}")) for each in Extra._fields)
    return [Extra(*row) for row in zip(*columns, strict=False) if any(row[:2])]


def _own_reward() -> list[Extra]:
    """A row for the referee's account, if they have just one."""
    own = gate().read("account_list", player=gate().person.name)
    if len(own) != 1:
        return []
    earned = [key for key, each in own[0].balances.items() if each.earned]
    return [Extra(own[0].name, "", earned[0] if len(earned) == 1 else "")]


def _page(error: XpledgerError | None = None, arguments: Arguments | None = None) -> str:
    limit = query.asked("game_list", "limit").get("limit") or _GAMES
    sent = ("game_add", arguments or {})
    accounts = {each.name for each in gate().read("account_list")}
    return render_template(
        "games.html",
        typed=request.form,
        today=datetime.now().astimezone().date().isoformat(),
        players=[*_players(), *[""] * _SPARE_PLAYERS],
        extras=[*(_extras() if request.form else _own_reward()), *[Extra()] * _SPARE_EXTRAS],
        characters=[each for each in gate().read("character_names") if each not in accounts],
        accounts=sorted(accounts),
        error=error,
        ways=list(buttons_of(error.suggestions if error else [], sent, gate().read("rules_show"))),
        games=gate().read("game_list", limit=limit)[::-1],
        limit=limit,
    )
