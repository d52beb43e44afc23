"""Several sheets, and what only a workbook has: merged cells, lines through cells, formulas."""

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference, Series

from tests.importing.forms import SAMPLES, workbook

LOG = "Session,Ana,Bo / 1,5,2 / 2,3,4"


@pytest.mark.parametrize("kind", ["xlsx", "ods", "xls"])
def test_a_workbook_as_libreoffice_saves_it_comes_in_with_one_command(
    ledger, refused, follow, kind
):
    error = refused(SAMPLES / f"campaign.{kind}")
    assert 'Sheet "Awards", row 5, column Søren: It is struck out.' in error.message
    outcome = follow(error, "which gives")
    assert [each.after for each in outcome.xp] == [8, 11, 7]
    assert 'Sheet "Shopping": left out' in outcome.not_recorded
    assert [each.played for each in ledger.session_list()[1:3]] == ["2026-02-03", "2026-02-17"]
    assert ledger.import_(SAMPLES / f"campaign.{kind}").count == 0


@pytest.mark.parametrize(
    ("table", "merge", "balances"),
    [
        ("Session,Ana,Zoë,Note / 1,5,, / 2,1,2,", "B2:C2", (6, 7)),
        ("Session,Ana,Zoë,Note / 1,5,, / 2,1,2,", "B2:D2", (6, 7)),
        ("Session,Ana,Zoë / 1,5,1 / 2,,2", "B2:B3", (5, 3)),
        ("Session,PC,XP / 1,Ana,5 / 1,Zoë, / Total,,5", "C2:C3", (5, 5)),
        ("Session,PC,XP / 1,Ana,5 / 2,,1", "B2:B3", (6, 0)),
        ("Session,Ana,Zoë / Part one,, / 1,5,1", "A2:C2", (5, 1)),
    ],
)
def test_a_merged_figure_goes_to_each_of_its_characters_once(party, both, table, merge, balances):
    party.import_(workbook(Log=table, merge=[merge]))
    assert both() == balances


@pytest.mark.parametrize(
    ("party_sheet", "balances"),
    [
        ("Name,PSA,XP / Ana,Military,1 / Bo,Military,0", [9, 6]),
        ("Name,PSA,XP / Ana,Military,8 / Bo,Military,6", [8, 6]),
        ("Name,XP / Ana,8 / Bo,6", [8, 6]),
        ("Name,Total XP / Ana,8 / Bo,6 / Cy,4", [8, 6, 4]),
        ("Name,Starting XP,Current XP / Ana,1,9 / Bo,,6", [9, 6]),
        ("Name,Earned,Spent,Available / Ana,8,5,3 / Bo,6,0,6", [3, 6]),
    ],
)
def test_a_roster_s_figures_are_checked_if_the_log_sums_to_them(ledger, party_sheet, balances):
    file = workbook(Log=LOG, Party=party_sheet)
    assert [each.after for each in ledger.import_(file).xp] == balances
    assert ledger.import_(file).count == 0


def test_a_workbook_grows_with_its_party_sheet(ledger):
    ledger.import_(workbook(Party="Name,Current XP / Ana,8 / Bo,6", Log=LOG))
    file = workbook(Party="Name,Current XP / Ana,9 / Bo,7", Log=f"{LOG} / 3,1,1")
    assert [each.after for each in ledger.import_(file).xp] == [9, 7]
    assert ledger.import_(file, sheet="Party", update=True).count == 0


def test_a_party_sheet_only_checks_characters_who_are_already_there(party, both, refused):
    log = "Session,Ana,Zoë / 1,5,2"
    assert refused(workbook(Log=log, Summary="PC,XP / Ana,5 / Zoë,3")).code == "mismatch"
    party.import_(workbook(Log=log, Party="Name,PSA,Current XP / Ana,Military,5 / Zoë Dara,,2"))
    assert both() == (5, 2)


def test_a_lookup_table_is_passed_over_but_a_log_that_looks_like_one_is_not(party, both):
    levels, log = "Level,XP / 1,2 / 2,3", "Session,XP / 1,4 / 2,4"
    outcome = party.import_(workbook(Ana=f"{levels} / Total,5", Zoë=log, Levels=levels))
    assert (both(), outcome.not_recorded[-1]) == ((5, 8), 'Sheet "Levels": a lookup table')


def test_a_sheet_may_be_a_game_session_and_spending_follows_awards(party, both):
    tables = {"Purchases": "Session,PC,Cost / 2,Ana,7", "Session 1": "PC,XP / Ana,5 / Zoë,1"}
    party.import_(workbook(**tables, S2="PC,XP / Ana,3"))
    assert (both(), party.status().session) == ((1, 1), 2)


@pytest.mark.parametrize("time", ["Session,PC,XP / 1", "Date,PC,XP / 2026-01-06"])
def test_a_sheet_of_spending_with_no_times_follows_the_awards(party, both, time):
    file = workbook(Spent="PC,XP / Ana,3", Awards=f"{time},Ana,5")
    party.import_(file)
    assert (both(), party.import_(file).count) == ((2, 0), 0)


def test_a_chart_is_no_part_of_the_table(party, both):
    book = openpyxl.load_workbook(workbook(Log="PC,XP,Note / Ana,5,Raid / Ana,3,Cave"))
    chart = BarChart()
    chart.series.append(Series(Reference(book.active, 2, 2, 2, 3), title="XP"))
    book.active.add_chart(chart)
    book.save("book.xlsx")
    party.import_("book.xlsx")
    assert both() == (8, 0)


@pytest.mark.parametrize("error", [OverflowError, MemoryError, BaseException])
def test_whatever_a_library_raises_at_damage_is_a_clear_error(refused, monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr("xpledger.importing.files.workbook.survey_old", fail)
    assert "not a sound workbook" in refused(SAMPLES / "campaign.xls").message
