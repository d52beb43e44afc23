"""Checking the balances that a file states, as its rows are recorded."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from xpledger.domain.character import Balance, Character
from xpledger.domain.fold import fold
from xpledger.errors import InputError
from xpledger.importing.openings import Opening
from xpledger.importing.problems import Problems
from xpledger.importing.questions import leaving_out, mapping
from xpledger.importing.reimport.difference import Pair
from xpledger.importing.rows import TOTAL_SPENT, Cell, Figure, Row, measures
from xpledger.rules.currencies import Amount, tidy
from xpledger.rules.model import Ruleset
from xpledger.suggestions import retry

_PARTIAL = retry("If the ledger also holds entries that this file does not", partial=True)


class _Stated(NamedTuple):
    cell: Cell
    #: The figure, less each thing that the file's rows had added up to by then.
    offsets: list[Amount]


class Balances:
    """A balance must follow from the file's own rows, or agree with the ledger at its time.

    The last that the file states for a character must also come to what their sheet will say.
    """

    def __init__(self, rules: Ruleset, problems: Problems) -> None:
        self._rules, self._problems = rules, problems
        #: By character and currency: what the file's rows have added up to so far.
        self.moved: dict[tuple[str, str], Balance] = defaultdict(Balance)
        #: And by the kind of check: the last that was stated.
        self._stated: dict[tuple[str, str, str], _Stated] = {}
        #: The characters of whom a balance has been found to be off.
        self._off: set[str] = set()
        #: Those whose sheet would not come to what the file states.
        self.differing: list[str] = []

    def follow(self, row: Row) -> None:
        row.add_to(self.moved[row.who, row.currency])

    def check(self, row: Row, kind: str, ledger: Balance | None) -> None:
        """With no `ledger`, the figure was checked when it was first imported."""
        before = self._stated.get((row.who, row.currency, kind))
        offsets = self._state(row.who, Figure(kind, row.currency, row.amount, row.cell))
        follows = before and any(a == b for a, b in zip(offsets, before.offsets, strict=True))
        if ledger is None or follows or 0 in offsets or row.amount in measures(kind, ledger):
            return
        self._off.add(row.who)
        if row.who not in self._problems.incomplete:
            ways = [mapping("If it is what they began with", "opening", row.reference)]
            ways *= bool(row.reference)
            self._problems.mismatch(row.cell, _differing(row.who, kind, row.amount, ledger), *ways)

    def _state(self, who: str, figure: Figure) -> list[Amount]:
        own = self.moved.get((who, figure.currency), Balance())
        offsets = [figure.amount - each for each in measures(figure.field, own)]
        self._stated[who, figure.currency, figure.field] = _Stated(figure.cell, offsets)
        return offsets

    def check_sheets(
        self, present: Callable[[str], Character], streams: Mapping[str, str], corrected: list[Pair]
    ) -> None:
        """Once all is recorded. A correction to an imported entry may explain a difference."""
        undoing = _undoing(corrected, streams)
        for (who, currency, kind), (cell, offsets) in self._stated.items():
            sheet = present(streams[who]).balance(currency)
            uncorrected = undoing[streams[who], currency].tidied()
            uncorrected.add(sheet)
            own = measures(kind, self.moved.get((who, currency), Balance()))
            expected = [offset + moved for offset, moved in zip(offsets, own, strict=True)]
            agrees = any(
                wanted == found
                for each in (sheet, uncorrected)
                for wanted, found in zip(expected, measures(kind, each), strict=True)
            )
            if not (agrees or who in self._off):
                self._off.add(who)
                figures = tidy(expected[0]), tidy(measures(kind, sheet)[0])
                unit = self._rules.currency(currency).unit
                message = "The file comes to {:,} {unit}, but {who}'s sheet would say {:,}."
                error = InputError("sheet-differs", message.format(*figures, unit=unit, who=who))
                self._problems.add(cell, error, _PARTIAL)
                self.differing.append(who)

    def check_roster(self, opening: Opening, ledger: dict[str, Balance], has_logs: bool) -> None:
        who = opening.member.who
        for figure in opening.stated:
            self._state(who, figure)
        for figure in opening.unexplained if who not in self._problems.incomplete else ():
            balance = ledger.get(figure.currency, Balance())
            if figure.amount not in measures(figure.field, balance):
                is_early = has_logs and not opening.balances.get(figure.currency, Balance()).earned
                ways = [
                    mapping("If it is from before the log", "opening", figure.reference)
                ] * is_early
                message = _differing(who, figure.field, figure.amount, balance)
                self._problems.mismatch(
                    figure.cell, message, *ways, leaving_out("such figures", figure.reference)
                )


def _undoing(corrected: list[Pair], streams: Mapping[str, str]) -> dict[tuple[str, str], Balance]:
    """By character's id and currency: what would bring corrected entries back to their rows."""
    changes: dict[tuple[str, str], Balance] = defaultdict(Balance)
    for earlier, row in corrected:
        row.add_to(changes[streams[row.who], row.currency])
        if earlier.stands:
            holder = fold(Character(id=earlier.entry.originator_id), earlier.entries)
            for currency, now in holder.balances.items():
                changes[holder.id, currency].add(Balance(earned=-now.earned, spent=-now.spent))
    return changes


def _differing(who: str, kind: str, written: Amount, ledger: Balance) -> str:
    if kind == TOTAL_SPENT:
        return f"The spending is {written}, but {who} has spent {tidy(ledger.spent)}."
    return f"The balance is {written}, but {who}'s running balance is {tidy(ledger.available)}."
