"""What a write gives back: an outcome, or a refusal."""

from collections.abc import Sequence

from msgspec import Struct

from xpledger.errors import XpledgerError
from xpledger.history.remedies import Remedies
from xpledger.projections.entries import Clock, EntryView
from xpledger.projections.findings import Finding
from xpledger.projections.sheet_changes import Change
from xpledger.suggestions import Blank, Suggestion, retry

#: An outcome or a refusal lists at most this many entries or findings, and counts the rest.
LISTED = 10_000
MOST_REVERSED = 100


class Happening(Struct, frozen=True):
    """Something that an advance brought about with no entry of its own: a repair's end."""

    clock: Clock
    character: str
    summary: str


class Outcome(Struct, kw_only=True):
    #: The command's own entry comes first, before any that follow from it.
    entries: list[EntryView] = []
    count: int = 0
    changes: list[Change] = []
    #: The findings that were let stand.
    waived: list[Finding] = []
    notices: list[str] = []
    #: What the notices propose.
    suggestions: list[Suggestion] = []
    happenings: list[Happening] = []
    #: The first of the entries that were voided or undone, or else restored or redone.
    reversed: list[EntryView] = []
    #: From `session_start`: the receipt for the game session that ended.
    receipt: str | None = None
    #: By how many game sessions the rest of the story moved up, or down.
    renumbered: int = 0
    dry_run: bool = False

    def notify(self, notice: str, *suggestions: Suggestion) -> None:
        self.notices.append(notice)
        # A suggestion would name entries that a dry run has not recorded.
        self.suggestions += () if self.dry_run else suggestions


class Refusal(XpledgerError):
    """The story would break the rules, so nothing was recorded.

    Each of `ways` is a set of options with which the same command would go through. Findings at
    `first_new` and above are on entries that the command itself would have made.
    """

    #: The ids of the retired characters whom the command named.
    retired: Sequence[str] = ()

    def __init__(
        self,
        findings: list[Finding],
        count: int,
        ways: list[Remedies],
        first_new: int,
        *advice: str | Suggestion,
    ) -> None:
        first = findings[0]
        where = "" if first.entry >= first_new else f"Entry {first.entry} would fail: "
        more = f" (And {count - 1:,} more.)" if count > 1 else ""
        super().__init__(
            first.code, f"{where}{first.message}{more}", *advice, *map(_retry_with, ways)
        )
        self.findings, self.count, self.ways, self.first_new = findings, count, ways, first_new
        self.args = (findings, count, ways, first_new, *advice)


def _retry_with(way: Remedies) -> Suggestion:
    effects = (
        *["bring later levels and prices into line"] * way.reprice,
        *["void the entries that would fail"] * way.cascade,
        *["let it stand, with your reason"] * way.ruling,
    )
    options = {name: True for name in ("reprice", "cascade") if getattr(way, name)}
    ruling = {"ruling": Blank.REASON} if way.ruling else {}
    return retry(f"To {', then '.join(effects)}", **options, **ruling)
