from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.refusals import error, refusal
from tests.support.stores import both_stores  # noqa: F401
from tests.support.table import number, soldier
from xpledger import InputError, Ledger


@pytest.fixture
def club(ledger):
    soldier(ledger, xp=30, credits=150, abilities={"STR": 40}, player="Sam")
    return ledger


def statuses(ledger, **options):
    return [each.status for each in ledger.request_list(all=True, **options)]


@pytest.mark.parametrize(
    ("command", "arguments", "options", "kind", "xp"),
    [
        ("buy", ("ana", "beam"), {}, "skill-purchased", 6),
        ("raise", ("ana", "STR", 3), {}, "ability-raised", 3),
        ("spend", (2, "ana"), {}, "xp-spent", 2),
        ("train", ("ana", "beam"), {"method": "hypno"}, "training-started", 6),
        (
            "train",
            ("ana", "beam"),
            {"method": "practice", "takes": "2d", "fee": 5},
            "training-started",
            6,
        ),
    ],
)
def test_approval_runs_the_real_command_in_one_batch(club, command, arguments, options, kind, xp):
    asked = number(getattr(club, f"request_{command}")(*arguments, **options, by="Sam", note="Why"))
    assert (club.sheet("ana").xp.requested, club.sheet("ana").xp.available) == (xp, 30)
    assert [each.entry for each in club.status().requests] == [asked]
    answer, made = club.request_approve(asked).entries
    assert (answer.kind, made.kind, made.note) == ("request-approved", kind, "Why")
    assert (club.sheet("ana").xp.requested, club.sheet("ana").xp.available) == (0, 30 - xp)
    (listed,) = club.request_list(all=True)
    assert (listed.asked.by, listed.answer.by, listed.status) == ("Sam", "referee", "approved")


def test_a_request_is_checked_as_if_the_earlier_ones_were_granted(club):
    first, second, third = (number(club.request_buy("ana", "beam")) for _ in range(3))
    assert [(each.xp, each.obstacle) for each in club.request_list()] == [
        (6, None),
        (9, None),
        (12, None),
    ]
    assert refusal(club.request_spend, 4, "ana").code == "overspent"
    assert error(club.request_approve, second).code == "changed"
    club.request_approve(second, first)
    club.request_decline(third, "No")
    assert club.sheet("ana").skills["Beam Weapons"] == 3
    assert statuses(club) == ["approved", "approved", "declined"]


@pytest.mark.parametrize(
    ("meanwhile", "why", "code"),
    [
        (lambda club: club.void(3), "needs 6 XP and has 0", "overspent"),
        (lambda club: club.buy("ana", "beam"), "would buy Beam Weapons 3", "changed"),
        (lambda club: club.amend(2, psa="tech", ruling="Odd"), "for 12 XP", "changed"),
        (lambda club: club.character_retire("ana"), "has retired", "retired"),
    ],
)
def test_one_that_can_no_longer_be_granted_blocks_nothing_and_says_why(club, meanwhile, why, code):
    asked = number(club.request_buy("ana", "beam", by="Sam"))
    meanwhile(club)
    assert why in club.request_list()[0].obstacle
    assert club.audit().findings == []
    assert (error if code == "changed" else refusal)(club.request_approve, asked).code == code


def test_a_request_is_no_part_of_the_story(club):
    asked = number(club.request_buy("ana", "beam"))
    told = [*club.log().entries, *(e for chapter in club.replay() for e in chapter.entries)]
    assert asked not in [
        *(e.number for e in told),
        *(line.entry for line in club.statement("ana").lines()),
    ]
    assert list(club.log(all=True).entries)[-1].number == asked
    club.void(2, cascade=True)
    assert (club.request_list(), club.audit().findings) == ([], [])


@pytest.mark.parametrize("later", [False, True])
def test_undoing_an_approval_opens_the_request_again(club, later):
    asked = number(club.request_buy("ana", "beam", by="Sam"))
    approved = number(club.request_approve(asked))
    assert error(club.request_approve, asked).code == "nothing-to-do"
    if later:
        club.award(1, "ana")
    club.undo(approved)
    assert (statuses(club), club.sheet("ana").xp.spent) == (["waiting"], 0)
    assert statuses(club, as_recorded=approved) == ["approved"]


def test_undo_and_redo_pass_over_other_peoples_requests_and_disputes(club):
    club.award(1, "ana")
    club.award(2, "ana")
    club.request_buy("ana", "beam", by="Sam")
    club.undo()
    club.dispute_open(3, "More", by="Sam")
    club.undo()
    assert club.sheet("ana").xp.earned == 30
    club.request_withdraw(number(club.request_spend(1, "ana", by="Sam")), by="Sam")
    club.redo()
    club.redo()
    assert club.sheet("ana").xp.earned == 33
    assert (statuses(club), len(club.status().disputes)) == (["waiting", "withdrawn"], 1)


def test_a_forced_undo_passes_over_nothing(club):
    club.request_buy("ana", "beam", by="Sam")
    club.undo(force=True)
    assert (statuses(club), club.sheet("ana").xp.earned) == ([], 30)


@pytest.mark.parametrize("take_back", [Ledger.undo, lambda club: club.void(4)])
def test_a_request_outlives_the_game_session_in_which_it_was_made(club, take_back):
    club.session_start()
    asked = number(club.request_buy("ana", "beam", by="Sam"))
    club.dispute_open(3, "More", by="Sam")
    take_back(club)
    assert [each.entry for each in club.request_list()] == [asked]
    club.request_approve(asked)
    club.dispute_settle(3, "No")
    assert (statuses(club), club.status().disputes, club.audit().findings) == (["approved"], [], [])


def test_the_rules_can_approve_all_but_a_request_with_terms_of_its_own(club):
    club.rules_adopt(settings={"requests.auto_approve": True})
    club.request_buy("ana", "beam", by="Sam")
    club.request_buy("ana", "melee", paid=6, by="Sam")
    club.request_buy("ana", "melee", by="Sam")  # It rests on the one before, which waits.
    club.request_train("ana", "thrown", method="teacher", teacher_level=6, by="Sam")
    club.request_spend(1, "ana", by="Sam")
    assert statuses(club) == ["approved", "waiting", "waiting", "waiting", "approved"]
    assert "by the rules" in club.request_list(all=True)[0].answer.summary


def test_one_person_can_have_twenty_waiting(club):
    asked = [number(club.request_spend(1, "ana", by="Sam")) for _ in range(20)]
    assert error(club.request_spend, 1, "ana", by="sam").code == "too-many"
    club.request_spend(1, "ana", by="Kim")
    club.request_withdraw(asked[0], by="Sam")
    assert club.request_spend(1, "ana", by="Sam").count == 1


def test_referees_who_approve_at_the_same_moment_make_one_purchase(club, location):
    asked = number(club.request_spend(5, "ana", by="Sam"))

    def approve(referee):
        with Ledger.open(location, by=referee) as own:
            try:
                return own.request_approve(asked).count
            except InputError:
                return 0

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(approve, "ABCDEF")) == [0, 0, 0, 0, 0, 2]
    assert club.sheet("ana").xp.spent == 5
