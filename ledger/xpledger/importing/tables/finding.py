"""Finding the tables on a sheet, and the header of each."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from xpledger.importing import bounds
from xpledger.importing.choices import IGNORED
from xpledger.importing.files.table import Table
from xpledger.importing.outcome import Layout
from xpledger.importing.rows import CHECKS
from xpledger.importing.tables import reshape
from xpledger.importing.tables.cells import (
    is_blank,
    is_figure,
    session_or_none,
)
from xpledger.importing.tables.contents import find_trait_lists, guess_columns, is_lookup
from xpledger.importing.tables.dates import is_date
from xpledger.importing.tables.fields import AMOUNTS, CHANGES, OTHER, Glossary
from xpledger.importing.tables.header import ASIDE, Header
from xpledger.importing.tables.said import Said, columns_called, meaning_of

_DIGIT = re.compile(r"\d")
#: A longer sheet is taken for one table, in which a second header is an unreadable row.
_MOST_SPLIT = 10_000
_MOST_PARTS = 100


class HeaderFinder:
    def __init__(self, glossary: Glossary, said: Said) -> None:
        self._glossary, self._said, self._vocabulary = glossary, said, glossary.vocabulary

    def find(self, tables: Sequence[Table]) -> list[Header]:
        """One for each table on a sheet, given the ways to split the sheet into cells."""
        best = self._best(tables)
        table = best.table
        is_whole = table.is_turned or table.height > _MOST_SPLIT
        starts = [] if is_whole else [*self._starts(table)][:_MOST_PARTS]
        found = [self._best([part]) for part in reshape.split(table, starts)] if starts else [best]
        for header in (each for each in found if each.layout == "roster"):
            find_trait_lists(header, self._glossary)
        for header in (each for each in found if each.layout not in (None, "roster")):
            guess_columns(header, self._glossary)
            label = session_or_none(table.sheet)
            if label and label.is_explicit and not header.has("session"):
                header.session = label.number
        return found

    def _starts(self, table: Table) -> Iterator[int]:
        """Where rows of text follow figures, and hold another header or another owner's name."""
        header: Header | None = None
        start = 0
        has_figures = False
        for line, cells in table.rows():
            texts = [cell.strip() for cell in cells if not is_blank(cell)]
            if any(_DIGIT.search(text) and not self._glossary.of(text) for text in texts):
                start, has_figures = 0, header is not None
                continue
            start = start or line
            if not texts or (header and [cell.strip() for cell in cells] == header.cells):
                continue
            found = self._header(table, (line,), [("", cell.strip()) for cell in cells], set())
            named = [index for index, each in found.meanings.items() if each.name]
            is_row = header and {*named} & {*header.columns("character")}
            is_header = found.layout and len(found.meanings) > 1 and not is_row
            is_title = header and header.layout == "character's log" and named and not texts[1:]
            if has_figures and (is_header or is_title):
                has_figures = False
                yield start
            header = found if is_header else header

    def _best(self, tables: Sequence[Table]) -> Header:
        """Its layout is None if no header is understood."""
        headers = [header for table in tables for header in self._candidates(table)]
        best = max(headers, key=_score)
        is_plain = best.has("character") and best.has("session", "psa", "skills", "rating")
        if best.layout in (None, "roster", "long log") and not (is_plain or best.table.is_turned):
            for header in sorted(headers, key=_score, reverse=True):
                if (corner := self._corner(header)) is not None:
                    turned = reshape.turn(header.table, (header.lines[-1], corner))
                    return max(self._candidates(turned), key=_score)
        return best

    def _candidates(self, table: Table) -> Iterator[Header]:
        is_aside = partial(is_lookup, glossary=self._glossary)
        aside = reshape.cut([cells for _, cells in table.top], is_aside)
        if 0 in aside and self._vocabulary.mentioned(table.sheet):
            aside = set()  # A character's own log may begin with their level.
        rows = [(line, cells) for line, cells in table.top if "".join(cells).strip()]
        width = max((len(cells) for _, cells in rows), default=0)
        headless = self._header(table, (), [("", "")] * width, aside)
        mapped = [index for index in headless.columns(*AMOUNTS) if index in headless.said]
        upper: tuple[int, list[str]] | None = None
        for line, cells in rows[: bounds.TITLE_ROWS]:
            figures = {i for i, cell in enumerate(cells) if i not in aside and is_figure(cell)}
            fields = {each.field for each in map(self._glossary.of, cells) if each}
            if figures & {*mapped} and not fields & {"character", "session", "date"}:
                break
            header = self._header(table, (line,), [("", cell.strip()) for cell in cells], aside)
            if len(figures) >= len(header.meanings) - len(aside):
                header.layout = None
            yield header
            if upper and not figures:
                yield self._header(table, (upper[0], line), reshape.flatten(upper[1], cells), aside)
            upper = None if figures else (line, cells)
        yield headless

    def _header(
        self, table: Table, lines: tuple[int, ...], pairs: list[tuple[str, str]], aside: set[int]
    ) -> Header:
        cells = [f"{top} {bottom}".strip() for top, bottom in pairs]
        header, read = Header(table, lines, cells, {}), self._glossary.of
        for saying, text in self._said.of(table):
            if meaning := meaning_of(saying, self._glossary):
                for index in columns_called(text, table, cells):
                    header.meanings[index], header.said[index] = meaning, saying
        taken = {each for each in header.meanings.values() if each.field not in ("bonus", OTHER)}
        for index, (top, bottom) in enumerate(pairs):
            meaning = ASIDE if index in aside else read(cells[index]) or read(bottom) or read(top)
            if meaning and meaning not in taken:
                header.meanings.setdefault(index, meaning)
        header.layout = self._layout(header)
        return header

    def _layout(self, header: Header) -> Layout | None:
        has, amounts = header.has, header.columns(*AMOUNTS)
        is_timed = has("session", "date")
        if has("character"):
            is_log = has(*CHANGES) and has("session", "skill", "type")
            if not is_log and (has("psa", "skills", "rating") or header.maps("opening")):
                return "roster"
            if has(*CHANGES) or (is_timed and has(*CHECKS)):
                return "long log"
            is_all_known = all(i in header.meanings for i, cell in enumerate(header.cells) if cell)
            is_names = is_all_known and header.lines and not is_timed
            if amounts or is_names or has("player", "race", "score"):
                return "roster"
        if owned := [index for index in amounts if header.meanings[index].name]:
            # In a log with no header, a row with one name has other names above or below it.
            rows = [cells for line, cells in header.table.top if line not in header.lines]
            beside = (cells[i] for i in owned for cells in rows if i < len(cells))
            is_row = len(owned) == 1 and not is_timed and any(map(self._vocabulary.who, beside))
            return None if is_row else "wide grid"
        if amounts and (has(*CHANGES) or is_timed) and not has("character"):
            return "character's log"
        return None

    def _corner(self, header: Header) -> int | None:
        """The column of names, in a table that has game sessions or dates across the top."""
        unknown = [cell for i, cell in enumerate(header.cells) if i not in header.meanings]
        if len(header.lines) != 1 or header.has("date", "type", "skill"):
            return None
        labels = [
            label for label in map(session_or_none, unknown) if label and label.number is not None
        ]
        times = len(labels) + sum(map(is_date, unknown)) + any(each.is_explicit for each in labels)
        if times < (2 if header.has(*CHANGES) else 1):
            return None
        for index, cell in enumerate(header.cells):
            meaning = header.meanings.get(index)
            is_free = not cell or (meaning and meaning.field in ("character", "session", "player"))
            if is_free and any(map(self._vocabulary.who, header.sample(index))):
                # With a name in it or above it, this is only a row of a plain log.
                above = (
                    c for line, cells in header.table.top if line <= header.lines[0] for c in cells
                )
                return None if any(map(self._vocabulary.who, above)) else index
        return None


def _score(header: Header) -> tuple[bool, int, int, int]:
    """Of equal headers the first wins, and one row wins over two."""
    idle = (OTHER, IGNORED, *(() if header.layout == "roster" else ("player", "race", "psa")))
    meanings = {each for each in header.meanings.values() if each.field not in idle}
    if header.layout is None:
        return False, 0, -(len(header.lines) > 1), sum(map(bool, header.cells))
    return True, len(meanings), bool(header.lines) - (len(header.lines) > 1), 0
