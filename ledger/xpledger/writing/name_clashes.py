"""No two characters have one name, at any moment of the story."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from xpledger import names
from xpledger.domain.fold import NAMINGS
from xpledger.domain.place import END, Place
from xpledger.errors import InputError
from xpledger.history.story import Story
from xpledger.suggestions import Blank, retry, suggest


class _NameSpan(NamedTuple):
    """A stretch of the story in which a character has a name. `entry` gave it to them."""

    key: str
    name: str
    since: Place
    until: Place
    entry: int


def refuse_clashes(before: Story, after: Story, streams: Iterable[str]) -> None:
    """Refuse a batch that gives a character a name in use. Clashes from format 1 may stay."""
    for stream in streams:
        clashes = list(_clashes(after, stream))
        earlier = clashes and {(own.key, other.entry) for own, other in _clashes(before, stream)}
        for span, rival in clashes:
            if (span.key, rival.entry) in earlier:
                continue
            now = span.until == rival.until == END
            when = "" if now else f" in game session {max(span.since, rival.since)[0]}"
            raise InputError(
                "name-taken",
                f"There is already a character called {span.name}{when}.",
                "Two characters cannot share a name. If they are the same, amend the first.",
                retry("To choose another name", new=Blank.NAME),
                suggest(
                    "To give the first another name", "amend", entry=rival.entry, name=Blank.NAME
                ),
            )


def _clashes(story: Story, stream: str) -> Iterator[tuple[_NameSpan, _NameSpan]]:
    name_spans = _name_spans(story, stream)
    rows = (
        row
        for name in {own.name for own in name_spans}
        for row in story.records.holders_of_name(name)
    )
    others: dict[str, list[_NameSpan]] = {}
    for rival in {row.stream for row in rows} - {stream}:
        for other in _name_spans(story, rival):
            others.setdefault(other.key, []).append(other)
    for own in name_spans:
        for other in others.get(own.key, ()):
            if own.since < other.until and other.since < own.until:
                yield own, other


def _name_spans(story: Story, stream: str) -> list[_NameSpan]:
    given = [entry for entry in story.of(stream, *NAMINGS) if isinstance(entry, NAMINGS)]
    ends = [*(entry.place for entry in given[1:]), END]
    return [
        _NameSpan(names.key(entry.name), entry.name, entry.place, until, entry.origin)
        for entry, until in zip(given, ends, strict=False)
    ]
