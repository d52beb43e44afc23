"""Going down a roster: each row is a character or a total, or is asked about."""

import re
from collections.abc import Iterator

from xpledger.importing.proposing import clues, open_rows
from xpledger.importing.proposing.open_rows import Doubt, OpenRows, RowKind
from xpledger.importing.questions import IGNORED
from xpledger.importing.rows import TOTAL, Member
from xpledger.importing.tables.body import Body, label_of
from xpledger.importing.tables.cells import is_blank
from xpledger.importing.tables.meanings import COUNTED, OTHER, Meaning
from xpledger.importing.tables.roster import Roster


def members_of(body: Body) -> Iterator[Member]:
    roster, undecided, index = Roster(body), OpenRows(body), body.reading.index("character")
    used = [i for i, each in body.reading.meanings.items() if each.field not in (OTHER, IGNORED)]
    totals: list[tuple[int, list[str]]] = []
    for cells in body.rows_above():
        if _says_total(body, label := label_of(cells)):
            totals.append((body.line, cells))
        elif roster.figures(cells) and not (body.said or body.glossary.of(label)):
            kind = open_rows.ABOVE_HEADER._replace(fields=(IGNORED,))
            undecided.meaning(Doubt(kind, min(roster.figures(cells)), label, True))
    for cells in body.rows():
        if all(is_blank(cells[each]) for each in used):
            continue
        name, field = cells[index], body.said.field if body.said else COUNTED
        if _says_total(body, label_of(cells) if is_blank(name) else name):
            field = TOTAL
        elif not body.said and (doubt := _doubt(body, roster, cells)):
            field = undecided.meaning(Doubt(doubt, index, name, True)).field
        if field == TOTAL:
            totals.append((body.line, cells))
        elif field in (IGNORED, OTHER):
            body.skip(label_of(cells), "left out")
        elif member := roster.member(cells):
            yield member
    undecided.ask()
    for body.line, cells in totals:
        roster.check_total(cells)


def _says_total(body: Body, label: str) -> bool:
    meaning = body.said or body.glossary.of(re.sub(r"(?i)\b(party|group)\b", "", label))
    return meaning == Meaning(TOTAL)


def _doubt(body: Body, roster: Roster, cells: list[str]) -> RowKind | None:
    index, figures = body.reading.index("character"), roster.figures(cells)
    name, marks = cells[index], body.table.marks.get(body.line, {})
    if any(marks.get(each) == "struck" for each in (index, *figures)):
        return open_rows.STRUCK
    if not figures or body.vocabulary.who(name):
        return None
    is_sum = len(roster.lines) > 1 and all(roster.sums[i] == each for i, each in figures.items())
    is_bare = all(is_blank(cell) for i, cell in enumerate(cells) if i not in (index, *roster.sums))
    says_total = clues.speaks_of(name, clues.TOTAL)
    if is_sum and (is_blank(name) or says_total or (is_bare and len(figures) > 1)):
        return open_rows.SUM._replace(fields=(TOTAL, COUNTED, IGNORED))
    if is_bare and (says_total or body.glossary.of(name) == Meaning(OTHER)):
        return open_rows.OTHER_FIGURE._replace(fields=(IGNORED, COUNTED))
    return None
