"""Colours, and text that a terminal cannot obey."""

import re
from collections.abc import Callable
from typing import Literal

import click

from xpledger import without_controls

Tone = Literal["plain", "bold", "dim", "green", "red", "yellow", "cyan"]
Toned = tuple[str, Tone]
Paint = Callable[[str, Tone], str]


def inert(text: str) -> str:
    if text.isprintable():
        return text
    spaced = re.sub(r"[\t\r\n]+", " ", text)
    return without_controls(spaced, lambda control: ascii(control)[1:-1])


def in_colour(text: str, tone: Tone) -> str:
    if not text or tone == "plain":
        return text
    if tone in ("bold", "dim"):
        return click.style(text, bold=tone == "bold" or None, dim=tone == "dim" or None)
    return click.style(text, fg=tone)


def colourless(text: str, tone: Tone) -> str:
    return text
