"""A player's challenge, and the referee's answer. What is said is the entry's note."""

from xpledger.domain.campaign import Campaign
from xpledger.domain.disputed_row import DisputedRow
from xpledger.domain.features.corrections import Remark, declare_about_others
from xpledger.rules.currencies import XP, Amount
from xpledger.text import counted


class DisputeOpened(Remark, frozen=True, kw_only=True):
    """One that disputes a total or a missing award, and so no entry, is its own `target`."""

    survives_session_removal = True

    #: What the player thinks that the character has.
    claim: Amount | None = None
    currency: str = XP
    #: Where their own log differs from the ledger.
    rows: tuple[DisputedRow, ...] = ()

    @property
    def is_of_total(self) -> bool:
        return self.target == self.origin


class DisputeSettled(Remark, frozen=True, kw_only=True):
    survives_session_removal = True

    #: Which of the dispute's rows the referee took, from 1.
    taken: tuple[int, ...] = ()


def _opened(entry: DisputeOpened, campaign: Campaign) -> str:
    if not entry.is_of_total:
        return f"Entry {entry.target} was disputed by {entry.by}"
    claim = "" if entry.claim is None else f", who makes it {entry.claim:,}"
    if entry.currency != XP:
        unit = campaign.rules.currency(entry.currency).unit
        claim = f"{claim} {unit}" if claim else f", in {unit}"
    rows = f" ({counted(len(entry.rows), 'row differs', 'rows differ')})" if entry.rows else ""
    return f"The total was disputed by {entry.by}{claim}{rows}"


def _settled(entry: DisputeSettled, _: Campaign) -> str:
    taken = f", who took {counted(len(entry.taken), 'row')}" if entry.taken else ""
    return f"The dispute over entry {entry.target} was settled by {entry.by}{taken}"


declare_about_others(DisputeOpened, "dispute-opened", _opened)
declare_about_others(DisputeSettled, "dispute-settled", _settled)
