"""Undo and redo: an editor's stack over batches."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Unpack

from xpledger import names
from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import EntryNumber
from xpledger.commands.operation import write
from xpledger.domain.entry import Entry
from xpledger.domain.features.corrections import BatchCorrection, BatchRedone, BatchUndone
from xpledger.domain.features.disputes import DisputeOpened
from xpledger.domain.features.requests import RequestMade, RequestWithdrawn
from xpledger.domain.seal import Seal
from xpledger.errors import InputError
from xpledger.history.trail import entry_numbered, trail_of
from xpledger.history.view import View
from xpledger.history.viewpoint import seal_of
from xpledger.parameters import IF_GIVEN
from xpledger.projections.entries import Narrator
from xpledger.suggestions import Blank, retry, suggest
from xpledger.text import span
from xpledger.writing.batch import Batch
from xpledger.writing.options import CorrectionOptions, WriteOptions
from xpledger.writing.outcome import MOST_REVERSED, Outcome

_MOST_SEARCHED = 1_000
_PASSED_OVER = (RequestMade, RequestWithdrawn, DisputeOpened)

Force = Annotated[bool, "Even if someone else recorded it", IF_GIVEN]


class Undo(CommandBase):
    @write("Undo", "Undo", corrects=True)
    def undo(
        self,
        entry: EntryNumber | None = None,
        *,
        force: Force = False,
        **options: Unpack[CorrectionOptions],
    ) -> Outcome:
        """Take back the last command, or the one that recorded an entry.

        Again goes further back. Other people's waiting requests and disputes are passed over,
        unless it is forced. Any command but the last is checked as a correction is.
        """
        from xpledger.writing.older_undo import undo_older_batch

        with self._batch(options, CorrectionOptions) as batch:
            head, store = batch.head, batch.store
            if entry is not None:
                target = seal_of(store, entry_numbered(batch.story, entry).number)
            else:
                target = _latest(batch, force)
            _check_author(batch, target, force, offer_own=entry is None)
            if entry is None or target.originator_version == head.undo:
                _step_back(batch, target)
            else:
                undo_older_batch(batch, target)
                batch.stacks = (head.originator_version + 1,) * 2
        return batch.outcome

    @write("Redo", "Redo", corrects=True)
    def redo(self, *, force: Force = False, **options: Unpack[WriteOptions]) -> Outcome:
        """Reverse the last undo, if nothing has been recorded since."""
        with self._batch(options) as batch:
            head, seal = batch.head, batch.store.seal
            if not head.redo:
                raise InputError(
                    "nothing-to-redo",
                    "There is nothing to redo: redo works only straight after an undo.",
                    suggest("To bring back an undone entry", "restore", entries=[Blank.NUMBER]),
                )
            _check_author(batch, seal(head.redo), force, offer_own=False)
            undo = seal(head.redo)
            if undo.undo == head.redo:  # It took back an older batch, as a correction.
                _step_back(batch, undo)
            else:
                before, undone = seal(head.redo - 1), entry_numbered(batch.story, undo.first)
                assert isinstance(undone, BatchUndone)
                batch.stacks = (before.undo, before.redo)
                _reverse(batch, BatchRedone, seal_of(batch.store, undone.first))
        return batch.outcome


def _check_author(batch: Batch, seal: Seal, force: bool, *, offer_own: bool) -> None:
    if force or _is_own(batch, seal):
        return
    ways = [retry(f"To reverse what {seal.by} did all the same", force=True)]
    if offer_own and (own := _own_last(batch)):
        words = f"To take back your own last command, {span(own.first, own.last)}"
        ways.insert(0, retry(words, entry=own.first))
    problem = f"{seal.by} recorded {span(seal.first, seal.last)}, and you are {batch.draft.by}."
    raise InputError("other-author", problem, *ways)


def _is_own(batch: Batch, seal: Seal) -> bool:
    return names.key(seal.by) == names.key(batch.draft.by)


def _stack(batch: Batch) -> Iterator[tuple[Seal, Entry]]:
    """The batches that could be undone, from the last, each with its first entry."""
    version, story = batch.head.undo, batch.story
    while version:
        seal = batch.store.seal(version)
        first = entry_numbered(story, seal.first)
        # One that was undone from under a request is still linked to.
        if not story.corrections(first.originator_id).is_undone(first):
            yield seal, first
        version = batch.store.seal(version - 1).undo


def _latest(batch: Batch, force: bool) -> Seal:
    for seal, first in _stack(batch):
        only_asks = seal.first == seal.last and isinstance(first, _PASSED_OVER) and not first.amends
        if force or _is_own(batch, seal) or not only_asks:
            return seal
    raise InputError("nothing-to-undo", "There is nothing left to undo.")


def _own_last(batch: Batch) -> Seal | None:
    for seal, first in islice(_stack(batch), _MOST_SEARCHED):
        is_an_undo = seal.redo == seal.originator_version
        if (
            _is_own(batch, seal)
            and not is_an_undo
            and (first.corrects or trail_of(batch.story, first).stands)
        ):
            return seal
    return None


def _step_back(batch: Batch, target: Seal) -> None:
    """It returns to a story that existed, so nothing needs deciding again."""
    top, version = batch.head.undo, target.originator_version
    following = batch.store.seal(version - 1).undo if top == version else top
    batch.stacks = (following, batch.head.originator_version + 1)
    _reverse(batch, BatchUndone, target)


def _reverse(batch: Batch, event: type[BatchCorrection], target: Seal) -> None:
    store, undoing = batch.store, event is BatchUndone
    narrate = Narrator.of(View(batch.story))
    entries = (
        each
        for each in store.recorded(target.first, target.last)
        if not (each.is_copy or each.stands_for)
    )
    batch.outcome.reversed = [
        narrate(entry, "void" if undoing else "standing")
        for entry in islice(entries, MOST_REVERSED)
    ]
    streams = sorted(store.streams_of(target.first, target.last))
    reversal = event(target_batch=target.batch, first=target.first, last=target.last)
    batch.draft.add(reversal, streams, **batch.notes)
    batch.reload()
