"""Which database an address leads to. Each is imported only when it is needed."""

import os

from xpledger.errors import StoreError
from xpledger.store.backends.address import is_url
from xpledger.store.backends.base import Database, Location, bad_url


def database_class(location: Location) -> type[Database]:
    if not is_url(location):
        from xpledger.store.backends.sqlite import SQLiteDatabase

        return SQLiteDatabase
    if not os.fspath(location).startswith(("postgresql://", "postgres://")):
        raise bad_url()
    try:
        from xpledger.store.backends.postgres import PostgresDatabase
    except ImportError as error:
        raise StoreError(
            "no-postgres",
            "This copy of xpledger was installed without PostgreSQL support.",
            'Install it again with the extra: pip install ".[postgres]"',
        ) from error
    return PostgresDatabase
