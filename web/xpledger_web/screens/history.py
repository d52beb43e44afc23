"""The story, and the party at any moment of it. Every viewpoint has its own address."""

from itertools import groupby
from typing import NamedTuple

from flask import Blueprint, render_template, request

from xpledger import EntryView, InputError, Log, Sheet, look_of, name_key
from xpledger_web.calls import Arguments
from xpledger_web.campaign import PARTY_PAGE
from xpledger_web.context import gate
from xpledger_web.screens import query

screen = Blueprint("history", __name__)

_ENTRIES = 60
#: How many entries one page of a search for words looks through.
_SEARCHED = 5_000
KINDS = {
    "Awards": "xp-awarded",
    "Purchases and spending": "skill-purchased ability-raised xp-spent refunded",
    "Grants and losses": "skill-granted ability-granted skill-lowered favour-changed",
    "Money": "credits-added credits-spent credits-given currency-added currency-spent exchanged",
    "Training": "training-started training-finished training-cancelled",
    "Items and repairs": "item-added item-given item-removed equipment-broke-down severity-ruled "
    "equipment-repaired patch-held",
    "The clock": "clock-advanced",
    "Characters": "character-created character-renamed character-retired player-set",
    "Tables and game sessions": "character-seated session-started",
    "Rules and rulings": "campaign-created rules-adopted ruling-made findings-noted",
    "Disputes": "dispute-opened dispute-settled",
}


class Story(NamedTuple):
    entries: list[EntryView]
    played: dict[int, str]
    #: The offset of the next page, if there is one.
    earlier: int | None


@screen.get("/history")
def history() -> str:
    viewpoint, now = query.asked("status", *query.VIEWPOINT), gate().overview
    if viewpoint.keys() & {"day", "entry"}:  # The slider always sends a game session.
        viewpoint.pop("session", None)
    if "session" not in viewpoint or "as_recorded" in viewpoint:
        viewpoint.pop("as_then", None)
    if viewpoint == {"session": now.session}:
        viewpoint = {}
    filters = query.asked("log", "name", "by", "all", "private")
    own = [] if gate().sees_everyone else gate()("character_list")
    if not gate().sees_everyone and "name" not in filters:
        if not own:
            return render_template("own.html", own=own)
        filters["name"] = own[0].id
    status = gate()("status", limit=PARTY_PAGE, **viewpoint) if viewpoint else gate().party
    chosen = gate()("sheet", name=filters["name"]) if "name" in filters else None
    kinds = KINDS.get(request.args.get("kind", ""), "").split()
    story = _story(filters | viewpoint | {"kind": kinds})
    runs = groupby(story.entries, lambda entry: entry.session)
    return render_template(
        "history.html",
        status=status,
        viewpoint=viewpoint,
        chosen=chosen,
        sheets=_sheets(chosen.id, viewpoint) if chosen else status.characters,
        own=own,
        kinds=KINDS,
        story=story,
        titles={each.number: each.title for each in gate()("session_list", **viewpoint)},
        chapters=[(session, list(run)) for session, run in runs][::-1],
    )


def _sheets(character: str, viewpoint: Arguments) -> list[Sheet]:
    try:
        return [gate()("sheet", name=character, **viewpoint)]
    except InputError:  # They had not yet joined.
        return []


def _story(filters: Arguments) -> Story:
    """Words are looked for in what this person is shown, so a search gives nothing away."""
    words = name_key(request.args.get("words", "")).split()
    offset = query.asked("log", "offset").get("offset", 0)
    size = _SEARCHED if words else _ENTRIES
    log: Log = gate()("log", **filters, limit=size, offset=offset)
    entries = list(log.entries)
    found = [index for index, entry in enumerate(entries) if _has(entry, words)]
    shown = found[-_ENTRIES:]
    if found != shown:
        earlier: int | None = offset + len(entries) - shown[0]
    else:
        earlier = offset + size if log.more else None
    return Story([entries[index] for index in shown], log.played, earlier)


def _has(entry: EntryView, words: list[str]) -> bool:
    if not words:
        return True
    look = look_of(entry)
    said = (entry.character or "", look.summary, look.note, *map(str, look.details))
    text = name_key(" ".join(said))
    return all(word in text for word in words)
