"""From what the referee now asks for to the next versions of entries."""

from collections.abc import Collection, Sequence
from itertools import zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from xpledger import limits
from xpledger.domain.amendment import Changes, one_skill
from xpledger.domain.entry import Entry, recast
from xpledger.domain.features.balances import Earning, Movement
from xpledger.domain.features.characters import CharacterCreated
from xpledger.domain.features.clock import ClockAdvanced
from xpledger.domain.features.corrections import Remark
from xpledger.domain.features.players import CharacterSeated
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
from xpledger.history.shifting import session_before, session_of_recording, shift
from xpledger.history.trail import entry_numbered
from xpledger.suggestions import Blank, Suggestion, retry, suggest
from xpledger.text import listed
from xpledger.writing.advancing import refuse_inside_advance, time_passes
from xpledger.writing.backdating import Spot
from xpledger.writing.batch import Batch
from xpledger.writing.recipients import find_among, for_each, recipients, share_of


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
    #: Whether the amount is a sum to be divided among the recipients.
    split: bool = False
    #: Those that an award was for, or the one of a seat.
    tables: Sequence[str] = ()

    @property
    def asked(self) -> set[str]:
        others = {
            "character": self.character is not None,
            "place": (self.session, self.before) != (None, None),
            "note": self.new_note is not None,
            "party": self.party or self.except_ or self.tables,
            "number": self.number is not None,
            "stop_at_breakdown": self.stop_at_breakdown,
        }
        return {*self.changes, *(name for name, is_asked in others.items() if is_asked)}

    def note_of(self, entry: Entry) -> str:
        return entry.own_note if self.new_note is None else limits.note(self.new_note)


def amend_entry(batch: Batch, number: int, request: Amendment, *, like_ones_too: bool) -> None:
    story, trail = batch.story, trail_named(batch.story, number)
    if not trail.stands:
        back = suggest("To bring it back first", "restore", entries=[number])
        raise InputError("not-standing", f"Entry {number} is void.", back)
    subject = trail.latest
    if isinstance(subject, CharacterSeated) and request.tables:
        changes = request.changes | Changes(table=request.tables[-1])
        request = request._replace(changes=changes, tables=())
    _check_amendable(batch, subject, request)
    if request.before is not None and entry_numbered(story, request.before).origin == trail.origin:
        raise InputError("usage", f"Entry {number} cannot come before itself.")
    if isinstance(subject, SkillPurchased) and "to" in request.changes:
        # A purchase is one entry for each level, so a new last level concerns them all.
        _amend(batch, alike(story, trail), request)
    elif request.split or "party" in request.asked:
        _amend_for_the_party(batch, alike(story, trail), request)
    else:
        for old in alike(story, trail) if like_ones_too else [subject]:
            _amend(batch, [old], request)
            request = _for_the_next(batch, old, request)
    if not batch.draft.pending:
        raise InputError("nothing-to-do", f"Entry {number} already says that.")
    amended = {event.amends for event in batch.draft.pending if not event.stands_for} - {0}
    batch.revise(amended, () if request.asked <= {"note", "number"} else amended)


def _for_the_next(batch: Batch, old: Entry, request: Amendment) -> Amendment:
    """Where the rules price no level, the first entry of a purchase carries the whole sum."""
    if isinstance(old, SkillPurchased) and "paid" in request.changes:
        rules = batch.story.rules_at(old.place)
        if not rules.price_rule(rules.skill_named(one_skill(request.changes) or old.skill)):
            return request._replace(changes=request.changes | Changes(paid=0))
    return request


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


def _amend(batch: Batch, olds: list[Entry], request: Amendment, *, joined: bool = False) -> None:
    """Put what is now asked for in the places of `olds`, which were asked for as one.

    An entry that is `joined` by new ones gets a version in their batch, which makes them alike.
    """
    draft, first = batch.draft, olds[0]
    stream = batch.find(request.character) if request.character else first.originator_id
    place = _place(batch, first, request)
    news = _as_now_asked(batch, first, stream, place, request)
    joined = joined or len(news) > len(olds)
    for old, new in zip_longest(olds, news):
        if old is None:
            draft.add(new, [stream], during(place, 0, draft.next), note=request.note_of(first))
        elif new is None:
            draft.void(old, **batch.notes)
        else:
            place, note = _place(batch, old, request), request.note_of(old)
            new = replace(recast(old, new), originator_id=stream, place=place)
            # To name a figure that was worked out is a change, since it will no longer follow.
            pinned = {*new.named} & {*request.changes} - {*old.named}
            same = replace(new, named=old.named) == old and note == old.own_note and not pinned
            if joined or batch.notes["private"] or not same:
                draft.amend(old, new, **batch.notes, original_note=note)
    if request.number not in (None, first.session):
        _renumber(batch, first, place[0] - first.session)


def _as_now_asked(
    batch: Batch, old: Entry, stream: str, place: Place, request: Amendment
) -> list[Entry]:
    new = old
    if old.nameable and old.origin <= batch.story.format_1:
        new = as_asked(old, _situation(batch, old, old.originator_id, old.place))
    new, amend = replace(new, originator_id=stream), DECLARED[type(old)].amend
    if amend and (request.changes or stream != old.originator_id):
        made = amend(new, request.changes, _situation(batch, old, stream, place))
        if not isinstance(made, Entry):
            return list(made)
        new = made
    if isinstance(new, Movement) and (request.party or request.tables):
        new = for_each(new, batch, batch.state(stream), named=False)
    if request.stop_at_breakdown and isinstance(new, ClockAdvanced):
        if place != old.place:
            raise InputError("usage", "Move the advance first, and then stop it at a breakdown.")
        batch.backdate(None, old.number)
        new = replace(new, minutes=time_passes(batch, new.minutes, (), True)[2] - batch.clock)
    return [new]


def _amend_for_the_party(batch: Batch, olds: list[Entry], request: Amendment) -> None:
    """Void and add entries, so that they go to those who should now have them."""
    first = olds[0]
    if not isinstance(first, Earning if request.split else Movement):
        raise InputError("usage", "Only an award can be split.")
    wanted = had = dict.fromkeys(old.originator_id for old in olds)
    if request.session is None and request.before is None:
        batch.backdate(None, first.number)
    else:
        batch.backdate(request.session, request.before)
    if "party" in request.asked:
        wanted = dict.fromkeys(_recipients(batch, had, request))
    if request.split:
        request = request._replace(changes=_shared(batch, first, request.changes, len(wanted)))
    newcomers = [stream for stream in wanted if stream not in had]
    for old in olds:
        if old.originator_id in wanted:
            _amend(batch, [old], request, joined=bool(newcomers))
        else:
            batch.draft.void(old, **batch.notes)
    for stream in newcomers:
        place = batch.place
        like = _as_now_asked(batch, first, stream, place, request)[0]
        batch.draft.add(recast(Entry(), like), [stream], place, note=request.note_of(first))


def _recipients(batch: Batch, had: Collection[str], request: Amendment) -> list[str]:
    if request.party or request.tables:
        group = recipients(batch, (), request.party, request.except_, request.tables)
        return [each.id for each in group]
    everyone = list(map(batch.state, had))
    left_out = {find_among(batch, name, everyone) for name in request.except_}
    return [stream for stream in had if stream not in left_out]


def _shared(batch: Batch, award: Movement, changes: Changes, among: int) -> Changes:
    total = changes.get("amount", changes.get("xp", changes.get("credits")))
    if total is None:
        give_it = retry("To give it", amount=Blank.NUMBER)
        raise InputError("usage", "Only the shares are on record, so the sum is needed.", give_it)
    currency = batch.rules.currency_named(changes.get("in_", award.currency))
    share = share_of(currency.amount(total), currency, max(among, 1), batch.outcome)
    return changes | Changes(amount=share)


def _place(batch: Batch, old: Entry, request: Amendment) -> Place:
    story, session = batch.story, request.session
    if request.number not in (None, old.session):
        least = session_before(story, old.session) + 1
        most = limits.SESSION - (story.last_session - old.session)
        return session_start(limits.whole(request.number or 0, "Its number", most, least))
    if isinstance(old, CharacterCreated) and "place" not in request.asked:
        if request.changes.get("opening"):
            session = 0
        elif request.changes.get("experienced") and old.opening and not old.session:
            session = session_of_recording(story, old.origin)
    if request.before is None and session in (None, old.session):
        return old.place
    place = Spot(story, session, request.before).place(batch.draft.next, old.origin)
    if isinstance(old, ClockAdvanced):
        refuse_inside_advance(story, place)
    return place


def _situation(batch: Batch, old: Entry, stream: str, place: Place) -> Situation:
    """How things stand at a place without the entry."""
    draft, events = batch.draft, batch.story.events(stream)
    if stream in draft.versions:
        events += (event for event in draft.pending if event.originator_id == stream)
    earlier = (e for e in story_of(events) if e.origin != old.origin and e.place < place)
    aggregate = fold(batch.store.empty(stream), earlier)
    return situation_of(aggregate, place, batch.story, batch.dice, batch.remedies.reprice)


def _renumber(batch: Batch, start: Entry, by: int) -> None:
    batch.draft.session += by
    shift(batch.story, batch.draft, (*start.place, 0), lambda place: (place[0] + by, *place[1:]))
    batch.outcome.renumbered = by
