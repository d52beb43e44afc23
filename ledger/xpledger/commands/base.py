"""What every group of commands stands on: the open store, the author, the clock and the dice."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from random import SystemRandom
from typing import Self, TypedDict, Unpack, cast

from xpledger import limits
from xpledger.domain.decisions.dice import Roller
from xpledger.domain.seal import Seal
from xpledger.history.view import View
from xpledger.history.viewpoint import Viewpoint, reject_unknown, resolve
from xpledger.store.backends.base import Location
from xpledger.store.store import Store
from xpledger.writing.batch import Batch
from xpledger.writing.options import BackdateOptions, CorrectionOptions, WriteOptions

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
        self._roller = surroundings.get("dice", lambda sides: SystemRandom().randint(1, sides))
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
        batch = Batch(self._store, head or self._store.head(), given, by, at, self._roller, as_is)
        yield batch
        batch.finish()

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


def _login_name() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "referee"
