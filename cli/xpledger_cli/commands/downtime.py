"""advance, train, item, breakdown and repair."""

import click

from xpledger import listed
from xpledger_cli.app import App
from xpledger_cli.making import group, write_command
from xpledger_cli.options import spelt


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


write_command(
    "advance",
    "advance 5d",
    "advance 3d --roll 42 --roll 17 --stop-at-breakdown",
    duration=spelt(nargs=-1, callback=lambda ctx, _, words: " ".join(words)),
    rolls=spelt("--roll", metavar="D100"),
)

group("train", "Start, finish and cancel training.")
write_command(
    "train start",
    "train start zoe beam --method hypno",
    "train start zoe computer --method teacher --teacher klik",
    method=spelt(required=False, callback=_a_method),
)
write_command("train finish", 'train finish zoe --ruling "A gifted pupil"')
write_command("train cancel", "train cancel zoe")

group("item", "Add, hand over and remove equipment.")
write_command("item add", 'item add klik "Ground car" --kind machine')
write_command("item give", "item give klik car zoe")
write_command("item remove", 'item remove klik car -m "Sold"')

write_command("breakdown", "breakdown klik car --severity major")
write_command(
    "repair",
    "repair klik car --field --roll 42 --time-roll 3",
    "repair klik car --shop --fee 200",
    field=spelt(required=False, multiple=True, callback=_one_place),
)
