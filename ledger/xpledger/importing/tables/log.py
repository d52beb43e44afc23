"""A log of any layout, as rows of the long form. It is told what each row means."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial

from msgspec import Struct

from xpledger.importing.files.table import Merge
from xpledger.importing.questions import leaving_out
from xpledger.importing.rows import (
    AWARD,
    BALANCE,
    FOOTER,
    OPENING,
    RUNNING,
    SHARE,
    TOTAL,
    Cell,
    Extent,
    Row,
)
from xpledger.importing.tables.body import Body, label_of
from xpledger.importing.tables.cells import is_excluded, is_marked
from xpledger.importing.tables.changes import Change, Changes
from xpledger.importing.tables.chronology import Chronology, RowTime
from xpledger.importing.tables.dates import Dates
from xpledger.importing.tables.meanings import EACH, PARTY, Meaning
from xpledger.importing.tables.owners import (
    Owners,
    Party,
    absentees,
    everyone,
    is_ditto,
    owners_named,
    without,
)
from xpledger.importing.tables.reshape import Merged
from xpledger.importing.tables.sums import (
    EVERYONE,
    Claim,
    FigureColumn,
    Sums,
    Written,
    figure_columns,
    written_in,
)
from xpledger.rules.currencies import Amount


class TableRow(Struct, gc=False):
    """A row, as far as it can be read without knowing what it is."""

    cells: list[str]
    time: RowTime
    #: Those whom its column of names gives.
    owners: Owners
    #: Its awards or spending. A zero is among them only as a running total.
    figures: list[Written]
    #: The columns of awards or spending in which it has something else.
    others: list[FigureColumn]
    #: The words that say what it is, if it is no ordinary entry.
    label: str = ""


class TableLog:
    def __init__(self, body: Body, dates: Dates, extent: Extent) -> None:
        reading, vocabulary = body.reading, body.vocabulary
        self.body, self.time = body, Chronology(body, dates, extent)
        self.columns = list(figure_columns(body))
        self.checks = [each for each in self.columns if not each.is_change]
        #: With a column of what each gets who was there, the characters' columns hold marks.
        self._shared = [each for each in self.columns if each.field == EACH]
        self.amounts = [each for each in self.columns if each.is_change and each.field != EACH]
        self._marks = [(c, body.column(c.index, is_marked)) for c in self.amounts if self._shared]
        self.changes = Changes(body, self.amounts)
        self.sums = Sums(self.amounts + self._shared, body.problems)
        self.has_names, self._titles = reading.has("character"), reading.index("title")
        named, absent = (partial(read, vocabulary=vocabulary) for read in (owners_named, absentees))
        self.names = body.column(reading.index("character"), named)
        self._absent = [body.column(index, absent) for index in reading.columns("absent")]
        #: Each column that must say yes, or must say no, for a row to count.
        self.conditions = [
            *((body.column(index, is_marked), True) for index in reading.columns("approved")),
            *((body.column(index, is_excluded), False) for index in reading.columns("unless")),
        ]
        self._parts = Counter((each.owners, each.currency) for each in self.amounts)
        self._role = ""
        self._last_named: Owners = ()
        #: The line and the cells of the last row that gave an entry.
        self.last_entry: tuple[int, list[str]] | None = None
        #: Who has had the figure of each merged range.
        self._given: set[tuple[Merge, Owners]] = set()

    def follow_other_tables(self, session: int) -> None:
        """Spending with no time comes after all the awards, as that in a footer does."""
        self.time.session = self.time.latest = max(session, self.time.session)
        self._role = FOOTER

    def see(self, cells: list[str]) -> TableRow:
        time, columns = self.time.of(cells), self.amounts
        if self._shared and (time.is_own or any(cells[each.index] for each in self._shared)):
            columns = self._shared
        row = TableRow(cells, time, self.names[cells[self.names.index]] or (), [], [])
        for column in columns:
            if text := cells[column.index]:
                if (figure := column.cells[text]) or (figure == 0 and column.is_running):
                    row.figures.append((column, figure))
                else:
                    row.others.append(column)
        self._last_named = row.owners or self._last_named
        return row

    def counts(self, cells: list[str]) -> bool:
        """A word that is neither a yes nor a no has been asked about."""
        return all(column.peek(cells) in (wanted, None) for column, wanted in self.conditions)

    def entries(self, row: TableRow, said: Meaning | None = None) -> list[Row]:
        """A row of awards or spending. `said` is a meaning that the referee has given it."""
        body, cells, problems = self.body, row.cells, self.body.problems
        if self.conditions and not self.counts(cells):
            body.skip(label_of(cells), "its column says that it does not count")
            return []
        before = problems.count
        for column in row.others:
            column.cells.of(cells)
        changes = self.changes.of(cells, row.figures, said)
        if not changes and problems.count == before and self._says_nothing(row):
            return []
        if not said and (self.time.days.errors or self.time.sessions.errors):
            self.time.days.of(cells)
            self.time.sessions.of(cells)
        owners = self._owners_of(row, said) if said or not row.owners else row.owners
        if problems.count > before:
            problems.incomplete.update(owners, *(column.owners for column in self.columns))
            return []
        self.last_entry = (body.line, cells)
        made = self._rows_of(cells, changes, owners)
        if self.checks:
            self._check(cells, made, owners)
        return made

    def opening(self, row: TableRow, reference: str) -> list[Row]:
        """What they began with. Its figure may stand in the column of balances."""
        stated = reversed(written_in(row.cells, self.checks))
        balances = {(c.owners, c.currency): (c, figure) for c, figure in stated if figure > 0}
        figures, owners = row.figures or [*balances.values()], self._owners_of(row, None)
        for column in row.others:
            column.cells.of(row.cells)
        made = self._rows_of(row.cells, self.changes.of(row.cells, figures, None), owners)
        for each in made:
            each.role, each.reference = OPENING, reference
            each.note, each.day = each.note or "Opening balance", each.day or self.time.first_day
            each.when = each.when if row.time.is_own else ""
        if row.figures:
            self._check(row.cells, made, owners)
        return made

    def footer(self, row: TableRow, field: str, *, is_said: bool) -> None:
        """A row that states a total, a balance, or all that was spent."""
        body, label = self.body, row.label.strip()
        named = row.owners or body.vocabulary.mentioned(label)
        for column, figure in written_in(row.cells, self.columns):
            whose, cell = column.owners or named, body.cell(column.index)
            who = whose[0] if len(whose) == 1 else EVERYONE
            is_recorded, place = is_said and field == "spent", body.reference()
            self.sums.claim(Claim(field, column, who, figure, cell, label, place, is_recorded))
        told = body.glossary.choice(Meaning(field)).meaning
        body.skip(label, f"{told}, in all" if field == "spent" else told, field == "spent")

    def footers(self, *, is_whole_log: bool) -> Iterator[Row]:
        """Once the table has been read: the spending and the balances that its footers state."""
        for claim, kind in self.sums.settle(is_whole_log=is_whole_log):
            row = self._row(claim.cell, claim.who, kind, claim.figure, claim.column.currency)
            row.when, row.session, row.day = "", self.time.latest, ""
            row.note, row.role = claim.label or claim.field, FOOTER
            yield row

    def _owners_of(self, row: TableRow, said: Meaning | None) -> Owners:
        """Empty where each column says whose it is."""
        if said and said.name and self.body.reading.layout != "wide grid":
            return everyone(self.body.vocabulary) if said.name == PARTY else (said.name,)
        if said and self._last_named and is_ditto(row.cells[self.names.index]):
            return self._last_named
        return (self.names.of(row.cells) or ()) if self.has_names else ()

    def _marked(self, cells: list[str], change: Change) -> Owners:
        """Those who get a shared figure. A total under their marks may count those."""
        marked = [column for column, marks in self._marks if marks.of(cells)]
        for column in marked:
            column.tallies[column.owners[0]].add(1, "", 0, "")
        if not marked:
            self.body.skip(str(change.figure), "nobody is marked")
        return tuple(who for column in marked for who in column.owners)

    def _rows_of(self, cells: list[str], changes: list[Change], owners: Owners) -> list[Row]:
        body, time, table = self.body, self.time, self.body.table
        line, when, title = body.line, time.when, time.title or cells[self._titles]
        note = body.note(cells, time.now.label.remark if time.now.label else "") or title.strip()
        made = []
        for change in changes:
            column, figure, kind, amount = change.column, change.figure, change.kind, change.amount
            whose = self._marked(cells, change) if column.field == EACH else owners or column.owners
            for absent in self._absent:
                whose = without(whose, absent.of(cells) or ())
            if table.merges and isinstance(text := cells[column.index], Merged):
                # It goes to each of its characters once, and a spreadsheet adds up its first cell.
                if (text.merge, whose) in self._given:
                    continue
                self._given.add((text.merge, whose))
                figure = figure if (line, column.index) == text.merge[:2] else 0
            column.tallies[EVERYONE].add(figure, kind, amount, when)
            role = SHARE if type(whose) is Party else self._role
            cell = body.cell(column.index) if table.is_turned else (table.sheet, line, column.title)
            for who in whose:
                column.tallies[who].add(figure, kind, amount, when)
                row = Row(line, *cell, who, when, time.session, time.day, kind, amount)
                row.currency, row.note, row.title, row.role = change.currency, note, title, role
                row.skill, row.level = change.skill, change.level
                made.append(row)
        return made

    def _says_nothing(self, row: TableRow) -> bool:
        """Whether a row with no change has no balance either, or only a formula filled down."""
        written = written_in(row.cells, self.checks)
        if written and row.time.is_own and row.owners:
            return False
        stated = [(column.tallies.values(), figure) for column, figure in written if figure]
        if not all(figure in (each.last for each in tallies) for tallies, figure in stated):
            return False
        if stated:
            self.body.skip(label_of(row.cells), "the same balance again")
        return True

    def _check(self, cells: list[str], made: list[Row], owners: Owners) -> None:
        """A total may be that of its own row. Any other figure is for the ledger to check."""
        body, theirs = self.body, defaultdict[str, list[Row]](list, {EVERYONE: made.copy()})
        for row in made:
            theirs[row.who].append(row)
        for column, figure in written_in(cells, self.checks):
            whose, cell = column.owners or owners, body.cell(column.index)
            who = whose[0] if whose else EVERYONE
            currency = self.changes.currencies.peek(cells) or column.currency
            own = [row for row in theirs[who] if row.currency == currency]
            gained = sum(row.amount for row in own if row.kind == AWARD)
            net = sum(row.change for row in own if row.kind != RUNNING)
            for each in {who, EVERYONE}:
                column.tallies[each].add(figure, AWARD, gained, self.time.when)
            has_parts = not whose or self._parts[column.owners, currency] > 1
            if column.field == TOTAL and has_parts and figure in (gained, net):
                continue
            if not whose and figure != column.tallies[who].earned:
                message = f"The total is {figure}, but the row adds up to {net}."
                place = body.reading.column_reference(column.index)
                body.problems.mismatch(cell, message, leaving_out("the column of totals", place))
            # An opening balance in each row is the balance before it.
            kind, at = (BALANCE, 0) if column.field == "opening" else (column.field, len(made))
            stated = [self._row(cell, each, kind, figure, currency) for each in whose]
            for row in stated if column.tallies[who].count == 1 and not own else ():
                row.reference = body.reference()
            made[at:at] = stated

    def _row(self, cell: Cell, who: str, kind: str, amount: Amount, currency: str) -> Row:
        line, time = self.body.line, self.time
        return Row(line, *cell, who, time.when, time.session, time.day, kind, amount, currency)
