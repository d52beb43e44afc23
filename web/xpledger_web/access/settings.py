"""What the servers of one campaign remember about it, beside its logins."""

from xpledger_web.access.database import Database


class Settings:
    """Each is text, and "" until it is set."""

    def __init__(self, db: Database, key: str) -> None:
        self._db, self._key = db, key

    def get(self, name: str) -> str:
        sql = "SELECT value FROM access_settings WHERE campaign = ? AND name = ?"
        return next((value for (value,) in self._db.rows(sql, self._key, name)), "")

    def set(self, name: str, value: str) -> None:
        self._db.rows(
            """INSERT INTO access_settings VALUES (?, ?, ?)
            ON CONFLICT (campaign, name) DO UPDATE SET value = excluded.value""",
            *(self._key, name, value),
        )

    def swap(self, name: str, old: str, new: str) -> bool:
        """Set it only if it is still `old`. Of several who race, one gets True."""
        swapped = self._db.rows(
            """INSERT INTO access_settings AS setting VALUES (?, ?, ?) ON CONFLICT (campaign, name)
            DO UPDATE SET value = excluded.value WHERE setting.value = ? RETURNING 1""",
            *(self._key, name, new, old),
        )
        return bool(swapped)
