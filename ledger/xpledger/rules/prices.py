"""What a level or an ability point costs, always with the working."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cache, lru_cache
from itertools import groupby

from xpledger import names
from xpledger.rules.currencies import EXACT, XP, Amount, Currency, tidy
from xpledger.rules.model import Price, Ruleset
from xpledger.rules.parts import PriceRule
from xpledger.text import after


def level_price(
    rules: Ruleset, skill: str, level: int, psa: str | None, favoured: tuple[str, ...] = ()
) -> Price | None:
    """None for a trait that has no price. `favoured` are the areas and traits besides the PSA."""
    # Characters differ in what they favour, but seldom in the part that bears on one trait.
    key = (skill, psa, favoured and _bearing_on(rules, skill, favoured))
    if (tariff := rules.known_tariffs.get(key)) is None:
        tariff = rules.known_tariffs[key] = _tariff(rules, *key)
    return tariff(level)


def course_price(
    rules: Ruleset,
    skill: str,
    start: int,
    level: int,
    psa: str | None,
    favoured: tuple[str, ...] = (),
) -> Price | None:
    """The price of every level above `start`, up to `level`."""
    steps = range(start + 1, level + 1)
    prices = [price for step in steps if (price := level_price(rules, skill, step, psa, favoured))]
    if len(prices) < 2:
        return next(iter(prices), None)
    currency, amounts = rules.currency(prices[0].currency), [price.xp for price in prices]
    outside = _outside(rules, psa) if is_outside(rules, skill, psa, favoured) else ""
    reckoning = f"{sum_in_words(amounts)}{outside} = {currency.written(sum(amounts))}"
    return Price(
        tidy(sum(amounts)), f"{rules.called(skill)} {start} to {level}", reckoning, currency.key
    )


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
    return _can_be_outside(rules, skill) and not _is_favoured(rules, skill, psa, favoured)


def _can_be_outside(rules: Ruleset, skill: str) -> bool:
    trait = rules.trait(skill)
    if not trait:
        return False
    group = rules.group_of(trait)
    return bool(
        trait.areas or trait.outside_price or group.outside_price or group.outside_multiplier
    )


def _is_favoured(rules: Ruleset, skill: str, psa: str | None, favoured: tuple[str, ...]) -> bool:
    trait = rules.trait(skill)
    return bool(trait and (psa in trait.areas or _bearing_on(rules, skill, favoured)))


def _bearing_on(rules: Ruleset, skill: str, favoured: tuple[str, ...]) -> tuple[str, ...]:
    """Those of the favourites that are the trait itself, its open kind, or one of its areas."""
    keys, own = _keys_of(favoured), rules.favoured_as(skill)
    return () if keys.isdisjoint(own) else tuple(f for f in favoured if names.key(f) in own)


@lru_cache(maxsize=1024)
def _keys_of(favoured: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(names.key, favoured))


def _outside(rules: Ruleset, psa: str | None) -> str:
    if not (rules.areas or rules.words.psa):
        return " (not favoured)"
    if psa or not rules.areas:
        return f" (outside {psa or 'the'} {rules.psa_word})"
    return f" (no {rules.psa_word})"


def _tariff(
    rules: Ruleset, skill: str, psa: str | None, favoured: tuple[str, ...]
) -> Callable[[int], Price | None]:
    """What each level of a trait costs someone who favours these."""
    trait, rule = rules.trait(skill), rules.price_rule(skill, (psa, *favoured))
    if not (trait and rule):
        return lambda level: None
    group, multiplier, remark = rules.group_of(trait), Decimal(1), ""
    if not _is_favoured(rules, skill, psa, favoured) and _can_be_outside(rules, skill):
        outside_price = trait.outside_price or group.outside_price
        if not outside_price:
            multiplier = group.outside_multiplier or rules.levels.outside_multiplier
        if outside_price or multiplier != 1:
            rule, remark = outside_price or rule, _outside(rules, psa)
    elif psa in trait.areas:
        remark = f" (in {psa} {rules.psa_word})"
    elif _can_be_outside(rules, skill):
        remark = " (favoured)"
    called, currency = rules.called(skill), rules.currency_named(rule.currency)
    shared = rules.known_charges.setdefault((id(rule), multiplier, remark), {})

    @cache
    def price(level: int) -> Price:
        if level not in shared:
            shared[level] = _charge(rule, level, multiplier, remark, currency)
        amount, working = shared[level]
        return Price(amount, f"{called} {level}", working, currency.key)

    return price


def _charge(
    rule: PriceRule, level: int, multiplier: Decimal, remark: str, currency: Currency
) -> tuple[Amount, str]:
    amount, working = _listed(rule, level, currency)
    if multiplier == 1:
        return amount, working + remark
    amount, total = _rounded(EXACT.multiply(amount, multiplier), currency)
    return amount, f"{working} x {multiplier:f}{remark} = {total}"


def _listed(rule: PriceRule, level: int, currency: Currency) -> tuple[Amount, str]:
    plus, table = tidy(rule.plus or 0), rule.table
    if level == 1 and rule.first is not None:
        return tidy(rule.first), f"{currency.written(rule.first)} to start"
    if rule.rate is not None:
        factor = level if rule.times == "new" else level - 1
        amount, total = _rounded(EXACT.fma(factor, rule.rate, plus), currency)
        return amount, f"{factor} x {rule.rate:f}{after(' + ', plus)} = {total} {currency.unit}"
    if rule.band or not table:
        amount = table[min((level - 1) // (rule.band or 1), len(table) - 1)] if table else 0
    elif level <= len(table):
        amount = table[level - 1]
    else:
        # Only a ruling goes past the top level, and then the table's last step repeats.
        before, last = (0, *table)[-2:]
        amount = last + max(last - before, 0) * (level - len(table)) + plus
        return tidy(amount), f"{currency.written(amount)} (the table, continued)"
    return tidy(amount + plus), currency.written(amount + plus)


def _rounded(exact: Decimal, currency: Currency) -> tuple[Amount, str]:
    amount = currency.rounded_down(exact)
    return (
        amount,
        f"{amount:,}"
        if amount == exact
        else f"{EXACT.normalize(exact):,f}, rounded down to {amount:,}",
    )
