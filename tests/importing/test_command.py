"""`xpledger import`."""

from tests.importing.forms import SAMPLES, write
from xpledger import Ledger
from xpledger.writing.outcome import LISTED


def lines(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_a_dry_run_shows_the_columns_and_the_xp(ledger, xp):
    xp(["import", SAMPLES / "roster.csv"])
    shown = lines(xp(["import", SAMPLES / "wide.xlsx", "--dry-run", "--ignore", "notes"]).out)
    assert {"C Renée Okoro XP awarded to Renée Okoro", "F Notes not used"} < set(shown)
    assert {"Dry run. This would record 10 entries.", "Renée Okoro 4 14"} < set(shown)


def test_each_problem_gets_a_line(party, xp):
    reply = xp(["import", write("Character,XP", "Ana,2.5", "Ana,\x1b[2J")])
    assert (reply.status, reply.out) == (1, "")
    assert lines(reply.err)[1:] == [
        'Row 2, column XP: "2.5" is not a whole number.',
        r'Row 3, column XP: "\x1b[2J" is not a number.',
    ]


def test_a_broken_rule_names_its_row_and_as_is(party, xp):
    reply = xp(["import", write("Character,XP", "Ana,-2")])
    assert "log.csv, row 2" in reply.err
    assert "--as-is" in reply.err


def test_day_first_with_month_first_is_wrong_usage(party, xp):
    assert xp("import log.csv --day-first --month-first").status == 2


def test_json_lists_every_entry_of_a_long_import(party, xp):
    reply = xp(["import", write("Character,XP", *["Ana,1"] * (LISTED + 5)), "--json"]).json
    assert [entry["number"] for entry in reply["entries"]] == list(range(4, LISTED + 9))
    assert reply["xp"] == [{"character": "Ana", "before": 0, "after": LISTED + 5}]


def test_a_long_import_reports_progress(party, location):
    reports = []
    with Ledger.open(location, progress=lambda *report: reports.append(report)) as ledger:
        ledger.import_(write("Character,XP", *["Ana,1"] * 6_000))
    assert reports[:2] == [("Reading", 5_000, 6_001), ("Recording", 5_000, 6_000)]


def test_a_statement_and_a_page_give_the_day_of_play_and_the_title(party, xp):
    party.session_start("The wreck")
    party.import_(write("Session,Date,Ana", "1,2024-03-09,5"))
    for shown in (xp("statement ana").out, party.report("ana")):
        assert "played 2024-03-09" in shown
        assert "The wreck" in shown
