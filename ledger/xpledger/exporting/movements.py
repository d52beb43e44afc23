"""The story, with what each entry moves. The figures come from the one fold."""

from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from xpledger.domain.character import Balance, Character
from xpledger.domain.entry import Entry
from xpledger.domain.fold import apply_and_measure, measure
from xpledger.domain.place import END, START
from xpledger.exporting.run import ExportRun, stale_index
from xpledger.history.view import View
from xpledger.projections.sheet import Terms
from xpledger.store.backends.base import damaged

_STRIDE = 4096
_NOTHING = Balance()


class MovedEntry(Struct, gc=False):
    """`after` is the character just after the entry, until the next movement is taken."""

    entry: Entry
    after: Character | None = None
    #: By currency, for those that it touches.
    moved: dict[str, Balance] = {}


def movements(run: ExportRun, view: View, *, totals: bool = True) -> Iterator[MovedEntry]:
    """Without `totals`, the characters' balances are not added up."""
    apply = apply_and_measure if totals else measure
    characters: dict[str, Character] = {}
    campaign = run.store.campaign_id
    for entry in _standing(run, view):
        stream = entry.originator_id
        if stream == campaign:
            yield MovedEntry(entry)
            continue
        who = characters.get(stream) or characters.setdefault(stream, Character(id=stream))
        moved = apply(entry, who)
        if (entry.told and not entry.is_copy) or any(each != _NOTHING for each in moved.values()):
            yield MovedEntry(entry, who, moved)


def _standing(run: ExportRun, view: View) -> Iterator[Entry]:
    """The story, with proof that the index gave each event once and in its place."""
    last = run.head.last
    seen = bytearray(last + 1)
    corrections: dict[str, int] = {}
    judges = cache(view.story.corrections)
    previous, count = (START, 0, ""), 0
    for count, event in enumerate(run.store.placed(START, END), 1):
        stream = event.originator_id
        position = (event.place, event.number, stream)
        if position <= previous or not 0 < event.number <= last:
            raise stale_index()
        if event.corrects or event.amends:
            corrections[stream] = corrections.get(stream, 0) + 1
        previous, seen[event.number] = position, 1
        if not count % _STRIDE:
            run.advance(_STRIDE)
        judge = judges(stream)
        if not judge.events or judge.stands(event):
            yield event
    run.expect_events(count + run.head.originator_version)
    if (missing := seen.find(0, 1)) > 0:
        raise damaged(f"entry {missing} is missing")
    if any(len(view.story.corrections(each).events) != met for each, met in corrections.items()):
        raise stale_index()


def terms_of(view: View) -> Terms:
    """With every currency that the game has, or that anyone has used."""
    return Terms.of(view.campaign, *view.characters()[0])
