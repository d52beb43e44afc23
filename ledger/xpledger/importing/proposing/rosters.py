"""Going down a roster: each row is a character or a total, or is asked about."""

import re
from collections.abc import Iterator

from xpledger.importing.proposing import clues, open_rows
from xpledger.importing.proposing.open_rows import OpenRows, RowKind
from xpledger.importing.questions import IGNORED
from xpledger.importing.rows import TOTAL, Member
from xpledger.importing.tables.body import Body, label_of
from xpledger.importing.tables.cells import is_blank
from xpledger.importing.tables.fields import COUNTED, OTHER, Meaning
from xpledger.importing.tables.roster import Roster


def members_of(body: Body) -> Iterator[Member]:
    roster, undecided = Roster(body), OpenRows(body)
    used = [i for i, each in body.reading.meanings.items() if each.field not in (OTHER, IGNORED)]
    totals: list[tuple[int, list[str]]] = []
    count = 0
    for cells in body.rows_above():
        label = label_of(cells)
        if _says_total(body, label):
            totals.append((body.line, cells))
        elif roster.figures(cells) and not (body.said or body.glossary.of(label)):
            kind = open_rows.ABOVE_HEADER._replace(fields=(IGNORED,))
            undecided.meaning(kind, min(roster.figures(cells)), label, by_label=True)
    for cells in body.rows():
        if all(is_blank(cells[index]) for index in used):
            continue
        name = cells[body.index("character")]
        field = body.said.field if body.said else COUNTED
        if not body.said and _says_total(body, label_of(cells) if is_blank(name) else name):
            field = TOTAL
        elif not body.said and (doubt := _doubt(body, roster, cells, count)):
            field = undecided.meaning(doubt, body.index("character"), name, by_label=True).field
        if field == TOTAL:
            totals.append((body.line, cells))
        elif field in (IGNORED, OTHER):
            body.skip(label_of(cells), "left out")
        elif member := roster.member(cells):
            count += 1
            yield member
    undecided.ask()
    for body.line, cells in totals:
        roster.check_total(cells)


def _says_total(body: Body, label: str) -> bool:
    if body.said:
        return body.said.field == TOTAL
    meaning = body.glossary.of(re.sub(r"(?i)\b(party|group)\b", "", label))
    return meaning == Meaning(TOTAL)


def _doubt(body: Body, roster: Roster, cells: list[str], members_above: int) -> RowKind | None:
    index, figures = body.index("character"), roster.figures(cells)
    if body.table.marks.get(body.line, {}).get(index) == "struck" or any(
        body.table.marks.get(body.line, {}).get(each) == "struck" for each in figures
    ):
        return open_rows.STRUCK
    name = cells[index]
    if not figures or body.vocabulary.who(name):
        return None
    is_sum = members_above > 1 and all(roster.sums[i] == each for i, each in figures.items())
    is_bare = all(is_blank(cell) for i, cell in enumerate(cells) if i not in (index, *roster.sums))
    meaning = body.glossary.of(name)
    if is_sum and (
        is_blank(name) or clues.speaks_of(name, "total") or (is_bare and len(figures) > 1)
    ):
        return open_rows.SUM._replace(fields=(TOTAL, COUNTED, IGNORED))
    if is_bare and (clues.speaks_of(name, "total") or (meaning and meaning.field == OTHER)):
        return open_rows.OTHER_FIGURE._replace(fields=(IGNORED, COUNTED))
    return None
