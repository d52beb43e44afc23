"""xpledger: the book of record for tabletop RPG campaigns. Start at `Ledger`."""

from importlib import import_module
from typing import TYPE_CHECKING

from xpledger.commands.declaration import Operation
from xpledger.commands.groups import operation_named, operations
from xpledger.commands.open_campaign import Surroundings
from xpledger.errors import Forbidden, InputError, NotFound, StoreError, XpledgerError
from xpledger.history.viewpoint import Viewpoint
from xpledger.limits import name as checked_name
from xpledger.names import key as name_key
from xpledger.names import nearest, starts_a_word
from xpledger.on_demand import open_on_demand
from xpledger.parameters import CHARACTERS, Parameter, Role, in_game_words
from xpledger.projections.entries import EntryView
from xpledger.projections.findings import Finding
from xpledger.projections.presentation import (
    Detail,
    Look,
    change_lines,
    lines_joined,
    look_of,
    moment,
    news_of,
    purchases_joined,
    signature_of,
    sum_of,
)
from xpledger.projections.sheet import ItemView, Sheet, SubskillChance, Terms
from xpledger.projections.sheet_changes import Change
from xpledger.rules.chances import subskill_names
from xpledger.rules.currencies import CREDITS, XP, Amount, Currency
from xpledger.rules.model import Ruleset
from xpledger.rules.parts import Method, Severity
from xpledger.spellings import typed_number
from xpledger.store.backends import is_url, without_password
from xpledger.suggestions import Blank, Suggestion, retry, suggest
from xpledger.text import counted, listed, span, without_controls
from xpledger.writing.outcome import Happening, Outcome, Refusal

# A short command needs few of these, so each is imported when it is first asked for.
if TYPE_CHECKING:
    from xpledger.commands.club_pages import WrittenPages
    from xpledger.commands.exporting import Export, ExportFormat, LoadedExport
    from xpledger.commands.front_ends import SealedBatch, server_connection
    from xpledger.commands.integrity import Recovery, Verification
    from xpledger.commands.setup import DEFAULT_RULES, ShippedRules
    from xpledger.domain.disputed_row import DisputedRow
    from xpledger.importing.outcome import ImportOutcome, TableReading
    from xpledger.ledger import Ledger
    from xpledger.players.rights import checked_call, may_call
    from xpledger.players.view import PlayerView
    from xpledger.projections.audit import Audit
    from xpledger.projections.basket import Basket
    from xpledger.projections.chance import ChanceView
    from xpledger.projections.comparing.changes import PastChange, PastChanges
    from xpledger.projections.comparing.characters import EarningsComparison
    from xpledger.projections.comparing.copies import CopiesComparison
    from xpledger.projections.comparing.dispute_rows import DisputeDetail
    from xpledger.projections.comparing.own_list import ComparedRow, Comparison
    from xpledger.projections.games import CapView, GameView
    from xpledger.projections.log import Dispute, EntryDetail, Log
    from xpledger.projections.offers import Offers
    from xpledger.projections.passages import Passage, in_words, passages_of
    from xpledger.projections.price_list import price_list
    from xpledger.projections.quote import Quote, Way
    from xpledger.projections.replay import Chapter, Replay
    from xpledger.projections.requests import RequestView
    from xpledger.projections.statement import Line, Statement
    from xpledger.projections.status import GameSession, Status
    from xpledger.projections.tables import TableView
    from xpledger.store.application import CampaignApplication
    from xpledger.store.backends.access_tables import ACCESS_TABLES
    from xpledger.writing.options import BackdateOptions, CorrectionOptions, WriteOptions
else:

    def __getattr__(name: str) -> object:
        for module, names in _WAITING.items():
            if name in names.split():
                found = getattr(import_module(f"{__name__}.{module}"), name)
                return globals().setdefault(name, found)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


_WAITING = {
    "commands.club_pages": "WrittenPages",
    "commands.exporting": "Export ExportFormat LoadedExport",
    "commands.front_ends": "SealedBatch server_connection",
    "commands.integrity": "Recovery Verification",
    "commands.setup": "DEFAULT_RULES ShippedRules",
    "domain.disputed_row": "DisputedRow",
    "importing.outcome": "ImportOutcome TableReading",
    "ledger": "Ledger",
    "players.rights": "checked_call may_call",
    "players.view": "PlayerView",
    "projections.audit": "Audit",
    "projections.comparing.changes": "PastChange PastChanges",
    "projections.comparing.characters": "EarningsComparison",
    "projections.comparing.copies": "CopiesComparison",
    "projections.comparing.dispute_rows": "DisputeDetail",
    "projections.comparing.own_list": "ComparedRow Comparison",
    "projections.basket": "Basket",
    "projections.games": "CapView GameView",
    "projections.log": "Dispute EntryDetail Log",
    "projections.price_list": "price_list",
    "projections.chance": "ChanceView",
    "projections.offers": "Offers",
    "projections.quote": "Quote Way",
    "projections.passages": "Passage in_words passages_of",
    "projections.replay": "Chapter Replay",
    "projections.requests": "RequestView",
    "projections.statement": "Line Statement",
    "projections.status": "GameSession Status",
    "projections.tables": "TableView",
    "store.application": "CampaignApplication",
    "store.backends.access_tables": "ACCESS_TABLES",
    "writing.options": "BackdateOptions CorrectionOptions WriteOptions",
}
__all__ = [
    "ACCESS_TABLES",
    "CHARACTERS",
    "CREDITS",
    "DEFAULT_RULES",
    "XP",
    "Amount",
    "Audit",
    "BackdateOptions",
    "Basket",
    "Blank",
    "CampaignApplication",
    "CapView",
    "ChanceView",
    "Change",
    "Chapter",
    "ComparedRow",
    "Comparison",
    "CopiesComparison",
    "CorrectionOptions",
    "Currency",
    "Detail",
    "Dispute",
    "DisputeDetail",
    "DisputedRow",
    "EarningsComparison",
    "EntryDetail",
    "EntryView",
    "Export",
    "ExportFormat",
    "Finding",
    "Forbidden",
    "GameSession",
    "GameView",
    "Happening",
    "ImportOutcome",
    "InputError",
    "ItemView",
    "Ledger",
    "Line",
    "LoadedExport",
    "Log",
    "Look",
    "Method",
    "NotFound",
    "Offers",
    "Operation",
    "Outcome",
    "Parameter",
    "Passage",
    "PastChange",
    "PastChanges",
    "PlayerView",
    "Quote",
    "Recovery",
    "Refusal",
    "Replay",
    "RequestView",
    "Role",
    "Ruleset",
    "SealedBatch",
    "Severity",
    "Sheet",
    "ShippedRules",
    "Statement",
    "Status",
    "StoreError",
    "SubskillChance",
    "Suggestion",
    "Surroundings",
    "TableReading",
    "TableView",
    "Terms",
    "Verification",
    "Viewpoint",
    "Way",
    "WriteOptions",
    "WrittenPages",
    "XpledgerError",
    "change_lines",
    "checked_call",
    "checked_name",
    "counted",
    "in_game_words",
    "in_words",
    "is_url",
    "lines_joined",
    "listed",
    "look_of",
    "may_call",
    "moment",
    "name_key",
    "nearest",
    "news_of",
    "open_on_demand",
    "operation_named",
    "operations",
    "passages_of",
    "price_list",
    "purchases_joined",
    "retry",
    "server_connection",
    "signature_of",
    "span",
    "starts_a_word",
    "subskill_names",
    "suggest",
    "sum_of",
    "typed_number",
    "without_controls",
    "without_password",
]
