"""How an entry, a change and an outcome look. The terminal and the pages only lay these out."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from xpledger.domain.features.repairs import EquipmentRepaired
from xpledger.domain.features.rulings import RulingMade
from xpledger.projections.entries import EntryView
from xpledger.projections.sheet import Change, Difference
from xpledger.rules.currencies import Amount
from xpledger.text import counted


class Detail(NamedTuple):
    """A line under an entry. `quoted` text is someone's own words."""

    role: Literal["working", "amendment", "private"]
    label: str
    text: str = ""
    quoted: bool = False

    def __str__(self) -> str:
        text = f'"{self.text}"' if self.quoted else self.text
        return f"{self.label}: {text}" if self.label and self.text else self.label or text


class Look(NamedTuple):
    summary: str
    #: "void" or "amended", for an entry that does not stand.
    tag: str
    #: The note that first came with it.
    note: str
    details: list[Detail]


def look_of(entry: EntryView, beside: EntryView | None = None) -> Look:
    """`beside` is the entry under which this one is listed, as a part of its history."""
    summary, note = entry.summary, (entry.original_note if entry.amends else entry.note) or ""
    details = []
    if entry.kind == RulingMade.kind and summary.endswith(f": {note}"):
        note = ""
    if beside and (entry.amends or entry.number) == (beside.amends or beside.number):
        # Another version: say how it differs, and not what they share.
        summary += f", for {entry.character}" if entry.character != beside.character else ""
        summary += f", in game session {entry.session}" if entry.session != beside.session else ""
        note = (entry.amends and entry.note) or ""
    else:
        if entry.working:
            label = "Chance" if entry.kind == EquipmentRepaired.kind else ""
            details.append(Detail("working", label, entry.working))
        if entry.stands_for:
            moved = f"Entry {entry.stands_for}, moved or re-timed after entry {entry.cause}"
            details.append(Detail("amendment", moved))
        elif entry.amends:
            details.append(
                Detail("amendment", f"Amends entry {entry.amends}", entry.note or "", True)
            )
    if entry.private_note:
        details.append(Detail("private", "Private", entry.private_note, True))
    return Look(summary, "" if entry.status == "standing" else entry.status, note, details)


def signature_of(entry: EntryView) -> str:
    """An imported entry was recorded long after the evening that a player remembers."""
    played = entry.source and entry.source.played
    return f"{f'played {played}; ' if played else ''}{entry.by}, {moment(entry.recorded_at)}"


def moment(at: datetime) -> str:
    """In the reader's own time zone, which is also how a viewpoint reads a time."""
    return at.astimezone().isoformat(" ", "minutes")[:16]


def news_of(entries: Sequence[EntryView], renumbered: int) -> tuple[list[EntryView], str]:
    """A batch's entries without those that only keep the books, and one line for all of those."""
    news = [e for e in entries if not e.stands_for or (e.derived and not renumbered)]
    if len(news) == len(entries):
        return news, ""
    if renumbered:
        by = counted(abs(renumbered), "game session")
        return news, f"The rest of the story moves {'up' if renumbered > 0 else 'down'} by {by}."
    kept = counted(len(entries) - len(news), "later entry follows", "later entries follow")
    return news, f"{kept} the change, under the same number as before."


def change_lines(change: Change) -> Iterator[tuple[str, str]]:
    """What differs on a sheet, and how."""
    differences = change.differences
    name, *facts = differences
    if change.new or (name.part == "name" and name.after is None):
        yield "New" if change.new else "Gone", ", ".join(map(_fact, facts)) or "an empty sheet"
        return
    # The totals explain the balance, so they share its line where it has one.
    has_balance = any(each.part == "balance" for each in differences)
    totals = [each for each in differences if has_balance and each.part == "total"]
    for each in differences:
        if each.part == "balance" and totals:
            why = ", ".join(f"{total.what.split()[-1]} {_move(total)}" for total in totals)
            yield each.what, f"{_move(each)} ({why})"
        elif each not in totals:
            yield each.what, _move(each)


def value_in_words(value: Amount | str | None) -> str:
    return f"{value:,}" if isinstance(value, Amount) else value or "none"


def _fact(difference: Difference) -> str:
    value = value_in_words(difference.before if difference.after is None else difference.after)
    return f"{difference.what} " + (f"({value})" if " " in value else value)


def _move(difference: Difference) -> str:
    return f"{value_in_words(difference.before)} -> {value_in_words(difference.after)}"
