"""The tables of a Markdown file. Each is a sheet, named by the heading above it.

A Markdown parser drops a row's surplus cells, and the rows after an empty line or inside a fence.
No figure may be lost here, so every line with a bar is a row, and the parser reads only its cells.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

from xpledger.importing import bounds
from xpledger.importing.files.table import Line, Marks, Table

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

#: How many lines of prose may come before the first table.
LOOK_AHEAD = 1_000
_RULE = re.compile(r"\|?(\s*:?-+:?\s*\|)+(\s*:?-+:?)?")
_BAR = re.compile(r"(?<!\\)\|")
_MARKUP = re.compile(r"[*_`~\[<&\\]")
_HEADING = re.compile(r"#{1,6}\s(.*)")


def is_rule(line: str) -> bool:
    """Whether a line is the one under a table's header."""
    return len(line) < 10_000 and bool(_RULE.fullmatch(line.strip()))


def tables(lines: Iterable[str], file: str) -> Iterator[Table]:
    found: dict[str, list[Line]] = {"": []}
    rows, heading, size = found[""], "", 0
    marks: Marks = {}
    first_row, is_in_table = 0, False
    for number, line in enumerate(map(str.strip, lines), 1):
        bounds.check(
            size := size + len(line), bounds.largest().save_bytes, "bytes of Markdown", file
        )
        if is_rule(line):
            if not (rows and rows[-1][0] == first_row):
                continue  # It only rules off some rows of a table.
            name = heading if heading and heading not in found else f"Table {len(found)}"
            rows = found[name] = [rows.pop()]
            first_row = 0
        elif "|" in line:
            cells = [_plain(cell) for cell in _BAR.split(re.sub(r"^\||(?<!\\)\|$", "", line))]
            first_row = first_row if is_in_table else number
            rows.append((number, [text for text, _ in cells]))
            for index in (index for index, (_, is_struck) in enumerate(cells) if is_struck):
                marks.setdefault(number, {})[index] = "struck"
        elif titled := _HEADING.fullmatch(line):
            heading = _plain(titled[1])[0][:100]
        is_in_table = "|" in line
    for name, rows in found.items():
        if rows:
            read = partial(_copies, rows)
            yield Table(file, "Markdown", read, len(rows), "|", name or "Table 0", marks=marks)


def _copies(rows: list[Line]) -> Iterator[Line]:
    return ((number, cells.copy()) for number, cells in rows)


def _plain(cell: str) -> tuple[str, bool]:
    """A cell without its emphasis and links, and whether all of it is struck out."""
    cell = cell.strip()
    if not _MARKUP.search(cell):
        return cell, False
    tokens = _parser().parseInline(cell)[0].children or []
    parts = (" " if token.type == "html_inline" else token.content for token in tokens)
    return "".join(parts).strip(), bool(re.fullmatch(r"[*_]*~~[^~]+~~[*_]*", cell))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt().enable("strikethrough")
