"""Earning and spending, in any currency."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import field
from msgspec.structs import replace

from xpledger.domain.amendment import Changes, one_skill
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.faults import Fault, fault
from xpledger.domain.features.skills import purchases_for
from xpledger.domain.kinds import MOVABLE, Kind, Reach
from xpledger.domain.world import Situation
from xpledger.errors import InputError
from xpledger.rules.currencies import CREDITS, XP, Amount, Currency

PARTY = "party"


class Movement(Entry, frozen=True, kw_only=True):
    """A plain amount of one currency."""

    amount: Amount
    currency: str = XP
    #: `PARTY`, if it was recorded for everyone who was present.
    group: str = ""

    @property
    def likeness(self) -> object:
        return (self.currency, self.amount)


class Earning(Movement, frozen=True, kw_only=True):
    def apply(self, aggregate: Character) -> None:
        aggregate.account(self.currency).earned += self.amount


class Spending(Movement, frozen=True, kw_only=True):
    @property
    def charges(self) -> Iterable[tuple[str, Amount]]:
        return ((self.currency, self.amount),)

    def apply(self, aggregate: Character) -> None:
        aggregate.account(self.currency).spent += self.amount


class XpAwarded(Earning, frozen=True, kw_only=True):
    amount: Amount = field(name="xp")

    def apply(self, aggregate: Character) -> None:
        aggregate.account(XP).earned += self.amount
        if aggregate.award_session != self.place[0]:
            aggregate.award_session, aggregate.awards = self.place[0], {}
        aggregate.awards[str(self.amount)] = self.stands_for or self.number


class XpSpent(Spending, frozen=True, kw_only=True):
    amount: Amount = field(name="xp")


class CreditsAdded(Earning, frozen=True, kw_only=True):
    amount: Amount = field(name="credits")
    currency: str = CREDITS


class CreditsSpent(Spending, frozen=True, kw_only=True):
    amount: Amount = field(name="credits")
    currency: str = CREDITS


def earning(currency: Currency, amount: Amount) -> Earning:
    event = {XP: XpAwarded, CREDITS: CreditsAdded}[currency.key]
    return event(amount=currency.amount(amount), currency=currency.key)


def spending(currency: Currency, amount: Amount) -> Spending:
    event = {XP: XpSpent, CREDITS: CreditsSpent}[currency.key]
    return event(amount=currency.amount(amount), currency=currency.key)


def shortfall(entry: Entry, character: Character, currency: Currency, cost: Amount) -> Fault:
    """The fault of an entry that takes more than the character has."""
    balance = character.balance(currency.key)
    short = cost - balance.available
    held = f" ({balance.held:,} more held for training)" if balance.held else ""
    problem = (
        f"{character.name} needs {currency.written(cost)} and has {balance.available:,}{held}: "
        f"{short:,} short."
    )
    if currency.key == CREDITS:
        return fault("credits", problem, short)
    if working := getattr(entry, "working", ""):
        problem += f" {working}."
    return fault("overspent", problem, short, *[currency.key] * (currency.key != XP))


def _amend(entry: Movement, changes: Changes, at: Situation) -> Entry | Sequence[Entry]:
    if (amount := changes.get("xp", changes.get("credits"))) is not None:
        entry = replace(entry, amount=at.rules.currency(entry.currency).amount(amount))
    if skill := one_skill(changes):
        return purchases_for(entry, entry.amount, skill, changes.get("to"), at)
    if "to" in changes:
        raise InputError("usage", "A level goes with the skill that was bought.")
    return entry


def _summary(verb: str) -> Callable[[Movement, Campaign], str]:
    return lambda entry, campaign: (
        f"{verb} {campaign.rules.currency(entry.currency).written(entry.amount)}"
    )


Kind(
    event=XpAwarded,
    name="xp-awarded",
    upcasters=(),
    stream=Character,
    summary=_summary("Awarded"),
    checks=(),
    when_retired=False,
    reach=Reach.NOBODY,
    amendable=("xp", "party", *MOVABLE),
    amend=_amend,
    decide=None,
)


Kind(
    event=XpSpent,
    name="xp-spent",
    upcasters=(),
    stream=Character,
    summary=_summary("Spent"),
    checks=(),
    when_retired=True,
    reach=Reach.NOBODY,
    amendable=("xp", "skill", "to", *MOVABLE),
    amend=_amend,
    decide=None,
)


Kind(
    event=CreditsAdded,
    name="credits-added",
    upcasters=(),
    stream=Character,
    summary=_summary("Received"),
    checks=(),
    when_retired=True,
    reach=Reach.NOBODY,
    amendable=("credits", "party", *MOVABLE),
    amend=_amend,
    decide=None,
)


Kind(
    event=CreditsSpent,
    name="credits-spent",
    upcasters=(),
    stream=Character,
    summary=_summary("Spent"),
    checks=(),
    when_retired=True,
    reach=Reach.NOBODY,
    amendable=("credits", "party", *MOVABLE),
    amend=_amend,
    decide=None,
)
