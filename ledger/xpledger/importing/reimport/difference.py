"""How a file differs from the ledger, and how the referee is told of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from xpledger.errors import InputError
from xpledger.importing.choices import Choices
from xpledger.importing.problems import Problems
from xpledger.importing.reimport.earlier import Earlier, Look
from xpledger.importing.rows import AWARD, NOWHERE, REFUND, Cell, Row
from xpledger.rules.model import Ruleset
from xpledger.suggestions import retry

Pair = tuple[Earlier, Row]

UPDATE = retry("If the file is right, to correct the ledger to match", update=True)
_ALL_NEW = retry("If this is another log, and every row in it is new", new=True, update=None)
_SKIP = retry("If they are the same, to pass those rows over", lookalikes="skip")
_ADD = retry("If those rows are new, to record them too", lookalikes="add")


@dataclass
class Difference:
    """A row that is not `passed` is new."""

    series: str
    #: By each row's number.
    passed: bytearray
    known: int = 0
    #: Whether rows were imported from sheets of this file that are not read now.
    has_other_sheets: bool = False
    changed: list[Pair] = field(default_factory=list)
    gone: list[Earlier] = field(default_factory=list)
    #: The rows that only look like an entry. Once it is settled, those that are typed entries.
    alike: list[Pair] = field(default_factory=list)
    #: By character's id: the first entry that an earlier import of this file gave them.
    began: dict[str, int] = field(default_factory=dict)
    #: By character's id: the entries of their row in a roster.
    openings: dict[str, list[Earlier]] = field(default_factory=dict)
    #: The unchanged rows whose entries the referee has amended or voided since.
    corrected: list[Pair] = field(default_factory=list)
    #: A sentence for each correction that is to be made.
    told: list[str] = field(default_factory=list)


class Settlement:
    """Whatever differs is a problem, unless the referee has said what to do about it."""

    def __init__(
        self, streams: Mapping[str, str], rules: Ruleset, choices: Choices, problems: Problems
    ) -> None:
        self._streams, self._rules = streams, rules
        self._names = {stream: name for name, stream in streams.items()}
        self._choices, self._problems = choices, problems

    def settle(self, difference: Difference) -> None:
        for each, row in difference.changed:
            now, then = Look.of(row, self._streams[row.who]), each.then
            was = self._told(then, now) + f" for {self._name(then)}" * (then.who != now.who)
            message = f"{row.who} has {self._told(now, then)} here, but this row was imported with"
            self._correct(difference, row.cell, "changed-row", f"{message} {was} ({each}).")
        for each in difference.gone:
            told = self._told(each.then, replace(each.then, when=""))
            message = f"{self._name(each.then)} had {told} ({each}), which the file no longer has."
            self._correct(difference, NOWHERE, "missing-row", message)
        answer = self._choices.lookalikes
        for each, row in difference.alike:
            difference.passed[row.number] = answer != "add"
            if not answer:
                self._ask(each, row, bool(difference.known))
        difference.alike *= answer == "skip"
        difference.known += len(difference.alike)
        difference.alike = [pair for pair in difference.alike if not pair[0].source]

    def _correct(self, difference: Difference, cell: Cell, code: str, message: str) -> None:
        if self._choices.update:
            difference.told.append(self._problems.at(cell, message))
        else:
            self._problems.add(cell, InputError(code, message), UPDATE, _ALL_NEW)

    def _ask(self, each: Earlier, row: Row, has_known_rows: bool) -> None:
        look = Look.of(row, self._streams[row.who])
        like = f"in an earlier import ({each})" if each.source else f"was typed in {each}"
        message = f"{row.who} has {self._told(look, look)} here, as {like}."
        code = "repeated-row" if each.source and not (row.when or row.note) else "lookalike"
        way = _ADD if has_known_rows else _ALL_NEW
        self._problems.add(row.cell, InputError(code, message), _SKIP, way)

    def _name(self, look: Look) -> str:
        return self._names.get(look.who, "A voided character")

    def _told(self, look: Look, other: Look) -> str:
        """With its time and its note, where those differ from the other's."""
        amount, _, bought = look.value.partition(" ")
        written = f"{amount} {self._rules.currency(look.currency).unit}"
        verb = {AWARD: "awarded", REFUND: "refunded"}.get(look.kind, "spent")
        told = f"{bought} for {written}" if bought else f"{written} {verb}"
        if look.when and look.when != other.when:
            told += f" in game session {look.when}" if look.when.isdigit() else f" on {look.when}"
        if look.note != other.note:
            told += f' ("{look.note[:60]}")' if look.note else " (no note)"
        return told
