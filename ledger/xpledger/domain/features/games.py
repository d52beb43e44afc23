"""A game is an entry for each character who played in it, and ordinary awards that name it."""

import re
from contextlib import suppress
from decimal import Decimal

from msgspec.structs import replace

from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.balances import Earning, earning
from xpledger.domain.game import Game
from xpledger.domain.kinds import Kind, Reach
from xpledger.errors import InputError
from xpledger.rules.currencies import XP, tidy
from xpledger.rules.model import Ruleset

_REWARD = (
    r"(?P<figure>(?:[0-9]{1,3}(?:,[0-9]{3}){1,9}|[0-9]{1,30})(?:\.[0-9]{1,30})?)"
    r"\s*(?P<currency>[^\s0-9.,].*)?"
)


class GamePlayed(Entry, frozen=True, kw_only=True):
    game: Game


def reward(rules: Ruleset, typed: str, game: Game) -> Earning:
    """From an amount and its currency, such as "8,000 nuyen". With no currency, it is XP."""
    text = typed.strip()
    found = re.fullmatch(_REWARD, text)
    is_plain = found and not found["currency"]
    for currency in () if is_plain else rules.all_currencies.values():
        if currency.coins:
            with suppress(InputError):
                coins = currency.amount(text.removesuffix(f" {currency.key}"))
                return replace(earning(currency, coins), game=game)
    if not found:
        example = f'Write an amount, and then any currency: "5 {rules.currency(XP).unit}".'
        raise InputError("bad-amount", f'"{text[:80]}" is not a reward.', example)
    amount = tidy(Decimal(found["figure"].replace(",", "")))
    return replace(earning(rules.currency_named(found["currency"]), amount), game=game)


def extra(rules: Ruleset, typed: str, game: Game) -> tuple[str, Earning]:
    """A name, and what they alone get, from a text such as "Ana=2 karma"."""
    name, _, amount = typed.rpartition("=")
    if not name.strip():
        problem = f'An extra is a name, "=" and an amount, and not "{typed[:80]}".'
        raise InputError("usage", problem)
    return name.strip(), replace(reward(rules, amount, game), is_extra=True)


Kind(
    event=GamePlayed,
    name="game-played",
    operation="game_add",
    upcasters=(),
    stream=Character,
    summary=lambda entry, _: f"Played in {entry.game.title} on {entry.game.date}",
    checks=(),
    when_retired=False,
    reach=Reach.NOBODY,
    # A game is amended as a whole, by `writing/games.py`.
    amend=None,
    decide=None,
)
