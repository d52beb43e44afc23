"""Settling what a correction leaves overdue, by the same decision that an advance makes."""

from collections.abc import Sequence

from msgspec.structs import replace

from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.decisions.dice import Dice
from xpledger.domain.decisions.time import pass_time
from xpledger.domain.events.base import Entry
from xpledger.domain.events.equipment import ItemChanged, ItemGiven
from xpledger.domain.events.training import TrainingFinished
from xpledger.history.consequences import Remedies, Revision
from xpledger.history.draft import Draft
from xpledger.history.story import Story


def settle(
    story: Story, characters: Sequence[Character], campaign: Campaign, d100: Dice, draft: Draft
) -> bool:
    """Add each overdue consequence to the draft, and say whether there was any.

    It goes into the advance in which it fell due, so that past sheets are right too. But if the
    story has dealt with the same skill or item since, or if a level gained back then would change
    a later finding, it happens now and disturbs none of that.
    """
    consequences = pass_time(characters, campaign.clock, d100).consequences
    stories = {stream: story.of(stream) for stream in {stream for stream, _ in consequences}}
    on_time: dict[int, Entry] = {}
    postponed: set[tuple[str, str | None]] = set()
    for number, (stream, event) in enumerate(consequences, draft.next):
        place, matter = story.timeline.place_at(event.clock, number), _matter(event)
        if any(entry.place > place and _matter(entry) == matter for entry in stories[stream]):
            postponed.add((stream, matter))
        if (stream, matter) not in postponed:
            on_time[number] = replace(event, originator_id=stream, number=number, place=place)
    finishes = [event for event in on_time.values() if isinstance(event, TrainingFinished)]
    if finishes and _disturbs(story, finishes):
        for finish in finishes:
            del on_time[finish.number]
    note = f"Overdue after entry {draft.first}"
    for stream, event in consequences:
        if placed := on_time.get(draft.next):
            draft.add(event, [stream], placed.place, note=note)
        else:
            draft.add(replace(event, clock=campaign.clock), [stream], note=note)
    return bool(consequences)


def _disturbs(story: Story, entries: Sequence[Entry]) -> bool:
    revision = Revision(story, Story(story.records, story.recorded, entries), ())
    return bool(revision.follow(Remedies()).failing)


def _matter(entry: Entry) -> str | None:
    """The skill or the item that an entry is about."""
    if isinstance(entry, ItemChanged):
        return entry.item_id
    return entry.item.id if isinstance(entry, ItemGiven) else getattr(entry, "skill", None)
