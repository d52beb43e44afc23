"""Shell completion from the campaign itself. It never fails aloud, and never writes."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import click

import xpledger
from xpledger import XpledgerError, name_key, starts_a_word, subskill_names
from xpledger_cli.app import App

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

Completer = Callable[[click.Context, click.Parameter, str], list[str]]


def _offering(choices: Callable[["xpledger.Ledger", click.Context], Iterable[str]]) -> Completer:
    def complete(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
        try:
            with ctx.find_root().ensure_object(App) as app:
                keys = {name: name_key(name) for name in choices(app.ledger, ctx)}
        except XpledgerError:
            return []
        wanted = name_key(typed)
        found = [name for name, key in keys.items() if key.startswith(wanted)]
        if not found:
            # Several of these would have the shell replace the word with their common start.
            inner = [name for name, key in keys.items() if starts_a_word(wanted, key)]
            found = inner if len(inner) == 1 else []
        return [_for_the_shell(name) for name in found if name.isprintable()]

    return complete


def _for_the_shell(name: str) -> str:
    """Zsh and fish quote a completion themselves. Bash inserts it as it is."""
    if os.environ.get("_XPLEDGER_COMPLETE") != "bash_complete":
        return name
    index = int(os.environ["COMP_CWORD"])
    word = "".join(os.environ["COMP_WORDS"].split("\n")[index : index + 1])
    if word.startswith("'"):
        name = name.replace("'", r"'\''")
    elif word.startswith('"'):
        name = re.sub(r'["$`\\]', r"\\\g<0>", name).replace("!", r'"\!"')
    else:
        name = re.sub(r"[^\w./+-]", r"\\\g<0>", name)
    # Click's script reads each line with a plain `read`, which takes off one level of backslashes.
    return name.replace("\\", "\\\\")


def files(ctx: click.Context, param: click.Parameter, typed: str) -> "list[CompletionItem]":
    return click.Path().shell_complete(ctx, param, typed)


def _known_subskills(ledger: "xpledger.Ledger", ctx: click.Context) -> list[str]:
    known, rules = ledger.sheet(ctx.params["name"]).skills, ledger.rules_show()
    return [name for name, trade in subskill_names(rules) if rules.called(trade.skill) in known]


def _traits(ledger: "xpledger.Ledger", ctx: click.Context) -> Iterator[str]:
    """Those of the rules, and the open ones of the character who has been named."""
    rules = ledger.rules_show()
    for name, trait in rules.skills.items():
        yield rules.called(name) + " (" * trait.open
    with suppress(XpledgerError):
        yield from ledger.sheet(who).skills if (who := ctx.params.get("name")) else ()


characters = _offering(lambda ledger, _: ledger.character_names())
skills = _offering(_traits)
abilities = _offering(lambda ledger, _: ledger.rules_show().abilities)
skills_and_abilities = _offering(
    lambda ledger, ctx: [*_traits(ledger, ctx), *ledger.rules_show().abilities]
)
subskills = _offering(_known_subskills)
currencies = _offering(
    lambda ledger, _: (c.unit for c in ledger.rules_show().all_currencies.values())
)
areas = _offering(lambda ledger, _: ledger.rules_show().areas)
methods = _offering(lambda ledger, _: ledger.rules_show().training.methods)
items = _offering(lambda ledger, ctx: ledger.sheet(ctx.params["owner"]).items)
