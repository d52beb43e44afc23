"""Entries, findings and changes, as every report lists them."""

from collections.abc import Iterable, Iterator, Sequence

from xpledger import Change, EntryView, Finding
from xpledger_cli.render.screen import Cell, Screen, Tone, moment

_NUMBER = 5


def headline(entry: EntryView) -> str:
    who = f"{entry.character}: " if entry.character else ""
    amends = f" (amends {entry.amends})" if entry.amends else ""
    status = "" if entry.status == "standing" else f" [{entry.status}]"
    return f"{who}{entry.summary}{amends}{status}"


def particulars(entry: EntryView) -> Iterator[tuple[str, Tone]]:
    """The lines that go under an entry: its working and its notes."""
    if entry.working:
        yield entry.working, "dim"
    if entry.original_note:
        yield f'"{entry.original_note}"', "dim"
    if entry.note and not entry.summary.endswith(f": {entry.note}"):
        yield (f'Amended: "{entry.note}"' if entry.amends else f'"{entry.note}"'), "dim"
    if entry.private_note:
        yield f'Private: "{entry.private_note}"', "yellow"


def signature(entry: EntryView) -> str:
    return f"{entry.by}, {moment(entry.recorded_at)}"


def show_entry(screen: Screen, entry: EntryView, prefix: str = "", signed: bool = False) -> None:
    tone: Tone = "plain" if entry.status == "standing" else "dim"
    lines: list[tuple[str, Tone]] = [(prefix + headline(entry), tone), *particulars(entry)]
    if signed:
        lines.append((signature(entry), "dim"))
    show_numbered(screen, str(entry.number), lines)


def show_numbered(screen: Screen, number: str, lines: Iterable[tuple[str, Tone]]) -> None:
    width = max(len(number), _NUMBER - 2)
    for line in lines:
        screen.row([(number, "cyan"), line], [width, screen.width - width - 4], "><")
        number = ""


def show_finding(screen: Screen, finding: Finding, *extra: str, new: bool = False) -> None:
    """`new` is for an entry that was refused, and so has no number."""
    who = f"{finding.character}: " if finding.character else ""
    source = finding.source
    lines: list[tuple[str, Tone]] = [
        (f"{who}{finding.summary}", "plain"),
        (f"{finding.code}: {finding.message}", "yellow" if finding.ruling else "red"),
    ]
    notes = [*([f"From {source.file}, row {source.row}."] if source else []), *extra]
    lines += [(note, "dim") for note in notes]
    show_numbered(screen, "new" if new else str(finding.entry), lines)


def show_changes(screen: Screen, changes: Sequence[Change]) -> None:
    """Each sheet before and after, in the lines that differ."""
    rows: list[list[Cell]] = []
    for change in changes:
        for index, each in enumerate(change.differences):
            before, after = ("none" if v is None else str(v) for v in (each.before, each.after))
            name: Cell = "" if index else (change.character, "bold")
            rows.append(
                [
                    name,
                    each.what,
                    after if each.before is None and change.new else f"{before} -> {after}",
                ]
            )
    screen.table(rows, "<<<")
