"""A seeded run of play, corrections, undo and redo, in step with an independent model.

For a hunt that is 50 times as long: XPLEDGER_SEED=7 XPLEDGER_SIMULATIONS=50 pytest tests/simulation
"""

import os
import random
from contextlib import ExitStack, suppress
from functools import partial
from itertools import count
from unittest.mock import patch

import pytest
from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, run_state_machine_as_test

from tests.simulation.commands import Commands
from tests.simulation.corrections import Corrections
from tests.simulation.games import HOUR, AlphaDawn, PerLevel
from tests.simulation.model import last_session, ruled
from tests.simulation.play import Play
from tests.simulation.rulebook import Table, covers
from tests.simulation.steps import SEEDS, Pass, step
from xpledger.store.application import CampaignApplication


def _state(item):
    return item.state, item.next_check and (item.next_check.at.minutes, item.next_check.chance)


class Simulation(Commands, Corrections):
    def __init__(self, location, game):
        super().__init__()
        self.cleanup, self.game, self.play = ExitStack(), game, Play(location, game)
        self.ledger, self.model = self.cleanup.enter_context(self.play.ledger), self.play.model
        self.receipts, self.remembered, self.streams_read = [], [], set()
        self.checked = 0

    def teardown(self):
        with self.cleanup:
            assert self.ledger.verify(self.receipts).problems == []

    @initialize(interval=st.sampled_from([1, 2, 3, 5]), seed=SEEDS)
    def begin(self, interval, seed):
        """A party in mid-campaign, so that the first correction already has much to reach."""
        play, ledger, party = self.play, self.ledger, self.game.party
        self.cleanup.enter_context(patch.object(CampaignApplication, "snapshot_interval", interval))
        for who, (psa, skills) in {"Bystander": party["Cy"], **party}.items():
            command = partial(ledger.character_add, who, psa=psa, skills=skills, credits=150)
            outcome = play.run(
                command, [play.fact("create", who, psa=psa, skills=skills, amount=150)]
            )
            play.ids[who] = outcome.entries[0].character_id
        self._watch_reads()
        play.run(ledger.session_start, [play.fact("session", order=(1, 0))])
        for who in party:
            play.run(partial(ledger.award, 30, who), [play.fact("award", who, amount=30)])
        for who, skill, level in self.game.masters:
            fact = play.fact("grant", who, skill=skill, level=level)
            play.run(partial(ledger.grant, who, skill, to=level), [fact])
        for who, name in ("Ana", "Car"), ("Cy", "Pump"):
            self._mended_item(who, name)
        chance = random.Random(seed)
        for each in chance.sample([*3 * ["buy", "start_training", "advance"], "end_training"], 8):
            getattr(self, each)(chance.random())
        self.streams_read.clear()

    def _mended_item(self, who, name):
        play, ledger, skill = self.play, self.ledger, next(iter(self.game.equipped), None)
        added = play.fact("item", who, name=name, skill=skill)
        play.run(partial(ledger.item_add, who, name, kind="machine", for_=skill), [added])
        fields = {"item": added.id, "name": name, "severity": "major"}
        command = partial(ledger.breakdown, who, name, severity="major")
        play.run(command, [play.fact("break", who, **fields)])
        rolls = {"roll": 55, "time_roll": 1} if self.game.rolls_repairs else {}
        command = partial(ledger.repair, who, name, field=True, mechanic="Bo")
        fields.update(rolls, in_field=True, other="Bo", takes=HOUR)
        play.run(partial(command, **rolls or {"takes": "1h"}), [play.fact("repair", who, **fields)])

    def _watch_reads(self):
        def watched(read, stream, *rest):
            self.streams_read.add(stream)
            return read(stream, *rest)

        store = self.ledger._store
        store.character, store.stream = (
            partial(watched, f) for f in (store.character, store.stream)
        )

    def sheets(self, status):
        who = {stream: who for who, stream in self.play.ids.items()}
        return {
            who[sheet.id]: {
                "name": sheet.name,
                "psa": sheet.psa,
                "xp": (sheet.xp.earned, sheet.xp.spent, sheet.xp.held, sheet.xp.available),
                "credits": sheet.credits,
                "skills": sheet.skills,
                "courses": sorted((c.skill, c.level, c.ends.minutes) for c in sheet.courses),
                "items": {name: _state(item) for name, item in sheet.items.items()},
            }
            for sheet in status.characters
        }

    def reports(self, **viewpoint):
        status = self.ledger.status(**viewpoint)
        statements = [self.ledger.statement(each.id, **viewpoint) for each in status.characters]
        log = list(self.ledger.log(limit=0, **viewpoint).entries)
        return status, statements, log, self.ledger.audit(**viewpoint)

    @invariant()
    def the_campaign_agrees_with_the_model(self):
        unread = self.play.ids["Bystander"] not in self.streams_read
        assert unread, "a write reads only those that it reaches"
        if self.checked != self.play.last:
            self.checked, table, status = self.play.last, self.model.now, self.ledger.status()
            assert (status.session, status.clock.minutes) == (table.session, table.clock)
            assert self.sheets(status) == table.sheets()
            self._check_audit(self.model.story)
            self._check_story(self.model.story, table)
            self._check_disputes()
        self.streams_read.clear()

    def _check_audit(self, story):
        expected, faults = {True: [], False: []}, self.model.judged(Table.faults)
        for fact in story:
            for fault in faults[fact.id]:
                finding = (fact.id, fault[0], fault[0] not in fact.broke)
                expected[covers(ruled(story, fact), fault)].append(finding)
        audit, origin = self.ledger.audit(), self.play.origin
        assert expected == {
            is_ruled: [(origin(f.entry), f.code, f.legal_when_recorded) for f in findings]
            for is_ruled, findings in ((True, audit.ruled), (False, audit.findings))
        }

    def _check_story(self, story, table):
        entries = list(self.ledger.log(limit=0).entries)[1:]
        typed = (e for e in entries if not (e.derived or e.kind.startswith("dispute")))
        assert [(e.amends or e.number, e.session) for e in typed] == [
            (fact.id, fact.session) for fact in story
        ]
        assert [
            (e.clock.minutes, e.character_id, e.kind, sum(roll.value for roll in e.rolls))
            for e in entries
            if e.derived
        ] == [(minute, self.play.ids[who], *rest) for minute, who, *rest in table.happened]

    def _check_disputes(self):
        disputes = self.ledger.dispute_list() if self.model.disputes else []
        told = [(self.play.origin(each.entry.number), bool(each.settled)) for each in disputes]
        assert told == self.model.dispute_list()

    @step
    def read_the_past(self):
        story = self.model.story
        session, cut = self.pick(range(last_session(story) + 1)), self.pick(story)
        table = self.model.at(self.model.end_of(session))
        assert self.sheets(self.ledger.status(session=session)) == table.sheets()
        if cut.kind != "advance":
            (table := self.model.at(cut.order)).apply(cut)
            assert self.sheets(self.ledger.status(entry=self.number_of(cut))) == table.sheets()
        self._read_a_day(story)
        with suppress(Pass):
            self._read_a_statement(story, self.hero(self.model.now))
        self.streams_read.clear()

    def _read_a_day(self, story):
        length, table = self.game.day, self.model.table()
        day = self.pick([0, *(minute for minute, *_ in self.model.now.happened)]) // length + 1
        for fact in story:
            if fact.kind == "advance" and table.clock + fact.amount >= day * length:
                table.pass_time(day * length - 1)
                break
            table.apply(fact)
        assert self.sheets(self.ledger.status(day=day)) == table.sheets()

    def _read_a_statement(self, story, who):
        table, expected, before = self.model.table(), [], 0
        for fact in story:
            table.apply(fact)
            if who in table.heroes and (after := table.heroes[who].available) != before:
                expected.append((fact.id, after - before, after))
                before = after
        rows = self.ledger.statement(self.play.ids[who]).rows
        assert [(self.play.origin(r.entry), r.change, r.available) for r in rows] == expected

    @step
    def what_was_recorded_never_changes(self):
        if self.remembered:
            viewpoint, reports = self.pick(self.remembered)
            assert self.reports(**viewpoint) == reports
        session = self.pick([None, last_session(self.model.story)])
        viewpoint = {"as_recorded": self.play.last, "session": session}
        self.remembered.append((viewpoint, reports := self.reports(**viewpoint)))
        assert self.sheets(reports[0]) == self.model.now.sheets()
        self.receipts.append(self.ledger.receipt())
        self.streams_read.clear()

    @step
    def the_caches_can_be_made_again(self):
        assert self.ledger.verify(self.receipts).problems == []
        reports = self.reports()
        with self.play.writing_nothing():
            self.ledger.rebuild()
        assert self.reports() == reports
        self.streams_read.clear()


@pytest.mark.parametrize(
    ("store", "game", "runs"),
    [
        ("sqlite", AlphaDawn, 30),
        ("sqlite", PerLevel, 10),
        ("postgres", AlphaDawn, 3),
        ("postgres", PerLevel, 2),
    ],
)
def test_a_campaign_keeps_in_step_with_the_model(request, tmp_path, store, game, runs):
    files = (tmp_path / f"{number}.xpl" for number in count())
    location = request.getfixturevalue("server").url if store == "postgres" else files.__next__

    @seed(f"{os.environ.get('XPLEDGER_SEED', 0)} {store}")
    def simulation():
        return Simulation(location(), game())

    length = settings(
        max_examples=runs * int(os.environ.get("XPLEDGER_SIMULATIONS", 1)),
        stateful_step_count=50,
        # Each step chooses from the story so far, so a shorter run is another, not a simpler one.
        phases=[Phase.generate],
        report_multiple_bugs=False,
    )
    run_state_machine_as_test(simulation, settings=length)
