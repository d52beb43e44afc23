"""From what the referee now asks for to the next versions of entries."""

from collections.abc import Collection
from itertools import zip_longest

from msgspec.structs import replace

from xpledger import limits
from xpledger.domain.amendment import Changes
from xpledger.domain.entry import Entry, with_content
from xpledger.domain.features.balances import Earning, Movement
from xpledger.domain.features.characters import CharacterCreated
from xpledger.domain.features.clock import ClockAdvanced
from xpledger.domain.features.games import GamePlayed
from xpledger.domain.features.skills import SkillPurchased, bought_again
from xpledger.domain.fold import fold, story_of
from xpledger.domain.kinds import DECLARED
from xpledger.domain.place import Place, during, session_start
from xpledger.domain.world import Situation, is_format_1
from xpledger.errors import InputError
from xpledger.history.intent import as_asked, for_one_sum, once_together, recorded_together
from xpledger.history.session_shifts import session_before, session_of_recording
from xpledger.history.story_cursor import situation_of
from xpledger.history.trail import Trail, entry_numbered
from xpledger.rules.currencies import Amount
from xpledger.suggestions import Blank, retry
from xpledger.writing.advancing import refuse_inside_advance, time_passes
from xpledger.writing.amendment import Amendment
from xpledger.writing.backdating import PastPlace
from xpledger.writing.batch import Batch
from xpledger.writing.games import amend_game
from xpledger.writing.recipients import find_among, marked_with_group, recipients, share_of
from xpledger.writing.renumbering import renumber


def amend_entry(batch: Batch, trail: Trail, request: Amendment, *, like_ones_too: bool) -> None:
    story, subject, number = batch.story, trail.latest, trail.latest.shown_number
    if request.before is not None and entry_numbered(story, request.before).origin == trail.origin:
        raise InputError("usage", f"Entry {number} cannot come before itself.").at("before")
    if isinstance(subject, SkillPurchased) and (
        like_ones_too or "to" in request.changes or for_one_sum(story, trail)
    ):
        # A purchase is one entry for each level, and is asked for again as a whole.
        _amend(batch, recorded_together(story, trail), request)
    elif isinstance(subject, GamePlayed):
        amend_game(batch, subject, request)
    elif request.split or request.changes_recipients:
        _amend_for_the_party(batch, recorded_together(story, trail), request)
    else:
        for old in recorded_together(story, trail) if like_ones_too else [subject]:
            _amend(batch, [old], request)
    if like_ones_too:
        _mention_those_left(batch, trail)
    if ignored := min(request.changes.unread, default=None):
        problem = f"Entry {number} ({subject.kind}) cannot take that {ignored.strip('_')} here."
        raise InputError("not-amendable", problem).at(ignored)
    if not batch.draft.pending:
        raise InputError("nothing-to-do", f"Entry {number} already says that.")
    amended = {event.amends for event in batch.draft.pending if not event.stands_for} - {0}
    batch.revise(amended, () if request.only_relabels else amended)


def _mention_those_left(batch: Batch, trail: Trail) -> None:
    alike = {each.origin for each in recorded_together(batch.story, trail)}
    for each in once_together(batch.story, trail):
        if each.origin not in alike:
            whose = batch.present(each.originator_id).name
            batch.outcome.notify(
                f"{whose}'s entry {each.shown_number} is left as it is, because it was amended "
                "before and is no longer like the others."
            )


def _amend(batch: Batch, olds: list[Entry], request: Amendment, *, joined: bool = False) -> None:
    """Put what is now asked for in the places of `olds`, which were asked for as one.

    An entry that is `joined` by new ones gets a version in their batch, which makes them alike.
    """
    draft, first = batch.draft, olds[0]
    stream = batch.find(request.character) if request.character is not None else first.originator_id
    place = _place(batch, first, request)
    if isinstance(first, SkillPurchased) and (len(olds) > 1 or "to" in request.changes):
        news = _bought_again(batch, olds, stream, place, request.changes)
    else:
        news = _as_now_asked(batch, first, stream, place, request)
    joined = joined or len(news) > len(olds) or _changes_one_sum(olds, news)
    for old, new in zip_longest(olds, news):
        if old is None:
            draft.add(new, [stream], during(place, 0, draft.next), note=request.note_of(first))
        elif new is None:
            draft.void(old, **batch.notes)
        else:
            place, note = _place(batch, old, request), request.note_of(old)
            new = replace(with_content(old, new), originator_id=stream, place=place)
            # To name a figure, or cease to, changes whether it follows a later correction.
            pinned = {*new.named} & {*request.changes} - {*old.named}
            pinned |= {field for field in old.named if (field, "") in request.changes.items()}
            same = replace(new, named=old.named) == old and note == old.own_note and not pinned
            if joined or batch.notes["private"] or not same:
                draft.amend(old, new, **batch.notes, original_note=note)
    if request.number not in (None, first.session):
        renumber(batch, first, place[0] - first.session)


def _changes_one_sum(olds: list[Entry], news: list[Entry]) -> bool:
    """Then each level gets a version, so that none is shown alone with its share."""
    is_one_sum = len(olds) > 1 and all(each.named for each in olds)
    return is_one_sum and [*map(with_content, olds, news)] != olds


def _as_asked(batch: Batch, old: Entry) -> Entry:
    if old.nameable and is_format_1(old, batch.story):
        return as_asked(old, _situation(batch, [old], old.originator_id, old.place))
    return old


def _bought_again(
    batch: Batch, olds: list[Entry], stream: str, place: Place, changes: Changes
) -> list[Entry]:
    if not changes and stream == olds[0].originator_id:
        return olds
    levels = [each for old in olds if isinstance(each := _as_asked(batch, old), SkillPurchased)]
    return [*bought_again(levels, changes, _situation(batch, olds, stream, place))]


def _as_now_asked(
    batch: Batch, old: Entry, stream: str, place: Place, request: Amendment
) -> list[Entry]:
    new, amend = replace(_as_asked(batch, old), originator_id=stream), DECLARED[type(old)].amend
    if amend and (request.changes or stream != old.originator_id):
        made = amend(new, request.changes, _situation(batch, [old], stream, place))
        if not isinstance(made, Entry):
            return list(made)
        new = made
    if isinstance(new, Movement) and request.names_a_group:
        new = marked_with_group(new, batch, batch.state(stream), False, request.everyone)
    if isinstance(new, Movement) and request.share_of:
        new = replace(new, share_of=request.share_of)
    if request.stop_at_breakdown and isinstance(new, ClockAdvanced):
        if place != old.place:
            raise InputError("usage", "Move the advance first, and then stop it at a breakdown.")
        batch.backdate(None, old.number)
        new = replace(new, minutes=time_passes(batch, new.minutes, (), True)[2] - batch.clock)
    return [new]


def _amend_for_the_party(batch: Batch, olds: list[Entry], request: Amendment) -> None:
    """Void and add entries, so that they go to those who should now have them."""
    first = olds[0]
    if not isinstance(first, Movement) or (request.split and not isinstance(first, Earning)):
        raise InputError("usage", "Only an award can be split.")
    wanted = had = dict.fromkeys(old.originator_id for old in olds)
    if request.session is None and request.before is None:
        batch.backdate(None, first.number)
    else:
        batch.backdate(request.session, request.before)
    if request.changes_recipients:
        wanted = dict.fromkeys(_recipients(batch, had, request))
    if request.split or (first.share_of and "amount" not in request.changes):
        total, request.changes["amount"] = _sum_and_share(
            batch, first, request.changes, len(wanted)
        )
        request = request._replace(share_of=total)
    newcomers = [stream for stream in wanted if stream not in had]
    for old in olds:
        if old.originator_id in wanted:
            _amend(batch, [old], request, joined=bool(newcomers))
        else:
            batch.draft.void(old, **batch.notes)
    for stream in newcomers:
        place = batch.place
        like = _as_now_asked(batch, first, stream, place, request)[0]
        batch.draft.add(with_content(Entry(), like), [stream], place, note=request.note_of(first))


def _recipients(batch: Batch, had: Collection[str], request: Amendment) -> list[str]:
    if request.names_a_group:
        group = recipients(
            batch, (), request.party, request.except_, request.table, request.everyone
        )
        return [each.id for each in group]
    everyone = list(map(batch.state, had))
    left_out = {find_among(batch, name, everyone) for name in request.except_}
    return [stream for stream in had if stream not in left_out]


def _sum_and_share(
    batch: Batch, award: Movement, changes: Changes, among: int
) -> tuple[Amount, Amount]:
    if (typed := changes.get("amount", award.share_of or None)) is None:
        give_it = retry("To give it", amount=Blank.NUMBER)
        raise InputError("usage", "Only the shares are on record, so the sum is needed.", give_it)
    currency = batch.rules.currency_named(changes.get("in_", award.currency))
    total = currency.amount(typed)
    return total, share_of(total, currency, max(among, 1), batch.outcome)


def _place(batch: Batch, old: Entry, request: Amendment) -> Place:
    story, session = batch.story, request.session
    if request.number not in (None, old.session):
        least = session_before(story, old.session) + 1
        most = limits.SESSION - (story.last_session - old.session)
        return session_start(limits.whole(request.number or 0, "Its number", most, least))
    if isinstance(old, CharacterCreated) and not request.moves:
        if request.changes.get("opening"):
            session = 0
        elif request.changes.get("experienced") and old.opening and not old.session:
            session = session_of_recording(story, old.origin)
    if request.before is None and session in (None, old.session):
        return old.place
    place = PastPlace(story, session, request.before).place(batch.draft.next, old.origin)
    if isinstance(old, ClockAdvanced):
        refuse_inside_advance(story, place)
    return place


def _situation(batch: Batch, olds: list[Entry], stream: str, place: Place) -> Situation:
    """How things stand at a place without some entries."""
    draft, events = batch.draft, batch.story.events(stream)
    if stream in draft.versions:
        events += (event for event in draft.pending if event.originator_id == stream)
    without = {old.origin for old in olds}
    earlier = (e for e in story_of(events) if e.origin not in without and e.place < place)
    aggregate = fold(batch.store.empty(stream), earlier)
    return situation_of(aggregate, place, batch.story, batch.dice, batch.remedies.reprice)
