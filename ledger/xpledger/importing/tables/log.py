"""A log of any layout, as rows of the long form."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import itemgetter

from xpledger import names
from xpledger.errors import InputError
from xpledger.importing.choices import leaving_out
from xpledger.importing.files.table import Merge
from xpledger.importing.rows import (
    AWARD,
    BALANCE,
    COST,
    FOOTER,
    OPENING,
    SHARE,
    TOTAL,
    Cell,
    Extent,
    Order,
    Row,
)
from xpledger.importing.tables.accounts import (
    FigureColumn,
    Owners,
    Party,
    figure_columns,
    written_in,
)
from xpledger.importing.tables.body import ABSENT, Body, label_of
from xpledger.importing.tables.changes import Change, Changes
from xpledger.importing.tables.chronology import Chronology
from xpledger.importing.tables.dates import Dates
from xpledger.importing.tables.reshape import Merged
from xpledger.importing.tables.rising import refuse_totals
from xpledger.importing.tables.summaries import Summaries
from xpledger.rules.currencies import Amount

_EVERYONE = re.compile(
    r"(?:all|everyone|everybody|(?:the |whole )?party|group)(?: pcs| players| characters)?"
    r"(?:,? (?:except|but) (.+))?"
)
_REMEMBERED_CELLS = 100_000
_BETWEEN_NAMES = re.compile(r"[,;&/+\n]|\band\b")


class TableLog:
    def __init__(self, body: Body, dates: Dates, extent: Extent) -> None:
        self.body, self.columns = body, list(figure_columns(body))
        self._time = Chronology(body, dates, extent)
        self._owners = body.column(body.index("character"), self._named)
        self._changes = Changes(body, self.columns)
        self._summaries = Summaries(
            body, self._time, self.columns, self._owners, is_signed=self._changes.is_signed
        )
        self._checks = [column for column in self.columns if not column.is_change]
        self._parts = Counter((c.account.owner, c.currency) for c in self.columns if c.is_change)
        self._has_names = body.header.has("character")
        #: A long log repeats a few rows, at other times and for others. Each is read once.
        self._known: dict[object, tuple[list[Change], str]] = {}
        # Only beside a time is a name never taken for a label.
        varying = ("session", "date", "character") if self._time.has_places else ()
        rest = set(range(len(body.header.cells))) - {*body.header.columns(*varying)}
        self._room = _REMEMBERED_CELLS // len(body.header.cells)
        self._key = itemgetter(*rest, ABSENT)
        #: Who has had the figure of each merged range.
        self._given: set[tuple[Merge, Owners]] = set()

    def order(self) -> Order:
        return self._time.order()

    def rows(self) -> Iterator[Row]:
        body, time, summaries = self.body, self._time, self._summaries
        for cells, sort in summaries.titles():
            if sort:
                yield from self._entries(cells) if sort == "entry" else self._opening(cells)
        known, key, named = self._known, self._key, self._owners.index
        for cells in body.rows():
            place = time.place_of(cells)
            is_usual = summaries.was_ordinary and place is time.place and not time.is_unsound
            if is_usual and not body.said and (read := known.get(key(cells))):
                owners = () if named == ABSENT else self._owners[cells[named]]
                if type(owners) is tuple:
                    yield from self._changed(cells, read[0], owners, read[1])
                    continue
            if sort := summaries.sort(cells, place.is_own):
                if place is not time.place:
                    time.advance(place)
                yield from self._entries(cells) if sort == "entry" else self._opening(cells)
        summaries.finish()
        for claim, kind in summaries.sums.settle():
            (row,) = self._rows(claim.cell, (claim.who,), kind, claim.figure, claim.column.currency)
            row.when, row.session, row.day = "", time.latest, ""
            row.note, row.role = claim.label, FOOTER
            yield row
        refuse_totals(body, self.columns, summaries.sums.claims, backwards=time.backwards)

    def _entries(self, cells: list[str]) -> list[Row]:
        problems = self.body.problems
        before, changes = problems.count, self._changes.of(cells)
        if not changes and problems.count == before and self._says_nothing(cells):
            return []
        if self._time.is_unsound:
            self._time.check(cells)
        owners = (self._owners.of(cells) or ()) if self._has_names else ()
        if problems.count == before:
            note = self.body.note(cells)
            made = self._changed(cells, changes, owners, note)
            if self._checks:
                self._check(cells, made, owners)
            elif self._summaries.was_ordinary and len(self._known) < self._room:
                self._known[self._key(cells)] = changes, note
            return made
        problems.incomplete.update(owners, *(column.owners for column in self.columns))
        return []

    def _opening(self, cells: list[str]) -> list[Row]:
        """Its figure may stand in the column of balances."""
        body, owners = self.body, (self._owners.of(cells) or ()) if self._has_names else ()
        changes = self._changes.of(cells) or [
            Change(column, figure, AWARD, figure, column.currency)
            for column, figure in written_in(cells, self._checks)
            if figure > 0 and column.index == next(i for i in column.account.fields if cells[i])
        ]
        made = self._changed(cells, changes, owners, body.note(cells))
        for row in (each for each in made if each.kind == AWARD):
            row.role, row.reference = OPENING, body.reference
            row.when *= self._time.place.is_own
            row.note = row.note or "Opening balance"
        if changes and changes[0].column.is_change:
            self._check(cells, made, owners)
        return made

    def _changed(
        self, cells: list[str], changes: list[Change], owners: Owners, note: str
    ) -> list[Row]:
        body, time, table = self.body, self._time, self.body.table
        line, title = body.line, time.title or cells[time.titles]
        if remark := time.place.remark:
            note = body.note(cells, remark)
        note, made = note or title.strip(), []
        for change in changes:
            column = change.column
            whose = column.owners or owners
            if table.merges and self._is_given(cells[column.index], column, whose, change.figure):
                continue
            column.tallies[whose].add(change.figure, line, change.kind, change.amount)
            time.follow(whose)
            role = SHARE if type(whose) is Party else ""
            if role or len(whose) > 1:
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
        written = written_in(cells, self._checks)
        if written and self._time.place.is_own and self._owners.peek(cells):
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
        for column, figure in written_in(cells, self._checks):
            whose, currency = column.owners or owners, column.currency
            own = [row for row in (theirs[whose[0]] if whose else made) if row.currency == currency]
            gained = sum(row.amount for row in own if row.kind == AWARD)
            net = gained - sum(row.amount * COST.get(row.kind, 0) for row in own)
            tally = column.tallies[whose]
            tally.add(figure, body.line, AWARD, gained)
            has_parts = not whose or self._parts[column.account.owner, currency] > 1
            if column.field == TOTAL and has_parts and figure in (gained, net):
                continue
            if not whose and figure != tally.earned:
                message = f"The total is {figure}, but the row adds up to {net}."
                way = leaving_out(body.columns.reference(column.index))
                body.problems.mismatch(body.cell(column.index), message, way)
            # An opening balance in each row is the balance before it.
            kind, at = (BALANCE, 0) if column.field == "opening" else (column.field, len(made))
            made[at:at] = self._rows(body.cell(column.index), whose, kind, figure, currency)

    def _rows(
        self, cell: Cell, whose: Owners, kind: str, amount: Amount, currency: str
    ) -> list[Row]:
        line, time = self.body.line, self._time
        when, session, day = time.when, time.session, time.day
        return [Row(line, *cell, who, when, session, day, kind, amount, currency) for who in whose]

    def _named(self, text: str) -> Owners:
        vocabulary = self.body.vocabulary
        if not text.strip():
            raise InputError("unknown-name", "The character is missing.")
        if who := vocabulary.who(text):
            return (who,)
        if everyone := _EVERYONE.fullmatch(re.sub("[()]", "", names.key(text))):
            absent = self._named(everyone[1]) if everyone[1] else ()
            present = (who for who in vocabulary.characters if who not in absent)
            if party := Party(sorted(present, key=names.key)):
                return party
        parts = [part for part in _BETWEEN_NAMES.split(text) if part.strip()] or [text]
        return tuple(dict.fromkeys(map(vocabulary.character, parts)))
