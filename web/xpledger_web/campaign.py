"""The campaign that is being served, and all that its requests share."""

from collections.abc import Callable
from typing import Any, TypeVar

from xpledger_web.access.credentials import Credentials
from xpledger_web.access.rates import FAILED_LOGINS, PLAYER_WRITES, Rate
from xpledger_web.calls import Upload
from xpledger_web.jobs import Job, Jobs
from xpledger_web.pool import Pool

T = TypeVar("T")

_MOST_REMEMBERED = 200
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
        self._reads: tuple[str, dict[object, Any]] = ("", {})

    def remembered(self, receipt: str, question: object, read: Callable[[], T]) -> T:
        """A read gives the same until something is recorded, however many pages ask for it."""
        known_at, answers = self._reads
        if known_at != receipt or len(answers) > _MOST_REMEMBERED:
            _, answers = self._reads = (receipt, {})
        if question not in answers:
            answers[question] = read()
        answer: T = answers[question]
        return answer

    def close(self) -> None:
        self.jobs.close()
        self.pool.close()
        self.credentials.close()
