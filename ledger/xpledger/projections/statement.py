"""Every movement of one of a character's balances, with all that was recorded about it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from datetime import datetime
from itertools import accumulate
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from xpledger.domain.character import Balance, Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.balances import Earning, XpAwarded
from xpledger.domain.features.corrections import BatchCorrection, BatchUndone, Remark
from xpledger.domain.features.games import GamePlayed
from xpledger.domain.features.players import CharacterSeated
from xpledger.domain.fold import (
    BEGINNINGS,
    Corrections,
    by_place,
    effects_of,
    measure,
    subject_of,
)
from xpledger.domain.place import session_end, session_start
from xpledger.history.intent import is_derived
from xpledger.history.story import Story
from xpledger.history.trail import entry_numbered, status_of, trail_of
from xpledger.history.view import View
from xpledger.projections.claims.claim import Claim, Evidence
from xpledger.projections.entries import EntryView, Narrator
from xpledger.projections.sheet import BalanceView, Xp
from xpledger.rules.currencies import XP, Amount, Currency, tidy

_NO_CHANGE = Balance()


class Line(Struct, frozen=True):
    """The totals are those just after the entry. `position` is its place among all the lines."""

    entry: int
    change: Amount
    available: Amount
    earned: Amount
    spent: Amount
    held: Amount
    position: int
    detail: EntryView
    #: The rules that set the price, for an entry that has one.
    rules: str | None
    #: Its other versions, and each correction, ruling and dispute, in recorded order.
    history: list[EntryView]
    #: When it was entered, if it was put into the story at an earlier place than that.
    backdated: datetime | None = None


class SessionTotal(Struct, frozen=True):
    """Of a whole game session, even where a page has only some of its lines."""

    earned: Amount
    change: Amount
    available: Amount


class Statement(Struct, frozen=True):
    character: str
    #: The totals, in `currency`. `balance` has what was transferred too.
    xp: Xp
    #: The standing entries that move available XP.
    rows: list[Line]
    #: Entries that move none but bear on it: void, moved away, finished courses, disputed.
    asides: list[Line]
    claim: Claim | None
    viewpoint: str
    #: The titles of the lines' game sessions, for those that have one.
    titles: dict[int, str]
    #: Their days of play, for those that have one.
    played: dict[int, str]
    #: How many lines come before these, if they are one page.
    earlier: int
    currency: Currency
    balance: BalanceView
    character_id: str
    #: For each of the lines' game sessions.
    totals: dict[int, SessionTotal]
    #: Whether any reported game has listed the character.
    has_games: bool

    def lines(self) -> list[Line]:
        return sorted([*self.rows, *self.asides], key=lambda line: line.position)

    def rules_used(self) -> list[str]:
        return list(dict.fromkeys(line.rules for line in self.lines() if line.rules))


def statement_of(
    view: View,
    stream: str,
    currency: str,
    claim: Amount | None,
    private: bool,
    limit: int = 0,
    offset: int = 0,
    sees_others: bool = True,
) -> Statement:
    """A page is the `limit` lines that come before the last `offset` lines.

    Without `sees_others`, a claim tells nothing of what other characters were awarded by name.
    """
    story, narrate = view.story, Narrator.of(view, private)
    events = story.events(stream)
    corrections, remarks = story.corrections(stream), story.remarks(stream)
    undone = {e.target_batch for e in corrections.events if isinstance(e, BatchUndone)}
    eventful = {*remarks, *(subject_of(e) for e in corrections.events if not e.stands_for)}

    def history_of(entry: Entry) -> list[Entry]:
        if entry.origin not in eventful and entry.batch not in undone:
            return []
        return _without_automatic(trail_of(story, entry).events())

    def view_of(entry: Entry) -> EntryView:
        stands = corrections.stands(entry)
        detail = narrate(entry, "standing" if stands else status_of(story, entry))
        if entry.number in unpaid:
            return replace(detail, summary=f"{detail.summary}, and awarded nothing")
        return detail

    character, unit = Character(id=stream), view.campaign.rules.currency(currency)
    evidence = Evidence(view, unit)
    versions, kinds = _latest_versions(events, corrections, view), {type(e) for e in events}
    has_played = currency == XP and {CharacterSeated, GamePlayed} & kinds
    unpaid = _unpaid(filter(corrections.stands, versions)) if has_played else set()
    listed: list[Entry] = []
    changes: list[Balance] = []
    for entry in versions:
        stands = corrections.stands(entry)
        touched = (measure(entry, character) if stands else effects_of(entry)).get(currency)
        change = touched if touched and stands else _NO_CHANGE
        if claim is not None:
            moved = tidy(change.available) if stands else None
            evidence.see(entry, moved, character, history_of(entry))
        if (
            touched
            or entry.origin in remarks
            or entry.number in unpaid
            or (isinstance(entry, BEGINNINGS) and history_of(entry))
        ):
            listed.append(entry)
            changes.append(change)
    balances = _running_totals(changes)
    character.balances[currency] = balances[-1]

    def line_at(position: int) -> Line:
        entry, then = listed[position], balances[position + 1]
        others = (e for e in history_of(entry) if e.shown_number != entry.shown_number)
        return Line(
            entry.shown_number,
            tidy(changes[position].available),
            tidy(then.available),
            tidy(then.earned),
            tidy(then.spent),
            tidy(then.held),
            position,
            view_of(entry),
            _priced_by(story, entry),
            [narrate(e, status_of(story, e)) for e in others],
            _backdated(story, entry),
        )

    def total_of(session: int) -> SessionTotal:
        before = balances[bisect_left(listed, session_start(session), key=by_place)]
        after = balances[bisect_right(listed, session_end(session), key=by_place)]
        earned, change = after.earned - before.earned, after.available - before.available
        return SessionTotal(tidy(earned), tidy(change), tidy(after.available))

    end = max(len(listed) - offset, 0)
    start = max(end - limit, 0) if limit else 0
    lines = list(map(line_at, range(start, end)))
    sessions = dict.fromkeys(line.detail.session for line in lines)
    starts = list(filter(None, map(story.timeline.starts.get, sessions)))
    has_asked = not all(kind.shown_in_story for kind in kinds)
    requested = Xp.of(view.character(stream), currency).requested if has_asked else 0
    return Statement(
        view.name(stream) or "",
        replace(Xp.of(character, currency), requested=requested),
        [line for line in lines if line.change],
        [line for line in lines if not line.change],
        None if claim is None else evidence.explain(claim, character, events, sees_others),
        view.label,
        {each.session: each.title for each in starts if each.title},
        {each.session: each.played for each in starts if each.played},
        start,
        unit,
        BalanceView.of(balances[-1]),
        stream,
        {session: total_of(session) for session in sessions},
        GamePlayed in kinds,
    )


def _running_totals(changes: list[Balance]) -> list[Balance]:
    """The balance before the first change, and after each. Whole columns are summed at once."""
    columns = (map(attrgetter(name), changes) for name in Balance.__struct_fields__)
    return list(map(Balance, *(accumulate(column, initial=0) for column in columns)))


def _unpaid(story: Iterable[Entry]) -> set[int]:
    """The numbers of the seats and games at which a character played and was awarded nothing."""
    played: dict[object, int] = {}
    paid: set[object] = set()
    for entry in story:
        if isinstance(entry, Earning) and entry.game:
            paid.add(entry.game)
        elif isinstance(entry, XpAwarded):
            paid.add(entry.session)
        elif isinstance(entry, CharacterSeated):
            played[entry.session] = entry.number
        elif isinstance(entry, GamePlayed):
            played[entry.game] = entry.number
    return {number for occasion, number in played.items() if occasion not in paid}


def _without_automatic(events: list[Entry]) -> list[Entry]:
    """Leave out automatic amendments and their undos, but keep a remark that was moved."""
    news = [e for e in events if not e.stands_for or isinstance(e, Remark)]
    batches = {e.batch for e in news if not e.stands_for}
    return [e for e in news if not isinstance(e, BatchCorrection) or e.target_batch in batches]


def _backdated(story: Story, entry: Entry) -> datetime | None:
    """It was, if it was put before an entry, or a later game session had already begun."""
    first = entry_numbered(story, entry.origin) if entry.amends else entry
    later_starts = story.timeline.started_after(entry.session)
    is_late = later_starts is not None and later_starts[1] < first.number
    is_backdated = (is_late or first.place[1] != first.number) and not is_derived(story, entry)
    return first.at if is_backdated else None


def _priced_by(story: Story, entry: Entry) -> str | None:
    if not getattr(entry, "working", ""):
        return None
    adoption = story.timeline.adoption_at(entry.place)
    return f"{adoption.rules.name} rules, entry {adoption.shown_number}"


def _latest_versions(events: list[Entry], corrections: Corrections, view: View) -> list[Entry]:
    """One version of each entry, standing or not, in story order."""
    versions: dict[int, Entry] = {}
    for event in events:
        origin = event.amends or event.number
        is_aside = isinstance(event, Remark) and event.target != origin
        if event.corrects or is_aside or not event.shown_in_story:
            continue
        if origin not in versions or event.batch not in corrections.undone:
            versions[origin] = event
    story = sorted(versions.values(), key=by_place)
    return story[: bisect_right(story, view.until, key=by_place)]
