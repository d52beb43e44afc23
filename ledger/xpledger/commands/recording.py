"""Recording what characters earn, spend and learn. Each of these can be backdated."""

from collections.abc import Iterable
from typing import Unpack

from msgspec.structs import replace

from xpledger.commands.base import CommandBase
from xpledger.commands.operation import write
from xpledger.domain.features import skills
from xpledger.domain.features.abilities import raise_ability, set_ability
from xpledger.domain.features.balances import PARTY, earning, spending
from xpledger.domain.features.skills import SkillGranted
from xpledger.domain.learning import target_level
from xpledger.names import match
from xpledger.rules.currencies import CREDITS, XP, Amount
from xpledger.suggestions import suggest
from xpledger.text import listed
from xpledger.writing.options import BackdateOptions
from xpledger.writing.outcome import Outcome
from xpledger.writing.recipients import recipients


class Recording(CommandBase):
    @write
    def award(
        self,
        xp: Amount,
        *names: str,
        party: bool = False,
        except_: Iterable[str] = (),
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """One entry for each character named, or for each of the party."""
        with self._backdated_batch(options) as batch:
            currency, repeats = batch.rules.currency(XP), []
            award = replace(earning(currency, xp), group=PARTY * party)
            for character in recipients(batch, names, party, except_):
                session, earlier = character.award_session, character.awards.get(str(award.amount))
                if batch.record(award, character).session == session and earlier:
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
            for purchase in skills.buy(character, batch.rules, skill, to, paid):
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
    def spend(self, xp: Amount, name: str, **options: Unpack[BackdateOptions]) -> Outcome:
        """Spend XP on something that the rules do not price."""
        with self._backdated_batch(options) as batch:
            batch.record(spending(batch.rules.currency(XP), xp), batch.character(name))
        return batch.outcome

    @write
    def grant(
        self, name: str, skill_or_ability: str, *, to: int, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        """Give free skill levels, or set an ability score."""
        with self._backdated_batch(options) as batch:
            character, rules = batch.character(name), batch.rules
            choices = [*((skill, skill) for skill in rules.skills), *rules.ability_names()]
            trait = match(skill_or_ability, "skill or ability", choices)
            if trait in rules.skills:
                batch.record(
                    SkillGranted(skill=trait, level=target_level(character, trait, to)), character
                )
            else:
                batch.record(set_ability(trait, to), character)
        return batch.outcome

    @write
    def credits_add(
        self,
        amount: Amount,
        *names: str,
        party: bool = False,
        except_: Iterable[str] = (),
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Give an amount to each character named, or to each of the party."""
        with self._backdated_batch(options) as batch:
            added = replace(earning(batch.rules.currency(CREDITS), amount), group=PARTY * party)
            for character in recipients(batch, names, party, except_):
                batch.record(added, character)
        return batch.outcome

    @write
    def credits_spend(
        self,
        amount: Amount,
        *names: str,
        party: bool = False,
        except_: Iterable[str] = (),
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Take an amount from each character named, or from each of the party."""
        with self._backdated_batch(options) as batch:
            spent = replace(spending(batch.rules.currency(CREDITS), amount), group=PARTY * party)
            for character in recipients(batch, names, party, except_):
                batch.record(spent, character)
        return batch.outcome
