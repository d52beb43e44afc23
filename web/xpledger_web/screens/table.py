"""The referee's home: tonight's characters, the latest entries, and what waits."""

from itertools import groupby
from typing import NamedTuple

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from xpledger import EntryView, Ruleset, Sheet, Status, name_key, starts_a_word
from xpledger_web.campaign import PARTY_PAGE
from xpledger_web.context import gate
from xpledger_web.screens import query
from xpledger_web.screens.audit import known_findings
from xpledger_web.wording import titles_of

screen = Blueprint("table", __name__)

_LATEST_ENTRIES, _LATEST_BATCHES = 40, 6
_OTHERS = (
    *("buy", "spend", "refund", "grant", "lower", "item_add", "character_add"),
    "account_add",
    *("credits_add", "credits_spend", "give", "exchange", "raise_", "advance"),
)


class Party(NamedTuple):
    sheets: list[Sheet]
    total: int
    #: The table that they sit at, if they are not the whole party.
    table: str | None = None


@screen.get("/")
def home() -> ResponseReturnValue:
    if not gate().person.is_referee:
        own = gate()("character_list", player=gate().person.name)
        if len(own) == 1:
            return redirect(f"/characters/{own[0].id}")
        return render_template("own.html", own=own)
    status, rules, page = gate().overview, gate()("rules_show"), query.page(PARTY_PAGE)
    return render_template(
        "table.html",
        status=status,
        party=party_of(page, tonight=True),
        page=page,
        is_living_world=_is_living_world(status, rules),
        batches=_latest_batches(),
        findings=known_findings(),
        broken=gate().read("character_list_busy", broken=True, limit=PARTY_PAGE),
        others=titles_of(_OTHERS, rules),
    )


def _is_living_world(status: Status, rules: Ruleset) -> bool:
    """Whether its games are reported. Before any play, a cap for a week or a month shows that."""
    if rules.awards.count_days and not status.session:
        return True
    return bool(gate().read("log", kind="game-played", from_=status.session, limit=1).entries)


def party_of(page: query.Page, *, tonight: bool = False) -> Party:
    """Those who match a search, or sit at the chosen table, or else the whole party."""
    status, wanted = gate().overview, name_key(request.args.get("find", ""))
    tables = {each.name: each for each in status.tables}
    own = (each.name for each in status.tables if gate().person.name in each.referees)
    table = tables.get(request.args.get("table", next(own, "") if tonight else ""))
    if wanted:
        names = gate()("character_names")
        chosen, table = [each for each in names if starts_a_word(wanted, name_key(each))], None
    elif table:
        chosen = table.character_ids
    else:
        status = gate()("status", **page.arguments) if page.offset else gate().party
        return Party(status.characters, status.party_size)
    sheets = [gate()("sheet", name=each) for each in page.of(chosen)]
    return Party(sheets, len(chosen), table.name if table else None)


def _latest_batches() -> list[list[EntryView]]:
    """The entries of one batch have its author and its very instant."""
    entries = gate()("log", all=True, limit=_LATEST_ENTRIES).entries
    batches = [list(run) for _, run in groupby(entries, lambda e: (e.recorded_at, e.by))]
    # These have their own place, among what waits.
    batches = [each for each in batches if each[-1].kind not in ("request-made", "dispute-opened")]
    return batches[::-1][:_LATEST_BATCHES]
