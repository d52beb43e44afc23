"""A second, naive xpledger: one flat state of play, and nothing from the product."""

from collections import Counter
from dataclasses import dataclass, field, replace

from tests.simulation.games import HOUR

REPAIR_UNITS = {"minor": 1, "major": HOUR, "total": 10 * HOUR}
MONTH_CAP = 50
ORPHANED = [("orphaned", None)]


@dataclass(frozen=True)
class Fact:
    """A typed entry and all its amendments. The story is those that stand, sorted by `order`."""

    id: int
    order: tuple
    kind: str
    who: str | None = None
    void: bool = False
    broke: frozenset = frozenset()
    #: XP, credits, minutes of an advance, or the figure of a house rule.
    amount: int = 0
    #: Whether the referee named the price, or the severity of a repair.
    named: bool = False
    #: What a price or a chance was worked out from.
    basis: object = None
    #: The teacher, the named mechanic or the receiver.
    other: str | None = None
    #: The fact that added the item.
    item: int | None = None
    name: str | None = None
    #: The start of a course, or the subject of a ruling or of an answer to a dispute.
    about: int | None = None
    #: The first fact of its game, and the month for which an award counts.
    game: int | None = None
    month: int = 3
    psa: str | None = None
    skills: tuple = ()
    skill: str | None = None
    level: int = 0
    method: str | None = None
    takes: int = 0
    fee: int = 0
    severity: str | None = None
    in_field: bool = False
    roll: int | None = None
    time_roll: int | None = None
    worked: bool = True
    faults: tuple = ()

    @property
    def session(self):
        return self.order[0]

    @property
    def mechanic(self):
        return self.other or (self.who if self.in_field else None)


@dataclass
class Hero:
    name: str
    psa: str
    skills: dict
    credits: int = 0
    earned: int = 0
    spent: int = 0
    transferred: int = 0
    by_month: Counter = field(default_factory=Counter)
    #: The fact that started each course under way, with the minute at which it ends.
    courses: dict = field(default_factory=dict)

    @property
    def held(self):
        return sum(start.amount for start, _ in self.courses.values())

    @property
    def available(self):
        return self.earned + self.transferred - self.spent - self.held

    @property
    def first_course(self):
        by_end = sorted((ends, start.id) for start, ends in self.courses.values())
        return by_end[0][1] if by_end else None


@dataclass
class Thing:
    name: str
    owner: str
    skill: str | None
    broken: bool = False
    severity: str | None = None
    busy_until: int = 0
    patched_by: int | None = None
    checks: int = 0
    next_check: int = 0


class Table:
    """The state of play after some facts. The next is `decided`, judged by `faults`, and applied.

    `dice` gives the d100 of a check, from its repair and which check of that patch it is.
    """

    def __init__(self, game, last_session, dice):
        self.game, self.last_session, self.dice = game, last_session, dice
        self.heroes, self.things = {}, {}
        self.session, self.clock, self.dial = 0, 0, 2
        #: What time has brought about, as minute, character, kind and roll. And the rolls alone.
        self.happened, self.rolls = [], {}

    def level(self, who, skill):
        return self.heroes[who].skills.get(skill, 0) if who in self.heroes else 0

    def price(self, who, skill, level):
        return self.game.price(skill, level, self.heroes[who].psa, self.dial)

    def belongings(self, who):
        return {key: thing for key, thing in self.things.items() if thing.owner == who}

    def decided(self, fact, reprice):
        """What was asked for, worked out here. None if it could not be asked for here."""
        if fact.who not in self.heroes:
            return fact
        hero = self.heroes[fact.who]
        if fact.kind in ("buy", "start") and reprice:
            level = self.level(fact.who, fact.skill) + 1
            price = self.price(fact.who, fact.skill, level)
            amount = fact.amount if fact.named else price
            return replace(fact, level=level, amount=amount, basis=(price, hero.psa))
        if fact.kind in ("finish", "cancel"):
            about = hero.first_course if reprice and fact.about not in hero.courses else fact.about
            return replace(fact, about=about)
        if fact.item is None:
            return fact
        own = self.belongings(fact.who)
        if reprice and fact.item not in own:
            fact = replace(fact, item=next((k for k in own if own[k].name == fact.name), fact.item))
        if not (thing := own.get(fact.item)):
            return fact
        if fact.kind in ("break", "severity") and reprice:
            return replace(
                fact, kind="severity" if thing.broken and not thing.severity else "break"
            )
        return self._repair_decided(fact, thing, reprice) if fact.kind == "repair" else fact

    def _repair_decided(self, fact, thing, reprice):
        severity = fact.severity if fact.named else thing.severity
        if not self.game.rolls_repairs:
            return replace(fact, severity=severity)
        if thing.broken and not severity:
            return None
        severity = severity or "minor"
        fact = replace(fact, severity=severity, takes=fact.time_roll * REPAIR_UNITS[severity])
        if not reprice:
            return fact
        level = fact.mechanic and self.level(fact.mechanic, "Technician")
        return replace(fact, basis=level, worked=level is None or repair_works(fact.roll, level))

    def faults(self, fact):
        """Pairs of a code and its figures."""
        if fact.session > self.last_session:
            return ORPHANED
        if fact.kind in ("session", "advance", "rules", "ruling"):
            return []
        if fact.kind == "create":
            in_psa = any(self.game.skills[skill][0] == fact.psa for skill in fact.skills)
            return [] if in_psa or not fact.psa else [("creation", fact.psa)]
        if fact.who not in self.heroes or not self._makes_sense(fact):
            return ORPHANED
        return [*self._learning(fact), *self._repairing(fact), *self._paying(fact)]

    def _has_item_called(self, who, name):
        return any(thing.name == name for thing in self.belongings(who).values())

    def _makes_sense(self, fact):
        if fact.kind in ("finish", "cancel"):
            return fact.about in self.heroes[fact.who].courses
        if fact.kind == "item":
            return not self._has_item_called(fact.who, fact.name)
        if fact.kind == "gift":
            return fact.other in self.heroes
        if fact.item is None:
            return True
        if not (thing := self.belongings(fact.who).get(fact.item)):
            return False
        if fact.kind == "give":
            return fact.other in self.heroes and not self._has_item_called(fact.other, thing.name)
        if fact.kind == "remove":
            return True
        if self.clock < thing.busy_until:
            return False
        if fact.kind == "repair":
            if fact.other and fact.other not in self.heroes and not self.game.rolls_repairs:
                return False
            return thing.broken or (thing.patched_by and not fact.in_field)
        if fact.kind == "severity":
            return thing.broken and thing.severity is None
        return not thing.broken

    def _learning(self, fact):
        game, courses = self.game, self.heroes[fact.who].courses
        if fact.kind == "finish":
            yield "training", ("early", courses[fact.about][1] - self.clock)
        if fact.kind not in ("buy", "start"):
            return
        if fact.level != (has := self.level(fact.who, fact.skill)) + 1:
            yield "level-skipped", (has, fact.level)
        kit = [thing.skill for thing in self.belongings(fact.who).values()]
        if fact.skill in game.equipped and fact.skill not in kit:
            yield "equipment", fact.skill
        in_the_way = [s.id for s, _ in courses.values() if s.skill == fact.skill or fact.method]
        untaught = fact.level <= game.taught_to.get(fact.skill, 0)
        if in_the_way:
            yield "training", ("under way", in_the_way[0])
        elif untaught and not fact.method:
            yield "training", "required"
        if fact.method == "classes" and fact.level > 3:
            yield "training", ("up to", fact.level)
        if fact.method == "practice" and untaught:
            yield "training", ("taught to", fact.skill)
        knows, needed = self.level(fact.other, fact.skill), game.teacher_needed(fact.level)
        if fact.other and knows < needed:
            yield "teacher", (knows, needed)
        if fact.amount != (due := self.price(fact.who, fact.skill, fact.level)):
            yield "mispriced", (fact.amount, due)

    def _repairing(self, fact):
        if fact.kind == "repair" and fact.mechanic and self.game.rolls_repairs:
            level = self.level(fact.mechanic, "Technician")
            if not level or (fact.worked and not repair_works(fact.roll, level)):
                yield "unskilled", level

    def _paying(self, fact):
        hero = self.heroes[fact.who]
        if fact.kind in ("buy", "start", "spend", "gift") and fact.amount > max(hero.available, 0):
            yield "overspent", fact.amount - hero.available
        if (
            fact.kind == "award"
            and (over := hero.by_month[fact.month] + fact.amount - MONTH_CAP) > 0
        ):
            yield "award-cap", over
        if fact.fee > max(hero.credits, 0):
            yield "credits", fact.fee - hero.credits

    def apply(self, fact):
        if fact.kind == "session":
            self.session = fact.session
        elif fact.kind == "rules":
            self.dial = fact.amount
        elif fact.kind == "advance":
            self.pass_time(self.clock + fact.amount)
        elif fact.kind == "create":
            skills = dict.fromkeys(fact.skills, 1)
            self.heroes[fact.who] = Hero(fact.who, fact.psa, skills, fact.amount)
        elif fact.kind != "ruling":
            self._change_hero(self.heroes[fact.who], fact)
            self._change_thing(self.things.get(fact.item), fact)

    def _change_hero(self, hero, fact):
        hero.credits += (fact.amount if fact.kind == "income" else 0) - fact.fee
        if fact.kind == "award":
            hero.earned += fact.amount
            hero.by_month[fact.month] += fact.amount
        elif fact.kind == "gift":
            hero.transferred -= fact.amount
            self.heroes[fact.other].transferred += fact.amount
        elif fact.kind in ("buy", "spend"):
            hero.spent += fact.amount
        elif fact.kind == "start":
            hero.courses[fact.id] = (fact, self.clock + fact.takes)
        elif fact.kind == "finish":
            fact = hero.courses.pop(fact.about)[0]
            return self._change_hero(hero, replace(fact, kind="buy", fee=0))
        elif fact.kind == "cancel":
            del hero.courses[fact.about]
        elif fact.kind == "rename":
            hero.name = fact.name
        if fact.kind in ("buy", "grant"):
            hero.skills[fact.skill] = max(hero.skills.get(fact.skill, 0), fact.level)
        return None

    def _change_thing(self, thing, fact):
        if fact.kind == "item":
            self.things[fact.id] = Thing(fact.name, fact.who, fact.skill)
        elif fact.kind == "give":
            thing.owner = fact.other
        elif fact.kind == "remove":
            del self.things[fact.item]
        elif fact.kind in ("break", "severity"):
            thing.broken, thing.severity, thing.patched_by = True, fact.severity, None
        elif fact.kind == "repair":
            thing.busy_until = self.clock + fact.takes
            if fact.worked:
                thing.broken, thing.severity = False, None
                thing.patched_by = fact.id if fact.in_field and self.game.rolls_repairs else None
                thing.checks, thing.next_check = 0, thing.busy_until + self.game.day
            else:
                thing.severity = fact.severity if thing.broken else None
                thing.next_check += fact.takes

    def pass_time(self, until, stop_at_breakdown=False):
        """One thing at a time, and of two that fall together, that of the older cause."""
        while (due := self._next_due()) and due[0] <= until:
            self.clock, cause, who, thing = due
            if not thing:
                self._change_hero(self.heroes[who], Fact(0, (), "finish", about=cause))
                self.happened.append((self.clock, who, "training-finished", 0))
                continue
            thing.checks, thing.next_check = thing.checks + 1, thing.next_check + self.game.day
            self.rolls[cause, thing.checks] = roll = self.dice(cause, thing.checks)
            holds = roll > 10 * thing.checks
            kind = "patch-held" if holds else "equipment-broke-down"
            self.happened.append((self.clock, who, kind, roll))
            if not holds:
                thing.broken, thing.patched_by = True, None
                until = self.clock if stop_at_breakdown else until
        self.clock = until

    def _next_due(self):
        heroes, patched = self.heroes.items(), (t for t in self.things.values() if t.patched_by)
        courses = [(e, s.id, who, None) for who, hero in heroes for s, e in hero.courses.values()]
        checks = [(thing.next_check, thing.patched_by, thing.owner, thing) for thing in patched]
        return min(courses + checks, default=None)

    def sheets(self):
        return {
            who: {
                "name": hero.name,
                "psa": hero.psa,
                "xp": (hero.earned, hero.spent, hero.held, hero.available),
                "credits": hero.credits,
                "skills": hero.skills,
                "courses": sorted((s.skill, s.level, ends) for s, ends in hero.courses.values()),
                "items": {t.name: self._state(t) for t in self.belongings(who).values()},
            }
            for who, hero in self.heroes.items()
        }

    def _state(self, thing):
        check = (thing.next_check, 10 * (thing.checks + 1)) if thing.patched_by else None
        if self.clock < thing.busy_until:
            return "under-repair", check
        return "broken" if thing.broken else "patched" if check else "working", check


def repair_works(roll, level):
    return roll <= min(40 + 10 * level, 95)


def covers(known, fault):
    """Whether a fault is one of those known: the same, or a shortfall that is no larger."""
    code, figures = fault
    if code in ("overspent", "credits", "award-cap"):
        return any(old_code == code and figures <= old for old_code, old in known)
    return fault in known
