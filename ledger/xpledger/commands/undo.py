"""Undo and redo: an editor's stack over batches. They return to a state that existed."""

from itertools import islice
from typing import Unpack

from xpledger import names
from xpledger.commands.base import CommandBase
from xpledger.commands.operation import write
from xpledger.domain.events.corrections import BatchCorrection, BatchRedone, BatchUndone
from xpledger.domain.seal import Seal
from xpledger.errors import InputError
from xpledger.history.view import View
from xpledger.projections.entries import Narrator
from xpledger.text import span
from xpledger.writing.batch import Batch
from xpledger.writing.options import WriteOptions
from xpledger.writing.outcome import MOST_REVERSED, Outcome


class Undo(CommandBase):
    @write
    def undo(self, *, force: bool = False, **options: Unpack[WriteOptions]) -> Outcome:
        """Take back the last batch. Another author's needs `force`."""
        with self._batch(options) as batch:
            head, seal = batch.head, batch.store.seal
            if not head.undo:
                raise InputError("nothing-to-undo", "There is nothing left to undo.")
            target = seal(head.undo)
            _check_author(batch, target, "undo", force)
            batch.stacks = (seal(head.undo - 1).undo, head.originator_version + 1)
            _reverse(batch, BatchUndone, target)
        return batch.outcome

    @write
    def redo(self, *, force: bool = False, **options: Unpack[WriteOptions]) -> Outcome:
        """Reverse the last undo, if nothing has been recorded since."""
        with self._batch(options) as batch:
            head, seal = batch.head, batch.store.seal
            if not head.redo:
                raise InputError(
                    "nothing-to-redo",
                    "There is nothing to redo: redo works only straight after an undo.",
                    "An undone entry can still come back with: xpledger restore N",
                )
            _check_author(batch, seal(head.redo), "redo", force)
            before_the_undo = seal(head.redo - 1)
            batch.stacks = (before_the_undo.undo, before_the_undo.redo)
            _reverse(batch, BatchRedone, seal(before_the_undo.undo))
        return batch.outcome


def _check_author(batch: Batch, seal: Seal, command: str, force: bool) -> None:
    if not force and names.key(seal.by) != names.key(batch.draft.by):
        raise InputError(
            "other-author",
            f"{seal.by} recorded {span(seal.first, seal.last)}, and you are {batch.draft.by}.",
            f"To go ahead all the same: xpledger {command} --force",
        )


def _reverse(batch: Batch, event: type[BatchCorrection], target: Seal) -> None:
    store, undoing = batch.store, event is BatchUndone
    narrate = Narrator.of(View(batch.story))
    entries = (each for each in store.recorded(target.first, target.last) if not each.is_copy)
    batch.outcome.reversed = [
        narrate(entry, "void" if undoing else "standing")
        for entry in islice(entries, MOST_REVERSED)
    ]
    streams = sorted(store.indexes.streams_of(target.first, target.last))
    reversal = event(target_batch=target.batch, first=target.first, last=target.last)
    batch.draft.add(reversal, streams, **batch.notes)
    batch.reload()
