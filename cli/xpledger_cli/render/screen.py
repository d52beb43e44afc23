"""Lines, wrapped text and tables. Whatever users typed is printed as text, never obeyed."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TextIO

import click

from xpledger import Suggestion
from xpledger_cli.command_lines import CommandLines
from xpledger_cli.render.columns import GAP, Cell, table_lines
from xpledger_cli.render.terminal import is_terminal, shows_colour
from xpledger_cli.render.tones import Paint, Tone, colourless, in_colour, inert
from xpledger_cli.render.wrapping import width_of, wrapped

_USUAL, _NARROWEST, _WIDEST = 80, 50, 100


class Screen:
    def __init__(
        self, write: Callable[[str], object], width: int, paint: Paint, command_lines: CommandLines
    ) -> None:
        """`write` is given whole lines, without the last line feed."""
        self._write, self._command_lines = write, command_lines
        self.width, self.paint = width, paint

    @staticmethod
    def of(stream: TextIO, command_lines: CommandLines) -> "Screen":
        columns = os.get_terminal_size(stream.fileno()).columns if is_terminal(stream) else 0
        width = min(max(columns or _USUAL, _NARROWEST), _WIDEST)
        if shows_colour(stream):
            echo = partial(click.echo, file=stream, color=True)
            return Screen(echo, width, in_colour, command_lines)
        return Screen(lambda lines: stream.write(lines + "\n"), width, colourless, command_lines)

    def draft(self, *, plain: bool = False) -> "Draft":
        """The same width and colours, kept for `relay` to print later."""
        width, paint = (_USUAL, colourless) if plain else (self.width, self.paint)
        return Draft(width, paint, self._command_lines)

    def relay(self, written: str) -> None:
        self._write(written.removesuffix("\n"))

    def blank(self) -> None:
        self._write("")

    def line(self, text: str, tone: Tone = "plain") -> None:
        """One line, however long: a command or a receipt must paste whole."""
        self._write(self.paint(inert(text), tone))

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
            self._write(lead + self.paint(text, tone))
            return
        for line in wrapped(inert(text), self.width - indent - hang):
            if last:
                self._write(lead + self.paint(last, tone))
                lead = " " * (indent + hang)
            last = line
        line = lead + self.paint(last, tone)
        if not aside:
            self._write(line)
            return
        aside = inert(aside)
        gap = self.width - indent - hang - width_of(last) - width_of(aside)
        if gap >= 2:
            self._write(line + " " * gap + self.paint(aside, "dim"))
        else:
            self._write(line)
            self.text(aside, "dim", max(self.width - width_of(aside), indent))

    def cell(self, text: str, width: int, side: str = "<", tone: Tone = "plain") -> str:
        """Padded to the width, and with the gap that parts it from the next."""
        padding, text = " " * (width - width_of(text := inert(text))), self.paint(text, tone)
        return (padding + text if side == ">" else text + padding) + GAP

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
        if lines := "\n".join(table_lines(rows, align, header, self.width, self.paint)):
            self._write(lines)


class Draft(Screen):
    """It pickles, so another process can write on it."""

    def __init__(self, width: int, paint: Paint, command_lines: CommandLines) -> None:
        self._lines: list[str] = []
        super().__init__(self._lines.append, width, paint, command_lines)

    def take(self) -> str:
        """What has been written since the last time."""
        written = "\n".join([*self._lines, ""])
        self._lines.clear()
        return written
