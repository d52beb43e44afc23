"""What the state machine's steps share: seeded choices among what the story now offers."""

import random

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

from tests.simulation.games import HOUR
from tests.simulation.model import last_session
from xpledger import InputError

SPANS = [1, HOUR, 3 * HOUR, 20 * HOUR - 1, 20 * HOUR, 40 * HOUR, 100 * HOUR, 240 * HOUR, 800 * HOUR]
PLAIN = [(), (), (), (), ("ruling",), ("ruling",), ("dry_run",)]
REMEDIES = [
    *[(), ("cascade",), ("cascade",), ("ruling",), ("reprice",), ("reprice", "cascade")],
    *[("cascade", "ruling"), ("reprice", "cascade", "ruling"), ("cascade", "dry_run")],
]
#: Low enough that no correction takes a skill past the top level of a game.
TOP = 4
TRIES = 5
SEEDS = st.integers(0, 2**32)


class Pass(Exception):
    """The step has nothing to work on."""


def step(method):
    """A rule that draws its choices from a seeded generator."""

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


class Steps(RuleBasedStateMachine):
    """Needs `play`, with its `ledger`, its `model` and that one's `game`."""

    def pick(self, choices):
        if not (choices := list(choices)):
            raise Pass
        return self.chance.choice(choices)

    def hero(self, table):
        return self.pick(who for who in table.heroes if who in self.game.party)

    def subject(self, void=False, kinds=None):
        """A kind first, so that the rare kinds are corrected as often as awards are."""
        facts = self.model.facts.values()
        facts = [f for f in facts if f.void == void and f.order and f.who != "Bystander"]
        facts = [f for f in facts if f.kind != "played"]  # It stands for its whole game.
        kind = self.pick(sorted({f.kind for f in facts if not kinds or f.kind in kinds}))
        return self.pick(fact for fact in facts if fact.kind == kind)

    def number_of(self, fact):
        """Any version's number names the entry."""
        return self.pick([fact.id, *(n for n, of in self.play.origins.items() if of == fact.id)])

    def before(self, moved=None):
        """Options that name a place in the story, and that place."""
        fact = self.pick(f for f in self.model.story if f != moved and f.who != "Bystander")
        return {"before": self.number_of(fact)}, self.model.just_before(fact)

    def place(self):
        """For a new entry: the options, the place, the table there, and the flags to go with it."""
        last, backdated = last_session(self.model.story), self.pick([True, False, False])
        where, order = {}, self.model.end_of(last)
        if backdated and self.pick([True, False]):
            where, order = self.before()
        elif backdated:
            where = {"session": self.pick(range(last + 1))}
            order = self.model.end_of(where["session"])
        return where, order, self.model.at(order), self.pick(REMEDIES if where else PLAIN)

    def next_skill(self, table, who):
        return self.pick(skill for skill in self.game.skills if table.level(who, skill) < TOP)

    def refused(self, command, code):
        with self.play.writing_nothing(), pytest.raises(InputError) as caught:
            command()
        assert caught.value.code == code
