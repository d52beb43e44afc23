"""amend, whose options are those of every operation that records an entry."""

from collections.abc import Iterator
from typing import Any

import click

from xpledger import Parameter, operation_named
from xpledger_cli import completion
from xpledger_cli.making import write_command
from xpledger_cli.options import ABILITIES, AMOUNT, BACKDATING, PSA, RANKS, SETTINGS, entry

#: These are not spelt as their names are.
_SPELT = (ABILITIES, PSA, RANKS, SETTINGS, click.Option(["--field/--shop"], default=None))
#: Second names for --skill, --takes and --name, which are no options of their own commands.
_PYTHON_ONLY = ("ability", "skill_or_ability", "skills", "duration", "new")
_TYPES: dict[str, dict[str, Any]] = {
    "flag": {"is_flag": True, "default": None},
    "whole": {"type": int, "metavar": "N"},
    "amount": {"type": AMOUNT, "metavar": "N"},
}
_COMPLETIONS = {
    "character": completion.characters,
    "other character": completion.characters,
    "teacher": completion.characters,
    "currency": completion.currencies,
    "method": completion.methods,
    "trait": completion.skills,
}


def _option(name: str, parameter: Parameter) -> click.Option:
    return click.Option(
        [f"--{name.strip('_').replace('_', '-')}", name],
        multiple=parameter.many,
        shell_complete=_COMPLETIONS.get(parameter.names or ""),
        **_TYPES.get(parameter.type, {}),
    )


def _options() -> Iterator[click.Option]:
    declared, spelt = operation_named("amend"), {each.name: each for each in _SPELT}
    assert declared
    said_otherwise = {"entry", *_PYTHON_ONLY, *(each.name for each in BACKDATING)}
    for name, parameter in declared.parameters.items():
        if name not in said_otherwise:
            yield spelt.get(name) or _option(name, parameter)


amend = write_command(
    "amend",
    [entry(), *_options()],
    'amend 12 --xp 7 --batch -m "The party got 7, not 5"',
    'amend 12 --character klik -m "Wrong character"',
)
