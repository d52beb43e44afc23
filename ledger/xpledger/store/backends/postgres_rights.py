"""Carrying owners and grants over to tables that are made again."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from xpledger.store.backends.base import Database

#: A table that is new to a format, or that someone dropped, takes the rights of one like it.
_CACHES = ("stored_snapshots", "names")
_MODELS = {
    "facts": ("due", *_CACHES),
    "replies": ("private_notes",),
    **dict.fromkeys(("campaign", "entries", "private_notes"), ("stored_events",)),
    "stored_events": ("campaign",),
}
_TABLES = """
    SELECT relname::text, oid, relowner::regrole::text, pg_has_role(relowner, 'USAGE'), array(
        SELECT array[
            privilege_type,
            CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
            CASE WHEN is_grantable THEN 'WITH GRANT OPTION' ELSE '' END
        ] FROM aclexplode(relacl) WHERE grantee <> relowner
    )
    FROM pg_class JOIN (SELECT oid AS here FROM pg_namespace WHERE nspname = current_schema()) AS n
    ON relnamespace = here WHERE relkind = 'r'
"""


class Table(NamedTuple):
    oid: int
    #: Roles' names are quoted as SQL needs them.
    owner: str
    ours: bool
    #: Each is a privilege, its holder, and whether they may pass it on.
    grants: list[list[str]]


def tables_of(db: Database) -> dict[str, Table]:
    return {name: Table(*rest) for name, *rest in db.rows(_TABLES)}


def handing_on(before: Mapping[str, Table], after: Mapping[str, Table]) -> Iterator[str]:
    """The statements that give each new table the rights of the one that it replaces."""
    for name, table in after.items():
        models = (name, *_MODELS.get(name, _CACHES))
        older = next(filter(None, map(before.get, models)), None)
        if older and older.oid != table.oid:
            if older.owner != table.owner:
                yield f'ALTER TABLE "{name}" OWNER TO {older.owner}'
            for privilege, holder, option in older.grants:
                yield f'GRANT {privilege} ON "{name}" TO {holder} {option}'
