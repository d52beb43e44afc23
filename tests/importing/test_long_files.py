"""Files that are long enough to be sorted on disk, and to be inserted by another thread."""

import pytest

from tests.importing.forms import write
from tests.support.table import soldier
from xpledger.importing import spool
from xpledger.store.backends.sqlite_inserts import Inserts
from xpledger.writing import batch

LONG = "Session,Character,XP,Note"


@pytest.fixture
def long_log(monkeypatch):
    """Three pages, each of them enough for the other thread."""
    monkeypatch.setattr(batch, "_PAGE", 4_100)
    return write(LONG, *(f"{n // 1000 + 1},{'Ana' if n % 3 else 'Zoë'},2," for n in range(12_300)))


def test_a_long_import_is_whole_and_sound(party, long_log, both):
    party.import_(long_log)
    assert (both(), party.verify().entries) == ((16_400, 8_200), 12_316)
    assert party.import_(long_log).count == 0


@pytest.mark.parametrize("pages", [40, 150, 250])
def test_a_disk_that_fills_during_a_long_import_leaves_nothing(party, long_log, refused, pages):
    settings = party._store.db.settings
    settings.append(f"max_page_count={pages}")
    assert refused(long_log).code == "disk"
    settings.pop()
    assert party.verify().entries == 3


def test_an_import_that_is_interrupted_while_rows_go_in_leaves_nothing(
    party, long_log, monkeypatch, both
):
    add = Inserts.add

    def interrupted(self, table, *rest):
        add(self, table, *rest)
        if table == "stored_events":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Inserts, "add", interrupted)
        with pytest.raises(KeyboardInterrupt):
            party.import_(long_log)
    party.award(1, "ana")
    assert (both(), party.verify().entries) == ((1, 0), 4)


def test_a_log_that_runs_upwards_keeps_each_line_in_order_across_pages(party, monkeypatch):
    for name, size in (("_PAGE", 3), ("_SORTED_AT_ONCE", 5), ("_BYTES_IN_MEMORY", 1)):
        monkeypatch.setattr(spool, name, size)
    rows = [f"{n // 2 + 1},Ana,5,5,night {n}" for n in range(12)]
    outcome = party.import_(write("Session,Character,Earned,Spent,Note", *reversed(rows)))
    told = [(each.kind, each.note) for each in outcome.entries if each.note]
    assert told == [(kind, f"night {n}") for n in range(12) for kind in ("xp-awarded", "xp-spent")]


def test_the_party_s_awards_are_read_once_for_a_whole_roster(ledger, monkeypatch):
    soldier(ledger)
    ledger.import_(write(LONG, "1,All,5,Raid"))
    reads, placed = [], ledger._store.placed
    monkeypatch.setattr(ledger._store, "placed", lambda *a, **k: reads.append(a) or placed(*a, **k))
    roster = write("Name,PSA", *(f"Recruit {n},Military" for n in range(20)), name="roster.csv")
    notices = ledger.import_(roster).notices
    assert (sum("got nothing" in each for each in notices), len(reads)) == (20, 1)


def test_like_rows_are_decided_for_each_buyer(ledger):
    buyers = {"Ana": "military", "Bo": "biosocial", "Cy": "military", "Di": "military"}
    for name, psa in buyers.items():
        skills = {"melee": 2 if name == "Cy" else 1, "medical": 1}
        ledger.character_add(name, psa=psa, skills=skills, opening=True)
    log = write("Session,Character,XP,Skill", *(f"1,{name},-6,Melee Weapons" for name in buyers))

    outcome = ledger.import_(log, as_is=True, dry_run=True)
    ana, bo, cy, di = [(each.summary, each.working) for each in outcome.entries[1:]]
    assert (ana == di, len({ana, bo, cy})) == (True, 3)
