"""Shell completion from the campaign itself. It never fails aloud, and never writes."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import click

from xpledger import Ledger, XpledgerError, names
from xpledger_cli.app import App

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

Completer = Callable[[click.Context, click.Parameter, str], list[str]]


def _offering(choices: Callable[[Ledger, click.Context], Iterable[str]]) -> Completer:
    def complete(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
        try:
            with ctx.find_root().ensure_object(App) as app:
                offered = [name for name in choices(app.ledger, ctx) if name.isprintable()]
        except XpledgerError:
            return []
        wanted = names.key(typed.lstrip("\"'"))
        return [_one_word(name, offered) for name in offered if names.key(name).startswith(wanted)]

    return complete


def _one_word(name: str, others: list[str]) -> str:
    """Bash inserts a completion unquoted, so give a plain first word where that finds the name."""
    word = next(iter(name.replace("'", " ").split()), name)
    rivals = [each for each in others if names.starts_a_word(names.key(word), names.key(each))]
    return word if rivals == [name] and word.replace("-", "").isalnum() else name


def files(ctx: click.Context, param: click.Parameter, typed: str) -> "list[CompletionItem]":
    return click.Path().shell_complete(ctx, param, typed)


characters = _offering(lambda ledger, _: ledger.character_names())
skills = _offering(lambda ledger, _: ledger.rules_show().skills)
abilities = _offering(lambda ledger, _: ledger.rules_show().abilities)
skills_and_abilities = _offering(
    lambda ledger, _: [*ledger.rules_show().skills, *ledger.rules_show().abilities]
)
subskills = _offering(
    lambda ledger, ctx: {each.subskill for each in ledger.sheet(ctx.params["name"]).chances}
)
areas = _offering(lambda ledger, _: ledger.rules_show().areas)
methods = _offering(lambda ledger, _: ledger.rules_show().training.methods)
items = _offering(lambda ledger, ctx: ledger.sheet(ctx.params["owner"]).items)
