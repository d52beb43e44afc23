"""A campaign in one schema of a PostgreSQL database."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import unquote

import psycopg
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row, tuple_row

from xpledger.errors import StoreError
from xpledger.store.backends import base
from xpledger.store.backends.base import Database, Location

DEFAULT_SCHEMA = "xpledger"
_EXTRAS = """
    SELECT 'trigger ' || tgname FROM pg_trigger JOIN pg_class ON pg_class.oid = tgrelid
    WHERE relnamespace = current_schema()::regnamespace AND NOT tgisinternal
    UNION ALL
    SELECT 'rule on ' || relname FROM pg_rewrite JOIN pg_class ON pg_class.oid = ev_class
    WHERE relnamespace = current_schema()::regnamespace
    UNION ALL
    SELECT 'row security on ' || relname FROM pg_class
    WHERE relnamespace = current_schema()::regnamespace AND relrowsecurity
"""
# Each end notices within about half a minute that the other has gone, as when a laptop's lid is
# shut: we stop waiting, and the server gives the campaign's lock to the next writer.
_DEFAULTS = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 4,
    "tcp_user_timeout": 30_000,
    "fallback_application_name": "xpledger",
}
_SESSION = """
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4;
    SET synchronous_commit = on; SET jit = off
"""
_DAMAGE = (
    psycopg.IntegrityError,
    psycopg.errors.UndefinedTable,
    psycopg.errors.UndefinedColumn,
    psycopg.errors.UndefinedFunction,
    psycopg.errors.BadCopyFileFormat,
)


class PostgresDatabase(Database, PostgresDatastore):
    """One plain connection in place of the library's pool, which hides why a connection failed.

    The recorder retries on the library's own errors. It never sees one, because ours are raised
    first: so nothing is ever sent twice.
    """

    blob = "bytea"
    clustered = ""
    byte_order = 'COLLATE "C"'
    originator_id_type = "text"

    def __init__(self, url: str) -> None:
        self._settings, self.schema = _parse(url)
        host, port = self._settings.get("host", "this computer"), self._settings.get("port")
        self._server = f"{host}:{port}" if port else host
        Database.__init__(self, url, f'schema "{self.schema}" on {self._server}')
        self._reading = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        self.db_type_names = set()
        self._connect()

    def _connect(self) -> None:
        try:
            self._connection = psycopg.connect(
                **{**_DEFAULTS, **self._settings},
                autocommit=True,
                client_encoding="utf8",
                row_factory=dict_row,
            )
            self._connection.execute(
                f'{_SESSION}; SET search_path = "{self.schema}"; '
                f"SET lock_timeout = {base.PATIENCE * 1000:.0f}".encode()
            )
        except (psycopg.Error, UnicodeError) as error:
            raise StoreError(
                "unreachable",
                f"Cannot connect to PostgreSQL at {self._server}: {self._cause(error)}.",
                "Nothing was recorded.",
            ) from None
        self.psycopg_type_adapters = {}
        self.psycopg_python_types = {}
        self.register_type_adapters()

    @classmethod
    def open(cls, location: Location) -> "PostgresDatabase":
        self = cls(str(location))
        try:
            with self.atomic():
                if not self.has_table("campaign"):
                    raise StoreError(
                        "no-campaign",
                        f"There is no campaign in {self.label} that this user may read.",
                        "Start one with `xpledger init NAME`, or name another ?schema=.",
                    )
                self.refuse_extras([row[0] for row in self.rows(_EXTRAS)])
                self.check_columns()
        except BaseException:
            self.close()
            raise
        # LOCK comes before a transaction's snapshot is taken: see `hold_readers`.
        self._reading += "; LOCK campaign IN ACCESS SHARE MODE"
        return self

    @classmethod
    @contextmanager
    def create(cls, location: Location) -> Iterator["PostgresDatabase"]:
        self = cls(str(location))
        try:
            with self.atomic(write=True):
                if not self.rows("SELECT 1 FROM pg_namespace WHERE nspname = ?", self.schema):
                    self.rows(f'CREATE SCHEMA "{self.schema}"')
                held = "SELECT 1 FROM pg_class WHERE relnamespace = ?::regnamespace LIMIT 1"
                if self.rows(held, self.schema):
                    raise StoreError(
                        "exists",
                        f"The {self.label} is in use, and a campaign is never written over one.",
                        "Name another with ?schema=NAME.",
                    )
                yield self
        finally:
            self.close()

    def recorder(self, table: str) -> PostgresAggregateRecorder:
        return PostgresAggregateRecorder(self, events_table_name=table)

    def create_event_tables(self, *tables: str) -> None:
        for table in tables:
            self.recorder(table).create_table()

    @contextmanager
    def get_connection(self) -> Iterator[psycopg.Connection[DictRow]]:
        """What the library's recorder calls."""
        with self.atomic():
            yield self._connection

    @contextmanager
    def transaction(self, *, commit: bool = False) -> Iterator[psycopg.Cursor[DictRow]]:
        """The recorder tries to create its type for each table, and passes over the failure."""
        self.rows("SAVEPOINT creating")
        yield self._connection.cursor()
        if self._connection.info.transaction_status == psycopg.pq.TransactionStatus.INERROR:
            self.rows("ROLLBACK TO creating")

    def insert(self, table: str, width: int, rows: Iterable[Sequence[object]]) -> None:
        with self._connection.cursor().copy(f"COPY {table} FROM STDIN".encode()) as copy:
            for row in rows:
                copy.write_row(row)

    def has_table(self, table: str) -> bool:
        return self.rows("SELECT to_regclass(?) IS NULL", table) == [(False,)]

    def hold_readers(self) -> None:
        """To an older snapshot, a table that was made again would look empty."""
        self.rows("LOCK campaign IN ACCESS EXCLUSIVE MODE")

    def is_intact(self) -> bool:
        """The server's pages are its administrator's to check: we have no right to read them."""
        return True

    def close(self) -> None:
        with suppress(AttributeError):
            self._connection.close()

    def _rows(self, sql: str, values: Sequence[object]) -> list[Any]:
        cursor = self._connection.cursor(row_factory=tuple_row, binary=True)
        cursor.execute(sql.replace("?", "%s").encode(), values or None)
        return cursor.fetchall() if cursor.description else []

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[None]:
        committing = False
        try:
            try:
                # Each of a writer's statements sees all that the writer before it saved.
                self._begin("BEGIN ISOLATION LEVEL READ COMMITTED" if write else self._reading)
                if write:
                    lock = "SELECT pg_advisory_xact_lock(hashtext('xpledger'), hashtext(?))"
                    self._rows(lock, [self.schema])
                yield
                committing = write
                self._connection.commit()
            except BaseException:
                with suppress(psycopg.Error):
                    self._connection.rollback()
                raise
        except psycopg.Error as error:
            raise self._explanation(error, committing) from None

    def _begin(self, statement: str) -> None:
        """The one thing that is ever tried again: a connection may have died while it was idle."""
        try:
            self._connection.execute(statement.encode(), prepare=False)
        except psycopg.OperationalError:
            if not self._connection.broken:
                raise
            self._connect()
            self._connection.execute(statement.encode(), prepare=False)

    def _explanation(self, error: psycopg.Error, committing: bool) -> StoreError:
        cause = self._cause(error)
        if isinstance(error, psycopg.errors.LockNotAvailable):
            return base.busy()
        if isinstance(error, _DAMAGE):
            return base.damaged(cause)
        if not self._connection.closed:
            return StoreError("refused", f"PostgreSQL refused: {cause}.", "Nothing was recorded.")
        if committing:
            return StoreError(
                "unconfirmed",
                f"PostgreSQL stopped answering as the batch was being saved: {cause}.",
                "It was saved whole or not at all. Before you type it again, look for it with: "
                "xpledger log --all --limit 5",
            )
        return StoreError(
            "unreachable", f"PostgreSQL stopped answering: {cause}.", "Nothing was recorded."
        )

    def _cause(self, error: Exception) -> str:
        """The first line, less the address that libpq repeats."""
        cause = str(error).strip().partition("\n")[0].rpartition(" failed: ")[2]
        cause = cause.removeprefix("FATAL:").strip(" .")
        password = self._settings.get("password")
        return cause.replace(password, "***") if password else cause


def _parse(url: str) -> tuple[dict[str, Any], str]:
    """libpq's settings and our schema. An error never quotes the URL, for its password's sake."""
    address, _, query = url.partition("?")
    options = [option for option in query.split("&") if option]
    schemas = [unquote(o.partition("=")[2]) for o in options if o.startswith("schema=")]
    others = "&".join(option for option in options if not option.startswith("schema="))
    try:
        settings: dict[str, Any] = dict(conninfo_to_dict(f"{address}?{others}".rstrip("?")))
    except (psycopg.Error, UnicodeError):
        settings = {}
    # An unescaped @, / or ? in a password spills part of it into the host, port or database.
    spilled = "@" in f"{settings.get('host')}{settings.get('dbname')}"
    if not settings or spilled or not re.fullmatch(r"[0-9,]*", settings.get("port", "")):
        raise StoreError(
            "bad-url",
            "The PostgreSQL URL cannot be read.",
            "Percent-encode any @ : / ? or % in a password, and write it like "
            "postgresql://referee@localhost:5432/club?schema=volturnus",
        )
    settings.pop("client_encoding", None)
    schema = schemas[-1] if schemas else DEFAULT_SCHEMA
    if not re.fullmatch(r"[a-z_][a-z0-9_]{0,62}", schema):
        raise StoreError(
            "bad-url",
            "A schema's name is up to 63 small letters, digits and underscores, "
            "and does not start with a digit.",
        )
    return settings, schema
