"""People, and the secrets by which they are known. Only a secret's hash is ever stored."""

import secrets
import time
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from hashlib import sha256
from typing import Literal, NamedTuple

from msgspec import Struct

from xpledger import InputError, Ledger, Role, checked_name, name_key
from xpledger_web.access.copies import logins_key
from xpledger_web.access.database import database_for
from xpledger_web.access.settings import Settings
from xpledger_web.addresses import Addresses

#: An owner is a referee who also manages referees, notices and recovery. A newcomer waits to be
#: admitted, and sees nothing.
Rank = Literal["owner", "referee", "player", "newcomer"]
#: A link is used once, and so becomes a login: one browser. A token is a script's.
Kind = Literal["link", "login", "token"]

LIFE = {"link": timedelta(days=7), "login": timedelta(days=400)}
LAUNCH_LIFE = timedelta(hours=12)

#: Release 0.2 stored "referee" for those who are now owners.
_STORED: dict[Rank, str] = {
    "owner": "referee",
    "referee": "co-referee",
    "player": "player",
    "newcomer": "newcomer",
}
_RANKS = {stored: rank for rank, stored in _STORED.items()}
_LIVE = "campaign = ? AND (expires IS NULL OR expires > ?)"


class Person(NamedTuple):
    name: str
    rank: Rank
    #: Whether they came by the link that the server opened as it started.
    launch: bool = False

    @property
    def role(self) -> Role:
        return "referee" if self.is_referee else "player"

    @property
    def is_referee(self) -> bool:
        return self.rank in ("owner", "referee")

    @property
    def is_owner(self) -> bool:
        return self.rank == "owner"


class Member(Struct, frozen=True):
    name: str
    role: Role
    owner: bool
    logins: int
    #: Those that are still unused.
    links: int
    tokens: int


def new_secret() -> str:
    return secrets.token_urlsafe(16)


def digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()


class Credentials:
    """Those of one campaign, and of no copy. They stay with it when it is moved or recovered."""

    def __init__(self, location: str, ledger: Ledger, now: Callable[[], float] = time.time) -> None:
        self._db, self._now = database_for(location), now
        self.campaign_id = ledger.campaign_id()
        #: It differs between the copies of one campaign that are on this computer.
        self.key = logins_key(self._db, location, self.campaign_id)
        self.settings = Settings(self._db, self.key)

    def close(self) -> None:
        self._db.close()

    def link(self, name: str, rank: Rank, address: str | None = None) -> str:
        """An invitation, to `address` or else to where the campaign was last served."""
        if rank == "referee" and not any(each.owner for each in self.members()):
            rank = "owner"
        secret = self._issue(self._enrol(name, rank), "link", LIFE["link"])
        return f"{address or self.address()}join/{secret}"

    def another_link(self, name: str, address: str) -> str:
        """For someone who has access. It never brings back one who was removed a moment ago."""
        return f"{address}join/{self._issue(name, 'link', LIFE['link'])}"

    def launch_link(self, name: str, address: str) -> str:
        """Its name is an owner's or a new one, so that it makes nobody else an owner."""
        for _ in range(2):
            if self.rank_of(name) not in (None, "owner"):
                name = f"{name} (referee)"
        secret = self._issue(self._enrol(name, "owner"), "link", LAUNCH_LIFE, launch=True)
        return f"{address}launch/{secret}"

    def token(self, name: str, role: Role) -> str:
        return self._issue(self._enrol(name, role), "token", None)

    def redeem(self, link: str, browser: str, *, launch: bool) -> str | None:
        """A login's secret. One statement makes it, so two who race cannot both get in.

        It is worked out from the browser's own secret, so that a second tap gets the same one.
        """
        login = digest(f"{link} {browser}")
        self._db.rows(
            f"""UPDATE access_secrets SET digest = ?, kind = 'login', expires = ?
            WHERE {_LIVE} AND digest = ? AND kind = 'link' AND launch = ?""",
            *(digest(login), self._after(LIFE["login"]), *self._live(), digest(link), int(launch)),
        )
        return login if self.person(login, "login") else None

    def person(self, secret: str, kind: Kind) -> Person | None:
        found = self._db.rows(
            f"""SELECT name, role, launch FROM access_secrets JOIN access_people
            USING (campaign, name_key) WHERE {_LIVE} AND digest = ? AND kind = ? AND role <> ?""",
            *(*self._live(), digest(secret), kind, _STORED["newcomer"]),
        )
        people = (Person(name, _RANKS[stored], bool(launch)) for name, stored, launch in found)
        return next(people, None)

    def rank_of(self, name: str) -> Rank | None:
        sql = "SELECT role FROM access_people WHERE campaign = ? AND name_key = ?"
        found = self._db.rows(sql, self.key, name_key(checked_name(name)))
        return _RANKS[found[0][0]] if found else None

    def forget(self, secret: str) -> None:
        self._db.rows("DELETE FROM access_secrets WHERE digest = ?", digest(secret))

    def revoke(self, name: str) -> str:
        """End all of a person's logins, links and tokens. Gives their name as it was spelt."""
        for (spelt,) in self._db.rows(
            """DELETE FROM access_people WHERE campaign = ? AND name_key = ? AND (role <> ?
            OR (SELECT count(*) FROM access_people WHERE campaign = ? AND role = ?) > 1)
            RETURNING name""",
            *(self.key, name_key(checked_name(name)), _STORED["owner"], self.key, _STORED["owner"]),
        ):
            return str(spelt)
        if self.rank_of(name):
            raise InputError("last-owner", f"{name} is the last owner.", "Invite another first.")
        raise InputError("unknown-name", f'Nobody called "{name}" has access.')

    def members(self) -> list[Member]:
        live = f"SELECT name_key, kind FROM access_secrets WHERE {_LIVE}"
        held = Counter(self._db.rows(live, *self._live()))
        people = "SELECT name_key, name, role FROM access_people WHERE campaign = ?"
        return [
            Member(name, it.role, it.is_owner, *(held[key, k] for k in ("login", "link", "token")))
            for key, name, stored in sorted(self._db.rows(people, self.key))
            if (it := Person(name, _RANKS[stored])).rank != "newcomer"
        ]

    def newcomers(self) -> list[str]:
        """The names of those who wait, from the first to come."""
        found = self._db.rows(
            f"""SELECT name FROM access_people JOIN access_secrets USING (campaign, name_key)
            WHERE {_LIVE} AND role = ? ORDER BY expires, name_key""",
            *(*self._live(), _STORED["newcomer"]),
        )
        return [name for (name,) in found]

    def add_newcomer(self, name: str, login: str) -> None:
        """Nothing is stored if anyone has that name. A newcomer waits as long as a link lasts."""
        self._db.rows(
            f"""DELETE FROM access_people WHERE campaign = ? AND role = ?
            AND name_key NOT IN (SELECT name_key FROM access_secrets WHERE {_LIVE})""",
            *(self.key, _STORED["newcomer"], *self._live()),
        )
        if self._insert(name, "newcomer"):
            self._issue(name, "login", LIFE["link"], secret=login)

    def admit(self, name: str) -> None:
        if not self._change_rank(name, "newcomer", "player"):
            raise InputError("unknown-name", f'Nobody called "{name}" is waiting.')
        self._db.rows(
            "UPDATE access_secrets SET expires = ? WHERE campaign = ? AND name_key = ?",
            *(self._after(LIFE["login"]), self.key, name_key(name)),
        )

    def signing_key(self) -> str:
        """What signs the cookies. It is made once, so that logins outlast a restart."""
        self.settings.swap("key", "", secrets.token_hex(32))
        return self.settings.get("key")

    def is_table_open(self) -> bool:
        """Whether players see one another's sheets and the story."""
        return bool(self.settings.get("open table"))

    def open_table(self, is_open: bool) -> None:
        self.settings.set("open table", "yes" if is_open else "")

    def address(self) -> str:
        """Where the campaign was last served."""
        return self.settings.get("address") or Addresses().url

    def last_seen(self, name: str) -> str:
        """When the last answer that a player has seen was recorded."""
        return self.settings.get(f"seen by {name_key(name)}")

    def mark_seen(self, name: str, moment: str) -> None:
        self.settings.set(f"seen by {name_key(name)}", moment)

    def served_at(self, address: str) -> None:
        self.settings.set("address", address)

    def _enrol(self, name: str, rank: Rank) -> str:
        """A referee can become an owner. No other rank changes, and a newcomer gives way."""
        name = checked_name(name)
        if self.rank_of(name) == "newcomer":
            self.revoke(name)  # Or a stranger who typed the name would get in too.
        self._insert(name, rank)
        if rank == "owner":
            self._change_rank(name, "referee", "owner")
        has = Person(name, self.rank_of(name) or "newcomer")
        if has.rank == "newcomer" or has.role != Person(name, rank).role:
            spelt = next(
                (m.name for m in self.members() if name_key(m.name) == name_key(name)), name
            )
            hint = "A name has one role. Use another name, or remove their access first."
            raise InputError("other-role", f"{spelt} is already a {has.role}.", hint)
        return name

    def _insert(self, name: str, rank: Rank) -> bool:
        sql = "INSERT INTO access_people VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING 1"
        return bool(self._db.rows(sql, self.key, name_key(name), name, _STORED[rank]))

    def _change_rank(self, name: str, old: Rank, new: Rank) -> bool:
        changed = self._db.rows(
            """UPDATE access_people SET role = ?
            WHERE campaign = ? AND name_key = ? AND role = ? RETURNING 1""",
            *(_STORED[new], self.key, name_key(name), _STORED[old]),
        )
        return bool(changed)

    def _issue(
        self, name: str, kind: Kind, life: timedelta | None, launch: bool = False, secret: str = ""
    ) -> str:
        secret = secret or new_secret()
        self._db.rows("DELETE FROM access_secrets WHERE expires < ?", int(self._now()))
        self._db.rows(
            "INSERT INTO access_secrets VALUES (?, ?, ?, ?, ?, ?)",
            *(digest(secret), self.key, name_key(name), kind, int(launch)),
            life and self._after(life),
        )
        return secret

    def _live(self) -> tuple[str, int]:
        """The values for `_LIVE`."""
        return self.key, int(self._now())

    def _after(self, life: timedelta) -> int:
        return int(self._now() + life.total_seconds())
