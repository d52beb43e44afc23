"""The other prices that a player might have taken off for what they learnt."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, groupby

from msgspec.structs import replace

from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.characters import CharacterCreated
from xpledger.domain.features.rulesets import RulesAdopted
from xpledger.domain.features.skills import SkillPurchased
from xpledger.domain.features.training import TrainingCancelled, TrainingStarted
from xpledger.domain.fold import by_place
from xpledger.domain.learning import price_due
from xpledger.domain.place import START, Place
from xpledger.history.timeline import Timeline
from xpledger.lazy import lazy
from xpledger.projections.claims.causes import Cause
from xpledger.rules.currencies import Amount, Currency
from xpledger.rules.model import Price, Ruleset
from xpledger.rules.prices import is_outside
from xpledger.text import numbered

Learning = SkillPurchased | TrainingStarted
#: A slip, the price that it gives, and how the player came by that, in words.
_OtherPrice = tuple[str, Price | None, str]

#: The search for the price before a change goes back through this many price lists.
_RECENT_PRICE_LISTS = 8
#: The parts of the rules that no price rests on.
_NO_PRICES = dict.fromkeys(
    ("name", "description", "calendar", "training", "repair", "breakdown", "requests", "awards")
)


class Prices:
    """Is shown each standing entry, in story order, as the statement is folded."""

    def __init__(self, timeline: Timeline, currency: Currency) -> None:
        self._timeline, self._currency, self._joined = timeline, currency, START
        self._causes_by_entry: dict[int, list[Cause]] = {}
        #: The levels that each command bought.
        self._purchases: dict[object, list[SkillPurchased]] = defaultdict(list)

    def see(self, entry: Entry, character: Character) -> None:
        if isinstance(entry, CharacterCreated):
            self._joined = entry.place
        elif isinstance(entry, TrainingCancelled):
            self._causes_by_entry.pop(entry.course, None)
        elif isinstance(entry, Learning) and entry.currency == self._currency.key:
            self._causes_by_entry[entry.origin] = list(self._causes_in(entry, character))
            if isinstance(entry, SkillPurchased):
                self._purchases[entry.batch, entry.skill, entry.start].append(entry)

    def causes(self) -> Iterator[Cause]:
        yield from chain.from_iterable(self._causes_by_entry.values())
        for *earlier, last in self._purchases.values():
            if earlier:
                yield self._counted_at("last-level", [*earlier, last], last.xp, "as its last level")

    def coincidences(self, gap: Amount) -> Iterator[Cause]:
        for levels in self._purchases.values():
            if len(levels) > 1 and sum(each.xp for each in levels) == gap:
                yield self._counted_at("left-out", [*levels], 0, "as if it were left out")

    def _causes_in(self, entry: Learning, character: Character) -> Iterator[Cause]:
        seen = {entry.xp}
        for slip, price, how in self._other_prices(entry, character):
            if price and price.xp not in seen:
                seen.add(price.xp)
                # Several levels that are bought at once are priced at once, and so alike.
                at_once = f"The purchase of {entry.skill} from {entry.start} is counted {how}"
                habits = (f"Every price is counted {how}", at_once)
                yield self._counted_at(slip, [entry], price.xp, how, habits)

    def _counted_at(
        self,
        slip: str,
        levels: list[Learning],
        price: Amount,
        how: str,
        habits: tuple[str, ...] = (),
    ) -> Cause:
        first, last, paid = levels[0], levels[-1], sum([each.xp for each in levels])
        entries = tuple([each.shown_number for each in levels])

        def message() -> str:
            trait = self._timeline.rules_at(first.place).called(first.skill)
            reached = last.level if first is last else f"{first.start} to {last.level}"
            counted = f"is counted at {self._currency.written(price)}, {how}"
            return f"{trait} {reached} ({numbered(entries)}) {counted}, but it cost {paid:,}."

        return Cause(slip, paid - price, entries, message, habits=habits)

    def _other_prices(self, entry: Learning, character: Character) -> Iterator[_OtherPrice]:
        lists = self._price_lists
        first_known, in_force = self._list_at(self._joined), self._list_at(entry.place)

        def price_in(index: int) -> Price | None:
            return price_due(entry, character, lists[index].rules)

        def is_as_paid(index: int) -> bool:
            return (price := price_in(index)) is not None and price.xp == entry.xp

        if entry.named or entry.broke:
            yield "price", price_in(in_force), "as the rules have it"
        recent = range(max(len(lists) - _RECENT_PRICE_LISTS, first_known), in_force)
        before_change = recent[: bisect_left(recent, True, key=is_as_paid)][-1:]
        for index in dict.fromkeys([first_known, *before_change, len(lists) - 1, 0]):
            if index != in_force:
                # The character never played under the campaign's first prices, if they came later.
                slip = "other-rules" if index >= first_known else "first-rules"
                yield slip, price_in(index), f"by the rules of entry {lists[index].shown_number}"
        if in_force >= recent.start:  # Pricing under every old list would be slow.
            yield from _misreadings(entry, character, lists[in_force].rules)

    def _list_at(self, place: Place) -> int:
        return bisect_left(self._price_lists, place, 1, key=by_place) - 1

    @lazy
    def _price_lists(self) -> list[RulesAdopted]:
        """The adoptions that may have changed a price. Most house rules change none."""
        runs = groupby(self._timeline.adoptions, lambda each: replace(each.rules, **_NO_PRICES))
        return [next(run) for _, run in runs]


def _misreadings(entry: Learning, character: Character, rules: Ruleset) -> Iterator[_OtherPrice]:
    """Prices that come of misreading the rules that were in force."""
    word = rules.psa_word
    if is_outside(rules, entry.skill, character.psa, character.favoured):
        inside = price_due(entry, replace(character, psa=None, favoured=(entry.skill,)), rules)
        is_doubled = inside and entry.xp == 2 * inside.xp
        yield "no-doubling", inside, "without doubling" if is_doubled else f"as inside the {word}"
    elif rules.groups and is_outside(rules, entry.skill, None):
        outside = price_due(entry, replace(character, psa=None, favoured=()), rules)
        yield "outside", outside, f"as outside the {word}"
    if rules.groups and (rule := rules.price_rule(entry.skill)) and rule.rate and not entry.rank:
        # Games differ on which rating the rate is multiplied by.
        step, other = (-1, "current") if rule.times == "new" else (1, "new")
        if entry.first + step > 0:
            shifted = replace(entry, start=entry.start + step, level=entry.level + step)
            yield "rating", price_due(shifted, character, rules), f"by the {other} rating"
