"""Recording what characters earn, spend and learn. Each of these can be backdated."""

from collections.abc import Iterable
from typing import Annotated, Unpack

from msgspec.structs import replace

from xpledger.commands.asking import request_for
from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import (
    InCurrency,
    Paid,
    Receiver,
    Several,
    ToLevel,
    Trait,
    Who,
    has_currencies,
    has_ranks,
)
from xpledger.commands.operation import write
from xpledger.domain.amendment import given
from xpledger.domain.character import Character
from xpledger.domain.features import skills
from xpledger.domain.features.abilities import raise_ability, set_ability
from xpledger.domain.features.balances import earning, refund, spending
from xpledger.domain.features.deductions import deduction
from xpledger.domain.features.discounts import set_discount
from xpledger.domain.features.lowering import lower
from xpledger.domain.features.transfers import exchange, hand_over
from xpledger.domain.learning import near_miss
from xpledger.domain.outdated import ask_about_purchase, ask_about_spending
from xpledger.errors import InputError
from xpledger.names import match
from xpledger.parameters import FOLDED, IF_GIVEN, NOT_SHOWN, PLAYER, amended_as, naming, needing
from xpledger.rules.currencies import CREDITS, XP, Amount
from xpledger.rules.model import Ruleset
from xpledger.suggestions import suggest
from xpledger.text import listed
from xpledger.writing.options import BackdateOptions
from xpledger.writing.outcome import Outcome
from xpledger.writing.recipients import marked_with_group, recipients, share_of

Xp = Annotated[Amount, "Amount", PLAYER, amended_as("amount", "xp")]
Money = Annotated[Amount, "Amount", amended_as("amount", "credits")]
Party = Annotated[
    bool, "For the whole party", "Everyone in play, or your table if it is the only one.", IF_GIVEN
]
AtTables = Annotated[Iterable[str], "Table", "Everyone seated at this table.", IF_GIVEN]
Except = Annotated[
    Iterable[str], "Leaving out", "Leave someone out of the party or the table.", IF_GIVEN
]
Split = Annotated[bool, "Divide the amount among them", "Each share is rounded down.", FOLDED]
Giver = Annotated[Who, "Giver"]


def _has_prices(rules: Ruleset) -> bool:
    return bool(rules.levels.price or any(map(rules.price_rule, rules.skills)))


class Recording(CommandBase):
    @write("Award {xp}", "Award", note="Reason")
    def award(
        self,
        xp: Xp,
        *names: Several,
        party: Party = False,
        table: AtTables = (),
        everyone: Annotated[
            bool, "For everyone", "Every active character, whatever tables are seated.", IF_GIVEN
        ] = False,
        except_: Except = (),
        in_: InCurrency = None,
        split: Split = False,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Award XP to some characters, or to the party."""
        with self._backdated_batch(options) as batch:
            currency, repeats = batch.rules.currency_named(in_), []
            xp = currency.amount(xp)
            group = recipients(batch, names, party, except_, table, everyone)
            award = earning(currency, xp)
            if split:
                xp = share_of(xp, currency, len(group), batch.outcome)
                award = replace(award, amount=xp, share_of=award.amount)
            for character in group:
                session, earlier = character.award_session, character.awards.get(award.amount)
                marked = marked_with_group(award, batch, character, bool(names), everyone)
                entry = batch.record(marked, character)
                # A stipend is meant to come round again.
                if earlier and entry.session == session and currency.key == XP and not everyone:
                    repeats.append(f"{character.name} (entry {earlier})")
        if repeats:
            undo = suggest("If this is the same award again", "undo", entry=batch.draft.first)
            batch.outcome.notify(
                f"{currency.written(xp)} was already awarded in this game session "
                f"to {listed(repeats)}.",
                undo,
            )
        return batch.outcome

    @write("Buy a {skill}", "Buy")
    def buy(
        self,
        name: Who,
        skill: Trait,
        *,
        to: ToLevel = None,
        paid: Paid = None,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Buy the next level of a skill or another trait."""
        with self._backdated_batch(options) as batch:
            character = batch.character(name)
            ask_about_purchase(character, batch.rules, batch.world, skill, to, paid)
            purchases = skills.buy(character, batch.rules, skill, to, paid)
            batch.outcome.notices += near_miss(character, purchases[0].skill, batch.rules)
            for purchase in purchases:
                batch.record(purchase, character)
        return batch.outcome

    request_buy = request_for(buy, "Ask to buy a {skill}", by_rule_unless=["paid"])

    @write(
        "Raise an ability",
        "Raise",
        needs=lambda rules: rules.abilities,
        amends_too={"xp": Annotated[Amount, "{Xp} spent", NOT_SHOWN], "paid": Paid},
    )
    def raise_(
        self,
        name: Who,
        ability: Annotated[Trait, "Ability", naming("ability"), amended_as("skill")],
        points: Annotated[int, "Points", PLAYER],
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Spend XP on an ability."""
        with self._backdated_batch(options) as batch:
            character = batch.character(name)
            batch.record(raise_ability(character, batch.rules, ability, points), character)
        return batch.outcome

    request_raise = request_for(raise_, "Ask to raise an ability", by_rule_unless=[])

    @write(
        "Spend {xp}",
        "Spend",
        "For something that the rules do not price.",
        note="What for",
        amends_too={"skill": Trait, "to": ToLevel},
    )
    def spend(
        self, xp: Xp, name: Who, *, in_: InCurrency = None, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        """Spend XP on something that the rules do not price."""
        with self._backdated_batch(options) as batch:
            spent = spending(batch.rules.currency_named(in_), xp)
            ask_about_spending(batch.rules, batch.world, spent.currency)
            batch.record(spent, batch.character(name))
        return batch.outcome

    request_spend = request_for(spend, "Ask to spend {xp}", by_rule_unless=[])

    @write("Deduct {xp}", "Deduct", "It no longer counts as earned.", note="Reason")
    def deduct(
        self, xp: Xp, name: Who, *, in_: InCurrency = None, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        """Take away XP that was earned, so that a level can fall."""
        with self._backdated_batch(options) as batch:
            batch.record(deduction(batch.rules.currency_named(in_), xp), batch.character(name))
        return batch.outcome

    request_deduct = request_for(deduct, "Ask to deduct {xp}")

    @write("Refund {xp}", "Refund", "It is not earned.")
    def refund(
        self, amount: Xp, name: Who, *, in_: InCurrency = None, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        """Give back spending. It does not count as earned."""
        with self._backdated_batch(options) as batch:
            batch.record(refund(batch.rules.currency_named(in_), amount), batch.character(name))
        return batch.outcome

    @write("Exchange", "Exchange", needs=has_currencies)
    def exchange(
        self,
        name: Who,
        amount: Annotated[Amount, "Amount paid", PLAYER],
        in_: Annotated[str, "Currency paid", naming("currency"), PLAYER],
        gets: Annotated[Amount, "Amount bought", PLAYER],
        gets_in: Annotated[str, "Currency bought", naming("currency"), PLAYER],
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Pay one currency for another. It does not count as earned."""
        with self._backdated_batch(options) as batch:
            exchanged = exchange(batch.rules, amount, in_, gets, gets_in)
            ask_about_spending(batch.rules, batch.world, exchanged.currency)
            batch.record(exchanged, batch.character(name))
        return batch.outcome

    request_exchange = request_for(exchange, "Ask to exchange")

    @write("Lower a {skill}", "Lower")
    def lower(
        self,
        name: Who,
        skill: Trait,
        *,
        to: Annotated[int, "To level", "The level that is left."],
        paid: Annotated[Paid, "Your own price for buying it off."] = None,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Lose levels of a trait, or buy off a flaw."""
        with self._backdated_batch(options) as batch:
            character, terms = batch.character(name), given(to=to, paid=paid)
            batch.record(lower(batch.situation(character), skill, terms), character)
        return batch.outcome

    @write("Hand over", "Hand over", "It is not earned.")
    def give(
        self,
        amount: Xp,
        giver: Giver,
        receiver: Receiver,
        *,
        in_: InCurrency = None,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Hand XP or another currency from one character or account to another."""
        return self._give(amount, giver, receiver, in_, options)

    request_give = request_for(give, "Ask to hand over")

    @write("Hand over {money}", "Hand over", needs=has_currencies, amends_too={"in_": InCurrency})
    def credits_give(
        self, amount: Money, giver: Giver, receiver: Receiver, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        """Hand money from one character or account to another."""
        return self._give(amount, giver, receiver, CREDITS, options)

    def _give(
        self, amount: Amount, giver: str, receiver: str, in_: str | None, options: BackdateOptions
    ) -> Outcome:
        with self._backdated_batch(options) as batch:
            character, currency = batch.character(giver), batch.rules.currency_named(in_)
            handover = hand_over(currency, amount, character, batch.person(receiver))
            batch.record(handover, character, batch.character(receiver))
        return batch.outcome

    @write("Give a discount", "Give the discount", "It holds from here on.", needs=_has_prices)
    def discount(
        self,
        name: Who,
        skill: Annotated[str, "{Skill} or group", naming("trait")],
        *,
        less: Annotated[
            Amount | None, "Less for each level", "An amount off. 0 ends the discount."
        ] = None,
        percent: Annotated[int | None, "Or percent off", "0 ends the discount."] = None,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Let one character pay less for each level of a trait, or of a group."""
        with self._backdated_batch(options) as batch:
            character, terms = batch.character(name), given(skill=skill, less=less, percent=percent)
            batch.record(set_discount(batch.situation(character), terms), character)
        return batch.outcome

    @write("Grant a {skill}", "Grant", "It costs nothing.")
    def grant(
        self,
        name: Who,
        skill_or_ability: Annotated[
            str, "{Skill} or ability", naming("trait or ability"), amended_as("skill")
        ],
        *,
        to: Annotated[int, "To level", "The new level or score."],
        ranks: Annotated[
            int | None, "Ranks", "For a trait that has further ranks.", needing(has_ranks)
        ] = None,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Give free skill levels, or set an ability score."""
        with self._backdated_batch(options) as batch:
            character, rules = batch.character(name), batch.rules
            trait = _trait_named(skill_or_ability, character, rules)
            if trait not in rules.abilities:
                batch.outcome.notices += near_miss(character, trait, rules)
                batch.record(skills.grant(character, rules, trait, to, ranks), character)
            elif ranks is not None:
                raise InputError("usage", f"{trait} has a score, and no ranks.").at("ranks")
            else:
                batch.record(set_ability(trait, to), character)
        return batch.outcome

    @write(
        "Give {money}", "Give", needs=has_currencies, amends_too={"in_": InCurrency, "split": Split}
    )
    def credits_add(
        self,
        amount: Money,
        *names: Several,
        party: Party = False,
        table: AtTables = (),
        except_: Except = (),
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Give each character an amount of credits."""
        with self._backdated_batch(options) as batch:
            added = earning(batch.rules.currency(CREDITS), amount)
            for character in recipients(batch, names, party, except_, table):
                batch.record(marked_with_group(added, batch, character, bool(names)), character)
        return batch.outcome

    @write("Take {money}", "Take", needs=has_currencies, amends_too={"in_": InCurrency})
    def credits_spend(
        self,
        amount: Money,
        *names: Several,
        party: Party = False,
        table: AtTables = (),
        except_: Except = (),
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Take an amount of credits from each character."""
        with self._backdated_batch(options) as batch:
            spent = spending(batch.rules.currency(CREDITS), amount)
            for character in recipients(batch, names, party, except_, table):
                batch.record(marked_with_group(spent, batch, character, bool(names)), character)
        return batch.outcome


def _trait_named(typed: str, character: Character, rules: Ruleset) -> str:
    is_a_trait = "(" in typed or rules.lookup.whole(typed)
    if rules.abilities and not (is_a_trait or rules.levels.any_trait):
        choices = [
            *((rules.called(skill), skill) for skill in rules.skills),
            *rules.ability_names(),
        ]
        typed = match(typed, f"{rules.skill_word} or ability", choices)
    return typed if typed in rules.abilities else rules.skill_named(typed, character.known_traits)
