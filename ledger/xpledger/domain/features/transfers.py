"""Amounts that are neither earned nor spent: exchanges, and hand-overs."""

from collections.abc import Iterable

from msgspec import field
from msgspec.structs import replace

from xpledger.domain.amendment import Changes
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry, HandOver, Person, with_content
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.spending import may_be_spent
from xpledger.domain.world import Situation
from xpledger.errors import InputError
from xpledger.rules.currencies import CREDITS, XP, Amount, Currency
from xpledger.rules.model import Ruleset


class Exchanged(Entry, frozen=True, kw_only=True):
    suits_accounts = True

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


class CurrencyGiven(HandOver, frozen=True, kw_only=True):
    suits_accounts = True

    amount: Amount
    currency: str = XP

    @property
    def charges(self) -> Iterable[tuple[str, Amount]]:
        return () if self.is_copy else ((self.currency, self.amount),)

    def apply(self, aggregate: Character) -> None:
        change = self.amount if self.is_copy else -self.amount
        aggregate.account(self.currency).transferred += change


class CreditsGiven(CurrencyGiven, frozen=True, kw_only=True):
    amount: Amount = field(name="credits")
    currency: str = CREDITS


def exchange(rules: Ruleset, amount: Amount, in_: str, gets: Amount, gets_in: str) -> Exchanged:
    paid, got = rules.currency_named(in_), rules.currency_named(gets_in)
    if paid == got:
        raise InputError("usage", f"An exchange needs two currencies, and both are {paid.unit}.")
    return Exchanged(
        amount=paid.amount(amount), currency=paid.key, gets=got.amount(gets), gets_in=got.key
    )


def hand_over(
    currency: Currency, amount: Amount, giver: Character, receiver: Person
) -> CurrencyGiven:
    if giver.id == receiver.id:
        raise InputError("nothing-to-do", f"{giver.name} cannot be both giver and receiver.")
    event = CreditsGiven if currency.key == CREDITS else CurrencyGiven
    return event(
        amount=currency.amount(amount),
        currency=currency.key,
        giver=Person.of(giver),
        receiver=receiver,
    )


def _amend_exchange(entry: Exchanged, changes: Changes, at: Situation) -> Exchanged:
    in_ = changes.get("in_") or at.rules.currency_kept(entry.currency).key
    gets_in = changes.get("gets_in") or at.rules.currency_kept(entry.gets_in).key
    amount, gets = changes.get("amount", entry.amount), changes.get("gets", entry.gets)
    return with_content(entry, exchange(at.rules, amount, in_, gets, gets_in))


def _amend_handover(entry: CurrencyGiven, changes: Changes, at: Situation) -> CurrencyGiven:
    currency = at.rules.currency_named(changes.get("in_") or _kept(entry, at).key)
    amount, receiver = changes.get("amount", entry.amount), changes.get("receiver", entry.receiver)
    return hand_over(currency, amount, at.character, receiver)


def _kept(entry: CurrencyGiven, at: Situation) -> Currency:
    return at.rules.currency_kept(entry.currency)


def _terms(entry: Exchanged, rules: Ruleset) -> str:
    paid, got = map(rules.currency, (entry.currency, entry.gets_in))
    return f"{paid.written(entry.amount)} for {got.written(entry.gets)}"


def _gift(entry: CurrencyGiven, rules: Ruleset) -> str:
    amount = rules.currency(entry.currency).written(entry.amount)
    if entry.is_copy:
        return f"{amount} from {entry.giver.name}"
    return f"{amount} to {entry.receiver.name}"


def _gave(entry: CurrencyGiven, campaign: Campaign) -> str:
    return f"{'Got' if entry.is_copy else 'Gave'} {_gift(entry, campaign.rules)}"


Kind(
    event=Exchanged,
    name="exchanged",
    operation="exchange",
    upcasters=(),
    stream=Character,
    summary=lambda entry, campaign: f"Exchanged {_terms(entry, campaign.rules)}",
    request_summary=lambda entries, rules: f"exchange {_terms(entries[0], rules)}",
    checks=(may_be_spent,),
    when_retired=True,
    reach=Reach.NOBODY,
    amend=_amend_exchange,
    decide=lambda entry, at: _amend_exchange(entry, {}, at),
)


def _declare(event: type[CurrencyGiven], name: str, operation: str) -> None:
    Kind(
        event=event,
        name=name,
        operation=operation,
        upcasters=(),
        stream=Character,
        summary=_gave,
        request_summary=lambda entries, rules: f"give {_gift(entries[0], rules)}",
        checks=(),
        when_retired=True,
        reach=Reach.NOBODY,
        amend=_amend_handover,
        decide=lambda entry, at: replace(entry, amount=_kept(entry, at).amount(entry.amount)),
    )


_declare(CurrencyGiven, "currency-given", "give")
_declare(CreditsGiven, "credits-given", "credits_give")
