"""The campaign that is being served, and all that its requests share."""

from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from xpledger import StoreError, is_url
from xpledger_web.access.credentials import Credentials
from xpledger_web.access.rates import FAILED_LOGINS, JOINS, PLAYER_WRITES, Rate
from xpledger_web.backups.automatic import AutomaticBackups
from xpledger_web.backups.files import Backup
from xpledger_web.backups.later_states import LaterStates
from xpledger_web.folders import lock_file, locked
from xpledger_web.jobs import Job, Jobs
from xpledger_web.notices import sending
from xpledger_web.notices.setup import NoticeSetup
from xpledger_web.pool import Pool
from xpledger_web.repeating import Repeating
from xpledger_web.turns import Turns
from xpledger_web.uploads import Uploads

T = TypeVar("T")

_MOST_REMEMBERED = 200
#: How many characters a page shows.
PARTY_PAGE = 12
#: The seconds between two looks at the campaign and its backups.
WATCH = 5.0


class Upkeep(NamedTuple):
    """What a referee is told on the Table, though it is no entry."""

    last_backup: Backup | None
    backup_problem: str
    later_state: Backup | None
    newcomers: int
    notices_problem: str


class Campaign(ExitStack):
    """With a folder for `backups`, it is backed up until it is closed, and once more then."""

    def __init__(self, location: str, backups: Path | None, *, is_demo: bool = False) -> None:
        super().__init__()
        self.location, self.is_demo = location, is_demo
        self.pool = self.enter_context(closing(Pool(location)))
        with self.pool.borrowed() as ledger:
            self.credentials = self.enter_context(closing(Credentials(location, ledger)))
            #: Whoever runs the server, by the name that their commands are recorded under.
            self.host = ledger.author()
            needs_upgrade = ledger.needs_upgrade()
        if not is_url(location):  # So that the application does not take the file away.
            self.enter_context(locked(lock_file(Path(location).resolve()), "DEFERRED", 1))
        #: None on PostgreSQL, where a page spends much of its time waiting for the database.
        self.turns = None if is_url(location) else Turns()
        self.failed_logins = Rate(FAILED_LOGINS, "failed logins")
        self.joins = Rate(JOINS, "requests to join")
        self.player_writes = Rate(PLAYER_WRITES, "requests")
        #: Apart, so that no player's file can push out one that a referee is importing.
        self.uploads, self.compared_files = Uploads(), Uploads(most=10)
        self.last_audit: Job | None = None
        self._reads: tuple[str, dict[object, Any]] = ("", {})

        self.notices = NoticeSetup(self.credentials)
        sender = sending.Sender(self.pool, self.credentials)
        self.callback(sender.close)
        self.callback(Repeating(sender.send_round, sending.PAUSE).stop, sending.LEASE)

        # These close before the notices, so that the last backup waits for no webhook.
        self.backups: AutomaticBackups | None = None
        self.later_states: LaterStates | None = None
        if backups:
            self.backups = AutomaticBackups(backups, self.pool, self.credentials)
            self.later_states = LaterStates(backups, self.pool, self.credentials)
            if needs_upgrade:
                self.backups.back_up()
            self.callback(self.backups.back_up)
            self.callback(Repeating(self.backups.back_up_if_due, WATCH).stop)
            self.callback(Repeating(self.later_states.look, WATCH).stop)
        self.jobs = self.enter_context(closing(Jobs(location, self.pool.campaign_id)))

    def is_replaced(self) -> bool:
        """Whether another campaign has been put in its place."""
        try:
            with self.pool.borrowed() as ledger:
                ledger.campaign_id()
        except StoreError as error:
            return error.code == "replaced"
        return False

    def later_state(self) -> Backup | None:
        """A backup with entries from another computer. Nothing is recorded while there is one."""
        with suppress(StoreError):  # The campaign cannot be read, which is said elsewhere.
            return self.later_states.offer() if self.later_states else None
        return None

    def upkeep(self) -> Upkeep:
        return Upkeep(
            self.backups.last if self.backups else None,
            self.backups.problem if self.backups else "",
            self.later_state(),
            len(self.credentials.newcomers()),
            self.notices.problem(),
        )

    def remembered(self, receipt: str, question: object, read: Callable[[], T]) -> T:
        """A read gives the same until something is recorded, however many pages ask for it."""
        known_at, answers = self._reads
        if known_at != receipt or len(answers) > _MOST_REMEMBERED:
            _, answers = self._reads = (receipt, {})
        if question not in answers:
            answers[question] = read()
        answer: T = answers[question]
        return answer
