"""The same table gives the same entries, however it was saved."""

import csv
import re
import unicodedata
from datetime import date
from functools import partial

import pytest

from tests.importing.forms import SAMPLES, as_ods, as_text, as_xlsx, sample

ENTRIES = {
    "long": [
        (1, "Renée Okoro", 6, "2026-02-03", "The mine, and the long walk back"),
        (1, "T’zik", 6, "2026-02-03", None),
        (1, "Søren", 6, "2026-02-03", None),
        (2, "Renée Okoro", -9, "2026-02-17", None),
        (2, "T’zik", 3, "2026-02-17", "Café ambush"),
        (2, "T’zik", -8, "2026-02-17", None),
        (3, "Søren", -2, "2026-03-03", "Learnt Vruskan"),
        (3, "Søren", 1200, "2026-03-03", "The whole treasury"),
    ],
    "wide": [
        (1, "Renée Okoro", 6, "2026-02-03", "The mine, and the long walk back"),
        (1, "Søren", 6, "2026-02-03", "The mine, and the long walk back"),
        (1, "T’zik", 6, "2026-02-03", "The mine, and the long walk back"),
        (2, "T’zik", 3, "2026-02-17", "Café ambush"),
        (3, "Renée Okoro", 4, "2026-03-03", None),
        (3, "Søren", 5, "2026-03-03", None),
    ],
}
ROSTER = {
    "Renée Okoro": ("Military", "Human", 4, 2400, {"Gyrojet Weapons": 2, "Technician": 1}, 50),
    "Søren": ("Biosocial", "Yazirian", 1, 80, {"Medical": 1, "Melee Weapons": 1}, None),
    "T’zik": ("Technological", "Vrusk", 0, 150, {"Computer": 1, "Robotics": 2}, 40),
}


def respelt(pattern, spell, **dialect):
    def save(rows):
        cells = [[spell(c) if re.fullmatch(pattern, c) else c for c in row] for row in rows]
        return as_text(cells, **dialect)

    return save


def dated(form):
    return respelt(r"\d{4}-\d\d-\d\d", lambda cell: date.fromisoformat(cell).strftime(form))


def grouped(mark, **dialect):
    def spell(cell):
        return f"{int(cell.replace(',', '')):,}".replace(",", mark)

    return respelt(r"[\d,]+", spell, **dialect)


FORMS = {
    **{
        encoding: partial(as_text, encoding=encoding)
        for encoding in ("utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be")
    },
    "semicolons": partial(as_text, delimiter=";"),
    "Excel's Unicode text": partial(as_text, name="log.txt", delimiter="\t", encoding="utf-16"),
    "bars": partial(as_text, delimiter="|"),
    "all quoted": partial(as_text, quoting=csv.QUOTE_ALL),
    "old Mac line ends": partial(as_text, lineterminator="\r"),
    "title": lambda rows: as_text([["XP, year 1"], ["Session", "3"], [], *rows], delimiter=";"),
    "empty rows": lambda rows: as_text([r for row in rows for r in (row, [], [""] * len(row))]),
    "copied from a chat": lambda rows: as_text([["```"], *rows, ["```"]]),
    "header repeated": lambda rows: as_text([*rows[:2], rows[0], *rows[2:]]),
    "header in capitals": lambda rows: as_text([[f" {c.upper()} " for c in rows[0]], *rows[1:]]),
    "columns reversed": lambda rows: as_text([row[::-1] for row in rows]),
    "split accents": respelt(".*", partial(unicodedata.normalize, "NFD")),
    "5.0": respelt(r"-?\d+", "{}.0".format),
    "5,00": respelt(r"-?\d+", "{},00".format, delimiter=";"),
    "+5": respelt(r"\d\d+|[4-9]", "+{}".format),
    "(5)": respelt(r"-\d+", lambda cell: f"({cell[1:]})"),
    "1,200": grouped(","),
    "1.200": grouped(".", delimiter=";"),
    "1 200": grouped("\u202f"),
    "1'200": grouped("'"),
    **{form: dated(form) for form in ("%d.%m.%Y", "%m/%d/%y", "%d %b %Y", "%A, %B %d, %Y")},
    "with a time": dated("%Y/%m/%d 19:30:00"),
    "xlsx with a margin": lambda rows: as_xlsx([["Title"], [], *(["", *row] for row in rows)]),
    "ods with a margin": lambda rows: as_ods([[""], *(["", *row] for row in rows)]),
    "xlsx called csv": partial(as_xlsx, name="log.csv"),
}


def check(ledger, layout, file):
    if layout == "roster":
        ledger.import_(file)
        assert {
            s.name: (s.psa, s.race, s.xp.available, s.credits, s.skills, s.abilities.get("STR"))
            for s in ledger.character_list()
        } == ROSTER
        return
    ledger.import_(SAMPLES / "roster.csv")
    entries = [entry for entry in ledger.import_(file).entries if entry.character]
    change = {row.entry: row.change for name in ROSTER for row in ledger.statement(name).rows}
    assert [
        (e.session, e.character, change[e.number], e.source.played, e.note) for e in entries
    ] == ENTRIES[layout]
    assert ledger.import_(SAMPLES / f"{layout}.csv").count == 0


@pytest.mark.parametrize("layout", ["roster", "long", "wide"])
@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx", "ods"])
def test_each_sample_file_gives_the_same_entries(ledger, layout, kind):
    check(ledger, layout, SAMPLES / f"{layout}.{kind}")


@pytest.mark.parametrize("layout", ["roster", "long", "wide"])
@pytest.mark.parametrize("form", FORMS)
def test_the_way_a_table_was_saved_changes_nothing(ledger, layout, form):
    check(ledger, layout, FORMS[form](sample(layout)))
