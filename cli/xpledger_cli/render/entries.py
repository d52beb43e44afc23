"""Entries and findings, as every report lists them."""

from collections.abc import Iterable, Sequence

from xpledger import EntryView, Finding, Look, look_of, purchases_joined, signature_of
from xpledger_cli.render.columns import GAP, Column
from xpledger_cli.render.screen import Screen
from xpledger_cli.render.tones import Tone, Toned

_NUMBER = 5
#: A longer name runs into its entry's text, and so leaves the others room.
_LONGEST_NAME = 18
_TONES: dict[str, Tone] = {"working": "dim", "amendment": "yellow", "private": "yellow"}


def stated(look: Look) -> str:
    return f"{look.summary} [{look.tag}]" if look.tag else look.summary


def told(look: Look) -> str:
    text = stated(look) if look.tag else look.summary
    return f'{text}  "{look.note}"' if look.note else text


def headline(entry: EntryView) -> str:
    text = told(look_of(entry))
    return f"{entry.character}: {text}" if entry.character else text


def particulars(look: Look) -> list[Toned]:
    return [(str(detail), _TONES[detail.role]) for detail in look.details]


class Listing:
    """Entries in columns of number, name and text, which are made to fit the given entries."""

    def __init__(self, screen: Screen, entries: Sequence[EntryView], *others: str) -> None:
        self._screen = screen
        self._digits = _digits(str(max([entry.number for entry in entries], default=0)))
        names = list(filter(None, {*others, *[entry.character for entry in entries]}))
        widths = dict(zip(names, Column(names).widths, strict=True))
        fitting = [name for name in names if widths[name] <= _LONGEST_NAME]
        self._widest = max(map(widths.__getitem__, fitting), default=0)
        column = Column([(name, "bold") for name in fitting])
        laid = column.laid_out(self._widest, "<", screen.paint)
        self._names = dict(zip(fitting, laid, strict=True))

    def show(self, entry: EntryView, signed: bool = False) -> None:
        look = look_of(entry)
        tone: Tone = "dim" if look.tag else "plain"
        text, aside = (stated(look), signature_of(entry)) if signed else (told(look), "")
        indent = self.line(str(entry.number), entry.character, text, tone, aside)
        if signed and look.note:
            self._screen.text(f'"{look.note}"', tone, indent)
        for detail in look.details:
            self._screen.text(str(detail), _TONES[detail.role], indent)

    def line(
        self, number: str, name: str | None, text: str, tone: Tone = "plain", aside: str = ""
    ) -> int:
        """Gives the column at which the text began."""
        margin = self._screen.paint(number.rjust(self._digits), "cyan") + GAP
        indent = self._digits + 2
        if name in self._names:
            margin, indent = f"{margin}{self._names[name]}{GAP}", indent + self._widest + 2
        elif name:
            text = f"{name}: {text}"
        self._screen.text(text, tone, indent, 0, margin, aside)
        return indent


def show_entries(screen: Screen, entries: Sequence[EntryView], signed: bool = False) -> None:
    listing = Listing(screen, entries)
    for entry in purchases_joined(entries):
        listing.show(entry, signed)


def show_numbered(screen: Screen, number: str, first: str, rest: Iterable[Toned]) -> None:
    digits = _digits(number)
    screen.text(first, indent=digits + 2, margin=screen.cell(number, digits, ">", "cyan"))
    for text, tone in rest:
        screen.text(text, tone, digits + 2)


def show_finding(screen: Screen, finding: Finding, *extra: str, new: bool = False) -> None:
    """`new` is for an entry that was refused, and so has no number."""
    who = f"{finding.character}: " if finding.character else ""
    source = finding.source
    notes = [*([f"From {source.file}, row {source.row}."] if source else []), *extra]
    lines: list[Toned] = [
        (f"{finding.code}: {finding.message}", "yellow" if finding.ruling else "red")
    ]
    lines += [(note, "dim") for note in notes]
    show_numbered(screen, "new" if new else str(finding.entry), who + finding.summary, lines)


def _digits(number: str) -> int:
    return max(len(number) + 1, _NUMBER)
