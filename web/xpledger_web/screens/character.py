"""One character: the sheet, what can be afforded, and where every point went."""

from functools import cache

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from xpledger import ChanceView, InputError, NotFound, Ruleset, Statement, operations
from xpledger_web.calls import Arguments
from xpledger_web.context import back, gate
from xpledger_web.screens import query
from xpledger_web.templating import address
from xpledger_web.wording import titles_of

screen = Blueprint("character", __name__)

_LINES = 30
#: Why a trait that exists may have no price yet.
_OPEN_QUESTIONS = ("no-rating", "needs-level", "unsaved-area", "old-rules")
#: These have places of their own. Every other form about one character is under "Change".
_ELSEWHERE = (
    *("basket", "buy", "raise_", "train_", "request_", "dispute_"),
    *("item_give", "item_remove", "breakdown", "repair"),
    *("give", "credits_give", "exchange"),
)
_OF_ACCOUNTS = ("spend", "deduct", "refund", "character_rename", "character_set")


@screen.get("/characters/<character>")
def sheet(character: str) -> tuple[str, int]:
    viewpoint, page = query.asked("sheet", *query.VIEWPOINT), query.page(_LINES)
    sheet, rules = gate().read("sheet", name=character, **viewpoint), gate().read("rules_show")
    is_own = gate().owns(sheet.id)
    can_act = is_own and not (viewpoint or sheet.retired)
    can_learn = can_act and not sheet.is_account
    asked = query.asked("statement", "in_", "private") | viewpoint | page.arguments
    statement: Statement | None = None
    problem = None
    try:
        if claim := query.asked("statement", "claim"):
            statement = gate()("statement", name=sheet.id, **asked, **claim)
    except InputError as error:
        problem = str(error)
    statement = charted = statement or gate().read("statement", name=sheet.id, **asked)
    if "chart" in request.args:
        charted = gate()("statement", name=sheet.id, **asked | {"limit": 0, "offset": 0})
    requests = gate().overview.requests if can_act else []
    disputes = gate().overview.disputes if is_own and not viewpoint else []
    asks = not gate().person.is_referee  # A referee buys at once, whatever is waiting.
    chance = _chance(sheet.id, viewpoint)
    shown = render_template(
        "character.html",
        chance=chance,
        sheet=sheet,
        rules=rules,
        viewpoint=viewpoint,
        is_own=is_own,
        can_act=can_act,
        offers=gate().read("quote_all", name=sheet.id, waiting=asks) if can_learn else None,
        waiting=[each for each in requests if each.character_id == sheet.id],
        disputes=[each for each in disputes if each.opened.character_id == sheet.id],
        statement=statement,
        charted=charted,
        problem=problem,
        page=page,
        changes=_changes(rules, sheet.is_account),
    )
    return shown, 400 if problem or isinstance(chance, str) else 200


def _changes(rules: Ruleset, is_account: bool) -> list[tuple[str, str, str]]:
    """Each of a referee's forms with its title, and with the parameter that names the character."""
    titles = titles_of(_OF_ACCOUNTS if is_account else _whose(), rules)
    return [(name, title, _whose()[name]) for name, title in titles.items()]


@cache
def _whose() -> dict[str, str]:
    return {
        name: parameter
        for name, operation in operations().items()
        if operation.title and not name.startswith(_ELSEWHERE)
        for parameter, each in operation.own_parameters.items()
        if each.names == "character" and not each.many
    }


def _chance(character: str, viewpoint: Arguments) -> ChanceView | str | None:
    """The one that the address asks for, or why it cannot be worked out."""
    try:
        asked = query.asked("chance", "subskill", "against")
        return (
            gate()("chance", name=character, **asked, **viewpoint) if "subskill" in asked else None
        )
    except InputError as error:
        return str(error)


@screen.get("/characters/<character>/<any(correct, bring_back):change>")
def correct(character: str, change: str) -> ResponseReturnValue:
    """Leads to the correction of the entry that made them, or of the one that retired them."""
    gate().check("amend")
    kind = "character-created" if change == "correct" else "character-retired"
    for entry in gate()("log", name=character, kind=kind).entries:
        if change == "correct":
            return redirect(address("/do/amend", entry=entry.number, back=back()), 303)
        return redirect(address("/do/void", entries=entry.number, back=back()), 303)
    return redirect(back(), 303)


@screen.get("/characters/<character>/learn")
def learn(character: str) -> tuple[str, int]:
    """One price, and each way to pay it."""
    sheet, rules = gate()("sheet", name=character), gate()("rules_show")
    if not gate().owns(sheet.id):
        raise NotFound("You have no such character.")
    typed, words = request.args.get("skill", ""), request.args.get("words", "").strip()
    is_open = typed.endswith("(...)") and not words
    typed = typed.replace("(...)", f"({words})") if words else typed
    quote = problem = None
    try:
        if typed and not is_open:
            asked = query.asked("quote", "to") | {"waiting": not gate().person.is_referee}
            quote = gate()("quote", name=sheet.id, skill=typed, **asked)
    except InputError as error:
        problem = error
    shown = render_template(
        "learn.html",
        sheet=sheet,
        rules=rules,
        typed=typed,
        is_open=is_open,
        quote=quote,
        problem=problem,
    )
    return shown, 400 if problem and problem.code not in _OPEN_QUESTIONS else 200
