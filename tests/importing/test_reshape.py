from xpledger.importing.files.table import Merge, Table
from xpledger.importing.rows import Cell
from xpledger.importing.tables.reshape import cut, fill, flatten, split, turn


def test_fill_copies_down_and_only_sideways_among_figures():
    lines = [(1, ["1", "5", "", ""]), (2, ["", "", "", ""]), (3, ["Act", "", "", ""])]
    merges = [Merge(1, 0, 2, 0), Merge(1, 1, 1, 3), Merge(3, 0, 3, 3)]
    assert [cells for _, cells in fill(lines, merges, across=[1, 2])] == [
        ["1", "5", "5", ""],
        ["1", "", "", ""],
        ["Act", "", "", ""],
    ]


def test_cut_finds_the_blocks_between_empty_columns():
    rows = [["Foe", "Ana", "", "Level", "XP"], ["Rat", "5"], ["", "", " ", "2", "300"]]
    assert cut(rows, lambda columns: columns[0][0] == "Level") == {3, 4}


def test_split_keeps_each_row_s_own_number():
    lines = [(1, ["a"]), (2, ["b"]), (3, ["c"])]
    parts = split(Table("a", "", lambda: iter(lines), 3), starts=[3])
    assert [list(part.rows()) for part in parts] == [lines[:2], lines[2:]]


def test_flatten_carries_an_upper_cell_across_its_lower_ones():
    upper, lower = ["Session", "", "Ana", "", "Note", ""], ["", "Date", "In", "Out", "", "Hours"]
    assert [" ".join(pair).strip() for pair in flatten(upper, lower)] == [
        *("Session", "Date", "Ana In", "Ana Out", "Note", "Hours")
    ]


def test_a_turned_table_still_names_the_file_s_own_cells():
    lines = [(1, ["Name", "S1", "S2"]), (2, ["Ana", "5"])]
    table = Table(
        "a", "", lambda: iter(lines), 2, merges=[Merge(2, 1, 2, 2)], marks={2: {2: "struck"}}
    )
    turned = turn(table, corner=(1, 0))
    assert list(turned.rows()) == [(1, ["", "Ana"]), (2, ["S1", "5"]), (3, ["S2", ""])]
    assert (turned.merges, turned.marks) == ([Merge(2, 1, 3, 1)], {3: {1: "struck"}})
    assert (turned.cell(3, 1), turned.line_of("C2")) == (Cell("", 2, "C"), 3)
