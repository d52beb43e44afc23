"""Where a line breaks: between clauses if it can, so that a figure stays with its name."""

import re

#: How many columns a line may fall short by, to end on a clause.
_SLACK = 26
# Before a note, or between a value and what it became.
_PART = r'.*\S(?=  "| ->)'
# "day 3, 05:00" and "20 XP" are each one word.
_CLAUSE = r".*(?:[,;:.](?= (?!\d\d:))|\S(?= \([a-z]))"
_WORD = r".*\S(?<!\bday)(?= (?!XP\b|Cr\b|\d\d:))"


def width_of(text: str) -> int:
    """In a terminal's columns: none for a combining mark, two for a Chinese character."""
    if text.isascii() or max(text) < "\u0300":
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def wrapped(text: str, width: int) -> list[str]:
    if width_of(text) <= width:
        return [text]
    lines, glued = [], text
    if "`" in text:
        glued = re.sub("`[^`]{,40}`", lambda command: command[0].replace(" ", "_"), text)
    while text:
        end = _break(glued, width)
        lines.append(text[:end])
        text = text[end:].lstrip(" ")
        glued = glued[len(glued) - len(text) :]
    return lines


def _break(text: str, width: int) -> int:
    fit = min(width, len(text))
    while fit > 1 and width_of(text[:fit]) > width:
        fit -= 1
    if fit == len(text):
        return fit
    # Hiding the spaces past the edge lets the patterns look ahead, but not break there.
    head = text[: fit + 1] + text[fit + 1 : fit + 4].replace(" ", "\0")
    found = (
        re.compile(_PART).match(head, fit // 4)
        or re.compile(_CLAUSE).match(head, max(fit - _SLACK, fit // 3))
        or re.match(_WORD, head)
    )
    return found.end() if found else fit
