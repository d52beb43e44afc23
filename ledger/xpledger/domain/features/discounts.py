"""A standing discount: one character pays less for each level of a trait, or of a group."""

from msgspec.structs import replace

from xpledger import limits, names
from xpledger.domain.amendment import Changes
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character, Discount
from xpledger.domain.entry import Entry
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.world import Situation
from xpledger.errors import InputError
from xpledger.rules.currencies import XP, Amount, Currency
from xpledger.rules.lookup import bracketed
from xpledger.rules.model import Ruleset
from xpledger.suggestions import Blank, retry


class DiscountSet(Entry, frozen=True, kw_only=True):
    """It replaces any earlier one on the same thing. With no figure, it only ends that one."""

    #: A trait, an open kind or a group.
    skill: str
    less: Amount = 0
    percent: int = 0

    def apply(self, aggregate: Character) -> None:
        held = aggregate.discounts
        held.pop(key := names.key(self.skill), None)
        if self.less or self.percent:
            held[key] = Discount(self.skill, self.less, self.percent)
        # Fixed sums come off before percentages, whichever was recorded first.
        in_order = sorted(held, key=lambda each: (held[each].percent, each))
        aggregate.discounts = {each: held[each] for each in in_order}


def set_discount(at: Situation, terms: Changes) -> DiscountSet:
    """`terms` has the trait, and either figure."""
    if not terms.keys() & {"less", "percent"}:
        raise InputError(
            "usage",
            "A discount is an amount or a percentage.",
            retry("For an amount off each level", less=Blank.NUMBER),
            retry("For a percentage", percent=Blank.NUMBER),
        ).at("less")
    entry, character = _amend(DiscountSet(skill=""), terms, at), at.character
    old = character.discounts.get(names.key(entry.skill), Discount(entry.skill))
    if (old.less, old.percent) == (entry.less, entry.percent):
        has = "already has that" if old.less or old.percent else "has no"
        problem = f"{character.name} {has} discount on {at.rules.called(entry.skill)}."
        raise InputError("nothing-to-do", problem)
    return entry


def in_words(discount: Discount | DiscountSet, rules: Ruleset) -> str:
    less = _currency(discount.skill, rules).written(discount.less)
    off = f"{discount.percent}%" if discount.percent else less
    return f"{off} less for each level of {rules.called(discount.skill)}"


def _amend(entry: DiscountSet, changes: Changes, at: Situation) -> DiscountSet:
    if "skill" in changes:
        entry = replace(entry, skill=_sort_named(changes["skill"], at))
    less, percent = changes.get("less"), changes.get("percent")
    if less is not None and percent is not None:
        problem = "A discount is an amount or a percentage, not both."
        raise InputError("usage", problem).at("percent")
    if less is not None:
        less = _currency(entry.skill, at.rules).amount(less, "A discount", least=0)
        return replace(entry, less=less, percent=0)
    if percent is not None:
        return replace(entry, less=0, percent=limits.whole(percent, "A percentage", 100, least=0))
    return entry


def _sort_named(typed: str, at: Situation) -> str:
    rules, (kind, words) = at.rules, bracketed(typed)
    group = next((each for each in rules.groups if names.key(each) == names.key(typed)), None)
    whole = rules.lookup.whole(kind if words in ("", "...") else typed)
    if whole and rules.skills[whole].open:
        return whole
    return group if group and not whole else rules.skill_named(typed, at.character.known_traits)


def _currency(sort: str, rules: Ruleset) -> Currency:
    price = rules.groups[sort].price if sort in rules.groups else rules.price_rule(sort)
    return rules.currency_named(price.currency if price else XP)


def _decide(entry: DiscountSet, at: Situation) -> DiscountSet:
    skill = at.rules.skill_kept(entry.skill, at.character.known_traits, at.rules.groups)
    return replace(entry, skill=skill)


def _summary(entry: DiscountSet, campaign: Campaign) -> str:
    if entry.less or entry.percent:
        return f"Now pays {in_words(entry, campaign.rules)}"
    return f"No longer has a discount on {campaign.rules.called(entry.skill)}"


Kind(
    event=DiscountSet,
    name="discount-set",
    operation="discount",
    upcasters=(),
    stream=Character,
    summary=_summary,
    checks=(),
    when_retired=True,
    reach=Reach.NOBODY,
    amend=_amend,
    decide=_decide,
)
