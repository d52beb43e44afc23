"""The story as a plain dict of facts. It replays everything each time, and undoes by copying."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import ceil, inf

from tests.simulation.rulebook import Fact, Table, covers

#: An advance's consequences lie between its own position and this much further on.
ROOM = Fraction(1, 4)


class Refused(Exception):
    """`findings` are (fact, code) in story order, as far as the first that makes no sense."""

    def __init__(self, findings):
        super().__init__(findings)
        self.findings = findings


@dataclass
class Plan:
    """What a command should do. Facts in `late` and `rulings` still wait for their numbers."""

    facts: dict
    rulings: list = field(default_factory=list)
    late: list = field(default_factory=list)


def story_of(facts):
    return sorted((fact for fact in facts.values() if not fact.void), key=lambda fact: fact.order)


def last_session(story):
    return max((fact.session for fact in story if fact.kind == "session"), default=0)


def replay(story, wanted=lambda fact: True):
    """The table after the wanted facts, and the faults of each."""
    table, faults = Table(last_session(story)), {}
    for fact in filter(wanted, story):
        faults[fact.id] = table.faults(fact)
        table.apply(fact)
    return table, faults


def inside(advance, minutes, number):
    """The fields that put a consequence in an advance: by minute, and then by number."""
    position = advance.order[1] + ROOM * Fraction(minutes * 10**4 + number, 10**12)
    return {"order": (advance.session, position), "inside": (advance.id, minutes)}


class Model:
    def __init__(self):
        self.facts = {}
        self.undos, self.redos = [], []
        self._orders = set()

    @property
    def story(self):
        return story_of(self.facts)

    @property
    def now(self):
        return replay(self.story)[0]

    def at(self, order, without=None):
        story = [fact for fact in self.story if fact.id != without]
        table = Table(last_session(story))
        for fact in story:
            # With a fact left out, later ones may make no sense. Only levels and prices are asked.
            if fact.order < order and fact.kind in ("rules", "create", "buy", "grant", "finish"):
                table.apply(replace(fact, kind="grant") if fact.kind == "finish" else fact)
        return table

    def just_before(self, fact, number):
        if fact.kind == "session":
            return (fact.session - 1, number)
        session, position = fact.order
        lower = [at for s, at in self._orders if s == session and at < position]
        return (session, (max([ceil(position) - 1 + ROOM, *lower]) + position) / 2)

    def plan(self, changed, dice, *, reprice=False, cascade=False, ruling=False, paid=False):
        """Put new facts, or new versions of old ones, into the story, and follow the effects."""
        subjects = {fact.id for fact in changed}
        facts = {**self.facts, **{fact.id: fact for fact in changed}}
        known = self._known(changed, story_of(facts))
        retime = any(fact.kind == "advance" for fact in changed)
        plan, refused, due_at = Plan(facts), [], {}
        table = Table(last_session(story_of(facts)))

        def new_faults(fact):
            had = known.get((fact.id, fact.who), ())
            return [fault for fault in table.faults(fact) if not covers(had, fault)]

        for old in story_of(facts):
            fact, own = old, old.id in subjects
            if retime and fact.clock is not None:
                fact = replace(fact, clock=table.reading(fact))
            fact = _following_its_start(fact, table)
            if reprice and "mispriced" in dict(new_faults(fact)) and not (own and paid):
                fact = replace(fact, amount=table.price(fact.who, fact.skill, fact.level))
            faults = new_faults(fact)
            senseless = "orphaned" in dict(faults)
            if faults and ruling and not senseless:
                plan.rulings.append(Fact(0, (), "ruling", fact.who, about=fact.id, faults=faults))
            elif faults and cascade and not own:
                facts[fact.id] = replace(old, void=True)
                continue
            elif faults:
                refused += [(fact.id, code) for code, _ in faults]
                if senseless:
                    break
            if fact.id not in self.facts:
                fact = replace(fact, broke=frozenset(dict(faults)))
            facts[fact.id] = fact
            if fact.by_itself and fact.clock > old.clock:
                due_at[fact.id] = _due(fact, table)
            table.apply(fact)
        if refused:
            raise Refused(refused)
        facts.update((fact.id, fact) for fact in _brought_back(story_of(facts), due_at))
        while due := table.next_due(table.clock, dice):
            plan.late.append(Fact(0, (), **due))
            table.apply(plan.late[-1])
        return plan

    def _known(self, changed, new_story):
        """The faults that block nothing: those there now, and those ruled for a restored fact."""
        faults = replay(self.story)[1]
        known = {(key, self.facts[key].who): faults[key] for key in faults}
        for fact in changed:
            if fact.id in self.facts and self.facts[fact.id].void:
                known[fact.id, fact.who] = ruled(new_story, fact)
        return known

    def commit(self, plan, ruling_numbers, late_numbers):
        facts, session = plan.facts, last_session(story_of(plan.facts))
        for ruling, number in zip(plan.rulings, ruling_numbers, strict=True):
            facts[number] = replace(ruling, id=number, order=(session, number))
        late = [replace(f, id=n) for f, n in zip(plan.late, late_numbers, strict=True)]
        facts.update((fact.id, fact) for fact in _settled(story_of(facts), late))
        self.undos.append(self.facts)
        self.redos.clear()
        self.facts = facts
        self._orders.update(fact.order for fact in facts.values())

    def undo(self):
        self.redos.append(self.facts)
        self._return_to(self.undos.pop())

    def redo(self):
        self.undos.append(self.facts)
        self._return_to(self.redos.pop())

    def _return_to(self, facts):
        self.facts = {key: replace(fact, void=True) for key, fact in self.facts.items()} | facts


def ruled(story, fact):
    rulings = (f for f in story if f.kind == "ruling" and (f.about, f.who) == (fact.id, fact.who))
    return [fault for ruling in rulings for fault in ruling.faults]


def _following_its_start(fact, table):
    if fact.kind in ("finish", "cancel") and fact.who in table.heroes:
        start, _ = table.heroes[fact.who].courses.get(fact.about, (fact, 0))
        return replace(fact, skill=start.skill, level=start.level)
    return fact


def _due(fact, table):
    if fact.kind == "finish":
        return table.heroes[fact.who].courses[fact.about][1]
    return table.things[fact.item].checked_at


def _on_time(story, fact, clock):
    advance = next(f for f in story if f.kind == "advance" and clock <= f.clock + f.amount)
    return replace(fact, clock=clock, **inside(advance, clock - advance.clock, fact.id))


def _same_matter(story, fact):
    matter = (fact.item, fact.skill, fact.skill and fact.who)
    return [f for f in story if (f.item, f.skill, f.skill and f.who) == matter]


def _with(story, facts):
    return story_of({fact.id: fact for fact in [*story, *facts]})


def _undisturbing(story, placed):
    """Every check, and each finish that gives no fact a fault that it did not have."""
    before, kept = replay(story)[1], []
    for fact in sorted(placed, key=lambda fact: fact.order):
        after = replay(_with(story, [*kept, fact]))[1] if fact.kind == "finish" else before
        if all(covers(before[key], fault) for key in before for fault in after[key]):
            kept.append(fact)
    return kept


def _brought_back(story, due_at):
    """Each fact that has been made late goes where it fell due, if nothing lies between."""
    moved = []
    for fact in story:
        if due_at.get(fact.id, inf) < (fact.clock or 0):
            then = _on_time(story, fact, due_at[fact.id])
            others = _same_matter(_with(story, moved), fact)
            if not any(then.order < other.order < fact.order for other in others):
                moved.append(then)
    return _undisturbing(story, moved)


def _settled(story, late):
    """Each overdue fact goes where it fell due, unless that would disturb what came after."""
    table = replay(story)[0]
    now = {f.id: replace(f, order=(table.last_session, f.id), clock=table.clock) for f in late}
    placed, postponed = [], []
    for fact in late:
        then = _on_time(story, fact, fact.clock)
        if any(other.order > then.order for other in _same_matter(story + postponed, fact)):
            postponed.append(now[fact.id])
        else:
            placed.append(then)
    return (now | {fact.id: fact for fact in _undisturbing(story, placed)}).values()
