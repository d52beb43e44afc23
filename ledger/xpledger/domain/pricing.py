"""What one character pays: the listed price or a formula's, then adjustments, then discounts.

Each function gives None where the rules have no price, and raises `NoPrice` where they have one
that cannot be worked out.
"""

from collections.abc import Iterator

from xpledger.domain.areas import saving_of
from xpledger.domain.character import Character
from xpledger.domain.ratings import NoPrice, PurchaseFigures, Ratings, doubt_about
from xpledger.rules import prices
from xpledger.rules.formulas import FormulaError, Number, formula, fraction
from xpledger.rules.model import Price, Ruleset
from xpledger.rules.prices import Tariff
from xpledger.rules.traits import TraitRules
from xpledger.suggestions import Blank, retry, suggest


def price_of_level(character: Character, rules: Ruleset, skill: str, level: int) -> Price | None:
    trait = rules.for_trait(skill)
    if (trait.everyone or trait.start_top) and (doubt := doubt_about(character, rules, skill)):
        raise doubt
    if character.psa and not character.favoured and rules.creation.own_areas:
        _refuse_unsaved_area(character, rules, skill)
    price = prices.level_price(rules, skill, level, character.psa, character.favoured)
    if price is None:
        tariff = prices.tariff_of(rules, skill, character.psa, character.favoured)
        if not tariff or level < tariff.rule.from_level:
            return None
        return _worked_out(
            character, rules, skill, tariff, level - 1, level, trait.level_name(level)
        )
    if character.discounts or (trait.adjustments and _may_be_adjusted(character, trait)):
        return _adjusted(character, rules, skill, price, level - 1, level)
    return price


def price_of_levels(
    character: Character, rules: Ruleset, skill: str, start: int, level: int
) -> Price | None:
    """Of every level above `start`, up to `level`. Each is priced with those before it in place."""
    if level == start + 1:
        return price_of_level(character, rules, skill, level)
    learner, each = character.copy(), []
    for step in range(start + 1, level + 1):
        if not (price := price_of_level(learner, rules, skill, step)):
            return None
        each.append(price)
        learner.learn(skill, step, paid=price.xp)
    is_outside = prices.is_outside(rules, skill, character.psa, character.favoured)
    remark = prices.outside_remark(rules, character.psa) if is_outside else ""
    subject = rules.for_trait(skill).levels_name(start, level)
    return prices.summed(rules, each, subject, remark) if each else None


def price_of_rank(
    character: Character,
    rules: Ruleset,
    skill: str,
    level: int,
    rank: int,
    tariff: Tariff | None = None,
) -> Price | None:
    """Of a trait that is bought whole at `level`, or of a further rank of it."""
    trait = rules.for_trait(skill)
    new, subject = trait.level_of_rank(level, rank), trait.level_name(level, rank)
    if rank > 1:
        subject += f", at {trait.level_word or 'level'} {new}"
    if character.psa and not character.favoured and rules.creation.own_areas:
        _refuse_unsaved_area(character, rules, skill)
    psa, favoured = character.psa, character.favoured
    if not tariff and (price := prices.level_price(rules, skill, new, psa, favoured, whole=True)):
        price = price._replace(subject=subject) if rank > 1 else price
        return _adjusted(character, rules, skill, price, 0, new)
    tariff = tariff or prices.tariff_of(rules, skill, psa, favoured)
    if not tariff or new < tariff.rule.from_level:
        return None
    return _worked_out(character, rules, skill, tariff, 0, new, subject)


def other_prices(
    character: Character, rules: Ruleset, skill: str, level: int, rank: int
) -> dict[str, Price]:
    """What a level or a rank costs in each of the other cases that the rules list."""
    trait, found = rules.trait(skill), {}
    for case, rule in trait.other_prices.items() if trait else ():
        tariff, subject = (
            Tariff(rule, remark=f" ({case})"),
            rules.for_trait(skill).level_name(level),
        )
        try:
            price = (
                price_of_rank(character, rules, skill, level, rank, tariff)
                if rank
                else _worked_out(character, rules, skill, tariff, level - 1, level, subject)
            )
        except NoPrice:
            continue
        if price:
            found[case] = price
    return found


def counts_as_paid_for(character: Character, rules: Ruleset, skill: str) -> bool:
    """For a trait that is given. Where some of its kind come free, it is one only if one is due."""
    trait = rules.for_trait(skill)
    if trait.sorts.isdisjoint(rules.sorts_with_free_ones) or character.level(skill):
        return False
    try:
        price = price_of_level(character, rules, skill, 1)
    except NoPrice:
        return False
    return bool(price and price.xp)


def _worked_out(
    character: Character,
    rules: Ruleset,
    skill: str,
    tariff: Tariff,
    current: int,
    new: int,
    subject: str,
) -> Price:
    if tariff.rule.formula:
        figures = PurchaseFigures(character, rules, skill, current, new)
        try:
            price = prices.formula_price(rules, tariff, figures, Ratings(character, rules))
        except FormulaError as error:
            raise _no_result(subject, error) from None
    else:
        price = prices.listed_price(rules, tariff, current, new)
    return _adjusted(character, rules, skill, price._replace(subject=subject), current, new)


def _may_be_adjusted(character: Character, trait: TraitRules) -> bool:
    return trait.adjusted_by is None or not character.spellings.keys().isdisjoint(trait.adjusted_by)


def _adjusted(
    character: Character, rules: Ruleset, skill: str, price: Price, current: int, new: int
) -> Price:
    if not (character.discounts or rules.for_trait(skill).adjustments):
        return price
    try:
        steps = [step for step in _steps(character, rules, skill, price, current, new) if step[0]]
    except FormulaError as error:
        raise _no_result(price.subject, error) from None
    return prices.adjusted(rules, price, steps) if steps else price


def _steps(
    character: Character, rules: Ruleset, skill: str, price: Price, current: int, new: int
) -> Iterator[tuple[Number, str]]:
    """Each change to the price, with its words."""
    trait, amount = rules.for_trait(skill), prices.exact(price.xp)
    for words, adjustment in trait.adjustments.items():
        if not adjustment.comes_with or any(map(character.level, adjustment.comes_with)):
            figures = PurchaseFigures(character, rules, skill, current, new)
            figures["price"] = amount
            amount = formula(adjustment.formula).price(figures, Ratings(character, rules))
            yield amount - figures["price"], words
    for key, discount in character.discounts.items():
        if key in trait.sorts:
            share = fraction(amount * discount.percent, 100) if discount.percent else 0
            less = min(amount, prices.exact(discount.less) + share)
            amount -= less
            yield -less, f"{discount.percent}% discount" if discount.percent else "discount"


def _no_result(subject: str, error: FormulaError) -> NoPrice:
    name_it = retry("To name the price", paid=Blank.NUMBER)
    return NoPrice("no-price", f"{subject} has no price, because {error}.", name_it)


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
