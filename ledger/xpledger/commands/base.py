"""What every group of commands stands on: the open store, the author, the clock and the dice."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Self, TypedDict, Unpack, cast

from xpledger import limits, names
from xpledger.domain.dice import Roller
from xpledger.domain.seal import Seal
from xpledger.history.view import View
from xpledger.history.viewpoint import Viewpoint, reject_unknown, resolve
from xpledger.store.backends.base import Location
from xpledger.store.store import Store
from xpledger.suggestions import Suggestion, rewording
from xpledger.writing.batch import Batch
from xpledger.writing.options import BackdateOptions, CorrectionOptions, WriteOptions
from xpledger.writing.outcome import Refusal
from xpledger.writing.throws import Throws

#: Called now and then during long work, with what it is, how much is done, and of how much.
Progress = Callable[[str, int, int], None]


class Surroundings(TypedDict, total=False):
    by: str | None
    now: Callable[[], datetime]
    dice: Roller
    progress: Progress | None


class CommandBase:
    def __init__(self, store: Store, **surroundings: Unpack[Surroundings]) -> None:
        reject_unknown(surroundings, Surroundings)
        self._store = store
        self._by = surroundings.get("by")
        self._now = surroundings.get("now", lambda: datetime.now(UTC))
        self._throws = Throws(surroundings.get("dice"))
        self._progress = surroundings.get("progress")

    @classmethod
    def open(cls, campaign: Location, **surroundings: Unpack[Surroundings]) -> Self:
        """Open a campaign file or a `postgresql://` URL. Nothing is ever created."""
        return cls(Store.open(campaign), **surroundings)

    def close(self) -> None:
        """Let go of the file or the connection."""
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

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
        reject_unknown(options, known)
        by, at = self._author(options.get("by")), self._now().astimezone(UTC)
        given = cast(CorrectionOptions, options)
        head = head or self._store.head()
        batch = Batch(self._store, head, given, by, at, self._throws.after(head), as_is)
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

    @contextmanager
    def _view(self, viewpoint: Viewpoint) -> Iterator[View]:
        with self._store.db.atomic():
            yield resolve(self._store, viewpoint)

    def _meter(self, work: str, total: int) -> Callable[[int], None]:
        """A function to call with each further amount of work that is done."""
        done = 0

        def advance(amount: int) -> None:
            nonlocal done
            done += amount
            if self._progress:
                self._progress(work, min(done, total), total)

        return advance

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
