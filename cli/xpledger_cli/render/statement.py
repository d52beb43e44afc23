"""The page that ends an argument."""

from xpledger import EntryView, Line, Statement
from xpledger_cli.render.entries import particulars, signature
from xpledger_cli.render.screen import Cell, Screen, Tone


def show_statement(screen: Screen, statement: Statement) -> None:
    screen.heading(f"XP statement of {statement.character}", statement.viewpoint)
    lines = statement.lines()
    figures = [(line.entry, f"{line.change:+}", line.available) for line in lines]
    titles = ("Entry", "XP", "Left")
    widths = [max(len(str(row[i])) for row in (titles, *figures)) for i in range(3)]
    widths.append(screen.width - sum(widths) - 8)
    screen.row([(title, "dim") for title in (*titles, "")], widths, ">>><")
    session = None
    for line in lines:
        if line.detail.session != session:
            session = line.detail.session
            screen.text(f"Game session {session}", "bold")
        screen.row(_figures(line), widths, ">>><")
        for text in _under(line):
            screen.row(["", "", "", text], widths, ">>><")
    xp = statement.xp
    screen.blank()
    screen.heading(
        f"{xp.earned} earned - {xp.spent} spent - {xp.held} held = {xp.available} available"
    )
    if claim := statement.claim:
        screen.blank()
        screen.text(claim.verdict, "yellow" if claim.difference else "green")
        for explanation in claim.explanations:
            screen.text(f"- {explanation.message}", indent=2, hang=2)


def _figures(line: Line) -> list[Cell]:
    entry = line.detail
    number: Cell = (str(line.entry), "cyan")
    if entry.status != "standing":
        fate = "void" if entry.status == "void" else "moved to another character"
        return [number, "", "", (f"{entry.summary} [{fate}]", "dim")]
    change: Cell = (
        (f"{line.change:+}", "green" if line.change > 0 else "red") if line.change else ""
    )
    left: Cell = (str(line.available), "red" if line.available < 0 else "bold")
    return [number, change, left, entry.summary]


def _under(line: Line) -> list[tuple[str, Tone]]:
    entry = line.detail
    under = list(particulars(entry))
    under.append((signature(entry) + (f"; {line.rules}" if line.rules else ""), "dim"))
    return under + [(_in_place(other, entry), "yellow") for other in line.history]


def _in_place(other: EntryView, entry: EntryView) -> str:
    version = other.kind == entry.kind
    whose = f", for {other.character}" if version and other.character != entry.character else ""
    status = "" if other.status == "standing" else f" [{other.status}]"
    note = f' "{other.note}"' if other.note and not other.summary.endswith(other.note) else ""
    private = f' Private: "{other.private_note}"' if other.private_note else ""
    where = f", in session {other.session}" if version and other.session != entry.session else ""
    return (
        f"{other.number}: {other.summary}{whose}{where}{status}{note}{private} ({signature(other)})"
    )
