"""What a level or an ability point costs, always with the working.

These are the listed prices. What depends on one character's ratings is in `domain.pricing`.
"""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from xpledger import names
from xpledger.rules.currencies import EXACT, XP, Amount, Currency, tidy
from xpledger.rules.formulas import Facts, Number, filled_in, formula, fraction, in_figures
from xpledger.rules.model import Price, Ruleset
from xpledger.rules.parts import PriceRule
from xpledger.rules.traits import MOST_REMEMBERED, TraitIndex
from xpledger.text import after


class Tariff(NamedTuple):
    """How a trait is priced for someone with a certain favour."""

    rule: PriceRule
    multiplier: Decimal = Decimal(1)
    #: Such as " (favoured)".
    remark: str = ""


def level_price(
    rules: Ruleset,
    skill: str,
    level: int,
    psa: str | None,
    favoured: tuple[str, ...] = (),
    rank: int = 0,
) -> Price | None:
    """None where there is no listed price. `favoured` are the areas and traits besides the PSA."""
    # Characters differ in what they favour, but seldom in the part that bears on one trait.
    favoured = favoured and _bearing_on(rules, skill, favoured)
    return _level_price(rules.index, skill, level, psa, favoured, rank)


@lru_cache(MOST_REMEMBERED)
def _level_price(
    index: TraitIndex, skill: str, level: int, psa: str | None, favoured: tuple[str, ...], rank: int
) -> Price | None:
    """An audit asks for the same few prices a great many times."""
    tariff = tariff_of(index.rules, skill, psa, favoured)
    return price_by(index.rules, tariff, skill, level, rank) if tariff else None


def price_by(
    rules: Ruleset, tariff: Tariff, skill: str, level: int, rank: int, facts: Facts | None = None
) -> Price | None:
    """Of a level, or of a rank of a trait that is bought whole. A formula needs `facts`."""
    trait, rule = rules.for_trait(skill), tariff.rule
    (current, new), subject = trait.step(level, rank), trait.level_name(level, rank)
    if new < rule.from_level or (rule.formula and not facts):
        return None
    if rule.formula and facts:
        price = _by_the_formula(rules, rule, facts)
    else:
        price = summed(rules, [_by_the_list(rules, rule, n) for n in range(current + 1, new + 1)])
    if rank > 1:
        subject += f", at {trait.level_word or 'level'} {new}"
    return _with_favour(rules, replace(price, subject=subject), tariff)


def tariff_of(
    rules: Ruleset, skill: str, psa: str | None, favoured: tuple[str, ...]
) -> Tariff | None:
    psa = rules.saved_area(psa) or psa
    trait, rule = rules.trait(skill), rules.price_rule(skill, (psa, *favoured))
    if not (trait and rule):
        return None
    if is_outside(rules, skill, psa, favoured):
        group, remark = rules.group_of(trait), outside_remark(rules, psa)
        if outside_price := trait.outside_price or group.outside_price:
            return Tariff(outside_price, remark=remark)
        multiplier = group.outside_multiplier or rules.levels.outside_multiplier
        return Tariff(rule, multiplier, remark) if multiplier != 1 else Tariff(rule)
    if psa in rules.for_trait(skill).areas:
        return Tariff(rule, remark=f" (in {psa} {rules.psa_word})")
    return Tariff(rule, remark=" (favoured)" * rules.for_trait(skill).can_be_outside)


def adjusted(rules: Ruleset, price: Price, steps: Sequence[tuple[Number, str]]) -> Price:
    """Each step is an exact change, with its words. Only the last result is rounded."""
    if not steps:
        return price
    terms, result, remarks = price.terms, exact(price.xp), price.remarks
    for change, words in steps:
        terms += f" {'-' if change < 0 else '+'} {in_figures(max(change, -change))} ({words})"
        result, remarks = result + change, (*remarks, words)
    currency = rules.currency(price.currency)
    amount, total = _rounded(rules, result, currency)
    return Price(
        amount, price.subject, f"{terms} = {total} {currency.unit}", currency.key, terms, remarks
    )


def summed(rules: Ruleset, prices: Sequence[Price], subject: str = "", remark: str = "") -> Price:
    """The price of several levels."""
    if len(prices) == 1:
        return prices[0]
    currency, amounts = rules.currency(prices[0].currency), [price.xp for price in prices]
    remarks = tuple(dict.fromkeys(words for price in prices for words in price.remarks))
    terms = sum_in_words(amounts) + remark + "".join(f" ({words})" for words in remarks)
    reckoning = f"{terms} = {currency.written(sum(amounts))}"
    return Price(tidy(sum(amounts)), subject, reckoning, currency.key, terms, remarks)


def exact(amount: Amount) -> Number:
    return amount if isinstance(amount, int) else fraction(amount)


def points_price(rules: Ruleset, ability: str, points: int) -> Price:
    each = rules.abilities[ability].price
    reckoning = f"{points} x {rules.currency(XP).written(each)} = {points * each:,}"
    return Price(points * each, f"{ability} +{points}", reckoning)


def sum_in_words(amounts: Iterable[Amount]) -> str:
    """Such as "3 + 3 + 5", or "5 x 25 + 2 x 30" where that would be long."""
    runs = [(amount, len(list(alike))) for amount, alike in groupby(amounts)]
    if all(count < 3 for _, count in runs):
        runs = [(amount, 1) for amount, count in runs for _ in range(count)]
    return " + ".join(
        f"{count} x {amount:,}" if count > 1 else f"{amount:,}" for amount, count in runs
    )


def is_outside(rules: Ruleset, skill: str, psa: str | None, favoured: tuple[str, ...] = ()) -> bool:
    return rules.for_trait(skill).can_be_outside and not is_favoured(rules, skill, psa, favoured)


def is_favoured(rules: Ruleset, skill: str, psa: str | None, favoured: tuple[str, ...]) -> bool:
    is_in_psa = rules.saved_area(psa) in rules.for_trait(skill).areas
    return is_in_psa or bool(_bearing_on(rules, skill, favoured))


def outside_remark(rules: Ruleset, psa: str | None) -> str:
    if not (rules.areas or rules.words.psa):
        return " (not favoured)"
    if psa or not rules.areas or rules.creation.own_areas:
        return f" (outside {psa or 'the'} {rules.psa_word})"
    return f" (no {rules.psa_word})"


def _bearing_on(rules: Ruleset, skill: str, favoured: tuple[str, ...]) -> tuple[str, ...]:
    """Those of the favourites that are the trait itself, its open kind, or one of its areas."""
    keys, own = _keys_of(favoured), rules.for_trait(skill).favoured_as
    return () if keys.isdisjoint(own) else tuple(f for f in favoured if names.key(f) in own)


@lru_cache(maxsize=1024)
def _keys_of(favoured: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(names.key, favoured))


def _with_favour(rules: Ruleset, price: Price, tariff: Tariff) -> Price:
    _, multiplier, remark = tariff
    if multiplier == 1:
        return replace(price, reckoning=price.reckoning + remark, terms=price.terms + remark)
    product, times = exact(price.xp) * exact(multiplier), f" x {multiplier:f}{remark}"
    amount, total = _rounded(rules, product, rules.currency(price.currency))
    terms = f"{price.xp:,}{times}" if amount == product else f"{amount:,}{remark}"
    return replace(price, xp=amount, reckoning=f"{price.reckoning}{times} = {total}", terms=terms)


def _by_the_formula(rules: Ruleset, rule: PriceRule, facts: Facts) -> Price:
    currency = rules.currency_named(rule.currency)
    amount, total = _rounded(rules, formula(rule.formula).price(facts), currency)
    words = filled_in(rule.words, facts)
    why = f" ({words})" if words else ""
    return Price(amount, "", f"{total} {currency.unit}{why}", currency.key, f"{amount:,}{why}")


def _by_the_list(rules: Ruleset, rule: PriceRule, level: int) -> Price:
    currency, plus, table = rules.currency_named(rule.currency), tidy(rule.plus or 0), rule.table

    def flat(amount: Amount, why: str = "") -> Price:
        reckoning = f"{currency.written(amount)}{why}"
        return Price(tidy(amount), "", reckoning, currency.key, f"{tidy(amount):,}")

    if level == 1 and rule.first is not None:
        return flat(rule.first, " to start")
    if rule.rate is not None:
        factor = level if rule.times == "new" else level - 1
        result = factor * exact(rule.rate) + exact(plus)
        amount, total = _rounded(rules, result, currency)
        terms = f"{factor} x {rule.rate:f}{after(' + ', plus)}"
        reckoning = f"{terms} = {total} {currency.unit}"
        return Price(
            amount, "", reckoning, currency.key, terms if amount == result else f"{amount:,}"
        )
    if rule.band or not table:
        return flat(
            plus + (table[min((level - 1) // (rule.band or 1), len(table) - 1)] if table else 0)
        )
    if level <= len(table):
        return flat(plus + table[level - 1])
    # Only a ruling goes past the top level, and then the table's last step repeats.
    before, last = (0, *table)[-2:]
    return flat(
        last + max(last - before, 0) * (level - len(table)) + plus, " (the table, continued)"
    )


def _rounded(rules: Ruleset, result: Number, currency: Currency) -> tuple[Amount, str]:
    """To the currency's decimal places, and in words."""
    if type(result) is int:
        return result, f"{result:,}"
    way, to_whole = ("up", math.ceil) if rules.levels.round_up else ("down", math.floor)
    amount = tidy(Decimal(to_whole(result * 10**currency.places)).scaleb(-currency.places, EXACT))
    if amount == result:
        return amount, f"{amount:,}"
    return amount, f"{in_figures(result)}, rounded {way} to {amount:,}"
