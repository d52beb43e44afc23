"""Recording a log's movements, through the decisions and checks that typed commands use."""

from collections.abc import Callable, Iterable
from itertools import takewhile

from xpledger.domain.character import Character
from xpledger.domain.entry import Source
from xpledger.domain.features.balances import XpAwarded, XpSpent
from xpledger.domain.features.sessions import SessionStarted
from xpledger.errors import InputError
from xpledger.importing import known
from xpledger.importing.logs import LogLayout
from xpledger.importing.purchases import purchases
from xpledger.importing.reimport import Sieve
from xpledger.importing.spool import AWARD, BALANCE, EMPTY, PURCHASE, LogRow, Spool
from xpledger.writing.batch import Batch

_PAGE = 5_000


class Recorder:
    def __init__(
        self,
        batch: Batch,
        log: LogLayout,
        file: str,
        days: list[str],
        advance: Callable[[int], None],
    ) -> None:
        self._batch, self._log, self._file, self._days = batch, log, file, days
        self._header, self._problems = log.body.header, log.body.problems
        self._streams, self._advance = log.body.vocabulary.streams, advance
        #: Each character's balance by the log's own last figure, and the movements since.
        self._carried: dict[str, int] = {}
        self._imported_before: set[str] = set()
        self._is_backdating = False
        self._done = 0

    def record(self, spool: Spool, new: bool) -> int:
        """Gives the number of movements that were imported before."""
        batch, current = self._batch, self._batch.campaign.session
        sieve = Sieve(self._log.body, self._file, self._days, spool)
        # One character at a time, so that only one history is ever in memory.
        for who, earliest in self._log.earliest.items():
            earlier = {} if new else known.known_rows(batch.store, self._streams[who])
            earlier.pop(known.ROSTER, None)
            if earlier:
                self._imported_before.add(who)
                sieve.sift(who, earlier)
            if earliest < current:
                self._record(takewhile(lambda each: each[3] < current, spool.of(who)), sieve.caught)
                if self._is_backdating:
                    batch.revise()
                    self._is_backdating = False
        self._record(spool.since(current), sieve.caught)
        return sieve.known

    def _record(self, movements: Iterable[LogRow], caught: bytearray) -> None:
        batch, days, streams = self._batch, self._days, self._streams
        keys, reached = known.Keys(self._header.has("session")), -1
        private = batch.notes["private"]
        has_balance = self._header.has("balance")
        for number, row, who, session, day, kind, xp, skill, level, note, balance in movements:
            self._done += 1
            if not self._done % _PAGE:
                self._advance(_PAGE)
            if kind == EMPTY:
                continue
            played = days[day] if day > 0 else ""
            key = keys.next(who, session, played, kind)
            character = None
            if not caught[number] and kind != BALANCE:
                if session != reached:
                    self._go_to(reached := session, Source(self._file, row, "", "", played))
                character = batch.state(streams[who])
                source = Source(self._file, row, key, known.value_of(xp, skill, level), played)
                if kind == PURCHASE:
                    self._buy(character, who, skill, level, xp, note, source)
                else:
                    event = XpAwarded(amount=xp) if kind == AWARD else XpSpent(amount=xp)
                    batch.record(event, character, note=note, private=private, source=source)
            elif kind == BALANCE and balance is not None and who not in self._imported_before:
                self._go_back_to(session)
                character = batch.state(streams[who])
            if has_balance:
                self._check_balance(row, who, xp if kind == AWARD else -xp, balance, character)

    def _go_to(self, session: int, source: Source) -> None:
        batch = self._batch
        self._go_back_to(session)
        if session > batch.campaign.session:
            batch.start_session(session, SessionStarted(), **batch.notes, source=source)

    def _go_back_to(self, session: int) -> None:
        if session < self._batch.campaign.session:
            self._batch.backdate(session)
            self._is_backdating = True

    def _buy(
        self,
        character: Character,
        who: str,
        skill: str,
        level: int,
        paid: int,
        note: str,
        source: Source,
    ) -> None:
        batch = self._batch
        try:
            bought = purchases(character, batch.rules, skill, level, paid)
        except InputError as error:
            self._problems.incomplete.add(who)
            self._problems.add(source.row, self._header.title(self._log.body.index("skill")), error)
            return
        for each in bought:
            batch.record(each, character, note=note, private=batch.notes["private"], source=source)

    def _check_balance(
        self, row: int, who: str, change: int, written: int | None, character: Character | None
    ) -> None:
        """A balance holds if it agrees with the ledger, or follows from the log's last one.

        So one slip is reported once, and a correction made since does not stop a grown log.
        """
        if who in self._carried:
            self._carried[who] += change
        if written is None:
            return
        holds = character is None or written in (
            character.balance().available,
            self._carried.get(who),
        )
        if character and not holds and who not in self._problems.incomplete:
            self._problems.mismatch(
                row,
                self._header.title(self._log.body.index("balance")),
                f"The balance is {written}, "
                f"but {who}'s running balance is {character.balance().available}.",
            )
        self._carried[who] = written
