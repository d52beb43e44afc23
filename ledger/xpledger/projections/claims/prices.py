"""The other prices that a player might have taken off for what they learnt."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import chain, groupby
from typing import NamedTuple

from msgspec.structs import replace

from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.rulesets import RulesAdopted
from xpledger.domain.features.skills import SkillPurchased
from xpledger.domain.features.training import TrainingCancelled, TrainingStarted
from xpledger.domain.fold import by_place
from xpledger.domain.learning import price_due
from xpledger.history.timeline import Timeline
from xpledger.lazy import lazy
from xpledger.projections.claims.causes import Cause, numbered
from xpledger.rules.currencies import Amount, Currency, tidy
from xpledger.rules.model import Price, Ruleset
from xpledger.rules.prices import is_outside

Learning = SkillPurchased | TrainingStarted

#: Only this many of the latest price lists are searched, besides the first, however many there are.
_RECENT_PRICE_LISTS = 8
#: The parts of the rules that no price rests on.
_NO_PRICES = dict.fromkeys(
    ("name", "description", "calendar", "training", "repair", "breakdown", "requests", "awards")
)


class _OtherPrice(NamedTuple):
    slip: str
    price: Price | None
    #: How the player came by it, in words that lead up to what was paid.
    why: str
    habits: tuple[str, ...] = ()


class Prices:
    """Is shown each standing entry, in story order, as the statement is folded."""

    def __init__(self, timeline: Timeline, currency: Currency) -> None:
        self._timeline, self._currency = timeline, currency
        self._causes_by_entry: dict[int, list[Cause]] = {}
        #: The levels that each command bought.
        self._purchases: dict[object, list[SkillPurchased]] = defaultdict(list)

    def see(self, entry: Entry, character: Character) -> None:
        if isinstance(entry, TrainingCancelled):
            self._causes_by_entry.pop(entry.course, None)
        elif isinstance(entry, Learning) and entry.currency == self._currency.key:
            self._causes_by_entry[entry.origin] = self._causes_in(entry, character)
            if isinstance(entry, SkillPurchased):
                self._purchases[entry.batch, entry.skill, entry.start].append(entry)

    def causes(self) -> Iterator[Cause]:
        yield from chain.from_iterable(self._causes_by_entry.values())
        for levels in self._purchases.values():
            if len(levels) > 1:
                yield from self._bought_at_once(levels)

    def coincidences(self, gap: Amount) -> Iterator[Cause]:
        for levels in self._purchases.values():
            if len(levels) > 1 and sum(each.xp for each in levels) == gap:
                entries = tuple(each.shown_number for each in levels)
                yield Cause("left-out", gap, entries, self._whole_purchase(levels, "is left out"))

    def _causes_in(self, entry: Learning, character: Character) -> list[Cause]:
        causes, paid, seen = [], entry.xp, {entry.xp}
        for slip, price, why, habits in self._other_prices(entry, character):
            if price and price.xp not in seen:
                seen.add(price.xp)
                message = partial(self._counted_at, entry, price.xp, why)
                causes.append(
                    Cause(slip, paid - price.xp, (entry.shown_number,), message, 1, habits)
                )
        return causes

    def _counted_at(self, entry: Learning, price: Amount, why: str) -> str:
        trait = self._timeline.rules_at(entry.place).called(entry.skill)
        return (
            f"{trait} {entry.level} (entry {entry.shown_number}) is counted at "
            f"{self._currency.written(price)}, {why} {entry.xp:,}."
        )

    def _other_prices(self, entry: Learning, character: Character) -> Iterator[_OtherPrice]:
        lists = self._price_lists
        in_force = bisect_left(lists, entry.place, 1, key=by_place) - 1

        def price_in(index: int) -> Price | None:
            return price_due(entry, character, lists[index].rules)

        def is_as_paid(index: int) -> bool:
            return (price := price_in(index)) is not None and price.xp == entry.xp

        if entry.named or entry.broke:
            yield _OtherPrice("price", price_in(in_force), "the price in the rules, but it cost")
        # The first price, the one before it last changed, and today's.
        recent = range(max(len(lists) - _RECENT_PRICE_LISTS, 0), in_force)
        before_change = recent[: bisect_left(recent, True, key=is_as_paid)][-1:]
        for index in dict.fromkeys([0, *before_change, len(lists) - 1]):
            if index != in_force:
                rules = f"by the rules of entry {lists[index].shown_number}"
                habits = (f"Every price is counted {rules}",)
                yield _OtherPrice("other-rules", price_in(index), f"{rules}, but it cost", habits)
        if in_force >= recent.start:
            yield from _misreadings(entry, character, lists[in_force].rules)

    @lazy
    def _price_lists(self) -> list[RulesAdopted]:
        """The adoptions that may have changed a price. Most house rules change none."""
        runs = groupby(self._timeline.adoptions, lambda each: replace(each.rules, **_NO_PRICES))
        return [next(run) for _, run in runs]

    def _bought_at_once(self, levels: list[SkillPurchased]) -> Iterator[Cause]:
        """A player prices several levels as one purchase, and so slips on all of them alike."""
        entries, paid = tuple(each.shown_number for each in levels), sum(e.xp for e in levels)
        if levels[-1].xp != paid:
            how = "is counted at the price of the last level alone"
            message = partial(self._whole_purchase, levels, how)
            yield Cause("last-level", paid - levels[-1].xp, entries, message)
        word = self._timeline.rules_at(levels[0].place).psa_word
        causes = [cause for each in levels for cause in self._causes_by_entry[each.origin]]
        for slip, how in (
            ("no-doubling", f"as inside the {word}"),
            ("outside", f"as outside the {word}"),
            ("rating", "by the wrong rating"),
        ):
            if gap := sum(cause.gap for cause in causes if cause.slip == slip):
                priced = f"is priced {how}, at {tidy(paid - gap):,}"
                message = partial(self._whole_purchase, levels, priced)
                yield Cause(slip, gap, entries, message, len(levels))

    def _whole_purchase(self, levels: list[SkillPurchased], how: str) -> str:
        first, last = levels[0], levels[-1]
        trait = self._timeline.rules_at(first.place).called(first.skill)
        entries = numbered(each.shown_number for each in levels)
        paid = self._currency.written(sum(each.xp for each in levels))
        return f"{trait} {first.level - 1} to {last.level} ({entries}), which cost {paid}, {how}."


def _misreadings(entry: Learning, character: Character, rules: Ruleset) -> Iterator[_OtherPrice]:
    """Prices that come of misreading the rules that were in force."""
    word = rules.psa_word
    if is_outside(rules, entry.skill, character.psa, character.favoured):
        inside = price_due(entry, replace(character, psa=None, favoured=(entry.skill,)), rules)
        is_doubled = inside and entry.xp == 2 * inside.xp
        how = "without doubling" if is_doubled else f"the price inside the {word}"
        habit = f"No price is doubled or raised for being outside the {word}"
        why = f"{how}: outside the {word} it cost"
        yield _OtherPrice("no-doubling", inside, why, (habit,))
    elif rules.groups and is_outside(rules, entry.skill, None):
        outside = price_due(entry, replace(character, psa=None, favoured=()), rules)
        yield _OtherPrice("outside", outside, f"the price outside the {word}, but it cost")
    if rules.groups and (rule := rules.price_rule(entry.skill)) and rule.rate and not entry.rank:
        # Games differ on which rating the rate is multiplied by.
        step, other = (-1, "current") if rule.times == "new" else (1, "new")
        if entry.first + step > 0:
            shifted = replace(entry, start=entry.start + step, level=entry.level + step)
            why = f"by the {other} rating, but it cost"
            habit = f"Every price is worked out from the {other} rating"
            yield _OtherPrice("rating", price_due(shifted, character, rules), why, (habit,))
