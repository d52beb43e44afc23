"""What the commands that write stand on: the author, the clock, the dice and the batch."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from datetime import UTC, datetime
from typing import Self, Unpack, cast

from xpledger import limits, names
from xpledger.commands.open_campaign import OpenCampaign, Surroundings
from xpledger.domain.seal import Seal
from xpledger.history.viewpoint import reject_unknown
from xpledger.store.store import Store
from xpledger.suggestions import Suggestion, rewording
from xpledger.writing.batch import Batch
from xpledger.writing.options import BackdateOptions, CorrectionOptions, WriteOptions
from xpledger.writing.outcome import Refusal
from xpledger.writing.seeded_dice import SeededDice


class CommandBase(OpenCampaign):
    #: The batch that commands record in, if not their own. Whoever set it finishes it, or drops it.
    _outer_batch: Batch | None = None

    def __init__(self, store: Store, **surroundings: Unpack[Surroundings]) -> None:
        super().__init__(store, **surroundings)
        self._by = surroundings.get("by")
        self._now = surroundings.get("now", lambda: datetime.now(UTC))
        self._seeded_dice = SeededDice(surroundings.get("dice"))

    @contextmanager
    def _batch(
        self,
        options: WriteOptions,
        known: type = WriteOptions,
        *,
        head: Seal | None = None,
        as_is: bool = False,
    ) -> Iterator[Batch]:
        """Only for a method that `operation.write` has put in its transaction."""
        if self._outer_batch:
            yield self._outer_batch
            return
        reject_unknown(options, known)
        by, at = self._author(options.get("by")), self._now().astimezone(UTC)
        given = cast(CorrectionOptions, options)
        head = head or self._store.head()
        batch = Batch(self._store, head, given, by, at, self._seeded_dice.after(head), as_is)
        yield batch
        try:
            batch.finish()
        except Refusal as refusal:
            refusal.suggestions[:0] = _namesakes(batch, refusal.retired)
            raise

    @contextmanager
    def _backdated_batch(self, options: BackdateOptions) -> Iterator[Batch]:
        with self._batch(options, BackdateOptions) as batch:
            batch.backdate(options.get("session"), options.get("before"))
            yield batch

    def _rehearsal(self, batch: Batch) -> tuple[Self, Batch]:
        """These commands again, with a batch of their own that starts where `batch` does."""
        rehearsing, draft, dice = copy(self), batch.draft, self._seeded_dice.after(batch.head)
        rehearsing._outer_batch = Batch(self._store, batch.head, {}, draft.by, draft.at, dice)
        return rehearsing, rehearsing._outer_batch

    def _author(self, by: str | None) -> str:
        author = by or self._by or os.environ.get("XPLEDGER_USER", "").strip() or _login_name()
        return limits.name(author, "An author's name")


def _namesakes(batch: Batch, retired: Iterable[str]) -> Iterator[Suggestion]:
    """The same command, for an active character whose name is like a retired one's."""
    for stream in dict.fromkeys(retired):
        active = [row.name for row in batch.store.names() if row.status == "active"]
        for name in names.nearest(batch.present(stream).name, active):
            for typed in batch.typed_for(stream):
                yield rewording(f"If you meant {name}", typed, name)


def _login_name() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "referee"
