"""Those who have retired, and those who join late."""

import pytest

from tests.support.downtime import broken, hypno, kinds, technician
from tests.support.refusals import findings, follow, refusal
from tests.support.table import number, soldier


@pytest.fixture
def party(ledger):
    """Zoë could teach Ana, and has a broken car."""
    skills, scores = {"beam": 3, "technician": 1}, {"STR": 40}
    ledger.character_add("Zoë", opening=True, skills=skills, abilities=scores, credits=200)
    soldier(ledger, xp=30, credits=100)
    ledger.award(30, "Zoë")
    broken(ledger, "Zoë")
    broken(ledger, "Ana", "Van")
    ledger.session_start()
    return ledger


@pytest.mark.parametrize(
    "command",
    [
        lambda ledger: (ledger.award, [5, "Zoë"], {}),
        lambda ledger: (ledger.buy, ["Zoë", "melee"], {}),
        lambda ledger: (ledger.raise_, ["Zoë", "STR", 1], {}),
        lambda ledger: (ledger.train_start, ["Zoë", "melee"], {"method": "hypno"}),
        lambda ledger: (
            ledger.train_start,
            ["Ana", "beam"],
            {"method": "teacher", "teacher": "Zoë"},
        ),
        lambda ledger: (ledger.repair, ["Zoë", "Car"], {"field": True}),
        lambda ledger: (ledger.repair, ["Ana", "Van"], {"field": True, "mechanic": "Zoë"}),
    ],
    ids=["award", "buy", "raise", "train", "teach", "repair", "repair for another"],
)
def test_the_retired_neither_earn_nor_learn_nor_help(party, command):
    method, arguments, options = command(party)
    retirement = number(party.character_retire("Zoë"))
    assert refusal(method, *arguments, **options).code == "retired"
    party.void(retirement)
    entry = number(method(*arguments, **options))
    assert findings(party.restore, retirement) == [(entry, "retired")]


def test_their_items_and_money_can_still_be_handed_over(party):
    party.character_retire("Zoë")
    party.item_give("Zoë", "Car", "Ana")
    party.credits_give(200, "Zoë", "Ana")
    sheet = party.sheet("Ana")
    assert (list(sheet.items), sheet.credits) == (["Car", "Van"], 300)


def test_their_own_courses_are_cancelled_and_their_pupils_go_on(party):
    hypno(party, "Zoë", "melee")
    party.train_start("Ana", "beam", method="teacher", teacher="Zoë")
    outcome = party.character_retire("Zoë")
    assert kinds(outcome) == ["character-retired", "training-cancelled"]
    party.advance("1mo")
    assert party.sheet("Ana").skills["Beam Weapons"] == 2
    assert (party.sheet("Zoë").xp.available, party.sheet("Zoë").training) == (30, None)
    party.void(number(outcome))
    assert party.sheet("Zoë", day=6).skills["Melee Weapons"] == 1


def test_a_backdated_retirement_cancels_a_course_that_had_finished(party):
    hypno(party, "Zoë", "melee")
    party.character_retire("Zoë", before=number(party.advance("9d")))
    sheet = party.sheet("Zoë")
    assert ("Melee Weapons" in sheet.skills, sheet.xp.available) == (False, 30)


def test_the_refusal_suggests_an_active_character_of_a_like_name(party):
    party.character_retire("Zoë")
    party.character_add("Zoë II", experienced=True)
    follow(party, refusal(party.award, 5, "zoe").suggestions[0])
    party.award(9, party=True, except_=["zoe"])
    assert [sheet.xp.earned for sheet in party.character_list()] == [39, 30, 5]


def test_a_late_joiner_has_levels_and_no_share_in_what_came_before(party):
    party.session_start()
    technician(party, experienced=True, skills={"technician": 4})
    party.award(4, party=True, session=1)
    sheet = party.sheet("Kat")
    assert (sheet.skills, sheet.xp.earned) == ({"Technician": 4}, 0)
