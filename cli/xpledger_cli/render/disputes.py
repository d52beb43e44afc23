"""Disputes, with their answers."""

import xpledger
from xpledger import Blank, EntryView, look_of, signature_of, suggest
from xpledger_cli.render.entries import headline, particulars, show_numbered, told
from xpledger_cli.render.screen import Screen
from xpledger_cli.render.tones import Tone, Toned


def show_disputes(screen: Screen, disputes: list["xpledger.Dispute"]) -> None:
    if not disputes:
        screen.text("No entry has been disputed.")
    for each in disputes:
        _show_said(screen, each)
        number = each.entry.number
        if each.row_count and not each.settled:
            screen.suggest(suggest("To see its rows", "dispute_show", entry=number), 7)
        elif not each.settled:
            screen.suggest(suggest("To answer", "dispute_settle", entry=number, text=Blank.TEXT), 7)


def _show_said(screen: Screen, dispute: "xpledger.Dispute") -> None:
    number, lines = dispute.entry.number, _said("Disputed", dispute.opened, "yellow")
    if number == dispute.opened.number:  # A dispute of a total is its own entry, note and all.
        lines[0] = (f"Disputed ({signature_of(dispute.opened)})", "yellow")
    if dispute.settled:
        lines += _said("Settled", dispute.settled, "green")
    show_numbered(screen, str(number), headline(dispute.entry), lines)


def _said(verb: str, entry: EntryView, tone: Tone) -> list[Toned]:
    return [(f'{verb}: "{entry.note}" ({signature_of(entry)})', tone), *particulars(look_of(entry))]


def show_dispute(screen: Screen, dispute: "xpledger.DisputeDetail") -> None:
    """With its rows, and what taking each would do."""
    _show_said(screen, dispute)
    for row in dispute.rows:
        said = row.disputed
        if said.is_rating:
            what = f"{said.trait} is {said.ledger} in the ledger, and {said.theirs} in theirs"
        else:
            signed = dispute.currency.signed
            ours, theirs = (signed(n) if n else "nothing" for n in (said.ledger, said.theirs))
            what = f"The ledger has {ours} and they have {theirs}"
            what += "" if said.session is None else f", in game session {said.session}"
            what += f'  "{said.note}"' if said.note else ""
        lines: list[Toned] = [(f"Entry {e.number}: {told(look_of(e))}", "dim") for e in row.entries]
        if row.taken is not None:
            lines.append(("Taken", "green") if row.taken else ("Turned down", "red"))
        elif row.suggestion:
            lines.append(
                (f"Take it {row.suggestion.words[0].lower()}{row.suggestion.words[1:]}.", "yellow")
            )
        else:
            lines.append(("The ledger has changed here since, so it cannot be taken.", "dim"))
        show_numbered(screen, f"Row {row.number}", what, lines)
    if not dispute.settled:
        take = [row.number for row in dispute.rows if row.suggestion]
        words = "To answer, with --take for each row that you accept" if take else "To answer"
        answer = {"entry": dispute.entry.number, "text": Blank.TEXT, "take": take}
        ruling = {"ruling": Blank.REASON} if dispute.needs_ruling else {}
        screen.suggest(suggest(words, "dispute_settle", **answer, **ruling))
