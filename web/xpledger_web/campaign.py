"""The campaign that is being served, and all that its requests share."""

from collections.abc import Callable
from typing import Any, TypeVar

from xpledger import InputError, Recovery, is_url
from xpledger_web.access.credentials import Credentials, new_secret
from xpledger_web.access.rates import FAILED_LOGINS, PLAYER_WRITES, Rate
from xpledger_web.calls import Upload
from xpledger_web.jobs import Job, Jobs
from xpledger_web.pool import Pool
from xpledger_web.turns import Turns

T = TypeVar("T")

_MOST_REMEMBERED, _MOST_UPLOADS = 200, 3
#: How many characters a page shows.
PARTY_PAGE = 12


class Campaign:
    def __init__(self, location: str, *, is_demo: bool = False) -> None:
        self.location, self.is_demo = location, is_demo
        self.pool = Pool(location)
        with self.pool.borrowed() as ledger:
            self.credentials = Credentials(location, ledger)
            #: Whoever runs the server, by the name that their commands are recorded under.
            self.host = ledger.author()
        self.jobs = Jobs(location)
        #: None on PostgreSQL, where a page spends much of its time waiting for the database.
        self.turns = None if is_url(location) else Turns()
        self.failed_logins = Rate(FAILED_LOGINS, "failed logins")
        self.player_writes = Rate(PLAYER_WRITES, "requests")
        #: Spreadsheets and backups that wait for a referee to confirm them.
        self._uploads: dict[str, Upload] = {}
        #: What came of each backup that was confirmed.
        self.recovered: dict[str, Recovery] = {}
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

    def keep_upload(self, file: Upload) -> str:
        """Gives a token for it."""
        for old in list(self._uploads)[: 1 - _MOST_UPLOADS]:
            self._uploads.pop(old, None)
        self._uploads[token := new_secret()] = file
        return token

    def upload(self, token: str) -> Upload:
        if not (file := self._uploads.get(token)):
            raise InputError("usage", "That upload is no longer here. Choose the file again.")
        return file

    def close(self) -> None:
        self.jobs.close()
        self.pool.close()
        self.credentials.close()
