"""All that is wrong with a file's rows, gathered so that one run reports it."""

from collections.abc import Iterable

from xpledger.errors import InputError
from xpledger.importing import bounds
from xpledger.projections.audit import Finding
from xpledger.text import counted


class BadRows(InputError):
    """After its heading, the message has a line for each problem. The code is the first one's."""

    lists = True


class Problems:
    def __init__(self, file: str, as_is: bool, notices: list[str]) -> None:
        self._file, self._as_is, self._notices = file, as_is, notices
        self.found: list[tuple[int, str, str]] = []
        self._hints: dict[str, None] = {}
        #: The characters of whom a row was left out, so that their balance means nothing.
        self.incomplete: set[str] = set()

    def add(self, row: int, column: str, error: InputError, hint: str = "") -> None:
        """`hint` is a way forward that many rows share, and is given once."""
        self.found.append((row, error.code, _line(row, column, str(error))))
        self._hints[hint] = None
        if len(self.found) > bounds.PROBLEMS:
            raise self.error()

    def mismatch(self, row: int, column: str, message: str) -> None:
        """A figure that is only checked does not stop the rows being recorded as they are."""
        if not self._as_is:
            hint = "With --as-is, a total or a balance that is off is only a warning."
            self.add(row, column, InputError("mismatch", message), hint)
        elif len(self._notices) < bounds.PROBLEMS:
            self._notices.append(_line(row, column, message))

    def error(self, findings: Iterable[Finding] = ()) -> BadRows:
        """With the game rules that the readable rows break."""
        found = self.found + [
            (
                each.source.row if each.source else 0,
                each.code,
                self._told(each),
            )
            for each in findings
            if each.code != "overspent" or each.character not in self.incomplete
        ]
        found.sort(key=lambda problem: problem[0])
        stopped = len(self.found) > bounds.PROBLEMS
        count = f"over {bounds.PROBLEMS:,} problems" if stopped else counted(len(found), "problem")
        lines = [f"{self._file} has {count}, so nothing was recorded:"]
        lines += [" ".join(line.split()) for _, _, line in found]
        # Options to paste come last, so that no sentence runs on after them.
        hints = sorted(filter(None, self._hints), key=lambda hint: ": --map " in hint)
        return BadRows(found[0][1], "\n".join(lines), " ".join(hints))

    def _told(self, finding: Finding) -> str:
        source = finding.source
        here = source and source.file == self._file
        where = f"Row {source.row}" if source and here else f"Entry {finding.entry}"
        return f"{where}: {finding.character}: {finding.summary}. {finding.code}: {finding.message}"


def _line(row: int, column: str, message: str) -> str:
    return f"Row {row}, column {column}: {message}"
