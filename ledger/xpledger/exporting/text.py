"""Users' text, for a file that may be printed on a terminal."""

import re

# Controls but for tab and line feed, and the marks that make a terminal reorder text.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def without_controls(text: str) -> str:
    return text if text.isprintable() else _CONTROLS.sub(" ", text.replace("\r\n", "\n"))
