"""What several purchases would cost, each priced as if those before it had been made."""

from collections.abc import Mapping

from msgspec import Struct

from xpledger.domain.character import Character
from xpledger.domain.features.abilities import raise_ability
from xpledger.domain.features.skills import buy
from xpledger.domain.ratings import level_of
from xpledger.errors import InputError
from xpledger.history.view import View
from xpledger.projections.quote import quote_of
from xpledger.rules.currencies import XP, Amount, Currency, tidy


class BasketLine(Struct, frozen=True):
    subject: str
    #: None where it has no price, and an obstacle then says why.
    price: Amount | None
    reckoning: str
    currency: Currency
    obstacles: list[str]


class BasketSum(Struct, frozen=True):
    currency: Currency
    price: Amount
    left: Amount


class Basket(Struct, frozen=True):
    character: str
    #: The level that each trait is raised from.
    held: dict[str, int]
    lines: list[BasketLine]
    #: One for XP, and one for each other currency that it costs.
    sums: list[BasketSum]
    #: What `basket` takes, to buy it only at these prices.
    total: Amount


def basket_of(
    view: View, character: Character, levels: Mapping[str, int | None], points: Mapping[str, int]
) -> Basket:
    rules, buyer = view.campaign.rules, character.copy()
    lines = [_trait(view, buyer, *each) for each in levels.items()]
    lines += [_ability(view, buyer, *each) for each in points.items()]
    sums = [
        BasketSum(
            currency,
            tidy(sum(each.price or 0 for each in lines if each.currency == currency)),
            tidy(buyer.balance(currency.key).available),
        )
        for currency in dict.fromkeys([rules.currency(XP), *(each.currency for each in lines)])
    ]
    traits = (*rules.skills, *character.skills)
    held = {
        rules.called(each): level
        for each in traits
        if (level := level_of(character, rules, each)) or each in character.skills
    }
    return Basket(character.name, held, lines, sums, tidy(sum(each.price for each in sums)))


def _trait(view: View, buyer: Character, typed: str, to: int | None) -> BasketLine:
    try:
        quote = quote_of(view, buyer, typed, to)
        for purchase in buy(buyer, view.campaign.rules, typed, to, None):
            purchase.apply(buyer)
    except InputError as error:
        return BasketLine(typed, None, "", view.campaign.rules.currency(XP), [error.message])
    return BasketLine(quote.subject, quote.xp, quote.reckoning, quote.currency, quote.obstacles)


def _ability(view: View, buyer: Character, typed: str, points: int) -> BasketLine:
    rules = view.campaign.rules
    try:
        raised = raise_ability(buyer, rules, typed, points)
    except InputError as error:
        return BasketLine(typed, None, "", rules.currency(XP), [error.message])
    price = raised.price(buyer, rules)
    raised.apply(buyer)
    return BasketLine(price.subject, price.xp, price.reckoning, rules.currency(XP), [])
