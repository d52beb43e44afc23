"""Receipts, verification, rebuilding, backups and recovery."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from functools import cache, partial
from typing import Annotated, Unpack

from msgspec import Struct

from xpledger.commands.base import CommandBase
from xpledger.commands.open_campaign import Surroundings
from xpledger.commands.operation import operation, read
from xpledger.domain.seal import SEALS
from xpledger.errors import InputError, StoreError, XpledgerError
from xpledger.history.story import Story
from xpledger.history.viewpoint import resolve
from xpledger.parameters import NOT_SENT
from xpledger.projections.comparing.changes import Mark, count_changes
from xpledger.projections.comparing.copies import entries_after, last_common_entry
from xpledger.projections.entries import EntryView
from xpledger.store import verification
from xpledger.store.backends import is_url
from xpledger.store.backends.base import Location, damaged
from xpledger.store.backends.sqlite import SQLiteDatabase
from xpledger.store.chain import Receipt
from xpledger.store.parallel import Advance, Job, Share, share_out, shares_of
from xpledger.store.store import Store
from xpledger.store.verification import Evidence, Inspection, Problem
from xpledger.suggestions import Blank, Suggestion, suggest

_GO_BACK = suggest("To go back to a backup", "recover", path=Blank.FILE)


class Verification(Struct, frozen=True):
    """The campaign is sound if `problems` is empty. The first of them is the one to act on."""

    problems: list[Problem]
    entries: int
    receipts: list[str]
    #: Private notes that entries name and this copy lacks, as one made for players does.
    absent_private_notes: int
    #: For each receipt of a sound campaign, how many changes were made to its story since.
    changes: dict[str, int] = {}


class Recovery(Struct, frozen=True):
    entries: int
    receipt: str
    #: The file, or the schema, that now holds what was in the campaign's place, if anything was.
    kept: str | None
    #: The entries that it had and the backup lacks. None if it could not be read.
    set_aside: list[EntryView] | None = None
    #: Whether what was there was another campaign, and no copy of this one.
    other_campaign: bool = False


class Integrity(CommandBase):
    @read(players="own", gives="receipt")
    def receipt(self) -> str:
        """A short code for all that is recorded, for players to keep."""
        with self._store.db.atomic():
            return str(Receipt.of(self._store.campaign_id, self._store.head()))

    @read()
    def verify(self, receipts: Annotated[Iterable[str], "A receipt to check"] = ()) -> Verification:
        """Check the chain, any receipts, and that every cache agrees with the events."""
        codes = [
            Receipt.parse(code) for code in ([receipts] if isinstance(receipts, str) else receipts)
        ]
        with self._store.db.atomic():
            found = self._verify(self._store, codes)
            if codes and not found.problems:
                story = Story(self._store, self._store.head().last)
                for code in codes:
                    found.changes[str(code)] = count_changes(story, Mark.after(story, code.entry))
            return found

    @read(is_write=True, gives="entries")
    def rebuild(self) -> int:
        """Make every snapshot and index again from the events. Gives the number of entries.

        It refuses a broken chain: caches made from changed events would spread the change.
        """
        with self._store.db.atomic(write=True):
            return self._prove(self._store, ["Nothing was rebuilt.", _GO_BACK], "chain").entries

    @read()
    def backup(self, path: Annotated[Location, "File", NOT_SENT]) -> Verification:
        """Write a complete campaign file, which is kept only if it verifies. Others may write."""
        _check_is_file(path)
        source = self._store
        # The quick way. If that copy is faulty, the entries alone may still give a sound one.
        if isinstance(source.db, SQLiteDatabase):
            try:
                if source.format > 1:
                    return self._copy_pages(source.db, path)
            except StoreError as error:
                if error.code != "damaged":
                    raise
        with source.db.atomic(), Store.create(path, source.campaign_id, private=True) as copy:
            return self._copy(copy, "No backup was written.")

    @classmethod
    @operation
    def recover(
        cls, campaign: Location, path: Location, **surroundings: Unpack[Surroundings]
    ) -> Recovery:
        """Put a backup, if it verifies, in a campaign's place, and keep what was there.

        The campaign may be damaged or gone. Any `Ledger` that has it open carries on with the new.
        """
        _check_is_file(path)
        if not os.path.exists(path):
            raise InputError("cannot-read", f"There is no backup at {path}.")
        with cls.open(path, **surroundings) as backup, backup._store.db.atomic():
            if (
                not is_url(campaign)
                and os.path.exists(campaign)
                and os.path.samefile(campaign, path)
            ):
                raise InputError("usage", f"{path} is the campaign itself, and not a backup of it.")
            campaign_id = backup._store.campaign_id
            set_aside, other = _what_is_replaced(campaign, backup._store)
            with Store.create(campaign, campaign_id, private=True, replacing=True) as copy:
                found = backup._copy(copy, "That is the backup. Nothing was replaced.")
            return Recovery(found.entries, backup.receipt(), copy.db.displaced, set_aside, other)

    def _copy_pages(self, db: SQLiteDatabase, path: Location) -> Verification:
        with db.copied(path) as copy, copy.atomic():
            found = self._verify(Store(db=copy), [])
            if found.problems:
                raise damaged(found.problems[0].message)
            return found

    def _copy(self, copy: Store, otherwise: str) -> Verification:
        """Only what is recorded is read, so caches that are past reading do no harm."""
        source = self._store
        head = source.head()
        advance = self._meter("Copying", head.last + head.originator_version)
        for stream in sorted([*source.streams(), SEALS]):
            for rows in source.stored(stream):
                copy.copy_in((stream, *row) for row in rows)
                advance(len(rows))
        copy.keep_private(source.private_notes())
        copy.copy_replies(source)
        return self._prove(copy, [otherwise])

    def _verify(self, store: Store, receipts: list[Receipt]) -> Verification:
        from concurrent.futures import ThreadPoolExecutor

        entries = verification.last_sealed(store) or 0
        first, *others = [partial(verification.inspect, share) for share in shares_of(entries)]
        with ThreadPoolExecutor(1) as pool:
            is_intact = cache(partial(pool.submit, store.db.is_intact))

            def own_share(store: Store, advance: Advance) -> Iterator[Inspection]:
                yield from first(store, advance)
                is_intact()  # The database checks its own pages while we follow the chain.

            jobs: list[Job[Inspection]] = [own_share, *others]
            shared = share_out(store, jobs, self._meter("Verifying", entries))
            found = _verified(store, Evidence(store, shared), receipts)
            if not found.problems and not is_intact().result():
                message = "The database's own indexes or pages do not agree with its tables."
                found.problems.append(Problem("cache", None, message))
        return found

    def _prove(
        self, store: Store, otherwise: list[str | Suggestion], only: str | None = None
    ) -> Verification:
        """Make a store's caches from its events, and refuse it unless those events verify."""
        entries = verification.last_sealed(store) or 0
        store.rebuild(self._meter("Indexing", entries))
        advance = self._meter("Verifying", entries)
        inspections = verification.inspect(Share(), store, advance, with_caches=False)
        found = _verified(store, Evidence(store, inspections), [])
        for problem in found.problems:
            if only in (None, problem.part):
                raise StoreError(
                    "damaged", f"The campaign is damaged. {problem.message}", *otherwise
                )
        return found


def _what_is_replaced(campaign: Location, backup: Store) -> tuple[list[EntryView] | None, bool]:
    """The entries that the backup lacks, and whether they are another campaign's."""
    with suppress(XpledgerError), closing(Store.open(campaign)) as store, store.db.atomic():
        lacking = entries_after(resolve(store, {}), last_common_entry(store, backup))
        return list(lacking), store.campaign_id != backup.campaign_id
    return None, False


def _check_is_file(path: Location) -> None:
    if is_url(path):
        raise InputError(
            "usage",
            "A backup is a file, and a server is only ever the campaign.",
            suggest("To write one", "backup", path=Blank.FILE),
        )


def _verified(store: Store, evidence: Evidence, receipts: list[Receipt]) -> Verification:
    private, absent = verification.check_private_notes(store, evidence)
    problems = [*verification.check_chain(store, evidence, receipts), *evidence.problems, *private]
    entries = verification.last_sealed(store) or 0
    return Verification(verification.worst_first(problems), entries, [*map(str, receipts)], absent)
