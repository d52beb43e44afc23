"""A broken rule, as an audit and a refusal show it."""

from msgspec import Struct

from xpledger.domain.campaign import Campaign
from xpledger.domain.entry import Entry
from xpledger.domain.faults import Code, Fault
from xpledger.domain.features.rulings import RulingMade
from xpledger.domain.kinds import summary
from xpledger.projections.entries import SourceRow


class Finding(Struct, frozen=True, kw_only=True):
    """One broken rule at one entry."""

    entry: int
    character: str | None
    character_id: str | None
    code: Code
    message: str
    summary: str
    session: int
    legal_when_recorded: bool
    #: The correction that made a legal entry fail.
    cause: int | None = None
    ruling: str | None = None
    ruling_entry: int | None = None
    source: SourceRow | None = None


def finding_of(
    entry: Entry,
    fault: Fault,
    character: str | None,
    campaign: Campaign,
    *,
    cause: int = 0,
    ruling: RulingMade | None = None,
) -> Finding:
    return Finding(
        entry=entry.shown_number,
        character=character,
        character_id=None if character is None else entry.originator_id,
        code=fault.code,
        message=fault.message,
        summary=summary(entry, campaign),
        session=entry.session,
        legal_when_recorded=fault.code not in entry.broke,
        cause=cause or None,
        ruling=ruling.reason if ruling else None,
        ruling_entry=ruling.shown_number if ruling else None,
        source=SourceRow.of(entry.source),
    )
