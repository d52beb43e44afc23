"""Lines, wrapped text and tables. Whatever users typed is printed as text, never obeyed."""

import io
import os
import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Literal, TextIO

import click

from xpledger import Suggestion, without_controls
from xpledger_cli.command_lines import CommandLines
from xpledger_cli.render.terminal import is_terminal, shows_colour
from xpledger_cli.render.wrapping import width_of, wrapped

Tone = Literal["plain", "bold", "dim", "green", "red", "yellow", "cyan"]
Toned = tuple[str, Tone]
Cell = str | int | Toned

_WIDEST = 100


def inert(text: str) -> str:
    if text.isprintable():
        return text
    spaced = re.sub(r"[\t\r\n]+", " ", text)
    return without_controls(spaced, lambda control: ascii(control)[1:-1])


class Screen:
    def __init__(self, stream: TextIO, command_lines: CommandLines) -> None:
        self._stream, self._command_lines = stream, command_lines
        self._colour = shows_colour(stream)
        columns = os.get_terminal_size(stream.fileno()).columns if is_terminal(stream) else 0
        self.width = min(max(columns or 80, 50), _WIDEST)

    def draft(self, *, plain: bool = False) -> "Draft":
        """The same width and colours, kept for `relay` to print later."""
        draft = Draft(io.StringIO(), self._command_lines)
        if not plain:
            draft._colour, draft.width = self._colour, self.width
        return draft

    def relay(self, written: str) -> None:
        self._write(written.removesuffix("\n"))

    def blank(self) -> None:
        self._write("")

    def line(self, text: str, tone: Tone = "plain") -> None:
        """One line, however long: a command or a receipt must paste whole."""
        self._write(self._toned(inert(text), tone))

    def text(
        self,
        text: str,
        tone: Tone = "plain",
        indent: int = 0,
        hang: int = 0,
        margin: str = "",
        aside: str = "",
    ) -> None:
        """`margin` is made of `cell`s and fills the first indent. `aside` goes to the right."""
        lead, last = margin or " " * indent, ""
        fits = len(text) <= self.width - indent - hang and text.isascii() and text.isprintable()
        if fits and not aside:  # Nearly every line of a long list.
            self._write(lead + (self._toned(text, tone) if self._colour else text))
            return
        for line in wrapped(inert(text), self.width - indent - hang):
            if last:
                self._write(lead + self._toned(last, tone))
                lead = " " * (indent + hang)
            last = line
        line = lead + self._toned(last, tone)
        if not aside:
            self._write(line)
            return
        aside = inert(aside)
        gap = self.width - indent - hang - width_of(last) - width_of(aside)
        if gap >= 2:
            self._write(line + " " * gap + self._toned(aside, "dim"))
        else:
            self._write(line)
            self.text(aside, "dim", max(self.width - width_of(aside), indent))

    def cell(self, text: str, width: int, side: str = "<", tone: Tone = "plain") -> str:
        """Padded to the width, and with the gap that parts it from the next."""
        is_plain = text.isascii() and text.isprintable()
        text = text if is_plain else inert(text)
        padding = " " * (width - (len(text) if is_plain else width_of(text)))
        text = self._toned(text, tone) if self._colour else text
        return f"{padding}{text}  " if side == ">" else f"{text}{padding}  "

    def suggest(self, suggestion: Suggestion, indent: int = 0) -> None:
        """Its words, and then its command, which is never broken across lines."""
        command = self._command_lines.of(suggestion)
        self.text(f"{suggestion.words}:", indent=indent)
        self.line(f"{' ' * indent}  {command.text}", "cyan")
        if command.reminder:
            self.text(command.reminder, "yellow", indent + 2)

    def heading(self, text: str, aside: str = "") -> None:
        self.text(text, "bold", aside=aside)

    def table(self, rows: Iterable[Sequence[Cell]], align: str, header: Sequence[str] = ()) -> None:
        """`align` has < or > for each column. Empty columns go, and the widest may wrap."""
        if not (columns := list(zip(*rows, strict=False))):
            return
        # A long table says the same things again and again, so each is laid out once.
        cells = [{cell: _with_tone(cell) for cell in set(column)} for column in columns]
        kept = [i for i in range(len(align)) if any(text for text, _ in cells[i].values())]
        for i in kept if header else ():
            title: Toned = (header[i], "dim")
            columns[i], cells[i][title] = (title, *columns[i]), title
        widths = {i: max([width_of(text) for text, _ in cells[i].values()]) for i in kept}
        for _ in range(sum(widths.values()) + 2 * len(widths) - self.width):
            widths[max(widths, key=widths.__getitem__)] -= 1
        laid = [self._laid_out(cells[i], widths[i], align[i]) for i in kept]
        blanks = [self.cell("", widths[i]) for i in kept]
        texts = (map(each.__getitem__, columns[i]) for each, i in zip(laid, kept, strict=True))
        for row in zip(*texts, strict=True):
            if "\n" not in (line := "".join(row)):
                self._write(f"  {line}".rstrip())
                continue
            for parts in zip_longest(*(each.split("\n") for each in row)):
                line = "".join(part or blank for part, blank in zip(parts, blanks, strict=True))
                self._write(f"  {line}".rstrip())

    def _laid_out(self, cells: dict[Cell, Toned], width: int, side: str) -> dict[Cell, str]:
        return {
            cell: "\n".join([self.cell(line, width, side, tone) for line in wrapped(text, width)])
            for cell, (text, tone) in cells.items()
        }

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


class Draft(Screen):
    """It pickles, so another process can write on it."""

    _stream: io.StringIO

    def take(self) -> str:
        """What has been written since the last time."""
        written, self._stream = self._stream.getvalue(), io.StringIO()
        return written


def _with_tone(cell: Cell) -> Toned:
    return (inert(cell[0]), cell[1]) if isinstance(cell, tuple) else (inert(str(cell)), "plain")
