"""One command at a time, given to both the model and a real campaign, which must agree on it."""

import random
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import pytest
from hypothesis import note

from tests.simulation.model import Model, Refused, inside, last_session
from tests.simulation.rulebook import Fact
from tests.support.table import WallClock
from xpledger import Ledger, Refusal

CONSEQUENCES = ("training-finished", "patch-held", "equipment-broke-down")


class Play:
    def __init__(self, location):
        self.model, self.last = Model(), 1
        #: For each amendment's number, the original's.
        self.origins = {}
        self._rolls = None
        self.ledger = Ledger.init(location, "Simulation", now=WallClock(), dice=self._roll)

    def _roll(self, sides):
        assert self._rolls, "only a write may roll dice"
        return self._rolls()

    def dice(self):
        """The same rolls each time that it is asked, until something is recorded."""
        return partial(random.Random(self.last).randint, 1, 100)

    def origin(self, number):
        return self.origins.get(number, number)

    def fact(self, kind, who=None, order=None, **fields):
        """The fact that the next entry will be: at the end of the story, unless given an order."""
        number = self.last + 1
        order = order or (last_session(self.model.story), number)
        return Fact(number, order, kind, who, **fields)

    def passage(self, minutes, given, stop):
        """The facts of an advance, worked out one consequence at a time."""
        table, rolled, given = self.model.now, self.dice(), list(given)
        advance = self.fact("advance", clock=table.clock)
        facts, end = [], table.clock + minutes
        while due := table.next_due(end, lambda: given.pop(0) if given else rolled()):
            number = advance.id + len(facts) + 1
            facts.append(
                Fact(number, **inside(advance, due["clock"] - advance.clock, number), **due)
            )
            table.apply(facts[-1])
            if stop and due["kind"] == "check" and not due["worked"]:
                end = due["clock"]
        return [replace(advance, amount=end - advance.clock), *facts]

    def run(self, command, facts, flags=(), paid=False):
        """`command` takes the options that `flags` name. `facts` are what it adds or changes."""
        note(f"    # entry {self.last + 1}: {_told(command)} {flags}")
        remedies = {flag: True for flag in flags if flag != "dry_run"}
        try:
            plan = self.model.plan(facts, self.dice(), paid=paid, **remedies)
        except Refused as refused:
            with self.writing_nothing(), pytest.raises(Refusal) as caught:
                self._call(command, flags)
            self._check_refusal(caught.value, refused.findings)
            for way in caught.value.ways:
                self.model.plan(facts, self.dice(), paid=paid, **way._asdict())
            return
        if "dry_run" in flags:
            with self.writing_nothing():
                self._call(command, flags)
            return
        new = {fact.id for fact in facts}
        entries = [e for e in self.recorded(self._call(command, flags)) if e.number not in new]
        rulings = [entry.number for entry in entries if entry.kind == "ruling-made"]
        late = [
            entry.number for entry in entries if entry.kind in CONSEQUENCES and not entry.amends
        ]
        assert (len(rulings), len(late)) == (len(plan.rulings), len(plan.late))
        self.model.commit(plan, rulings, late)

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

    def _call(self, command, flags):
        self._rolls = self.dice()
        try:
            return command(**{flag: "So be it" if flag == "ruling" else True for flag in flags})
        finally:
            self._rolls = None

    def _check_refusal(self, refusal, expected):
        found = [(self.origin(finding.entry), finding.code) for finding in refusal.findings]
        # Past an entry that makes no sense, the model has no opinion.
        assert (found[: len(expected)] if expected[-1][1] == "orphaned" else found) == expected
        assert refusal.code == expected[0][1]


def _told(command):
    command = partial(command)
    return f"{command.func.__name__} {command.args} {command.keywords}"
