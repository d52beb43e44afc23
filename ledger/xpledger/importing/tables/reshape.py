"""The steps that bring a table, however it was laid out, to one header over plain rows."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise, zip_longest

from xpledger.importing import bounds
from xpledger.importing.files.table import Line, Marks, Merge, Table


class Merged(str):
    """The text of a merged range, in one of its cells."""

    merge: Merge


def fill(lines: Iterable[Line], merges: Iterable[Merge], across: Collection[int]) -> Iterator[Line]:
    """Copy each merged cell down its range. It goes sideways only among the columns `across`."""
    waiting = sorted(merges, reverse=True)
    spreading: list[tuple[Merged, list[int]]] = []
    for number, cells in lines:
        while waiting and waiting[-1].top <= number:
            merge = waiting.pop()
            if merge.top == number and merge.left < len(cells) and cells[merge.left]:
                text = Merged(cells[merge.left])
                text.merge, cells[merge.left] = merge, text
                sideways = [i for i in across if merge.left < i <= merge.right]
                spreading.append((text, [merge.left, *sideways * (merge.left in across)]))
        spreading = [each for each in spreading if each[0].merge.bottom >= number]
        for text, indexes in spreading:
            for index in indexes:
                cells[index] = cells[index] or text
        yield number, cells


def cut(rows: Sequence[Sequence[str]], is_aside: Callable[[list[list[str]]], bool]) -> set[int]:
    """The columns of each block that empty columns set apart, and that is no part of the table."""
    columns = [[cell.strip() for cell in column] for column in zip_longest(*rows, fillvalue="")]
    runs = groupby(range(len(columns)), lambda index: any(columns[index]))
    blocks = [list(indexes) for is_filled, indexes in runs if is_filled]
    return {index for block in blocks if is_aside([columns[i] for i in block]) for index in block}


def split(table: Table, starts: Sequence[int]) -> list[Table]:
    """Tables that stand one below another. Each but the first begins at a row in `starts`."""

    def part(first: int, end: int) -> Table:
        rows, height = partial(_between, table, first, end), min(end - first, table.height)
        return replace(table, rows=rows, height=height, lines=range(first, end))

    return [part(first, end) for first, end in pairwise([0, *starts, bounds.ROWS + 1])]


def _between(table: Table, first: int, end: int) -> Iterator[Line]:
    return (line for line in table.rows() if first <= line[0] < end)


def flatten(upper: Sequence[str], lower: Sequence[str]) -> list[tuple[str, str]]:
    """Pair a header's two rows. An upper cell holds for the lower cells up to the next one."""
    pairs, above = [], ""
    for top, bottom in zip_longest(map(str.strip, upper), map(str.strip, lower), fillvalue=""):
        above = top or (above if bottom else "")
        pairs.append((above, bottom))
        above = above if bottom else ""
    return pairs


def turn(table: Table, corner: tuple[int, int]) -> Table:
    """Make its columns the rows. The `corner` cell said what the rows were, so it is emptied."""
    rows: list[list[str]] = []
    width = 0
    for number, cells in table.rows():
        rows += [[] for _ in range(number - 1 - len(rows))] + [cells]
        width = max(width, len(cells))
        bounds.check(
            number * width, bounds.largest().workbook_cells, "cells in a turned grid", table.file
        )
    rows[corner[0] - 1][corner[1]] = ""
    marks: Marks = {}
    for number, marked in table.marks.items():
        for index, mark in marked.items():
            marks.setdefault(index + 1, {})[number - 1] = mark
    return replace(
        table,
        rows=lambda: enumerate(map(list, zip_longest(*rows, fillvalue="")), 1),
        height=width,
        merges=[Merge(m.left + 1, m.top - 1, m.right + 1, m.bottom - 1) for m in table.merges],
        marks=marks,
        is_turned=True,
    )
