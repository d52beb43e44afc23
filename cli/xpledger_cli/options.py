"""The options and arguments that commands share. Their help is in the library's declarations."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import click

from xpledger import Amount, typed_number
from xpledger_cli import completion
from xpledger_cli.app import App

Callback = Callable[..., Any]


class _Amount(click.types.ParamType):  # type: ignore[type-arg]
    """Exact. Whether it may have decimal places, or be in coins, is for the rules to say."""

    name = "amount"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> Amount | str:
        if (number := typed_number(str(value))) is not None:
            return number
        if re.match(r"\s*[0-9]+\s*(/|[^\W\d_])", str(value)):
            return str(value)
        return click.INT(value, param, ctx)  # type: ignore[no-any-return]


class _Whole(click.types.IntParamType):
    """It also takes a figure as xpledger prints it, such as 1,200."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = typed_number(str(value))
        return number if isinstance(number, int) else super().convert(value, param, ctx)


AMOUNT, WHOLE = _Amount(), _Whole()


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
    click.Option(["-m", "--note"], metavar="TEXT"),
    click.Option(["--private-note"], metavar="TEXT"),
    click.Option(["--by"], metavar="NAME", callback=_choose_author),
    click.Option(["--dry-run"], is_flag=True),
    click.Option(["--ruling"], metavar="REASON"),
    click.Option(["--key"], metavar="TEXT"),
    click.Option(["--expect"], metavar="RECEIPT"),
)
WITHOUT_NOTE = [option for option in WRITING if option.name != "note"]
CORRECTING = (
    click.Option(["--reprice"], is_flag=True),
    click.Option(["--cascade"], is_flag=True),
    click.Option(["--check-roll", "check_rolls"], type=int, metavar="D100", multiple=True),
    *WRITING,
)
PLACING = (
    click.Option(["--session"], type=int, metavar="S"),
    click.Option(["--before"], type=int, metavar="N"),
)
BACKDATING = (*PLACING, *CORRECTING)
AS_RECORDED = click.Option(["--as-recorded"], metavar="N|TIME")
VIEWPOINT = (
    click.Option(["--session"], type=int, metavar="S"),
    click.Option(["--day"], type=int, metavar="D"),
    click.Option(["--entry"], type=int, metavar="N"),
    AS_RECORDED,
    click.Option(["--as-then"], is_flag=True),
)
PSA = click.Option(
    ["--psa", "--clan", "--career", "psa"],
    metavar="AREA",
    multiple=True,
    callback=_only_once,
    shell_complete=completion.areas,
)
CURRENCY = click.Option(["--in", "in_"], metavar="CURRENCY", shell_complete=completion.currencies)
PRIVATE = click.Option(["--private"], is_flag=True)
OFFSET = click.Option(["--offset"], type=int, default=0, metavar="N")
PAGE = (click.Option(["--limit"], type=int, default=0, metavar="N"), OFFSET)
PARTY = (
    click.Option(["--party"], is_flag=True),
    click.Option(["--table"], metavar="TABLE", multiple=True),
    click.Option(
        ["--except", "except_"], metavar="NAME", multiple=True, shell_complete=completion.characters
    ),
)


def character(name: str = "name", **settings: Any) -> click.Argument:
    return click.Argument([name], shell_complete=completion.characters, **settings)


def skill(**settings: Any) -> click.Argument:
    return click.Argument(["skill"], shell_complete=completion.skills, **settings)


def amount(name: str = "amount", **settings: Any) -> click.Argument:
    return click.Argument([name], type=AMOUNT, **settings)


def entry(required: bool = True) -> click.Argument:
    return click.Argument(["entry"], required, type=int, metavar="N" if required else "[N]")


def text_after_m(name: str) -> click.Option:
    """For a command whose own text takes the place of the note."""
    return click.Option(["-m", "--note", name], metavar="TEXT", required=True)


def character_argument(name: str = "name", **settings: Any) -> Callable[[Callback], Callback]:
    return click.argument(name, shell_complete=completion.characters, **settings)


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
    return {name: WHOLE(figure) for name, figure in pairs(texts, option).items()}


def levels(ctx: click.Context, param: click.Parameter, given: list[str]) -> dict[str, int | None]:
    """Of TRAIT or TRAIT=LEVEL, in the order given."""
    in_order = dict.fromkeys(each.partition("=")[0].strip() for each in given)
    return in_order | figures([each for each in given if "=" in each], param.opts[0])


SETTINGS = click.Option(
    ["--set", "settings"],
    metavar="KEY=VALUE",
    multiple=True,
    callback=lambda ctx, param, given: pairs(given, "--set"),
)
ABILITIES = click.Option(
    ["--ability", "abilities"],
    metavar="STR=45",
    multiple=True,
    callback=lambda ctx, param, given: figures(given, "--ability"),
)
RANKS = click.Option(
    ["--skill-ranks"],
    metavar="TRAIT=N",
    multiple=True,
    callback=lambda ctx, param, given: figures(given, "--skill-ranks"),
)
TO_LEVEL = click.Option(["--to"], type=int, metavar="LEVEL")
PAID = click.Option(["--paid"], type=AMOUNT, metavar="XP")
