"""Receipts, verification, rebuilding and backups."""

from collections.abc import Callable, Iterable
from contextlib import closing

from msgspec import Struct

from xpledger.commands.base import CommandBase
from xpledger.commands.operation import operation
from xpledger.domain.seal import SEALS
from xpledger.errors import InputError, StoreError
from xpledger.store import verification
from xpledger.store.backends import database_class, is_url
from xpledger.store.backends.base import Location
from xpledger.store.chain import Receipt
from xpledger.store.parallel import Share, share_out
from xpledger.store.store import Store
from xpledger.store.verification import Inspection, Problem


class Verification(Struct, frozen=True):
    """The campaign is sound if `problems` is empty. The first of them is the one to act on."""

    problems: list[Problem]
    entries: int
    receipts: list[str]
    #: Private notes that entries name and this copy lacks, as one made for players does.
    absent_private_notes: int


class Integrity(CommandBase):
    def receipt(self) -> str:
        """A short code that stands for everything recorded so far."""
        return str(Receipt.of(self._store.campaign_id, self._store.head()))

    @operation
    def verify(self, receipts: Iterable[str] = ()) -> Verification:
        """Check the chain, any receipts, and that every cache agrees with the events."""
        codes = [
            Receipt.parse(code) for code in ([receipts] if isinstance(receipts, str) else receipts)
        ]
        with self._store.db.atomic():
            return self._verify(codes)

    @operation
    def rebuild(self) -> int:
        """Make every snapshot and index again from the events. Gives the number of entries.

        It refuses a broken chain: caches made from changed events would spread the change.
        """
        store = self._store
        with store.writing():
            store.db.hold_readers()
            return self._prove(store, "Nothing was rebuilt. Go back to a backup.", "chain").entries

    @operation
    def backup(self, path: Location) -> Verification:
        """Write a complete campaign file, which is kept only if it verifies. Others may write."""
        if is_url(path):
            raise InputError("usage", "A backup is a file. To move to PostgreSQL, use `export`.")
        source = self._store
        with source.db.atomic(), Store.create(path, source.campaign_id) as copy:
            head = source.head()
            advance = self._meter("Copying", head.last + head.originator_version)
            for stream in sorted([*source.streams(), SEALS]):
                for rows in source.stored(stream):
                    copy.copy_in((stream, *row) for row in rows)
                    advance(len(rows))
            copy.keep_private(source.private_notes())
            copy.copy_replies(source)
            return self._prove(copy, "No backup was written.")

    def _verify(self, receipts: list[Receipt]) -> Verification:
        from concurrent.futures import ThreadPoolExecutor

        store = self._store
        entries = verification.last_sealed(store) or 0
        advance = self._meter("Verifying", entries)
        inspections = share_out(store, _inspect, entries, advance)
        # The database checks its own pages on another core, while this one follows the chain.
        with ThreadPoolExecutor(1) as pool:
            intact = pool.submit(_is_intact, store.db.location)
            found = _verified(store, inspections, receipts)
            if not found.problems and not intact.result():
                message = "The database's own indexes or pages do not agree with its tables."
                found.problems.append(Problem("cache", None, message))
        return found

    def _prove(self, store: Store, otherwise: str, only: str | None = None) -> Verification:
        """Make a store's caches from its events, and refuse it unless it then verifies."""
        entries = verification.last_sealed(store) or 0
        store.rebuild(self._meter("Indexing", entries))
        found = _verified(store, [_inspect(store, Share(), self._meter("Verifying", entries))], [])
        for problem in found.problems:
            if only in (None, problem.part):
                raise StoreError(
                    "damaged", f"The campaign is damaged. {problem.message}", otherwise
                )
        return found


def _is_intact(location: str) -> bool:
    with closing(database_class(location).open(location)) as db:
        return db.is_intact()


def _inspect(store: Store, share: Share, advance: Callable[[int], None]) -> Inspection:
    return verification.inspect(store, share.holds, advance)


def _verified(store: Store, inspections: list[Inspection], receipts: list[Receipt]) -> Verification:
    private, absent = verification.check_private_notes(store, inspections)
    problems = [
        *verification.check_chain(store, inspections, receipts),
        *(problem for inspection in inspections for problem in inspection.problems),
        *private,
    ]
    entries = verification.last_sealed(store) or 0
    return Verification(verification.worst_first(problems), entries, [*map(str, receipts)], absent)
