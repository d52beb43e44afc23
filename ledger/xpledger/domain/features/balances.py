"""Earning, spending and refunds, in any currency."""

import datetime
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import Self, TypeVar

from msgspec import field
from msgspec.structs import replace

from xpledger.domain.amendment import Changes
from xpledger.domain.campaign import Campaign
from xpledger.domain.caps import caps_on
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.faults import Fault, fault
from xpledger.domain.features.skills import purchases_for
from xpledger.domain.game import Game
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.spending import may_be_spent
from xpledger.domain.world import Situation, World, is_format_1
from xpledger.errors import InputError
from xpledger.rules.currencies import CREDITS, XP, Amount, Currency, tidy
from xpledger.rules.model import Ruleset
from xpledger.rules.parts import Awards

PARTY, EVERYONE = "party", "everyone"
_NO_CAPS = Awards()


class Movement(Entry, frozen=True, kw_only=True):
    """A plain amount of one currency."""

    suits_accounts = True

    amount: Amount
    currency: str = XP
    #: `PARTY` if it was for all who were present, or `EVERYONE` if for every active character.
    group: str = ""
    #: The table that it was for, if the party was one.
    table: str = ""
    #: The sum that was asked for, if this is one share of it.
    share_of: Amount = 0

    @property
    def group_key(self) -> object:
        return (self.currency, self.amount)

    def written(self, rules: Ruleset) -> str:
        return rules.currency(self.currency).written(self.amount)


M = TypeVar("M", bound=Movement)


class Earning(Movement, frozen=True, kw_only=True):
    #: The game that it was for, and whether it was for this character alone.
    game: Game | None = None
    is_extra: bool = False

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
    #: The day of its first recording, and its game session's day of play where that is another.
    #: An award that has a game's or an imported row's day needs neither.
    entered: datetime.date | None = None
    session_day: datetime.date | None = None

    @property
    def day(self) -> datetime.date:
        """The day for which the week's and the month's cap count it."""
        if self.game:
            return self.game.date
        if self.source and self.source.played:
            return datetime.date.fromisoformat(self.source.played)
        return self.session_day or self.entered or self.at.date()

    def dated(self, session_day: datetime.date | None, entered: datetime.date | None) -> Self:
        if self.game or (self.source and self.source.played):
            return self
        if self.group == EVERYONE or session_day == (entered or self.at.date()):
            session_day = None
        return replace(self, entered=entered, session_day=session_day)

    def apply(self, aggregate: Character) -> None:
        amount, by_day, day = self.amount, aggregate.xp_by_day, self.day.toordinal()
        by_day[day] = by_day.get(day, 0) + amount
        (aggregate.balances.get(XP) or aggregate.account(XP)).earned += amount
        if aggregate.award_session != self.place[0]:
            aggregate.award_session, aggregate.awards = self.place[0], {}
            aggregate.session_earned = 0
        aggregate.session_earned += amount
        aggregate.awards[amount] = self.stands_for or self.number


class XpSpent(Spending, frozen=True, kw_only=True):
    amount: Amount = field(name="xp")


class CreditsAdded(Earning, frozen=True, kw_only=True):
    amount: Amount = field(name="credits")
    currency: str = CREDITS


class CreditsSpent(Spending, frozen=True, kw_only=True):
    amount: Amount = field(name="credits")
    currency: str = CREDITS


class CurrencyAdded(Earning, frozen=True, kw_only=True):
    pass


class CurrencySpent(Spending, frozen=True, kw_only=True):
    pass


class Refunded(Movement, frozen=True, kw_only=True):
    """Gives back spending, and so is not earned."""

    #: Whether it gives back what was spent in making the character, which is not on record.
    from_creation: bool = False

    def apply(self, aggregate: Character) -> None:
        aggregate.account(self.currency).spent -= self.amount


_EARNINGS: dict[str, type[Earning]] = {XP: XpAwarded, CREDITS: CreditsAdded}
_SPENDINGS: dict[str, type[Spending]] = {XP: XpSpent, CREDITS: CreditsSpent}


def earning(currency: Currency, amount: Amount) -> Earning:
    event = _EARNINGS.get(currency.key, CurrencyAdded)
    return event(amount=currency.amount(amount), currency=currency.key)


def spending(currency: Currency, amount: Amount) -> Spending:
    event = _SPENDINGS.get(currency.key, CurrencySpent)
    return event(amount=currency.amount(amount), currency=currency.key)


def refund(currency: Currency, amount: Amount) -> Refunded:
    return Refunded(amount=currency.amount(amount), currency=currency.key)


def shortfall(entry: Entry, character: Character, currency: Currency, cost: Amount) -> Fault:
    """The fault of an entry that takes more than the character has."""
    balance = character.balance(currency.key).tidied()
    short = tidy(cost - balance.available)
    held = f" ({currency.shown(balance.held)} more held for training)" if balance.held else ""
    problem = (
        f"{character.name} needs {currency.written(cost)} "
        f"and has {currency.shown(balance.available)}{held}: {currency.shown(short)} short."
    )
    if currency.key == CREDITS:
        return fault("credits", problem, short)
    if working := getattr(entry, "working", ""):
        problem += f" {working}."
    return fault("overspent", problem, short, *[currency.key] * (currency.key != XP))


def _within_cap(
    entry: XpAwarded, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    """Of several caps, the one with the least room speaks for them all."""
    if rules.awards == _NO_CAPS or is_format_1(entry, world):
        return None
    caps = caps_on(character, rules, entry.session, entry.day)
    cap = min(caps, key=attrgetter("left"), default=None)
    if cap is None or entry.amount <= cap.left:
        return None
    written = rules.currency(XP).written
    problem = f"{character.name} would earn {written(cap.earned + entry.amount)} in {cap.when}"
    period = [] if cap.period == "session" else [cap.period]
    problem += f", and the most is {written(cap.most)}."
    return fault("award-cap", problem, entry.amount - cap.left, *period)


def _was_spent(entry: Refunded, character: Character, rules: Ruleset, world: World) -> Fault | None:
    spent, written = character.balance(entry.currency).spent, rules.currency(entry.currency).written
    if entry.amount <= spent or entry.from_creation:
        return None
    problem = f"{character.name} has spent only {written(spent)}, not {written(entry.amount)}."
    return fault("over-refund", problem, entry.amount - spent, entry.currency)


def in_the_rules(entry: M, at: Situation) -> M:
    """Nothing is worked out, but the rules must still have its currency and its decimal places."""
    if entry.currency not in at.rules.all_currencies or type(entry.amount) is not int:
        at.rules.currency_kept(entry.currency).amount(entry.amount)
    return entry


def _decide(entry: M, at: Situation) -> Entry:
    """An award's day always follows its game session's."""
    in_the_rules(entry, at)
    if isinstance(entry, XpAwarded):
        return entry.dated(at.world.session_day(at.place[0]), entry.entered)
    return entry


def amended_amount(entry: Movement, changes: Changes, at: Situation) -> tuple[Currency, Amount]:
    typed, rules = changes.get("in_"), at.rules
    currency = rules.currency_kept(entry.currency) if typed is None else rules.currency_named(typed)
    return currency, changes.get("amount", entry.amount)


def _amend(entry: Movement, changes: Changes, at: Situation) -> Entry | Sequence[Entry]:
    makers = {Earning: earning, Spending: spending, Refunded: refund}
    (make,) = (make for sort, make in makers.items() if isinstance(entry, sort))
    asked = make(*amended_amount(entry, changes, at))
    share_of = 0 if "amount" in changes else entry.share_of
    shared = {*entry.__struct_fields__} & {*asked.__struct_fields__} - {"amount", "currency"}
    asked = replace(asked, **{name: getattr(entry, name) for name in shared})
    if isinstance(asked, XpAwarded) and not isinstance(entry, XpAwarded):
        asked = asked.dated(None, entry.at.astimezone().date())
    entry = replace(asked, share_of=share_of)
    if skill := changes.get("skill"):
        return purchases_for(entry, entry.amount, skill, changes.get("to"), at)
    if "to" in changes:
        raise InputError("usage", "A level goes with the skill that was bought.")
    return entry


def _declare(
    event: type[M],
    name: str,
    operation: str,
    verb: str,
    *checks: Callable[[M, Character, Ruleset, World], Fault | None],
    when_retired: bool = True,
) -> None:
    def summary(entry: M, campaign: Campaign) -> str:
        words, game = f"{verb} {entry.written(campaign.rules)}", getattr(entry, "game", None)
        return f"{words} for {game.title}" if game else words

    Kind(
        event=event,
        name=name,
        operation=operation,
        upcasters=(),
        stream=Character,
        summary=summary,
        request_summary=_requested if issubclass(event, Spending) else None,
        checks=checks,
        when_retired=when_retired,
        reach=Reach.NOBODY,
        amend=_amend,
        decide=_decide,
    )


def _requested(entries: Sequence[Movement], rules: Ruleset) -> str:
    return f"spend {entries[0].written(rules)}"


_declare(XpAwarded, "xp-awarded", "award", "Awarded", _within_cap, when_retired=False)
_declare(XpSpent, "xp-spent", "spend", "Spent", may_be_spent)
_declare(CreditsAdded, "credits-added", "credits_add", "Received")
_declare(CreditsSpent, "credits-spent", "credits_spend", "Spent")
_declare(CurrencyAdded, "currency-added", "award", "Awarded", when_retired=False)
_declare(CurrencySpent, "currency-spent", "spend", "Spent", may_be_spent)
_declare(Refunded, "refunded", "refund", "Got back", _was_spent)
