"""A chapter of the replay, told briefly: for the chronicle, and for a chat."""

from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from xpledger.domain.features.sessions import SessionStarted
from xpledger.projections.entries import EntryView
from xpledger.projections.presentation import look_of, purchases_joined, value_in_words
from xpledger.projections.replay import Chapter
from xpledger.projections.sheet_changes import Change


class Passage(Struct, frozen=True):
    """The entries from `entry` to number `last`, which differ only in their character."""

    entry: EntryView
    last: int
    who: str


def passages_of(chapter: Chapter) -> Iterator[Passage]:
    """The start of the game session is left to the heading, unless it has a note."""
    shown = (
        e
        for e in purchases_joined(chapter.entries)
        if e.kind != SessionStarted.kind or e.note or e.original_note or e.private_note
    )
    for _, alike in groupby(enumerate(shown), lambda each: _passage_key(*each)):
        run = [entry for _, entry in alike]
        yield Passage(run[0], run[-1].number, ", ".join(e.character for e in run if e.character))


def in_words(change: Change, in_full: bool = False) -> Iterator[str]:
    """A change as short phrases. Totals and a new character's details come only `in_full`."""
    differences = change.differences
    if change.new:
        yield "Joined"
        wanted = (d for d in differences if in_full or d.part == "balance")
        yield from (f"{d.what}: {value_in_words(d.after)}" for d in wanted if d.part != "name")
        return
    for each in [d for d in differences if in_full or d.part != "total"] or differences:
        was = "" if each.before is None else f"{value_in_words(each.before)} → "
        yield f"{each.what}: {was}{value_in_words(each.after)}"


def _passage_key(index: int, entry: EntryView) -> tuple[object, ...]:
    """Equal for entries that look the same and have consecutive numbers."""
    return (entry.number - index, entry.recorded_at, look_of(entry))
