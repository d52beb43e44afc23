"""Whatever a command takes can be amended, and whatever can be recorded can be backdated."""

import pytest

from tests.law.trial import assert_alike
from tests.support.downtime import broken, patched, technician
from tests.support.refusals import call, error
from tests.support.table import number, soldier
from xpledger import Ledger, operations

#: A command, the arguments that are right, and for each slip what was typed and how it is amended.
ANA, CAR = {"name": "Ana"}, {"owner": "Kat", "item": "Car"}
COMMANDS = {
    "award": (
        {"xp": 6, "party": True, "except_": ["Bo"]},
        ({"xp": 5}, {"xp": 6, "batch": True}),
        ({"except_": []}, {"except_": ["Bo"]}),
        ({"except_": ["Kat"]}, {"party": True, "except_": ["Bo"]}),
        ({"party": False, "except_": [], "names": ["Bo"]}, {"party": True, "except_": ["Bo"]}),
        ({"in_": "credits"}, {"in_": "xp", "batch": True}),
        ({"xp": 12, "split": True, "except_": []}, {"xp": 12, "split": True, "except_": ["Bo"]}),
    ),
    "spend": ({"xp": 6, **ANA}, ({"xp": 5}, {"xp": 6}), ({"name": "Kat"}, {"character": "Ana"})),
    "refund": ({"amount": 1, **ANA}, ({"amount": 2}, {"amount": 1})),
    "deduct": (
        {"xp": 3, **ANA},
        ({"xp": 2}, {"xp": 3}),
        ({"in_": "credits"}, {"in_": "xp"}),
        ({"name": "Kat"}, {"character": "Ana"}),
    ),
    "credits_add": ({"amount": 9, "names": ["Ana"]}, ({"amount": 5}, {"credits": 9})),
    "credits_spend": ({"amount": 9, "names": ["Ana"]}, ({"amount": 5}, {"amount": 9})),
    "credits_give": (
        {"amount": 9, "giver": "Ana", "receiver": "Kat"},
        ({"receiver": "Bo"}, {"receiver": "Kat"}),
        ({"giver": "Bo"}, {"character": "Ana"}),
    ),
    "give": (
        {"amount": 9, "giver": "Ana", "receiver": "Kat"},
        ({"amount": 5, "receiver": "Bo"}, {"amount": 9, "receiver": "Kat"}),
        ({"in_": "credits"}, {"in_": "xp"}),
        ({"giver": "Bo"}, {"character": "Ana"}),
    ),
    "account_add": (
        {"name": "Bank"},
        ({"name": "Bunk", "player": "Jo"}, {"name": "Bank", "player": ""}),
    ),
    "game_add": (
        {"title": "Docks", "names": ["Ana", "Kat"], "reward": ["3"], "extra": ["Bo=5 credits"]},
        ({"reward": ["2", "9 credits"]}, {"reward": ["3"]}),
        ({"extra": ["Ana=1"]}, {"extra": ["Bo=5 credits"]}),
        (
            {"names": ["Ana", "Bo"], "extra": []},
            {"add": "Kat", "except_": "Bo", "extra": "Bo=5 cr"},
        ),
        ({"names": ["Bo", "Kat"], "extra": []}, {"character": "Ana", "extra": "Bo=5 cr"}),
    ),
    "exchange": (
        {**ANA, "amount": 2, "in_": "xp", "gets": 9, "gets_in": "credits"},
        ({"gets": 5}, {"gets": 9}),
        ({"in_": "credits", "gets_in": "xp"}, {"in_": "xp", "gets_in": "credits"}),
    ),
    "buy": (
        {**ANA, "skill": "beam"},
        ({"skill": "medical"}, {"skill": "beam"}),
        ({"paid": 1, "ruling": "A slip"}, {"paid": 6}),
        ({"to": 3, "ruling": "A slip"}, {"to": 2}),
    ),
    "basket": ({**ANA, "levels": ["beam", "medical"], "points": {"STR": 1}},),
    "raise_": ({**ANA, "ability": "STR", "points": 2}, ({"points": 1}, {"points": 2})),
    "grant": ({**ANA, "skill_or_ability": "beam", "to": 3}, ({"to": 2}, {"to": 3})),
    "discount": (
        {**ANA, "skill": "beam", "less": 1},
        ({"less": None, "percent": 50}, {"less": 1}),
        ({"skill": "melee"}, {"skill": "beam"}),
    ),
    "lower": ({"name": "Bo", "skill": "beam", "to": 1}, ({"to": 0}, {"to": 1})),
    "character_add": (
        {
            "name": "Cy",
            "psa": "bio",
            "skills": {"medical": 2},
            "race": "Vrusk",
            "experienced": True,
        },
        ({"name": "Sy"}, {"name": "Cy"}),
        ({"psa": "tech"}, {"psa": "bio"}),
        ({"skills": {"medical": 3}}, {"skill": "medical=2"}),
        ({"race": "Yazirian"}, {"race": "Vrusk"}),
        ({"player": "Sam", "credits": 5}, {"player": "", "credits": 0}),
        ({"experienced": False, "opening": True}, {"experienced": True}),
    ),
    "character_rename": ({**ANA, "new": "Anna"}, ({"new": "Ann"}, {"name": "Anna"})),
    "character_retire": (ANA, ({"name": "Bo"}, {"character": "Ana"})),
    "character_favour": (
        {**ANA, "add": ["medical"]},
        ({"add": ["computer"]}, {"add": ["medical"]}),
    ),
    "character_set": ({**ANA, "player": "Sam"}, ({"player": "Jo"}, {"player": "Sam"})),
    "rules_adopt": (
        {"settings": {"levels.top": 5}},
        ({"settings": {"breakdown.first": 5}}, {"settings": {"levels.top": 5}}),
    ),
    "advance": (
        {"duration": "21h"},
        ({"duration": "9d"}, {"takes": "21h"}),
        ({"duration": "1h"}, {"takes": "21h"}),
    ),
    "train_start": (
        {**ANA, "skill": "beam", "method": "teacher", "teacher": "Bo", "fee": 20},
        (
            {"method": "hypno", "teacher": None, "fee": None},
            {"method": "teacher", "teacher": "Bo", "fee": 20},
        ),
        (
            {"method": "practice", "teacher": None, "takes": "1d"},
            {"method": "teacher", "teacher": "Bo"},
        ),
        ({"teacher": None, "teacher_level": 5}, {"teacher": "Bo"}),
        ({"fee": 30}, {"fee": 20}),
        ({"paid": 1, "ruling": "A slip"}, {"paid": 6}),
    ),
    "train_cancel": ({"name": "Kat"}, ({"name": "Bo"}, {"character": "Kat"})),
    "train_finish": ({"name": "Kat", "ruling": "Quick"},),
    "item_add": (
        {"owner": "Ana", "item": "Servo", "kind": "robot", "level": 2, "for_": "beam"},
        ({"item": "Serve", "kind": "gear"}, {"item": "Servo", "kind": "robot"}),
        ({"level": 1, "for_": "melee"}, {"level": 2, "for_": "beam"}),
    ),
    "item_give": (
        {**CAR, "receiver": "Ana"},
        ({"receiver": "Bo"}, {"receiver": "Ana"}),
        ({"item": "Van"}, {"item": "Car"}),
    ),
    "item_remove": (CAR, ({"item": "Van"}, {"item": "Car"})),
    "breakdown": (
        {**CAR, "item": "Van", "severity": "total"},
        ({"severity": "minor"}, {"severity": "total"}),
    ),
    "repair": (
        {**CAR, "field": True, "roll": 19, "time_roll": 4, "severity": "minor", "fee": 5},
        ({"roll": 91}, {"roll": 19}),
        ({"time_roll": 9}, {"time_roll": 4}),
        ({"severity": "total"}, {"severity": "minor"}),
        ({"fee": 50}, {"fee": 5}),
        ({"field": False}, {"field": True, "roll": 19}),
        ({"mechanic": "Bo"}, {"mechanic": "Kat"}),
        ({"mechanic": "Bo"}, {"mechanic": ""}),
    ),
    "table_seat": ({"table": "Red", "names": ["Ana"]},),
}
SLIPS = [(name, *slip) for name, (_, *slips) in COMMANDS.items() for slip in slips]


@pytest.fixture(scope="module")
def opening(tmp_path_factory):
    """A campaign in its first game session, where each of the commands has something to act on."""
    path = tmp_path_factory.mktemp("opening") / "campaign.xpl"
    with Ledger.init(path, "Test", by="referee") as ledger:
        soldier(ledger, xp=40, credits=300, abilities={"STR": 40})
        technician(ledger, credits=300)
        skills = {"beam": 3, "technician": 1}
        ledger.character_add("Bo", psa="military", skills=skills, credits=300, opening=True)
        ledger.session_start(date="2026-03-14")
        ledger.award(30, "Kat", "Bo")
        ledger.spend(2, "Ana")
        for name in ("Kat", "Bo"):
            ledger.train_start(name, "melee", method="practice", takes="3d")
        patched(ledger, item="Van")
        broken(ledger)
        ledger.advance("1h")
    return path.read_bytes()


@pytest.fixture
def twins(opening, tmp_path):
    paths = [tmp_path / "corrected.xpl", tmp_path / "typed right.xpl"]
    for path in paths:
        path.write_bytes(opening)
    corrected, right = (Ledger.open(path, dice=lambda sides: min(35, sides)) for path in paths)
    with corrected, right:
        yield corrected, right
        assert corrected.audit().findings == corrected.verify().problems == []


def play_on(ledger):
    """Gives the number of the first entry."""
    first = number(ledger.advance("2d"))
    ledger.session_start(date="2026-03-21")
    ledger.advance("3d")
    return first


@pytest.mark.parametrize(("command", "wrong", "amendment"), SLIPS)
def test_an_option_is_amended(twins, command, wrong, amendment):
    (corrected, right), arguments = twins, COMMANDS[command][0]
    call(right, command, **arguments)
    entry = number(call(corrected, command, **arguments | wrong))
    for ledger in twins:
        play_on(ledger)
    corrected.amend(entry, **amendment)
    assert_alike(corrected, right)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_is_backdated(twins, command):
    (corrected, right), arguments = twins, COMMANDS[command][0]
    call(right, command, **arguments)
    play_on(right)
    call(corrected, command, **arguments, before=play_on(corrected))
    assert_alike(corrected, right)


def test_every_command_that_can_be_backdated_is_tried():
    backdated = {name for name, each in operations().items() if "before" in each.parameters}
    assert backdated == {*COMMANDS, "amend", "session_start", "rules_update"}


def test_the_last_level_of_a_purchase_is_amended_again_and_again(new_ledger):
    ledger = new_ledger(rules="per-level")
    ledger.character_add("Tam")
    ledger.award(99, "Tam")
    purchase = number(ledger.buy("Tam", "martial"))
    for to, count in (4, 4), (2, 2), (3, 3):
        assert ledger.amend(purchase, to=to).count == count
        assert ledger.sheet("Tam").skills == {"Martial Arts": to}
    assert error(ledger.amend, purchase, to=3).code == "nothing-to-do"


def test_the_sum_paid_for_unpriced_levels_is_amended_as_one(new_ledger):
    ledger = new_ledger(rules="plain")
    ledger.character_add("Tam")
    ledger.award(99, "Tam")
    ledger.amend(number(ledger.buy("Tam", "Luck", to=3, paid=1)), paid=5, batch=True)
    assert ledger.sheet("Tam").xp.spent == 5
    ledger.amend(4, to=2)
    sheet = ledger.sheet("Tam")
    assert (sheet.skills, sheet.xp.spent) == ({"Luck": 2}, 5)


def test_plain_spending_on_an_unpriced_trait_keeps_its_sum_even_if_repriced(new_ledger):
    ledger = new_ledger(rules="plain")
    ledger.character_add("Tam")
    ledger.award(99, "Tam")
    ledger.amend(number(ledger.spend(7, "Tam")), skill="Luck", reprice=True)
    sheet = ledger.sheet("Tam")
    assert (sheet.skills, sheet.xp.spent) == ({"Luck": 1}, 7)


def test_a_cascade_leaves_no_free_level_of_a_purchase_that_was_not_paid_for(new_ledger):
    ledger = new_ledger(rules="plain")
    ledger.character_add("Tam")
    award = number(ledger.award(9, "Tam"))
    ledger.buy("Tam", "Luck", to=3, paid=9)
    ledger.void(award, reprice=True, cascade=True)
    assert ledger.sheet("Tam").skills == {}


def test_an_award_is_amended_to_other_tables(ledger):
    for name, table in ("Ana", "Red"), ("Bo", "Blue"), ("Cy", "Green"):
        soldier(ledger, name)
        seat = number(ledger.table_seat(table, name))
    ledger.amend(seat, table="Gold")
    ledger.amend(number(ledger.award(5, table="Red")), table=["Blue", "Gold"])
    assert [sheet.xp.earned for sheet in ledger.character_list()] == [0, 5, 5]


def test_an_advance_is_amended_to_stop_at_a_breakdown(ledger):
    technician(ledger)
    patched(ledger)
    ledger.amend(number(ledger.advance("9d", rolls=[99, 1])), stop_at_breakdown=True)
    assert ledger.status().clock.reading == "day 3, 01:00"


def test_a_game_sessions_day_of_play_and_number_are_amended(ledger):
    soldier(ledger)
    start = number(ledger.session_start())
    ledger.award(5, "Ana")
    assert ledger.session_list()[1].played == "2026-03-14"
    ledger.amend(start, date="2026-03-07", number=12)
    assert [(s.number, s.played) for s in ledger.session_list()[1:]] == [(12, "2026-03-07")]
    assert [e.kind for e in ledger.log(from_=12, to=12).entries] == [
        "session-started",
        "xp-awarded",
    ]
