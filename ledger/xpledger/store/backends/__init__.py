"""The two databases, and the choice between them."""

import os
import re

from xpledger.errors import StoreError
from xpledger.store.backends.base import Database, Location


def is_url(location: Location) -> bool:
    """A near miss counts too, so that its password is never taken for part of a file name."""
    return bool(re.match(r"(?i)\s*(jdbc:)?postgres[\w+]*:[/\\]", os.fspath(location)))


def without_password(text: str) -> str:
    """An address, or a message that quotes one, with its password left out."""
    text = re.sub(r"(?i)(password\s*=\s*)('[^']*'|[^&\s]*)", r"\1***", text)
    return re.sub(r"(?s)(\w:/+[^:/\s]*):.*@", r"\1@", text)


def database_class(location: Location) -> type[Database]:
    if not is_url(location):
        from xpledger.store.backends.sqlite import SQLiteDatabase

        return SQLiteDatabase
    try:
        from xpledger.store.backends.postgres import PostgresDatabase
    except ImportError as error:
        raise StoreError(
            "no-postgres",
            "This copy of xpledger was installed without PostgreSQL support.",
            'Install it again with the extra: pip install ".[postgres]"',
        ) from error
    return PostgresDatabase
