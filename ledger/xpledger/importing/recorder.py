"""Writing a file's difference into a batch. This is the only part of an import that writes."""

import datetime
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, takewhile, zip_longest

from msgspec.structs import replace

from xpledger import limits
from xpledger.domain.character import Balance, Character
from xpledger.domain.entry import Entry, Source, with_content
from xpledger.domain.features.sessions import SessionStarted
from xpledger.domain.fold import fold
from xpledger.domain.place import Place, during, session_end
from xpledger.errors import InputError
from xpledger.history.story import Story
from xpledger.importing.balances import Balances
from xpledger.importing.decisions import movement, opening_movements, purchases
from xpledger.importing.problems import Problems
from xpledger.importing.reimport.difference import Difference
from xpledger.importing.reimport.earlier import CURRENT_ROSTER, ROSTER, Earlier, key_of, value_of
from xpledger.importing.reimport.rosters import Enrolment
from xpledger.importing.reimport.traits import Traits
from xpledger.importing.rows import (
    CHECKS,
    FIRST_TOTAL,
    FOOTER,
    OPENING,
    PURCHASE,
    SHARE,
    SPENDING,
    Row,
    size,
)
from xpledger.importing.spool import Spool
from xpledger.importing.totals_so_far import check_carried_over
from xpledger.rules.currencies import CREDITS
from xpledger.rules.model import Ruleset
from xpledger.writing.batch import Batch

_PAGE = 5_000
# Backdated entries wait in memory until they are checked.
_WAITING = 500
_OPENING = "Opening balance"


class Recorder:
    def __init__(
        self,
        batch: Batch,
        streams: Mapping[str, str],
        difference: Difference,
        problems: Problems,
        advance: Callable[[int], None],
    ) -> None:
        self._batch, self._streams, self._difference = batch, streams, difference
        self._problems, self._advance, self._file = problems, advance, problems.file
        self._note, self._private = batch.notes["note"], batch.notes["private"]
        self.balances, self._traits = Balances(batch.rules, problems), Traits(batch)
        #: The characters whose last row was imported before, with any balance beside it.
        self._on_old_ground = {who for who, stream in streams.items() if stream in difference.began}
        #: The entries that have been amended, and have yet to be checked with all that follows.
        self._amended: set[int] = set()
        self._is_correcting = False
        #: By character and currency: what they had before any figure of their starting balance.
        self._began_with: dict[tuple[str, str], Balance] = {}

    def enrol(self, joining: Iterable[Enrolment]) -> None:
        """They belong to game session 0, whenever they are imported."""
        batch = self._batch
        for new in joining:
            batch.backdate(0)
            character = batch.state(new.stream)
            fields = {"private": self._private, "source": self._roster_source(new)}
            created, *balances = _opening_entries(new, batch.rules, has_creation=True)
            batch.record(created, character, note=self._noted(new.opening.member.note), **fields)
            for event in balances:
                batch.record(event, character, note=_OPENING, **fields)
            if batch.is_backdated and len(batch.draft.pending) >= _WAITING:
                batch.revise()
        if batch.is_backdated:
            batch.revise()
        batch.save_page()

    def correct(self, rosters: Sequence[Enrolment]) -> None:
        batch, difference = self._batch, self._difference
        for new in rosters:
            creation, *olds = new.earlier
            source, is_imported = self._roster_source(new), creation.source is not None
            events = _opening_entries(new, batch.story.rules_at(creation.place), is_imported)
            if is_imported:
                self._replace([creation], [events.pop(0)], creation, source, creation.own_note)
            self._replace(olds, events, creation, source, _OPENING)
        for each in difference.gone:
            self._void(each)
        for each, row in difference.changed:
            self._amend(each, row)
        for each, row in difference.alike:
            # The typed entry keeps its number and its look, and is this row's from now on.
            source = self._later_source(row, each.then.who)
            batch.draft.amend_automatically(each.entry, replace(each.entry, source=source))
        self._is_correcting = bool(batch.draft.pending)
        # A new purchase rests on the levels before it. Amounts can wait for rows that offset them.
        earlier = (*difference.gone, *(each for each, _ in difference.changed))
        if any(e.then.kind == PURCHASE for e in earlier) or any(n.created.skills for n in rosters):
            self._revise()

    def add(self, spool: Spool) -> None:
        batch, current = self._batch, self._batch.campaign.session
        if not (spool.has_checks or 0 in self._difference.passed):
            self._revise()
            self._advance(spool.count)
            return
        # One character at a time, so that only one history is ever in memory.
        for who, earliest in spool.earliest.items():
            if earliest < current:
                self._add(
                    takewhile(lambda row: row.session < current, spool.of(who)), spool.has_checks
                )
                if batch.is_backdated and not self._is_correcting:
                    batch.revise()
        self._revise()
        self._add(spool.since(current), spool.has_checks)

    def _revise(self) -> None:
        if self._is_correcting:
            self._batch.revise(self._amended, self._amended)
        self._is_correcting = False

    def _add(self, rows: Iterable[Row], has_checks: bool) -> None:
        batch, passed, private = self._batch, self._difference.passed, self._private
        reached, rules = -1, batch.rules
        rows = chain.from_iterable(self._pages(iter(rows)))
        for row in self._checking(rows) if has_checks else rows:
            if passed[row.number]:
                continue
            if row.session != reached:
                self._go_to(row)
                reached, rules = row.session, batch.rules
            character, source = batch.state(self._streams[row.who]), self._source(row)
            note = self._noted(row.note) if self._note else row.note
            for event in self._events_of(row, character, rules):
                batch.append(replace(event, note=note, source=source, private=private), [character])

    def _pages(self, rows: Iterator[Row]) -> Iterator[list[Row]]:
        while page := list(islice(rows, _PAGE)):
            yield page
            self._advance(len(page))

    def _checking(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Check each balance, once the rows before it are recorded. Gives the other rows."""
        for row in rows:
            is_old = self._difference.passed[row.number]
            if row.kind in CHECKS:
                self._check(row, row.kind)
            elif is_old or row.role != OPENING or not self._is_only_a_balance(row):
                yield row
                (self._on_old_ground.add if is_old else self._on_old_ground.discard)(row.who)
                self.balances.follow(row)

    def _go_to(self, row: Row) -> None:
        batch = self._batch
        if row.session < batch.campaign.session:
            batch.backdate(row.session)
        elif row.session > batch.campaign.session:
            day = datetime.date.fromisoformat(row.day) if row.day else None
            title = " ".join(row.title.split())[: limits.NAME_LENGTH]
            source = Source(self._file, row.row, "", "", row.day, row.sheet)
            started = SessionStarted(title=limits.note(title), date=day)
            batch.start_session(row.session, started, **batch.notes, source=source)

    def _events_of(self, row: Row, character: Character, rules: Ruleset) -> Sequence[Entry]:
        if row.role == SHARE and (character.retired or not character.exists):
            return []
        try:
            if row.kind == PURCHASE:
                return purchases(row, character, rules)
            amount = row.amount
            if row.role == FIRST_TOTAL:
                had = self._had_before(row, character)
                amount -= had.earned if amount >= had.earned else had.available
                row = row if amount > 0 else replace(row, kind=SPENDING)
                amount = size(amount)
            return [movement(row, amount, rules)] if amount else []
        except InputError as error:
            self._problems.incomplete.add(row.who)
            self._problems.add(row.cell, error)
            return []

    def _state(self, row: Row) -> Character:
        if row.session < self._batch.campaign.session:
            self._batch.backdate(row.session)
        return self._batch.state(self._streams[row.who])

    def _had_before(self, row: Row, character: Character) -> Balance:
        """Before the first row that this file ever gave them."""
        if began := self._difference.began.get(character.id):
            story = Story(self._batch.store, began - 1).of(character.id)
            character = fold(Character(id=character.id), story, session_end(row.session))
        return character.balance(row.currency)

    def _is_only_a_balance(self, row: Row) -> bool:
        """What they began with is not given again to one who already has something."""
        had = self._had_before(row, self._state(row)).tidied()
        had = self._began_with.setdefault((row.who, row.currency), had)
        if had.earned:
            check_carried_over(row, had, self._problems)
        return bool(had.earned)

    def _check(self, row: Row, kind: str) -> None:
        is_old = row.who in self._on_old_ground
        self.balances.check(row, kind, None if is_old else self._state(row).balance(row.currency))

    def _amend(self, earlier: Earlier, row: Row) -> None:
        batch, stream, olds = self._batch, self._streams[row.who], earlier.entries
        moves = row.when.isdigit() and row.when != earlier.then.when
        if row.role == FOOTER or (moves and row.session > batch.campaign.session):
            # Its new place is not in the story yet.
            self._void(earlier)
            self._difference.passed[row.number] = False
            return
        places = [(row.session, old.origin) if moves else old.place for old in olds]
        character = Character(id=stream)
        if row.kind == PURCHASE or row.role == SHARE:
            character = self._traits.without(olds, stream, places[0])
        events = self._events_of(row, character, batch.story.rules_at(places[0]))
        source = self._later_source(row, stream)
        beside = replace(olds[-1], originator_id=stream, place=places[-1])
        self._replace(olds, events, beside, source, self._noted(row.note), places)

    def _replace(
        self,
        olds: Sequence[Entry],
        news: Sequence[Entry],
        beside: Entry,
        source: Source,
        note: str,
        places: Sequence[Place] = (),
    ) -> None:
        """Amend entries one for one, and void any that are over. Further ones follow `beside`."""
        draft, stream = self._batch.draft, beside.originator_id
        fields = {"private": self._private, "source": source}
        reason = self._note or f"To match {self._file}"
        for old, new, place in zip_longest(olds, news, places):
            if new is None:
                draft.void(old, note=reason, **fields)
            elif old is None:
                draft.add(new, [stream], during(beside.place, 0, draft.next), note=note, **fields)
            else:
                new = replace(
                    with_content(old, new), originator_id=stream, place=place or old.place
                )
                draft.amend(old, new, note=reason, original_note=note, **fields)
                self._amended.add(old.origin)

    def _void(self, earlier: Earlier) -> None:
        """The source on the void tells a later import that the row would be new again."""
        assert earlier.source
        self._replace(earlier.entries, [], earlier.entry, earlier.source, "")

    def _noted(self, own: str) -> str:
        """The note that was given for the whole import, and then the row's own."""
        return limits.note("; ".join(filter(None, [self._note, own])))

    def _source(self, row: Row) -> Source:
        key, value, series = key_of(row), value_of(row), self._difference.series
        own = row.note if self._note else None
        return Source(self._file, row.row, key, value, row.day, row.sheet, series, "", own)

    def _later_source(self, row: Row, stream: str) -> Source:
        """For an amendment, whose original may be another's, or have another note."""
        return replace(self._source(row), character=stream, note=row.note)

    def _roster_source(self, new: Enrolment) -> Source:
        sheet, row, _ = new.opening.member.cell
        key = CURRENT_ROSTER if new.opening.is_current else ROSTER
        return Source(self._file, row, key, new.value, "", sheet, self._difference.series)


def _opening_entries(new: Enrolment, rules: Ruleset, has_creation: bool) -> list[Entry]:
    """A character is made with their credits. Any other balance is an entry of its own."""
    balances = dict(new.opening.balances)
    if not has_creation:
        return [*opening_movements(balances, rules)]
    credits = balances.get(CREDITS, Balance())
    balances[CREDITS] = Balance(spent=credits.spent)
    return [replace(new.created, credits=credits.earned), *opening_movements(balances, rules)]
