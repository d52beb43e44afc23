import io
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest

from tests.importing.forms import as_ods, as_text, as_xlsx, write
from xpledger.importing import bounds

ROWS = [["Character", "XP"], ["Ana", 5]]


def repacked(file, part, change):
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts[part] = change(parts.get(part, b""))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "has nothing"),
        (b"\x89PNG\0\0\1\2" * 9, "not utf-8 text"),
        (b"PK\x03\x04 cut short", "not a sound workbook"),
        (b"\xd0\xcf\x11\xe0", "not a sound workbook"),
        (b'Character,XP,Note\nAna,5,"open\nAna,6,\n', "from row 2 on"),
        (b'"Character,XP\nAna,5\n', "from row 1 on"),
    ],
)
def test_a_file_that_is_no_table_gets_a_clear_error(party, refused, content, complaint):
    Path("log.csv").write_bytes(content)
    assert complaint in refused("log.csv").message


@pytest.mark.parametrize(
    ("path", "complaint"), [("gone.csv", "Cannot read gone.csv"), (".", "a folder")]
)
def test_a_path_that_is_no_file_gets_a_clear_error(party, refused, path, complaint):
    assert complaint in refused(path).message


@pytest.mark.parametrize("name", ["Zoë", "Hélène", "Núñez", "Aïcha", "Søren", "Klik’t", "Groß"])
def test_one_accented_name_saved_on_windows_is_read_rightly(ledger, name):
    outcome = ledger.import_(as_text([["Name", "PSA"], [name, "Military"]], encoding="cp1252"))
    assert ledger.character_names() == [name]
    assert [way.operation for way in outcome.suggestions] == ["undo", "import_"]


def test_a_file_with_no_accents_is_called_utf_8(party):
    assert party.import_(as_text(ROWS)).form == "utf-8 with commas"


def test_an_encoding_can_be_named(ledger, refused):
    file = as_text([["Name", "PSA"], ["さくら", "Military"]], encoding="cp932")
    assert refused(file, encoding="utf-8").suggestions[0].arguments["encoding"] == "<name>"
    assert refused(file, encoding="klingon").code == "usage"
    ledger.import_(file, encoding="cp932")
    assert ledger.character_names() == ["さくら"]


def test_of_several_sheets_the_only_one_with_a_header_is_taken(party):
    outcome = party.import_(as_xlsx([["Shopping"]], Awards=ROWS, Empty=[]))
    assert (outcome.form, outcome.count) == ('sheet "Awards"', 1)
    assert outcome.not_recorded == ['Sheet "Log": it has no figures']


def test_one_sheet_can_be_chosen(party, refused, available):
    file = as_xlsx(ROWS, Bonus=[ROWS[0], ["Ana", 2]])
    assert "Choose from Bonus or Log" in refused(file, sheet="Map").hint
    party.import_(file, sheet="bonus")
    assert available("ana") == 2


@pytest.mark.parametrize("cell", [2.5, 1.234, "#REF!", True])
def test_a_workbooks_odd_cell_is_refused_where_it_stands(party, refused, cell):
    file = as_xlsx([[], ["", "Session", "Ana"], ["", 1, cell]])
    assert "Row 3, column Ana" in refused(file).message


def test_a_formula_gives_its_saved_result_and_one_with_none_is_refused(
    party, refused, follow, available
):
    file = as_xlsx([["Session", "Ana", "Zoë Dara"], [1, "=2+3", "=1+1"]])
    saved = b"<f>2+3</f><v>5</v>"
    repacked(file, "xl/worksheets/sheet1.xml", lambda xml: xml.replace(b"<f>2+3</f><v />", saved))
    error = refused(file)
    assert "Row 2, column Zoë Dara: The formula has no saved result" in error.message
    follow(error, "leave")
    assert available("ana") == 5


class Upload(io.BytesIO):
    def seekable(self):
        return False


@pytest.mark.parametrize("save", [as_text, as_xlsx])
@pytest.mark.parametrize("opened", [io.BytesIO, Upload])
def test_an_open_file_is_read_under_the_name_that_is_given(party, refused, save, opened):
    data = Path(save(ROWS)).read_bytes()
    assert refused(opened(data)).code == "usage"
    files = [opened(data), opened(data)]
    first, second = (party.import_(each, name="home/up.csv", key="once") for each in files)
    assert (first == second, first.entries[0].source.file, files[0].closed) == (
        True,
        "up.csv",
        False,
    )


def far_corner():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["BZ1000000"] = "Character", 1
    book.save("log.xlsx")
    return "log.xlsx"


def one_text_in_many_cells(address=b""):
    cells = b"<sheetData>" + b'<row><c%s t="s"><v>0</v></c></row>' % address * 400
    file = repacked(
        as_xlsx([]),
        "xl/worksheets/sheet1.xml",
        lambda _: b"<worksheet>" + cells + b"</sheetData></worksheet>",
    )
    shared = b"<sst><si><t>" + b"x" * 1_000_000 + b"</t></si></sst>"
    return repacked(file, "xl/sharedStrings.xml", lambda _: shared)


@pytest.mark.parametrize(
    "make",
    [
        far_corner,
        one_text_in_many_cells,
        lambda: one_text_in_many_cells(b' r="A1"'),
        lambda: repacked(far_corner(), "xl/worksheets/sheet1.xml", lambda x: x.replace(b'"', b"'")),
        lambda: repacked(as_xlsx(ROWS), "xl/padding", lambda _: b" " * 20_000_000),
        lambda: as_ods([["x"]], repeats=9_000),
        lambda: as_ods([["x" * 2_000]], repeats=1_000),
        lambda: write("Character,XP", "\n" * bounds.ROWS),
        lambda: write("Character,XP" + "," * bounds.COLUMNS),
        lambda: write("Character,XP", "x" * 2 * bounds.LINE_BYTES),
    ],
)
def test_a_file_beyond_the_limits_is_refused_before_it_is_loaded(party, refused, make):
    assert refused(make()).code == "too-large"


def test_reading_stops_at_the_most_problems_that_are_listed(party, refused):
    lines = refused(write("Character,XP", *["Ana,x"] * 5_000)).message.splitlines()
    assert ("over 1,000 problems" in lines[0], len(lines)) == (True, 1_002)


def test_a_file_that_is_no_table_is_pointed_to_the_command_that_takes_it(party, xp, location):
    party.export("jsonl", "all.jsonl")
    shutil.copy(location, "copy.xpl")
    assert "xpledger init --from" in xp("import all.jsonl").err
    assert "xpledger recover" in xp("import copy.xpl").err
    assert "it is JSON" in xp(["import", write('{"name": "Ana", "xp": 4}')]).err
