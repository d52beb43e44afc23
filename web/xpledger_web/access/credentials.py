"""People, and the secrets by which they are known. Only a secret's hash is ever stored."""

import secrets
import time
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from hashlib import sha256
from typing import Literal, NamedTuple

from msgspec import Struct

from xpledger import InputError, Ledger, checked_name, name_key
from xpledger_web.access.database import database_for
from xpledger_web.addresses import Addresses

Role = Literal["referee", "player"]
#: A link is used once, and so becomes a login: one browser. A token is a script's.
Kind = Literal["link", "login", "token"]

LIFE = {"link": timedelta(days=7), "login": timedelta(days=400)}
LAUNCH_LIFE = timedelta(hours=12)

_PERSON = """
    SELECT p.name, p.role, s.launch FROM access_secrets s JOIN access_people p
    USING (campaign, name_key) WHERE campaign = ? AND digest = ? AND kind = ?
    AND (expires IS NULL OR expires > ?)
"""


class Person(NamedTuple):
    name: str
    role: Role
    #: Whether they came by the link that the server opened as it started.
    launch: bool = False

    @property
    def is_referee(self) -> bool:
        return self.role == "referee"


class Member(Struct, frozen=True):
    name: str
    role: Role
    logins: int
    #: Those that are still unused.
    links: int
    tokens: int


def new_secret() -> str:
    return secrets.token_urlsafe(16)


def _digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()


class Credentials:
    """Those of one campaign. They follow its id, so that its file can be moved or recovered."""

    def __init__(self, location: str, ledger: Ledger, now: Callable[[], float] = time.time) -> None:
        self.campaign = ledger.campaign_id()
        self._db, self._now = database_for(location), now

    def close(self) -> None:
        self._db.close()

    def link(self, name: str, role: Role, address: str | None = None) -> str:
        """An invitation, to `address` or else to where the campaign was last served."""
        address = address or self._setting("address") or Addresses().url
        return f"{address}join/{self._issue(name, role, 'link', LIFE['link'])}"

    def launch_link(self, name: str, address: str) -> str:
        if any(name_key(m.name) == name_key(name) and m.role == "player" for m in self.members()):
            name = f"{name} (referee)"
        return f"{address}launch/{self._issue(name, 'referee', 'link', LAUNCH_LIFE, launch=True)}"

    def token(self, name: str, role: Role) -> str:
        return self._issue(name, role, "token", None)

    def redeem(self, link: str, *, launch: bool) -> str | None:
        """A new login's secret. One statement makes it, so two who race cannot both get in."""
        login = new_secret()
        found = self._db.rows(
            """UPDATE access_secrets SET digest = ?, kind = 'login', expires = ? WHERE campaign = ?
            AND digest = ? AND kind = 'link' AND launch = ? AND expires > ? RETURNING 1""",
            *(_digest(login), self._after(LIFE["login"]), self.campaign),
            *(_digest(link), int(launch), int(self._now())),
        )
        return login if found else None

    def person(self, secret: str, kind: Kind) -> Person | None:
        found = self._db.rows(_PERSON, self.campaign, _digest(secret), kind, int(self._now()))
        return next((Person(name, role, bool(launch)) for name, role, launch in found), None)

    def forget(self, secret: str) -> None:
        self._db.rows("DELETE FROM access_secrets WHERE digest = ?", _digest(secret))

    def revoke(self, name: str) -> str:
        """End all of a person's logins, links and tokens. Gives their name as it was spelt."""
        sql = "DELETE FROM access_people WHERE campaign = ? AND name_key = ? RETURNING name"
        for (spelt,) in self._db.rows(sql, self.campaign, name_key(checked_name(name))):
            return str(spelt)
        raise InputError("unknown-name", f'Nobody called "{name}" has access.')

    def members(self) -> list[Member]:
        live = "SELECT name_key, kind FROM access_secrets WHERE campaign = ? AND "
        live += "(expires IS NULL OR expires > ?)"
        held = Counter(self._db.rows(live, self.campaign, int(self._now())))
        people = "SELECT name_key, name, role FROM access_people WHERE campaign = ?"
        return [
            Member(name, role, held[key, "login"], held[key, "link"], held[key, "token"])
            for key, name, role in sorted(self._db.rows(people, self.campaign))
        ]

    def signing_key(self) -> str:
        """What signs the cookies. It is made once, so that logins outlast a restart."""
        self._db.rows(
            "INSERT INTO access_settings VALUES (?, 'key', ?) ON CONFLICT DO NOTHING",
            *(self.campaign, secrets.token_hex(32)),
        )
        return self._setting("key")

    def is_table_open(self) -> bool:
        """Whether players see one another's sheets and the story."""
        return bool(self._setting("open table"))

    def open_table(self, is_open: bool) -> None:
        self._set("open table", "yes" if is_open else "")

    def last_seen(self, name: str) -> str:
        """When the last answer that a player has seen was recorded."""
        return self._setting(f"seen by {name_key(name)}")

    def mark_seen(self, name: str, moment: str) -> None:
        self._set(f"seen by {name_key(name)}", moment)

    def served_at(self, address: str) -> None:
        self._set("address", address)

    def _issue(
        self, name: str, role: Role, kind: Kind, life: timedelta | None, launch: bool = False
    ) -> str:
        name = checked_name(name)
        ((spelt, has),) = self._db.rows(
            """INSERT INTO access_people VALUES (?, ?, ?, ?) ON CONFLICT (campaign, name_key)
            DO UPDATE SET role = access_people.role RETURNING name, role""",
            *(self.campaign, name_key(name), name, role),
        )
        if has != role:
            hint = "A name has one role. Use another name, or remove their access first."
            raise InputError("other-role", f"{spelt} is already a {has}.", hint)
        secret = new_secret()
        self._db.rows("DELETE FROM access_secrets WHERE expires < ?", int(self._now()))
        self._db.rows(
            "INSERT INTO access_secrets VALUES (?, ?, ?, ?, ?, ?)",
            *(_digest(secret), self.campaign, name_key(name), kind, int(launch)),
            life and self._after(life),
        )
        return secret

    def _after(self, life: timedelta) -> int:
        return int(self._now() + life.total_seconds())

    def _setting(self, name: str) -> str:
        sql = "SELECT value FROM access_settings WHERE campaign = ? AND name = ?"
        return next((value for (value,) in self._db.rows(sql, self.campaign, name)), "")

    def _set(self, name: str, value: str) -> None:
        self._db.rows(
            """INSERT INTO access_settings VALUES (?, ?, ?)
            ON CONFLICT (campaign, name) DO UPDATE SET value = excluded.value""",
            *(self.campaign, name, value),
        )
