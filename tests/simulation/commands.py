"""The steps of the state machine: each command, with the facts that it should come to."""

import random
from dataclasses import replace
from functools import partial

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

from tests.simulation.model import last_session, replay, ruled
from tests.simulation.rulebook import DAY, HOUR, REPAIR_UNITS, SKILLS, covers, repair_works
from xpledger import InputError

PARTY = {
    "Ana": ("Military", ("Beam Weapons", "Technician")),
    "Bo": ("Technological", ("Technician", "Medical")),
    "Cy": ("Military", ("Beam Weapons", "Melee Weapons")),
}
AREAS = sorted({area for area, _ in SKILLS.values()})
SPANS = [1, HOUR, 3 * HOUR, DAY - 1, DAY, 2 * DAY, 5 * DAY, 12 * DAY, 40 * DAY]
PLAIN = [(), (), (), (), ("ruling",), ("ruling",), ("dry_run",)]
REMEDIES = [
    *[(), ("cascade",), ("cascade",), ("ruling",), ("reprice",), ("reprice", "cascade")],
    *[("cascade", "ruling"), ("reprice", "cascade", "ruling"), ("cascade", "dry_run")],
]
MOVABLE = ("award", "spend", "buy", "grant", "income", "outlay", "item")
DATABLE = ("start", "cancel", "give", "remove", "break", "repair", "rules")
FAR_REACHING = ("grant", "cancel", "give", "remove", "break", "ruling")
TOP = 6
TRIES = 5
SEEDS = st.integers(0, 2**32)


class Pass(Exception):
    """The step has nothing to work on."""


def step(method):
    """A rule that draws its choices from a seeded generator, among what the story now offers."""

    def run(self, seed):
        self.chance = random.Random(f"{seed} {self.play.last}")
        for _ in range(TRIES):
            try:
                return method(self)
            except Pass:
                continue
        return None

    run.__name__ = method.__name__
    return rule(seed=SEEDS)(run)


class Commands(RuleBasedStateMachine):
    """Needs `play`, with its `ledger` and its `model`."""

    def pick(self, choices):
        if not (choices := list(choices)):
            raise Pass
        return self.chance.choice(choices)

    def hero(self, table=None):
        return self.pick(who for who in (table or self.model.now).heroes if who in PARTY)

    def thing(self, wanted=lambda thing: True):
        return self.pick((key, t) for key, t in self.model.now.things.items() if wanted(t))

    def subject(self, void=False, kinds=None):
        """A kind first, so that the rare kinds are corrected as often as awards are."""
        facts = [f for f in self.model.facts.values() if f.void == void and f.who != "Bystander"]
        kind = self.pick(sorted({f.kind for f in facts if not kinds or f.kind in kinds}))
        return self.pick(fact for fact in facts if fact.kind == kind)

    def number_of(self, fact):
        """Any version's number names the entry."""
        return self.pick([fact.id, *(n for n, of in self.play.origins.items() if of == fact.id)])

    def past(self, moved=None):
        """Options that name a place in the story, and that place."""
        story, number = self.model.story, self.play.last + 1
        if self.pick([True, False]):
            session = self.pick(range(last_session(story) + 1))
            if moved and session == moved.session:
                raise Pass
            return {"session": session}, (session, moved.id if moved else number)
        fact = self.pick(f for f in story if not f.inside and f != moved and f.who != "Bystander")
        return {"before": self.number_of(fact)}, self.model.just_before(fact, number)

    def place(self):
        """For a new entry: the options, the place, and the flags that go with them."""
        if self.pick([True, False]):
            return {}, self.play.fact("").order, self.pick(PLAIN)
        return *self.past(), self.pick(REMEDIES)

    def next_level(self, table, who):
        skill = self.pick(skill for skill in SKILLS if table.level(who, skill) < TOP)
        return skill, table.level(who, skill) + 1

    def do(self, command, kind, who=None, **fields):
        self.play.run(command, [self.play.fact(kind, who, **fields)], self.pick(PLAIN))

    @step
    def award(self):
        (where, order, flags), xp, who = self.place(), self.pick([1, 5, 20]), self.hero()
        fact = self.play.fact("award", who, order, amount=xp)
        self.play.run(partial(self.ledger.award, xp, who, **where), [fact], flags)

    @step
    def spend_or_earn(self):
        (where, order, flags), who = self.place(), self.hero()
        command, kind, field, amount = self.pick(
            [
                (self.ledger.spend, "spend", "amount", self.pick([1, 7, 20])),
                (self.ledger.credits_add, "income", "amount", 100),
                (self.ledger.credits_spend, "outlay", "fee", self.pick([50, 150])),
            ]
        )
        fact = self.play.fact(kind, who, order, **{field: amount})
        self.play.run(partial(command, amount, who, **where), [fact], flags)

    @step
    def buy(self):
        where, order, flags = self.place()
        table, paid = self.model.at(order), self.pick([None, None, None, 4])
        skill, level = self.next_level(table, who := self.hero(self._both(table)))
        xp = paid or table.price(who, skill, level)
        fact = self.play.fact("buy", who, order, skill=skill, level=level, amount=xp)
        command = partial(self.ledger.buy, who, skill, paid=paid, **where)
        self.play.run(command, [fact], flags, paid=True)

    @step
    def grant(self):
        where, order, flags = self.place()
        table = self.model.at(order)
        skill, level = self.next_level(table, who := self.hero(self._both(table)))
        level = self.pick(range(level, min(level + 2, TOP) + 1))
        fact = self.play.fact("grant", who, order, skill=skill, level=level)
        self.play.run(partial(self.ledger.grant, who, skill, to=level, **where), [fact], flags)

    def _both(self, table):
        table.heroes = {who: h for who, h in table.heroes.items() if who in self.model.now.heroes}
        return table

    @step
    def start_a_session_or_adopt_rules(self):
        if self.pick([True, True, False]):
            order = (last_session(self.model.story) + 1, 0)
            self.do(self.ledger.session_start, "session", order=order)
        else:
            outside = self.pick([1, 2, 3])
            settings = {"levels.outside_multiplier": outside}
            self.do(partial(self.ledger.rules_adopt, None, settings), "rules", amount=outside)

    @step
    def start_training(self):
        table = self.model.now
        skill, level = self.next_level(table, who := self.hero())
        options, fields = {"method": "hypno"}, {"takes": 100 * HOUR, "fee": 100}
        teachers = [other for other in table.heroes if table.level(other, skill) >= level]
        if teachers and self.pick([True, True, False]):
            teacher = self.pick(other for other in teachers if other in PARTY)
            options = {"method": "teacher", "teacher": teacher}
            fields = {"takes": 40 * DAY, "other": teacher}
        elif self.pick([True, False]):
            takes = self.pick(SPANS)
            options, fields = {"method": "practice", "takes": f"{takes}min"}, {"takes": takes}
        fields.update(skill=skill, level=level, amount=table.price(who, skill, level))
        command = partial(self.ledger.train_start, who, skill, **options)
        self.do(command, "start", who, clock=table.clock, **fields)

    @step
    def end_training(self):
        table = self.model.now
        courses = table.heroes[who := self.hero()].courses.values()
        start, _ = self.pick(sorted(courses, key=lambda course: (course[1], course[0].id))[:1])
        kind = self.pick(["finish", "cancel", "cancel"])
        command = partial(getattr(self.ledger, f"train_{kind}"), who)
        fields = {"skill": start.skill, "level": start.level}
        self.do(command, kind, who, about=start.id, clock=table.clock, **fields)

    @step
    def advance(self):
        minutes, stop = self.pick(SPANS), self.pick([False, False, True])
        rolls = [self.pick([10, 11, 20, 21, 100]) for _ in range(self.pick([0, 0, 2, 5]))]
        command = partial(self.ledger.advance, f"{minutes}min", rolls=rolls, stop_at_breakdown=stop)
        self.play.run(command, self.play.passage(minutes, rolls, stop), self.pick(PLAIN))

    @step
    def get_give_or_lose_an_item(self):
        kind, who = self.pick(["item", "give", "give", "give", "remove"]), self.hero()
        if kind == "item":
            name = self.pick(["Car", "Pump", "Winch"])
            self.do(partial(self.ledger.item_add, who, name, kind="machine"), kind, who, name=name)
            return
        key, thing = self.thing(lambda thing: thing.owner != who)
        if kind == "give":
            command = partial(self.ledger.item_give, thing.owner, thing.name, who)
        else:
            command = partial(self.ledger.item_remove, thing.owner, thing.name)
        self.do(command, kind, thing.owner, item=key, other=who)

    @step
    def break_an_item(self):
        key, thing = self.thing(lambda thing: not thing.severity or self.pick([True, False]))
        severity = self.pick(REPAIR_UNITS)
        kind = "severity" if thing.broken and not thing.severity else "break"
        command = partial(self.ledger.breakdown, thing.owner, thing.name, severity=severity)
        self.do(command, kind, thing.owner, item=key, severity=severity, clock=self.model.now.clock)

    @step
    def repair(self):
        table, (key, thing) = self.model.now, self.thing(lambda t: t.broken or t.patched_by)
        in_field, mechanic = self.pick([True, True, True, False]), self.pick([None, self.hero()])
        severity, fee = self.pick(REPAIR_UNITS), self.pick([0, 0, 60])
        roll, time_roll = self.pick([1, 1, 40, 50, 51, 60, 96]), self.pick([1, 3, 10])
        other = mechanic or (thing.owner if in_field else None)
        options = {"mechanic": mechanic, "roll": roll, "time_roll": time_roll}
        fields = {"severity": severity, "fee": fee}
        self.do(
            partial(
                self.ledger.repair, thing.owner, thing.name, field=in_field, **options, **fields
            ),
            "repair",
            thing.owner,
            item=key,
            clock=table.clock,
            in_field=in_field,
            other=other,
            roll=other and roll,
            worked=not other or repair_works(roll, table.level(other, "Technician")),
            takes=time_roll * REPAIR_UNITS[severity],
            **fields,
        )

    @step
    def void(self):
        self._void_or_restore(self.ledger.void, void=True)

    @step
    def cut_short_a_story_line(self):
        """Void one of the entries on which others most often rest."""
        self._void_or_restore(self.ledger.void, void=True, kinds=FAR_REACHING)

    @step
    def restore(self):
        self._void_or_restore(self.ledger.restore, void=False)

    def _void_or_restore(self, command, void, kinds=None):
        facts = {self.subject(not void, kinds).id: None for _ in range(self.pick([1, 1, 1, 2]))}
        facts = [replace(self.model.facts[key], void=void) for key in facts]
        self.play.run(partial(command, *map(self.number_of, facts)), facts, self.pick(REMEDIES))

    @step
    def amend_a_figure(self):
        old = self.subject()
        if old.kind in ("award", "spend", "buy", "start"):
            xp, option = self.pick([1, 4, 12, 30]), "paid" if old.skill else "xp"
            self._amend(old, replace(old, amount=xp), **{option: xp})
        elif old.kind == "repair":
            new = replace(old, in_field=not old.in_field, other=old.other or old.who)
            self._amend(old, new, field=new.in_field)
        else:
            raise Pass

    @step
    def amend_a_psa(self):
        old, psa = self.subject(kinds=["create"]), self.pick(AREAS)
        self._amend(old, replace(old, psa=psa), [("reprice",), ("reprice", "ruling")] * 3, psa=psa)

    @step
    def amend_a_course_to_another_skill(self):
        old = self.subject(kinds=["start"])
        table = self.model.at(old.order)
        skill, level = self.next_level(table, old.who)
        if skill == old.skill:
            raise Pass
        price = table.price(old.who, skill, level)
        self._amend(old, replace(old, skill=skill, level=level, amount=price), skill=skill)

    @step
    def cut_an_advance_short(self):
        """So that it ends just before something that happened in it."""
        key, minutes = self.pick(fact.inside for fact in self.model.story if fact.inside)
        old, minutes = self.model.facts[key], max(minutes - self.pick([0, 1, HOUR]), 1)
        if not old.void:
            new = replace(old, amount=minutes)
            self._amend(old, new, [("cascade", "ruling")] * 5, takes=f"{minutes}min")

    @step
    def amend_an_advance(self):
        old, minutes = (
            self.pick(f for f in self.model.story if f.kind == "advance"),
            self.pick(SPANS),
        )
        self._amend(old, replace(old, amount=minutes), takes=f"{minutes}min")

    @step
    def move_an_entry(self):
        old = self.subject(kinds=MOVABLE + DATABLE)
        if old.kind in DATABLE or self.pick([True, False]):
            where, order = self.past(old)
            self._amend(old, replace(old, order=order), **where)
            return
        new = replace(old, who=self.hero())
        if old.kind == "buy" and new != old:
            table = self.model.at(old.order, without=old.id)
            level = table.level(new.who, old.skill) + 1
            if new.who not in table.heroes or level > TOP:
                raise Pass
            new = replace(new, level=level, amount=table.price(new.who, old.skill, level))
        self._amend(old, new, character=new.who)

    def _amend(self, old, new, favourites=(), **options):
        if new == old:
            raise Pass
        command = partial(self.ledger.amend, self.number_of(old), **options)
        self.play.run(command, [new], self.pick([*REMEDIES, *favourites]), paid="paid" in options)

    @step
    def allow(self):
        story = self.model.story
        faults = replay(story)[1]
        fact = self.pick(fact for fact in story if faults[fact.id])
        command = partial(self.ledger.allow, self.number_of(fact), "On reflection")
        if unruled := [f for f in faults[fact.id] if not covers(ruled(story, fact), f)]:
            self.play.run(
                command, [self.play.fact("ruling", fact.who, about=fact.id, faults=unruled)]
            )
        else:
            self._refused(command, "nothing-to-do")

    @step
    def undo(self):
        for _ in range(self.pick([1, 1, 2, 3])):
            if len(self.model.undos) > 1:
                self.play.recorded(self.ledger.undo())
                self.model.undo()
        for _ in range(self.pick([0, 0, 1, 2])):
            self._redo()

    @step
    def redo(self):
        self._redo()

    def _redo(self):
        if self.model.redos:
            self.play.recorded(self.ledger.redo())
            self.model.redo()
        else:
            self._refused(self.ledger.redo, "nothing-to-redo")

    def _refused(self, command, code):
        with self.play.writing_nothing(), pytest.raises(InputError) as caught:
            command()
        assert caught.value.code == code
