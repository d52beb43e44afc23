"""Recording what characters earn, spend and learn. Each of these can be backdated."""

from collections.abc import Iterable
from typing import Unpack

from xpledger.commands.base import CommandBase
from xpledger.commands.operation import write
from xpledger.domain.amendment import given
from xpledger.domain.character import Character
from xpledger.domain.features import skills
from xpledger.domain.features.abilities import raise_ability, set_ability
from xpledger.domain.features.balances import earning, refund, spending
from xpledger.domain.features.lowering import lower
from xpledger.domain.features.skills import SkillGranted
from xpledger.domain.features.transfers import exchange, hand_over
from xpledger.domain.learning import near_miss, target_level
from xpledger.names import match
from xpledger.rules.currencies import CREDITS, XP, Amount
from xpledger.rules.model import Ruleset
from xpledger.suggestions import suggest
from xpledger.text import listed
from xpledger.writing.options import BackdateOptions
from xpledger.writing.outcome import Outcome
from xpledger.writing.recipients import marked_with_group, recipients, share_of


class Recording(CommandBase):
    @write
    def award(
        self,
        xp: Amount,
        *names: str,
        party: bool = False,
        table: Iterable[str] = (),
        except_: Iterable[str] = (),
        in_: str | None = None,
        split: bool = False,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """One entry for each character named, or for each of the party.

        `in_` is another currency than XP. With `split`, the sum is divided among them.
        """
        with self._backdated_batch(options) as batch:
            currency, repeats = batch.rules.currency_named(in_), []
            xp = currency.amount(xp)
            everyone = recipients(batch, names, party, except_, table)
            if split:
                xp = share_of(xp, currency, len(everyone), batch.outcome)
            award = earning(currency, xp)
            for character in everyone:
                session, earlier = character.award_session, character.awards.get(award.amount)
                if (
                    batch.record(
                        marked_with_group(award, batch, character, bool(names)), character
                    ).session
                    == session
                    and earlier
                    and currency.key == XP
                ):
                    repeats.append(f"{character.name} (entry {earlier})")
        if repeats:
            undo = suggest("If this is the same award again", "undo", entry=batch.draft.first)
            batch.outcome.notify(
                f"{currency.written(xp)} was already awarded in this game session "
                f"to {listed(repeats)}.",
                undo,
            )
        return batch.outcome

    @write
    def buy(
        self,
        name: str,
        skill: str,
        *,
        to: int | None = None,
        paid: Amount | None = None,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """The next level, or one entry for each level up to `to`."""
        with self._backdated_batch(options) as batch:
            character = batch.character(name)
            purchases = skills.buy(character, batch.rules, skill, to, paid)
            batch.outcome.notices += near_miss(character, purchases[0].skill, batch.rules)
            for purchase in purchases:
                batch.record(purchase, character)
        return batch.outcome

    @write
    def raise_(
        self, name: str, ability: str, points: int, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        """Spend XP on the points of an ability."""
        with self._backdated_batch(options) as batch:
            character = batch.character(name)
            batch.record(raise_ability(character, batch.rules, ability, points), character)
        return batch.outcome

    @write
    def spend(
        self, xp: Amount, name: str, *, in_: str | None = None, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        """Spend XP, or the currency `in_`, on something that the rules do not price."""
        with self._backdated_batch(options) as batch:
            batch.record(spending(batch.rules.currency_named(in_), xp), batch.character(name))
        return batch.outcome

    @write
    def refund(
        self,
        amount: Amount,
        name: str,
        *,
        in_: str | None = None,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Give back spending. It is not earned."""
        with self._backdated_batch(options) as batch:
            batch.record(refund(batch.rules.currency_named(in_), amount), batch.character(name))
        return batch.outcome

    @write
    def exchange(
        self,
        name: str,
        amount: Amount,
        in_: str,
        gets: Amount,
        gets_in: str,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Pay an amount in one currency for an amount in another. It is not earned."""
        with self._backdated_batch(options) as batch:
            batch.record(exchange(batch.rules, amount, in_, gets, gets_in), batch.character(name))
        return batch.outcome

    @write
    def lower(
        self,
        name: str,
        skill: str,
        *,
        to: int,
        paid: Amount | None = None,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Lose levels: for nothing, or at its price where the trait is bought off."""
        with self._backdated_batch(options) as batch:
            character = batch.character(name)
            batch.record(
                lower(batch.situation(character), skill, given(to=to, paid=paid)), character
            )
        return batch.outcome

    @write
    def credits_give(
        self, amount: Amount, giver: str, receiver: str, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        """Hand money from one character to another, as one entry."""
        with self._backdated_batch(options) as batch:
            character = batch.character(giver)
            handover = hand_over(batch.rules, amount, character, batch.person(receiver))
            batch.record(handover, character, batch.character(receiver))
        return batch.outcome

    @write
    def grant(
        self, name: str, skill_or_ability: str, *, to: int, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        """Give free skill levels, or set an ability score."""
        with self._backdated_batch(options) as batch:
            character, rules = batch.character(name), batch.rules
            trait = _trait_named(skill_or_ability, character, rules)
            if trait not in rules.abilities:
                batch.outcome.notices += near_miss(character, trait, rules)
                level = target_level(character, trait, to, rules)
                batch.record(SkillGranted(skill=trait, level=level), character)
            else:
                batch.record(set_ability(trait, to), character)
        return batch.outcome

    @write
    def credits_add(
        self,
        amount: Amount,
        *names: str,
        party: bool = False,
        table: Iterable[str] = (),
        except_: Iterable[str] = (),
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Give an amount to each character named, or to each of the party."""
        with self._backdated_batch(options) as batch:
            added = earning(batch.rules.currency(CREDITS), amount)
            for character in recipients(batch, names, party, except_, table):
                batch.record(marked_with_group(added, batch, character, bool(names)), character)
        return batch.outcome

    @write
    def credits_spend(
        self,
        amount: Amount,
        *names: str,
        party: bool = False,
        table: Iterable[str] = (),
        except_: Iterable[str] = (),
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Take an amount from each character named, or from each of the party."""
        with self._backdated_batch(options) as batch:
            spent = spending(batch.rules.currency(CREDITS), amount)
            for character in recipients(batch, names, party, except_, table):
                batch.record(marked_with_group(spent, batch, character, bool(names)), character)
        return batch.outcome


def _trait_named(typed: str, character: Character, rules: Ruleset) -> str:
    if rules.abilities and "(" not in typed and not rules.levels.any_trait:
        choices = [
            *((rules.called(skill), skill) for skill in rules.skills),
            *rules.ability_names(),
        ]
        typed = match(typed, f"{rules.skill_word} or ability", choices)
    return typed if typed in rules.abilities else rules.skill_named(typed, character.known_traits)
