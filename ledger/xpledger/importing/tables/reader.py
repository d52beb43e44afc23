"""The reader of spreadsheets and Markdown: which sheets are rosters, which are logs, and whose."""

from collections.abc import Iterator

from xpledger import names
from xpledger.errors import InputError
from xpledger.importing.context import Context as ReaderContext
from xpledger.importing.files.table import Table
from xpledger.importing.outcome import TableReading
from xpledger.importing.rows import NOWHERE, Extent, LogSource, Member
from xpledger.importing.tables.body import Body, Context
from xpledger.importing.tables.copies import Watched, refuse_copies
from xpledger.importing.tables.dates import Dates
from xpledger.importing.tables.fields import Glossary
from xpledger.importing.tables.finding import HeaderFinder
from xpledger.importing.tables.header import Header
from xpledger.importing.tables.log import TableLog
from xpledger.importing.tables.roster import Roster
from xpledger.importing.tables.said import Said
from xpledger.importing.tables.unread import leave_unread, not_understood
from xpledger.suggestions import retry
from xpledger.text import listed


class TableReader:
    def __init__(
        self,
        everything: list[list[Table]],
        hidden: set[str],
        context: ReaderContext,
    ) -> None:
        vocabulary, choices, problems, meter = context
        self._vocabulary, self._choices, self._problems = vocabulary, choices, problems
        self.tables: list[TableReading] = []
        self.extent = Extent()
        said = Said(choices, [table for sheet in everything for table in sheet])
        sheets = self._chosen(everything, hidden)
        self._sheets = [sheet for sheet in sheets if not said.leaves_out(sheet[0])]
        read = {sheet[0].sheet for sheet in self._sheets}
        self.extent.unread = {sheet[0].sheet for sheet in everything} - read
        problems.names_sheets = len(sheets) > 1
        advance = meter("Reading", sum(sheet[0].height for sheet in self._sheets))
        self._context = Context(Glossary(vocabulary), said, choices, problems, advance)
        self._bodies: list[Body] = []
        self._logs: list[Header] = []
        #: Whether the file has just one table.
        self._is_alone = True

    def _chosen(self, sheets: list[list[Table]], hidden: set[str]) -> list[list[Table]]:
        known, wanted = [sheet[0].sheet for sheet in sheets], self._choices.sheet
        if wanted is None:
            if hidden := hidden & {*known}:
                self._problems.notify(f"Hidden sheets were not read: {listed(sorted(hidden))}.")
            return [sheet for sheet in sheets if sheet[0].sheet not in hidden]
        if not any(known):
            message = f"{self._problems.file} is not a workbook, and has no sheets."
            raise InputError("usage", message, retry("To import it", sheet=None))
        return [sheets[known.index(names.pick(wanted, "sheet", known))]]

    def members(self) -> list[Member]:
        headers = self._headers(self._sheets)
        rosters = [header for header in headers if header.layout == "roster"]
        lists = (each for each in headers if _is_list(each) and self._is_new_party(each))
        rosters = [each for each in rosters if _describes(each)] or (rosters or [*lists])[:1]
        members = self._read(rosters)
        if members:
            # The other sheets may use the new names, in their headers and in their own names.
            self._context = self._context._replace(glossary=Glossary(self._vocabulary))
            headers = self._headers([[each.table] for each in headers if each not in rosters])
        else:
            headers = [header for header in headers if header not in rosters]
        self._is_alone = len(headers) + len(rosters) == 1
        self._context.said.check_keys(self._context.glossary)
        self._logs = [header for header in headers if self._is_readable(header)]
        # Beside a real log, a list of names and figures is a summary of it.
        has_log = any(each.layout != "roster" and not _is_list(each) for each in self._logs)
        summaries = [h for h in self._logs if h.layout == "roster" or (has_log and _is_list(h))]
        self._logs = [header for header in self._logs if header not in summaries]
        members += self._read(summaries)
        if not (self._bodies or self._logs or self._problems.found):
            raise not_understood(headers, self._context)
        if unread := [each.sheet for each in self.tables if each.sheet and not each.layout]:
            self._problems.notify(f"Sheets that are no roster or log: {listed(unread)}.")
        return members

    def _headers(self, sheets: list[list[Table]]) -> list[Header]:
        finder = HeaderFinder(self._context.glossary, self._context.said)
        return [header for sheet in sheets for header in finder.find(sheet)]

    def _is_new_party(self, header: Header) -> bool:
        """A mistyped name in a log must not make a character."""
        vocabulary, written = self._vocabulary, header.sample(header.columns("character")[0])
        known = [who for who in map(vocabulary.who, written) if who]
        if not known:
            return not vocabulary.characters or header.has("player", "race")
        return any(map(vocabulary.came_from_file, known))

    def _read(self, rosters: list[Header]) -> list[Member]:
        members = []
        for header in rosters:
            header.layout = "roster"
            read = list(Roster(self._body(header)).members())
            # A table of balances may call those who are already there by their first names.
            known = [None if _describes(header) else self._vocabulary.who(m.name) for m in read]
            for member, who in zip(read, known, strict=True):
                member.who = who or self._vocabulary.add(member.name)
            members += read
        return members

    def _is_readable(self, header: Header) -> bool:
        if header.layout == "character's log":
            header.owner = self._owner(header)
        if header.layout and (header.owner or header.layout != "character's log"):
            return True
        self.tables.append(leave_unread(header, self._context, is_alone=self._is_alone))
        return False

    def _owner(self, header: Header) -> str:
        """The character whom the sheet's name and the titles above the header agree on."""
        table, vocabulary, typed = header.table, self._vocabulary, self._choices.character
        first = min(header.lines, default=0)
        titles = " ".join(cell for line, cells in table.top if line < first for cell in cells)
        named = vocabulary.mentioned(table.sheet)
        # The title of a character's own sheet may well speak of others.
        if not (vocabulary.who(table.sheet) and table.top[0][0] == 1):
            named = list({*named, *vocabulary.mentioned(titles)})
        if typed and (self._is_alone or len(named) != 1):
            return vocabulary.typed(typed)
        return named[0] if len(named) == 1 else self._choices.subject or ""

    def _body(self, header: Header) -> Body:
        self._bodies.append(body := Body(header, self._context))
        self.tables.append(body.reading)
        return body

    def logs(self) -> Iterator[LogSource]:
        choices, dates = self._choices, Dates(self._choices.day_first)
        # Within a game session, a sheet of spending follows the sheets of awards.
        headers = sorted(self._logs, key=lambda header: not header.has("xp", "awarded"))
        logs = [TableLog(self._body(header), dates, self.extent) for header in headers]
        self.extent.named = {who for log in logs for each in log.columns for who in each.owners}
        if all(header.owner for header in headers):
            self.extent.characters = {header.owner for header in headers}
        if choices.character and not any(header.owner for header in headers):
            message = "The file says whose each figure is, so it is not one character's log."
            raise InputError("usage", message, retry("To import it", character=None))
        if choices.running_totals and not any(c.is_running for log in logs for c in log.columns):
            message = "The file has no column that could hold running totals."
            raise InputError("usage", message, retry("To import it", running_totals=None))
        if len(logs) > 1 and choices.lookalikes != "add" and not choices.new:
            yield from (watched := [Watched(log) for log in logs])
            refuse_copies(watched, self._problems)
        else:
            yield from logs
        self._tell_of_unused()

    def _tell_of_unused(self) -> None:
        headers = [cell for body in self._bodies for cell in body.header.cells if cell]
        for reference in self._context.said.unused() if self._bodies else ():
            self._problems.add(NOWHERE, names.unknown(reference, "column", headers))
        titles = [(body, index) for body in self._bodies for index in sorted(body.filled)]
        if unused := [body.header.title(i) or body.table.column_name(i) for body, i in titles]:
            word = "Columns" if unused[1:] else "Column"
            self._problems.notify(f"{word} not used: {', '.join(dict.fromkeys(unused))}.")


def _describes(header: Header) -> bool:
    return header.has("psa", "skills", "rating", "score", "player", "race")


def _is_list(header: Header) -> bool:
    """Names and figures with no time, and each name once: this could be a roster or a log."""
    if header.layout != "long log" or header.session is not None:
        return False
    written = [names.key(text) for text in header.sample(header.columns("character")[0])]
    is_log = header.has("session", "date", "type", "skill") or header.maps("awarded", "bonus")
    return not is_log and len(set(written)) == len(written)
