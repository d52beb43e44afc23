"""Two files of one campaign, from the entry where they part."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from xpledger import names
from xpledger.domain.character import Character
from xpledger.errors import InputError
from xpledger.history.records import Records
from xpledger.history.trail import status_of
from xpledger.history.view import View
from xpledger.projections.comparing.likenesses import as_a_copy_has_them
from xpledger.projections.comparing.matching import movements_of
from xpledger.projections.comparing.own_list import Comparison, TheirList, compared_with
from xpledger.projections.entries import EntryView, Narrator
from xpledger.projections.sheet import Terms


class CopiesComparison(Struct, frozen=True):
    #: The last entry that both have.
    common: int
    #: What each has recorded since, corrections included.
    here: list[EntryView]
    there: list[EntryView]
    #: The rows and ratings that differ, for each character whom both have and each currency.
    characters: list[Comparison]


def last_common_entry(here: Records, there: Records) -> int:
    """Each seal covers all before it, so two copies agree up to one seal and never after."""
    versions = range(1, min(here.head().originator_version, there.head().originator_version) + 1)
    shared = bisect_left(versions, True, key=lambda v: here.seal(v).hash != there.seal(v).hash)
    return here.seal(shared).last if shared else 0


def entries_after(view: View, number: int) -> Iterator[EntryView]:
    narrate = Narrator.of(view)
    for event in view.records.recorded(number + 1, view.story.recorded):
        if not event.is_copy:
            yield narrate.as_recorded(event, status_of(view.story, event))


def copies_compared(here: View, there: View) -> CopiesComparison:
    if here.records.campaign_id != there.records.campaign_id:
        raise InputError("other-campaign", "That is another campaign, and not a copy of this one.")
    common = last_common_entry(here.records, there.records)
    touched = {
        event.originator_id
        for view in (here, there)
        for event in view.records.recorded(common + 1, view.story.recorded)
    }
    characters = [
        comparison
        for ours, theirs in _in_both(here, there, touched)
        for comparison in _differences(here, there, ours, theirs, common)
    ]
    lists = (list(entries_after(view, common)) for view in (here, there))
    return CopiesComparison(common, next(lists), next(lists), characters)


def _in_both(here: View, there: View, touched: set[str]) -> Iterator[tuple[Character, Character]]:
    """One who was added to each copy by itself is known by their name."""
    others = {row.stream: row.key for row in there.records.names() if row.is_current}
    by_name = {key: stream for stream, key in others.items()}
    ours = (here.character(each) for each in touched if each != here.records.campaign_id)
    for character in sorted(ours, key=lambda each: names.key(each.name)):
        other = character.id if character.id in others else by_name.get(names.key(character.name))
        if character.exists and other:
            yield character, there.character(other)


def _differences(
    here: View, there: View, ours: Character, theirs: Character, common: int
) -> Iterator[Comparison]:
    story, likenesses = there.story.of(theirs.id), partial(as_a_copy_has_them, common=common)
    if story == here.story.of(ours.id):
        return
    ratings = dict.fromkeys(ours.skills, 0) | theirs.skills | theirs.abilities
    for currency in Terms.of(here.campaign, ours, theirs).currencies.values():
        movements = [
            replace(each, row=each.entry.shown_number if each.entry else 0)
            for each in movements_of(story, currency.key)
        ]
        other = TheirList(movements, ratings=ratings, lists_same=False)
        found = compared_with(here, ours, currency, other, likenesses)
        ratings = {}  # They are told of once, with the first currency.
        if found.rows or found.traits:
            yield found
