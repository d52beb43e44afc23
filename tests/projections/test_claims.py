import pytest

from tests.projections.planted import TABLES, measure
from tests.support.table import number, soldier


@pytest.fixture(autouse=True)
def ana(ledger):
    soldier(ledger, xp=1000, credits=500)


def slips(ledger, gap):
    """The explanations for a claim that is `gap` above what Ana has."""
    claim = ledger.statement("ana", claim=ledger.sheet("ana").xp.available + gap).claim
    assert claim.difference == gap
    return [(each.slip, each.entries) for each in claim.explanations]


def told(ledger, claim):
    return ledger.statement("ana", claim=claim).claim.explanations[0].message


def test_a_right_claim_and_a_baseless_one_are_both_called_so(ledger):
    assert "is right" in ledger.statement("ana", claim=1000).claim.verdict
    baseless = ledger.statement("ana", claim=1004).claim
    assert "4 more than the 1,000" in baseless.verdict
    assert ("Nothing" in baseless.verdict, baseless.explanations) == (True, [])


def test_a_price_was_not_doubled(ledger):
    medical, computer = (number(ledger.buy("ana", skill)) for skill in ("medical", "computer"))
    assert slips(ledger, 5) == [("no-doubling", [medical])]
    assert slips(ledger, 9) == [("no-doubling", [medical, computer])]
    assert "counted at 5 XP, without doubling" in told(ledger, 987)


def test_a_multiplier_of_3_is_not_called_doubling(ledger):
    ledger.rules_adopt(settings={"levels.outside_multiplier": 3})
    ledger.buy("ana", "medical")
    assert "5 XP, as inside the PSA" in told(ledger, 995)


def test_a_voided_award_is_still_counted(ledger):
    awards = [number(ledger.award(xp, "ana")) for xp in (7, 8, 9)]
    ledger.void(*awards)
    assert slips(ledger, 7) == [("void", awards[:1])]
    assert slips(ledger, 24) == [("void", awards)]


def test_an_undone_purchase_is_still_counted(ledger):
    bought = number(ledger.buy("ana", "beam"))
    ledger.undo()
    assert slips(ledger, -6) == [("void", [bought])]


def test_an_award_that_went_to_another_character_is_still_counted(ledger):
    soldier(ledger, "Bo")
    award = number(ledger.award(7, "ana"))
    ledger.amend(award, character="bo")
    assert slips(ledger, 7) == [("void", [award])]


def test_an_award_is_counted_as_it_was_before_an_amendment(ledger):
    amended = number(ledger.amend(3, xp=997))
    assert slips(ledger, 3) == [("amended", [3, amended])]
    ledger.undo()
    assert told(ledger, 997) == "Entry 4 is counted as +997 XP, but it is back at +1,000."


def test_held_xp_is_counted_as_available(ledger):
    started = number(ledger.train_start("ana", "beam", method="hypno"))
    assert slips(ledger, 6)[0] == ("held", [started])


def test_a_cancelled_course_cost_nothing_so_its_price_explains_nothing(ledger):
    advance = number(ledger.advance("2d"))
    started = number(ledger.train_start("ana", "medical", method="hypno"))
    assert slips(ledger, 5) == [("no-doubling", [started])]
    ledger.train_cancel("ana")
    ledger.amend(advance, takes="1d")
    assert slips(ledger, 5) == []
    assert "amended" not in dict(slips(ledger, -10))


def test_the_rules_price_is_counted_where_another_was_paid(ledger):
    bought = number(ledger.buy("ana", "beam", paid=2, ruling="A discount"))
    assert slips(ledger, -4) == [("price", [bought])]


def test_a_price_is_counted_by_the_rules_of_another_time(ledger):
    ledger.rules_adopt(settings={"areas.Military.price.rate": 5})
    bought = number(ledger.buy("ana", "beam"))
    assert slips(ledger, 4) == [("other-rules", [bought])]
    assert "at 6 XP, by the rules of entry 1, but it cost 10" in told(ledger, 994)


def test_an_entry_is_left_out_or_counted_twice(ledger):
    award, spent = number(ledger.award(7, "ana")), number(ledger.spend(3, "ana"))
    ledger.spend(1, "ana")
    assert slips(ledger, -7) == [("left-out", [award])]
    assert slips(ledger, 7) == [("counted-twice", [award])]
    assert slips(ledger, 3) == [("left-out", [spent])]
    assert slips(ledger, -3) == [("counted-twice", [spent])]
    assert slips(ledger, 4) == [("earned", [])]


def test_the_figure_is_from_an_earlier_game_session(ledger):
    ledger.session_start()
    ledger.award(7, "ana")
    ledger.award(2, "ana")
    assert slips(ledger, -9) == [("out-of-date", [])]
    assert "game session 0" in told(ledger, 1000)


def test_two_slips_are_offered_together_when_no_one_slip_fits(ledger):
    award = number(ledger.award(7, "ana"))
    ledger.void(award)
    bought = number(ledger.buy("ana", "medical"))
    assert slips(ledger, 12) == [("void+no-doubling", [award, bought])]


def test_two_slips_that_nothing_on_record_points_to_are_called_a_coincidence(ledger):
    for skill in ("medical", "computer", "robotics"):
        ledger.buy("ana", skill)
    claim = ledger.statement("ana", claim=ledger.sheet("ana").xp.available + 8).claim
    assert {each.coincidence for each in claim.explanations if len(each.entries) == 2} == {True}


def test_prices_from_before_a_character_joined_count_for_less_than_evidence(ledger):
    ledger.rules_adopt(settings={"areas.Military.price.rate": 5})
    soldier(ledger, "Bo", xp=100)
    for xp in (4, 5, 6):
        ledger.void(number(ledger.award(xp, "bo")))
    ledger.buy("bo", "beam")
    found = ledger.statement("bo", claim=94).claim.explanations
    assert [each.slip for each in found] == ["void", "first-rules"]


def nights(ledger, *amounts, **options):
    """A game session for each amount. Ana is left out of those that are below nothing."""
    missed = []
    for amount in amounts:
        ledger.session_start()
        away = ["ana"] * (amount < 0)
        awarded = number(ledger.award(abs(amount), party=True, except_=away, **options))
        missed += [awarded] * (amount < 0)
    return missed


def test_missed_nights_come_before_a_spending_that_happens_to_be_the_same(ledger):
    soldier(ledger, "Bo")
    spent = number(ledger.spend(18, "ana"))
    ledger.spend(1, "ana")
    missed = nights(ledger, -6, -7, -5)
    assert slips(ledger, 18) == [("missed-award", missed), ("left-out", [spent])]
    evidence, chance = ledger.statement("ana", claim=999).claim.explanations
    assert "18 XP on 3 nights that left out Ana: game sessions 1, 2 and 3" in evidence.message
    assert (evidence.coincidence, chance.coincidence) == (False, True)
    assert "coincidence" in chance.message


def test_any_number_of_the_missed_nights_is_found(ledger):
    soldier(ledger, "Bo")
    missed = nights(ledger, *(-(2**power) for power in range(14)))
    assert slips(ledger, sum(4**power for power in range(7))) == [("missed-award", missed[::2])]


@pytest.mark.parametrize("claim", [0, 1004, 1005, 5000])
def test_the_missed_nights_are_listed_whatever_is_found(ledger, claim):
    soldier(ledger, "Bo")
    (entry,) = nights(ledger, 4, -6)
    (night,) = ledger.statement("ana", claim=claim).claim.missed
    assert (night.session, night.amount, night.entries) == (2, 6, [entry])


def test_a_night_that_was_made_up_for_is_no_longer_missed(ledger):
    soldier(ledger, "Bo")
    (entry,) = nights(ledger, -6)
    ledger.award(6, "ana", before=entry, note="Was there after all")
    assert ledger.statement("ana", claim=0).claim.missed == []


def test_a_night_is_missed_though_the_others_were_awarded_one_by_one(ledger):
    for name in ("Bo", "Cy"):
        soldier(ledger, name)
    first, _ = (number(ledger.award(6, name, note="Mill")) for name in ("bo", "cy"))
    assert slips(ledger, 6) == [("missed-award", [first])]


def test_a_night_is_worth_what_most_got_though_one_award_was_amended(ledger):
    for name in ("Bo", "Cy", "Dee"):
        soldier(ledger, name)
    (first,) = nights(ledger, -6)
    ledger.amend(first, xp=2)
    (night,) = ledger.statement("ana", claim=0).claim.missed
    assert (night.amount, night.entries) == (6, [first + 1])


def test_a_game_is_missed_only_by_someone_who_is_listed_in_it(ledger):
    soldier(ledger, "Bo")
    ledger.game_add("Chase", "bo", reward=["7"])
    heist = ledger.game_add("Heist", "ana", "bo", reward=["3"]).entries
    assert ledger.statement("ana", claim=0).claim.missed == []
    assert slips(ledger, 7)[0][0] == "others-award"
    ledger.void(next(e.number for e in heist if (e.kind, e.character) == ("xp-awarded", "Ana")))
    assert [night.amount for night in ledger.statement("ana", claim=0).claim.missed] == [3]


def test_a_gap_in_an_imported_grid_is_a_missed_night(ledger, tmp_path):
    for name in ("Bo", "Cy"):
        soldier(ledger, name)
    (tmp_path / "log.csv").write_text("Session,Ana,Bo,Cy\n1,4,4,4\n2,,6,6\n3,5,5,5\n")
    ledger.import_(tmp_path / "log.csv")
    (night,) = ledger.statement("ana", claim=0).claim.missed
    assert (night.session, night.amount) == (2, 6)


def test_an_imported_award_to_the_party_is_missed_only_once(ledger, tmp_path):
    for name in ("Bo", "Cy"):
        soldier(ledger, name)
    (tmp_path / "log.csv").write_text("Session,Character,XP\n1,Party,6\n")
    ledger.void(
        next(e.number for e in ledger.import_(tmp_path / "log.csv").entries if e.character == "Ana")
    )
    assert [night.amount for night in ledger.statement("ana", claim=0).claim.missed] == [6]


def test_an_award_that_another_had_alone_is_evidence_but_no_missed_night(ledger):
    soldier(ledger, "Bo")
    (night,), alone = nights(ledger, -6), number(ledger.award(2, "bo"))
    assert slips(ledger, 2) == [("others-award", [alone])]
    assert slips(ledger, 8) == [("missed-award+others-award", [night, alone])]
    assert len(ledger.statement("ana", claim=0).claim.missed) == 1


def test_a_claim_can_keep_to_what_the_whole_party_got(ledger):
    for name in ("Bo", "Cy"):
        soldier(ledger, name)
    nights(ledger, -6)
    ledger.award(2, "bo")
    ledger.award(3, "bo", "cy")
    found = [ledger.statement("ana", claim=1000 + gap, party_only=True).claim for gap in (2, 3, 6)]
    assert [len(each.explanations) for each in found] == [0, 0, 1]
    assert [night.amount for night in found[0].missed] == [6]


def test_a_raised_price_is_found_among_many_changes_of_the_rules(ledger):
    for cap, rate in enumerate((4, 4, 4, 5, 5, 5, 5), 1000):
        ledger.rules_adopt(settings={"areas.Military.price.rate": rate, "awards.session_cap": cap})
    bought = [number(ledger.buy("ana", skill)) for skill in ("beam", "melee")]
    assert ("other-rules", bought[:1]) in slips(ledger, 2)
    assert slips(ledger, 8)[0] == ("other-rules", bought)


def test_planted_causes_come_first_or_nearly():
    counts = measure(TABLES["untidy, 60 to 180 XP a night"], seeds=range(2))
    total = counts["alone"] + counts["in pairs"]
    assert total["claims"] == 80
    assert total["first"] >= 0.8 * total["claims"]
    assert total["five"] >= 0.97 * total["claims"]
