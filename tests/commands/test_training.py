import pytest

from tests.support.downtime import hypno, kinds
from tests.support.refusals import error, refusal
from tests.support.table import soldier
from xpledger.projections.sheet import Xp


def codes(command, *arguments, **options):
    return [finding.code for finding in refusal(command, *arguments, **options).findings]


@pytest.fixture
def pupil(ledger):
    soldier(ledger, xp=10, credits=150)
    return ledger


@pytest.fixture
def tam(new_ledger):
    ledger = new_ledger(rules="per-level")
    ledger.character_add("Tam", credits=1000)
    ledger.award(40, "Tam")
    return ledger


def test_hypno_training_holds_the_xp_takes_the_fee_and_lasts_100_hours(pupil):
    hypno(pupil)
    pupil.advance("99h59min")
    sheet = pupil.sheet("Ana")
    assert (sheet.xp, sheet.credits, sheet.skills["Beam Weapons"]) == (Xp(10, 0, 6, 4), 50, 1)
    assert (sheet.training.level, sheet.training.ends.reading) == (2, "day 6, 00:00")
    pupil.advance("1min")
    sheet = pupil.sheet("Ana")
    assert (sheet.xp, sheet.training, sheet.skills["Beam Weapons"]) == (Xp(10, 6, 0, 4), None, 2)


def test_held_xp_cannot_be_spent(pupil):
    hypno(pupil)
    assert "has 4 (6 more held for training): 2 short" in str(refusal(pupil.buy, "Ana", "melee"))


def test_a_course_needs_both_the_xp_and_the_fee(ledger):
    soldier(ledger, xp=5, credits=99)
    assert codes(ledger.train_start, "Ana", "beam", method="hypno") == ["overspent", "credits"]


def test_the_price_and_the_time_are_fixed_at_the_start(pupil):
    hypno(pupil, skill="medical")
    pupil.rules_adopt(None, {"levels.outside_multiplier": 3, "training.methods.hypno.takes": "9d"})
    pupil.advance("5d")
    assert pupil.sheet("Ana").xp == Xp(10, 10, 0, 0)
    assert pupil.audit().findings == []


@pytest.mark.parametrize(("refund", "credits"), [(False, 50), (True, 150)])
def test_cancelling_releases_the_xp_and_by_default_keeps_the_fee(pupil, refund, credits):
    pupil.rules_adopt(None, {"training.refund_fee": refund})
    hypno(pupil)
    pupil.train_cancel("Ana")
    assert kinds(pupil.advance("9d")) == ["clock-advanced"]
    sheet = pupil.sheet("Ana")
    assert (sheet.xp, sheet.credits) == (Xp(10, 0, 0, 10), credits)


def test_finishing_early_needs_a_ruling(pupil):
    hypno(pupil)
    assert codes(pupil.train_finish, "Ana") == ["training"]
    pupil.train_finish("Ana", ruling="A quick study")
    assert kinds(pupil.advance("9d")) == ["clock-advanced"]
    assert pupil.sheet("Ana").xp == Xp(10, 6, 0, 4)


def test_no_ruling_finishes_or_cancels_a_course_that_never_began(pupil):
    for command in pupil.train_finish, pupil.train_cancel:
        assert error(command, "Ana", ruling="Even so").code == "orphaned"


def test_one_course_at_a_time_and_its_skill_cannot_be_bought(pupil):
    pupil.award(30, "Ana")
    hypno(pupil)
    assert codes(pupil.train_start, "Ana", "melee", method="practice", takes="1d") == ["training"]
    assert codes(pupil.buy, "Ana", "beam") == ["training"]
    pupil.buy("Ana", "melee")
    pupil.train_start("Ana", "thrown", method="practice", takes="1d", ruling="Evening classes")
    assert [course.skill for course in pupil.sheet("Ana").courses] == [
        "Thrown Weapons",
        "Beam Weapons",
    ]


def test_a_course_covers_the_next_level_only_and_stops_at_the_top(pupil):
    pupil.award(99, "Ana")
    assert codes(pupil.train_start, "Ana", "beam", method="hypno", to=3) == ["level-skipped"]
    pupil.grant("Ana", "beam", to=6)
    assert codes(pupil.train_start, "Ana", "beam", method="hypno") == ["level-cap"]


@pytest.mark.parametrize("terms", [{"takes": "4d"}, {"fee": 0}])
def test_other_terms_than_the_rules_need_a_ruling(pupil, terms):
    assert codes(pupil.train_start, "Ana", "beam", method="hypno", **terms) == ["training"]
    assert (
        len(pupil.train_start("Ana", "beam", method="hypno", ruling="A deal", **terms).waived) == 1
    )


def test_the_rules_own_terms_in_other_words_need_none(pupil):
    pupil.train_start("Ana", "beam", method="hypno", takes="5 days", fee=100)
    assert pupil.sheet("Ana").training.ends.minutes == 6000


def test_practice_takes_what_the_referee_says(pupil):
    assert error(pupil.train_start, "Ana", "beam", method="practice").code == "missing-terms"
    pupil.train_start("Ana", "beam", method="practice", takes="2d4h", fee=20)
    sheet = pupil.sheet("Ana")
    assert (sheet.training.ends.reading, sheet.credits) == ("day 3, 04:00", 130)


@pytest.mark.parametrize(("counted_from", "needed"), [("current", 3), ("target", 4)])
def test_a_teacher_is_two_levels_above_the_pupil(pupil, counted_from, needed):
    pupil.rules_adopt(None, {"training.methods.teacher.teacher.counted_from": counted_from})
    soldier(pupil, "Master")
    pupil.grant("Master", "beam", to=needed - 1)
    for teacher in {"teacher": "Master"}, {"teacher_level": needed - 1}:
        assert codes(pupil.train_start, "Ana", "beam", method="teacher", **teacher) == ["teacher"]
    pupil.train_start("Ana", "beam", method="teacher", teacher_level=needed)
    assert pupil.sheet("Ana").training.ends.reading == "day 41, 00:00"


def test_a_teacher_may_have_several_pupils_and_is_not_paid_on_the_ledger(pupil):
    soldier(pupil, "Bo", xp=6, credits=30)
    soldier(pupil, "Master", skills={"beam": 3}, opening=True)
    for name in "Ana", "Bo":
        pupil.train_start(name, "beam", method="teacher", teacher="Master", fee=30)
    pupil.advance("1mo")
    sheets = [(s.skills["Beam Weapons"], s.credits) for s in pupil.character_list()]
    assert sheets == [(2, 120), (2, 0), (3, 0)]


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"method": "teacher"}, "teacher"),
        ({"method": "teacher", "teacher": "Ana"}, "teacher"),
        ({"method": "teacher", "teacher": "Bo", "teacher_level": 3}, "usage"),
        ({"method": "hypno", "teacher": "Bo"}, "usage"),
        ({"method": "osmosis"}, "unknown-name"),
        ({"method": "hypno", "to": 1}, "nothing-to-do"),
        ({"method": "practice", "takes": "0d"}, "bad-duration"),
        ({"method": "practice", "takes": "1d", "fee": -1}, "bad-amount"),
    ],
)
def test_a_course_that_makes_no_sense_is_refused(pupil, options, code):
    soldier(pupil, "Bo")
    assert error(pupil.train_start, "Ana", "beam", **options).code == code


def test_required_training_applies_from_its_adoption_on(pupil):
    pupil.buy("Ana", "thrown")
    pupil.rules_adopt(None, {"training.required": True})
    assert codes(pupil.buy, "Ana", "beam") == ["training"]
    assert pupil.audit().findings == []


def test_classes_teach_electronics_to_level_3_and_from_there_it_can_be_bought(tam):
    assert codes(tam.buy, "Tam", "electronics") == ["training"]
    tam.train_start("Tam", "electronics", method="classes", to=3, takes="1mo", fee=800)
    tam.advance("30d")
    assert (tam.sheet("Tam").xp.spent, tam.sheet("Tam").credits) == (16, 200)
    tam.buy("Tam", "electronics")
    assert tam.sheet("Tam").skills == {"Electronics": 4}


def test_the_message_that_asks_for_the_fee_of_classes_gives_the_usual_one(tam):
    missing = error(tam.train_start, "Tam", "electronics", method="classes", takes="1mo")
    assert "500 to 1500 Cr" in str(missing)


@pytest.mark.parametrize(
    ("skill", "options", "code"),
    [
        ("electronics", {"method": "classes", "to": 4, "fee": 500}, "training"),
        ("electronics", {"method": "practice"}, "training"),
        ("electronics", {"method": "teacher", "teacher_level": 9}, "teacher"),
        ("melee", {"method": "practice"}, "equipment"),
    ],
)
def test_each_method_has_its_limits_under_per_level_rules(tam, skill, options, code):
    assert codes(tam.train_start, "Tam", skill, takes="1mo", **options) == [code]
