"""From a URL to a connection that never waits for ever."""

import os
import re
import time
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import unquote

import psycopg
from psycopg import waiting
from psycopg.abc import PQGen
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row

from xpledger.errors import StoreError
from xpledger.store.backends.base import bad_url

T = TypeVar("T")

DEFAULT_SCHEMA = "xpledger"
#: A server that says nothing for this many seconds is taken to be frozen.
SILENCE = 20.0
# We notice within about half a minute that the server has gone, as it does when we have.
_DEFAULTS = {
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 4,
    "tcp_user_timeout": 30_000,
    "fallback_application_name": "xpledger",
}


class Connection(psycopg.Connection[DictRow]):
    """libpq has no limit on waiting for a server whose computer still answers."""

    #: How many times `SILENCE` the statements in hand may take.
    allowance = 1

    def wait(self, gen: PQGen[T], interval: float = 0.1, timeout: float | None = None) -> T:
        """psycopg waits for every answer here. One that is given up leaves the connection lost."""
        try:
            return waiting.wait(self._timed(gen), self.pgconn.socket, interval=interval)
        except TimeoutError as error:
            self.pgconn.finish()
            raise psycopg.OperationalError(str(error)) from None
        except (KeyboardInterrupt, SystemExit):
            with suppress(psycopg.Error):
                self.cancel_safe(timeout=1)
            self.pgconn.finish()
            raise

    def _timed(self, gen: PQGen[T]) -> PQGen[T]:
        limit, heard = SILENCE * self.allowance, time.monotonic()
        try:
            wanted = next(gen)
            while True:
                if ready := (yield wanted):
                    heard = time.monotonic()
                elif time.monotonic() - heard > limit:
                    raise TimeoutError(f"it has said nothing for {limit:.0f} seconds")
                wanted = gen.send(ready)
        except StopIteration as done:
            result: T = done.value
            return result


def connect(settings: dict[str, Any]) -> Connection:
    timeout = {"connect_timeout": os.environ.get("PGCONNECT_TIMEOUT") or 5}
    given: dict[str, Any] = _DEFAULTS | timeout | settings | {"client_encoding": "utf8"}
    connection = Connection.connect(**given, autocommit=True, row_factory=dict_row)
    # A pooler makes up a process number. It may give each transaction to another process, which
    # would not know the statements that we had prepared.
    (answer,) = connection.execute("SELECT pg_backend_pid() AS pid", prepare=False)
    if answer["pid"] != connection.info.backend_pid:
        connection.prepare_threshold = None
    return connection


def parse(url: str) -> tuple[dict[str, Any], str]:
    """libpq's settings and our schema."""
    address, _, query = url.partition("?")
    options = [option for option in query.split("&") if option]
    schemas = [unquote(o.partition("=")[2]) for o in options if o.startswith("schema=")]
    others = "&".join(option for option in options if not option.startswith("schema="))
    try:
        settings: dict[str, Any] = dict(conninfo_to_dict(f"{address}?{others}".rstrip("?")))
    except (psycopg.Error, UnicodeError):
        settings = {}
    # An unescaped @, / or ? in a password spills part of it into the host, port or database, and
    # a slip among the options spills it into another. The server would say it back.
    shown = " ".join(value for name, value in settings.items() if "password" not in name)
    spilled = "@" in f"{settings.get('host')}{settings.get('dbname')}" or "password=" in shown
    if not settings or spilled or not re.fullmatch(r"[0-9,]*", settings.get("port", "")):
        raise bad_url()
    schema = schemas[-1] if schemas else DEFAULT_SCHEMA
    if not re.fullmatch(r"(?!pg_)[a-z_][a-z0-9_]{0,62}", schema):
        raise StoreError(
            "bad-url",
            "A schema's name is up to 63 small letters, digits and underscores, "
            "and does not start with a digit or with pg_.",
        )
    return settings, schema
