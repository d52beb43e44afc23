import pytest

from tests.support.downtime import broken, hypno, technician
from tests.support.refusals import error, findings
from tests.support.table import number, soldier


def earned(ledger, **viewpoint):
    return [sheet.xp.earned for sheet in ledger.character_list(**viewpoint)]


def test_an_amendment_keeps_the_originals_place(ledger):
    soldier(ledger, xp=6)
    purchase = number(ledger.buy("Ana", "beam"))
    ledger.session_start()
    amendment = number(ledger.amend(3, xp=8, note="A bonus"))
    rows = ledger.statement("Ana").rows
    assert [(row.entry, row.available) for row in rows] == [(amendment, 8), (purchase, 2)]
    shown = ledger.show(amendment)
    assert (shown.session, shown.amends, shown.note) == (0, 3, "A bonus")
    assert (ledger.show(3).status, ledger.show(3).summary) == ("amended", "Awarded 6 XP")


def test_a_second_amendment_builds_on_the_first(ledger):
    soldier(ledger, xp=5)
    soldier(ledger, "Bo")
    ledger.amend(2, credits=40)
    ledger.amend(2, skill="melee=thrown")
    sheet = ledger.sheet("Ana")
    assert (sheet.credits, list(sheet.skills)) == (40, ["Beam Weapons", "Thrown Weapons"])


def test_an_award_can_go_to_another_character_and_back(ledger):
    soldier(ledger)
    soldier(ledger, "Bo")
    award = number(ledger.award(5, "Ana"))
    ledger.amend(award, character="Bo")
    ledger.amend(award, xp=6)
    assert earned(ledger) == [0, 6]
    ledger.amend(award, character="Ana")
    assert earned(ledger) == [6, 0]
    ledger.void(award)
    assert earned(ledger) == [0, 0]


def test_an_award_that_moves_away_is_missed_by_what_it_paid_for(ledger):
    soldier(ledger, "Bo")
    soldier(ledger, xp=6)
    purchase = number(ledger.buy("Ana", "beam"))
    assert findings(ledger.amend, 4, character="Bo") == [(purchase, "overspent")]


def test_an_entry_cannot_go_to_a_character_who_came_later(ledger):
    soldier(ledger, xp=6)
    soldier(ledger, "Bo")
    assert findings(ledger.amend, 3, character="Bo", cascade=True) == [(3, "orphaned")]


@pytest.mark.parametrize(
    ("change", "who", "summary", "available"),
    [
        ({"skill": "medical"}, "Ana", "Bought Medical 1 for 10 XP", [20, 30]),
        ({"character": "Bo"}, "Bo", "Bought Beam Weapons 1 for 6 XP", [30, 24]),
        ({"character": "Bo", "skill": "medical"}, "Bo", "Bought Medical 2 for 10 XP", [30, 20]),
    ],
)
def test_another_skill_or_character_means_a_fresh_level_and_price(
    ledger, change, who, summary, available
):
    soldier(ledger)
    soldier(ledger, "Bo", psa="biosocial", skills=["medical", "melee"])
    ledger.award(30, party=True)
    purchase = number(ledger.buy("Ana", "beam"))
    amendment = ledger.amend(purchase, **change).entries[0]
    assert (amendment.character, amendment.summary) == (who, summary)
    assert [sheet.xp.available for sheet in ledger.character_list()] == available
    assert ledger.sheet("Ana").skills["Beam Weapons"] == 1


def test_another_price_needs_a_ruling(ledger):
    soldier(ledger, xp=6)
    purchase = number(ledger.buy("Ana", "beam"))
    assert findings(ledger.amend, purchase, paid=0) == [(purchase, "mispriced")]
    ledger.amend(purchase, paid=0, ruling="A gift")
    assert ledger.sheet("Ana").xp.available == 6


def test_the_points_of_an_ability_follow_the_xp_and_the_ability_can_change(ledger):
    soldier(ledger, xp=9, abilities={"STR": 40, "DEX": 50})
    raised = number(ledger.raise_("Ana", "STR", 2))
    ledger.amend(raised, xp=5)
    assert ledger.sheet("Ana").abilities == {"STR": 45, "DEX": 50}
    ledger.amend(raised, skill="dex")
    ledger.amend(number(ledger.grant("Ana", "STR", to=70)), skill="LOG")
    sheet = ledger.sheet("Ana")
    assert (sheet.abilities, sheet.xp.spent) == ({"STR": 40, "DEX": 55, "LOG": 70}, 5)


def test_fewer_credits_reach_the_fee_that_they_paid(ledger):
    soldier(ledger, xp=6)
    income = number(ledger.credits_add(150, "Ana"))
    start = hypno(ledger)
    assert findings(ledger.amend, income, credits=99) == [(start, "credits")]
    ledger.amend(income, credits=100)
    assert ledger.sheet("Ana").credits == 0


def test_the_whole_party_got_seven_but_not_one_whose_award_was_changed_already(ledger):
    for name in "Ana", "Bo", "Cy", "Di":
        soldier(ledger, name)
    ana, _, cy, di = (entry.number for entry in ledger.award(5, party=True).entries)
    ledger.award(5, "Bo")
    ledger.amend(cy, xp=2)
    ledger.void(di)
    ledger.amend(ana, xp=7, batch=True)
    assert earned(ledger) == [7, 12, 2, 0]
    ledger.amend(ana, xp=8, batch=True)
    assert earned(ledger) == [8, 13, 2, 0]


def test_a_whole_purchase_of_several_levels_can_change_its_skill(new_ledger):
    ledger = new_ledger(rules="per-level")
    ledger.character_add("Tam")
    ledger.item_add("Tam", "Sword", for_="melee")
    ledger.award(20, "Tam")
    ledger.amend(number(ledger.buy("Tam", "martial", to=3)), skill="melee", batch=True)
    sheet = ledger.sheet("Tam")
    assert (sheet.skills, sheet.xp.spent) == ({"Melee": 3}, 11)


def test_a_party_award_can_move_to_another_game_session(ledger):
    soldier(ledger)
    soldier(ledger, "Bo")
    ledger.session_start()
    ledger.session_start()
    ledger.amend(number(ledger.award(5, party=True)), session=1, batch=True)
    assert (earned(ledger, session=0), earned(ledger, session=1)) == ([0, 0], [5, 5])


def test_a_misdated_award_once_moved_no_longer_makes_past_play_look_illegal(ledger):
    soldier(ledger)
    ledger.session_start()
    ledger.session_start()
    purchase = number(ledger.buy("Ana", "beam", ruling="She says that she has it"))
    ledger.session_start()
    award = number(ledger.award(6, "Ana"))
    assert [finding.entry for finding in ledger.audit().ruled] == [purchase]
    for move in {"session": 1}, {"before": purchase}:
        ledger.amend(award, **move)
        audit = ledger.audit()
        assert (audit.findings, audit.ruled) == ([], [])
        assert [row.available for row in ledger.statement("Ana").rows] == [6, 0]


def test_an_award_cannot_move_past_what_it_paid_for(ledger):
    soldier(ledger, xp=6)
    purchase = number(ledger.buy("Ana", "beam"))
    ledger.session_start()
    assert findings(ledger.amend, 3, session=1) == [(purchase, "overspent")]


def test_a_timed_entry_takes_the_clock_reading_of_where_it_moves_to(ledger):
    soldier(ledger, xp=6, credits=100)
    advance = number(ledger.advance("1d"))
    ledger.session_start()
    start = hypno(ledger)
    ledger.amend(start, before=advance)
    assert ledger.sheet("Ana").training.ends.minutes == 6000
    assert ledger.sheet("Ana", session=0).xp.held == 6


def test_a_house_rule_can_be_dated_back(ledger):
    soldier(ledger, xp=30)
    purchase = number(ledger.buy("Ana", "medical"))
    adopted = number(ledger.rules_adopt(None, {"levels.outside_multiplier": 1}))
    assert findings(ledger.amend, adopted, before=purchase) == [(purchase, "mispriced")]
    ledger.amend(adopted, before=purchase, reprice=True)
    assert ledger.sheet("Ana").xp.spent == 5


@pytest.mark.parametrize(
    ("entry", "change", "code"),
    [
        (3, {}, "not-amendable"),
        (3, {"psa": "military"}, "not-amendable"),
        (1, {"session": 0}, "not-amendable"),
        (3, {"xp": 5}, "nothing-to-do"),
        (3, {"xp": 0}, "bad-amount"),
        (3, {"session": 1}, "unknown-session"),
        (3, {"before": 3}, "usage"),
        (3, {"before": 1}, "usage"),
        (3, {"before": 2, "session": 0}, "usage"),
        (3, {"character": "Nobody"}, "unknown-name"),
        (4, {"xp": 2}, "not-standing"),
        (5, {"xp": 2}, "is-correction"),
    ],
)
def test_an_amendment_that_makes_no_sense_is_refused(ledger, entry, change, code):
    soldier(ledger, xp=5)
    ledger.void(number(ledger.award(1, "Ana")))
    assert error(ledger.amend, entry, **change).code == code


def test_a_repair_can_cease_to_name_its_mechanic_and_its_severity(ledger):
    technician(ledger)
    breakdown = broken(ledger, severity="major")
    terms = {"field": False, "mechanic": "Kat", "severity": "minor", "roll": 1, "time_roll": 2}
    repair = number(ledger.repair("Kat", "Car", **terms))
    (unnamed,) = ledger.amend(repair, mechanic="", severity="").entries
    assert unnamed.summary.startswith("Shop repair of Car (major) succeeds")
    assert error(ledger.amend, repair, severity="").code == "nothing-to-do"
    assert error(ledger.amend, breakdown, severity="").code == "unknown-name"


def test_a_severity_that_is_no_longer_named_follows_its_breakdown(ledger):
    technician(ledger)
    breakdown = broken(ledger, severity="major")
    repair = number(ledger.repair("Kat", "Car", field=False, severity="major", time_roll=2))
    ledger.amend(repair, severity="")
    assert "Car (total)" in ledger.amend(breakdown, severity="total").entries[-1].summary
