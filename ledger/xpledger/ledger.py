"""The one object that opens a campaign and offers each command."""

from xpledger.commands.amending import Amending
from xpledger.commands.baskets import Baskets
from xpledger.commands.comparing import Comparing
from xpledger.commands.corrections import Correcting
from xpledger.commands.disputes import Disputes
from xpledger.commands.downtime import Downtime
from xpledger.commands.exporting import Exporting
from xpledger.commands.front_ends import FrontEnds
from xpledger.commands.history import History
from xpledger.commands.importing import Importing
from xpledger.commands.integrity import Integrity
from xpledger.commands.overview import Overview
from xpledger.commands.quotes import Quotes
from xpledger.commands.recording import Recording
from xpledger.commands.reporting import Reporting
from xpledger.commands.requests import Requests
from xpledger.commands.sessions import Sessions
from xpledger.commands.setup import Setup
from xpledger.commands.sheets import Sheets
from xpledger.commands.statements import Statements
from xpledger.commands.tables import Tables
from xpledger.commands.undo import Undo
from xpledger.commands.worlds import Worlds


class Ledger(
    Setup,
    Sessions,
    Recording,
    Baskets,
    Downtime,
    Requests,
    Tables,
    Worlds,
    Correcting,
    Amending,
    Undo,
    Disputes,
    Comparing,
    Integrity,
    Importing,
    Exporting,
    Reporting,
    FrontEnds,
    Overview,
    Sheets,
    Quotes,
    History,
    Statements,
):
    """An open campaign. Get one from `Ledger.init` or `Ledger.open`, and close it after use.

    Each method is the command of the same name, and one transaction. A write gives an `Outcome`,
    or raises an `XpledgerError` and records nothing.
    """
