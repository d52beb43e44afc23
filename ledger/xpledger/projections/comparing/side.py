"""One character's side of a comparison, and the commands that would make it agree."""

from collections import defaultdict
from collections.abc import Hashable

from xpledger.domain.character import Character
from xpledger.domain.disputed_row import DisputedRow
from xpledger.domain.entry import Entry
from xpledger.domain.features import balances
from xpledger.domain.features.characters import CharacterCreated
from xpledger.domain.features.skills import SkillPurchased
from xpledger.domain.ratings import level_of
from xpledger.history.view import View
from xpledger.lazy import lazy
from xpledger.projections.comparing.likenesses import purchase_of
from xpledger.projections.comparing.matching import Match, movements_of, total_of
from xpledger.rules.currencies import XP, Amount, Currency, tidy
from xpledger.suggestions import Suggestion, suggest
from xpledger.text import after, numbered

_OWN_PRICE = "The price as the player has it"


def disputed_row(match: Match, entries: list[Entry]) -> DisputedRow:
    """`entries` are those of our side."""
    told = (match.theirs or match.ours)[-1]
    is_purchase = told.trait and match.difference < 0 and not entries
    return DisputedRow(
        ledger=(ledger := total_of(match.ours)),
        theirs=tidy(ledger + match.difference),
        is_earned=told.is_earned,
        entries=tuple([entry.shown_number for entry in entries]),
        session=match.first.session,
        note=told.note if len(match.theirs) == 1 else "",
        trait=told.trait if is_purchase else "",
        level=told.level if is_purchase else 0,
    )


class Side:
    """Its movements are those of what is available in one currency, or of what was `earned`."""

    def __init__(self, view: View, stream: str, currency: Currency, earned: bool = False) -> None:
        self.view, self.stream, self.currency = view, stream, currency
        self.name, self.story = view.name(stream) or "", view.story.of(stream)
        self.movements = movements_of(self.story, currency.key, earned=earned)
        #: Those in which an entry can be put.
        self.sessions = range(self.story[0].session if self.story else 0, view.campaign.session + 1)

    @lazy
    def character(self) -> Character:
        return self.view.character(self.stream)

    def rating(self, trait: str, of: Character | None = None) -> int:
        """This character's, or another's under the same rules."""
        character, rules = of or self.character, self.view.campaign.rules
        if trait in rules.abilities:
            return character.abilities.get(trait, 0)
        return level_of(character, rules, trait)

    def remedy(self, row: DisputedRow, entries: list[Entry]) -> Suggestion:
        """`entries` are those that the row names."""
        if row.is_rating:
            return self._new_rating(row)
        if not row.theirs and not any(isinstance(each, CharacterCreated) for each in entries):
            return suggest(f"To void {numbered(row.entries)}", "void", entries=list(row.entries))
        size, is_one_way = max(row.theirs, -row.theirs), (row.ledger > 0) == (row.theirs > 0)
        if entries and is_one_way and (changes := self._amendment(entries, size)):
            what = "the purchase" if entries[1:] else f"entry {row.entries[0]}"
            words = f"To amend {what} to {self.currency.written(size)}"
            return suggest(words, "amend", entry=row.entries[0], **changes)
        return self._addition(row)

    def _amendment(self, entries: list[Entry], size: Amount) -> dict[str, object] | None:
        """What `amend` would change, if it can make just these entries come to that much."""
        first, is_alone = entries[0], len(entries) == 1
        if isinstance(first, balances.Movement):
            return {"amount": size} if is_alone and first.amount > 0 else None
        if not isinstance(first, SkillPurchased):
            return None
        price: dict[str, object] = {"paid": size}
        if first.working:
            price["ruling"] = _OWN_PRICE
        if entries == self._purchases.get(purchase_of(first), [first]):
            return price if is_alone else price | {"batch": True}
        # To amend one level of those that were bought for one sum would be to amend that sum.
        return price if is_alone and not first.named else None

    @lazy
    def _purchases(self) -> dict[Hashable, list[Entry]]:
        levels = defaultdict(list)
        for entry in self.story:
            if purchase := purchase_of(entry):
                levels[purchase].append(entry)
        return levels

    def _new_rating(self, row: DisputedRow) -> Suggestion:
        words, name = f"To make {row.trait} {row.theirs}", self.name
        if row.theirs > row.ledger or row.trait in self.view.campaign.rules.abilities:
            return suggest(words, "grant", name=name, skill_or_ability=row.trait, to=row.theirs)
        return suggest(words, "lower", name=name, skill=row.trait, to=row.theirs)

    def _addition(self, row: DisputedRow) -> Suggestion:
        """A new entry for the difference."""
        name, change, more = self.name, tidy(row.theirs - row.ledger), dict[str, object]()
        size = max(change, -change)
        joined, now = self.sessions[0], self.sessions[-1]
        if (session := max(now if row.session is None else row.session, joined)) < now:
            more["session"] = session
        if row.note:
            more["note"] = row.note
        amount = self.currency.written(size)
        if row.trait and change < 0 and not 0 < row.level <= self.rating(row.trait):
            more |= {"to": row.level} if row.level else {}
            words = f"To buy {row.trait}{after(' ', row.level)} for {amount}"
            return suggest(words, "buy", name=name, skill=row.trait, paid=size, **more)
        if self.currency.key != XP:
            more["in_"] = self.currency.key
        if row.is_earned and change > 0:
            return suggest(f"To give {name} {amount}", "award", xp=size, names=[name], **more)
        if row.is_earned:
            return suggest(f"To deduct {amount}", "deduct", xp=size, name=name, **more)
        if change > 0:
            return suggest(f"To give back {amount}", "refund", amount=size, name=name, **more)
        return suggest(f"To record {amount} as spent", "spend", xp=size, name=name, **more)
