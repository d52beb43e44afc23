"""What one character pays: the listed price or a formula's, then adjustments, then discounts.

Each function gives None where the rules have no price, and raises `NoPrice` where they have one
that cannot be worked out.
"""

from collections.abc import Iterator
from contextlib import suppress

from xpledger.domain.areas import saving_of
from xpledger.domain.character import Character
from xpledger.domain.ratings import Facts, NoPrice, doubt_about
from xpledger.rules import prices
from xpledger.rules.formulas import FormulaError, Number, formula, fraction
from xpledger.rules.model import Price, Ruleset
from xpledger.rules.prices import Tariff
from xpledger.rules.traits import TraitRules
from xpledger.suggestions import Blank, retry, suggest


def price_of(
    character: Character,
    rules: Ruleset,
    skill: str,
    level: int,
    rank: int = 0,
    tariff: Tariff | None = None,
) -> Price | None:
    """Of one level or, with a `rank`, of a trait that is bought whole at that level.

    A `tariff` takes the place of the usual one.
    """
    trait, psa, favoured = rules.for_trait(skill), character.psa, character.favoured
    if doubt := doubt_about(character, rules, skill):
        raise doubt
    if psa and not favoured and rules.creation.own_areas:
        _refuse_unsaved_area(character, rules, skill)
    try:
        price = None if tariff else prices.level_price(rules, skill, level, psa, favoured, rank)
        if not price and (tariff := tariff or prices.tariff_of(rules, skill, psa, favoured)):
            current, new = trait.step(level, rank)
            facts = Facts(character, rules, skill, current=current, new=new)
            price = prices.price_by(rules, tariff, skill, level, rank, facts)
        if price and (character.discounts or (trait.adjustments and _brings_any(character, trait))):
            steps = _steps(character, rules, skill, price, *trait.step(level, rank))
            return prices.adjusted(rules, price, [step for step in steps if step[0]])
    except FormulaError as error:
        problem = f"{trait.level_name(level, rank)} has no price, because {error}."
        raise NoPrice("no-price", problem, retry("To name the price", paid=Blank.NUMBER)) from None
    return price


def price_of_levels(
    character: Character, rules: Ruleset, skill: str, start: int, level: int
) -> Price | None:
    """Of every level above `start`, up to `level`. Each is priced with those before it in place."""
    if level == start + 1:
        return price_of(character, rules, skill, level)
    learner, each = character.copy(), []
    for step in range(start + 1, level + 1):
        if not (price := price_of(learner, rules, skill, step)):
            return None
        each.append(price)
        learner.learn(skill, step, paid=price.xp)
    is_outside = prices.is_outside(rules, skill, character.psa, character.favoured)
    remark = prices.outside_remark(rules, character.psa) if is_outside else ""
    subject = rules.for_trait(skill).levels_name(start, level)
    return prices.summed(rules, each, subject, remark) if each else None


def other_prices(
    character: Character, rules: Ruleset, skill: str, level: int, rank: int
) -> dict[str, Price]:
    """What a level or a rank costs in each of the other cases that the rules list."""
    found = {}
    for case, rule in rules.for_trait(skill).other_prices.items():
        tariff = Tariff(rule, remark=f" ({case})")
        with suppress(NoPrice):
            if price := price_of(character, rules, skill, level, rank, tariff):
                found[case] = price
    return found


def counts_as_paid_for(character: Character, rules: Ruleset, skill: str) -> bool:
    """For a trait that is given. Where some of its kind come free, it is one only if one is due."""
    trait = rules.for_trait(skill)
    if trait.sorts.isdisjoint(rules.sorts_with_free_ones) or character.level(skill):
        return False
    try:
        price = price_of(character, rules, skill, 1)
    except NoPrice:
        return False
    return bool(price and price.xp)


def _brings_any(character: Character, trait: TraitRules) -> bool:
    return trait.adjusted_by is None or not character.spellings.keys().isdisjoint(trait.adjusted_by)


def _steps(
    character: Character, rules: Ruleset, skill: str, price: Price, current: int, new: int
) -> Iterator[tuple[Number, str]]:
    """Each change to the price, with its words."""
    trait, amount = rules.for_trait(skill), prices.exact(price.xp)
    for words, adjustment in trait.adjustments.items():
        if not adjustment.comes_with or any(map(character.level, adjustment.comes_with)):
            facts = Facts(character, rules, skill, current=current, new=new, price=amount)
            before, amount = amount, formula(adjustment.formula).price(facts)
            yield amount - before, words
    for key, discount in character.discounts.items():
        if key in trait.sorts:
            share = fraction(amount * discount.percent, 100) if discount.percent else 0
            less = min(amount, prices.exact(discount.less) + share)
            amount -= less
            yield -less, f"{discount.percent}% discount" if discount.percent else "discount"


def _refuse_unsaved_area(character: Character, rules: Ruleset, skill: str) -> None:
    who, area = character.name, character.psa or ""
    if rules.for_trait(skill).can_be_outside and not rules.saved_area(area):
        raise NoPrice(
            "unsaved-area",
            f"The price depends on what {who}'s {rules.psa_word}, {area}, favours, "
            "and that is not on record.",
            saving_of(area, rules),
            suggest(f"To say it for {who} alone", "character_favour", name=who, add=[Blank.NAME]),
        )
