"""The reader of spreadsheets and Markdown: it proposes each table's reading, and carries it out."""

from collections.abc import Iterator

from xpledger import names
from xpledger.errors import InputError
from xpledger.importing import bounds
from xpledger.importing.context import Context
from xpledger.importing.files.table import Table
from xpledger.importing.outcome import TableReading
from xpledger.importing.proposing.columns import ColumnProposer
from xpledger.importing.proposing.headers import HeaderFinder
from xpledger.importing.proposing.logs import ProposedLog
from xpledger.importing.proposing.rosters import members_of
from xpledger.importing.proposing.starts import SoFar
from xpledger.importing.proposing.tables import TableProposer
from xpledger.importing.rows import NOWHERE, Extent, LogSource, Member
from xpledger.importing.tables.body import Body
from xpledger.importing.tables.cells import session_or_none
from xpledger.importing.tables.dates import Dates
from xpledger.importing.tables.describing import described
from xpledger.importing.tables.fields import FIELDS, PARTY, Glossary
from xpledger.importing.tables.log import TableLog
from xpledger.importing.tables.reading import Reading
from xpledger.importing.tables.references import References
from xpledger.suggestions import retry


class TableReader:
    def __init__(self, sheets: list[list[Table]], hidden: set[str], context: Context) -> None:
        """Each sheet comes in each way that it could be split into cells."""
        self._context, self._all_sheets, self._hidden = context, sheets, hidden
        self._vocabulary, self._choices = context.vocabulary, context.choices
        self._problems, self._glossary = context.problems, Glossary(context.vocabulary)
        self.tables: list[TableReading] = []
        self.extent = Extent()
        self._logs: list[Body] = []
        self._headings: list[str] = []
        self._has_members = False

    def members(self) -> list[Member]:
        self._context.overrides.find_sheets([each for sheet in self._all_sheets for each in sheet])
        sheets = self._chosen_sheets()
        if self._choices.small:
            cells = sum(max(each.cells for each in sheet) for sheet in sheets)
            bounds.check(cells, bounds.largest().workbook_cells, "cells", self._problems.file)
        self._problems.names_sheets = len(self._all_sheets) > 1
        readings, proposer = self._find(sheets)
        rosters = self._rosters([each for each in readings if not proposer.is_left_out(each)])
        for roster in rosters if len(rosters) > 1 else ():
            proposer.settle_roster(roster)
        members = self._read_rosters(rosters)
        if members:
            # The other tables may use the new names, in their headers and in their titles.
            self._glossary = Glossary(self._vocabulary)
            readings, proposer = self._find(sheets)
        self._check_fields()
        others = [each for each in readings if not any(_is_same(each, r) for r in rosters)]
        members += self._settle(others, proposer, has_roster=bool(rosters))
        self._has_members = bool(members)
        return members

    def _chosen_sheets(self) -> list[list[Table]]:
        choices, overrides = self._choices, self._context.overrides
        sheets = {sheet[0].sheet: sheet for sheet in self._all_sheets}
        earlier = [name for name in sheets if name in choices.earlier_sheets]
        if choices.sheet is None:
            spoken_of = {
                name
                for name, sheet in sheets.items()
                if any(each.sheet for each in overrides.of(sheet[0], "table"))
            }
            usual = earlier or [name for name in sheets if name not in self._hidden]
            read = [name for name in sheets if name in usual or name in spoken_of]
            self.extent.chosen = tuple(earlier)
        elif any(sheets):
            read = [names.pick(choices.sheet, "sheet", sheets)]
            self.extent.chosen = tuple(dict.fromkeys(earlier + read))
        else:
            message = f"{self._problems.file} is not a workbook, and has no sheets."
            raise InputError("usage", message, retry("To import it", sheet=None))
        self.extent.unread = sheets.keys() - read
        for name in (name for name in sheets if name not in read):
            reason = "it is hidden" if name in self._hidden else "another sheet was chosen"
            title, form = f'sheet "{name}"', sheets[name][0].form
            self.tables.append(TableReading(name, form, None, name=title, reason=reason))
        return [sheets[name] for name in read]

    def _find(self, sheets: list[list[Table]]) -> tuple[list[Reading], TableProposer]:
        finder = HeaderFinder(self._glossary, self._context)
        readings = [reading for sheet in sheets for reading in finder.find(sheet)]
        return readings, TableProposer(readings, self._glossary, self._context)

    def _rosters(self, readings: list[Reading]) -> list[Reading]:
        """Those that may make characters."""
        rosters = [each for each in readings if each.layout == "roster"]
        lists = (each for each in readings if _is_list(each) and self._is_new_party(each))
        return [each for each in rosters if _describes(each)] or (rosters or [*lists])[:1]

    def _is_new_party(self, reading: Reading) -> bool:
        """A mistyped name in a log must not make a character."""
        vocabulary, written = self._vocabulary, reading.sample(reading.columns("character")[0])
        known = [who for who in map(vocabulary.who, written) if who]
        if not known:
            return not vocabulary.characters or reading.has("player", "race")
        return any(map(vocabulary.came_from_file, known))

    def _read_rosters(self, rosters: list[Reading]) -> list[Member]:
        members = []
        for reading in rosters:
            reading.layout = "roster"
            body = self._body(reading)
            read = list(members_of(body))
            ColumnProposer(reading, self._glossary, self._problems).ask(body.unread)
            # A table of balances may call those who are already there by their first names.
            known = [None if _describes(reading) else self._vocabulary.who(m.name) for m in read]
            for member, who in zip(read, known, strict=True):
                member.who = who or self._vocabulary.add(member.name)
            members += read
        return members

    def _settle(
        self, readings: list[Reading], proposer: TableProposer, *, has_roster: bool
    ) -> list[Member]:
        """Make each table a log or a summary of the logs, or say why it is not read."""
        wanted = [each for each in readings if not proposer.is_left_out(each)]
        understood = [each for each in wanted if each.layout]
        has_log = any(each.layout != "roster" and not _is_list(each) for each in understood)
        roles = {e: proposer.role_of_list(e) for e in understood if has_log and _is_list(e)}
        summaries = [each for each in understood if each.layout == "roster" or roles.get(each)]
        for reading in (each for each in summaries if roles.get(each)):
            for index in reading.columns("xp"):
                reading.meanings[index] = reading.meanings[index]._replace(field=roles[reading])
        logs = [each for each in understood if each not in summaries]
        for reading in readings:
            if reading not in wanted:
                self.extent.left_out.append((reading.table.sheet, reading.table.lines))
                self._leave(reading, "left out")
            elif not reading.layout:
                is_beside = bool(understood or has_roster)
                self._leave(reading, proposer.why_unread(reading) if is_beside else "")
            elif reading in logs:
                is_chosen = not reading.number and reading.table.sheet in self.extent.chosen
                is_alone, is_list = len(logs) == 1 or is_chosen, reading in roles
                if proposer.settle_log(reading, is_alone=is_alone, is_list=is_list):
                    self._logs.append(self._body(reading))
                else:
                    self._leave(reading, "nothing says whose it is")
        if not (understood or has_roster) and (wanted or not readings):
            proposer.refuse_file(wanted)
        return self._read_rosters(summaries)

    def _leave(self, reading: Reading, reason: str) -> None:
        references = References(reading, has_sheets=self._problems.names_sheets)
        table = described(reading, references, self._glossary)
        table.layout, table.reason = None, reason or "no header is understood"
        self.tables.append(table)

    def _body(self, reading: Reading) -> Body:
        columns = ColumnProposer(reading, self._glossary, self._problems)
        columns.settle()
        columns.ask()
        body = Body(reading, self._glossary, self._context)
        self.tables.append(body.described)
        self._headings += filter(None, reading.headings)
        return body

    def logs(self) -> Iterator[LogSource]:
        """While a table or a column is open, what its rows mean is not known either."""
        if self._problems.questions:
            return
        dates = Dates(self._choices.day_first)
        logs = [TableLog(body, dates, self.extent) for body in self._logs]
        # Within a game session, a sheet of spending follows the sheets of awards.
        logs.sort(key=lambda log: (not log.body.reading.has("xp", "awarded"), log.time.start()))
        self._check_options(logs)
        owners = [log.body.reading.owner for log in logs]
        self.extent.named = {who for log in logs for each in log.columns for who in each.owners}
        if all(owners) and PARTY not in owners:
            self.extent.characters = set(owners)
        is_whole_log = len(logs) == 1 or len(self.extent.characters or ()) == len(logs)
        so_far: SoFar | None = None if is_whole_log else {}
        advance = self._context.meter("Reading", sum(log.body.table.height for log in logs))
        has_rows = self._has_members or not logs
        for log in logs:
            log.body.advance, reading = advance, log.body.reading
            is_timed = log.time.has_places or reading.session is not None
            if logs[1:] and not (is_timed or reading.has("xp", "awarded")):
                log.follow_other_tables(max(self.extent.sessions, default=0))
            yield (proposed := ProposedLog(log, so_far, is_whole_log=is_whole_log))
            ColumnProposer(reading, self._glossary, self._problems).ask(log.body.unread)
            has_rows |= proposed.has_rows
        if not (has_rows or self._problems.found):
            raise InputError("no-header", f"{self._problems.file} has no rows under its header.")
        if not (self._problems.questions or self.extent.left_out):
            for override in self._context.overrides.unused():
                error = names.unknown(override.place or override.sheet, "column", self._headings)
                self._problems.add(NOWHERE, error)

    def _check_fields(self) -> None:
        for key, said in self._choices.mapping.items():
            if not self._glossary.of_key(key):
                others = {k: v for k, v in self._choices.mapping.items() if k != key}
                raise InputError(
                    "usage",
                    f'There is no field or character called "{key[:100]}".',
                    f"Choose from {', '.join(FIELDS)}, or name a character, skill or ability.",
                    *(
                        retry(f"If you meant {who}", map={**others, who: said})
                        for who in self._vocabulary.characters_like(key)
                    ),
                )

    def _check_options(self, logs: list[TableLog]) -> None:
        if self._choices.character and not any(log.body.reading.owner for log in logs):
            message = "The file says whose each figure is, so it is not one character's log."
            raise InputError("usage", message, retry("To import it", character=None))
        if self._choices.running_totals and not any(c.is_running for e in logs for c in e.columns):
            message = "The file has no column that could hold running totals."
            raise InputError("usage", message, retry("To import it", running_totals=None))


def _is_same(one: Reading, other: Reading) -> bool:
    return one.table.sheet == other.table.sheet and one.table.lines.start in other.table.lines


def _describes(reading: Reading) -> bool:
    return reading.has("psa", "skills", "rating", "score", "player", "race")


def _is_list(reading: Reading) -> bool:
    """Names and figures with no time, and each name once: this could be a roster or a log."""
    label = session_or_none(reading.table.sheet)
    if reading.layout != "long log" or (label and label.is_explicit):
        return False
    written = [names.key(text) for text in reading.sample(reading.columns("character")[0])]
    is_log = reading.has("session", "date", "type", "skill") or reading.maps("awarded", "bonus")
    return not is_log and len(set(written)) == len(written)
