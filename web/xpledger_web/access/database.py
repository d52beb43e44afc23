"""Where credentials are kept: never in a campaign's file, its chain, a backup or an export."""

import re
import sqlite3
from abc import ABC, abstractmethod
from threading import Lock
from typing import Any

from xpledger import ACCESS_TABLES, StoreError, is_url, server_connection
from xpledger_web.folders import data_folder

Row = tuple[Any, ...]

#: The first that has RETURNING.
_OLDEST_SQLITE = (3, 35)


class Database(ABC):
    """One connection, which threads take turns at. Each statement is a transaction."""

    def __init__(self, *errors: type[Exception]) -> None:
        self._lock, self._errors = Lock(), errors
        self._connection: Any = None
        self._hint = ""

    def rows(self, sql: str, *values: object) -> list[Row]:
        with self._lock:
            try:
                self._connection = self._connection or self._connect()
                return self._run(sql, values)
            except self._errors as error:
                self.close()  # So that the next statement starts afresh.
                problem = f"The logins cannot be read or written: {error}".partition("\n")[0]
                raise StoreError("no-logins", f"{problem}.", self._hint) from error

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    @abstractmethod
    def _connect(self) -> Any: ...

    @abstractmethod
    def _run(self, sql: str, values: Row) -> list[Row]: ...


class OwnFile(Database):
    """For campaigns in files: one database that only this user of the computer can read."""

    def _connect(self) -> sqlite3.Connection:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            problem = f"Logins need SQLite 3.35, and this Python has {sqlite3.sqlite_version}."
            raise StoreError("no-logins", problem, "Install a newer Python, or the application.")
        path = data_folder() / "access.db"
        path.touch(mode=0o600)
        connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        self._hint = f"They are in {path}. If it is damaged, remove it and invite everyone again."
        for statement in ("PRAGMA foreign_keys = ON", *ACCESS_TABLES):
            connection.execute(statement)
        return connection

    def _run(self, sql: str, values: Row) -> list[Row]:
        return list(self._connection.execute(sql, values))


class BesideCampaign(Database):
    """On PostgreSQL: tables in the campaign's schema, which all of its servers share."""

    def __init__(self, url: str) -> None:
        import psycopg

        super().__init__(psycopg.Error)
        self._url, self._schema = url, ""

    def _connect(self) -> Any:
        connection, self._schema = server_connection(self._url)
        self._connection = connection
        # A campaign from 0.2 may lack them. Asking first suits a role that may not create tables.
        if not self._execute("SELECT to_regclass('access_secrets')", ())[0][0]:
            with connection.transaction():
                # Two servers that start together would both try to make them.
                connection.execute("SELECT pg_advisory_xact_lock(hashtext('xpledger access'))")
                for statement in ACCESS_TABLES:
                    self._execute(statement, ())
        return connection

    def _run(self, sql: str, values: Row) -> list[Row]:
        try:
            return self._execute(sql, values)
        except self._errors:
            if not self._connection.broken:
                raise
        self._connect()  # The connection was dropped while it was idle.
        return self._execute(sql, values)

    def _execute(self, sql: str, values: Row) -> list[Row]:
        """Each table is named with its schema, because a pooler keeps no setting of a session."""
        sql = re.sub(r"\baccess_\w+", rf'"{self._schema}".\g<0>', sql).replace("?", "%s")
        cursor = self._connection.execute(sql, values)
        return [tuple(row.values()) for row in cursor] if cursor.description else []


def database_for(location: str) -> Database:
    return BesideCampaign(location) if is_url(location) else OwnFile(sqlite3.Error, OSError)
