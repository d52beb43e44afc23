"""A log of any layout, as rows of the long form. It is told what each row means."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial

from xpledger.importing.files.table import Merge
from xpledger.importing.questions import leaving_out
from xpledger.importing.rows import (
    AWARD,
    BALANCE,
    CHECKS,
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
from xpledger.importing.tables.chronology import Chronology
from xpledger.importing.tables.dates import Dates
from xpledger.importing.tables.fields import PARTY, Meaning
from xpledger.importing.tables.figure_columns import FigureColumn, figure_columns, written_in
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
from xpledger.importing.tables.sums import Claim, Sums
from xpledger.rules.currencies import Amount


class TableLog:
    def __init__(self, body: Body, dates: Dates, extent: Extent) -> None:
        self.body, self.columns = body, list(figure_columns(body))
        self.time = Chronology(body, dates, extent)
        self.changes, self.sums = Changes(body, self.columns), Sums(self.columns, body.problems)
        reading, vocabulary = body.reading, body.vocabulary
        self.has_names = reading.has("character")
        self.owners = body.column(
            body.index("character"), partial(owners_named, vocabulary=vocabulary)
        )
        self._absent = [
            body.column(index, partial(absentees, vocabulary=vocabulary))
            for index in reading.columns("absent")
        ]
        #: Each column that must say yes, or must say no, for a row to count.
        self.conditions = [
            *((body.column(index, is_marked), True) for index in reading.columns("approved")),
            *((body.column(index, is_excluded), False) for index in reading.columns("unless")),
        ]
        self.checks = [
            c for c in self.columns if c.field in (*CHECKS, "opening") and not c.is_change
        ]
        self._parts = Counter((c.account.owner, c.currency) for c in self.changes.columns)
        self._role = ""
        #: Those who were last named in the column of names.
        self.last_owners: Owners = ()
        #: The line and the cells of the last row that gave an entry.
        self.last_entry: tuple[int, list[str]] = (0, [])
        #: Who has had the figure of each merged range.
        self._given: set[tuple[Merge, Owners]] = set()

    @property
    def has_entries(self) -> bool:
        return bool(self.last_entry[0])

    def follow_other_tables(self, session: int) -> None:
        """Spending with no time comes after all the awards, as that in a footer does."""
        self.time.session = self.time.latest = max(session, self.time.session)
        self._role = FOOTER

    def entries(self, cells: list[str], said: Meaning | None = None) -> list[Row]:
        """A row of awards or spending. `said` is a meaning that the referee has given it."""
        problems = self.body.problems
        before = problems.count
        if self.conditions and not self.counts(cells):
            self.body.skip(label_of(cells), "its column says that it does not count")
            return []
        changes = self.changes.of(cells, said)
        if not changes and problems.count == before and self._says_nothing(cells):
            return []
        if not (self.time.place.is_sound or said):
            self.time.check(cells)
        owners = self._owners_of(cells, said)
        if problems.count > before:
            problems.incomplete.update(owners, *(column.owners for column in self.columns))
            return []
        made, self.last_entry = self._changed(cells, changes, owners), (self.body.line, cells)
        if self.checks:
            self._check(cells, made, owners)
        for column, figure in written_in(cells, self.changes.shared) if self.changes.shared else ():
            column.tallies[()].add(figure)
        return made

    def counts(self, cells: list[str]) -> bool:
        """A word that is neither a yes nor a no has been asked about."""
        return all(column.peek(cells) in (wanted, None) for column, wanted in self.conditions)

    def opening(self, cells: list[str], reference: str) -> list[Row]:
        """What they began with. Its figure may stand in the column of balances."""
        owners, changes = self._owners_of(cells, None), self.opening_figures(cells)
        made = self._changed(cells, changes, owners)
        for row in (each for each in made if each.kind == AWARD):
            row.role, row.reference = OPENING, reference
            row.when *= self.time.place.is_own
            row.note = row.note or "Opening balance"
        if changes and changes[0].column.is_change:
            self._check(cells, made, owners)
        return made

    def opening_figures(self, cells: list[str]) -> list[Change]:
        return self.changes.of(cells, Meaning("opening")) or [
            Change(column, figure, AWARD, figure, column.currency)
            for column, figure in written_in(cells, self.checks)
            if figure > 0 and column.index == next(i for i in column.account.fields if cells[i])
        ]

    def footer(self, cells: list[str], field: str, label: str, *, is_said: bool) -> None:
        """A row that states a total, a balance, or all that was spent."""
        body, label = self.body, label.strip()
        owners, named = self.owners.peek(cells) or (), body.vocabulary.mentioned(label)
        for column, figure in written_in(cells, self.columns):
            whose = column.owners or owners or named
            who, cell = whose[0] if len(whose) == 1 else "", body.cell(column.index)
            claim = Claim(field, column, who, figure, cell, label or field, body.reference)
            claim.is_recorded = is_said and field == "spent"
            self.sums.claim(claim)
        told = body.glossary.choice(Meaning(field)).meaning
        body.skip(label, f"{told}, in all" if field == "spent" else told, field == "spent")

    def footers(self, *, is_whole_log: bool) -> Iterator[Row]:
        """Once the table has been read: the spending and the balances that its footers state."""
        for claim, kind in self.sums.settle(is_whole_log=is_whole_log):
            (row,) = self._rows(claim.cell, (claim.who,), kind, claim.figure, claim.column.currency)
            row.when, row.session, row.day = "", self.time.latest, ""
            row.note, row.role = claim.label, FOOTER
            yield row

    def _owners_of(self, cells: list[str], said: Meaning | None) -> Owners:
        """Empty where each column says whose it is."""
        if said and said.name and self.body.reading.layout != "wide grid":
            return everyone(self.body.vocabulary) if said.name == PARTY else (said.name,)
        if said and self.last_owners and is_ditto(cells[self.owners.index]):
            return self.last_owners
        return (self.owners.of(cells) or ()) if self.has_names else ()

    def _changed(self, cells: list[str], changes: list[Change], owners: Owners) -> list[Row]:
        body, time, table = self.body, self.time, self.body.table
        line, title = body.line, time.title or cells[time.titles]
        note, made = body.note(cells, time.place.remark) or title.strip(), []
        for change in changes:
            column = change.column
            whose = owners or column.owners
            for absent in self._absent:
                whose = without(whose, absent.of(cells) or ())
            if table.merges and self._is_given(cells[column.index], column, whose, change.figure):
                continue
            column.tallies[whose].add(change.figure, change.kind, change.amount)
            time.follow(whose)
            role = SHARE if type(whose) is Party else self._role
            if role == SHARE or len(whose) > 1:
                column.shared.add(whose)
            for who in whose:
                row = Row(
                    line,
                    table.sheet,
                    line,
                    column.title,
                    who,
                    time.when,
                    time.session,
                    time.day,
                    change.kind,
                    change.amount,
                    change.currency,
                    note,
                    title,
                    role,
                    change.skill,
                    change.level,
                )
                if table.is_turned:
                    _, row.row, row.column = body.cell(column.index)
                made.append(row)
        return made

    def _is_given(self, text: str, column: FigureColumn, whose: Owners, figure: Amount) -> bool:
        """A figure that is merged over several cells goes to each of their characters once."""
        if not isinstance(text, Merged):
            return False
        if (text.merge, whose) in self._given:
            return True
        self._given.add((text.merge, whose))
        if (self.body.line, column.index) != (text.merge.top, text.merge.left):
            column.tallies[whose].written -= figure
        return False

    def _says_nothing(self, cells: list[str]) -> bool:
        """Whether a row with no change has no balance either, or only a formula filled down."""
        written = written_in(cells, self.checks)
        if written and self.time.place.is_own and self.owners.peek(cells):
            return False
        for column, figure in written:
            if figure and figure not in (tally.last for tally in column.tallies.values()):
                return False
        if any(figure for _, figure in written):
            self.body.skip(label_of(cells), "the same balance again")
        return True

    def _check(self, cells: list[str], made: list[Row], owners: Owners) -> None:
        """A total may be that of its own row. Any other figure is for the ledger to check."""
        body, theirs = self.body, defaultdict[str, list[Row]](list)
        for row in made:
            theirs[row.who].append(row)
        for column, figure in written_in(cells, self.checks):
            whose = column.owners or owners
            currency = self.changes.currencies.peek(cells) or column.currency
            own = [row for row in (theirs[whose[0]] if whose else made) if row.currency == currency]
            gained = sum(row.amount for row in own if row.kind == AWARD)
            net = sum(row.change for row in own if row.kind != RUNNING)
            tally = column.tallies[whose]
            tally.add(figure, AWARD, gained)
            has_parts = not whose or self._parts[column.account.owner, currency] > 1
            if column.field == TOTAL and has_parts and figure in (gained, net):
                continue
            if not whose and figure != tally.earned:
                message = f"The total is {figure}, but the row adds up to {net}."
                way = leaving_out("the column of totals", body.references.column(column.index))
                body.problems.mismatch(body.cell(column.index), message, way)
            # An opening balance in each row is the balance before it.
            kind, at = (BALANCE, 0) if column.field == "opening" else (column.field, len(made))
            stated = self._rows(body.cell(column.index), whose, kind, figure, currency)
            for row in stated if tally.count == 1 and not own else ():
                row.reference = body.reference
            made[at:at] = stated

    def _rows(
        self, cell: Cell, whose: Owners, kind: str, amount: Amount, currency: str
    ) -> list[Row]:
        line, time = self.body.line, self.time
        when, session, day = time.when, time.session, time.day
        return [Row(line, *cell, who, when, session, day, kind, amount, currency) for who in whose]
