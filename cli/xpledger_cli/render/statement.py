"""The page that ends an argument."""

from xpledger import (
    Currency,
    EntryView,
    Line,
    Statement,
    counted,
    lines_joined,
    look_of,
    moment,
    signature_of,
    sum_of,
)
from xpledger_cli.render.entries import particulars, stated
from xpledger_cli.render.screen import Screen
from xpledger_cli.render.tones import Tone, Toned


def show_statement(screen: Screen, statement: Statement) -> None:
    screen.heading(
        f"{statement.currency.heading} statement of {statement.character}", statement.viewpoint
    )
    lines, shown = list(lines_joined(statement.lines())), statement.currency.shown
    rules = {line.rules for line in lines if line.rules}
    if statement.earlier:
        screen.text(f"Not shown: {counted(statement.earlier, 'earlier line')}.", "dim")
    if lines:
        _show_lines(screen, lines, statement, name_rules=len(rules) > 1)
    screen.blank()
    screen.heading(
        f"{sum_of(statement.balance, shown)} = {shown(statement.balance.available)} available",
        f"Priced by the {rules.pop()}" if len(rules) == 1 else "",
    )
    if claim := statement.claim:
        screen.blank()
        screen.text(claim.verdict, "yellow" if claim.difference else "green")
        for explanation in claim.explanations:
            tone: Tone = "dim" if explanation.coincidence else "plain"
            screen.text(explanation.message, tone, indent=4, margin="  - ")
        if claim.more:
            screen.text(f"Not shown: {counted(claim.more, 'less likely cause')}.", "dim", 4)
        _show_missed(screen, statement)


def _show_missed(screen: Screen, statement: Statement) -> None:
    if not (nights := statement.claim and statement.claim.missed):
        return
    screen.blank()
    total = statement.currency.written(sum(night.amount for night in nights))
    screen.text(f"{statement.character} missed {counted(len(nights), 'night')}, worth {total}:")
    rows = (
        (
            night.session,
            night.played or "",
            night.table or "",
            statement.currency.shown(night.amount),
            ", ".join(map(str, night.entries)),
        )
        for night in nights
    )
    header = ("Game session", "Played", "Table", statement.currency.heading, "Entry")
    screen.table(rows, "><<><", header)


def _show_lines(screen: Screen, lines: list[Line], statement: Statement, name_rules: bool) -> None:
    headings = ("Entry", statement.currency.heading, "Left")
    figures = [_figures(line, statement.currency) for line in lines]
    widths = [
        max(len(title), *(len(row[i][0]) for row in figures)) for i, title in enumerate(headings)
    ]
    indent = sum(widths) + 2 * len(widths)

    def margin(cells: list[Toned]) -> str:
        pairs = zip(cells, widths, strict=True)
        return "".join([screen.cell(text, width, ">", tone) for (text, tone), width in pairs])

    titles, session = margin([(title, "dim") for title in headings]), None
    for line, cells in zip(lines, figures, strict=True):
        entry = line.detail
        if entry.session != session:
            lead = titles if session is None else ""
            session = entry.session
            screen.blank()
            title = f": {statement.titles[session]}" if session in statement.titles else ""
            title += f" ({statement.played[session]})" if session in statement.played else ""
            screen.text(f"Game session {session}{title}", "bold", indent, margin=lead)
        look = look_of(entry)
        tone: Tone = "dim" if look.tag else "plain"
        screen.text(stated(look), tone, indent, margin=margin(cells), aside=signature_of(entry))
        if look.note:
            screen.text(f'"{look.note}"', tone, indent)
        for text, tone in particulars(look):
            screen.text(text, tone, indent)
        if line.backdated:
            screen.text(f"Backdated: entered {moment(line.backdated)}", "yellow", indent)
        if name_rules and line.rules:
            screen.text(f"Priced by the {line.rules}", "dim", indent)
        for other in line.history:
            _show_in_place(screen, other, entry, indent)


def _figures(line: Line, currency: Currency) -> list[Toned]:
    stands = line.detail.status == "standing"
    change = "+" * (line.change > 0) + currency.shown(line.change)
    return [
        (str(line.entry), "cyan"),
        (change if line.change else "", "green" if line.change > 0 else "red"),
        (currency.shown(line.available) if stands else "", "red" if line.available < 0 else "bold"),
    ]


def _show_in_place(screen: Screen, other: EntryView, entry: EntryView, indent: int) -> None:
    """A correction, ruling or dispute, or another version of the entry and how it differs."""
    look = look_of(other, beside=entry)
    screen.text(f"{other.number}: {stated(look)}", "yellow", indent, aside=signature_of(other))
    for line in (*[f'"{look.note}"'] * bool(look.note), *map(str, look.details)):
        screen.text(line, "yellow", indent + 2)
