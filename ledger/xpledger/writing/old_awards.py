"""Awards of formats 1 and 2 do not carry their game session's day, which a calendar cap needs."""

from xpledger.domain.features.balances import XpAwarded
from xpledger.history.view import View
from xpledger.writing.batch import Batch


def date_old_awards(batch: Batch) -> None:
    """Amend, automatically, those that were recorded on another day than they were played."""
    story = batch.story
    for award in View(story).entries(kinds=[XpAwarded.kind]):
        if isinstance(award, XpAwarded) and not award.entered:
            dated = award.dated(story.session_day(award.session), None)
            if dated != award:
                batch.draft.amend_automatically(award, dated)
    if not batch.is_backdated:
        batch.reload()
