"""A player says "I should have 14 XP". Which common slips would give that figure?"""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from xpledger.domain.character import Balance, Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.skills import SkillPurchased
from xpledger.domain.features.training import TrainingCancelled, TrainingStarted
from xpledger.domain.fold import effects_of
from xpledger.domain.place import END
from xpledger.history.story import Story
from xpledger.projections.tables import MissedAward
from xpledger.rules.currencies import Amount, Currency, tidy
from xpledger.rules.model import Price
from xpledger.rules.prices import is_outside
from xpledger.text import listed

_MOST_PAIRS = 5
_MOST_EXPLANATIONS = 12


class Explanation(Struct, frozen=True):
    slip: str
    entries: list[int]
    message: str


class Claim(Struct, frozen=True):
    """`difference` is the claim less what is available."""

    xp: Amount
    difference: Amount
    explanations: list[Explanation]
    verdict: str


class _Slip(NamedTuple):
    gap: Amount
    name: str
    entries: list[int]
    message: str


class Slips:
    """Collects, as a statement is folded, each way in which a player's own sum could differ."""

    def __init__(self, story: Story, currency: Currency) -> None:
        self._story, self._currency, self._unit = story, currency.key, currency.unit
        self._whole = currency
        #: Slips that the record itself invites. Any entry can be forgotten, so those come last.
        self._likely: list[_Slip] = []
        #: The slips in the price of each course, which count only if it is not cancelled.
        self._courses: dict[int, list[_Slip]] = {}
        #: The levels that one command bought, each with the slips in its price.
        self._purchases: dict[object, list[tuple[SkillPurchased, list[_Slip]]]] = {}
        self._prices: dict[object, dict[Amount, int]] = {}
        self._moves: dict[Amount, list[int]] = {}
        self._balances: dict[int, Amount] = {}

    def see(
        self, entry: Entry, change: Amount | None, character: Character, history: list[Entry]
    ) -> None:
        """`change` is None for an entry that no longer stands on this character."""
        number = entry.shown_number
        if change is None:
            still = f"Entry {number} ({self._worth(entry):+} {self._unit}) is still counted"
            self._add(self._worth(entry), "void", [number], f"{still}, but it was voided or moved.")
            return
        self._balances[entry.session] = character.balance(self._currency).available
        if change:
            self._moves.setdefault(change, []).append(number)
        for old in history:
            if (
                old.origin == entry.origin
                and old.originator_id == character.id
                and old.number != number
            ):
                fate = f"entry {number} amended it to" if old.number < number else "it is back at"
                worth = self._worth(old)
                counted_as = f"Entry {old.number} is counted as {worth:+} {self._unit}"
                message = f"{counted_as}, but {fate} {change:+}."
                self._add(
                    self._worth(old) - self._worth(entry), "amended", [old.number, number], message
                )
        if isinstance(entry, TrainingStarted):
            self._courses[entry.origin] = self._misprices(entry, character)
        elif isinstance(entry, TrainingCancelled):
            self._courses.pop(entry.course, None)
        elif isinstance(entry, SkillPurchased):
            slips = self._misprices(entry, character)
            self._likely += slips
            if entry.currency == self._currency:
                purchase = (entry.batch, entry.skill, entry.start)
                self._purchases.setdefault(purchase, []).append((entry, slips))

    def left_out(self, missed: MissedAward, who: str) -> None:
        award = missed.award
        party = f"table {award.table}" if award.table else "the party" if award.group else "others"
        seat = (
            f"was seated at table {missed.table}" if missed.table else "was not seated at a table"
        )
        whose = f", who {seat}" if missed.table or award.table else ""
        message = (
            f"Entry {award.shown_number} gave {self._whole.written(award.amount)} to {party} in "
            f"game session {award.session}, and left out {who}{whose}."
        )
        self._add(award.amount, "missed-award", [award.shown_number], message)

    def explain(self, claim: Amount, character: Character) -> Claim:
        available, who = tidy(character.balance(self._currency).available), character.name
        gap = tidy(claim - available)
        if not gap:
            return Claim(
                claim, 0, [], f"The claim is right: {who} has {claim} {self._unit} available."
            )
        likely = [*self._likely, *chain.from_iterable(self._courses.values())]
        likely += _sums(likely, character, self._whole, self._story.rules_at(END).psa_word)
        habits = {tuple(slip.entries) for slip in likely if len(slip.entries) > 1}
        for levels in self._purchases.values():
            whole = self._at_once(levels) if levels[1:] else ()
            likely += (s for s in whole if s.name != "no-doubling" or (*s.entries,) not in habits)
        found = [slip for slip in likely if slip.gap == gap][-_MOST_EXPLANATIONS:]
        found += [slip for slip in self._plain(gap, character) if slip.gap == gap]
        found = found or list(islice(_pairs(likely, gap), _MOST_PAIRS))
        verdict = (
            f"The claim of {claim} {self._unit} is {abs(gap)} {'more' if gap > 0 else 'less'} than "
        )
        verdict += f"the {available} that {who} has. "
        verdict += "It would fit if:" if found else "Nothing in the ledger explains it."
        return Claim(claim, gap, [Explanation(*slip[1:]) for slip in found], verdict)

    def _at_once(self, levels: list[tuple[SkillPurchased, list[_Slip]]]) -> Iterator[_Slip]:
        """A player prices several levels as one purchase, and so slips on all of them alike."""
        first, last, rules = levels[0][0], levels[-1][0], self._story.rules_at(END)
        entries, paid = (
            [each.shown_number for each, _ in levels],
            sum(each.xp for each, _ in levels),
        )
        what = f"{rules.called(last.skill)} {first.level - 1} to {last.level}"
        what += f" ({_numbers(entries, 'and')}), which cost {self._whole.written(paid)},"
        yield _Slip(paid, "left-out", entries, f"{what} is left out.")
        if last.xp != paid:
            message = f"{what} is counted at the price of the last level alone."
            yield _Slip(paid - last.xp, "last-level", entries, message)
        for name, how in (
            ("no-doubling", f"as inside the {rules.psa_word}"),
            ("outside", f"as outside the {rules.psa_word}"),
            ("rating", "by the wrong rating"),
        ):
            if gap := sum(s.gap for _, slips in levels for s in slips if s.name == name):
                message = f"{what} is priced {how}, at {tidy(paid - gap):,}."
                yield _Slip(gap, name, entries, message)

    def _misprices(
        self, entry: SkillPurchased | TrainingStarted, character: Character
    ) -> list[_Slip]:
        """The other prices that a player might have taken off for an entry."""
        rules, paid = self._story.rules_at(entry.place), entry.xp
        due = entry.price_due(character, rules)
        if due is None or entry.currency != self._currency:
            return []
        prices = {due.xp: ("price", f", but {paid} was paid")}

        def also(price: Price | None, slip: str, why: str) -> None:
            if price:
                prices.setdefault(price.xp, (slip, why))

        word = rules.psa_word
        if is_outside(rules, entry.skill, character.psa, character.favoured):
            inside = entry.price_due(Character(id=character.id, favoured=(entry.skill,)), rules)
            doubled = inside and due.xp == 2 * inside.xp
            how = "without doubling" if doubled else f"the price inside the {word}"
            also(inside, "no-doubling", f", {how}: outside the {word} it cost {paid}")
        elif rules.groups and is_outside(rules, entry.skill, None):
            why = f", the price outside the {word}, but it cost {paid}"
            also(entry.price_due(Character(id=character.id), rules), "outside", why)
        if rules.groups and (rule := rules.price_rule(entry.skill)) and rule.rate:
            # Games differ on which rating the rate is multiplied by.
            step, other = (-1, "current") if rule.times == "new" else (1, "new")
            if entry.first + step > 0:
                shifted = replace(entry, start=entry.start + step, level=entry.level + step)
                also(
                    shifted.price_due(character, rules),
                    "rating",
                    f", by the {other} rating, but it cost {paid}",
                )
        for xp, adopted in self._under_all_rules(entry, character).items():
            why = f", by the rules of entry {adopted}, but it cost {paid}"
            prices.setdefault(xp, ("other-rules", why))
        what = (
            f"{rules.called(entry.skill)} {entry.level} (entry {entry.shown_number}) is counted at"
        )
        return [
            _Slip(paid - price, name, [entry.shown_number], f"{what} {price} {self._unit}{why}.")
            for price, (name, why) in prices.items()
            if price != paid
        ]

    def _under_all_rules(
        self, entry: SkillPurchased | TrainingStarted, character: Character
    ) -> dict[Amount, int]:
        """Each price that the campaign's rules have given, with the first entry to adopt it."""
        asked = (entry.skill, entry.start, entry.first, entry.level)
        key = (*asked, character.psa, character.favoured)
        if key not in self._prices:
            found = self._prices[key] = {}
            for adoption in self._story.timeline.adoptions:
                if price := entry.price_due(character, adoption.rules):
                    found.setdefault(price.xp, adoption.shown_number)
        return self._prices[key]

    def _plain(self, gap: Amount, character: Character) -> Iterator[_Slip]:
        if character.balance(self._currency).spent:
            message = f"It is all the {self._unit} earned, with no spending taken off."
            yield _Slip(
                character.balance(self._currency).earned
                - character.balance(self._currency).available,
                "earned",
                [],
                message,
            )
        size = self._whole.written(max(gap, -gap))
        if missed := self._moves.get(-gap):
            what = "spending" if gap > 0 else "award"
            message = f"The {what} of {size} in {_numbers(missed, 'or')} is left out."
            yield _Slip(gap, "left-out", missed, message)
        if twice := self._moves.get(gap):
            what = "award" if gap > 0 else "spending"
            message = f"The {what} of {size} in {_numbers(twice, 'or')} is counted twice."
            yield _Slip(gap, "counted-twice", twice, message)
        for session, balance in list(self._balances.items())[-4:-1]:
            message = f"It is the balance at the end of game session {session}, and out of date."
            yield _Slip(
                balance - character.balance(self._currency).available, "out-of-date", [], message
            )

    def _worth(self, entry: Entry) -> Amount:
        """What an entry does to the balance, if it stands."""
        return effects_of(entry).get(self._currency, Balance()).available

    def _add(self, gap: Amount, name: str, entries: list[int], message: str) -> None:
        if gap:
            self._likely.append(_Slip(gap, name, entries, message))


def _sums(slips: list[_Slip], character: Character, currency: Currency, psa: str) -> list[_Slip]:
    """Slips that a player makes every time, if at all."""
    sums = []
    if held := tidy(character.balance(currency.key).held):
        message = f"The {currency.written(held)} held for training is counted as available."
        sums.append(
            _Slip(
                held,
                "held",
                sorted(character.courses),
                message,
            )
        )
    for name, habit in (
        ("no-doubling", f"No price is doubled or raised for being outside the {psa}"),
        ("void", "Everything that was voided or moved is still counted"),
    ):
        alike = [slip for slip in slips if slip.name == name]
        if len(alike) > 1:
            entries = sorted(slip.entries[0] for slip in alike)
            message = f"{habit} ({_numbers(entries, 'and')})."
            sums.append(_Slip(sum(slip.gap for slip in alike), name, entries, message))
    return sums


def _pairs(slips: list[_Slip], gap: Amount) -> Iterator[_Slip]:
    seen: dict[Amount, _Slip] = {}
    for slip in slips:
        other = seen.get(gap - slip.gap)
        if other and not set(other.entries) & set(slip.entries):
            message = f"Both: {other.message} {slip.message}"
            yield _Slip(gap, f"{other.name}+{slip.name}", other.entries + slip.entries, message)
        seen[slip.gap] = slip


def _numbers(entries: list[int], joiner: str) -> str:
    label = "entries" if joiner == "and" else "entry"
    return f"{label} {listed([str(number) for number in entries], joiner)}"
