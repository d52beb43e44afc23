"""Lists, plurals, and the characters that users' text must not bring to a screen."""

import re
from collections.abc import Callable, Iterable, Sequence

_MOST_LISTED = 20
# Controls but for tab and line feed, the marks that reorder text, and halves of a character.
_CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def without_controls(text: str, stand_in: Callable[[str], str] = lambda _: " ") -> str:
    """`stand_in` gives what to show for each character that a terminal or a page would obey."""
    if text.isprintable():
        return text
    return re.sub(_CONTROLS, lambda found: stand_in(found[0]), text.replace("\r\n", "\n"))


def listed(words: Sequence[str], joiner: str = "and") -> str:
    if len(words) > _MOST_LISTED:
        words = [*words[: _MOST_LISTED - 1], f"{len(words) - _MOST_LISTED + 1:,} more"]
    *first, last = words
    return f"{', '.join(first)} {joiner} {last}" if first else last


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def numbered(entries: Iterable[int], joiner: str = "and") -> str:
    numbers = [str(number) for number in entries]
    label = "entries" if joiner == "and" and len(numbers) > 1 else "entry"
    return f"{label} {listed(numbers, joiner)}"


def span(first: int, last: int) -> str:
    return f"entry {first}" if first == last else f"entries {first} to {last}"


def after(separator: str, text: object) -> str:
    """A part of a sentence that is left out when it is empty."""
    return f"{separator}{text}" if text else ""
