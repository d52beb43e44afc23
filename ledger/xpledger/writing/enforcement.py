"""What becomes of the faults that a batch brings: a ruling, a note, or a refusal."""

from collections.abc import Callable

from msgspec.structs import replace

from xpledger.domain.events.base import Entry
from xpledger.domain.events.corrections import FindingsNoted, RulingMade
from xpledger.domain.faults import Fault
from xpledger.history.consequences import Remedies
from xpledger.projections.audit import Finding, finding_of
from xpledger.rules.calendar import Calendar
from xpledger.writing.outcome import LISTED, Refusal


class Enforcement:
    def __init__(self, first: int, ruling: str | None, as_is: bool) -> None:
        self._first, self._ruling, self._as_is = first, ruling, as_is
        self.lets_stand = as_is or ruling is not None
        self.waived: list[Finding] = []
        self.refused: list[Finding] = []
        self.waived_count = self.refused_count = 0
        self.ways: list[Remedies] | None = None

    def judge(
        self,
        entry: Entry,
        faults: tuple[Fault, ...],
        name: Callable[[str], str | None],
        calendar: Calendar,
    ) -> FindingsNoted | None:
        """Gives the entry, if any, that puts the verdict on record."""
        cause = self._first if entry.origin < self._first else 0
        stands = self.lets_stand and faults[0].code != "orphaned"
        findings = self.waived if stands else self.refused
        if stands:
            self.waived_count += len(faults)
        else:
            self.refused_count += len(faults)
            # An amendment that is refused never gets its number, so name the entry it was for.
            entry = replace(entry, number=entry.origin) if entry.number >= self._first else entry
        if len(findings) < LISTED:
            who = name(entry.originator_id)
            findings += (
                replace(
                    finding_of(entry, fault, who, calendar), ruling=self._ruling if stands else None
                )
                for fault in faults
            )
        if stands and self._ruling:
            return RulingMade(target=entry.origin, faults=faults, cause=cause, reason=self._ruling)
        if stands and cause:
            return FindingsNoted(target=entry.origin, faults=faults, cause=cause)
        return None

    def enforce(self) -> None:
        if not self.refused:
            return
        senseless = any(finding.code == "orphaned" for finding in self.refused)
        plain = [] if senseless else [Remedies(ruling=True)]
        ways = plain if self.ways is None else self.ways
        refusal = Refusal(self.refused, self.refused_count, ways, self._first)
        if not ways:
            refusal.hint = (
                "No option can let an orphaned entry stand. First record or restore what it rests "
                "on, or put it where that holds. To find the place: xpledger log --all"
            )
        raise refusal
