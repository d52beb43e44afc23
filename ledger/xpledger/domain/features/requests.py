"""A player asks for something, and a referee answers. Until then, it changes no balance."""

from collections.abc import Sequence
from itertools import groupby, islice
from typing import Annotated, Any, ClassVar, Literal, Self

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character, Wish
from xpledger.domain.entry import Entry, with_content
from xpledger.domain.features.characters import CharacterCreated
from xpledger.domain.features.corrections import Remark, declare_about_others
from xpledger.domain.kinds import DECLARED, KINDS, Kind, Reach, decided
from xpledger.domain.world import Situation
from xpledger.errors import InputError
from xpledger.rules.currencies import CREDITS, XP, Amount, tidy
from xpledger.rules.model import Ruleset

Answer = Literal["approved", "declined", "withdrawn"]
#: How many requests one person can have waiting.
MOST_WAITING = 20


class Wanted(Struct, frozen=True):
    """An entry inside a request, in the version of its kind that there was then."""

    kind: str
    version: int
    payload: dict[str, Any]

    @classmethod
    def of(cls, entry: Entry) -> Self:
        unnumbered = with_content(Entry(originator_id=entry.originator_id), entry)
        return cls(entry.kind, KINDS[entry.kind].version, msgspec.to_builtins(unnumbered))

    @property
    def entry(self) -> Entry:
        kind, payload = KINDS[self.kind], self.payload
        for upcast in kind.upcasters[self.version - 1 :]:
            payload = upcast(dict(payload))
        entry: Entry = msgspec.convert(payload, kind.event)
        return entry

    def __post_init__(self) -> None:
        if not DECLARED[type(self.entry)].request_summary:
            raise ValueError(f"{self.kind} has no request_summary, so it cannot be asked for")


class RequestMade(Entry, frozen=True, kw_only=True):
    """The entries that a command would record. They hold what was asked, and what it came to."""

    shown_in_story = False
    survives_session_removal = True

    wanted: Annotated[tuple[Wanted, ...], Meta(min_length=1)]
    #: What they cost, in the currency of the first.
    xp: Amount = 0
    currency: str = XP

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> Self:
        own = [each for each in entries if not each.is_copy]
        prices = [price for each in own for price in islice(each.charges, 1)]
        currency = prices[0][0] if prices else XP
        return cls(
            wanted=tuple(map(Wanted.of, own)),
            xp=tidy(sum(amount for key, amount in prices if key == currency)),
            currency=currency,
        )

    @property
    def entries(self) -> list[Entry]:
        return [each.entry for each in self.wanted]

    @property
    def newcomer(self) -> CharacterCreated | None:
        """The character whom it asks to add. It is the first entry on that character's stream."""
        first = self.wanted[0].entry if self.wanted[0].kind == CharacterCreated.kind else None
        return first if isinstance(first, CharacterCreated) else None

    def apply(self, aggregate: Character) -> None:
        if not aggregate.exists and (newcomer := self.newcomer):
            aggregate.player = newcomer.player  # So that the request is theirs to see.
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


def granting(request: RequestMade, at: Situation) -> Sequence[Entry]:
    """The entries that would grant a request now, if they are still what was asked for."""
    at, entries, number = replace(at, character=at.character.copy()), [], request.shown_number
    try:
        for entry in request.entries:
            entries.append(decided(entry, at))
            entries[-1].apply(at.character)
    except InputError as error:
        problem = f"Request {number} no longer applies. {error.message}"
        raise InputError("changed", problem) from None
    then, now = _in_words(request.entries, at.rules), _in_words(entries, at.rules)
    if then != now:
        raise InputError("changed", f"Request {number} was to {then}, and now it would {now}.")
    return entries


def _in_words(entries: Sequence[Entry], rules: Ruleset) -> str:
    """The levels of one purchase are worded together."""
    parts = []
    for _, run in groupby(entries, lambda each: (each.kind, each.group_key or id(each))):
        together = list(run)
        summary = DECLARED[type(together[0])].request_summary
        assert summary
        parts.append(summary(together, rules))
    return ", ".join(parts)


def _with_entries(old: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had the figures of one of four commands, and only the total of a purchase."""
    command, currency, xp = old["command"], old.get("currency", XP), old.get("xp", 0)
    figures = ("skill", "start", "level", "method", "teacher", "teacher_level", "takes", "fee")
    same = {"start": 0, "clock": 0, "currency": currency, "xp": xp}
    same |= {name: old[name] for name in ("originator_id", "named", *figures) if name in old}
    if command == "buy":
        levels = range(same["start"] + 1, same["level"])
        kind = "skill-purchased"
        payloads = [*(same | {"level": level, "xp": 0} for level in levels), same]
    elif command == "raise":
        kind = "ability-raised"
        payloads = [same | {"ability": old["skill"], "points": old["points"]}]
    elif command == "spend":
        kind = {XP: "xp-spent", CREDITS: "credits-spent"}.get(currency, "currency-spent")
        payloads = [same | {"amount": xp, "credits": xp}]
    else:
        kind, payloads = "training-started", [same]
    wanted = [{"kind": kind, "version": 1, "payload": each} for each in payloads]
    return old | {"wanted": wanted, "named": ()}


def _closed(entry: RequestClosed, _: Campaign) -> str:
    by_rule = isinstance(entry, RequestApproved) and entry.by_rule
    return f"Request {entry.target} was {entry.answer} by {'the rules' if by_rule else entry.by}"


Kind(
    event=RequestMade,
    name="request-made",
    operation=None,
    upcasters=[_with_entries],
    stream=Character,
    summary=lambda entry, now: f"{entry.by} asked to {_in_words(entry.entries, now.rules)}",
    checks=(),
    when_retired=True,
    reach=Reach.NOBODY,
    amend=None,
    decide=None,
)

declare_about_others(RequestApproved, "request-approved", _closed)
declare_about_others(RequestDeclined, "request-declined", _closed)
declare_about_others(RequestWithdrawn, "request-withdrawn", _closed)
