"""The causes in a character's own entries: corrections, held XP, and bare coincidences."""

from collections import defaultdict
from collections.abc import Iterator

from xpledger.domain.character import Balance, Character
from xpledger.domain.entry import Entry
from xpledger.domain.fold import effects_of
from xpledger.projections.claims.causes import Cause
from xpledger.rules.currencies import Amount, Currency, tidy
from xpledger.text import numbered

#: A figure is taken to be out of date by this many game sessions at most.
_MOST_BEHIND = 3


class OwnEntries:
    """Is shown each entry, in story order, as the statement is folded."""

    def __init__(self, currency: Currency) -> None:
        self._currency = currency
        self._corrected: list[Cause] = []
        self._entries_by_change: dict[Amount, list[int]] = defaultdict(list)
        self._balance_by_session: dict[int, Amount] = {}
        self._available: Amount = 0

    def see_void(self, entry: Entry) -> None:
        if worth := self._worth(entry):
            number, session = entry.shown_number, entry.session
            message = (
                f"Entry {number} ({worth:+,} {self._currency.unit}) is still counted, "
                "but it was voided or moved."
            )
            habits = (
                "Everything that was voided or moved is still counted",
                f"What was voided or moved from game session {session} is still counted",
            )
            self._corrected.append(Cause("void", worth, (number,), message, habits=habits))

    def see(self, entry: Entry, change: Amount, history: list[Entry]) -> None:
        self._available += change
        self._balance_by_session[entry.session] = self._available
        if change:
            self._entries_by_change[change].append(entry.shown_number)
        if history:
            self._corrected += self._other_versions(entry, history)

    def causes(self, character: Character) -> Iterator[Cause]:
        yield from self._corrected
        if held := tidy(character.balance(self._currency.key).held):
            amount = self._currency.written(held)
            message = f"The {amount} held for training is counted as available."
            yield Cause("held", held, tuple(sorted(character.courses)), message)

    def other_totals(self, balance: Balance) -> Iterator[Cause]:
        """Figures that are right, but are not what is available now."""
        if balance.spent:
            message = f"It is all the {self._currency.unit} earned, with no spending taken off."
            yield Cause("earned", balance.earned - balance.available, (), message)
        *earlier, _ = self._balance_by_session.items()
        for behind, (session, then) in enumerate(reversed(earlier[-_MOST_BEHIND:]), 1):
            message = f"It is the balance at the end of game session {session}, and out of date."
            yield Cause("out-of-date", then - balance.available, (), message, 1 / behind)

    def coincidences(self, gap: Amount) -> Iterator[Cause]:
        """Any entry can be forgotten or counted twice, so nothing but its amount points to it."""
        size = self._currency.written(max(gap, -gap))
        for slip, change, how in (
            ("left-out", -gap, "left out"),
            ("counted-twice", gap, "counted twice"),
        ):
            if entries := self._entries_by_change.get(change):
                what = "award" if change > 0 else "spending"
                message = f"The {what} of {size} in {numbered(entries, 'or')} is {how}."
                yield Cause(slip, gap, tuple(entries), message)

    def _other_versions(self, entry: Entry, history: list[Entry]) -> Iterator[Cause]:
        number, now, seen = entry.shown_number, self._worth(entry), set()
        for other in history:
            if (other.origin, other.originator_id) != (entry.origin, entry.originator_id):
                continue
            if (worth := self._worth(other)) == now or worth in seen:
                continue
            seen.add(worth)
            fate = f"entry {number} amended it to" if other.number < number else "it is back at"
            message = (
                f"Entry {other.number} is counted as {worth:+,} {self._currency.unit}, "
                f"but {fate} {now:+,}."
            )
            habits = () if other.amends else ("Every amended entry is counted as it first was",)
            yield Cause("amended", worth - now, (other.number, number), message, habits=habits)

    def _worth(self, entry: Entry) -> Amount:
        """What an entry does to the balance, if it stands."""
        return tidy(effects_of(entry).get(self._currency.key, Balance()).available)
