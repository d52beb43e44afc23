"""What is open is asked about. The likeliest answer comes first, and the others are offered too."""

import shlex

import pytest

from tests.importing.forms import workbook, written
from xpledger import InputError, XpledgerError

#: Each table, some words of its question, and what Ana gets by the likeliest and by other answers.
TABLES = {
    # Columns
    "Session,PC,XP,Heroics / 1,Ana,5,2": ("Row 2, column Heroics", 7, {3, 5}),
    "Session,PC,Earned,Spent,Fees / 1,Ana,9,1,2": ("Row 2, column Fees", 10, {6, 8}),
    "Session,PC,XP,OK / 1,Ana,5,yes / 2,Ana,2,no": ("column OK", 5, {2, 7}),
    "Session,PC,XP,Void / 1,Ana,5, / 2,Ana,2,x": ("column Void", 5, {2, 7}),
    "Session,PC,XP,Status / 1,Ana,5, / 2,Ana,9,Cancelled": ("column Status", 5, {14}),
    "Session,PC,XP,Status / 1,Ana,5,OK / 2,Ana,9,Pending": ("column Status", 5, {14}),
    "Session,PC,XP,Seen by / 1,Ana,5,Kim / 2,Ana,9,": ("column Seen by", 14, {5}),
    "Session,PC,XP,Away / 1,All,5,Ana / 2,All,2,": ("column Away", 2, {7}),
    "Session,PC,XP,Art / 1,Ana,5,erhalten / 2,Ana,2,ausgegeben": ("column Art", 3, {7}),
    "Session,XP,Ana,Zoë / 1,5,x, / 2,3,,x / 3,2,TRUE,1 / Total,10,7,5": ("column XP", 7, set()),
    "Session,XP,Ana,Zoë / 1,5,2,3": ("Row 2, column XP", 7, {2}),
    "Session,Anna,Zoë / 1,5,1": ("Row 2, column Anna", 5, {0}),
    "Session,Ana,Aus,Zoë,Aus / 1,5,1,4,2": ("column Aus", 5, {4}),
    "PC,XP,xp / Ana,5,6": ("Row 1, column B", 5, {6, 11}),
    "PC,Mill,Fair,Total / Ana,5,2,7": ("could each be a game session", 7, set()),
    "Session,Ana / 1,2 / 2,5 / 3,9 / 4,12 / 5,16": ("only rise", 16, {44}),
    # Tables
    "Session,Anna,Zoey / 1,5,1": ("No header", 5, set()),
    "Ana,5,Raid / Zoë,2,Raid / Ana,1,Bats": ("No header", 6, set()),
    "1,Ana,5 / 1,Zoë,2 / 2,Ana,1": ("No header", 6, set()),
    "Datum,Figur,EP / 2026-01-06,Ana,5": ("No header", 5, set()),
    "Session,Agent,XP / 1,Ana,5": ("whose log", 5, set()),
    "Session,XP / 1,5": ("whose log", 5, set()),
    "Foe,Ana / Rats,4 / Käytetty,3": ("no total", 7, {1, 4}),
    "Earned / Session,Ana / 1,5 / Ausgaben / Session,Ana / 1,2": ("Row 5", 3, {7, 5}),
    # Rows
    "Session,PC,Type,XP / 1,Ana,Earned,8 / 2,Ana,Drill,3": ("Row 3, column Type", 11, {5}),
    "Session,PC,Unit,XP / 1,Ana,XP,8 / 2,Ana,Credits,3 / 3,Ana,Gems,1": ("Unit", 8, set()),
    "Session,PC,Earned,Spent / 1,Ana,9,-4 / 2,Ana,,1": ("Row 3, column Spent", 6, {4}),
    "Session,Ana / 1,4 / 2,3 / ,6": ("Row 4, column Ana", 13, {1, 7}),
    "Session,Ana / 1,4 / 2,3 / Summe,7": ('"Summe"', 7, {14, 0}),
    "Session,Ana / 1,4 / Total,4 / Owed,3": ("below a total", 4, {7, 1}),
    "Session,Ana / 1,4 / 2,3 / XP spent in downtime,2": ("no minus", 5, {9, 7}),
    "Session,PC,Amount,Note / 1,Ana,4, / 2,Ana,900,Credits": ("that currency", 4, {904}),
    "Session,PC,XP / 1,Ana,4 / ,,3": ("names no character", 7, {4}),
    "Session,PC,XP / 1,Anna,4": ("Did you mean Ana", 4, {0}),
    "Session,PC,XP,Note / 1,Ana,5, / 2,Ana,5, / 3,Ana,10,A large sum": ("sum up", 10, {20}),
    "Session,PC,XP,Note / 1,Ana,4, / 2,Ana,3,Bought a language": ("no minus", 1, {7}),
    "Session,PC,XP,Spent on / 1,Ana,4, / 2,Ana,3,A language": ("no minus", 1, {7}),
    "Session,Ana / 1,4 / Spending, / 2,3": ('under "Spending"', 1, {7}),
    "Session,Ana / 1,4 / 2,4 / Menot, / 1,3": ('under "Menot"', 11, {5}),
    "Session,Ana / 1,4 / Carried over,4 / 2,3": ("starts with 4", 7, {11}),
    "Session,Ana / 1,4 / Session 2 (3 XP),1": ("holds an amount", 4, {5}),
    ",7 / Session,Ana / 1,4": ("above the header", 4, {11}),
    # Cells
    "Date,Ana / 01/02/2026,5": ("Row 2, column Date", 5, set()),
    "Session,Ana / 1,2.000": ("Row 2, column Ana", 2, {2000}),
}


def results(ledger, error):
    """What Ana would have after each suggested import. None stands for another refusal."""
    found = []
    for way in (each for each in error.suggestions if each.operation == "import_"):
        try:
            changes = ledger.import_(**way.arguments, dry_run=True).xp
        except XpledgerError:
            found.append(None)
        else:
            found.append(next((each.after for each in changes if each.character == "Ana"), 0))
    return found


@pytest.mark.parametrize(("table", "expected"), TABLES.items())
def test_each_meaning_is_offered_and_the_one_that_is_taken_is_remembered(
    party, refused, available, table, expected
):
    words, likeliest, others = expected
    error = refused(written(table))
    assert words in error.message
    assert others <= {*results(party, error)}
    party.import_(**error.suggestions[0].arguments)
    assert (available("ana"), party.import_("log.csv").count) == (likeliest, 0)


def test_the_first_command_answers_every_question_and_works_if_pasted(party, xp, both):
    table = (
        "Datum,Ana,Zoë,Ort / 2026-01-06,5,4,Mill / 2026-01-13,1,2,Fair / Summe,6,6 / Ausgaben,2,"
    )
    reply = xp(["import", written(table)])
    assert "has 3 questions" in reply.err
    assert "(which gives Ana 4 and Zoë Dara 6)" in " ".join(reply.err.split())
    command = next(line for line in reply.err.splitlines() if line.startswith("  xpledger "))
    assert (xp(shlex.split(command)[1:]).status, both()) == (0, (4, 6))


@pytest.mark.parametrize(
    ("book", "place", "balances"),
    [
        ({"Log": "Session,Ana / 1,5 / 2,9", "strike": ["A3:B3"]}, "Row 3", [5, 14]),
        ({"Log": "Session,Ana,Zoë / 1,5,2 / 2,9,1", "strike": ["B3:B3"]}, '"9" is struck', [5, 14]),
        ({"Anna": "Session,XP / 1,5", "Zoë": "Session,XP / 1,2"}, 'Sheet "Anna"', [5, 5, 0, 0]),
        ({"Earned": "Session,Ana / 1,5", "Example": "Session,Ana / 1,2"}, '"Example"', [5, 7, 3]),
        ({"Log": "Session,Ana / 1,5", "Loot": "Ana,Sword,30 / Zoë,Axe,9"}, '"Loot"', [5]),
    ],
)
def test_a_workbook_s_question_names_the_right_sheet(party, refused, book, place, balances):
    error = refused(workbook(**book))
    assert place in error.message
    assert results(party, error)[: len(balances)] == balances


@pytest.mark.parametrize(
    ("book", "balances"),
    [
        ({"Party": "Name,PSA,XP,XP spent / Ana,Military,9,2"}, [7, 9, None]),
        ({"Party": "Name,PSA,XP,Luck / Ana,Military,9,2"}, [9, 11]),
        ({"Party": "Name,PSA,Starting XP,Current XP / Ana,Military,2,9"}, [2, 2]),
        ({"Party": "Name,PSA,XP / Ana,Military,5", "Log": "Session,Ana / 1,5"}, [10, 5, 5]),
        ({"Party": "Name,PSA,Current XP / Ana,Military,7", "Log": "Session,Ana / 1,5"}, [12, 5, 5]),
    ],
)
def test_a_roster_s_figure_that_could_be_two_things_is_asked_about(ledger, refused, book, balances):
    assert results(ledger, refused(workbook(**book)))[: len(balances)] == balances


def test_a_roster_s_sum_in_another_language_makes_no_character(ledger, refused):
    error = refused(written("Name,XP / Ana,5 / Bo,2 / Gesamt,7"))
    ledger.import_(**error.suggestions[0].arguments)
    assert ledger.character_names() == ["Ana", "Bo"]


@pytest.mark.parametrize(
    ("again", "balances"),
    [
        (["Session,PC,XP,Note / 1,Ana,6,Raid"], [8, 13]),
        (["Session,PC,XP,Note / 1,Ana,5,Bonus", "bonus.csv"], [7, 12]),
        (["Session,PC,XP,Note / 1,Ana,5,Raid / 2,Ana,2, / 3,Ana,1,"], [8, 10]),
    ],
)
def test_importing_again_offers_each_way(party, refused, again, balances):
    party.import_(written("Session,PC,XP,Note / 1,Ana,5,Raid"))
    party.session_start()
    party.award(2, "ana")
    assert results(party, refused(written(*again))) == balances


def test_a_log_that_the_roster_sums_is_not_counted_twice(ledger, refused):
    file = workbook(Party="Name,PSA,Current XP / Ana,Military,5", Log="Session,Ana / 1,5")
    ledger.import_(file, sheet="Party")
    assert results(ledger, refused(file, sheet="Log")) == [5, 10]
    assert refused(written("Session,Ana / 1,5")).code == "counted-twice"


def test_a_stated_balance_that_the_sheet_would_not_come_to_offers_the_comparison(
    party, refused, follow, available
):
    party.award(2, "ana")
    error = refused(written("Session,Ana / 1,5 / Available,5"))
    assert follow(error, "rows in which Ana differs").difference == 3
    follow(error, "also holds entries")
    party.import_(written("Session,Ana / 1,5 / 2,1 / Available,6"))
    assert available("ana") == 8
    assert refused(written("Session,Ana / 1,5 / 2,1 / 3,1 / Available,3")).code == "mismatch"


def test_a_refusal_says_as_data_what_each_column_and_row_was_taken_for(party, xp):
    reply = xp(["import", written("Session,Ana,Luck / 1,5,2 / Total,5,"), "--json"]).json
    (table,), (problem,) = reply["tables"], reply["problems"]
    assert [(use["field"], use["sample"]) for use in table["columns"][1:]] == [
        ("Ana", ["5", "5"]),
        (None, ["2"]),
    ]
    (question,) = reply["questions"]
    assert question["answers"][0]["meanings"] == [["ignored", "Luck"]]
    assert (problem["row"], problem["column"]) == (2, "Luck")
    assert "Zoë Dara" in [choice["field"] for choice in table["columns"][2]["choices"]]


@pytest.mark.parametrize(
    "table", ["Session,PC,XP,Z / 1,Ana,5,0", "Session,Ana,Z / 1,5,0", "Name,Starting XP,Z / Bo,,0"]
)
def test_every_choice_is_a_key_of_the_map(party, table):
    uses = party.import_(written(table), ignore="Z", dry_run=True).columns
    for choice in uses[-1].choices:
        try:
            tables = party.import_(
                "log.csv", map={choice.field: "Z"}, as_is=True, dry_run=True
            ).tables
        except InputError as error:
            tables = error.details["tables"]
        assert tables[0].columns[-1].field == choice.field


@pytest.mark.parametrize(
    "options",
    [
        {"map": {"psa": "Note"}},
        {"map": {"spent": "Cost"}},
        {"ignore": "row 9"},
        {"character": "ana"},
        {"sheet": "Log"},
    ],
)
def test_what_is_said_is_used_or_refused(party, refused, options):
    error = refused(written("Session,PC,XP,Note / 1,Ana,5,Port"), **options)
    assert error.code in ("usage", "unknown-name")
