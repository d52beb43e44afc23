"""The command that would make the ledger agree with a row of the other list."""

from collections.abc import Sequence
from typing import NamedTuple

from xpledger.domain.character import Character
from xpledger.domain.disputed_row import DisputedRow
from xpledger.domain.entry import Entry
from xpledger.domain.features import balances
from xpledger.domain.features.characters import CharacterCreated
from xpledger.domain.features.skills import SkillPurchased
from xpledger.domain.ratings import level_of
from xpledger.history.view import View
from xpledger.projections.comparing.matching import Match, total_of
from xpledger.rules.currencies import XP, Currency, tidy
from xpledger.rules.model import Ruleset
from xpledger.suggestions import Suggestion, suggest
from xpledger.text import numbered

_OWN_PRICE = "The price as the player has it"


def rating_of(character: Character, rules: Ruleset, trait: str) -> int:
    if trait in rules.abilities:
        return character.abilities.get(trait, 0)
    return level_of(character, rules, trait)


def disputed_row(match: Match) -> DisputedRow:
    told = (match.theirs or match.ours)[0]
    is_purchase = told.trait and told.amount < 0 and not match.ours
    return DisputedRow(
        ledger=total_of(match.ours),
        theirs=total_of(match.theirs),
        is_earned=told.is_earned,
        entries=tuple([entry.shown_number for entry in match.entries]),
        session=match.first.session,
        note=told.note if len(match.theirs) == 1 else "",
        trait=told.trait if is_purchase else "",
        level=told.level if is_purchase else 0,
    )


class Remedies(NamedTuple):
    """For one character, in one currency."""

    view: View
    name: str
    #: The game session in which they joined, before which nothing can be put.
    joined_in: int
    currency: Currency

    def of(self, row: DisputedRow, entries: Sequence[Entry]) -> Suggestion:
        """`entries` are those that the row names."""
        if row.is_rating:
            return self._rating(row)
        if not row.theirs and not any(isinstance(each, CharacterCreated) for each in entries):
            return suggest(f"To void {numbered(row.entries)}", "void", entries=list(row.entries))
        if len(entries) == 1 and row.ledger * row.theirs > 0:
            size = max(row.theirs, -row.theirs)
            words = f"To make it {self.currency.written(size)}"
            if isinstance(entries[0], SkillPurchased):
                ruling = {"ruling": _OWN_PRICE} if entries[0].working else {}
                return suggest(words, "amend", entry=row.entries[0], paid=size, **ruling)
            if isinstance(entries[0], balances.Movement) and entries[0].amount > 0:
                return suggest(words, "amend", entry=row.entries[0], amount=size)
        return self._addition(row)

    def _rating(self, row: DisputedRow) -> Suggestion:
        words, name = f"To make {row.trait} {row.theirs}", self.name
        if row.theirs > row.ledger or row.trait in self.view.campaign.rules.abilities:
            return suggest(words, "grant", name=name, skill_or_ability=row.trait, to=row.theirs)
        return suggest(words, "lower", name=name, skill=row.trait, to=row.theirs)

    def _addition(self, row: DisputedRow) -> Suggestion:
        """A new entry for the difference."""
        name, change, more = self.name, tidy(row.theirs - row.ledger), dict[str, object]()
        size = max(change, -change)
        now = self.view.campaign.session
        if (session := max(now if row.session is None else row.session, self.joined_in)) < now:
            more["session"] = session
        if row.note:
            more["note"] = row.note
        amount = self.currency.written(size)
        if row.trait and change < 0:
            more |= {"to": row.level} if row.level else {}
            words = f"To buy {row.trait} for {amount}"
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
