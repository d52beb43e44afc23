"""The whole story, checked against the rules then in force. It reads no cache."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from itertools import chain, groupby

from msgspec import Struct

from xpledger.domain.character import Character
from xpledger.domain.check import check
from xpledger.domain.entry import Entry
from xpledger.domain.features.rulings import FindingsNoted, RulingMade
from xpledger.domain.fold import Corrections, by_place, fold, story_of
from xpledger.domain.place import Place
from xpledger.history.remedies import Failing
from xpledger.history.story import MOST_DEFERRED
from xpledger.history.view import View
from xpledger.projections.findings import Finding, finding_of
from xpledger.projections.parallel_reads import run_on_view_copies
from xpledger.store.parallel import Advance, cores_for, in_runs
from xpledger.store.store import Store


class Audit(Struct, frozen=True):
    """`findings` are those that no ruling covers. `checked` counts the entries of the story."""

    findings: list[Finding]
    ruled: list[Finding]
    checked: int
    viewpoint: str


class _Checked(Struct):
    """The audit of some of the streams."""

    found: list[tuple[Place, Finding]] = []
    checked: int = 0


def audit_of(view: View, only: str | None, advance: Advance) -> Audit:
    """The audit of the stream `only`, or else of every stream."""
    store = view.records
    assert isinstance(store, Store)
    streams, cores = ([only], 1) if only else (store.streams(), cores_for(view.story.recorded))
    circles = store.circles(streams) if cores > 1 else [[each] for each in streams]
    helping = {stream for circle in circles if len(circle) > 1 for stream in circle}
    runs = in_runs(list(chain.from_iterable(circles)), cores)
    checked, placed = 0, []
    for share in run_on_view_copies(
        view, [partial(_audited, run, helping) for run in runs], advance
    ):
        checked += share.checked
        placed += share.found
    placed.sort(key=lambda each: (each[0], each[1].character_id or ""))
    return Audit(
        [finding for _, finding in placed if finding.ruling_entry is None],
        [finding for _, finding in placed if finding.ruling_entry is not None],
        checked,
        view.label,
    )


def _audited(
    streams: list[str], helping: set[str], view: View, advance: Advance
) -> Iterator[_Checked]:
    """Entries that name a teacher or a mechanic are checked last, so each stream is read once."""
    share, waiting = _Checked(), list[tuple[Entry, Character]]()

    def audit_stream(stream: str) -> int:
        """A function of its own, so that a stream's events are freed before the next is read."""
        story, helps = story_of(events := view.story.events(stream)), stream in helping
        share.checked += bisect_right(story, view.until, key=by_place)
        if failing := list(
            view.story.faults(stream, story, view.until, waiting if helps else None)
        ):
            share.found += _findings(view, stream, failing)
        if helps:
            view.story.keep_skill_history(stream, story)
        return len(events)

    for stream in streams:
        advance(audit_stream(stream))
        if len(waiting) > MOST_DEFERRED // 2 or stream == streams[-1]:
            for own, run in groupby(waiting, lambda each: each[1].id):
                checked = ((entry, check(entry, before, view.story)) for entry, before in run)
                if failing := [(entry, faults) for entry, faults in checked if faults]:
                    share.found += _findings(view, own, failing)
            waiting.clear()
    yield share


def _findings(view: View, stream: str, failing: list[Failing]) -> list[tuple[Place, Finding]]:
    story = story_of(events := view.story.events(stream))
    # A ruling holds at every place in the story, so these are not cut by the viewpoint's place.
    standing = {entry.number for entry in story if isinstance(entry, FindingsNoted)}
    undone = Corrections(events).undone
    notes: dict[int, list[FindingsNoted]] = {}
    for event in reversed(events):
        live = event.batch not in undone or event.number in standing
        if isinstance(event, FindingsNoted) and live:
            notes.setdefault(event.target, []).append(event)
    owner = fold(view.records.empty(stream), story, view.until)
    name, found = owner.name if isinstance(owner, Character) else None, []
    for entry, faults in failing:
        campaign = view.story.timeline.campaign_at(entry.place)
        for fault in faults:
            about = [
                n for n in notes.get(entry.origin, []) if any(f.covers(fault) for f in n.faults)
            ]
            rulings = (n for n in about if isinstance(n, RulingMade) and n.number in standing)
            cause = next((note.cause for note in about if note.cause), 0)
            finding = finding_of(
                entry, fault, name, campaign, cause=cause, ruling=next(rulings, None)
            )
            found.append((entry.place, finding))
    return found
