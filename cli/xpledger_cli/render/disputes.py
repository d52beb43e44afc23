"""Disputes, with their answers."""

import xpledger
from xpledger import Blank, EntryView, look_of, signature_of, suggest
from xpledger_cli.render.entries import headline, particulars, show_numbered
from xpledger_cli.render.screen import Screen
from xpledger_cli.render.tones import Tone, Toned


def show_disputes(screen: Screen, disputes: list["xpledger.Dispute"]) -> None:
    if not disputes:
        screen.text("No entry has been disputed.")
    for each in disputes:
        number, lines = each.entry.number, _said("Disputed", each.opened, "yellow")
        if number == each.opened.number:  # A dispute of a total is its own entry, note and all.
            lines[0] = (f"Disputed ({signature_of(each.opened)})", "yellow")
        if each.settled:
            lines += _said("Settled", each.settled, "green")
        show_numbered(screen, str(number), headline(each.entry), lines)
        if not each.settled:
            screen.suggest(suggest("To answer", "dispute_settle", entry=number, text=Blank.TEXT), 7)


def _said(verb: str, entry: EntryView, tone: Tone) -> list[Toned]:
    return [(f'{verb}: "{entry.note}" ({signature_of(entry)})', tone), *particulars(look_of(entry))]
