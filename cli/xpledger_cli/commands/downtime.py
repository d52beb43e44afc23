"""advance, train, item, breakdown and repair."""

from typing import get_args

import click
from click import Argument, Option

from xpledger import Severity, listed
from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.making import group, write_command
from xpledger_cli.options import (
    AMOUNT,
    PAID,
    TO_LEVEL,
    character,
    skill,
)

_SEVERITY = click.Choice(get_args(Severity), case_sensitive=False)
_ITEM = [character("owner"), Argument(["item"], shell_complete=completion.items)]
_COURSE = [character(), Option(["--skill"], shell_complete=completion.skills)]


def _a_method(ctx: click.Context, _: click.Parameter, method: str | None) -> str | None:
    if method is None and not ctx.resilient_parsing:
        methods = list(ctx.find_root().ensure_object(App).ledger.rules_show().training.methods)
        choice = listed(methods, "or") if methods else "these rules have none"
        raise click.UsageError(f"Say how the skill is learnt, with --method: {choice}.")
    return method


def _one_place(ctx: click.Context, _: click.Parameter, given: tuple[bool, ...]) -> bool:
    if len(set(given)) != 1:
        raise click.UsageError("Give either --field or --shop.")
    return given[0]


advance = write_command(
    "advance",
    [
        Argument(
            ["duration"], nargs=-1, required=True, callback=lambda ctx, _, words: " ".join(words)
        ),
        Option(["--roll", "rolls"], type=int, metavar="D100", multiple=True),
        Option(["--stop-at-breakdown"], is_flag=True),
    ],
    "advance 5d",
    "advance 3d --roll 42 --roll 17 --stop-at-breakdown",
)

train = group("train", "Start, finish and cancel training.")
write_command(
    "start",
    [
        character(),
        skill(),
        Option(["--method"], callback=_a_method, shell_complete=completion.methods),
        TO_LEVEL,
        Option(["--teacher"], metavar="NAME", shell_complete=completion.characters),
        Option(["--teacher-level"], type=int, metavar="N"),
        Option(["--takes"], metavar="DURATION"),
        Option(["--fee"], type=AMOUNT, metavar="N"),
        PAID,
    ],
    "train start zoe beam --method hypno",
    "train start zoe computer --method teacher --teacher klik",
    group=train,
)
write_command("finish", _COURSE, 'train finish zoe --ruling "A gifted pupil"', group=train)
write_command("cancel", _COURSE, "train cancel zoe", group=train)

item = group("item", "Add, hand over and remove equipment.")
write_command(
    "add",
    [
        character("owner"),
        Argument(["item"]),
        Option(["--kind"], default="gear"),
        Option(["--level"], type=int, metavar="N"),
        Option(["--for", "for_"], metavar="SKILL", shell_complete=completion.skills),
    ],
    'item add klik "Ground car" --kind machine',
    group=item,
)
write_command("give", [*_ITEM, character("receiver")], "item give klik car zoe", group=item)
write_command("remove", _ITEM, 'item remove klik car -m "Sold"', group=item)

breakdown = write_command(
    "breakdown",
    [*_ITEM, Option(["--severity"], type=_SEVERITY, required=True)],
    "breakdown klik car --severity major",
)
repair = write_command(
    "repair",
    [
        *_ITEM,
        Option(["--field/--shop"], multiple=True, callback=_one_place),
        Option(["--mechanic"], metavar="NAME", shell_complete=completion.characters),
        Option(["--severity"], type=_SEVERITY),
        Option(["--roll"], type=int, metavar="D100"),
        Option(["--time-roll"], type=int, metavar="D10"),
        Option(["--takes"], metavar="DURATION"),
        Option(["--fee"], type=AMOUNT, default=0, metavar="N"),
    ],
    "repair klik car --field --roll 42 --time-roll 3",
    "repair klik car --shop --fee 200",
)
