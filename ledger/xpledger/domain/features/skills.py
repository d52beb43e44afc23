"""Buying and granting the levels of a trait."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from xpledger import limits, names
from xpledger.domain.amendment import Changes
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry, with_content
from xpledger.domain.faults import Fault, fault
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.learning import (
    aim_again,
    aim_of,
    gain_price,
    levels_in_words,
    price_due,
    priced,
    right_price,
)
from xpledger.domain.learning_checks import GAINING, beyond_top, course_in, equipped, under_way
from xpledger.domain.pricing import counts_as_paid_for
from xpledger.domain.ratings import doubt_about, level_of
from xpledger.domain.world import Situation, World
from xpledger.errors import InputError
from xpledger.rules.currencies import XP, Amount, tidy
from xpledger.rules.model import Price, Ruleset
from xpledger.suggestions import suggest


class SkillPurchased(Entry, frozen=True, kw_only=True):
    """One level. `start` is the level from which the whole purchase started.

    With a `rank`, it is all of a trait that is bought once, or a further rank of that trait.
    `xp` is what was paid, and `working` is the price that the rules gave at the time.
    """

    nameable = ("xp",)

    xp: Amount = 0
    currency: str = XP
    working: str = ""
    skill: str
    start: int
    level: int
    rank: int = 0

    @property
    def first(self) -> int:
        return 1 if self.rank else self.level

    @property
    def charges(self) -> Iterable[tuple[str, Amount]]:
        return ((self.currency, self.xp),)

    @property
    def group_key(self) -> object:
        return (self.originator_id, self.skill)

    def price(self, character: Character, rules: Ruleset) -> Price | None:
        return gain_price(self, character, rules)

    def apply(self, aggregate: Character) -> None:
        aggregate.account(self.currency).spent += self.xp
        aggregate.learn(self.skill, self.level, self.rank, self.xp)


class SkillGranted(Entry, frozen=True, kw_only=True):
    skill: str
    level: int
    ranks: int = 1
    #: Whether the referee has vouched for a rating that would be doubted as a starting one.
    confirmed: bool = False
    #: Whether it counts as paid for, and so uses up nothing that comes free.
    paid_for: bool = False

    def apply(self, aggregate: Character) -> None:
        aggregate.give(
            self.skill, self.level, self.ranks, confirmed=self.confirmed, paid_for=self.paid_for
        )


def purchase(
    character: Character, rules: Ruleset, skill: str, level: int, paid: Amount | None = None
) -> SkillPurchased:
    """One stated level, for the checks to judge."""
    start = min(level_of(character, rules, skill), level - 1)
    return priced(SkillPurchased(skill=skill, start=start, level=level), character, rules, paid)


def buy(
    character: Character, rules: Ruleset, typed: str, to: int | None, paid: Amount | None
) -> list[SkillPurchased]:
    return purchases(character, rules, rules.skill_named(typed, character.known_traits), to, paid)


def purchases(
    character: Character,
    rules: Ruleset,
    skill: str,
    to: int | None = None,
    paid: Amount | None = None,
    in_: str = XP,
) -> list[SkillPurchased]:
    """`paid` is for the whole purchase, and `in_` is its currency where the rules give no price."""
    start, level, rank = aim_of(character, rules, skill, to)
    last = SkillPurchased(skill=skill, start=start, level=level, rank=rank, currency=in_)
    if last.first == start + 1:
        return [priced(last, character, rules, paid)]
    bought, buyer = [], character.copy()
    for step in range(start + 1, level + 1):
        entry = replace(last, level=step)
        has_price = paid is None or price_due(entry, buyer, rules)
        bought.append(priced(entry, buyer, rules, None if has_price else 0))
        bought[-1].apply(buyer)
    return bought if paid is None else _for_one_sum(bought, paid, rules)


def _for_one_sum(
    levels: list[SkillPurchased], total: Amount, rules: Ruleset
) -> list[SkillPurchased]:
    """Each level takes its price, and the last takes what is left."""
    left = rules.currency(levels[-1].currency).amount(total, "The price", least=0)
    if left == sum(each.xp for each in levels) and not any(each.named for each in levels):
        return levels
    shares = []
    for each in levels:
        share = left if each is levels[-1] else min(each.xp, left)
        shares.append(each.with_figure("xp", tidy(share)))
        left -= share
    return shares


def bought_again(
    levels: Sequence[SkillPurchased], changes: Changes, at: Situation
) -> list[SkillPurchased]:
    """As much as before, and for any sum that was named, unless `changes` has others."""
    character, rules, last = at.character, at.rules, levels[-1]
    skill = rules.skill_named(changes.get("skill", last.skill), character.known_traits)
    named = any(each.named for each in levels)
    paid = changes.get("paid", sum(each.xp for each in levels) if named else None)
    if not rules.for_trait(skill).once:
        to: int | None = level_of(character, rules, skill) + len(levels)
    else:
        to = last.level if last.rank == 1 or (last.rank and not character.level(skill)) else None
    return purchases(character, rules, skill, changes.get("to", to), paid, last.currency)


def purchases_for(
    spending: Entry, spent: Amount, typed: str, to: int | None, at: Situation
) -> list[SkillPurchased]:
    """What plain spending really bought. It costs what it did, unless it is to be repriced."""
    character, rules, ((in_, _),) = at.character, at.rules, spending.charges
    skill = rules.skill_named(typed, character.known_traits)
    rule = None if rules.for_trait(skill).buy_off else rules.price_rule(skill)
    if rule and (due := rules.currency_named(rule.currency)).key != in_:
        problem = (
            f"{rules.called(skill)} is priced in {due.unit}, not in {rules.currency(in_).unit}."
        )
        raise InputError("usage", problem)
    bought = purchases(character, rules, skill, to, spent, in_)
    if at.reprice and all(each.working for each in bought):
        bought = purchases(character, rules, skill, to)
    return [replace(each, source=spending.source) for each in bought]


def grant(
    character: Character, rules: Ruleset, skill: str, to: int, ranks: int | None = None
) -> SkillGranted:
    """More than the character has, or else a rating that puts an end to a doubt."""
    trait, asked = rules.for_trait(skill), SkillGranted(skill=skill, level=to)
    entry = _with_rating(asked, to, 1 if ranks is None else ranks, character, rules)
    held, held_ranks = level_of(character, rules, skill), character.ranks_in(skill)
    is_news = doubt_about(character, rules, skill) or not (
        held or names.key(skill) in character.given
    )
    if to > held or (to == held and (is_news or entry.ranks > max(held_ranks, 1))):
        return entry
    problem = f"{character.name} already has {trait.held(held, held_ranks)}."
    down = suggest("To lower it", "lower", name=character.name, skill=trait.called, to=to)
    raise InputError("nothing-to-do", problem, *[down] * (to < held))


def _with_rating(
    entry: SkillGranted, level: int, ranks: int, character: Character, rules: Ruleset
) -> SkillGranted:
    level = limits.whole(level, "A level", limits.LEVEL, least=0)
    start_top = rules.for_trait(entry.skill).start_top
    ranks = checked_ranks(rules, entry.skill, ranks)
    entry = replace(entry, level=level, ranks=ranks, confirmed=level > (start_top or level))
    return replace(entry, paid_for=counts_as_paid_for(character, rules, entry.skill))


def _decide_grant(entry: SkillGranted, at: Situation) -> SkillGranted:
    skill = at.rules.skill_kept(entry.skill, at.character.known_traits)
    return replace(entry, skill=skill, paid_for=counts_as_paid_for(at.character, at.rules, skill))


def checked_ranks(rules: Ruleset, skill: str, ranks: int) -> int:
    if limits.whole(ranks, "The ranks", limits.LEVEL) > 1 and not rules.for_trait(skill).ranked:
        raise InputError("usage", f"{rules.called(skill)} has levels, and no ranks.").at("ranks")
    return ranks


def must_be_trained(rules: Ruleset, skill: str, level: int) -> bool:
    return rules.training.required or level <= rules.for_trait(skill).taught_to


def _untrained(
    entry: SkillPurchased, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    if character.courses and (course := course_in(character, entry.skill)):
        return under_way(character, course, rules, world.days_at(entry.place))
    if not must_be_trained(rules, entry.skill, entry.level):
        return None
    called = rules.called(entry.skill)
    ways = suggest("To see the ways to train", "quote", name=character.name, skill=called)
    problem = f"{called} {entry.level} cannot just be bought: it needs training."
    return fault("training", problem, "required", suggest=[ways])


def _decide(entry: SkillPurchased, at: Situation) -> SkillPurchased:
    """One more level or rank was asked for, whichever that now is."""
    if not at.reprice or not at.rules.trait(entry.skill):
        return entry
    _, level, rank = aim_again(entry, at.character, at.rules)
    start = 0 if rank else max(level - (entry.level - entry.start), 0)
    return priced(replace(entry, start=start, level=level, rank=rank), at.character, at.rules)


def _amend(entry: SkillPurchased, changes: Changes, at: Situation) -> SkillPurchased:
    rules = at.rules
    skill = (
        rules.skill_named(changes["skill"], at.character.known_traits)
        if "skill" in changes
        else entry.skill
    )
    if entry.rank or (skill != entry.skill and rules.for_trait(skill).once):
        return with_content(entry, bought_again([entry], changes, at)[0])
    paid, entry = changes.get("paid"), replace(entry, skill=skill)
    if paid is None:
        return _decide(entry, replace(at, reprice=True))
    entry = _decide(entry.with_figure("xp", 0), replace(at, reprice=True))
    return priced(entry, at.character, rules, paid)


def _amend_grant(entry: SkillGranted, changes: Changes, at: Situation) -> SkillGranted:
    if typed := changes.get("skill"):
        entry = replace(entry, skill=at.rules.skill_named(typed, at.character.known_traits))
    ranks = entry.ranks if at.rules.for_trait(entry.skill).ranked else 1
    return _with_rating(
        entry, changes.get("to", entry.level), changes.get("ranks", ranks), at.character, at.rules
    )


def _bought(entry: SkillPurchased, campaign: Campaign) -> str:
    rules = campaign.rules
    what = rules.for_trait(entry.skill).level_name(entry.level, entry.rank)
    return f"Bought {what} for {rules.currency(entry.currency).written(entry.xp)}"


def _granted(entry: SkillGranted, campaign: Campaign) -> str:
    return f"Granted {campaign.rules.for_trait(entry.skill).held(entry.level, entry.ranks)}"


def _requested(entries: Sequence[SkillPurchased], rules: Ruleset) -> str:
    price = rules.currency(entries[0].currency).written(sum(each.xp for each in entries))
    return f"buy {levels_in_words(entries[-1], rules)} for {price}"


Kind(
    event=SkillPurchased,
    name="skill-purchased",
    operation="buy",
    upcasters=(),
    stream=Character,
    summary=_bought,
    request_summary=_requested,
    checks=(*GAINING, equipped, _untrained, right_price),
    when_retired=False,
    reach=Reach.HELPED,
    amend=_amend,
    decide=_decide,
)


Kind(
    event=SkillGranted,
    name="skill-granted",
    operation="grant",
    upcasters=(),
    stream=Character,
    summary=_granted,
    checks=[
        lambda entry, character, rules, _: beyond_top(character, rules, entry.skill, entry.level)
    ],
    when_retired=True,
    reach=Reach.HELPED,
    amend=_amend_grant,
    decide=_decide_grant,
)
