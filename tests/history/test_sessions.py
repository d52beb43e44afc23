from pathlib import Path

import pytest

from tests.support.refusals import error, follow, offered, refusal
from tests.support.table import number, soldier
from xpledger.projections.chronicle import chronicle_of


@pytest.fixture
def played(ledger):
    """Two game sessions, with something of every sort after the award of 30 XP. Gives that."""
    soldier(ledger, credits=500)
    soldier(ledger, "Bo")
    ledger.session_start("One")
    ledger.award(1, "Ana")
    award = number(ledger.award(30, "Ana", note="Well", private_note="Luck", by="Deputy"))
    ledger.spend(4, "Bo", ruling="On credit")
    ledger.dispute_open(award, "More", by="Ana")
    ledger.item_add("Ana", "Rope")
    ledger.item_give("Ana", "Rope", "Bo")
    ledger.train_start("Ana", "beam", method="hypno")
    ledger.advance("10d")
    ledger.session_start("Three")
    ledger.dispute_settle(award, "No")
    ledger.advance("1d")
    ledger.award(2, "Ana")
    return award


def story(ledger):
    """All that the entries say, but for their numbers and game sessions."""
    return [
        (e.summary, e.character, e.by, e.recorded_at, e.clock, e.private_note, own_note(e))
        for e in ledger.log(limit=0, private=True).entries
        if e.kind != "session-started"
    ]


def own_note(entry):
    return entry.original_note if entry.amends else entry.note


def titles(ledger):
    return {each.number: each.title for each in ledger.session_list()[1:]}


def earned(ledger, session, **viewpoint):
    return ledger.sheet("Ana", session=session, **viewpoint).xp.earned


def test_a_forgotten_start_moves_the_rest_of_the_story_up(ledger, played):
    told = story(ledger)
    ledger.session_start("Two", before=played)
    assert titles(ledger) == {1: "One", 2: "Two", 3: "Three"}
    assert [earned(ledger, session) for session in (1, 2, 3)] == [1, 31, 33]
    assert story(ledger) == told
    assert ledger.award(1, "Bo").entries[0].session == 3


def test_a_merge_moves_the_rest_of_the_story_down(ledger, played):
    told = story(ledger)
    ledger.session_start("Two", before=played)
    ledger.session_merge(2)
    assert titles(ledger) == {1: "One", 2: "Three"}
    assert [earned(ledger, session) for session in (1, 2)] == [31, 33]
    assert story(ledger) == told


SHIFTS = pytest.mark.parametrize(
    "shift",
    [lambda led, n: led.session_start(before=n), lambda led, n: led.session_merge(1)],
    ids=["start", "merge"],
)


@SHIFTS
def test_one_undo_takes_a_shift_back(ledger, played, shift):
    told = list(ledger.log(limit=0).entries), ledger.dispute_list(), ledger.statement("Bo").xp
    shift(ledger, played)
    ledger.undo()
    assert told == (
        list(ledger.log(limit=0).entries),
        ledger.dispute_list(),
        ledger.statement("Bo").xp,
    )


@SHIFTS
def test_moved_disputes_and_rulings_keep_their_words_and_standing(ledger, played, shift):
    shift(ledger, played)
    [dispute] = ledger.dispute_list()
    assert (dispute.opened.by, dispute.opened.note, dispute.settled.note) == ("Ana", "More", "No")
    audit = ledger.audit()
    assert (audit.findings, [each.ruling for each in audit.ruled]) == ([], ["On credit"])
    remarks = [e for e in ledger.show(played).history if e.kind.startswith("dispute")]
    assert [(own_note(e), e.status) for e in remarks] == [("More", "standing"), ("No", "standing")]


def test_a_moved_ruling_can_still_be_voided(ledger, played):
    ruling = ledger.audit().ruled[0].ruling_entry
    ledger.session_start(before=played)
    ledger.void(ruling)
    assert [finding.code for finding in ledger.audit().findings] == ["overspent"]


def test_a_moved_dispute_is_settled_by_its_own_number(ledger, played):
    dispute = number(ledger.dispute_open(played, "Again"))
    ledger.session_start(before=played)
    ledger.dispute_settle(dispute, "Still no")
    assert [each.settled.note for each in ledger.dispute_list()] == ["No", "Still no"]


def test_as_then_still_ends_where_each_evening_ended(ledger, played):
    ledger.amend(played, xp=40)
    ledger.session_start(before=played)
    assert [earned(ledger, session, as_then=True) for session in (1, 2, 3)] == [1, 31, 43]


def test_as_then_takes_in_both_parts_of_a_merged_game_session(ledger, played):
    ledger.session_start()
    ledger.amend(played, xp=40)
    ledger.session_merge(2)
    assert [earned(ledger, session, as_then=True) for session in (1, 2)] == [33, 43]


@SHIFTS
def test_the_report_agrees_with_as_then(ledger, played, shift):
    ledger.amend(played, xp=40)
    shift(ledger, played)
    with ledger._view({}) as view:
        ana = chronicle_of(view, 0, False).members[0]
    then = [sheet.xp.earned for sheet in ana.sheets_then]
    assert then == [earned(ledger, session, as_then=True) for session in range(len(then))]


@pytest.mark.parametrize("undone", [False, True], ids=["voided", "undone"])
def test_a_void_entry_stays_void_and_is_restored_among_its_neighbours(ledger, undone):
    soldier(ledger)
    first, second = (number(ledger.award(xp, "Ana")) for xp in (1, 2))
    ledger.undo() if undone else ledger.void(second)
    ledger.award(4, "Ana")
    ledger.session_start(before=first)
    assert earned(ledger, 1) == 5
    ledger.restore(second)
    rows = ledger.statement("Ana").rows
    assert [(row.change, row.detail.session) for row in rows] == [(1, 1), (2, 1), (4, 1)]


def test_a_backdated_award_still_comes_before_what_it_paid_for_after_a_merge(ledger):
    soldier(ledger)
    ledger.session_start()
    ledger.session_start()
    ledger.spend(5, "Ana", ruling="For now")
    ledger.award(5, "Ana", session=1)
    ledger.session_merge(2)
    ledger.award(1, "Ana")
    assert [row.available for row in ledger.statement("Ana").rows] == [5, 0, 1]


def test_a_merge_joins_the_game_session_before_a_gap(ledger):
    soldier(ledger)
    ledger.session_start()
    ledger.session_start(number=12)
    ledger.award(5, "Ana")
    ledger.session_merge(12)
    assert (ledger.status().session, earned(ledger, 1)) == (1, 5)


def test_a_start_before_another_start_is_an_empty_game_session(ledger, played):
    ledger.session_start("Two", before=ledger.session_list()[2].entry)
    assert titles(ledger) == {1: "One", 2: "Two", 3: "Three"}
    assert [earned(ledger, session) for session in (1, 2, 3)] == [31, 31, 33]


def test_a_start_or_a_merge_that_makes_no_sense_is_refused(ledger, played):
    [finish] = [e for e in ledger.log(limit=0).entries if e.kind == "training-finished"]
    inside = error(ledger.session_start, before=finish.number)
    assert offered(inside) == [("session_start", {"before": finish.number - 1})]
    assert error(ledger.session_start, before=1).code == "usage"
    assert error(ledger.session_start, before=played, number=9).code == "usage"
    assert error(ledger.session_merge, 0).code == "nothing-to-do"
    assert error(ledger.session_merge, 3).code == "unknown-session"


@pytest.mark.parametrize("line", ["session start --before 4", "session merge 2"])
def test_a_shift_is_told_briefly_and_a_known_file_is_still_known(xp, line):
    rows = "".join(f"{session},Ana,{session + 4}\n" for session in (1, 1, 2, 3))
    Path("log.csv").write_text(f"Session,Character,XP\n{rows}")
    for each in ("init T", "character add Ana --opening", "import log.csv"):
        assert xp(each).status == 0
    reply = xp(line)
    assert "by 1 game session" in reply.out
    assert "Awarded" not in reply.out
    receipt = xp("receipt").out
    assert xp("import log.csv").status == 0
    assert xp("receipt").out == receipt
    assert (xp("report -o page.html").status, xp("verify").status) == (0, 0)


def test_voiding_a_start_points_to_a_merge(ledger, played):
    one, two = (each.entry for each in ledger.session_list()[1:])
    assert offered(refusal(ledger.void, two))[0] == ("session_merge", {"session": 2})
    outcome = ledger.void(one)
    assert "merge it" in outcome.notices[0]
    follow(ledger, outcome.suggestions[0])
    assert titles(ledger) == {1: "One", 2: "Three"}


def test_a_title_is_amended_and_the_past_keeps_its_end(ledger, played):
    ledger.amend(played, xp=40)
    ledger.amend(ledger.session_list()[2].entry, title="Two")
    assert (ledger.status().title, earned(ledger, 1, as_then=True)) == ("Two", 31)


def test_a_new_note_replaces_the_entrys_own_and_outlasts_later_amendments(ledger, played):
    reason_only = error(ledger.amend, played, note="The well")
    assert offered(reason_only) == [("amend", {"entry": played, "new_note": "The well"})]
    [entry] = ledger.amend(played, new_note="The well", note="Typo").entries
    assert (entry.original_note, entry.note) == ("The well", "Typo")
    assert error(ledger.amend, played, new_note="The well").code == "nothing-to-do"
    assert ledger.amend(played, xp=31).entries[0].original_note == "The well"
    assert ledger.amend(played, new_note="").entries[0].original_note is None


def test_moving_a_start_points_to_the_session_commands(ledger, played):
    moving = error(ledger.amend, ledger.session_list()[1].entry, session=2)
    assert [operation for operation, _ in offered(moving)] == ["session_start", "session_merge"]


def test_restoring_a_creation_whose_name_is_taken_points_to_the_one_that_stands(ledger):
    undone = soldier(ledger)
    ledger.undo()
    standing = soldier(ledger)
    assert offered(error(ledger.restore, undone)) == [
        ("amend", {"entry": standing, "name": "<name>"})
    ]


def test_a_refusal_that_no_option_would_lift_still_says_what_to_do(ledger):
    ledger.session_start()
    soldier(ledger)
    refused = refusal(ledger.award, 5, "Ana", session=0)
    assert refused.ways == []
    assert "restore what the entry needs" in refused.hint
