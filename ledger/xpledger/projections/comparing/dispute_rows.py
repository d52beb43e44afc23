"""One dispute in full, with the rows that the player's own list differs in."""

from collections.abc import Sequence

from msgspec import Struct, structs

from xpledger.domain.disputed_row import DisputedRow
from xpledger.domain.features.disputes import DisputeOpened, DisputeSettled
from xpledger.history.trail import entry_numbered, status_of
from xpledger.history.view import View
from xpledger.projections.comparing.matching import entries_of, total_of
from xpledger.projections.comparing.side import Side
from xpledger.projections.entries import EntryView, Narrator
from xpledger.projections.log import Dispute, dispute_of
from xpledger.rules.currencies import Amount, Currency
from xpledger.suggestions import Suggestion

#: An opening balance may stand for years of entries.
_MOST_LISTED = 5


class DisputeRow(Struct, frozen=True):
    #: From 1, by which the referee takes it.
    number: int
    disputed: DisputedRow
    #: The last few that it names.
    entries: list[EntryView]
    #: What taking it would do. None once it is settled, or if the ledger's side has changed.
    suggestion: Suggestion | None
    #: None while the dispute is open.
    taken: bool | None


class DisputeDetail(Dispute, frozen=True):
    claim: Amount | None
    currency: Currency
    rows: list[DisputeRow]

    @property
    def needs_ruling(self) -> bool:
        """Whether a row has a price of the player's, which only a ruling lets stand."""
        return any(row.suggestion and "ruling" in row.suggestion.arguments for row in self.rows)


def remedies_for(
    view: View, stream: str, currency: Currency, rows: Sequence[DisputedRow]
) -> list[Suggestion | None]:
    """None for a row that does not say what the ledger has now."""
    if not (rows and (side := Side(view, stream, currency)).story):
        return [None] * len(rows)
    movements = {m.entry.shown_number: m for m in side.movements if m.entry}

    def remedy_for(row: DisputedRow) -> Suggestion | None:
        ours = [movements[number] for number in dict.fromkeys(row.entries) if number in movements]
        held = side.rating(row.trait) if row.is_rating else total_of(ours)
        if len(ours) != len(row.entries) or held != row.ledger or held == row.theirs:
            return None
        return side.remedy(row, entries_of(ours))

    return list(map(remedy_for, rows))


def dispute_detail(
    view: View, opened: DisputeOpened, settled: DisputeSettled | None, private: bool
) -> DisputeDetail:
    story, narrate = view.story, Narrator.of(view, private)
    currency = view.campaign.rules.currency(opened.currency)
    remedies = remedies_for(view, opened.originator_id, currency, () if settled else opened.rows)
    rows = []
    for number, row in enumerate(opened.rows, 1):
        entries = (entry_numbered(story, each) for each in row.entries[-_MOST_LISTED:])
        rows.append(
            DisputeRow(
                number,
                row,
                [narrate(entry, status_of(story, entry)) for entry in entries],
                None if settled else remedies[number - 1],
                number in settled.taken if settled else None,
            )
        )
    dispute = structs.asdict(dispute_of(story, narrate, opened, settled))
    return DisputeDetail(**dispute, claim=opened.claim, currency=currency, rows=rows)
