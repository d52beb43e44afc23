"""The clock, courses, items, and what falls due next."""

from collections.abc import Iterator
from typing import NamedTuple

from flask import Blueprint, render_template

from xpledger import Sheet
from xpledger_web.campaign import PARTY_PAGE
from xpledger_web.context import gate, referees_only
from xpledger_web.screens import query
from xpledger_web.screens.table import party_of

screen = Blueprint("downtime", __name__)

_MOST_DUE = 12


class Due(NamedTuple):
    minutes: int
    reading: str
    character: str
    what: str


@screen.get("/downtime")
def downtime() -> str:
    referees_only()
    page, now = query.page(PARTY_PAGE), gate().overview.clock.minutes
    soonest = gate().read("character_list_busy", limit=_MOST_DUE)
    due = sorted(each for sheet in soonest for each in _due(sheet))
    return render_template(
        "downtime.html",
        rules=gate()("rules_show"),
        due=[each for each in due if each.minutes > now][:_MOST_DUE],
        party=party_of(page),
        page=page,
    )


def _due(sheet: Sheet) -> Iterator[Due]:
    events = [(c.ends, f"finishes the course in {c.skill} {c.level}") for c in sheet.courses]
    for name, item in sheet.items.items():
        if item.repair_ends:
            events.append((item.repair_ends, f"gets {name} back from repair"))
        if check := item.next_check:
            events.append((check.at, f"has the patch on {name} checked: {check.chance}% to fail"))
    return (Due(clock.minutes, clock.reading, sheet.name, what) for clock, what in events)
