"""The chronicle's recaps with their lines as markup, and how they are divided into parts."""

from collections.abc import Callable, Iterable, Iterator
from html import escape
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from xpledger.html.rows import entry_number, entry_words
from xpledger.projections.entries import EntryView
from xpledger.projections.passages import Passage, in_words
from xpledger.projections.session_recaps import Recap
from xpledger.projections.sheet_changes import Change

#: One part of a chronicle that is split: its passages and changes, and its game sessions.
MOST_LINES = 2_000
MOST_RECAPS = 20

#: Gives the address of a character's page, from their id.
PageOf = Callable[[str], str | None] | None


class RecapLines(Struct, frozen=True):
    session: int
    title: str
    played: str | None
    passages: list[str]
    changes: list[str]
    continued: bool


def recap_lines(recap: Recap, page_of: PageOf) -> RecapLines:
    passages, above = [], 0
    for passage in recap.passages:
        passages.append(_passage(passage, recap.subjects.get(passage.entry.number), above))
        above = passage.entry.number
    changes = [_change(change, page_of) for change in recap.changes]
    return RecapLines(recap.session, recap.title, recap.played, passages, changes, recap.continued)


def linked_name(name: str, character_id: str, page_of: PageOf) -> str:
    """It leads to the character's page, where the folder has one."""
    address = page_of and page_of(character_id)
    return f'<a href="{escape(address)}">{escape(name)}</a>' if address else escape(name)


def _passage(passage: Passage, subject: EntryView | None, above: int) -> str:
    """`subject` is what a ruling or a dispute is about. It is not repeated if it is just above."""
    entry = passage.entry
    # A ruling or a dispute is not the deed of the character whose entry it is about.
    words = entry_words(entry, who="" if subject else passage.who, signed=False)
    if subject and subject.number == entry.number:
        name = entry.character or ""
        words += f'<p class="subject">The total of {escape(name)}</p>'
    elif subject and subject.number != above:
        about = entry_words(subject, who=subject.character, signed=False)
        words += f'<div class="subject">{entry_number(subject.number)}<div>{about}</div></div>'
    last = f"–<wbr>{passage.last}" if passage.last > entry.number else ""
    number = f'<span class="number">{entry.number}{last}</span>'
    return f'<li class="{entry.kind}">{number}<div>{words}</div></li>'


def _change(change: Change, page_of: PageOf) -> str:
    name = linked_name(change.character, change.character_id, page_of)
    phrases = "".join([f"<p>{escape(words)}</p>" for words in in_words(change)])
    return f"<div><dt>{name}</dt><dd>{phrases}</dd></div>"


def in_parts(recaps: Iterable[RecapLines]) -> Iterator[list[RecapLines]]:
    """A game session is divided only if it is longer than a part."""
    part, lines = list[RecapLines](), 0
    for piece in chain.from_iterable(map(_pieces, recaps)):
        size = len(piece.passages) + len(piece.changes)
        if part and (lines + size > MOST_LINES or len(part) == MOST_RECAPS):
            yield part
            part, lines = [], 0
        part.append(piece)
        lines += size
    yield part


def _pieces(recap: RecapLines) -> Iterator[RecapLines]:
    passage_count = len(recap.passages)
    for start in range(0, max(passage_count + len(recap.changes), 1), MOST_LINES):
        end = start + MOST_LINES
        yield replace(
            recap,
            passages=recap.passages[start:end],
            changes=recap.changes[max(start - passage_count, 0) : max(end - passage_count, 0)],
            continued=recap.continued or start > 0,
        )
