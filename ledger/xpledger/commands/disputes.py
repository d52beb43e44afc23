"""Opening a dispute, looking into it, and settling it."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Annotated, Any, Unpack

import msgspec
from msgspec.structs import replace

from xpledger import limits
from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import EntryNumber, InCurrency, Private, Who
from xpledger.commands.groups import group_with
from xpledger.commands.operation import read, write
from xpledger.domain.disputed_row import DisputedRow
from xpledger.domain.entry import Entry
from xpledger.domain.features.disputes import DisputeOpened, DisputeSettled
from xpledger.errors import InputError
from xpledger.history.trail import Trail, entry_numbered
from xpledger.history.view import View
from xpledger.parameters import IF_GIVEN, PLAYER
from xpledger.projections.comparing.dispute_rows import DisputeDetail, dispute_detail, remedies_for
from xpledger.projections.log import dispute_events
from xpledger.rules.currencies import Amount, Currency
from xpledger.suggestions import Suggestion, suggest
from xpledger.writing.batch import Batch
from xpledger.writing.options import CorrectionOptions, WriteOptions
from xpledger.writing.outcome import Outcome

MOST_ROWS = 200
_TO_SEE_THEM = suggest("To see the disputes", "dispute_list")


class Disputes(CommandBase):
    @write("Open a dispute", "Open the dispute", note=None, players="own")
    def dispute_open(
        self,
        entry: Annotated[EntryNumber | None, IF_GIVEN] = None,
        text: Annotated[str, "What is wrong", PLAYER] = "",
        *,
        character: Annotated[Who | None, "Whose total is disputed."] = None,
        claim: Annotated[
            Amount | None, "What it should be", "The player's own figure.", PLAYER
        ] = None,
        in_: InCurrency = None,
        rows: Annotated[
            Iterable[DisputedRow],
            "The rows that differ",
            "As a comparison gives each under `disputed`, in JSON.",
            PLAYER,
            IF_GIVEN,
        ] = (),
        **options: Unpack[WriteOptions],
    ) -> Outcome:
        """Record a player's challenge to an entry, or to a total."""
        is_of_total = claim is not None or in_ is not None or rows
        if (entry is None) == (character is None) or (is_of_total and character is None):
            raise InputError(
                "usage", "Dispute either an entry, or a character's total with any claim."
            )
        with self._batch(options) as batch:
            if character is not None:
                stream, currency = batch.find(character), batch.rules.currency_named(in_)
                if claim is not None:
                    claim = currency.amount(claim, "A claim", -limits.AMOUNT)
                opened = DisputeOpened(
                    target=batch.draft.next,
                    claim=claim,
                    currency=currency.key,
                    rows=_checked_rows(View(batch.story), stream, currency, list(rows)),
                )
                _remark(batch, opened, stream, text)
            elif entry is not None:
                subject = Trail(batch.story, entry_numbered(batch.story, entry)).latest
                _remark(batch, DisputeOpened(target=subject.origin), subject.originator_id, text)
            batch.keep_redo_stack()
        return batch.outcome

    @read(players="own")
    def dispute_show(self, entry: EntryNumber, *, private: Private = False) -> DisputeDetail:
        """One dispute with its rows. Give its number, or that of the disputed entry."""
        with self._view({}) as view:
            if found := _disputes_over(view, entry):
                return dispute_detail(view, *found[-1], private)
        raise InputError("unknown-entry", f"Entry {entry} has not been disputed.", _TO_SEE_THEM)

    @write("Settle a dispute", "Settle", note=None)
    def dispute_settle(
        self,
        entry: EntryNumber,
        text: Annotated[str, "Your answer"],
        *,
        take: Annotated[
            Iterable[int],
            "The rows to take",
            "Make the ledger agree with this row of the dispute. The rest are turned down.",
            IF_GIVEN,
        ] = (),
        **options: Unpack[CorrectionOptions],
    ) -> Outcome:
        """Record your answer to a dispute. Give its number, or that of the disputed entry."""
        with self._batch(options, CorrectionOptions) as batch:
            view = View(batch.story)
            waiting = [opened for opened, settled in _disputes_over(view, entry) if not settled]
            if not waiting:
                problem = f"Entry {entry} has no open dispute."
                raise InputError("nothing-to-do", problem, _TO_SEE_THEM)
            opened, taken = waiting[0], tuple(sorted(set(take)))
            remedies = _remedies(view, opened, taken)
            settled = DisputeSettled(target=opened.target, taken=taken)
            _remark(batch, settled, opened.originator_id, text)
            for remedy in remedies:
                self._carry_out(batch, remedy, f"From the dispute of entry {opened.number}")
        return batch.outcome

    def _carry_out(self, batch: Batch, remedy: Suggestion, reason: str) -> None:
        """By its own command, which records in this batch and so has only this batch's ruling."""
        batch.reload()
        commands = group_with(remedy.operation)(self._store)
        commands._outer_batch, declared = batch, getattr(commands, remedy.operation).declared
        batch.notes = {"note": remedy.arguments.get("note", reason), "private": ""}
        declared.call(commands, remedy.arguments)
        if batch.is_backdated:
            batch.revise()


def _remark(batch: Batch, remark: Entry, stream: str, text: str) -> None:
    notes = {**batch.notes, "note": limits.reason(text, "What is said in a dispute")}
    batch.record(remark, batch.aggregate(stream), **notes)


def _disputes_over(view: View, entry: int) -> list[tuple[DisputeOpened, DisputeSettled | None]]:
    origin = entry_numbered(view.story, entry).origin
    return [each for each in dispute_events(view) if origin in (each[0].target, each[0].number)]


def _remedies(view: View, opened: DisputeOpened, taken: Iterable[int]) -> list[Suggestion]:
    """What adds to the balance comes first, so that nothing fails on the way. Ratings come last."""
    currency = view.campaign.rules.currency(opened.currency)
    remedies = remedies_for(view, opened.originator_id, currency, opened.rows)
    again = suggest("To see its rows", "dispute_show", entry=opened.number)
    found = []
    for number in taken:
        if number not in range(1, len(remedies) + 1):
            raise InputError("usage", f"The dispute has no row {number}.", again).at("take")
        if not (remedy := remedies[number - 1]):
            problem = f"What row {number} is about has changed since the dispute was opened."
            raise InputError("stale-row", problem, again).at("take")
        row = opened.rows[number - 1]
        found.append(((row.is_rating, row.theirs < row.ledger), remedy))
    return [remedy for _, remedy in sorted(found, key=lambda each: each[0])]


def _checked_rows(
    view: View, stream: str, currency: Currency, given: list[Any]
) -> tuple[DisputedRow, ...]:
    """They come from a player, and the referee must be able to trust the ledger's side of each."""
    if len(given) > MOST_ROWS:
        problem = f"A dispute can have {MOST_ROWS} rows, and this has {len(given):,}."
        raise InputError("too-many", problem).at("rows")
    rows = tuple(_checked_row(each, currency) for each in given)
    named = [number for row in rows for number in row.entries]
    if len(set(named)) < len(named) or not all(remedies_for(view, stream, currency, rows)):
        problem = "Those rows do not fit the ledger as it is now. Compare again."
        raise InputError("stale-row", problem).at("rows")
    return rows


def _checked_row(given: Any, currency: Currency) -> DisputedRow:
    try:
        text = given if isinstance(given, str) else msgspec.json.encode(given)
        row = msgspec.json.Decoder(DisputedRow, float_hook=Decimal).decode(text)
    except (msgspec.MsgspecError, TypeError, UnicodeError) as error:
        raise InputError("usage", f"That is no row of a comparison: {error}.").at("rows") from None
    if row.is_rating:
        limits.whole(row.theirs, "A rating", limits.LEVEL, least=0)  # type: ignore[arg-type]
    limits.whole(row.session or 0, "A game session", limits.SESSION, least=0)
    limits.whole(row.level, "A level", limits.LEVEL, least=0)
    return replace(
        row,
        ledger=currency.amount(row.ledger, "An amount", -limits.AMOUNT),
        theirs=currency.amount(row.theirs, "An amount", -limits.AMOUNT),
        note=limits.note(row.note),
        trait=limits.name(row.trait, "A trait") if row.trait or row.is_rating else "",
    )
