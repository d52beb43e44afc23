"""The story, and the party at any moment of it. Every viewpoint has its own address."""

from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from flask import Blueprint, render_template, request

from xpledger import EntryView, InputError, Log, Sheet, look_of, name_key
from xpledger_web.calls import Arguments
from xpledger_web.campaign import PARTY_PAGE
from xpledger_web.context import gate
from xpledger_web.screens import query

screen = Blueprint("history", __name__)

_ENTRIES = 60
#: How many entries one page of a search looks through, and counts.
_SEARCHED = 5_000
_SESSIONS_OF_AWARDS = 12


class Story(NamedTuple):
    entries: list[EntryView]
    played: dict[int, str]
    #: The offset of the next page, if there is one.
    earlier: int | None
    #: How many fit a search, and whether there are more to look through.
    found: int
    is_partial: bool


@screen.get("/history")
def history() -> str:
    viewpoint, now = query.asked("status", *query.VIEWPOINT), gate().overview
    if viewpoint.keys() & {"day", "entry"}:  # The slider always sends a game session.
        viewpoint.pop("session", None)
    if "session" not in viewpoint or "as_recorded" in viewpoint:
        viewpoint.pop("as_then", None)
    if viewpoint == {"session": now.session}:
        viewpoint = {}
    filters = query.asked("log", "name", "kind", "by", "all", "private")
    own = [] if gate().sees_everyone else gate()("character_list")
    if not gate().sees_everyone and "name" not in filters:
        if not own:
            return render_template("own.html", own=own)
        filters["name"] = own[0].id
    status = gate()("status", limit=PARTY_PAGE, **viewpoint) if viewpoint else gate().party
    chosen = gate()("sheet", name=filters["name"]) if "name" in filters else None
    is_search = any(request.args.get(each) for each in ("words", "kind", "by"))
    story = _story(filters | viewpoint, _SEARCHED if is_search else _ENTRIES)
    runs = groupby(story.entries, lambda entry: entry.session)
    return render_template(
        "history.html",
        status=status,
        viewpoint=viewpoint,
        chosen=chosen,
        sheets=_sheets(chosen.id, viewpoint) if chosen else status.characters,
        own=own,
        kinds=sorted(gate().read("entry_kinds").items(), key=itemgetter(1)),
        is_search=is_search,
        story=story,
        titles={each.number: each.title for each in gate()("session_list", **viewpoint)},
        chapters=[(session, list(run)) for session, run in runs][::-1],
    )


@screen.get("/history/awards")
def awards() -> str:
    """The chronicle's grid, for some game sessions at a time."""
    page, now = query.page(_SESSIONS_OF_AWARDS), gate().overview
    last = max(now.session - page.offset, 0)
    chronicle = problem = None
    try:
        chronicle = gate().read("chronicle", from_=max(last - page.size + 1, 0), session=last)
    except InputError as error:
        problem = error.message
    return render_template(
        "awards.html", chronicle=chronicle, problem=problem, page=page, terms=now.terms
    )


def _sheets(character: str, viewpoint: Arguments) -> list[Sheet]:
    try:
        return [gate()("sheet", name=character, **viewpoint)]
    except InputError:  # They had not yet joined.
        return []


def _story(filters: Arguments, size: int) -> Story:
    """Words are looked for in what this person is shown, so a search gives nothing away."""
    words = name_key(request.args.get("words", "")).split()
    offset = query.asked("log", "offset").get("offset", 0)
    log: Log = gate()("log", **filters, limit=size, offset=offset)
    entries = list(log.entries)
    found = [index for index, entry in enumerate(entries) if _has(entry, words)]
    shown = found[-_ENTRIES:]
    if found != shown:
        earlier: int | None = offset + len(entries) - shown[0]
    else:
        earlier = offset + size if log.more else None
    return Story(
        [entries[index] for index in shown], log.played, earlier, len(found), bool(log.more)
    )


def _has(entry: EntryView, words: list[str]) -> bool:
    if not words:
        return True
    look = look_of(entry)
    said = (entry.character or "", look.summary, look.note, *map(str, look.details))
    text = name_key(" ".join(said))
    return all(word in text for word in words)
