"""advance, train, item, breakdown and repair."""

from typing import Any, get_args

import click

from xpledger import Severity
from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.options import (
    AMOUNT,
    BACKDATING,
    character_argument,
    command,
    course_parameters,
    group,
    require_method,
)

_SEVERITY = click.Choice(get_args(Severity), case_sensitive=False)
_item_argument = click.argument("item", shell_complete=completion.items)
_course_option = click.option(
    "--skill", shell_complete=completion.skills, help="Which course, if there are several."
)


@command(
    "advance", "advance 5d", "advance 3d --roll 42 --roll 17 --stop-at-breakdown", shared=BACKDATING
)
@click.argument("duration", nargs=-1, required=True)
@click.option(
    "--roll", "rolls", type=int, metavar="D100", multiple=True, help="Your own roll for a check."
)
@click.option("--stop-at-breakdown", is_flag=True, help="Stop the clock when something breaks.")
def advance(app: App, duration: list[str], **options: Any) -> None:
    """Move the clock: finish training, and check patched items.

    Write the duration as 7min, 100h, 5d, 1mo, 2d4h or 5 days, in the campaign's calendar.
    """
    app.done(app.ledger.advance(" ".join(duration), **options))


train = group("train", "Start, finish and cancel training.")


@command(
    "start",
    "train start zoe beam --method hypno",
    "train start zoe computer --method teacher --teacher klik",
    shared=BACKDATING,
    group=train,
)
@course_parameters
def start(app: App, **options: Any) -> None:
    """Begin a course. Its XP is held until it ends."""
    require_method(app, options["method"])
    app.done(app.ledger.train_start(**options))


@command("finish", 'train finish zoe --ruling "A gifted pupil"', shared=BACKDATING, group=train)
@character_argument()
@_course_option
def finish(app: App, **options: Any) -> None:
    """Finish a course early, by a ruling.

    The advance command finishes a course by itself when its time is up.
    """
    app.done(app.ledger.train_finish(**options))


@command("cancel", "train cancel zoe", shared=BACKDATING, group=train)
@character_argument()
@_course_option
def cancel(app: App, **options: Any) -> None:
    """Give up a course, and release its XP."""
    app.done(app.ledger.train_cancel(**options))


item = group("item", "Add, hand over and remove equipment.")


@command("add", 'item add klik "Ground car" --kind machine', shared=BACKDATING, group=item)
@character_argument("owner")
@click.argument("item")
@click.option(
    "--kind", default="gear", help="computer, robot, machine, vehicle, weapon or gear (default)."
)
@click.option("--level", type=int, metavar="N", help="A robot's level.")
@click.option(
    "--for", "for_", metavar="SKILL", shell_complete=completion.skills, help="The skill it serves."
)
def add(app: App, **options: Any) -> None:
    """Give a character a new item."""
    app.done(app.ledger.item_add(**options))


@command("give", "item give klik car zoe", shared=BACKDATING, group=item)
@character_argument("owner")
@_item_argument
@character_argument("receiver")
def give(app: App, **options: Any) -> None:
    """Hand an item to another character, patch and all."""
    app.done(app.ledger.item_give(**options))


@command("remove", 'item remove klik car -m "Sold"', shared=BACKDATING, group=item)
@character_argument("owner")
@_item_argument
def remove(app: App, **options: Any) -> None:
    """Record that an item was sold, lost or destroyed."""
    app.done(app.ledger.item_remove(**options))


@command("breakdown", "breakdown klik car --severity major", shared=BACKDATING)
@character_argument("owner")
@_item_argument
@click.option("--severity", type=_SEVERITY, required=True, help="How bad it is.")
def breakdown(app: App, **options: Any) -> None:
    """Break an item, or rule on one that broke by itself."""
    app.done(app.ledger.breakdown(**options))


@command(
    "repair",
    "repair klik car --field --roll 42 --time-roll 3",
    "repair klik car --shop --fee 200",
    shared=BACKDATING,
)
@character_argument("owner")
@_item_argument
@click.option(
    "--field/--shop", multiple=True, help="A patch, which may fail again, or a repair that lasts."
)
@click.option(
    "--mechanic",
    metavar="NAME",
    shell_complete=completion.characters,
    help="Default: the owner in the field, the shop's own in a shop.",
)
@click.option("--severity", type=_SEVERITY, help="If you have not yet ruled on it.")
@click.option("--roll", type=int, metavar="D100", help="Your own roll for success.")
@click.option("--time-roll", type=int, metavar="D10", help="Your own roll for the time.")
@click.option("--takes", metavar="DURATION", help="Only under rules with no repair rolls.")
@click.option("--fee", type=AMOUNT, default=0, metavar="N", help="The credits that the owner pays.")
def repair(app: App, field: list[bool], **options: Any) -> None:
    """Try a repair, in the field or in a shop."""
    if len(set(field)) != 1:
        raise click.UsageError("Give either --field or --shop.")
    app.done(app.ledger.repair(field=field[0], **options))
