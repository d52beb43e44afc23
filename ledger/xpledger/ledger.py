"""The one object that opens a campaign and offers each command."""

from xpledger.api.correcting import Correcting
from xpledger.api.downtime import Downtime
from xpledger.api.judging import Judging
from xpledger.api.reading import Reading
from xpledger.api.recording import Recording
from xpledger.api.sessions import Sessions
from xpledger.api.setup import SettingUp
from xpledger.api.trust import Trust
from xpledger.api.undoing import Undoing
from xpledger.exchange.exporting import Exporting
from xpledger.exchange.importing import Importing
from xpledger.exchange.reporting import Reporting


class Ledger(
    SettingUp,
    Sessions,
    Recording,
    Downtime,
    Correcting,
    Undoing,
    Judging,
    Reading,
    Trust,
    Importing,
    Exporting,
    Reporting,
):
    """An open campaign. Get one from `Ledger.init` or `Ledger.open`, and close it after use.

    Each method is the command of the same name, and one transaction. A write gives an `Outcome`,
    or raises an `XpledgerError` and records nothing.
    """
