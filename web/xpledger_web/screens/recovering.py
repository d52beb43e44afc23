"""Going back to a backup, or on to a later state: choose it, see what differs, and confirm.

Nothing here reads the campaign through the gate, because it is most needed when that fails. The
same pages serve an open campaign and, from the Start screen, one that cannot be opened.
"""

from pathlib import Path
from typing import Any, NamedTuple

from flask import Blueprint, g, redirect, render_template, request
from flask.typing import ResponseReturnValue

from xpledger import InputError, Ledger, Recovery, counted, is_url
from xpledger_web import recovery
from xpledger_web.access.copies import campaign_last_at
from xpledger_web.actions import tell
from xpledger_web.calls import Upload
from xpledger_web.campaign import Campaign
from xpledger_web.context import campaign, host, listed_backups, owners_only
from xpledger_web.desktop import Desktop
from xpledger_web.lobby import PATH
from xpledger_web.login import hand_over
from xpledger_web.screens.importing import uploaded

screen = Blueprint("recovering", __name__)

#: Where the pages are, for the open campaign and for one on the Start screen.
OPEN_PATH, START_PATH = "/recover", f"{PATH}/recover/<file_id>"


class Target(NamedTuple):
    """The campaign that is to be replaced."""

    location: str
    #: "" if that cannot be told any more.
    id: str
    #: The address of these pages.
    path: str
    served: Campaign | None


@screen.url_value_preprocessor
def take_file_id(endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.file_id = (values or {}).pop("file_id", None)


def target() -> Target:
    if g.file_id is None:
        owners_only()
        return Target(campaign().location, campaign().pool.campaign_id, OPEN_PATH, campaign())
    home = host().home
    location = str(home.shelf.find(g.file_id)) if isinstance(home, Desktop) else home
    return Target(location, campaign_last_at(location), f"{PATH}/recover/{g.file_id}", None)


@screen.get("")
def choose(problem: InputError | None = None) -> ResponseReturnValue:
    it = target()
    page = render_template(
        "recover.html",
        target=it,
        is_unreadable=not recovery.receipt_of(it.location),
        backups=listed_backups(it.id),
        problem=problem,
    )
    return page, 400 if problem else 200


@screen.errorhandler(InputError)
def refuse(error: InputError) -> ResponseReturnValue:
    return redirect(PATH, 303) if error.code == "unknown-campaign" else choose(error)


@screen.post("")
def upload() -> ResponseReturnValue:
    return redirect(f"{target().path}/{host().recoveries.uploads.keep(uploaded())}", 303)


@screen.route("/<backup_id>", methods=["GET", "POST"])
def review(backup_id: str) -> ResponseReturnValue:
    it, recoveries, key = target(), host().recoveries, request.form.get("key", "")
    listed = {each.id: each.path for each in listed_backups(it.id)}
    file: Upload | Path = listed.get(backup_id) or recoveries.uploads.get(backup_id)
    with recoveries.turn, recovery.on_disk(file) as path:
        done = recoveries.done.get(key)
        if done and done.receipt == recovery.receipt_of(it.location):  # A second tap.
            return _carry_on(it, done)
        found = recovery.preview(it.location, it.id, path)
        if request.form.get("expect") != found.receipt:
            return render_template("recover.html", target=it, file=file, found=found)
        done = recoveries.done[key] = Ledger.recover(it.location, path)
    if it.served:
        it.served.last_audit = None
        _mark_as_seen(it.served, found.receipt)
    return _carry_on(it, done)


@screen.post("/<backup_id>/decline")
def decline(backup_id: str) -> ResponseReturnValue:
    it = target()
    for each in listed_backups(it.id):
        if each.id == backup_id and it.served:
            _mark_as_seen(it.served, each.receipt)
            tell(["The campaign stays as it is here. The other state is still among the backups."])
    return redirect("/", 303)


def _mark_as_seen(served: Campaign, receipt: str) -> None:
    if served.later_states:
        served.later_states.mark_as_seen(receipt)
        served.later_states.look()


def _carry_on(it: Target, done: Recovery) -> ResponseReturnValue:
    if not it.served:
        with host().lobby.turn:
            return hand_over(host().switch_to(it.location))
    entries = counted(done.entries, "entry", "entries")
    lines = [f"The campaign is now as the backup has it, with {entries}."]
    if done.kept:
        name = f'the schema "{done.kept}"' if is_url(it.location) else Path(done.kept).name
        lines.append(f"What was there is kept beside it, as {name}.")
    tell(lines)
    return redirect("/", 303)
