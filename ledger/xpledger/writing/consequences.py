"""Recording a correction's consequences, in as few entries as possible."""

from msgspec.structs import replace

from xpledger.domain.campaign import Campaign
from xpledger.domain.entry import Entry, Timed
from xpledger.domain.kinds import summary
from xpledger.history.draft import Draft
from xpledger.history.revision import Consequences
from xpledger.writing.enforcement import with_broken_rules


def record_consequences(
    found: Consequences, draft: Draft, recorded: int, campaign: Campaign, forgets: range
) -> None:
    """Entries above `recorded` are still pending, so they are changed where they are."""
    first = draft.first
    for old, new in found.amendments:
        if old.number > recorded:
            draft.revise(new)
        elif _looks_the_same(old, new, campaign):
            draft.amend_automatically(old, new)
        else:
            why = "Updated" if [*old.charges] == [*new.charges] else "Repriced"
            draft.amend(old, new, note=f"{why} after entry {first}", follows=first)
    for entry, faults in found.failing:
        if entry.origin >= first and entry.number > recorded:
            draft.revise(with_broken_rules(entry, faults))
    for entry, _ in found.cascaded:
        draft.void(entry, note=f"In cascade from entry {first}", follows=first)
    for entry in found.derived_removed:
        note = f"No longer happens, after entry {first}"
        draft.void(entry, note=note, follows=first, forgets=entry.origin in forgets)
    for entry in found.derived_added:
        draft.add(entry, entry.streams, entry.place, follows=first)


def _looks_the_same(old: Entry, new: Entry, campaign: Campaign) -> bool:
    """Whether two versions read the same, apart from their time."""
    then = replace(new, clock=old.clock) if isinstance(old, Timed) else new
    return old.streams == new.streams and summary(old, campaign) == summary(then, campaign)
