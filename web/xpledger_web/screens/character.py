"""One character: the sheet, what can be afforded, and where every point went."""

from functools import cache

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from xpledger import InputError, NotFound, Ruleset, Sheet, operations, price_list
from xpledger_web.buttons import buttons_of
from xpledger_web.context import back, gate
from xpledger_web.screens import query
from xpledger_web.templating import address, here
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
def sheet(character: str) -> str:
    viewpoint, page = query.asked("sheet", *query.VIEWPOINT), query.page(_LINES)
    lines = query.asked("statement", "in_", "private", "claim") | viewpoint | page.arguments
    attempt, read = query.asked("chance", "subskill", "against"), gate().read
    asks = not gate().person.is_referee  # A referee buys at once, whatever is waiting.
    with gate().one_moment():
        sheet, rules = read("sheet", name=character, **viewpoint), read("rules_show")
        is_own = gate().owns(sheet.id)
        can_act = is_own and not (viewpoint or sheet.retired)
        can_learn = can_act and not sheet.is_account
        offers = read("quote_all", name=sheet.id, waiting=asks) if can_learn else None
        statement = charted = read("statement", name=sheet.id, **lines)
        if "chart" in request.args:
            charted = read("statement", name=sheet.id, **lines | {"limit": 0, "offset": 0})
    chance = (
        read("chance", name=sheet.id, **attempt, **viewpoint) if "subskill" in attempt else None
    )
    requests = gate().overview.requests if can_act else []
    disputes = gate().overview.disputes if is_own and not viewpoint else []
    return render_template(
        "character.html",
        sheet=sheet,
        rules=rules,
        viewpoint=viewpoint,
        is_own=is_own,
        can_act=can_act,
        offers=offers,
        opposed=[each for each in sheet.chances if each.against],
        chance=chance,
        waiting=[each for each in requests if each.character_id == sheet.id],
        disputes=[each for each in disputes if each.opened.character_id == sheet.id],
        statement=statement,
        charted=charted,
        page=page,
        changes={} if asks else _changes(sheet, rules),
    )


def _changes(sheet: Sheet, rules: Ruleset) -> dict[str, str]:
    """The address of each of a referee's forms about this character, by its title."""
    titles, back = titles_of(_OF_ACCOUNTS if sheet.is_account else _whose(), rules), here()
    return {
        title: address(f"/do/{name}", back=back, **{_whose()[name]: sheet.id})
        for name, title in titles.items()
    }


@cache
def _whose() -> dict[str, str]:
    """Each form about one character, with the parameter that names them."""
    return {
        name: parameter
        for name, operation in operations().items()
        if operation.title and not name.startswith(_ELSEWHERE)
        for parameter, each in operation.own_parameters.items()
        if each.names == "character" and not each.many
    }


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
        traits=dict.fromkeys([*sheet.skills, *(each.trait for each in price_list(rules))]),
        typed=typed,
        is_open=is_open,
        quote=quote,
        problem=problem,
        ways=list(buttons_of(problem.suggestions if problem else [], ("", {}), rules)),
    )
    return shown, 400 if problem and problem.code not in _OPEN_QUESTIONS else 200
