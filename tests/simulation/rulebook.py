"""A second, naive Alpha Dawn: a few skills, one flat state, and nothing from the product."""

from dataclasses import dataclass, field

HOUR, DAY = 60, 20 * 60
#: Each skill's area, and its price for each level.
SKILLS = {
    "Beam Weapons": ("Military", 3),
    "Melee Weapons": ("Military", 3),
    "Technician": ("Technological", 4),
    "Medical": ("Biosocial", 5),
}
REPAIR_UNITS = {"minor": 1, "major": HOUR, "total": 10 * HOUR}
ORPHANED = [("orphaned", None)]


@dataclass(frozen=True)
class Fact:
    """An entry and all its amendments. The story is the facts that stand, sorted by `order`."""

    id: int
    order: tuple
    kind: str
    who: str | None = None
    void: bool = False
    broke: frozenset = frozenset()
    #: XP, credits, minutes of an advance, or the multiplier outside the PSA.
    amount: int = 0
    #: The teacher, the mechanic or the receiver.
    other: str | None = None
    #: The fact that added the item, and what it is called.
    item: int | None = None
    name: str | None = None
    #: The start of a course, the repair behind a check, or the subject of a ruling.
    about: int | None = None
    clock: int | None = None
    #: For a consequence: its advance, and how many minutes into that it fell due.
    inside: tuple | None = None
    #: Whether an advance or a settlement recorded it, and not the referee.
    by_itself: bool = False
    psa: str | None = None
    skills: tuple = ()
    skill: str | None = None
    level: int = 0
    takes: int = 0
    fee: int = 0
    severity: str | None = None
    in_field: bool = False
    roll: int | None = None
    worked: bool = False
    nth: int = 0
    faults: tuple = ()

    @property
    def session(self):
        return self.order[0]


@dataclass
class Hero:
    psa: str
    skills: dict
    credits: int = 0
    earned: int = 0
    spent: int = 0
    #: The fact that started each course under way, with the minute at which it ends.
    courses: dict = field(default_factory=dict)

    @property
    def held(self):
        return sum(start.amount for start, _ in self.courses.values())

    @property
    def available(self):
        return self.earned - self.spent - self.held


@dataclass
class Thing:
    name: str
    owner: str
    broken: bool = False
    severity: str | None = None
    busy_until: int = 0
    patched_by: int | None = None
    checks: int = 0
    next_check: int = 0

    @property
    def checked_at(self):
        return max(self.next_check, self.busy_until)


class Table:
    """The state of play after some facts. `faults` judges the next fact and `apply` takes it."""

    def __init__(self, last_session):
        self.last_session = last_session
        self.heroes, self.things = {}, {}
        self.session, self.clock, self.outside = 0, 0, 2
        self.advance = (None, 0)

    def level(self, who, skill):
        return self.heroes[who].skills.get(skill, 0) if who in self.heroes else 0

    def price(self, who, skill, level):
        area, rate = SKILLS[skill]
        return rate * level * (1 if area == self.heroes[who].psa else self.outside)

    def reading(self, fact):
        if fact.inside and fact.inside[0] == self.advance[0]:
            return min(self.advance[1] + fact.inside[1], self.clock)
        return self.clock

    def has_item_called(self, who, name):
        return any((thing.owner, thing.name) == (who, name) for thing in self.things.values())

    def faults(self, fact):
        """Pairs of a code and its figures."""
        if fact.session > self.last_session or fact.clock not in (None, self.reading(fact)):
            return ORPHANED
        if fact.kind == "session":
            return ORPHANED if fact.session <= self.session else []
        if fact.kind in ("advance", "rules", "ruling"):
            return []
        if fact.kind == "create":
            in_psa = any(SKILLS[skill][0] == fact.psa for skill in fact.skills)
            return [] if in_psa else [("creation", fact.psa)]
        if fact.who not in self.heroes or not self._makes_sense(fact):
            return ORPHANED
        return [*self._learning(fact), *self._repairing(fact), *self._paying(fact)]

    def _makes_sense(self, fact):
        if fact.kind in ("finish", "cancel"):
            start, _ = self.heroes[fact.who].courses.get(fact.about, (None, 0))
            return start and (start.skill, start.level) == (fact.skill, fact.level)
        if fact.kind == "item":
            return not self.has_item_called(fact.who, fact.name)
        if fact.item is None:
            return True
        thing = self.things.get(fact.item)
        if thing is None or thing.owner != fact.who:
            return False
        if fact.kind == "give":
            return fact.other in self.heroes and not self.has_item_called(fact.other, thing.name)
        if fact.kind == "remove":
            return True
        if fact.clock < thing.busy_until:
            return False
        if fact.kind == "check":
            in_turn = (thing.patched_by, thing.checks + 1) == (fact.about, fact.nth)
            return in_turn and fact.clock >= thing.next_check
        if fact.kind == "repair":
            return thing.broken or (thing.patched_by and not fact.in_field)
        if fact.kind == "severity":
            return thing.broken and thing.severity is None
        return not thing.broken

    def _learning(self, fact):
        courses = self.heroes[fact.who].courses
        if fact.kind == "finish" and (left := courses[fact.about][1] - fact.clock) > 0:
            yield "training", ("early", left)
        if fact.kind not in ("buy", "start"):
            return
        if fact.level != (has := self.level(fact.who, fact.skill)) + 1:
            yield "level-skipped", (has, fact.level)
        for start, ends in courses.values():
            if start.skill == fact.skill or (fact.kind == "start" and ends > fact.clock):
                yield "training", ("under way", start.id)
                break
        if fact.other and (knows := self.level(fact.other, fact.skill)) < fact.level + 1:
            yield "teacher", (knows, fact.level)
        if fact.amount != (due := self.price(fact.who, fact.skill, fact.level)):
            yield "mispriced", (fact.amount, due)

    def _repairing(self, fact):
        if fact.kind == "repair" and fact.other:
            level = self.level(fact.other, "Technician")
            if not level or (fact.worked and fact.roll and not repair_works(fact.roll, level)):
                yield "unskilled", level

    def _paying(self, fact):
        hero = self.heroes[fact.who]
        if fact.kind in ("buy", "start", "spend") and fact.amount > max(hero.available, 0):
            yield "overspent", fact.amount - hero.available
        if fact.fee > max(hero.credits, 0):
            yield "credits", fact.fee - hero.credits

    def apply(self, fact):
        if fact.kind == "session":
            self.session = fact.session
        elif fact.kind == "rules":
            self.outside = fact.amount
        elif fact.kind == "advance":
            self.advance, self.clock = (fact.id, self.clock), self.clock + fact.amount
        elif fact.kind == "create":
            self.heroes[fact.who] = Hero(fact.psa, dict.fromkeys(fact.skills, 1), fact.amount)
        elif fact.kind != "ruling":
            self._change_hero(self.heroes[fact.who], fact)
            self._change_thing(self.things.get(fact.item), fact)

    def _change_hero(self, hero, fact):
        hero.credits += (fact.amount if fact.kind == "income" else 0) - fact.fee
        if fact.kind == "award":
            hero.earned += fact.amount
        elif fact.kind in ("buy", "spend"):
            hero.spent += fact.amount
        elif fact.kind == "start":
            hero.courses[fact.id] = (fact, fact.clock + fact.takes)
        elif fact.kind == "finish":
            hero.spent += hero.courses.pop(fact.about)[0].amount
        elif fact.kind == "cancel":
            del hero.courses[fact.about]
        if fact.kind in ("buy", "grant", "finish"):
            hero.skills[fact.skill] = max(hero.skills.get(fact.skill, 0), fact.level)

    def _change_thing(self, thing, fact):
        if fact.kind == "item":
            self.things[fact.id] = Thing(fact.name, fact.who)
        elif fact.kind == "give":
            thing.owner = fact.other
        elif fact.kind == "remove":
            del self.things[fact.item]
        elif fact.kind == "check" and fact.worked:
            thing.checks, thing.next_check = fact.nth, thing.next_check + DAY
        elif fact.kind in ("check", "break", "severity"):
            thing.broken, thing.severity, thing.patched_by = True, fact.severity, None
        elif fact.kind == "repair":
            thing.busy_until = fact.clock + fact.takes
            if fact.worked:
                thing.broken, thing.severity = False, None
                thing.patched_by = fact.id if fact.in_field else None
                thing.checks, thing.next_check = 0, thing.busy_until + DAY
            else:
                thing.severity = fact.severity if thing.broken else None
                thing.next_check += fact.takes

    def next_due(self, until, dice):
        """The fields of the first consequence that is due by a minute, if any is."""
        due = [
            (ends, start.id, {"kind": "finish", "who": who, "skill": start.skill})
            for who, hero in self.heroes.items()
            for start, ends in hero.courses.values()
        ] + [
            (thing.checked_at, thing.patched_by, {"kind": "check", "who": thing.owner, "item": key})
            for key, thing in self.things.items()
            if thing.patched_by
        ]
        if not due or min(due)[0] > until:
            return None
        clock, about, fields = min(due)
        if fields["kind"] == "finish":
            fields["level"] = self.heroes[fields["who"]].courses[about][0].level
        else:
            nth = self.things[fields["item"]].checks + 1
            fields.update(nth=nth, worked=dice() > 10 * nth)
        return {"clock": clock, "about": about, "by_itself": True, **fields}

    def sheets(self):
        return {
            who: {
                "psa": hero.psa,
                "xp": (hero.earned, hero.spent, hero.held, hero.available),
                "credits": hero.credits,
                "skills": hero.skills,
                "courses": sorted((s.skill, s.level, ends) for s, ends in hero.courses.values()),
                "items": {t.name: self._state(t) for t in self.things.values() if t.owner == who},
            }
            for who, hero in self.heroes.items()
        }

    def _state(self, thing):
        check = (thing.checked_at, 10 * (thing.checks + 1)) if thing.patched_by else None
        if self.clock < thing.busy_until:
            return "under-repair", check
        return "broken" if thing.broken else "patched" if check else "working", check


def repair_works(roll, level):
    return roll <= min(40 + 10 * level, 95)


def covers(known, fault):
    """Whether a fault is one of those known: the same, or a shortfall that is no larger."""
    code, figures = fault
    if code in ("overspent", "credits"):
        return any(old_code == code and figures <= old for old_code, old in known)
    return fault in known
