"""The Character aggregate: what one character's standing entries add up to."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from xpledger import names
from xpledger.domain.aggregate import Aggregate
from xpledger.domain.item import Item
from xpledger.rules.currencies import XP, Amount, tidy

#: Raise this when a field of `Character` or `Campaign` changes, at any depth, or the way in which
#: an entry fills one. Older snapshots are then ignored, and made again from the events.
SNAPSHOT_VERSION = 7

#: Index key: a clock reading at which a course or a repair ends, or a patch is checked.
DUE = "due"
#: Index keys: a waiting request, any request, the last game session seated.
WAITING, HAS_ASKED, SEATED = "waiting", "has asked", "seated"
BROKEN = "owns a broken item"


def played_by(player: str) -> str:
    return f"played by {names.key(player)}"


def asked_by(author: str) -> str:
    return f"asked by {names.key(author)}"


def level_in(skill: str) -> str:
    return f"level in {names.key(skill)}"


class Balance(Struct, gc=False):
    """One currency. `transferred` is what exchanges and hand-overs brought or took."""

    earned: Amount = 0
    transferred: Amount = 0
    spent: Amount = 0
    held: Amount = 0

    @property
    def available(self) -> Amount:
        return self.earned + self.transferred - self.spent - self.held

    def add(self, change: "Balance") -> None:
        self.earned += change.earned
        self.transferred += change.transferred
        self.spent += change.spent
        self.held += change.held

    def tidied(self) -> "Balance":
        """A copy to show."""
        return Balance(tidy(self.earned), tidy(self.transferred), tidy(self.spent), tidy(self.held))


class Course(Struct, frozen=True, gc=False):
    """Training under way. `start` is the number of the entry that began it."""

    start: int
    skill: str
    level: int
    method: str
    xp: Amount
    fee: Amount
    ends: int
    currency: str = XP
    rank: int = 0


class Discount(Struct, frozen=True, gc=False):
    """What comes off the price of each level of a trait, an open kind or a group."""

    skill: str
    less: Amount = 0
    percent: int = 0


class Wish(Struct, frozen=True, gc=False):
    """A request that waits for its answer."""

    by: str
    amount: Amount
    currency: str


class Seat(Struct, frozen=True, gc=False):
    session: int
    table: str
    by: str


class Character(Aggregate, kw_only=True, tag="character"):
    exists: bool = False
    #: An account is a character's balances without the character.
    is_account: bool = False
    retired: bool = False
    name: str = ""
    #: Each earlier name, with the entry that gave it up.
    former_names: dict[str, int] = {}
    #: Names from entries that no longer stand. An as-recorded view may still ask for them.
    void_names: tuple[str, ...] = ()
    psa: str | None = None
    #: The areas and single traits that are favoured besides the PSA.
    favoured: tuple[str, ...] = ()
    race: str | None = None
    player: str | None = None
    #: By currency, for those that an entry has touched.
    balances: dict[str, Balance] = {}
    skills: dict[str, int] = {}
    #: Each trait's name by its key, because an open one can be typed in more than one way.
    spellings: dict[str, str] = {}
    #: These five are by key.
    #: The rating that the referee last gave each trait, and the traits that they have vouched for.
    given: dict[str, int] = {}
    confirmed: tuple[str, ...] = ()
    #: The traits whose first level cost something.
    paid_for: tuple[str, ...] = ()
    #: For a trait that was bought whole, and then again.
    ranks: dict[str, int] = {}
    #: By trait, open kind or group.
    discounts: dict[str, Discount] = {}
    abilities: dict[str, int] = {}
    courses: dict[int, Course] = {}
    items: dict[str, Item] = {}
    #: How many of them have each name, by its key, so that a namesake is found with no search.
    item_names: dict[str, int] = {}
    #: How many of them serve each skill, by its key.
    item_skills: dict[str, int] = {}
    #: The awards of game session `award_session`, as amount and entry, to notice one typed twice.
    awards: dict[Amount, int] = {}
    award_session: int = 0
    session_earned: Amount = 0
    #: The XP awarded for each day, by `date.toordinal`, for the week's and the month's cap.
    xp_by_day: dict[int, Amount] = {}
    #: By entry. None until the character has made a request.
    requests: dict[int, Wish] | None = None
    seat: Seat | None = None

    def balance(self, currency: str = XP) -> Balance:
        """To read. An entry changes a balance through `account`."""
        return self.balances.get(currency) or Balance()

    def account(self, currency: str) -> Balance:
        return self.balances.get(currency) or self.balances.setdefault(currency, Balance())

    def level(self, skill: str) -> int:
        return self.skills.get(skill) or self.skills.get(
            self.spellings.get(names.key(skill), ""), 0
        )

    def ranks_in(self, skill: str) -> int:
        return self.ranks.get(names.key(skill), 1) if self.level(skill) else 0

    def learn(self, skill: str, level: int, rank: int = 0, paid: Amount = 0) -> None:
        if skill not in self.skills:
            skill = self.spellings.setdefault(names.key(skill), skill)
        held = self.skills.get(skill, 0)
        if level >= held:
            self.skills[skill] = level
        if paid and level and not held:
            self.paid_for += (names.key(skill),)
        if rank > 1:
            self.ranks[names.key(skill)] = rank

    def give(self, skill: str, level: int, ranks: int, *, confirmed: bool, paid_for: bool) -> None:
        """The referee's word on a rating, which puts even one of 0 on record."""
        key = names.key(skill)
        self.learn(skill, level, ranks, paid_for)
        self.given[key] = level
        if confirmed and key not in self.confirmed:
            self.confirmed += (key,)

    def lose(self, skill: str, level: int) -> None:
        """Down to a level."""
        key, level = names.key(skill), min(level, self.level(skill))
        spelling = self.spellings.setdefault(key, skill)
        self.skills[spelling] = level
        if self.given.get(key, 0) > level:
            self.given[key] = level
        if not level:
            del self.skills[spelling]
            self.paid_for = tuple(each for each in self.paid_for if each != key)
            self.ranks.pop(key, None)

    @property
    def known_traits(self) -> list[str]:
        """Every name whose spelling a newly typed one should follow."""
        return [*self.spellings.values(), *(c.skill for c in self.courses.values()), *self.favoured]

    def take(self, item: Item) -> None:
        self.part_with(item.id)
        self.items[item.id] = item
        self._count(item, 1)

    def part_with(self, item_id: str) -> None:
        if item := self.items.pop(item_id, None):
            self._count(item, -1)

    def _count(self, item: Item, change: int) -> None:
        for counts, name in ((self.item_names, item.name), (self.item_skills, item.skill)):
            if name and (count := counts.pop(names.key(name), 0) + change):
                counts[names.key(name)] = count

    def namesake_of(self, name: str) -> Item | None:
        """The item that has just this name."""
        if (key := names.key(name)) not in self.item_names:
            return None
        return next(item for item in self.items.values() if names.key(item.name) == key)

    def item_named(self, typed: str) -> Item:
        owned = [(item.name, item) for item in self.items.values()]
        return names.match(typed, f"item of {self.name}", owned)

    def seat_in(self, session: int) -> Seat | None:
        return self.seat if self.seat and self.seat.session == session else None

    def owns_item_for(self, skill: str) -> bool:
        return names.key(skill) in self.item_skills

    def facts(self) -> set[tuple[str, int]]:
        """What the character can be looked up by, each with a figure."""
        items, waiting = self.items.values(), self.requests or {}
        return {
            *((DUE, course.ends) for course in self.courses.values()),
            *((DUE, item.check_due) for item in items if item.check_due),
            *((DUE, item.repair_ends) for item in items if item.repair_ends),
            *((WAITING, entry) for entry in waiting),
            *((asked_by(wish.by), entry) for entry, wish in waiting.items()),
            *((BROKEN, 0) for item in items if item.broken),
            *[(HAS_ASKED, 0)] * (self.requests is not None),
            *([(SEATED, self.seat.session)] if self.seat else []),
            *([(played_by(self.player), 0)] if self.player else []),
            *((level_in(skill), level) for skill, level in self.skills.items()),
        }

    def copy(self) -> Self:
        """It shares nothing that an entry can change."""
        copied = replace(self)
        copied.balances = {key: replace(each) for key, each in self.balances.items()}
        copied.former_names, copied.awards = self.former_names.copy(), self.awards.copy()
        copied.skills, copied.spellings = self.skills.copy(), self.spellings.copy()
        copied.abilities, copied.items = self.abilities.copy(), self.items.copy()
        copied.courses, copied.item_names = self.courses.copy(), self.item_names.copy()
        copied.xp_by_day, copied.item_skills = self.xp_by_day.copy(), self.item_skills.copy()
        copied.given, copied.ranks = self.given.copy(), self.ranks.copy()
        copied.discounts = self.discounts.copy()
        copied.requests = None if self.requests is None else self.requests.copy()
        return copied
