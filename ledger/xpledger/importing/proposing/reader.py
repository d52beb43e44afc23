"""The reader of spreadsheets and Markdown: it proposes each table's reading, and carries it out."""

from xpledger import names
from xpledger.errors import InputError
from xpledger.importing import bounds
from xpledger.importing.contents import Contents
from xpledger.importing.files.table import Table
from xpledger.importing.outcome import TableReading
from xpledger.importing.proposing import whole_log
from xpledger.importing.proposing.columns import ColumnProposer
from xpledger.importing.proposing.headers import HeaderFinder
from xpledger.importing.proposing.logs import ProposedLog
from xpledger.importing.proposing.rosters import members_of
from xpledger.importing.proposing.tables import TableProposer
from xpledger.importing.rows import NOWHERE
from xpledger.importing.tables.body import Body
from xpledger.importing.tables.cells import session_or_none
from xpledger.importing.tables.dates import Dates
from xpledger.importing.tables.describing import described
from xpledger.importing.tables.glossary import Glossary
from xpledger.importing.tables.log import TableLog
from xpledger.importing.tables.meanings import FIELDS, LEFT_OUT, PARTY
from xpledger.importing.tables.reading import Reading
from xpledger.suggestions import retry


def read_tables(sheets: list[list[Table]], contents: Contents) -> None:
    """Each sheet comes in each way that it could be split into cells."""
    tables = [table for sheet in sheets for table in sheet]
    contents.places.look_in(tables)
    contents.problems.names_sheets = len(sheets) > 1
    for table in tables if len(sheets) > 1 else ():
        table.prefix = f"{table.sheet}:"
    chosen = _chosen({sheet[0].sheet: sheet for sheet in sheets}, contents)
    if contents.choices.from_player:
        cells = sum(max(table.cells for table in sheet) for sheet in chosen)
        bounds.check(cells, bounds.largest().workbook_cells, "cells", contents.problems.file)
    _TableReader(chosen, contents).read()


def _chosen(sheets: dict[str, list[Table]], contents: Contents) -> list[list[Table]]:
    choices, extent = contents.choices, contents.extent
    earlier = [name for name in sheets if name in choices.earlier_sheets]
    if choices.sheet is None:
        usual = earlier or [name for name, sheet in sheets.items() if not sheet[0].is_hidden]
        read = [name for name in sheets if name in usual or contents.places.name_sheet(name)]
        extent.chosen = tuple(earlier)
    elif any(sheets):
        read = [names.pick(choices.sheet, "sheet", sheets)]
        extent.chosen = tuple(dict.fromkeys(earlier + read))
    else:
        message = f"{contents.problems.file} is not a workbook, and has no sheets."
        raise InputError("usage", message, retry("To import it", sheet=None))
    extent.unread = sheets.keys() - read
    for name, (table, *_) in sheets.items():
        if name not in read:
            reason = "it is hidden" if table.is_hidden else "another sheet was chosen"
            unread = TableReading(name, table.form, None, name=f'sheet "{name}"', reason=reason)
            contents.tables.append(unread)
    return [sheets[name] for name in read]


class _TableReader:
    def __init__(self, sheets: list[list[Table]], contents: Contents) -> None:
        self._sheets, self._contents, self._extent = sheets, contents, contents.extent
        self._vocabulary, self._choices = contents.vocabulary, contents.choices
        self._problems = contents.problems
        self._find_tables()

    def _find_tables(self) -> None:
        self._glossary = Glossary(self._vocabulary)
        finder = HeaderFinder(self._glossary, self._contents.places)
        self._readings = [reading for sheet in self._sheets for reading in finder.find(sheet)]
        self._proposer = TableProposer(self._readings, self._glossary, self._contents)

    def read(self) -> None:
        rosters = self._rosters([each for each in self._readings if each.said_of_table != LEFT_OUT])
        for roster in rosters if len(rosters) > 1 else ():
            self._proposer.settle_roster(roster)
        self._read_rosters(rosters)
        if self._contents.members:
            # The other tables may use the new names, in their headers and in their titles.
            self._find_tables()
        self._check_fields()
        others = [each for each in self._readings if not any(_is_same(each, r) for r in rosters)]
        logs = self._settle(others, has_roster=bool(rosters))
        # While a table or a column is open, what its rows mean is not known either.
        if not self._problems.has_new_questions:
            self._read_logs(logs)

    def _rosters(self, readings: list[Reading]) -> list[Reading]:
        """Those that may make characters."""
        rosters = [each for each in readings if each.layout == "roster"]
        lists = [each for each in readings if _is_list(each) and self._is_new_party(each)]
        return [each for each in rosters if _describes(each)] or (rosters or lists)[:1]

    def _is_new_party(self, reading: Reading) -> bool:
        """A mistyped name in a log must not make a character."""
        vocabulary, written = self._vocabulary, reading.sample(reading.index("character"))
        if known := [who for who in map(vocabulary.who, written) if who]:
            return any(map(vocabulary.came_from_file, known))
        return not vocabulary.characters or reading.has("player", "race")

    def _read_rosters(self, rosters: list[Reading]) -> None:
        for reading in rosters:
            reading.layout = "roster"
            members = list(members_of(body := self._body(reading)))
            self._ask_about_unread(body)
            # A table of balances may call those who are already there by their first names.
            known = [None if _describes(reading) else self._vocabulary.who(m.name) for m in members]
            for member, who in zip(members, known, strict=True):
                member.who = who or self._vocabulary.add(member.name)
            self._contents.members += members

    def _settle(self, readings: list[Reading], *, has_roster: bool) -> list[Body]:
        """Make each table a log or a summary of the logs, or say why it is not read."""
        proposer, bodies = self._proposer, []
        wanted = [each for each in readings if each.said_of_table != LEFT_OUT]
        understood = [each for each in wanted if each.layout]
        has_log = any(each.layout != "roster" and not _is_list(each) for each in understood)
        lists = [each for each in understood if has_log and _is_list(each)]
        for reading in (each for each in lists if proposer.role_of_list(each)):
            reading.layout, role = "roster", proposer.role_of_list(reading)
            for index in reading.columns("xp"):
                reading.meanings[index] = reading.meanings[index]._replace(field=role)
        logs = [each for each in understood if each.layout != "roster"]
        for reading in readings:
            if reading not in wanted:
                self._extent.left_out.append((reading.table.sheet, reading.table.lines))
                self._leave(reading, "left out")
            elif not reading.layout:
                is_beside = understood or has_roster
                self._leave(reading, proposer.why_unread(reading) if is_beside else "")
            elif reading in logs:
                is_chosen = not reading.number and reading.table.sheet in self._extent.chosen
                is_alone = len(logs) == 1 or is_chosen
                if proposer.settle_log(reading, is_alone=is_alone, is_list=reading in lists):
                    bodies.append(self._body(reading))
                else:
                    self._leave(reading, "nothing says whose it is")
        if not (understood or has_roster) and (wanted or not readings):
            proposer.refuse_file(wanted)
        self._read_rosters([each for each in understood if each.layout == "roster"])
        return bodies

    def _leave(self, reading: Reading, reason: str) -> None:
        table = described(reading, self._glossary)
        table.layout, table.reason = None, reason or "no header is understood"
        self._contents.tables.append(table)

    def _body(self, reading: Reading) -> Body:
        ColumnProposer(reading, self._glossary, self._problems).settle()
        body = Body(reading, self._glossary, self._contents)
        self._contents.tables.append(body.described)
        return body

    def _ask_about_unread(self, body: Body) -> None:
        """A column that is empty in the first rows may have content further down."""
        contents = {i: [text] for i, text in body.unread.items() if not body.reading.sample(i)}
        ColumnProposer(body.reading, self._glossary, self._problems).ask(contents)

    def _read_logs(self, bodies: list[Body]) -> None:
        contents, extent, dates = self._contents, self._extent, Dates(self._choices.day_first)
        logs = sorted((TableLog(body, dates, extent) for body in bodies), key=_turn_of)
        self._check_options(logs)
        owners = [log.body.reading.owner for log in logs]
        extent.named = {who for log in logs for each in log.columns for who in each.owners}
        if all(owners) and PARTY not in owners:
            extent.characters = set(owners)
        is_whole_log = len(logs) == 1 or len(extent.characters or ()) == len(logs)
        advance = contents.meter("Reading", sum(log.body.table.height for log in logs))
        has_rows = bool(contents.members) or not logs
        for log in logs:
            log.body.advance, reading, proposed = advance, log.body.reading, ProposedLog(log)
            is_timed = log.time.has_times or reading.session is not None
            if logs[1:] and not (is_timed or reading.has("xp", "awarded")):
                log.follow_other_tables(max(extent.sessions, default=0))
            contents.spool.add(proposed.rows(is_whole_log=is_whole_log), log.time.order)
            whole_log.ask_about_running_totals(log)
            whole_log.ask_about_unchecked_grid(log)
            self._ask_about_unread(log.body)
            has_rows |= proposed.has_rows
        if not (has_rows or self._problems.count):
            raise InputError("no-header", f"{self._problems.file} has no rows under its header.")
        if not (self._problems.has_new_questions or extent.left_out):
            headings = [text for each in self._readings for text in each.headings if text]
            for said in contents.places.unused():
                error = names.unknown(said.place or said.sheet, "column", headings)
                self._problems.add(NOWHERE, error)

    def _check_fields(self) -> None:
        for key, said in self._choices.map.items():
            if not self._glossary.of_key(key):
                others = {field: each for field, each in self._choices.map.items() if field != key}
                near = self._vocabulary.characters_like(key)
                raise InputError(
                    "usage",
                    f'There is no field or character called "{key[:100]}".',
                    f"Choose from {', '.join(FIELDS)}, or name a character, skill or ability.",
                    *(retry(f"If you meant {who}", map={**others, who: said}) for who in near),
                )

    def _check_options(self, logs: list[TableLog]) -> None:
        if self._choices.character and not any(log.body.reading.owner for log in logs):
            message = "The file says whose each figure is, so it is not one character's log."
            raise InputError("usage", message, retry("To import it", character=None))
        if self._choices.running_totals and not any(c.is_running for e in logs for c in e.columns):
            message = "The file has no column that could hold running totals."
            raise InputError("usage", message, retry("To import it", running_totals=None))


def _turn_of(log: TableLog) -> tuple[object, ...]:
    """Within a game session, spending follows awards, and a sheet with no dates one with them."""
    time, has_awards = log.time, log.body.reading.has("xp", "awarded")
    return not has_awards, time.first_session, not time.first_day, time.first_day


def _is_same(one: Reading, other: Reading) -> bool:
    return one.table.sheet == other.table.sheet and one.table.lines.start in other.table.lines


def _describes(reading: Reading) -> bool:
    return reading.has("psa", "skills", "rating", "score", "player", "race")


def _is_list(reading: Reading) -> bool:
    """Names and figures with no time, and each name once: this could be a roster or a log."""
    label = session_or_none(reading.table.sheet)
    if reading.layout != "long log" or (label and label.is_explicit):
        return False
    written = [names.key(text) for text in reading.sample(reading.index("character"))]
    is_log = reading.has("session", "date", "type", "skill") or reading.maps("awarded", "bonus")
    return not is_log and len(set(written)) == len(written)
