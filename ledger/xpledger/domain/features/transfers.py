"""Amounts that are neither earned nor spent: exchanges, and money handed to another character."""

from collections.abc import Iterable

from msgspec.structs import replace

from xpledger.domain.amendment import Changes
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry, HandOver, Person, with_content
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.world import Situation
from xpledger.errors import InputError
from xpledger.rules.currencies import CREDITS, Amount
from xpledger.rules.model import Ruleset


class Exchanged(Entry, frozen=True, kw_only=True):
    amount: Amount
    currency: str
    gets: Amount
    gets_in: str

    @property
    def charges(self) -> Iterable[tuple[str, Amount]]:
        return ((self.currency, self.amount),)

    def apply(self, aggregate: Character) -> None:
        aggregate.account(self.currency).transferred -= self.amount
        aggregate.account(self.gets_in).transferred += self.gets


class CreditsGiven(HandOver, frozen=True, kw_only=True):
    credits: Amount

    @property
    def charges(self) -> Iterable[tuple[str, Amount]]:
        return () if self.is_copy else ((CREDITS, self.credits),)

    def apply(self, aggregate: Character) -> None:
        aggregate.account(CREDITS).transferred += self.credits if self.is_copy else -self.credits


def exchange(rules: Ruleset, amount: Amount, in_: str, gets: Amount, gets_in: str) -> Exchanged:
    paid, got = rules.currency_named(in_), rules.currency_named(gets_in)
    if paid == got:
        raise InputError("usage", f"An exchange needs two currencies, and both are {paid.unit}.")
    return Exchanged(
        amount=paid.amount(amount), currency=paid.key, gets=got.amount(gets), gets_in=got.key
    )


def hand_over(rules: Ruleset, amount: Amount, giver: Character, receiver: Person) -> CreditsGiven:
    if giver.id == receiver.id:
        raise InputError("nothing-to-do", f"{giver.name} cannot be both giver and receiver.")
    return CreditsGiven(
        credits=rules.currency(CREDITS).amount(amount), giver=Person.of(giver), receiver=receiver
    )


def _amend_exchange(entry: Exchanged, changes: Changes, at: Situation) -> Exchanged:
    in_ = changes.get("in_") or at.rules.currency_kept(entry.currency).key
    gets_in = changes.get("gets_in") or at.rules.currency_kept(entry.gets_in).key
    amount, gets = changes.get("amount", entry.amount), changes.get("gets", entry.gets)
    return with_content(entry, exchange(at.rules, amount, in_, gets, gets_in))


def _amend_handover(entry: CreditsGiven, changes: Changes, at: Situation) -> CreditsGiven:
    amount = changes.get("amount", entry.credits)
    return hand_over(at.rules, amount, at.character, changes.get("receiver", entry.receiver))


def _exchanged(entry: Exchanged, campaign: Campaign) -> str:
    paid, got = map(campaign.rules.currency, (entry.currency, entry.gets_in))
    return f"Exchanged {paid.written(entry.amount)} for {got.written(entry.gets)}"


def _gave(entry: CreditsGiven, campaign: Campaign) -> str:
    amount = campaign.rules.currency(CREDITS).written(entry.credits)
    return (
        f"Got {amount} from {entry.giver.name}"
        if entry.is_copy
        else f"Gave {amount} to {entry.receiver.name}"
    )


Kind(
    event=Exchanged,
    name="exchanged",
    operation="exchange",
    upcasters=(),
    stream=Character,
    summary=_exchanged,
    checks=(),
    when_retired=True,
    reach=Reach.NOBODY,
    amend=_amend_exchange,
    decide=lambda entry, at: _amend_exchange(entry, {}, at),
)


Kind(
    event=CreditsGiven,
    name="credits-given",
    operation="credits_give",
    upcasters=(),
    stream=Character,
    summary=_gave,
    checks=(),
    when_retired=True,
    reach=Reach.NOBODY,
    amend=_amend_handover,
    decide=lambda entry, at: replace(
        entry, credits=at.rules.currency(CREDITS).amount(entry.credits)
    ),
)
