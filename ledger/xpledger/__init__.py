"""xpledger: the book of record for tabletop RPG campaigns. Start at `Ledger`."""

from xpledger.commands.exporting import Export, LoadedExport
from xpledger.commands.integrity import Verification
from xpledger.errors import InputError, StoreError, XpledgerError
from xpledger.history.viewpoint import Viewpoint
from xpledger.importing.outcome import ImportOutcome
from xpledger.ledger import Ledger
from xpledger.projections.audit import Audit, Finding
from xpledger.projections.entries import EntryView
from xpledger.projections.log import Dispute, EntryDetail, Log
from xpledger.projections.quote import ChanceView, Offers, Quote
from xpledger.projections.replay import Chapter, Replay
from xpledger.projections.sheet import Change, Sheet
from xpledger.projections.statement import Line, Statement
from xpledger.projections.status import GameSession, Status
from xpledger.rules.model import Ruleset
from xpledger.writing.options import BackdateOptions, CorrectionOptions, WriteOptions
from xpledger.writing.outcome import Outcome, Refusal

__all__ = [
    "Audit",
    "BackdateOptions",
    "ChanceView",
    "Change",
    "Chapter",
    "CorrectionOptions",
    "Dispute",
    "EntryDetail",
    "EntryView",
    "Export",
    "Finding",
    "GameSession",
    "ImportOutcome",
    "InputError",
    "Ledger",
    "Line",
    "LoadedExport",
    "Log",
    "Offers",
    "Outcome",
    "Quote",
    "Refusal",
    "Replay",
    "Ruleset",
    "Sheet",
    "Statement",
    "Status",
    "StoreError",
    "Verification",
    "Viewpoint",
    "WriteOptions",
    "XpledgerError",
]
