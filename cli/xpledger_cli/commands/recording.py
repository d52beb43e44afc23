"""What characters earn, spend and learn."""

from typing import Any

import click

from xpledger import Amount
from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.options import (
    AMOUNT,
    BACKDATING,
    CURRENCY,
    PARTY,
    character_argument,
    command,
    group,
    purchase_parameters,
    raising_parameters,
    skill_argument,
)


@command(
    "award",
    'award 5 --party --except klik -m "Pirate base"',
    'award 2 zoe --session 3 -m "Forgot the bonus"',
    shared=(CURRENCY, *PARTY, *BACKDATING),
)
@click.argument("xp", type=AMOUNT)
@click.option("--split", is_flag=True, help="Divide the sum among them, rounding down.")
@character_argument("names", nargs=-1)
def award(app: App, xp: Amount, names: list[str], **options: Any) -> None:
    """Award XP to some characters, or to the party."""
    app.done(app.ledger.award(xp, *names, **options))


@command("buy", "buy zoe medical", 'buy ana "Lore (Taxes)"', shared=BACKDATING)
@purchase_parameters
def buy(app: App, **options: Any) -> None:
    """Buy the next level of a skill or another trait."""
    app.done(app.ledger.buy(**options))


@command("raise", "raise zoe STR 3", shared=BACKDATING)
@raising_parameters
def raise_(app: App, **options: Any) -> None:
    """Spend XP on an ability."""
    app.done(app.ledger.raise_(**options))


@command("spend", 'spend 2 zoe -m "Learnt Vruskan"', shared=(CURRENCY, *BACKDATING))
@click.argument("xp", type=AMOUNT)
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


@command("lower", "lower ana humanity --to 6", shared=BACKDATING)
@character_argument()
@skill_argument()
@click.option("--to", type=int, metavar="LEVEL", required=True, help="The level that is left.")
@click.option("--paid", type=AMOUNT, metavar="XP", help="Your own price for buying it off.")
def lower(app: App, **options: Any) -> None:
    """Lose levels of a trait, or buy off a flaw."""
    app.done(app.ledger.lower(**options))


@command("refund", 'refund 2 zoe -m "The lesson never happened"', shared=(CURRENCY, *BACKDATING))
@click.argument("amount", type=AMOUNT)
@character_argument()
def refund(app: App, **options: Any) -> None:
    """Give back spending. It does not count as earned."""
    app.done(app.ledger.refund(**options))


@command("exchange", "exchange ana 4000 nuyen 2 karma", shared=BACKDATING)
@character_argument()
@click.argument("amount", type=AMOUNT)
@click.argument("in_", metavar="CURRENCY", shell_complete=completion.currencies)
@click.argument("gets", metavar="AMOUNT", type=AMOUNT)
@click.argument("gets_in", metavar="CURRENCY", shell_complete=completion.currencies)
def exchange(app: App, **options: Any) -> None:
    """Pay one currency for another. It does not count as earned."""
    app.done(app.ledger.exchange(**options))


credits = group("credits", "Add, spend and hand over money.")


@command("give", "credits give 50 zoe klik", shared=BACKDATING, group=credits)
@click.argument("amount", type=AMOUNT)
@character_argument("giver", metavar="FROM")
@character_argument("receiver", metavar="TO")
def give_credits(app: App, **options: Any) -> None:
    """Hand money from one character to another."""
    app.done(app.ledger.credits_give(**options))


@command("add", "credits add 500 --party", shared=(*PARTY, *BACKDATING), group=credits)
@click.argument("amount", type=AMOUNT)
@character_argument("names", nargs=-1)
def add_credits(app: App, amount: Amount, names: list[str], **options: Any) -> None:
    """Give each character an amount of credits."""
    app.done(app.ledger.credits_add(amount, *names, **options))


@command(
    "spend", 'credits spend 80 zoe -m "Power clips"', shared=(*PARTY, *BACKDATING), group=credits
)
@click.argument("amount", type=AMOUNT)
@character_argument("names", nargs=-1)
def spend_credits(app: App, amount: Amount, names: list[str], **options: Any) -> None:
    """Take an amount of credits from each character."""
    app.done(app.ledger.credits_spend(amount, *names, **options))
