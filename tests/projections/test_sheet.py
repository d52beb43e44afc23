from msgspec.structs import astuple

from tests.support.table import number, soldier


def test_available_xp_is_earned_less_spent_less_held(ledger):
    soldier(ledger, xp=20, credits=100)
    ledger.spend(3, "ana")
    ledger.train_start("ana", "beam", method="hypno")
    sheet = ledger.sheet("ana")
    assert astuple(sheet.xp)[:4] == (20, 3, 6, 11)
    assert (sheet.training.level, sheet.training.ends.reading) == (2, "day 6, 00:00")
    assert sheet.skills["Beam Weapons"] == 1


def test_a_sheet_has_the_chances_of_every_skill_that_is_known(ledger):
    soldier(ledger, skills={"beam": 2, "demolitions": 3, "melee": 1}, opening=True)
    ledger.grant("ana", "STR", to=45)
    assert [astuple(each)[1:] for each in ledger.sheet("ana").chances] == [
        ("Hit", None, None, "needs a DEX score"),
        ("Set Charge", 60, None, None),
        ("Defuse Charge", 80, "setter", None),
        ("Hit", 33, None, None),
    ]


def test_abilities_come_in_the_order_of_the_rules(ledger):
    soldier(ledger, race="Vrusk", abilities={"LDR": 30, "DEX": 40, "STR": 50})
    assert list(ledger.sheet("ana").abilities) == ["STR", "DEX", "LDR", "Comprehension"]


def test_an_item_says_what_ends_when(ledger):
    soldier(ledger, skills=["beam", "technician"])
    steps = [
        lambda: ledger.item_add("ana", "Car"),
        lambda: ledger.breakdown("ana", "car", severity="major"),
        lambda: ledger.repair("ana", "car", field=True, roll=1, time_roll=3),
        lambda: ledger.advance("3h"),
        lambda: ledger.advance("1d", rolls=[99]),
    ]
    assert [step() and ledger.sheet("ana").items["Car"].condition for step in steps] == [
        "working",
        "broken (major)",
        "under repair until day 1, 03:00",
        "patched, 10% to fail on day 2, 03:00",
        "patched, 20% to fail on day 3, 03:00",
    ]


def test_a_past_sheet_says_which_moment_it_shows(ledger):
    soldier(ledger, xp=6)
    ledger.session_start()
    bought = number(ledger.buy("ana", "beam"))
    ledger.award(2, "ana", session=0)
    seen = [
        ledger.sheet("ana", **viewpoint)
        for viewpoint in ({"session": 0}, {"session": 0, "as_then": True}, {"entry": bought})
    ]
    assert [(sheet.xp.available, sheet.viewpoint) for sheet in seen] == [
        (8, "End of game session 0, as corrected"),
        (6, "End of game session 0, as recorded up to entry 3"),
        (2, "Just after entry 5, as corrected"),
    ]


def test_a_write_tells_only_what_changed_on_the_sheet(ledger):
    soldier(ledger, xp=7)
    [change] = ledger.buy("ana", "beam").changes
    assert {each.what: (each.before, each.after) for each in change.differences} == {
        "XP available": (7, 1),
        "XP spent": (0, 6),
        "Beam Weapons": (1, 2),
    }
