"""A campaign in one schema of a PostgreSQL database."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from itertools import count
from typing import Any

import psycopg
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
from psycopg.errors import LockNotAvailable
from psycopg.rows import DictRow, tuple_row
from psycopg.sql import Identifier
from psycopg.types.composite import CompositeInfo, register_composite

from xpledger.errors import StoreError
from xpledger.store.backends import base, postgres_connection
from xpledger.store.backends.access_tables import ACCESS_TABLES
from xpledger.store.backends.base import Database, Location
from xpledger.store.backends.postgres_rights import handing_on, tables_of

_HERE = "relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())"
_EXTRAS = f"""
    SELECT 'trigger ' || tgname FROM pg_trigger JOIN pg_class ON pg_class.oid = tgrelid
    WHERE {_HERE} AND NOT tgisinternal
    UNION ALL
    SELECT 'rule on ' || relname FROM pg_rewrite JOIN pg_class ON pg_class.oid = ev_class
    WHERE {_HERE}
    UNION ALL
    SELECT 'row security on ' || relname FROM pg_class WHERE {_HERE} AND relrowsecurity
"""
# For one transaction each, because a pooler may lend the connection to others between them. The
# keepalives give the campaign's lock to the next writer when a laptop's lid is shut.
_SETTINGS = {
    "tcp_keepalives_idle": 10,
    "tcp_keepalives_interval": 5,
    "tcp_keepalives_count": 4,
    "synchronous_commit": "on",
    "jit": "off",
}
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
        self._settings, self.schema = postgres_connection.parse(url)
        host, port = self._settings.get("host", "this computer"), self._settings.get("port")
        self._server = f"{host}:{port}" if port else host
        Database.__init__(self, url, f'schema "{self.schema}" on {self._server}', new=True)
        self.db_type_names = set()
        self._connect()

    def _connect(self) -> None:
        try:
            self._connection = postgres_connection.connect(self._settings)
        except (psycopg.Error, UnicodeError) as error:
            raise StoreError(
                "unreachable",
                f"Cannot connect to PostgreSQL at {self._server}: {self._cause(error)}.",
                "Nothing was recorded.",
            ) from None
        self.psycopg_python_types = {}

    @classmethod
    def open(cls, location: Location) -> "PostgresDatabase":
        self = cls(str(location))
        try:
            if not self.has_table("campaign"):
                message = f"There is no campaign in {self.label} that this user may read."
                raise base.no_campaign(message, "If you have one, name it with ?schema=.")
            self._new = False
            with self.atomic():
                self._check_tables(_EXTRAS)
        except BaseException:
            self.close()
            raise
        return self

    @classmethod
    @contextmanager
    def create(
        cls, location: Location, *, private: bool, replacing: bool
    ) -> Iterator["PostgresDatabase"]:
        with closing(cls(str(location))) as self, self.atomic(write=True):
            if not self._has_schema(self.schema):
                self.rows(f'CREATE SCHEMA "{self.schema}"')
            taken = replacing and any(map(self.has_table, ("campaign", "stored_events")))
            if not taken and self.rows(f"SELECT 1 FROM pg_class WHERE {_HERE} LIMIT 1"):
                raise StoreError(
                    "exists",
                    f"The {self.label} is in use, and a campaign is never written over one.",
                    "Name another with ?schema=NAME.",
                )
            if not self.has_table("access_secrets"):
                self._run(";".join(ACCESS_TABLES))
            with self._displacing() if taken else nullcontext():
                yield self

    @contextmanager
    def _displacing(self) -> Iterator[None]:
        """The tables move and the schema stays, so its grants and open connections still work.

        The logins stay too.
        """
        endings = (f"_before_recovery{f'_{n}' * (n > 1)}" for n in count(1))
        names = (self.schema[: 63 - len(ending)] + ending for ending in endings)
        kept = next(name for name in names if not self._has_schema(name))
        refusal = StoreError("refused", "Only the campaign's owner can put a backup in its place.")
        with self.keeping_rights(refusal):
            self.hold_readers()
            self.rows(f'CREATE SCHEMA "{kept}"')
            tables = f"SELECT oid::regclass::text FROM pg_class WHERE {_HERE} AND relkind IN "
            for (table,) in self.rows(f"{tables} ('r', 'v', 'm') AND relname !~ '^access_'"):
                self._run(f'ALTER TABLE {table} SET SCHEMA "{kept}"')
            # The library's recorder writes through a type of its own, in the campaign's schema.
            self.rows(
                f'CREATE TYPE "{kept}".stored_event_text AS '
                "(originator_id text, originator_version bigint, topic text, state bytea)"
            )
            self.displaced = kept
            yield

    def recorder(self, table: str) -> PostgresAggregateRecorder:
        return PostgresAggregateRecorder(self, events_table_name=table)

    def create_event_tables(self, *tables: str) -> None:
        for table in tables:
            self.recorder(table).create_table()

    def register_type_adapters(self) -> None:
        """Left to `get_connection`: only a writer needs them, and the library quotes no name."""

    @contextmanager
    def get_connection(self) -> Iterator[psycopg.Connection[DictRow]]:
        """What the library's recorder calls."""
        with self.atomic():
            for name in self.db_type_names - self.psycopg_python_types.keys():
                if self._writing:
                    self._register(name)
            yield self._connection

    def _register(self, name: str) -> None:
        if not (info := CompositeInfo.fetch(self._connection, Identifier(self.schema, name))):
            raise base.damaged(f"its type {name} is missing")
        register_composite(info, self._connection)
        self.psycopg_python_types[name] = info.python_type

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

    def _has_schema(self, name: str) -> bool:
        return bool(self.rows("SELECT 1 FROM pg_namespace WHERE nspname = ?", name))

    def keep_at_hand(self, streams: int) -> None:
        """The cache is the server's."""

    def hold_readers(self) -> None:
        """Waits for the lock in short attempts.

        New readers queue behind a request for this lock, and the reader that we wait for may be
        waiting for one of them. One long wait could thus never end.
        """

        def lock() -> None:
            with self._connection.transaction():
                self._run("SET LOCAL lock_timeout = 100; LOCK campaign IN ACCESS EXCLUSIVE MODE")
                self._run(f"SET LOCAL lock_timeout = {_longest_wait()}")

        if self.has_table("campaign"):
            _patiently(lock, pause=0.1)
        # What follows sorts and indexes whole tables, each in one statement.
        self._connection.allowance = 30

    @contextmanager
    def keeping_rights(self, not_owner: StoreError) -> Iterator[None]:
        before = tables_of(self)
        if "campaign" in before and not before["campaign"].ours:
            message = f"PostgreSQL refused. {not_owner.message}"
            owner = f"The owner is the role {before['campaign'].owner}. Nothing was recorded."
            raise StoreError(not_owner.code, message, owner, *not_owner.suggestions)
        yield
        for statement in handing_on(before, tables_of(self)):
            self._run(statement)

    def is_intact(self) -> bool:
        """The server's pages are its administrator's to check: we have no right to read them."""
        return True

    def close(self) -> None:
        with suppress(AttributeError):  # The library closes even what was never connected.
            Database.close(self)
            self._connection.close()

    def _rows(self, sql: str, values: Sequence[object]) -> list[Any]:
        cursor = self._connection.cursor(row_factory=tuple_row, binary=True)
        cursor.execute(sql.replace("?", "%s").encode(), values or None)
        return cursor.fetchall() if cursor.description else []

    def _run(self, statements: str) -> None:
        self._connection.execute(statements.encode(), prepare=False)

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[None]:
        committing = False
        try:
            try:
                _patiently(lambda: self._begin(write))
                yield
                committing = write
                self._connection.commit()
            except BaseException:
                with suppress(psycopg.Error):
                    self._connection.rollback()
                raise
        except psycopg.Error as error:
            # The schema may have been made again, and its type with it.
            self.psycopg_python_types = {}
            raise self._explanation(error, committing) from None

    def _begin(self, write: bool) -> None:
        """The one thing that is ever tried again: a connection may have died while it was idle."""
        self._connection.allowance = 1
        try:
            try:
                self._run(self._beginning(write))
            except psycopg.OperationalError:
                if not self._connection.broken:
                    raise
                self._connect()
                self._run(self._beginning(write))
        except LockNotAvailable:
            self._connection.rollback()
            raise

    def _beginning(self, write: bool) -> str:
        settings = _SETTINGS | {"search_path": f'"{self.schema}"', "lock_timeout": _longest_wait()}
        # Each of a writer's statements sees all that the writer before it saved.
        level = "READ COMMITTED" if write else "REPEATABLE READ READ ONLY"
        statements = [f"BEGIN ISOLATION LEVEL {level}"]
        statements += (f"SET LOCAL {name} = {value}" for name, value in settings.items())
        if write:
            key = f"hashtext('xpledger'), hashtext('{self.schema}')"
            statements.append(f"SELECT pg_advisory_xact_lock({key})")
        elif not self._new:
            # LOCK comes before a transaction's snapshot is taken: see `hold_readers`.
            statements.append("LOCK campaign IN ACCESS SHARE MODE")
        return "; ".join(statements)

    def _explanation(self, error: psycopg.Error, committing: bool) -> StoreError:
        cause = self._cause(error)
        if isinstance(error, LockNotAvailable):
            return base.busy()
        if isinstance(error, _DAMAGE):
            return base.damaged(cause)
        if not self._connection.closed:
            return StoreError("refused", f"PostgreSQL refused: {cause}.", "Nothing was recorded.")
        if committing:
            return base.unconfirmed(f"PostgreSQL stopped answering during the commit: {cause}.")
        return StoreError(
            "unreachable", f"PostgreSQL stopped answering: {cause}.", "Nothing was recorded."
        )

    def _cause(self, error: Exception) -> str:
        """The first line, less the address that libpq repeats."""
        cause = str(error).strip().partition("\n")[0].rpartition(" failed: ")[2]
        cause = cause.removeprefix("FATAL:").strip(" .")
        password = self._settings.get("password")
        return cause.replace(password, "***") if password else cause


def _longest_wait() -> int:
    """The longest wait for a lock, in milliseconds. Any longer, the server would seem frozen."""
    return round(min(base.PATIENCE, postgres_connection.SILENCE / 2) * 1000)


def _patiently(lock: Callable[[], None], pause: float = 0) -> None:
    deadline = time.monotonic() + base.PATIENCE
    while True:
        try:
            return lock()
        except LockNotAvailable:
            if time.monotonic() > deadline:
                raise
        time.sleep(pause)
