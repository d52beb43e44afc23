"""How an entry, a change and an outcome look. The terminal and the pages only lay these out."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

from msgspec import UNSET, Struct
from msgspec.structs import replace

from xpledger.domain.features.balances import Earning
from xpledger.domain.features.repairs import EquipmentRepaired
from xpledger.domain.features.rulings import RulingMade
from xpledger.domain.kinds import kinds_of
from xpledger.projections.entries import EntryView
from xpledger.projections.sheet import BalanceView
from xpledger.projections.sheet_changes import Change, Difference
from xpledger.rules.currencies import Amount, figure, tidy
from xpledger.rules.prices import sum_in_words
from xpledger.text import after, counted, span

if TYPE_CHECKING:
    from xpledger.projections.statement import Line

T = TypeVar("T")
_AWARDS = kinds_of(Earning)


class Detail(NamedTuple):
    """A line under an entry. `quoted` text is someone's own words."""

    role: Literal["working", "amendment", "private"]
    label: str
    text: str = ""
    quoted: bool = False

    def __str__(self) -> str:
        text = f'"{self.text}"' if self.quoted else self.text
        return f"{self.label}: {text}" if self.label and self.text else self.label or text


class Look(Struct, frozen=True, gc=False):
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


def purchases_joined(entries: Iterable[EntryView]) -> Iterator[EntryView]:
    """Several levels that were bought at once read as one line."""
    for is_purchase, neighbours in groupby(entries, lambda entry: entry.step is not UNSET):
        if is_purchase:
            yield from map(_joined, _runs(neighbours, lambda entry: entry))
        else:
            yield from neighbours


def lines_joined(lines: Iterable["Line"]) -> Iterator["Line"]:
    """As `purchases_joined`, for a statement.

    A level that has a history keeps its own line, unless it was amended with the others.
    """
    for run in _runs(lines, lambda ln: ln.detail if ln.detail.amends or not ln.history else None):
        if len(run) == 1:
            yield run[0]
            continue
        history = sorted((each for line in run for each in line.history), key=attrgetter("number"))
        yield replace(
            run[-1],
            entry=run[0].entry,
            change=tidy(sum(line.change for line in run)),
            detail=_joined([line.detail for line in run]),
            history=[*purchases_joined(history)],
        )


def _runs(items: Iterable[T], entry_of: Callable[[T], EntryView | None]) -> Iterator[list[T]]:
    run: list[T] = []
    for item in items:
        if run and not _continues(entry_of(run[-1]), entry_of(item)):
            yield run
            run = []
        run.append(item)
    if run:
        yield run


def _continues(one: EntryView | None, other: EntryView | None) -> bool:
    if not (one and other and one.step and other.step and other.number == one.number + 1):
        return False
    if one.stands_for or other.stands_for or other.amends != (one.amends and one.amends + 1):
        return False
    same = attrgetter("character_id", "recorded_at", "status", "step.trait", "step.start")
    return bool(same(one) == same(other) and other.step.level == one.step.level + 1)


def _joined(run: list[EntryView]) -> EntryView:
    if len(run) == 1:
        return run[0]
    first, last, steps = run[0], run[-1], [entry.step for entry in run if entry.step]
    paid = [step.paid for step in steps]
    level, word = steps[-1].level, steps[-1].word
    what = f"{steps[0].trait} {steps[0].level - 1} to {counted(level, word) if word else level}"
    summary = f"Bought {what} for {tidy(sum(paid)):,} {steps[0].unit}"
    summary += after(": ", last.working and sum_in_words(paid))
    working = span(first.number, last.number).capitalize() + after(". The last is ", last.working)
    return replace(first, summary=summary, working=working)


def sum_of(balance: BalanceView, shown: Callable[[Amount], str] = figure) -> str:
    """The sum that gives what is available: "20 earned - 5 spent"."""
    net = balance.transferred
    sign, size = ("+", net) if net > 0 else ("-", -net)
    moved = f" {sign} {shown(size)} transferred" if size else ""
    held = f" - {shown(balance.held)} held" if balance.held else ""
    return f"{shown(balance.earned)} earned{moved} - {shown(balance.spent)} spent{held}"


def day_of_play(entry: EntryView) -> str | None:
    """That of an imported entry or a game's award, whose summary does not give it."""
    return entry.played if entry.source or entry.kind in _AWARDS else None


def signature_of(entry: EntryView, with_day: bool = True) -> str:
    """Who recorded an entry and when, after its day of play."""
    played = with_day and day_of_play(entry)
    return f"{f'played {played}; ' if played else ''}{entry.by}, {moment(entry.recorded_at)}"


def moment(at: datetime) -> str:
    """In the reader's own time zone, which is also how a viewpoint reads a time."""
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(at.timestamp()))


def news_of(entries: Sequence[EntryView], renumbered: int) -> tuple[list[EntryView], str]:
    """A batch's entries without its automatic amendments, and one line that sums those up."""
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
    if change.new or (differences[0].part == "name" and differences[0].after is None):
        facts = ", ".join(map(_fact, differences[1:]))
        yield "New" if change.new else "Gone", facts or "an empty sheet"
        return
    # The totals explain the balance, so they share its line where it has one.
    explained = False
    for each in differences:
        if each.part == "balance":
            why = [f"{t.what.split()[-1]} {_move(t)}" for t in differences if t.part == "total"]
            explained = True
            yield each.what, f"{_move(each)} ({', '.join(why)})" if why else _move(each)
        elif not (explained and each.part == "total"):
            yield each.what, _move(each)


def value_in_words(value: Amount | str | None) -> str:
    return (value or "none") if value is None or isinstance(value, str) else figure(value)


def _fact(difference: Difference) -> str:
    value = value_in_words(difference.before if difference.after is None else difference.after)
    return f"{difference.what} " + (f"({value})" if " " in value else value)


def _move(difference: Difference) -> str:
    return f"{value_in_words(difference.before)} -> {value_in_words(difference.after)}"
