"""Two accounts side by side, and the commands that would make them agree."""

from collections.abc import Sequence

from xpledger import (
    Amount,
    ComparedRow,
    Comparison,
    CopiesComparison,
    Currency,
    EarningsComparison,
    EntryView,
    PastChange,
    PastChanges,
    counted,
    look_of,
    purchases_joined,
    signature_of,
)
from xpledger_cli.render.changes import show_changes
from xpledger_cli.render.columns import Cell
from xpledger_cli.render.entries import show_entries, show_numbered, told
from xpledger_cli.render.screen import Screen
from xpledger_cli.render.tones import Toned

_MOST_SHOWN = 40


def show_earnings(screen: Screen, found: EarningsComparison) -> None:
    first, second, currency = found.first, found.second, found.currency
    screen.heading(f"{currency.heading} earned by {first.character} and {second.character}")
    rows: list[Sequence[Cell]] = [
        (
            row.session,
            " ".join(filter(None, (row.played, row.game))),
            currency.shown(row.first),
            currency.shown(row.second),
            _difference(row.difference, currency),
            (row.remark or "", "dim") if row.difference else "",
        )
        for row in found.rows
    ]
    totals = _total(first.earned, currency), _total(second.earned, currency)
    rows.append((("In all", "bold"), "", *totals, _difference(found.difference, currency), ""))
    header = ("Game session", "Played", first.character, second.character, "Difference", "")
    screen.table(rows, "><>>><", header)
    for row in found.rows:
        if row.suggestions:
            screen.blank()
            game = f": {row.game}, played {row.played}" if row.game else ""
            screen.text(f"Game session {row.session}{game}", "bold")
            show_entries(screen, row.entries)
            for suggestion in row.suggestions:
                screen.suggest(suggestion, 2)
    screen.blank()
    more = _more_or_less(found.difference, currency)
    screen.text(f"{second.character} has earned {more} {first.character}.", "bold")


def show_comparison(
    screen: Screen, found: Comparison, other: str = "The file", part: str = "row"
) -> None:
    """`other` is what holds their list, and `part` what it is made of."""
    currency = found.currency
    screen.heading(f"{currency.heading} of {found.character}")
    rows: list[Sequence[Cell]] = [
        (
            "" if row.session is None else row.session,
            _amount(row.ledger, currency),
            "; ".join(map(_in_short, purchases_joined(row.entries))),
            _amount(row.theirs, currency),
            "; ".join(filter(None, dict.fromkeys(each.note for each in row.their_rows))),
            _difference(row.difference, currency),
        )
        for row in found.rows
    ]
    totals = _total(found.ledger, currency), "", _total(found.theirs, currency), ""
    rows.append((("In all", "bold"), *totals, _difference(found.difference, currency)))
    screen.table(rows, ">><><>", ("Session", "Ledger", "", "Theirs", "", "Difference"))
    if found.traits:
        screen.blank()
        ratings = [(each.trait, each.ledger, each.theirs) for each in found.traits]
        screen.table(ratings, "<>>", ("Rating", "Ledger", "Theirs"))
    differing = [row for row in found.rows if row.difference]
    for row in differing:
        screen.blank()
        screen.text(_how_it_differs(row, currency, other.lower(), part), "yellow")
        if row.suggestion:
            screen.suggest(row.suggestion, 2)
    for suggestion in filter(None, (trait.suggestion for trait in found.traits)):
        screen.blank()
        screen.suggest(suggestion)
    screen.blank()
    if differing or found.traits:
        more = _more_or_less(found.difference, currency)
        screen.text(f"{other} has {more} the ledger.", "bold")
    else:
        screen.text(f"{other} agrees with the ledger, row by row.", "green")


def show_copies(screen: Screen, found: CopiesComparison) -> None:
    if not (found.here or found.there):
        screen.text(f"The two copies are the same, to their last entry, {found.common}.", "green")
        return
    screen.heading(f"The two copies are the same up to entry {found.common}.")
    for where, entries in (("this copy", found.here), ("the other copy", found.there)):
        screen.blank()
        count = counted(len(entries), "later entry", "later entries")
        screen.text(f"{where.capitalize()} has {count}{':' if entries else '.'}")
        show_latest(screen, entries)
    for each in found.characters:
        screen.blank()
        show_comparison(screen, each, "The other copy", "entry")


def show_latest(screen: Screen, entries: Sequence[EntryView]) -> None:
    if earlier := len(entries[:-_MOST_SHOWN]):
        screen.text(f"Not shown: {earlier:,} earlier ones, which --json lists.", "dim", 7)
    show_entries(screen, entries[-_MOST_SHOWN:], signed=True)


def show_past_changes(screen: Screen, found: PastChanges) -> None:
    then = f"entry {found.since}, in game session {found.session}"
    if not found.changes:
        screen.text(f"Nothing has changed in the story up to {then}.", "green")
        return
    screen.heading(f"{counted(len(found.changes), 'change')} to the story up to {then}:")
    for change in found.changes:
        subject = change.after or change.before
        assert subject
        who = f"{change.character}, game" if change.character else "Game"
        first = f"{who} session {subject.session}: {_WHAT_WAS_DONE[change.how]}"
        show_numbered(screen, str(change.entry), first, _about(change))
    if found.sheets:
        screen.blank()
        screen.text("The sheets of that moment, as they were recorded and as they are now:")
        show_changes(screen, found.sheets)


_WHAT_WAS_DONE = {"added": "put in afterwards", "removed": "taken out", "amended": "amended"}


def _about(change: PastChange) -> list[Toned]:
    lines: list[Toned] = []
    if before := change.before:
        look = look_of(before)
        note = f'  "{look.note}"' if look.note else ""
        was = f"{look.summary}{note}{change.moved_day(before)}"
        lines.append((f"Was: {was} (entry {before.number})", "plain"))
    if after := change.after:
        lines.append((f"Now: {told(look_of(after))}{change.moved_day(after)}", "plain"))
    reason = f': "{change.reason}"' if change.reason else ""
    by = signature_of(change.cause, with_day=False) if change.cause else change.by
    lines.append((f"By {by}{reason}", "yellow"))
    return lines


def _how_it_differs(row: ComparedRow, currency: Currency, other: str, part: str) -> str:
    ledger, theirs = _amount(row.ledger, currency), _amount(row.theirs, currency)
    if not row.entries:
        number, note = row.their_rows[0].row, row.their_rows[0].note
        what = f'{theirs}, "{note}"' if note else theirs
        return f"Only in {other}{f', {part} {number}' if number else ''}: {what}"
    entry = row.entries[0]
    if row.entries[1:]:
        ours = f"entries {entry.number} to {row.entries[-1].number} come to {ledger}"
    else:
        ours = f"entry {entry.number}, {told(look_of(entry))}"
    if row.theirs is None:
        return f"Only in the ledger: {ours}"
    return f"{other.capitalize()} has {theirs} for this: {ours}"


def _in_short(entry: EntryView) -> str:
    look = look_of(entry)
    return look.summary if entry.step or not look.note else look.note


def _amount(amount: Amount | None, currency: Currency) -> str:
    return "" if amount is None else currency.signed(amount)


def _total(amount: Amount, currency: Currency) -> Toned:
    return currency.shown(amount), "bold"


def _difference(amount: Amount, currency: Currency) -> Toned:
    return _amount(amount or None, currency), "yellow"


def _more_or_less(difference: Amount, currency: Currency) -> str:
    if not difference:
        return f"as much {currency.unit} as"
    if difference > 0:
        return f"{currency.written(difference)} more than"
    return f"{currency.written(-difference)} less than"
