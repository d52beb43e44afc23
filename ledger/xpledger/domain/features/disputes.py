"""A player's challenge, and the referee's answer. What is said is the entry's note."""

from xpledger.domain.features.corrections import Remark, declare_about_others
from xpledger.rules.currencies import Amount


class DisputeOpened(Remark, frozen=True, kw_only=True):
    """One that disputes a total or a missing award, and so no entry, is its own `target`."""

    survives_session_removal = True

    #: The XP that the player thinks that the character has.
    claim: Amount | None = None

    @property
    def is_of_total(self) -> bool:
        return self.target == self.origin


class DisputeSettled(Remark, frozen=True, kw_only=True):
    survives_session_removal = True


def _opened(entry: DisputeOpened) -> str:
    if not entry.is_of_total:
        return f"Entry {entry.target} was disputed by {entry.by}"
    claim = "" if entry.claim is None else f", who makes it {entry.claim:,}"
    return f"The total was disputed by {entry.by}{claim}"


declare_about_others(DisputeOpened, "dispute-opened", _opened)
declare_about_others(
    DisputeSettled,
    "dispute-settled",
    lambda e: f"The dispute over entry {e.target} was settled by {e.by}",
)
