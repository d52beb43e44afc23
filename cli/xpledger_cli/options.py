"""The options that commands share, and the decorator that makes a command."""

import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import reduce
from typing import Any

import click

from xpledger import Amount, listed
from xpledger_cli import completion
from xpledger_cli.app import App, pass_app

Callback = Callable[..., Any]


class _Amount(click.types.ParamType):  # type: ignore[type-arg]
    """Exact. Whether it may have decimal places is for the rules to say."""

    name = "amount"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> Amount:
        if re.fullmatch(r"\s*[-+]?[0-9]{0,40}\.[0-9]{1,40}\s*", str(value)):
            return Decimal(value)
        return click.INT(value, param, ctx)  # type: ignore[no-any-return]


AMOUNT = _Amount()


def _only_once(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> str | None:
    if len(given) > 1:
        raise click.UsageError(
            "A character has one PSA, clan or career. For more, use --favour.", ctx
        )
    return given[0] if given else None


def _choose_campaign(ctx: click.Context, _: click.Parameter, value: str | None) -> None:
    if value is not None:
        ctx.find_root().ensure_object(App).command_lines.campaign = value


def _choose_author(ctx: click.Context, _: click.Parameter, value: str | None) -> str | None:
    ctx.find_root().ensure_object(App).command_lines.by = value
    return value


def _choose_json(ctx: click.Context, _: click.Parameter, given: bool) -> None:
    """Once the whole line is parsed, a "--json" that was only a note or a name no longer counts."""
    ctx.meta["json"] = given or ctx.meta.get("json", False)
    if not isinstance(ctx.command, click.Group):
        ctx.find_root().ensure_object(App).json = ctx.meta["json"]


EVERYWHERE = (
    click.Option(
        ["-c", "--campaign"],
        metavar="FILE|URL",
        expose_value=False,
        is_eager=True,
        callback=_choose_campaign,
        shell_complete=completion.files,
        help="Default: $XPLEDGER_CAMPAIGN, else campaign.xpl.",
    ),
    click.Option(
        ["--json"],
        is_flag=True,
        expose_value=False,
        callback=_choose_json,
        help="Print one JSON object.",
    ),
)
WRITING = (
    click.Option(["-m", "--note"], metavar="TEXT", help="Shown with the entry."),
    click.Option(["--private-note"], metavar="TEXT", help="For the referee's eyes only."),
    click.Option(
        ["--by"],
        metavar="NAME",
        callback=_choose_author,
        help="The author. Default: $XPLEDGER_USER, else you.",
    ),
    click.Option(["--dry-run"], is_flag=True, help="Show what would happen, and record nothing."),
    click.Option(["--ruling"], metavar="REASON", help="Record it although it breaks game rules."),
    click.Option(["--key"], metavar="TEXT", help="For scripts: a repeat records nothing."),
    click.Option(["--expect"], metavar="RECEIPT", help="Refuse if the campaign has moved on."),
)
WITHOUT_NOTE = [option for option in WRITING if option.name != "note"]
CORRECTING = (
    click.Option(
        ["--reprice"], is_flag=True, help="Work out later levels, prices and chances again."
    ),
    click.Option(["--cascade"], is_flag=True, help="Void the later entries that would fail."),
    click.Option(
        ["--check-roll", "check_rolls"],
        type=int,
        metavar="D100",
        multiple=True,
        help="Your own roll for a new patch check.",
    ),
    *WRITING,
)
PLACING = (
    click.Option(["--session"], type=int, metavar="S", help="Put it in game session S."),
    click.Option(["--before"], type=int, metavar="N", help="Put it just before entry N."),
)
BACKDATING = (*PLACING, *CORRECTING)
AS_RECORDED = click.Option(
    ["--as-recorded"], metavar="N|TIME", help="Only what had been recorded by then."
)
VIEWPOINT = (
    click.Option(["--session"], type=int, metavar="S", help="At the end of game session S."),
    click.Option(["--day"], type=int, metavar="D", help="At the end of game day D."),
    click.Option(["--entry"], type=int, metavar="N", help="Just after entry N."),
    AS_RECORDED,
    click.Option(["--as-then"], is_flag=True, help="With --session: as it was recorded then."),
)
PSA = click.Option(
    ["--psa", "--clan", "--career", "psa"],
    metavar="AREA",
    multiple=True,
    callback=_only_once,
    shell_complete=completion.areas,
    help="The Primary Skill Area, clan or career.",
)
CURRENCY = click.Option(
    ["--in", "in_"],
    metavar="CURRENCY",
    shell_complete=completion.currencies,
    help="Another currency than XP.",
)
PRIVATE = click.Option(["--private"], is_flag=True, help="Include private notes.")
OFFSET = click.Option(["--offset"], type=int, default=0, metavar="N", help="Pass over N of them.")
PAGE = (click.Option(["--limit"], type=int, default=0, metavar="N", help="List only N."), OFFSET)
PARTY = (
    click.Option(
        ["--party"], is_flag=True, help="Everyone in play, or your table if it is the only one."
    ),
    click.Option(
        ["--table"], metavar="TABLE", multiple=True, help="Everyone seated at this table."
    ),
    click.Option(
        ["--except", "except_"],
        metavar="NAME",
        multiple=True,
        shell_complete=completion.characters,
        help="Leave someone out of the party or the table.",
    ),
)


class Command(click.Command):
    def __init__(self, *args: Any, examples: Sequence[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.examples = examples

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples" if len(self.examples) > 1 else "Example"):
            for example in self.examples:
                formatter.write(f"  xpledger {example}\n")


def command(
    name: str,
    *examples: str,
    shared: Iterable[click.Parameter] = (),
    group: click.Group | None = None,
) -> Callable[[Callback], click.Command]:
    """A command that is passed the App, with its own parameters first and then the shared ones."""

    def make(callback: Callback) -> click.Command:
        made = click.command(name, Command, examples=examples)(pass_app(callback))
        made.params += [*shared, *EVERYWHERE]
        if group:
            group.add_command(made)
        return made

    return make


def group(name: str, summary: str) -> click.Group:
    return click.Group(name, help=summary, params=list(EVERYWHERE))


def character_argument(name: str = "name", **settings: Any) -> Callable[[Callback], Callback]:
    return click.argument(name, shell_complete=completion.characters, **settings)


def skill_argument(**settings: Any) -> Callable[[Callback], Callback]:
    return click.argument("skill", shell_complete=completion.skills, **settings)


def pairs(texts: Iterable[str], option: str) -> dict[str, str]:
    """The KEY=VALUE texts of a repeated option."""
    found: dict[str, str] = {}
    for text in texts:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals and value):
            raise click.UsageError(f'{option} takes a name, "=" and a value, not "{text}".')
        if found.setdefault(key, value) != value:
            raise click.UsageError(f"{option} gives {key} twice.")
    return found


def figures(texts: Iterable[str], option: str) -> dict[str, int]:
    return {name: click.INT(figure) for name, figure in pairs(texts, option).items()}


def together(*decorators: Callable[[Callback], Callback]) -> Callable[[Callback], Callback]:
    """Parameters that a command shares with the request for it."""
    return lambda callback: reduce(lambda made, add: add(made), reversed(decorators), callback)


_paid = click.option(
    "--paid",
    type=AMOUNT,
    metavar="XP",
    help="Your own price. Against the rules' price, it needs a ruling.",
)
purchase_parameters = together(
    character_argument(),
    skill_argument(),
    click.option("--to", type=int, metavar="LEVEL", help="Every level up to this one."),
    _paid,
)
raising_parameters = together(
    character_argument(),
    click.argument("ability", shell_complete=completion.abilities),
    click.argument("points", type=int),
)
course_parameters = together(
    character_argument(),
    skill_argument(),
    click.option(
        "--method",
        shell_complete=completion.methods,
        help="Required. One of the rules' methods, which a quote lists.",
    ),
    click.option("--to", type=int, metavar="LEVEL", help="The level to reach. Default: the next."),
    click.option(
        "--teacher", metavar="NAME", shell_complete=completion.characters, help="Who teaches."
    ),
    click.option("--teacher-level", type=int, metavar="N", help="For a teacher not on the ledger."),
    click.option("--takes", metavar="DURATION", help="How long, where the referee names the time."),
    click.option("--fee", type=AMOUNT, metavar="N", help="The money paid at the start."),
    _paid,
)


def require_method(app: App, method: str | None) -> None:
    if method is None:
        methods = list(app.ledger.rules_show().training.methods)
        choice = listed(methods, "or") if methods else "these rules have none"
        raise click.UsageError(f"Say how the skill is learnt, with --method: {choice}.")
