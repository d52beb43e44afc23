"""What becomes of the faults that a batch brings: a ruling, a note, or a refusal."""

from collections.abc import Callable

from msgspec.structs import replace

from xpledger.domain.campaign import Campaign
from xpledger.domain.entry import E, Entry
from xpledger.domain.faults import Fault
from xpledger.domain.features.rulings import FindingsNoted, RulingMade
from xpledger.history.remedies import Remedies
from xpledger.projections.findings import Finding, finding_of
from xpledger.suggestions import Suggestion, suggest
from xpledger.writing.outcome import LISTED, Refusal


def with_broken_rules(entry: E, faults: tuple[Fault, ...]) -> E:
    return replace(entry, broke=tuple(fault.code for fault in faults))


class Enforcement:
    def __init__(self, first: int, ruling: str | None, as_is: bool) -> None:
        self._first, self._ruling = first, ruling
        self.lets_stand = as_is or ruling is not None
        self.waived: list[Finding] = []
        self.refused: list[Finding] = []
        self.waived_count = self.refused_count = 0
        self.ways: list[Remedies] | None = None
        #: The retired characters whom the refused entries name.
        self.retired: list[str] = []
        self._suggestions: list[Suggestion] = []

    def judge(
        self,
        entry: Entry,
        faults: tuple[Fault, ...],
        name: Callable[[str], str | None],
        campaign: Campaign,
    ) -> FindingsNoted | None:
        """Waive or refuse an entry's faults. Gives the ruling or note to record, if any."""
        cause = self._first if entry.origin < self._first else 0
        stands = self.lets_stand and faults[0].code != "orphaned"
        findings = self.waived if stands else self.refused
        if stands:
            self.waived_count += len(faults)
        else:
            self.refused_count += len(faults)
            if not self._suggestions:
                # For an older entry, repeating this command cannot help. Only amending it can.
                offered = (each for fault in faults for each in fault.suggestions)
                self._suggestions = [s for s in offered if not cause or s.operation == "amend"]
            if not cause:
                self.retired += [str(f.figures[0]) for f in faults if f.code == "retired"]
            # An amendment that is refused never gets its number, so name the entry it was for.
            if entry.number >= self._first:
                entry = replace(entry, number=entry.origin)
        if len(findings) < LISTED:
            who = name(entry.originator_id)
            findings += (
                replace(
                    finding_of(entry, fault, who, campaign), ruling=self._ruling if stands else None
                )
                for fault in faults
            )
        ids = tuple(fault.id for fault in faults)
        if stands and self._ruling:
            return RulingMade(target=entry.origin, faults=ids, cause=cause, reason=self._ruling)
        if stands and cause:
            return FindingsNoted(target=entry.origin, faults=ids, cause=cause)
        return None

    def enforce(self) -> None:
        if not self.refused:
            return
        senseless = any(finding.code == "orphaned" for finding in self.refused)
        plain = [] if senseless else [Remedies(ruling=True)]
        ways = plain if self.ways is None else self.ways
        advice: list[str | Suggestion] = [*self._suggestions]
        if not (ways or advice):
            advice += (
                "No ruling can allow something impossible. First record or restore what the entry "
                "needs, or put it at a point of the story where it fits.",
                suggest("To find the place", "log", all=True),
            )
        refusal = Refusal(self.refused, self.refused_count, ways, self._first, *advice)
        refusal.retired = self.retired
        raise refusal
