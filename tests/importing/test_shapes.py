"""However a table is laid out, each figure reaches the right balance."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.importing.forms import as_text, rows_of, write, written
from xpledger import XpledgerError

#: Each table, and what Ana and Zoë Dara then have.
TABLES = {
    # Sums
    "Date,Note,Ana,Zoë / 2026-01-06,Raid,4,2 / ,Total,4,2 / ,Spent,3,0 / ,Left,1,2": (1, 2),
    "Session,Ana,Zoë / Available,2,9 / Spent,3, / 1,4,2 / 2,1,7": (2, 9),
    "Session,Ana,Zoë / 1,4,2 / Spent,1, / 2,1,7 / Spent,2,2 / Total spent,3,2": (2, 7),
    "Session,Ana,Zoë / 1,4,2 / 2,-1,7 / Total earned,4,9 / Spent,1,0 / Balance,3,9": (3, 9),
    "Session,Ana,Zoë / 1,4,2 / 1,1,1 / Session 1 total,5,3 / 2,2,2 / Session 2 total,2,2": (7, 5),
    "Session,Ana,Zoë,Total / 1,4,2,6 / 2,1,7,8 / Total,5,9,14": (5, 9),
    "Total,5,9 / Encounter,Ana,Zoë / Rats,4,2 / Bats,1,7": (5, 9),
    "Date,PC,XP / 2026-01-06,Ana,4 / 2026-01-06,Zoë,2 / ,Ana total,4 / ,Total Zoë Dara,2": (4, 2),
    "PC,XP,Note / Ana,4,Raid / Zoë,2,Raid / Ana,1,Bats / Ana,5,Subtotal / Zoë,2,Total": (5, 2),
    "Session,PC,Earned,Spent / 1,Ana,4, / 2,Ana,3,2 / Total,,7,2 / Remaining,,5,": (5, 0),
    "Session,Ana,Zoë / 1,4,2 / 2,1,7 / Earned,5,9 / Used,3, / Left to spend,2,9": (2, 9),
    # Rows that only look like sums
    "Session,Ana,Zoë,Note / 1,4,2,A total rout / Session 2: Total eclipse,1,7,": (5, 9),
    "Session,PC,XP / 1,Ana,5 / ,Zoë,5 / 2,Ana,5 / ,Zoë,5 / 3,Ana,10 / ,Zoë,10": (20, 20),
    "Encounter,Ana,Zoë / Rats,50,50 / Bats,50,50 / Ogre,100,100 / Total,200,200": (200, 200),
    # Columns that change the balance
    "Session,PC,Type,XP / 1,Ana,Earned,8 / 2,Ana,Spent,5 / 3,Ana,Refund,1": (4, 0),
    "Session,PC,In or out,Amount / 1,Ana,gain,8 / 2,Ana,purchase,5": (3, 0),
    "Session,PC,Earned/Spent,XP / 1,Ana,Earned,8 / 2,Ana,Spent,5": (3, 0),
    "Session,PC,Type,XP / 1,Ana,Earned,8 / 2,Ana,Spent,5 / 3,Ana,Spent,-1 / 3,Ana,Total,4": (4, 0),
    "Session,PC,+/-,XP / 1,Ana,+,8 / 2,Ana,-,5": (3, 0),
    "Session,PC,Type,XP / 1,Ana,Heroics,8 / 2,Ana,Spent,-5": (3, 0),
    "Session,PC,XP,Bonus,Total / 1,Ana,4,1,5 / 2,Ana,2,,2 / 2,Zoë,1,1,2": (7, 2),
    "Session,PC,Earned,Spent,Total XP / 1,Ana,4,1,4 / 2,Ana,2,,6": (5, 0),
    "Session,PC,Starting XP,XP earned / 1,Ana,0,4 / 2,Ana,4,3": (7, 0),
    "Session,PC,Earned,Spent / 1,Ana,9,-4 / 2,Ana,,-2": (3, 0),
    "#,Session,PC,Level,Hours,XP,XP to next level / 1,1,Ana,2,4,5,295": (5, 0),
    "Session,PC,Earned,Spent / Carried over,Ana,9,4 / 2,Ana,1,": (6, 0),
    "Session,PC,XP,Note / 1,Ana,5,Raid / 2,Ana,3,Swam the current / 2,Ana,8,Current XP": (8, 0),
    # Who
    "Session,Who,XP / 1,All,2 / 2,Ana & Zoë,3 / 3,Everyone except Ana,1": (5, 6),
    "Session,Who,XP / 1,Party,2 / 2,Zoë and Ana,3 / Total,,5": (5, 5),
    # Headers
    ",Ana,,Zoë Dara, / Session,Earned,Spent,Earned,Spent / 1,5,2,4,": (3, 4),
    "Session,Earned,,Spent, / ,Ana,Zoë,Ana,Zoë / 1,5,4,2,": (3, 4),
    "Session,Characters, / ,Ana,Zoë / 1,5,4": (5, 4),
    "Session,Ana XP,Ana total,Zoë earned,Zoë spent / 1,5,5,4,1 / 2,1,6,,": (6, 3),
    ",Ana,Zoë / 1,5,4 / 2,1,1": (6, 5),
    "Session,Ana,Zoë / 2026-01-06,5,4 / 2026-01-13,1,1": (6, 5),
    "Session,Ana,,Zoë / 1,5,,4 / Part two,,, / 2,1,,1": (6, 5),
    "Session,Ana,Spent,Zoë,Spent / ,Kim,,Lou, / 1,5,2,4,": (3, 4),
    # Tables one below another
    "Ana / Session,XP / 1,5 / Total,5 / , / Zoë Dara / Session,XP / 1,4": (5, 4),
    "Session,Ana,Zoë / 1,5,4 / ,, / Level,XP, / 1,0, / 2,300,": (5, 4),
    # Turned
    "Character,Session 1,Session 2,Total / Ana,5,1,6 / Zoë,4,,4 / Total,9,1,10": (6, 4),
    "Name,Player,Starting XP,1,2,Spent,Available / Ana,Kim,2,5,1,3,5 / Zoë,Lou,,4,,,4": (5, 4),
    ",2026-01-06,2026-01-13 / Ana,5,1 / Zoë,4,": (6, 4),
    "Session,1,2 / Date,2026-01-06,2026-01-13 / Ana,5,1 / Zoë,4,": (6, 4),
    # One character's log, which its title names
    "Log of Zoë Dara / Starting XP,3,,Available,7 / Session,Earned,Spent,Note / 1,5,1,": (0, 7),
    "Ana / Session,XP,Balance / Start,,3 / 1,5,8 / 2,,8 / ,,8 / ,,8": (8, 0),
}
#: These are asked about, and the likeliest answers give such balances.
ASKED = {
    "Date,Ana,Zoë / 2026-01-06,4,2 / 2026-01-13,1,7 / ,5,9": (5, 9),
    "Session,Ana,Zoë / ,5,9 / 1,4,2 / 2,1,7": (5, 9),
    "Session,Ana,Zoë / 1,4,2 / 2,1,7 / Total for January,5,9 / Level,2,3 / Player,Kim,Lou": (5, 9),
    "Date,PC,XP / 2026-01-06,Ana,4 / 2026-01-13,Ana,1 / ,Ana,5 / 2026-01-06,Zoë,2": (5, 2),
    "Date,PC,XP / 2026-01-06,Ana,4 / ,Subtotal,4 / 2026-01-06,Zoë,2 / ,Subtotal,2 / ,,6": (4, 2),
    "Week,Ana,Zoë / 1,5,5 / 2,5,5 / ,10,10 / Spent,1,": (9, 10),
    "Date,PC,XP / 2026-01-06,Ana,4 / 2026-01-06,Zoë,2 / Totals,, / ,Ana,4 / ,Zoë,2": (4, 2),
    "Session,Ana,Zoë / 1,5,5 / 2,5,5 / 3,10,10": (20, 20),
    "Encounter,Ana,Zoë / Rats,50,50 / Bats,50,50 / Ogre,100,100": (200, 200),
    "Session,Ana,Zoë / 1,4,2 / ,1,1 / 2,3,3 / ,1,": (9, 6),
    "Session,Ana,Zoë / Prologue,2,2 / 1,1,1 / Interlude,3,3 / Finale,9,9": (15, 15),
    "Session,Ana,Zoë / The mine,5,4 / The port,1,1": (6, 5),
    "Foe,Ana,Zoë,,Level,XP / Starting XP,100,100,,1,0 / Rats,5,4,,2,300 / ,,,,3,900": (105, 104),
    "Session,Ana,Zoë / 1,5,4 / Session,Zoë,Ana / 2,1,9": (14, 5),
    "Session,PC,XP / 1,Ana,5 / ,, / Purchases,, / Session,PC,Cost / 1,Ana,3": (2, 0),
    "Session,PC,Earned,Spent / 1,Ana,9,4 / Carried over,Ana,9,4 / 2,Ana,1,": (6, 0),
    "Session,PC,XP,Note / 1,Ana,5,Raid / 1,Ana,5,VOID - entered twice": (5, 0),
    "Ana's XP / Date,XP,Why / 2026-01-06,8,Raid / ,-6,Bribe": (2, 0),
}


@pytest.mark.parametrize(("table", "balances"), TABLES.items())
def test_a_table_gives_the_right_balances_and_only_once(party, both, table, balances):
    party.import_(written(table))
    assert both() == balances
    assert party.import_("log.csv").count == 0


@pytest.mark.parametrize(("table", "balances"), ASKED.items())
def test_an_open_table_is_asked_about_once(party, both, refused, table, balances):
    error = refused(written(table))
    party.import_(**error.suggestions[0].arguments)
    assert both() == balances
    shown = {each.character: each.after for each in error.details["xp"]}
    assert (shown["Ana"], shown.get("Zoë Dara", 0)) == balances
    assert party.import_("log.csv").count == 0


CELLS = [
    "",
    "-",
    "0",
    "-3",
    "2.5",
    "x",
    "Total",
    "Spent",
    "Ana",
    "All",
    "Start",
    "2026-01-06",
    "S2",
    "XP",
]


def test_any_slip_in_any_table_gives_an_import_or_a_clear_refusal(party):
    @settings(max_examples=300)
    @given(st.sampled_from([*TABLES, *ASKED]), st.booleans(), st.data())
    def slip(table, running_totals, data):
        rows = rows_of(table)
        for _ in range(2):
            row = data.draw(st.sampled_from(rows))
            row[data.draw(st.integers(0, len(row) - 1))] = data.draw(st.sampled_from(CELLS))
        try:
            outcome = party.import_(
                as_text(rows), running_totals=running_totals or None, dry_run=True
            )
        except XpledgerError as error:
            assert "tables" in error.details  # noqa: PT017
        else:
            assert all(each.after >= 0 for each in outcome.xp)

    slip()


def test_a_game_session_gets_its_number_its_title_and_its_day(party):
    rows = ("Prologue,,1", "1,2026-01-06,1", "2-3,,1", "Session 4: The fort,2026-02-03,1", "5a,,1")
    outcome = party.import_(write("Session,Date,Ana", *rows))
    awards = [(e.session, e.note) for e in outcome.entries if e.character]
    assert awards == [(0, "Prologue"), (1, None), (3, "2-3"), (4, "The fort"), (5, "5a")]
    sessions = [(s.number, s.title or None, s.played) for s in party.session_list()[1:4]]
    assert sessions == [(1, None, "2026-01-06"), (3, None, None), (4, "The fort", "2026-02-03")]


def test_a_figure_below_zero_under_spent_is_a_refund_and_is_not_earned(party):
    party.import_(written("Session,PC,Earned,Spent / 1,Ana,9,5 / 2,Ana,,-2"))
    assert (party.sheet("ana").xp.earned, party.sheet("ana").xp.available) == (9, 6)


def test_a_first_name_that_two_have_is_never_guessed(party, refused):
    party.character_add("Zoë Lin", opening=True)
    assert "could be Zoë Dara or Zoë Lin" in refused(written("Session,PC,XP / 1,Zoe,2")).message


def test_all_means_those_who_were_in_play(party, both):
    party.session_start(number=2)
    party.character_retire("ana")
    party.session_start()
    party.import_(written("Session,PC,XP / 1,All,2 / 3,All,5"))
    assert both() == (2, 7)


@pytest.mark.parametrize(
    "table",
    [
        "Session,Ana,Zoë / 1,5,4 / 2,9, / 3,7,10",
        "Session,Ana,Zoë / 3,7,10 / 2,9, / 1,5,4 / Total,7,10",
        "Session,PC,Total XP / 1,Ana,5 / 1,Zoë,10 / 2,Ana,9 / 3,Ana,7",
    ],
)
def test_running_totals_count_on_from_what_each_character_has(party, both, table):
    party.award(2, "ana")
    party.import_(written(table), running_totals=True)
    assert both() == (7, 10)
    assert party.import_("log.csv", running_totals=True).count == 0


def test_what_they_began_with_is_not_given_twice(party, both, refused):
    party.award(10, "ana")
    other = refused(written("Session,Ana,Zoë / Starting XP,12,7 / 1,1,1"), map={"opening": "row 2"})
    assert other.code == "mismatch"
    error = refused(written("Session,Ana,Zoë / Starting XP,10,7 / 1,1,1"))
    assert error.code == "carried-over"
    party.import_(**error.suggestions[0].arguments)
    assert (party.import_("log.csv").count, both()) == (0, (11, 8))


def test_a_mistyped_year_keeps_its_place_and_is_pointed_out(party, both):
    table = "Date,Ana / 2026-12-08,4 / 2026-12-15,3 / 2026-01-05,-7 / 2026-01-12,1"
    assert "2026-01-05 follows 2026-12-15" in party.import_(written(table)).notices[0]
    assert both() == (1, 0)


def test_a_log_is_read_in_the_game_s_own_words_and_currencies(new_ledger):
    ledger = new_ledger(rules="shadowrun-5")
    ledger.import_(written("Runner,Karma,Nuyen / Kestrel,3,100.5", "crew.csv"))
    table = "Session,Runner,Karma earned,Karma spent,Nuyen,Skill / 1,Kestrel,6,5,20.25,Spell (Heal)"
    assert ledger.import_(written(table), key="once") == ledger.import_("log.csv", key="once")
    sheet = ledger.sheet("kestrel")
    assert (sheet.xp.available, str(sheet.credits)) == (4, "120.75")
    assert sheet.skills == {"Spell (Heal)": 1}


def test_a_markdown_file_may_have_a_table_under_each_name(party, both):
    file = write(
        *("# Campaign", "Some prose.", "## Ana", "| Session | XP | Note |", "|:--|--:|:-:|"),
        *(r"| 1 | **5** | Left \| right |", "", "| 2 | 3 | |", "| **Total** | **8** | |"),
        *("## Zoë", "```", "Session | XP", "--- | ---", "1 | `4`", "```"),
        name="log.md",
    )
    assert "Left | right" in [entry.note for entry in party.import_(file).entries]
    assert both() == (8, 4)


@pytest.mark.parametrize(("row", "code"), [("| 2 | ~~3~~ |", "struck-out"), ("|2|3|4|", "bad-row")])
def test_no_figure_of_a_markdown_table_is_lost(party, refused, row, code):
    error = refused(write("| Session | Ana |", "|-|-|", "| 1 | 5 |", row, name="log.md"))
    assert (error.code, "ow 4" in error.message) == (code, True)
