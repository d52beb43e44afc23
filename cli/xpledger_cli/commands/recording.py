"""award, buy, raise, spend, grant and credits."""

from typing import Any

import click

from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.options import (
    BACKDATING,
    PARTY,
    character_argument,
    command,
    group,
    skill_argument,
)


@command(
    "award",
    'award 5 --party --except klik -m "Pirate base"',
    'award 2 zoe --session 3 -m "Forgot the bonus"',
    shared=(*PARTY, *BACKDATING),
)
@click.argument("xp", type=int)
@character_argument("names", nargs=-1)
def award(app: App, xp: int, names: list[str], **options: Any) -> None:
    """Award XP to some characters, or to the party."""
    app.done(app.ledger.award(xp, *names, **options))


@command("buy", "buy zoe medical", shared=BACKDATING)
@character_argument()
@skill_argument()
@click.option("--to", type=int, metavar="LEVEL", help="Buy every level up to this one.")
@click.option("--paid", type=int, metavar="XP", help="Another price, which needs a ruling.")
def buy(app: App, **options: Any) -> None:
    """Buy the next level of a skill."""
    app.done(app.ledger.buy(**options))


@command("raise", "raise zoe STR 3", shared=BACKDATING)
@character_argument()
@click.argument("ability", shell_complete=completion.abilities)
@click.argument("points", type=int)
def raise_(app: App, **options: Any) -> None:
    """Spend XP on an ability."""
    app.done(app.ledger.raise_(**options))


@command("spend", 'spend 2 zoe -m "Learnt Vruskan"', shared=BACKDATING)
@click.argument("xp", type=int)
@character_argument()
def spend(app: App, **options: Any) -> None:
    """Spend XP on something that the rules do not price."""
    app.done(app.ledger.spend(**options))


@command("grant", "grant zoe environmental --to 2", "grant zoe DEX --to 55", shared=BACKDATING)
@character_argument()
@click.argument("skill_or_ability", shell_complete=completion.skills_and_abilities)
@click.option("--to", type=int, metavar="N", required=True, help="The new level or score.")
def grant(app: App, **options: Any) -> None:
    """Give free skill levels, or set an ability score."""
    app.done(app.ledger.grant(**options))


credits = group("credits", "Add and spend money.")


@command("add", "credits add 500 --party", shared=(*PARTY, *BACKDATING), group=credits)
@click.argument("amount", type=int)
@character_argument("names", nargs=-1)
def add_credits(app: App, amount: int, names: list[str], **options: Any) -> None:
    """Give each character an amount of credits."""
    app.done(app.ledger.credits_add(amount, *names, **options))


@command(
    "spend", 'credits spend 80 zoe -m "Power clips"', shared=(*PARTY, *BACKDATING), group=credits
)
@click.argument("amount", type=int)
@character_argument("names", nargs=-1)
def spend_credits(app: App, amount: int, names: list[str], **options: Any) -> None:
    """Take an amount of credits from each character."""
    app.done(app.ledger.credits_spend(amount, *names, **options))
