"""Where credentials are kept: never in a campaign's file, its chain, a backup or an export."""

import sqlite3
from abc import ABC, abstractmethod
from threading import Lock
from typing import Any

from platformdirs import user_data_path

from xpledger import StoreError, is_url, server_connection

Row = tuple[Any, ...]

_TABLES = (
    """CREATE TABLE IF NOT EXISTS access_settings (campaign text NOT NULL, name text NOT NULL,
        value text NOT NULL, PRIMARY KEY (campaign, name))""",
    """CREATE TABLE IF NOT EXISTS access_people (campaign text NOT NULL, name_key text NOT NULL,
        name text NOT NULL, role text NOT NULL, PRIMARY KEY (campaign, name_key))""",
    """CREATE TABLE IF NOT EXISTS access_secrets (digest text PRIMARY KEY, campaign text NOT NULL,
        name_key text NOT NULL, kind text NOT NULL, launch integer NOT NULL, expires bigint,
        FOREIGN KEY (campaign, name_key) REFERENCES access_people ON DELETE CASCADE)""",
)


class Database(ABC):
    """One connection, which threads take turns at. Each statement is a transaction."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._connection: Any = None

    def rows(self, sql: str, *values: object) -> list[Row]:
        with self._lock:
            try:
                self._connection = self._connection or self._connect()
                return self._run(sql, values)
            except self._errors() as error:
                self.close()  # So that the next statement starts afresh.
                problem = f"The logins cannot be read or written: {error}".partition("\n")[0]
                raise StoreError("no-logins", f"{problem}.") from error

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    @abstractmethod
    def _connect(self) -> Any: ...

    @abstractmethod
    def _run(self, sql: str, values: Row) -> list[Row]: ...

    @abstractmethod
    def _errors(self) -> tuple[type[Exception], ...]: ...


class OwnFile(Database):
    """For campaigns in files: one database that only this user of the computer can read."""

    def _connect(self) -> sqlite3.Connection:
        folder = user_data_path("xpledger", appauthor=False)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = folder / "access.db"
        path.touch(mode=0o600)
        connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        for statement in ("PRAGMA foreign_keys = ON", *_TABLES):
            connection.execute(statement)
        return connection

    def _run(self, sql: str, values: Row) -> list[Row]:
        return list(self._connection.execute(sql, values))

    def _errors(self) -> tuple[type[Exception], ...]:
        return (sqlite3.Error, OSError)


class BesideCampaign(Database):
    """On PostgreSQL: tables in the campaign's schema, which all of its servers share."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self._url = url

    def _connect(self) -> Any:
        self._connection = connection = server_connection(self._url)
        # Asking first lets a role that may not create tables use those that are there.
        if not self._run("SELECT to_regclass('access_secrets')", ())[0][0]:
            with connection.transaction():
                # Two servers that start together would both try to make them.
                connection.execute("SELECT pg_advisory_xact_lock(hashtext('xpledger access'))")
                for statement in _TABLES:
                    connection.execute(statement)
        return connection

    def _run(self, sql: str, values: Row) -> list[Row]:
        cursor = self._connection.execute(sql.replace("?", "%s"), values)
        return [tuple(row.values()) for row in cursor] if cursor.description else []

    def _errors(self) -> tuple[type[Exception], ...]:
        import psycopg

        return (psycopg.Error,)


def database_for(location: str) -> Database:
    return BesideCampaign(location) if is_url(location) else OwnFile()
