"""A player's challenge to an entry, and the referee's answer. What is said is the entry's note."""

from xpledger.domain.features.corrections import Remark, declare_about_others


class DisputeOpened(Remark, frozen=True, kw_only=True):
    pass


class DisputeSettled(Remark, frozen=True, kw_only=True):
    pass


declare_about_others(
    DisputeOpened, "dispute-opened", lambda e: f"Entry {e.target} was disputed by {e.by}"
)
declare_about_others(
    DisputeSettled,
    "dispute-settled",
    lambda e: f"The dispute over entry {e.target} was settled by {e.by}",
)
