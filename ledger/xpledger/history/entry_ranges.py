"""Choosing entries by number: `12`, or the range `12-15`."""

import re
from collections.abc import Iterable, Iterator

from xpledger.domain.features.corrections import Remark
from xpledger.domain.fold import is_correction
from xpledger.errors import InputError
from xpledger.history.story import Story
from xpledger.history.trail import Trail, entry_numbered, trail_of
from xpledger.suggestions import suggest

Numbers = int | range | str


def parse(text: str) -> int | range:
    found = re.fullmatch(r"#?([0-9]{1,10})(?:\s*[-\u2013]\s*#?([0-9]{1,10}))?,?", text.strip())
    if not found or (found[2] and int(found[2]) < int(found[1])):
        raise InputError(
            "usage", f'"{text[:80]}" is neither an entry number nor a range such as 12-15.'
        ).about(text)
    return range(int(found[1]), int(found[2]) + 1) if found[2] else int(found[1])


def trail_of_number(story: Story, number: int) -> Trail:
    """The trail of an entry, from the number of any of its versions. A correction is refused."""
    entry = entry_numbered(story, number)
    if entry.corrects:
        raise InputError(
            "is-correction",
            f"Entry {number} is itself a correction ({entry.kind}).",
            suggest("To take it back", "undo", entry=number),
        )
    return trail_of(story, entry)


def chosen_entries(story: Story, numbers: Iterable[Numbers]) -> Iterator[tuple[Trail, bool]]:
    """Each entry, and whether its own number was given. A range skips corrections and remarks."""
    for each in numbers:
        each = parse(each) if isinstance(each, str) else each
        if not isinstance(each, range):
            yield trail_of_number(story, each), True
        elif each:
            first, last = (entry_numbered(story, end).number for end in sorted((each[0], each[-1])))
            for event in story.records.recorded(first, last):
                skipped = event.is_copy or is_correction(event) or isinstance(event, Remark)
                if event.number in each and not skipped:
                    yield trail_of(story, event), False
