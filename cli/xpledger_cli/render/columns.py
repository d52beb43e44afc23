"""Cells, laid out in columns."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from xpledger_cli.render.tones import Paint, Toned, colourless, inert
from xpledger_cli.render.wrapping import width_of, wrapped

Cell = str | int | Toned
GAP = "  "


class Column:
    """Each step takes the whole column at once, which keeps a long table quick."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        self._cells = cells
        texts = [cell[0] if type(cell) is tuple else str(cell) for cell in cells]
        whole = "".join(texts)
        self._texts = texts if whole.isprintable() else list(map(inert, texts))
        self.widths = list(map(len if whole.isascii() else width_of, self._texts))

    def laid_out(self, width: int, side: str, paint: Paint) -> list[str]:
        """Set to the left for "<" and to the right for ">". One that is too wide wraps."""
        texts = self._texts
        if paint is not colourless:
            texts = [self._painted(index, text, paint) for index, text in enumerate(texts)]
        laid = _padded(texts, self.widths, width, side)
        for index in [index for index, taken in enumerate(self.widths) if taken > width]:
            lines = wrapped(self._texts[index], width)
            painted = [self._painted(index, line, paint) for line in lines]
            laid[index] = "\n".join(_padded(painted, map(width_of, lines), width, side))
        return laid

    def _painted(self, index: int, text: str, paint: Paint) -> str:
        cell = self._cells[index]
        return paint(text, cell[1]) if isinstance(cell, tuple) else text


def table_lines(
    rows: Iterable[Sequence[Cell]], align: str, header: Sequence[str], room: int, paint: Paint
) -> Iterator[str]:
    """`align` has < or > for each column. Empty columns go, and the widest may wrap."""
    columns, sides = [], []
    for index, (cells, side) in enumerate(zip(zip(*rows, strict=False), align, strict=False)):
        if any((column := Column(cells)).widths):
            columns.append(Column([(header[index], "dim"), *cells]) if header else column)
            sides.append(side)
    widths = [max(column.widths) for column in columns]
    for _ in range(sum(widths) + len(GAP) * len(widths) - room):
        widths[widths.index(max(widths))] -= 1
    laid = [column.laid_out(widths[i], sides[i], paint) for i, column in enumerate(columns)]
    for row in zip(*laid, strict=True):
        if "\n" not in (line := GAP.join(row)):
            yield (GAP + line).rstrip()
            continue
        for parts in zip_longest(*(cell.split("\n") for cell in row)):
            line = GAP.join(part or " " * width for part, width in zip(parts, widths, strict=True))
            yield (GAP + line).rstrip()


def _padded(texts: Iterable[str], taken: Iterable[int], width: int, side: str) -> list[str]:
    pairs = zip(texts, taken, strict=True)
    if side == ">":
        return [" " * (width - used) + text for text, used in pairs]
    return [text + " " * (width - used) for text, used in pairs]
