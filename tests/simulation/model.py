"""The typed entries as a plain dict of facts. It replays everything, and undoes by copying."""

from dataclasses import dataclass, field, replace
from fractions import Fraction

from tests.simulation.rulebook import ORPHANED, Fact, Table, covers


class Refused(Exception):
    """`findings` are (fact, code) in story order, as far as the first that makes no sense."""

    def __init__(self, findings):
        super().__init__(findings)
        self.findings = findings


@dataclass
class Plan:
    """What a command should do. Its `rulings` still wait for their numbers."""

    facts: dict
    rolls: dict = field(default_factory=dict)
    rulings: list = field(default_factory=list)
    cascaded: list = field(default_factory=list)


def story_of(facts):
    """An answer to a dispute has no order, since it changes no sheet."""
    standing = (fact for fact in facts.values() if fact.order and not fact.void)
    return sorted(standing, key=lambda fact: fact.order)


def last_session(story):
    return max((fact.session for fact in story if fact.kind == "session"), default=0)


def ruled(story, fact):
    rulings = (f for f in story if f.kind == "ruling" and (f.about, f.who) == (fact.id, fact.who))
    return [fault for ruling in rulings for fault in ruling.faults]


class Model:
    def __init__(self, game):
        self.game, self.facts = game, {}
        #: Every check that has been rolled, whether or not it still happens.
        self.rolls = {}
        #: The number and the subject of each. They are a player's, so no undo reaches them.
        self.disputes = []
        self.undos, self.redos = [], []
        self._positions = {Fraction(0)}

    @property
    def story(self):
        return story_of(self.facts)

    @property
    def now(self):
        return self.at()

    def table(self):
        return Table(self.game, last_session(self.story), lambda *check: self.rolls[check])

    def at(self, order=None):
        """The table just before a place in the story, or at its end."""
        table = self.table()
        for fact in self.story:
            if order is None or fact.order < order:
                table.apply(fact)
        return table

    def judged(self, judge):
        """What a function of the table and a fact says of each fact, just before it."""
        table, verdicts = self.table(), {}
        for fact in self.story:
            verdicts[fact.id] = judge(table, fact)
            table.apply(fact)
        return verdicts

    def end_of(self, session):
        return (session, max(self._positions) + 1)

    def just_before(self, fact):
        if fact.kind == "session":
            return self.end_of(fact.session - 1)
        session, position = fact.order
        return (session, (max(at for at in self._positions if at < position) + position) / 2)

    def split(self, first):
        """The facts as they are once a game session starts just before one of them."""
        return self._moved(first.order, lambda session, at: (session + 1, at))

    def merged(self, start):
        def lowered(session, at):
            return (session - 1, at + max(self._positions) * (session == start.session))

        return [*self._moved((start.session, 1e-9), lowered), replace(start, void=True)]

    def _moved(self, since, new_order):
        """Void facts move too, but for the starts of game sessions."""
        placed = (
            f for f in self.facts.values() if f.order and not (f.void and f.kind == "session")
        )
        return [replace(f, order=new_order(*f.order)) for f in placed if f.order >= since]

    def plan(self, changed, dice, moved=(), *, reprice=False, cascade=False, ruling=False):
        """Put new facts, or new versions of old ones, into the story, and decide it all again.

        `moved` facts only take another place. `dice` gives the checks, kept ones included.
        """
        plan = Plan(self.facts | {fact.id: fact for fact in (*moved, *changed)})
        story, own, refused = story_of(plan.facts), {fact.id for fact in changed}, []
        table = Table(self.game, last_session(story), dice)
        had = self.judged(Table.faults)
        usual = self.judged(lambda then, fact: then.decided(fact, reprice))
        for old in story:
            was = self.facts.get(old.id)
            is_asked_anew = old.id in own and not (was and was.void)
            fact = table.decided(old, reprice or is_asked_anew)
            if old.id not in own and fact and replace(fact, order=was.order) == usual[old.id]:
                fact = old  # Nothing that it rests on has changed.
            known = ruled(story, old) + (had.get(old.id, []) if was and was.who == old.who else [])
            faults = [f for f in (table.faults(fact) if fact else ORPHANED) if not covers(known, f)]
            if faults and ruling and faults != ORPHANED:
                plan.rulings.append(Fact(0, (), "ruling", old.who, about=old.id, faults=faults))
            elif faults and cascade and old.id not in own:
                plan.facts[old.id] = replace(old, void=True)
                plan.cascaded.append(old.id)
                continue
            elif faults:
                refused += [(old.id, code) for code, _ in faults]
                if faults == ORPHANED:
                    break
            plan.facts[old.id] = fact if was else replace(fact, broke=frozenset(dict(faults)))
            table.apply(fact)
        if refused:
            raise Refused(refused)
        plan.rolls = self.rolls | table.rolls
        return plan

    def commit(self, plan, ruling_numbers):
        self.undos.append((self.facts, self.rolls))
        self.redos.clear()
        self.facts, self.rolls = plan.facts, plan.rolls
        self._positions.update(fact.order[1] for fact in self.facts.values() if fact.order)
        for ruling, number in zip(plan.rulings, ruling_numbers, strict=True):
            order = self.end_of(last_session(self.story))
            self.facts[number] = replace(ruling, id=number, order=order)
            self._positions.add(order[1])

    def undo(self):
        self.redos.append((self.facts, self.rolls))
        self._return_to(*self.undos.pop())

    def redo(self):
        self.undos.append((self.facts, self.rolls))
        self._return_to(*self.redos.pop())

    def _return_to(self, facts, rolls):
        self.facts = {key: replace(fact, void=True) for key, fact in self.facts.items()} | facts
        self.rolls = rolls

    def dispute_list(self):
        """The subject of each, and whether it is settled."""
        answers = [fact for fact in self.facts.values() if fact.kind == "settle" and not fact.void]
        return [
            (about, any(answer.about == about and answer.id > number for answer in answers))
            for number, about in self.disputes
        ]
