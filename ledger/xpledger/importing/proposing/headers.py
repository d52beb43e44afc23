"""Finding the tables on a sheet, and the header of each."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from xpledger.importing import bounds
from xpledger.importing.files.table import Table
from xpledger.importing.outcome import Layout
from xpledger.importing.places import SINGLE_FIELDS, Places
from xpledger.importing.proposing.by_content import find_trait_lists, is_lookup, know_by_content
from xpledger.importing.questions import IGNORED
from xpledger.importing.rows import CHECKS
from xpledger.importing.tables import reshape
from xpledger.importing.tables.cells import is_blank, is_figure, session_or_none
from xpledger.importing.tables.dates import is_date
from xpledger.importing.tables.glossary import Glossary
from xpledger.importing.tables.meanings import ACROSS, AMOUNTS, ASIDE, CHANGES, OTHER, Meaning
from xpledger.importing.tables.reading import Reading

_DIGIT = re.compile(r"\d")
#: A longer sheet is taken for one table, in which a second header is an unreadable row.
_MOST_SPLIT = 10_000
_MOST_PARTS = 100


class HeaderFinder:
    def __init__(self, glossary: Glossary, places: Places) -> None:
        self._glossary, self._vocabulary, self._places = glossary, glossary.vocabulary, places

    def find(self, tables: Sequence[Table]) -> list[Reading]:
        """One for each table on a sheet, given the ways to split the sheet into cells."""
        best = self._best(tables)
        table = best.table
        is_whole = table.is_turned or table.height > _MOST_SPLIT
        starts = [] if is_whole else [*self._starts(table)][:_MOST_PARTS]
        found = [self._best([part]) for part in reshape.split(table, starts)] if starts else [best]
        for number, reading in enumerate(found, 1):
            reading.number = number if starts else 0
            self._use_answers(reading)
            if reading.layout == "roster":
                find_trait_lists(reading, self._glossary)
            elif reading.layout:
                know_by_content(reading, self._glossary)
        return found

    def _use_answers(self, reading: Reading) -> None:
        for index in sorted(reading.said):
            self._places.use(reading.column_places[index])

    def _starts(self, table: Table) -> Iterator[int]:
        """Where rows of words follow figures, and hold another header, or a title and a header."""
        above: Reading | None = None
        start = last_filled = 0
        has_figures = has_title = False
        for line, cells in table.rows():
            if not (texts := [cell.strip() for cell in cells if not is_blank(cell)]):
                continue
            follows_a_gap, last_filled = line > last_filled + 1, line
            is_title = len(texts) == 1 and (
                not is_figure(texts[0]) or (follows_a_gap and texts[0] == cells[0].strip())
            )
            if not is_title and any(_DIGIT.search(t) and not self._glossary.of(t) for t in texts):
                start, has_figures, has_title = 0, above is not None, False
                continue
            start, has_title = start or line, has_title or is_title
            is_repeat = above and [cell.strip() for cell in cells] == above.headings
            if is_title or (is_repeat and not has_title):
                continue
            found = self._header(table, (line,), [("", cell.strip()) for cell in cells], set())
            named = [index for index, each in found.meanings.items() if each.name]
            is_row = above and {*named} & {*above.columns("character")}
            if found.layout and len(found.meanings) > 1 and not is_row:
                if has_figures:
                    yield start
                above, has_figures = found, False

    def _best(self, tables: Sequence[Table]) -> Reading:
        """Its layout is None if no header is understood."""
        readings = [reading for table in tables for reading in self._candidates(table)]
        if said := [each for each in readings if each.has(ACROSS) and each.lines]:
            self._use_answers(reading := max(said, key=lambda each: len(each.meanings)))
            return self._turned(reading, reading.columns(ACROSS)[0])
        best = max(readings, key=_score)
        is_plain = best.has("character") and best.has("session", "psa", "skills", "rating")
        if best.layout in (None, "roster", "long log") and not is_plain:
            for reading in sorted(readings, key=_score, reverse=True):
                if (corner := self._corner(reading)) is not None:
                    return self._turned(reading, corner)
        return best

    def _turned(self, reading: Reading, corner: int) -> Reading:
        turned = reshape.turn(reading.table, (reading.lines[-1], corner))
        return max(self._candidates(turned), key=_score)

    def _candidates(self, table: Table) -> Iterator[Reading]:
        is_aside = partial(is_lookup, glossary=self._glossary)
        aside = reshape.cut([cells for _, cells in table.top], is_aside)
        if 0 in aside and self._vocabulary.mentioned(table.sheet):
            aside = set()  # A character's own log may begin with their level.
        rows = [(line, cells) for line, cells in table.top if "".join(cells).strip()]
        width = max((len(cells) for _, cells in rows), default=0)
        headless = self._header(table, (), [("", "")] * width, aside)
        mapped = [index for index in headless.columns(*AMOUNTS) if index in headless.said]
        upper: tuple[int, list[str]] | None = None
        for line, cells in rows[: bounds.TITLE_ROWS]:
            figures = {i for i, cell in enumerate(cells) if i not in aside and is_figure(cell)}
            fields = {each.field for each in map(self._glossary.of, cells) if each}
            if figures & {*mapped} and not fields & {"character", "session", "date"}:
                break
            reading = self._header(table, (line,), [("", cell.strip()) for cell in cells], aside)
            if len(figures) >= len(reading.meanings) - len(aside):
                reading.layout = None
            yield reading
            if upper and not figures:
                yield self._header(table, (upper[0], line), reshape.flatten(upper[1], cells), aside)
            upper = None if figures else (line, cells)
        yield headless

    def _header(
        self, table: Table, lines: tuple[int, ...], pairs: list[tuple[str, str]], aside: set[int]
    ) -> Reading:
        headings = [f"{top} {bottom}".strip() for top, bottom in pairs]
        reading = Reading(table, lines, headings)
        for index, place in enumerate(reading.column_places if self._places else ()):
            for said in self._places.about(place):
                meaning = self._glossary.of_key(said.field)
                if meaning and not (meaning.field == ACROSS and table.is_turned):
                    reading.meanings[index] = meaning
                    reading.said.add(index)
        taken = {each for each in reading.meanings.values() if each.field in SINGLE_FIELDS}
        for index, (top, bottom) in enumerate(pairs):
            meaning = ASIDE if index in aside else self._meaning_of(top, bottom)
            if meaning and meaning not in taken:
                reading.meanings.setdefault(index, meaning)
        reading.layout = self._layout(reading)
        return reading

    def _meaning_of(self, top: str, bottom: str) -> Meaning | None:
        """Of a heading in two rows. One half is enough if the other says nothing of amounts."""
        read = self._glossary.of
        if whole := read(f"{top} {bottom}".strip()):
            return whole
        upper, lower = read(top), read(bottom)
        if lower and (lower.field not in AMOUNTS or (upper and upper.field not in AMOUNTS)):
            return lower
        return upper if upper and upper.field not in AMOUNTS else None

    def _layout(self, reading: Reading) -> Layout | None:
        has, amounts = reading.has, reading.columns(*AMOUNTS)
        is_timed = has("session", "date")
        if has("character"):
            is_log = has(*CHANGES) and has("session", "skill", "type")
            if not is_log and (has("psa", "skills", "rating") or reading.maps("opening")):
                return "roster"
            if has(*CHANGES) or (is_timed and has(*CHECKS)):
                return "long log"
            is_known = all(i in reading.meanings for i, cell in enumerate(reading.headings) if cell)
            is_names = is_known and reading.lines and not is_timed
            if amounts or is_names or has("player", "race", "score"):
                return "roster"
        if owned := [index for index in amounts if reading.meanings[index].name]:
            # In a log with no reading, a row with one name has other names above or below it.
            rows = [cells for line, cells in reading.table.top if line not in reading.lines]
            beside = (cells[i] for i in owned for cells in rows if i < len(cells))
            is_row = len(owned) == 1 and not is_timed and any(map(self._vocabulary.who, beside))
            return None if is_row else "wide grid"
        if amounts and (has(*CHANGES) or is_timed) and not has("character"):
            return "character's log"
        return None

    def _corner(self, reading: Reading) -> int | None:
        """The column of names, in a table that has game sessions or dates across the top."""
        unknown = [cell for i, cell in enumerate(reading.headings) if i not in reading.meanings]
        if len(reading.lines) != 1 or reading.has("date", "type", "skill"):
            return None
        labels = [
            each for each in map(session_or_none, unknown) if each and each.number is not None
        ]
        times = len(labels) + sum(map(is_date, unknown)) + any(each.is_explicit for each in labels)
        if times < (2 if reading.has(*CHANGES) else 1):
            return None
        for index, cell in enumerate(reading.headings):
            meaning = reading.meanings.get(index)
            is_free = not cell or (meaning and meaning.field in ("character", "session", "player"))
            if is_free and any(map(self._vocabulary.who, reading.sample(index))):
                # With a name in it or above it, this is only a row of a plain log.
                above = [cell for _, cells in reading.rows_above for cell in cells]
                return None if any(map(self._vocabulary.who, above + reading.headings)) else index
        return None


def _score(reading: Reading) -> tuple[bool, int, int, int]:
    """Of equal headers the first wins, and one row wins over two."""
    idle = (OTHER, IGNORED, *(() if reading.layout == "roster" else ("player", "race", "psa")))
    meanings = {each for each in reading.meanings.values() if each.field not in idle}
    if reading.layout is None:
        return False, 0, -(len(reading.lines) > 1), sum(map(bool, reading.headings))
    return True, len(meanings), bool(reading.lines) - (len(reading.lines) > 1), 0
