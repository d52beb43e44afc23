"""Builders for training and repairs."""

from tests.support.table import number


def technician(ledger, name="Kat", **options):
    """Technician 1 and Computer 1, and so a 50% chance to repair a machine or a computer."""
    options = {"psa": "technological", "skills": ["technician", "computer"], **options}
    return number(ledger.character_add(name, **options))


def broken(ledger, owner="Kat", item="Car", severity="major", kind="machine", **options):
    """Adds an item and breaks it. Gives the number of the breakdown."""
    ledger.item_add(owner, item, kind=kind, **options)
    return number(ledger.breakdown(owner, item, severity=severity))


def patched(ledger, owner="Kat", item="Car", **options):
    """Adds an item, breaks it and begins a field repair of one hour. Gives the repair's number."""
    broken(ledger, owner, item)
    return number(ledger.repair(owner, item, field=True, **{"roll": 1, "time_roll": 1} | options))


def hypno(ledger, name="Ana", skill="beam"):
    """100 hours and 100 Cr. Gives the number of the start."""
    return number(ledger.train_start(name, skill, method="hypno"))


def item(ledger, owner="Kat", name="Car", **viewpoint):
    return ledger.sheet(owner, **viewpoint).items[name]


def kinds(outcome):
    return [entry.kind for entry in outcome.entries]


def timetable(outcome):
    return [(entry.clock.minutes, entry.kind) for entry in outcome.entries]
