"""From what the referee now asks for to the next versions of entries."""

from typing import NamedTuple

from msgspec.structs import replace

from xpledger import limits
from xpledger.domain.amendment import Changes
from xpledger.domain.entry import Entry, recast
from xpledger.domain.features.balances import PARTY, Movement
from xpledger.domain.features.clock import ClockAdvanced
from xpledger.domain.features.corrections import Remark
from xpledger.domain.features.sessions import SessionStarted
from xpledger.domain.features.skills import SkillPurchased
from xpledger.domain.fold import fold, story_of
from xpledger.domain.kinds import DECLARED
from xpledger.domain.place import Place, during, session_start
from xpledger.domain.world import Situation
from xpledger.errors import InputError
from xpledger.history.asked import alike, as_asked, follows_by_itself, is_derived
from xpledger.history.bookmark import situation_of
from xpledger.history.ranges import trail_named
from xpledger.history.shifting import session_before, shift
from xpledger.history.trail import entry_numbered
from xpledger.suggestions import Blank, Suggestion, retry, suggest
from xpledger.text import listed
from xpledger.writing.advancing import refuse_inside_advance, time_passes
from xpledger.writing.backdating import Spot
from xpledger.writing.batch import Batch
from xpledger.writing.recipients import recipients


class Amendment(NamedTuple):
    #: What the entry's own kind takes. The rest is about whose it is and where it stands.
    changes: Changes
    character: str | None
    session: int | None
    before: int | None
    new_note: str | None
    party: bool
    except_: list[str]
    number: int | None
    stop_at_breakdown: bool

    @property
    def asked(self) -> set[str]:
        others = {
            "character": self.character is not None,
            "place": (self.session, self.before) != (None, None),
            "note": self.new_note is not None,
            "party": self.party or self.except_,
            "number": self.number is not None,
            "stop_at_breakdown": self.stop_at_breakdown,
        }
        return {*self.changes, *(name for name, is_asked in others.items() if is_asked)}


def amend_entry(batch: Batch, number: int, request: Amendment, *, like_ones_too: bool) -> None:
    story, trail = batch.story, trail_named(batch.story, number)
    if not trail.stands:
        back = suggest("To bring it back first", "restore", entries=[number])
        raise InputError("not-standing", f"Entry {number} is void.", back)
    subject = trail.latest
    _check_amendable(batch, subject, request)
    if request.before is not None and entry_numbered(story, request.before).origin == trail.origin:
        raise InputError("usage", f"Entry {number} cannot come before itself.")
    # A purchase of several levels is one entry for each, so a new last level concerns them all.
    levels = isinstance(subject, SkillPurchased) and "to" in request.changes
    olds = alike(story, trail) if like_ones_too or levels or "party" in request.asked else [subject]
    for old in olds[1:] if levels else ():
        batch.draft.void(old, **batch.notes)
    if "party" in request.asked:
        olds = _for_the_party(batch, olds, request)
    amended = [old.origin for old in (olds[:1] if levels else olds) if _amend(batch, old, request)]
    if not batch.draft.pending:
        raise InputError("nothing-to-do", f"Entry {number} already says that.")
    only_notes = request.asked <= {"note", "number"}
    batch.revise(amended, () if only_notes else amended)


def _check_amendable(batch: Batch, entry: Entry, request: Amendment) -> None:
    asked, allowed = request.asked, [*DECLARED[type(entry)].amendable]
    if is_derived(batch.story, entry):
        if not entry.rolls or asked != {"roll"}:
            raise follows_by_itself(batch.story, entry)
        return
    if not isinstance(entry, Remark):
        allowed.append("note")
    if (asked or (allowed and batch.notes["private"])) and asked <= set(allowed):
        return
    advice: list[str | Suggestion] = []
    if isinstance(entry, Remark):
        advice = [suggest("To take it out", "void", entries=[entry.shown])]
    elif isinstance(entry, SessionStarted) and "place" in asked:
        advice = [
            suggest("To put in a start", "session_start", before=request.before or Blank.NUMBER),
            suggest("To take this one out", "session_merge", session=entry.session),
        ]
    elif isinstance(entry, ClockAdvanced) and "roll" in asked:
        advice = ["A roll belongs to its check, so amend the entry of that check."]
    elif not asked:
        own = batch.notes["note"] or Blank.TEXT
        advice = [
            "A note here is only your reason for amending.",
            retry("To change the entry's own note", note=None, new_note=own),
        ]
    words = [name.strip("_").replace("_", " ") for name in allowed]
    can = f"can be amended in its {listed(words, 'or')}" if words else "cannot be amended"
    raise InputError("not-amendable", f"Entry {entry.shown} ({entry.kind}) {can}.", *advice)


def _amend(batch: Batch, old: Entry, request: Amendment) -> bool:
    """Add the entry's next version to the batch, unless it would say the same."""
    draft, changes = batch.draft, request.changes
    stream = batch.find(request.character) if request.character else old.originator_id
    place = _place(batch, old, request)
    asked = old
    if old.nameable and old.origin <= batch.story.format_1:
        asked = as_asked(old, _situation(batch, old, old.originator_id, old.place))
    asked = replace(asked, originator_id=stream)
    amend, further = DECLARED[type(old)].amend, list[Entry]()
    new = asked
    if amend and (changes or stream != old.originator_id):
        made = amend(asked, changes, _situation(batch, old, stream, place))
        new, *further = [made] if isinstance(made, Entry) else made
    if request.stop_at_breakdown and isinstance(new, ClockAdvanced):
        batch.backdate(None, old.number)
        new = replace(new, minutes=time_passes(batch, new.minutes, (), True)[2] - batch.clock)
    new = replace(recast(old, new), originator_id=stream, place=place)
    note = old.own_note if request.new_note is None else limits.note(request.new_note)
    if replace(new, named=old.named) == old and note == old.own_note and not batch.notes["private"]:
        amended = False
    else:
        draft.amend(old, new, **batch.notes, original_note=note)
        amended = True
    for each in further:
        draft.add(each, [stream], during(place, 0, draft.next), note=note)
    if request.number not in (None, old.session):
        _renumber(batch, old, place[0] - old.session)
    return amended


def _place(batch: Batch, old: Entry, request: Amendment) -> Place:
    story, session = batch.story, 0 if request.changes.get("opening") else request.session
    if request.number not in (None, old.session):
        least = session_before(story, old.session) + 1
        most = limits.SESSION - (story.last_session - old.session)
        return session_start(limits.whole(request.number or 0, "Its number", most, least))
    if request.before is None and session in (None, old.session):
        return old.place
    place = Spot(story, session, request.before).place(batch.draft.next, old.origin)
    if isinstance(old, ClockAdvanced):
        refuse_inside_advance(story, place)
    return place


def _situation(batch: Batch, old: Entry, stream: str, place: Place) -> Situation:
    """How things stand at a place without the entry."""
    pending = [event for event in batch.draft.pending if event.originator_id == stream]
    others = (e for e in story_of(batch.story.events(stream) + pending) if e.origin != old.origin)
    aggregate = fold(batch.store.empty(stream), (e for e in others if e.place < place))
    return situation_of(aggregate, place, batch.story, batch.dice, batch.remedies.reprice)


def _for_the_party(batch: Batch, olds: list[Entry], request: Amendment) -> list[Entry]:
    """Void or add entries, so that those go to the party that now should. Gives those that stay."""
    draft, first = batch.draft, olds[0]
    batch.backdate(None, first.number)
    had = {old.originator_id for old in olds}
    wanted = [each.id for each in recipients(batch, (), True, request.except_)]
    for old in olds:
        if old.originator_id not in wanted:
            draft.void(old, **batch.notes)
    amend = DECLARED[type(first)].amend
    assert amend
    for stream in wanted if request.party else ():
        if stream not in had:
            like = amend(first, request.changes, _situation(batch, first, stream, first.place))
            assert isinstance(like, Movement)
            event = recast(Entry(), replace(like, group=PARTY))
            draft.add(event, [stream], batch.place, note=request.new_note or first.own_note)
    return [old for old in olds if old.originator_id in wanted]


def _renumber(batch: Batch, start: Entry, by: int) -> None:
    batch.draft.session += by
    shift(batch.story, batch.draft, (*start.place, 0), lambda place: (place[0] + by, *place[1:]))
    batch.outcome.renumbered = by
