"""A correction reads only the characters that it can reach."""

import pytest

from tests.support.downtime import hypno, patched, technician
from tests.support.table import number, soldier
from xpledger.store import repository, store


@pytest.fixture
def entries(ledger):
    """Ana teaches Bo, Kat mends Cy's car, and Cy gives that to Dee. Eve has only XP."""
    for name in ("Ana", "Bo", "Cy", "Dee", "Eve", "Old"):
        soldier(ledger, name, xp=30, credits=100)
    technician(ledger)
    hypno(ledger, "Old")
    ledger.advance("5d")
    ledger.session_start()
    made = {
        "rules": number(ledger.rules_adopt(None, {"levels.outside_multiplier": 3})),
        "award": number(ledger.award(5, "Ana")),
        "level": number(ledger.grant("Ana", "beam", to=3)),
        "skill": number(ledger.grant("Kat", "technician", to=2)),
        "repair": patched(ledger, "Cy", mechanic="Kat", roll=55),
    }
    ledger.train_start("Bo", "beam", method="teacher", teacher="Ana")
    ledger.item_give("Cy", "Car", "Dee")
    made["advance"] = number(ledger.advance("2d", rolls=[99]))
    ledger.award(1, "Eve")
    return made


@pytest.fixture
def read(ledger, entries, monkeypatch):
    """Gives the names of those of whom any event or snapshot has been decoded."""
    names, streams = {sheet.id: sheet.name for sheet in ledger.character_list()}, set()

    def watched(decode):
        def watching(rows):
            events = decode(rows)
            streams.update(getattr(event, "originator_id", None) for event in events)
            return events

        return watching

    for module in (repository, store):
        monkeypatch.setattr(module, "decode", watched(module.decode))
    load = ledger._store.character
    monkeypatch.setattr(ledger._store, "character", lambda s: streams.add(s) or load(s))
    return lambda: " ".join(sorted(names[stream] for stream in streams & names.keys()))


@pytest.mark.parametrize(
    ("entry", "reached"),
    [
        ("award", "Ana"),
        ("level", "Ana Bo"),
        ("skill", "Cy Dee Kat"),
        ("repair", "Cy Dee"),
        ("advance", "Bo Dee"),
        ("rules", "Ana Bo Cy Dee Eve Kat"),
    ],
)
def test_a_void_reads_only_those_whom_it_can_reach(ledger, entries, read, entry, reached):
    ledger.void(entries[entry], reprice=True, cascade=True)
    assert read() == reached


def test_a_backdated_advance_reads_only_those_on_whom_time_acts(ledger, entries, read):
    ledger.advance("1d", before=entries["advance"])
    assert read() == "Bo Cy Dee"  # A check may have been rolled while the car was Cy's.
