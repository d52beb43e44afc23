"""request and table."""

from typing import Any

import click

from xpledger_cli.app import App
from xpledger_cli.options import (
    AMOUNT,
    BACKDATING,
    CURRENCY,
    PAGE,
    PRIVATE,
    VIEWPOINT,
    WITHOUT_NOTE,
    WRITING,
    character_argument,
    command,
    course_parameters,
    group,
    purchase_parameters,
    raising_parameters,
    require_method,
)
from xpledger_cli.render.club import show_requests, show_tables

request = group("request", "Ask for a purchase, and answer what players ask.")
_entry = click.argument("entry", type=int, metavar="N")


@command("buy", "request buy zoe beam --by Sam", shared=WRITING, group=request)
@purchase_parameters
def buy(app: App, **options: Any) -> None:
    """Ask to buy the next level of a trait."""
    app.done(app.ledger.request_buy(**options))


@command("raise", "request raise zoe STR 3 --by Sam", shared=WRITING, group=request)
@raising_parameters
def raise_(app: App, **options: Any) -> None:
    """Ask to raise an ability."""
    app.done(app.ledger.request_raise(**options))


@command(
    "spend", 'request spend 2 zoe -m "Vruskan" --by Sam', shared=(CURRENCY, *WRITING), group=request
)
@click.argument("xp", type=AMOUNT)
@character_argument()
def spend(app: App, **options: Any) -> None:
    """Ask to spend on something that the rules do not price."""
    app.done(app.ledger.request_spend(**options))


@command("train", "request train zoe beam --method hypno --by Sam", shared=WRITING, group=request)
@course_parameters
def train(app: App, **options: Any) -> None:
    """Ask to begin a course."""
    require_method(app, options["method"])
    app.done(app.ledger.request_train(**options))


@command(
    "list",
    "request list",
    "request list zoe --all",
    shared=(*PAGE, *VIEWPOINT, PRIVATE),
    group=request,
)
@character_argument(required=False)
@click.option("--all", is_flag=True, help="Those that have been answered too.")
def list_requests(app: App, **options: Any) -> None:
    """List the requests that wait."""
    requests = app.ledger.request_list(**options)
    app.show(requests, show_requests, {"requests": requests})


@command("approve", "request approve 12 14", shared=WRITING, group=request)
@click.argument("entries", type=int, metavar="N...", nargs=-1, required=True)
def approve(app: App, entries: list[int], **options: Any) -> None:
    """Grant requests, if they are still what was asked for."""
    app.done(app.ledger.request_approve(*entries, **options))


@command(
    "decline", 'request decline 12 -m "Not during the chase"', shared=WITHOUT_NOTE, group=request
)
@_entry
@click.option("-m", "--note", "reason", metavar="TEXT", required=True, help="Your reason.")
def decline(app: App, **options: Any) -> None:
    """Close a request without granting it."""
    app.done(app.ledger.request_decline(**options))


@command("withdraw", "request withdraw 12 --by Sam", shared=WRITING, group=request)
@_entry
def withdraw(app: App, **options: Any) -> None:
    """Take back a request."""
    app.done(app.ledger.request_withdraw(**options))


table = group("table", "Seat and list the tables of a game night.")


@command("seat", "table seat North zoe klik", shared=BACKDATING, group=table)
@click.argument("table")
@character_argument("names", nargs=-1, required=True)
def seat(app: App, table: str, names: list[str], **options: Any) -> None:
    """Seat characters at a table, for this game session."""
    app.done(app.ledger.table_seat(table, *names, **options))


@command("list", "table list", "table list --session 3", shared=VIEWPOINT, group=table)
def list_tables(app: App, **viewpoint: Any) -> None:
    """List who plays at which table."""
    tables = app.ledger.table_list(**viewpoint)
    app.show(tables, show_tables, {"tables": tables})
