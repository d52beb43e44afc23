"""All that is wrong with a file, gathered so that one run reports it, with the ways forward."""

from collections.abc import Iterable

from xpledger.errors import InputError
from xpledger.importing import bounds
from xpledger.importing.choices import Choices, Way
from xpledger.importing.outcome import Problem
from xpledger.importing.rows import Cell
from xpledger.projections.findings import Finding
from xpledger.suggestions import Suggestion, retry
from xpledger.text import counted

_MOST_SUGGESTED = 12
_AS_IS = retry("To record the rows, with only a warning of each total that is off", as_is=True)


class BadRows(InputError):
    """After its heading, the message has a line for each problem. The code is the first one's."""

    lists = True


class Problems:
    def __init__(self, file: str, choices: Choices) -> None:
        self.file, self._choices = file, choices
        self.found: list[Problem] = []
        self.count = 0
        self.notices: dict[str, tuple[Suggestion, ...]] = {}
        #: The characters of whom a row was left out, so that their balance means nothing.
        self.incomplete: set[str] = set()
        self.names_sheets = False
        self._ways: dict[str, dict[Way, None] | Suggestion] = {}

    def add(self, cell: Cell, error: InputError, *ways: Way | Suggestion) -> None:
        sheet, row, column = cell.sheet or None, cell.row or None, cell.column or None
        self.found.append(Problem(error.code, sheet, row, column, " ".join(str(error).split())))
        self.count += 1
        for way in (*error.suggestions, *ways):
            if isinstance(way, Suggestion):
                self._ways.setdefault(way.words, way)
            elif isinstance(joined := self._ways.setdefault(way.words, {}), dict):
                joined[way] = None
        if len(self.found) > bounds.PROBLEMS:
            raise self.error()

    def mismatch(self, cell: Cell, message: str, *ways: Way | Suggestion) -> None:
        """A figure that is only checked does not stop the rows being recorded as they are."""
        if self._choices.as_is:
            self.notify(self.at(cell, message))
        else:
            self.add(cell, InputError("mismatch", message), *ways, _AS_IS)

    def notify(self, notice: str, *suggestions: Suggestion) -> None:
        if len(self.notices) < bounds.PROBLEMS:
            self.notices[notice] = suggestions

    def at(self, cell: Cell, message: str) -> str:
        parts = [
            f'sheet "{cell.sheet}"' if cell.sheet and self.names_sheets else "",
            f"row {cell.row}" if cell.row else "",
            f"column {cell.column}" if cell.column else "",
        ]
        place = " ".join(", ".join(filter(None, parts)).split())
        return f"{place[0].upper()}{place[1:]}: {message}" if place else message

    def error(self, findings: Iterable[Finding] = ()) -> BadRows:
        """With the game rules that the readable rows break."""
        found = self.found + [
            self._problem(each)
            for each in findings
            if each.code != "overspent" or each.character not in self.incomplete
        ]
        sheets = list(dict.fromkeys(each.sheet for each in found))
        found.sort(key=lambda each: (sheets.index(each.sheet), each.row or bounds.ROWS))
        stopped = len(self.found) > bounds.PROBLEMS
        count = f"over {bounds.PROBLEMS:,} problems" if stopped else counted(len(found), "problem")
        lines = [f"{self.file} has {count}, so nothing was recorded:"]
        for each in found:
            cell = Cell(each.sheet or "", each.row or 0, each.column or "")
            lines.append(self.at(cell, each.message))
        suggestions = [
            way if isinstance(way, Suggestion) else self._choices.taking(words, way)
            for words, way in list(self._ways.items())[:_MOST_SUGGESTED]
        ]
        error = BadRows(found[0].code, "\n".join(lines), *suggestions)
        error.details = {"problems": found}
        return error

    def _problem(self, finding: Finding) -> Problem:
        told = f"{finding.character}: {finding.summary}. {finding.code}: {finding.message}"
        source = finding.source
        if source and source.file == self.file and not self.names_sheets:
            return Problem(finding.code, self.found[0].sheet, source.row, None, told)
        where = f"Row {source.row} of {source.file}" if source else f"Entry {finding.entry}"
        return Problem(finding.code, None, None, None, f"{where}: {told}")
