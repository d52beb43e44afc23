"""A player asks for something, and a referee answers. Until then, it changes no balance."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from msgspec.structs import replace

from xpledger.domain.amendment import Changes, given
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character, Wish
from xpledger.domain.entry import Entry, Person, with_content
from xpledger.domain.features.abilities import raise_ability
from xpledger.domain.features.balances import spending
from xpledger.domain.features.corrections import Remark, declare_about_others
from xpledger.domain.features.skills import buy
from xpledger.domain.features.training import start_course
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.world import Situation
from xpledger.errors import InputError
from xpledger.rules.currencies import CREDITS, XP, Amount, tidy
from xpledger.rules.model import Ruleset
from xpledger.text import after

Command = Literal["buy", "raise", "spend", "train"]
Answer = Literal["approved", "declined", "withdrawn"]
#: How many requests one person can have waiting.
MOST_WAITING = 20


class RequestMade(Entry, frozen=True, kw_only=True):
    """What was asked for, and what it came to then. `named` has the asker's own terms."""

    shown_in_story = False
    survives_session_removal = True

    command: Command
    #: The trait or the ability.
    skill: str = ""
    start: int = 0
    level: int = 0
    points: int = 0
    xp: Amount = 0
    currency: str = XP
    method: str = ""
    teacher: Person | None = None
    teacher_level: int | None = None
    takes: int = 0
    fee: Amount = 0

    @property
    def terms(self) -> Changes:
        """As its command takes them."""
        own = {"xp": self.xp, "takes": f"{self.takes}min", "fee": self.fee}
        named = {"paid" if field == "xp" else field: own[field] for field in self.named}
        terms = given(
            skill=[self.skill], to=self.level, points=self.points, method=self.method, **named
        )
        return terms | given(
            amount=self.xp,
            in_=self.currency,
            teacher=self.teacher,
            teacher_level=self.teacher_level,
        )

    def apply(self, aggregate: Character) -> None:
        aggregate.requests = aggregate.requests or {}
        aggregate.requests[self.origin] = Wish(self.by, self.xp, self.currency)


class RequestClosed(Remark, frozen=True, kw_only=True):
    shown_in_story = False
    survives_session_removal = True
    answer: ClassVar[Answer]

    def apply(self, aggregate: Character) -> None:
        if aggregate.requests:
            aggregate.requests.pop(self.target, None)


class RequestApproved(RequestClosed, frozen=True, kw_only=True):
    """What was asked for follows it, in the same batch."""

    answer = "approved"

    by_rule: bool = False


class RequestDeclined(RequestClosed, frozen=True, kw_only=True):
    answer = "declined"


class RequestWithdrawn(RequestClosed, frozen=True, kw_only=True):
    answer = "withdrawn"


def ask(at: Situation, command: Command, terms: Changes) -> tuple[RequestMade, Sequence[Entry]]:
    """The request, and the entries that its command would record."""
    character, rules, paid = at.character, at.rules, terms.get("paid")
    own = {"xp": paid, "takes": terms.get("takes"), "fee": terms.get("fee")}
    request = RequestMade(
        command=command, named=tuple(f for f, value in own.items() if value is not None)
    )
    if command == "spend":
        spent = spending(rules.currency_named(terms.get("in_")), terms["amount"])
        return replace(request, xp=spent.amount, currency=spent.currency), [spent]
    (typed,) = terms["skill"]
    if command == "raise":
        raised = raise_ability(character, rules, typed, terms["points"])
        return replace(request, skill=raised.ability, points=raised.points, xp=raised.xp), [raised]
    if command == "buy":
        bought = buy(character, rules, typed, terms.get("to"), paid)
        last, total = bought[-1], tidy(sum(each.xp for each in bought))
        levels = replace(request, skill=last.skill, start=last.start, level=last.level)
        return replace(levels, xp=total, currency=last.currency), bought
    course = start_course(at, typed, terms)
    shared = set(RequestMade.__struct_fields__) & set(course.__struct_fields__) - set(
        Entry.__struct_fields__
    )
    return replace(request, **{field: getattr(course, field) for field in shared}), [course]


def granting(request: RequestMade, at: Situation) -> Sequence[Entry]:
    """The entries that would grant a request now, if they are still what was asked for."""
    try:
        now, entries = ask(at, request.command, request.terms)
    except InputError as error:
        raise InputError(
            "changed", f"Request {request.shown_number} no longer applies. {error.message}"
        ) from None
    if with_content(request, now) != request:
        campaign = Campaign(id="", rules=at.rules)
        then = f"Request {request.shown_number} was to {_wish(request, campaign)}"
        raise InputError("changed", f"{then}, and now it would {_wish(now, campaign)}.")
    return entries


def may_be_approved_by_rule(request: RequestMade, rules: Ruleset) -> bool:
    return rules.requests.auto_approve and not request.named and request.teacher_level is None


def _wish(entry: RequestMade, campaign: Campaign) -> str:
    rules = campaign.rules
    price, trait = rules.currency(entry.currency).written(entry.xp), rules.called(entry.skill)
    if entry.command == "spend":
        return f"spend {price}"
    if entry.command == "raise":
        return f"raise {trait} by {entry.points} for {price}"
    levels = (
        f"{trait} {after('', entry.level - entry.start > 1 and f'{entry.start} to ')}{entry.level}"
    )
    if entry.command == "buy":
        return f"buy {levels} for {price}"
    teacher = after(" ", entry.teacher and entry.teacher.name) + after(
        " of level ", entry.teacher_level
    )
    fee = after(", ", entry.fee and rules.currency(CREDITS).written(entry.fee))
    takes = rules.calendar.duration(entry.takes)
    return f"train {levels} for {price} ({entry.method}{teacher}, {takes}{fee})"


def _closed(entry: RequestClosed) -> str:
    by_rule = isinstance(entry, RequestApproved) and entry.by_rule
    return f"Request {entry.target} was {entry.answer} by {'the rules' if by_rule else entry.by}"


Kind(
    event=RequestMade,
    name="request-made",
    upcasters=(),
    stream=Character,
    summary=lambda entry, campaign: f"{entry.by} asked to {_wish(entry, campaign)}",
    checks=(),
    when_retired=True,
    reach=Reach.NOBODY,
    amendable=(),
    amend=None,
    decide=None,
)

declare_about_others(RequestApproved, "request-approved", _closed)
declare_about_others(RequestDeclined, "request-declined", _closed)
declare_about_others(RequestWithdrawn, "request-withdrawn", _closed)
