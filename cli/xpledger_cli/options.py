"""How a declared parameter is typed on the command line.

One that a method takes by position is an argument, and any other is an option of the same name.
The tables here hold what does not follow from the declaration.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import click

from xpledger import CHARACTERS, Amount, Operation, Parameter, in_game_words, typed_number
from xpledger_cli import completion
from xpledger_cli.app import App

#: What the help calls its value, or else settings for click from `spelt`. None leaves it out.
Spelling = str | dict[str, Any] | None


def spelt(*flags: str, **settings: Any) -> dict[str, Any]:
    """With flags, it is an option wherever its method takes it."""
    return {"flags": flags, **settings} if flags else settings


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
#: The options that many commands share, in the order in which they follow a command's own.
_SHARED = """reason text session before day entry as_recorded as_then private reprice cascade
check_rolls note private_note by dry_run ruling key expect"""
_BY_NAME: dict[str, Spelling] = {
    # A command's own text takes the place of the note.
    **dict.fromkeys(("reason", "text"), spelt("-m", "--note", required=True)),
    **dict.fromkeys(("paid", "total", "claim"), "XP"),
    **dict.fromkeys(("favour", "add", "drop"), "X"),
    **dict.fromkeys(("player", "sheet", "encoding"), "NAME"),
    "abilities": spelt("--ability", metavar="STR=45"),
    "as_recorded": "N|TIME",
    "by": spelt(metavar="NAME", callback=_choose_author),
    "check_rolls": spelt("--check-roll", metavar="D100"),
    "day": "D",
    "entry": "N",
    "entries": spelt(metavar="N", required=True),
    "except_": spelt(metavar="NAME", shell_complete=completion.characters),
    "expect": "RECEIPT",
    "field": spelt("--field/--shop"),
    "from_": "S",
    "ignore": "PLACE",
    "map": "FIELD=PLACE",
    "note": spelt("-m", "--note"),
    "output": spelt("-o", "--output", metavar="PATH", shell_complete=completion.files),
    "path": spelt(shell_complete=completion.files),
    "psa": spelt("--psa", "--clan", "--career", multiple=True, callback=_only_once),
    "race": spelt("--race", "--metatype", "--species"),
    "roll": "D100",
    "rules": spelt(metavar="NAME|FILE", shell_complete=completion.files),
    "ruling": "REASON",
    "running_totals": spelt("--running-totals/--no-running-totals"),
    "session": "S",
    "settings": spelt("--set", metavar="KEY=VALUE"),
    "skill_ranks": "TRAIT=N",
    "table": "TABLE",
    "time_roll": "D10",
    "to": "LEVEL",
}
#: For each sort of thing that a parameter names: what an option calls it, and what completes it.
_BY_SORT: dict[str | None, tuple[str, Any]] = {
    **dict.fromkeys(CHARACTERS, ("NAME", completion.characters)),
    "ability": ("ABILITY", completion.abilities),
    "area": ("AREA", completion.areas),
    "currency": ("CURRENCY", completion.currencies),
    "date": ("YYYY-MM-DD", None),
    "duration": ("DURATION", None),
    "file": ("FILE", completion.files),
    "item": ("ITEM", completion.items),
    "method": ("METHOD", completion.methods),
    "trait": ("SKILL", completion.skills),
    "trait or ability": ("SKILL", completion.skills_and_abilities),
}


def parameters_for(
    operation: Operation, spellings: Mapping[str, Spelling]
) -> Iterable[click.Parameter]:
    for name, declared in operation.parameters.items():
        own = spellings.get(name, {})
        if own is not None and (name != "note" or operation.note is not None):
            yield _parameter(name, declared, _settings(_BY_NAME.get(name)) | _settings(own))


def in_order(parameters: Iterable[click.Parameter]) -> list[click.Parameter]:
    places: dict[str | None, int] = {name: place for place, name in enumerate(_SHARED.split(), 1)}
    return sorted(
        parameters,
        key=lambda each: places.get(each.name, 0) if isinstance(each, click.Option) else -1,
    )


def _settings(spelling: Spelling) -> dict[str, Any]:
    return {"metavar": spelling} if isinstance(spelling, str) else spelling or {}


def _parameter(name: str, declared: Parameter, spelling: dict[str, Any]) -> click.Parameter:
    number = {"whole": WHOLE, "amount": AMOUNT}.get(declared.type)
    metavar, complete = _BY_SORT.get(declared.names, ("N" if number else "TEXT", None))
    is_repeated = declared.many or declared.pairs
    settings: dict[str, Any] = {"required": declared.required, "shell_complete": complete}
    if declared.pairs:
        settings["callback"] = _levels if declared.many else _figures if number else _pairs
    elif declared.choices:
        settings["type"], metavar = click.Choice(declared.choices, case_sensitive=False), ""
    else:
        settings["type"] = number
    if declared.positional and "flags" not in spelling:
        return _argument(name, settings | {"nargs": -1 if is_repeated else 1} | spelling)
    settings |= {"is_flag": True} if declared.type == "flag" else {"metavar": metavar or None}
    settings["help"] = _help(name, declared)
    settings |= {"multiple": is_repeated} | spelling
    flags = settings.pop("flags", [f"--{name.strip('_').replace('_', '-')}"])
    return click.Option([*flags, name], **settings)


def _help(name: str, declared: Parameter) -> str:
    """The label comes first, unless the option's name or the help itself says as much."""
    label, text = in_game_words(declared.label), in_game_words(declared.help)
    is_said = label.lower() in name.replace("_", " ") or label.lower() in text.lower()
    return text if text and is_said else f"{label}. {text}".strip()


def _argument(name: str, settings: dict[str, Any]) -> click.Argument:
    """click marks one as optional or repeated only where it has no metavar."""
    if metavar := settings.get("metavar"):
        metavar = metavar if settings["required"] else f"[{metavar}]"
        settings["metavar"] = metavar if settings["nargs"] == 1 else f"{metavar}..."
    return click.Argument([name], **settings)


def _pairs(ctx: click.Context, param: click.Parameter, texts: Iterable[str]) -> dict[str, str]:
    """The KEY=VALUE texts of a repeated option."""
    found: dict[str, str] = {}
    for text in texts:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals and value):
            raise click.UsageError(f'{param.opts[0]} takes a name, "=" and a value, not "{text}".')
        if found.setdefault(key, value) != value:
            raise click.UsageError(f"{param.opts[0]} gives {key} twice.")
    return found


def _figures(ctx: click.Context, param: click.Parameter, texts: Iterable[str]) -> dict[str, int]:
    return {name: WHOLE(figure) for name, figure in _pairs(ctx, param, texts).items()}


def _levels(ctx: click.Context, param: click.Parameter, texts: list[str]) -> dict[str, int | None]:
    """Of TRAIT or TRAIT=LEVEL, in the order given."""
    traits = dict.fromkeys(each.partition("=")[0].strip() for each in texts)
    return traits | _figures(ctx, param, [each for each in texts if "=" in each])
