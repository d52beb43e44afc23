"""Lines, wrapped text and tables. Whatever users typed is printed as text, never obeyed."""

import os
import re
import textwrap
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Literal, TextIO

import click

Tone = Literal["plain", "bold", "dim", "green", "red", "yellow", "cyan"]
Cell = str | int | tuple[str, Tone]

_WIDEST = 100
# Control characters, and the marks that make a terminal reorder text.
_UNSAFE = r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def inert(text: str) -> str:
    if text.isprintable():
        return text
    spaced = re.sub(r"[\t\r\n]+", " ", text)
    return re.sub(_UNSAFE, lambda found: ascii(found[0])[1:-1], spaced)


def width_of(text: str) -> int:
    if text.isascii() or max(text) < "\u0300":
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def moment(at: datetime) -> str:
    """In the reader's own time zone, which is also how --as-recorded reads a time."""
    return f"{at.astimezone():%Y-%m-%d %H:%M}"


class Screen:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        terminal = stream.isatty()
        self._colour = terminal and not os.environ.get("NO_COLOR") and os.getenv("TERM") != "dumb"
        columns = os.get_terminal_size(stream.fileno()).columns if terminal else 0
        self.width = min(max(columns or 80, 50), _WIDEST)

    def blank(self) -> None:
        self._write("")

    def line(self, text: str, tone: Tone = "plain") -> None:
        """One line, however long: a command or a receipt must paste whole."""
        self._write(self._toned(inert(text), tone))

    def text(self, text: str, tone: Tone = "plain", indent: int = 0, hang: int = 0) -> None:
        first, *rest = self._wrapped(inert(text), self.width - indent - hang)
        self._write(" " * indent + self._toned(first, tone))
        for line in rest:
            self._write(" " * (indent + hang) + self._toned(line, tone))

    def advice(self, text: str, tone: Tone = "plain") -> None:
        """Text that may end in a command, which then gets a line of its own."""
        words, found, command = text.rpartition(": xpledger ")
        if not found:
            self.text(text, tone)
            return
        self.text(f"{words}:", tone)
        self.line(f"  xpledger {command}", "cyan")

    def heading(self, text: str, aside: str = "") -> None:
        if aside and width_of(text + aside) + 2 <= self.width:
            self._write(f"{self._toned(inert(text), 'bold')}  {self._toned(inert(aside), 'dim')}")
            return
        self.text(text, "bold")
        if aside:
            self.text(aside, "dim")

    def table(self, rows: Iterable[Sequence[Cell]], align: str, header: Sequence[str] = ()) -> None:
        """`align` has < or > for each column. The widest columns wrap if they must."""
        titles: list[Sequence[Cell]] = [[(title, "dim") for title in header]] if header else []
        table = [*titles, *rows]
        widths = [
            max((width_of(inert(_text(row[i]))) for row in table), default=0)
            for i in range(len(align))
        ]
        spare = self.width - 2 * len(widths) - sum(widths)
        for _ in range(-spare):
            widths[widths.index(max(widths))] -= 1
        for row in table:
            self.row(row, widths, align)

    def row(self, cells: Sequence[Cell], widths: Sequence[int], align: str) -> None:
        """One row of fixed widths, for lists that are printed as they are read."""
        columns = [
            self._wrapped(inert(_text(cell)), width)
            for cell, width in zip(cells, widths, strict=True)
        ]
        for index in range(max(map(len, columns))):
            line = ""
            for cell, lines, width, side in zip(cells, columns, widths, align, strict=True):
                text = lines[index] if index < len(lines) else ""
                padding = " " * (width - width_of(text))
                if self._colour and isinstance(cell, tuple):
                    text = self._toned(text, cell[1])
                line += f"  {padding}{text}" if side == ">" else f"  {text}{padding}"
            self._write(line.rstrip())

    def _wrapped(self, text: str, width: int) -> list[str]:
        wide = width_of(text)
        if wide <= width:
            return [text]
        characters = max(width * len(text) // wide, 1)
        return textwrap.wrap(text, characters, break_on_hyphens=False) or [""]

    def _toned(self, text: str, tone: Tone) -> str:
        if not (self._colour and text) or tone == "plain":
            return text
        if tone in ("bold", "dim"):
            return click.style(text, bold=tone == "bold" or None, dim=tone == "dim" or None)
        return click.style(text, fg=tone)

    def _write(self, line: str) -> None:
        if self._colour:
            click.echo(line, self._stream, color=True)
        else:
            self._stream.write(line + "\n")


def _text(cell: Cell) -> str:
    return cell[0] if isinstance(cell, tuple) else str(cell)
