"""One command at a time, given to both the model and a real campaign, which must agree on it."""

import random
from contextlib import contextmanager, suppress
from functools import partial

import pytest
from hypothesis import note

from tests.simulation.model import Model, Refused, last_session
from tests.simulation.rulebook import MONTH_CAP, Fact
from tests.support.table import WallClock
from xpledger import Ledger, Refusal


class Play:
    def __init__(self, location, game):
        self.model, self.last = Model(game), 1
        #: For each amendment's number, the original's. And each character's id.
        self.origins, self.ids = {}, {}
        rules = {"rules": game.name, "settings": {"awards.month_cap": MONTH_CAP}}
        self.ledger = Ledger.init(location, "Simulation", **rules, now=WallClock())
        self.ledger._seeded_dice = self

    def after(self, head):
        """Stands in for the program's dice, so that the model can tell how they will fall."""
        return lambda question, sides: self._throw(*question[1:])

    def _throw(self, repair, nth):
        """Another roll once anything is recorded, so a check that is rolled again shows."""
        return random.Random(f"{self.last} {repair} {nth}").randint(1, 100)

    def dice(self, given=None):
        rolls = self.model.rolls | (given or {})
        return lambda *check: rolls.get(check) or self._throw(*check)

    def origin(self, number):
        return self.origins.get(number, number)

    def fact(self, kind, who=None, order=None, **fields):
        """The fact that the next entry will be: at the end of the story, unless given an order."""
        if order is None:
            order = self.model.end_of(last_session(self.model.story))
        return Fact(self.last + 1, order, kind, who, **fields)

    def run(self, command, facts, flags=(), moved=(), rolls=None):
        """`command` takes the options that `flags` name. `facts` are what it adds or changes."""
        note(f"    # entry {self.last + 1}: {_told(command)} {flags}")
        remedies = {flag: True for flag in flags if flag != "dry_run"}
        planning = partial(self.model.plan, facts, self.dice(rolls), moved)
        call = partial(
            command, **{flag: "So be it" if flag == "ruling" else True for flag in flags}
        )
        try:
            plan = planning(**remedies)
        except Refused as refused:
            with self.writing_nothing(), pytest.raises(Refusal) as caught:
                call()
            self._check_refusal(caught.value, refused.findings, partial(planning, **remedies))
            return None
        if "dry_run" in flags:
            with self.writing_nothing():
                return call()
        outcome, new = call(), {fact.id for fact in facts}
        made = (e for e in self.recorded(outcome) if e.number not in new and not e.amends)
        self.model.commit(plan, [entry.number for entry in made if entry.kind == "ruling-made"])
        return outcome

    def recorded(self, outcome):
        numbers = [entry.number for entry in outcome.entries]
        assert numbers == list(range(self.last + 1, self.last + 1 + outcome.count))
        self.last = numbers[-1]
        self.origins.update((e.number, e.amends) for e in outcome.entries if e.amends)
        return outcome.entries

    @contextmanager
    def writing_nothing(self):
        receipt = self.ledger.receipt()
        yield
        assert self.ledger.receipt() == receipt

    def _check_refusal(self, refusal, expected, planning):
        found = [(self.origin(finding.entry), finding.code) for finding in refusal.findings]
        assert (found[0], refusal.code) == (expected[0], expected[0][1])
        assert set(expected) <= set(found)
        listed = {entry for entry, _ in found}
        for way in refusal.ways:
            plan = planning(**way._asdict())
            assert planning.keywords.get("cascade") or set(plan.cascaded) <= listed
        with suppress(Refused):
            planning(reprice=True, cascade=True, ruling=True)
            assert refusal.ways, "a refusal offers a way if there is one"


def _told(command):
    command = partial(command)
    return f"{command.func.__name__} {command.args} {command.keywords}"
