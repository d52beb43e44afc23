"""What holds for every comparison, on seeded random campaigns and logs."""

import io
import random
from contextlib import suppress

import pytest

from xpledger import Ledger, XpledgerError, lines_joined, operation_named

NAMES = ("Ana", "Bo", "Cy")
NOTES = (None, None, "Ferry", "Mill", "Fair")
SEEDS = range(12)


def begin(new_ledger):
    ledger = new_ledger(rules="alpha-dawn")
    for name in NAMES:
        ledger.character_add(name, psa="military", skills=["beam", "melee"], credits=900)
    return ledger


def play(ledger, dice, steps, *, renumbering=False, spare=()):
    """Everyday entries and every sort of correction. Those that are refused are passed over."""
    for _ in range(steps):
        last, session = int(ledger.receipt().split("-")[1]), ledger.status().session
        name, other = dice.sample(NAMES, 2)
        xp, note, entry = dice.randint(1, 9), dice.choice(NOTES), dice.randint(5, max(last, 5))
        entry = 5 if entry in spare else entry
        past = dice.choice([{"session": dice.randint(0, session)}, {"before": entry}])
        follow = {"cascade": True, "reprice": dice.random() < 0.5}
        choices = [
            *[("session_start", {})] * 2,
            *[("award", {"xp": xp, "party": True, "except_": [name][: xp % 2], "note": note})] * 4,
            ("award", {"xp": xp, "names": [name], "note": note}),
            ("award", {"xp": xp, "names": [name], **past}),
            ("spend", {"xp": xp, "name": name, "note": note}),
            ("spend", {"xp": xp, "name": name, **past, **follow}),
            ("refund", {"amount": 1, "name": name}),
            ("buy", {"name": name, "skill": dice.choice(["beam", "thrown"])}),
            ("buy", {"name": name, "skill": dice.choice(["gyrojet", "projectile"]), "to": 2}),
            ("train_start", {"name": name, "skill": "melee", "method": "hypno"}),
            ("train_cancel", {"name": name}),
            ("advance", {"duration": "3d"}),
            ("credits_give", {"amount": xp, "giver": name, "receiver": other}),
            ("void", {"entries": [entry], **follow}),
            ("restore", {"entries": [entry], **follow}),
            ("amend", {"entry": entry, "xp": xp, **follow}),
            ("amend", {"entry": entry, "character": name, **follow}),
            ("amend", {"entry": entry, **past, **follow}),
            (
                "amend",
                {"entry": dice.randint(2, 4), "psa": "tech", "reprice": True, "cascade": True},
            ),
            ("undo", {}),
            ("undo", {"entry": entry, **follow}),
            ("redo", {}),
            *[("session_start", {"before": entry}), ("session_merge", {"session": session})]
            * renumbering,
        ]
        operation, arguments = dice.choice(choices)
        with suppress(XpledgerError):
            outcome = operation_named(operation).call(ledger, arguments)
            if any(change.differences[0].part == "name" for change in outcome.changes):
                ledger.redo() if operation == "undo" and not arguments else ledger.undo()


def take(ledger, suggestion):
    """The rows are taken in their order, so the balance may dip on the way."""
    arguments = suggestion.arguments | {"ruling": "Agreed"}
    operation_named(suggestion.operation).call(ledger, arguments)


def careless_log(ledger, dice):
    """Ana's statement as a player keeps it: with rows lost, invented, mistyped and reworded."""
    rows = []
    lines = ledger.statement("Ana").rows
    for line in dice.choice([lines, lines_joined(lines)]):
        session, amount, note = line.detail.session, line.change, line.detail.note or ""
        if line.detail.step:
            amount -= dice.choice([0, 1])
            rows.append((session, amount, line.detail.step.trait))
            continue
        if dice.random() < 0.15 and amount > 0:
            amount += dice.randint(1, 3)
        if dice.random() > 0.15 or line.detail.kind not in ("xp-awarded", "xp-spent"):
            rows.append((session, amount, dice.choice([note, note, "My words"])))
        if dice.random() < 0.15:
            rows.append((session, dice.choice([-2, 3, 5]), dice.choice(["", "Mill"])))
    rows.append((ledger.status().session, 40, "A gift"))
    has_sessions = dice.random() < 0.8
    lines = [("Session", "XP", "Note"), *rows]
    text = "".join(",".join(map(str, line[not has_sessions :])) + "\n" for line in lines)
    return text.encode(), sum(amount for _, amount, _ in rows)


def compared(ledger, log):
    file = io.BytesIO(log)
    file.name = "ana.csv"
    return ledger.compare("Ana", with_=file)


@pytest.mark.parametrize("seed", SEEDS)
def test_two_characters_rows_add_up_and_taking_them_makes_them_equal(new_ledger, seed):
    ledger = begin(new_ledger)
    play(ledger, random.Random(seed), 60, renumbering=True)
    found = ledger.compare("Ana", "Bo")
    gap = ledger.sheet("Bo").xp.earned - ledger.sheet("Ana").xp.earned
    assert sum(row.difference for row in found.rows) == found.difference == gap
    for row in found.rows:
        for suggestion in row.suggestions:
            take(ledger, suggestion)
    assert ledger.sheet("Bo").xp.earned == ledger.sheet("Ana").xp.earned
    assert not any(row.difference for row in ledger.compare("Ana", "Bo").rows)


@pytest.mark.parametrize("in_one_batch", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_logs_rows_add_up_and_taking_them_makes_the_two_agree(new_ledger, seed, in_one_batch):
    ledger, dice = begin(new_ledger), random.Random(seed)
    play(ledger, dice, 60, renumbering=True)
    log, total = careless_log(ledger, dice)
    found = compared(ledger, log)
    assert (found.ledger, found.theirs) == (ledger.sheet("Ana").xp.available, total)
    assert sum(row.difference for row in found.rows) == found.difference == total - found.ledger
    if in_one_batch:
        rows = found.disputed_rows()
        opened = ledger.dispute_open(text="My log", character="Ana", rows=rows).entries[0].number
        ledger.dispute_settle(opened, "All of it", take=range(1, len(rows) + 1), ruling="Agreed")
    else:
        for suggestion in filter(None, (row.suggestion for row in found.rows)):
            take(ledger, suggestion)
    assert ledger.sheet("Ana").xp.available == total
    assert {row.status for row in compared(ledger, log).rows} == {"same"}


@pytest.mark.parametrize("seed", SEEDS)
def test_two_copies_rows_add_up_and_taking_them_makes_the_balances_agree(
    new_ledger, seed, tmp_path, surroundings
):
    ledger, dice = begin(new_ledger), random.Random(seed)
    play(ledger, dice, 30)
    common = ledger.backup(tmp_path / "other.xpl").entries
    with Ledger.open(tmp_path / "other.xpl", **surroundings) as other:
        play(ledger, dice, 15, renumbering=True)
        play(other, dice, 15, renumbering=True)
        gaps = {
            (name, key): other.sheet(name).balances[key].available - balance.available
            for name in NAMES
            for key, balance in ledger.sheet(name).balances.items()
        }
    found = ledger.compare(with_=tmp_path / "other.xpl")
    rows = {
        (c.character, c.currency.key): sum(r.difference for r in c.rows) for c in found.characters
    }
    assert (found.common, dict.fromkeys(gaps, 0) | rows) == (common, gaps)
    # One entry may be in several rows, as a hand-over is, so compare again after each.
    for _ in range(2 * sum(len(each.rows) for each in found.characters)):
        if left := [row for each in found.characters for row in each.rows]:
            take(ledger, left[0].suggestion)
            found = ledger.compare(with_=tmp_path / "other.xpl")
    assert not any(each.difference for each in found.characters)


@pytest.mark.parametrize("seed", range(24))
def test_changes_account_for_the_gap_between_a_sheet_as_recorded_and_as_corrected(new_ledger, seed):
    ledger, dice = begin(new_ledger), random.Random(seed)
    play(ledger, dice, 30)
    # A mark that is never corrected, on a character of its own, and then an ordinary entry.
    mark, receipt = (
        ledger.character_add("Mark", opening=False, experienced=True).entries[0].number,
        ledger.receipt(),
    )
    ledger.character_add("Next", experienced=True)
    play(ledger, dice, 40, renumbering=seed % 2, spare=(mark, mark + 1))
    found = ledger.changes(since=receipt)
    assert ledger.verify([receipt]).changes == {receipt: len(found.changes)}
    assert all(change.entry > mark for change in found.changes)
    for name in NAMES:
        then, now = ledger.sheet(name, as_recorded=mark), ledger.sheet(name, entry=mark)
        own = ledger.changes(name, since=mark).changes
        assert own == [change for change in found.changes if change.character == name]
        for key, balance in now.balances.items():
            gap = balance.available - then.balances[key].available
            assert sum(change.differences.get(key, 0) for change in own) == gap


@pytest.mark.parametrize("seed", SEEDS)
def test_changes_account_for_the_gap_at_the_end_of_every_game_session(new_ledger, seed):
    ledger = begin(new_ledger)
    play(ledger, random.Random(seed), 70)
    for session in range(ledger.status().session + 1):
        for name in NAMES:
            then = ledger.sheet(name, session=session, as_then=True).xp.available
            now = ledger.sheet(name, session=session).xp.available
            assert ledger.changes(name, session=session).difference == now - then
