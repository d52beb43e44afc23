"""The campaign that is being served, and all that its requests share."""

from xpledger import Ledger, Status
from xpledger_web.access.credentials import Credentials
from xpledger_web.access.rates import FAILED_LOGINS, PLAYER_WRITES, Rate
from xpledger_web.calls import Upload
from xpledger_web.jobs import Job, Jobs
from xpledger_web.pool import Pool

#: How many characters a page shows.
PARTY_PAGE = 18


class Campaign:
    def __init__(self, location: str, *, is_demo: bool = False) -> None:
        self.is_demo = is_demo
        self.pool = Pool(location)
        with self.pool.borrowed() as ledger:
            self.credentials = Credentials(location, ledger)
            #: Whoever runs the server, by the name that their commands are recorded under.
            self.host = ledger.author()
        self.jobs = Jobs(location)
        self.failed_logins = Rate(FAILED_LOGINS, "failed logins")
        self.player_writes = Rate(PLAYER_WRITES, "requests")
        #: Spreadsheets that wait for a referee to confirm their import.
        self.uploads: dict[str, Upload] = {}
        self.last_audit: Job | None = None
        self._overview: tuple[str, Status] | None = None

    def overview(self, ledger: Ledger, receipt: str) -> Status:
        """It is read once for each write, however many pages are open."""
        known = self._overview
        if not known or known[0] != receipt:
            self._overview = known = (receipt, ledger.status(limit=PARTY_PAGE))
        return known[1]

    def close(self) -> None:
        self.jobs.close()
        self.pool.close()
        self.credentials.close()
