"""What could be read in two ways is refused, and each command that is offered works if pasted."""

import shlex
import shutil

import pytest

from tests.importing.forms import workbook, written
from xpledger import InputError, Ledger

#: Each table, the cell that is named, and the balances that each command gives, in their order.
#: None stands for a command that checks the figure, and finds that it is off.
TABLES = {
    "Session,PC,XP,Heroics / 1,Ana,5,2": ("Row 2, column Heroics", [7, 3, None, 5]),
    "Session,PC,Earned,Spent,Fees / 1,Ana,9,1,2": ("Row 2, column Fees", [10, 6, None, 8]),
    "Session,XP,Ana,Zoë / 1,5,1,": ("Row 2, column XP", [6, None, 1]),
    "Session,Anna,Zoë / 1,5,1": ("Row 2, column Anna", [5, 0]),
    "Session,Anna,Zoey / 1,5,1": ("No header", [5]),
    "Ana,5,Raid / Zoë,2,Raid / Ana,1,Bats": ("No header", [6]),
    "1,Ana,5 / 1,Zoë,2 / 2,Ana,1": ("No header", [6]),
    "Agent,Points / Ana,5 / Zoë,2": ("No header", [5]),
    "Session,Agent,XP / 1,Ana,5": ("whose log", [5]),
    "PC,XP,xp / Ana,5,6": ("Row 1, column B", [5, 6]),
    "Session,PC,Type,XP / 1,Ana,Earned,8 / 2,Ana,Drill,3": ("Row 3, column Type", [11, 5]),
    "Session,PC,Earned,Spent / 1,Ana,9,-4 / 2,Ana,,1": ("Row 3, column Spent", [6, 4]),
    "Date,Ana / 01/02/2026,5": ("Row 2, column Date", [5, 5]),
    "Session,Ana / 1,2.000": ("Row 2, column Ana", [2, 2000]),
    "Session,Ana / 1,2 / 2,5 / 3,9 / 4,12 / 5,16": ("only rise", [16, 44]),
    "Session,PC,Total XP / 1,Ana,2 / 2,Ana,5": ("only totals", [5]),
    "Session,Ana / 1,4 / 2,3 / ,6": ("Row 4, column Ana", [None, None, 13, 1, 7]),
    "Session,Ana / 1,4 / 2,3 / ,7 / 3,1": ("Row 4, column Ana", [8, 8, 15, 1, 8]),
    "Session,Ana / 1,4 / 2,3 / Summe,7": ("Row 4, column Ana", [7, 7, 14, 0, 7]),
    "Session,Ana / 1,4 / Total,4 / Owed,3": ("Row 4, column Ana", [None, None, 7, 1, 4]),
    "Foe,Ana / Rats,4 / What is left,3": ("Row 3, column Ana", [None, None, 7, 1, 4]),
    "Foe,Ana / Summe,7 / Rats,4 / Bats,1 / Cats,2": ("Row 2, column Ana", [7, 7, 14, None, 7]),
    "Session,PC,XP,Note / 1,Ana,4, / 2,Ana,3,Bought a language": ("Row 3, column XP", [1, 7]),
    "Session,PC,XP,Spent on / 1,Ana,4, / 2,Ana,3,A language": ("Row 3, column XP", [1, 7]),
    "Session,Ana / 1,4 / Spending, / 2,3": ("Row 4, column Ana", [1, 7]),
    "Session,PC,XP,MVP / 1,Ana,4,x2": ("Row 2, column MVP", [None, None, None, 4]),
    "Session,Ana (Kim),Zoë (Lou) / 1,4,2": ("No header", [4]),
    "PC,XP / Ana,4 / Ana,1 / Ana,2 / Ana,7": ("Row 5, column XP", [7, 7, 14, 0, 7]),
    "Session,Ana / 1,4 / Total,3": ("Row 3, column Ana", [7, 1, 4, 4]),
    ",7 / Session,Ana / 1,4": ("above the header", [None, None, 11, None, 4]),
}


def pasted(xp, location, reply):
    """What Ana has after each command that a refusal prints, each run on a copy."""
    commands = [line for line in reply.err.splitlines() if line.startswith("  xpledger ")]
    results = []
    for number, command in enumerate(commands):
        copy = shutil.copy(location, f"copy-{number}.xpl")
        status = xp([*shlex.split(command)[1:], "-c", copy]).status
        with Ledger.open(copy) as ledger:
            results.append(None if status else ledger.sheet("ana").xp.available)
    return results


@pytest.mark.parametrize(("table", "expected"), TABLES.items())
def test_each_meaning_is_offered_as_a_command(party, xp, location, table, expected):
    reply = xp(["import", written(table)])
    assert (reply.status, expected[0] in reply.err) == (1, True)
    assert pasted(xp, location, reply) == expected[1]


@pytest.mark.parametrize(
    ("book", "place", "results"),
    [
        ({"Log": "Session,Ana / 1,5 / 2,9", "strike": ["A3:B3"]}, "Row 3", [5, 14]),
        ({"Log": "Session,Ana,Zoë / 1,5,2 / 2,9,1", "strike": ["B3:B3"]}, '"9" is struck', [5, 14]),
        ({"Log": "Session,PC,XP,Status / 1,Ana,5,ok / 2,Ana,9,Cancelled"}, "marked", [5, 14]),
        ({"Anna": "Session,XP / 1,5", "Zoë": "Session,XP / 1,2"}, 'Sheet "Anna"', [5, 0]),
        (
            {"Ana": "Session,XP / 1,5", "Zoë": "Session,XP,Luck / 1,2,1"},
            '"Zoë", row 2',
            [5, 5, None, 5],
        ),
        ({"Log": "Session,PC,XP / 1,Ana,5", "Grid": "Session,Ana / 1,5"}, "repeats", [5, 5, 10]),
        ({"Log": "Session,Ana / 1,5", "Loot": "Ana,Sword,30 / Zoë,Axe,9"}, '"Loot"', [5, None]),
    ],
)
def test_a_workbook_s_refusal_names_the_right_sheet(party, xp, location, book, place, results):
    reply = xp(["import", workbook(**book)])
    assert (reply.status, place in reply.err) == (1, True)
    assert pasted(xp, location, reply) == results


@pytest.mark.parametrize(
    ("book", "results"),
    [
        ({"Party": "Name,PSA,XP,XP spent / Ana,Military,9,2"}, [7, 9, None]),
        ({"Party": "Name,PSA,XP,Luck / Ana,Military,9,2"}, [11, None, 9]),
        ({"Party": "Name,PSA,Starting XP,Current XP / Ana,Military,2,9"}, [2, 2]),
        ({"Party": "Name,PSA,XP / Ana,Military,5", "Log": "Session,Ana / 1,5"}, [10, 5, 5]),
        ({"Party": "Name,PSA,Current XP / Ana,Military,7", "Log": "Session,Ana / 1,5"}, [12, 5, 5]),
    ],
)
def test_a_roster_s_figure_that_could_be_two_things_is_asked_about(
    ledger, xp, location, book, results
):
    assert pasted(xp, location, xp(["import", workbook(**book)])) == results


@pytest.mark.parametrize(
    ("again", "results"),
    [
        (["Session,PC,XP,Note / 1,Ana,6,Raid"], [8, 13]),
        (["Session,PC,XP,Note / 1,Ana,5,Bonus", "bonus.csv"], [7, 12]),
        (["Session,PC,XP,Note / 1,Ana,5,Raid / 2,Ana,2, / 3,Ana,1,"], [8, 10]),
    ],
)
def test_importing_again_offers_each_way(party, xp, location, again, results):
    party.import_(written("Session,PC,XP,Note / 1,Ana,5,Raid"))
    party.session_start()
    party.award(2, "ana")
    assert pasted(xp, location, xp(["import", written(*again)])) == results


def test_a_log_that_the_roster_sums_is_not_counted_twice(ledger, xp, location):
    file = workbook(Party="Name,PSA,Current XP / Ana,Military,5", Log="Session,Ana / 1,5")
    ledger.import_(file, sheet="Party")
    assert pasted(xp, location, xp(["import", file, "--sheet", "Log"])) == [5, 10]
    assert pasted(xp, location, xp(["import", written("Session,Ana / 1,5")])) == [0, 10]


def test_a_refusal_says_as_data_what_each_column_and_row_was_taken_for(party, xp):
    reply = xp(["import", written("Session,Ana,Luck / 1,5,2 / Total,5,"), "--json"]).json
    (table,), (problem,) = reply["tables"], reply["problems"]
    assert [(use["field"], use["sample"]) for use in table["columns"][1:]] == [
        ("Ana", ["5", "5"]),
        (None, ["2"]),
    ]
    assert [(row["row"], row["reference"]) for row in table["skipped"]] == [(3, "row 3")]
    assert (problem["row"], problem["column"]) == (2, "Luck")
    assert "Zoë Dara" in [choice["field"] for choice in table["columns"][2]["choices"]]


@pytest.mark.parametrize(
    "table", ["Session,PC,XP,Z / 1,Ana,5,0", "Session,Ana,Z / 1,5,0", "Name,PSA,Z / Bo,,0"]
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
        {"map": {"psa": "Where"}},
        {"map": {"spent": "Cost"}},
        {"ignore": "row 9"},
        {"character": "ana"},
        {"sheet": "Log"},
    ],
)
def test_what_is_said_is_used_or_refused(party, refused, options):
    error = refused(written("Session,PC,XP,Where / 1,Ana,5,Port"), **options)
    assert error.code in ("usage", "unknown-name")
