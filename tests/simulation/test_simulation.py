"""A seeded run of play, corrections, undo and redo, in step with an independent model.

For a longer hunt: XPLEDGER_SEED=7 XPLEDGER_SIMULATIONS=2000 pytest tests/simulation
"""

import os
import random
import tempfile
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from unittest.mock import patch

from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant

from tests.simulation.commands import PARTY, SEEDS, Commands, Pass, step
from tests.simulation.model import last_session, replay, ruled
from tests.simulation.play import Play
from tests.simulation.rulebook import DAY, HOUR, Table, covers
from xpledger.store.application import CampaignApplication


def sheets(status):
    return {
        sheet.name: {
            "psa": sheet.psa,
            "xp": (sheet.xp.earned, sheet.xp.spent, sheet.xp.held, sheet.xp.available),
            "credits": sheet.credits,
            "skills": sheet.skills,
            "courses": sorted((c.skill, c.level, c.ends.minutes) for c in sheet.courses),
            "items": {name: _state(item) for name, item in sheet.items.items()},
        }
        for sheet in status.characters
    }


def _state(item):
    return item.state, item.next_check and (item.next_check.at.minutes, item.next_check.chance)


@seed(int(os.environ.get("XPLEDGER_SEED", 0)))
class Simulation(Commands):
    def __init__(self):
        super().__init__()
        self.cleanup = ExitStack()
        folder = self.cleanup.enter_context(tempfile.TemporaryDirectory())
        self.play = Play(Path(folder, "campaign.xpl"))
        self.ledger, self.model = self.cleanup.enter_context(self.play.ledger), self.play.model
        self.receipts, self.remembered, self.streams_read = [], [], set()
        self.checked = 0

    def teardown(self):
        with self.cleanup:
            assert self.ledger.verify(self.receipts).problems == []

    @initialize(interval=st.sampled_from([1, 2, 3, 5]), seed=SEEDS)
    def begin(self, interval, seed):
        """A party in mid-campaign, so that the first correction already has much to reach."""
        play, ledger, chance = self.play, self.ledger, random.Random(seed)
        self.cleanup.enter_context(patch.object(CampaignApplication, "snapshot_interval", interval))
        for who, (psa, skills) in {"Bystander": PARTY["Cy"], **PARTY}.items():
            command = partial(ledger.character_add, who, psa=psa, skills=skills, credits=150)
            play.run(command, [play.fact("create", who, psa=psa, skills=skills, amount=150)])
        self._watch_reads()
        play.run(ledger.session_start, [play.fact("session", order=(1, 0))])
        for who in PARTY:
            play.run(partial(ledger.award, 30, who), [play.fact("award", who, amount=30)])
        for who, skill in ("Ana", "Beam Weapons"), ("Bo", "Technician"):
            fact = play.fact("grant", who, skill=skill, level=3)
            play.run(partial(ledger.grant, who, skill, to=3), [fact])
        for who, name in ("Ana", "Car"), ("Cy", "Pump"):
            self._patched_item(who, name)
        for each in chance.sample([*3 * ["buy", "start_training", "advance"], "end_training"], 8):
            getattr(self, each)(chance.random())
        self.streams_read.clear()

    def _patched_item(self, who, name):
        play, ledger = self.play, self.ledger
        added = play.fact("item", who, name=name)
        play.run(partial(ledger.item_add, who, name, kind="machine"), [added])
        fields = {"item": added.id, "clock": 0, "severity": "major"}
        command = partial(ledger.breakdown, who, name, severity="major")
        play.run(command, [play.fact("break", who, **fields)])
        command = partial(ledger.repair, who, name, field=True, mechanic="Bo", roll=55, time_roll=1)
        fields.update(in_field=True, other="Bo", roll=55, worked=True, takes=HOUR)
        play.run(command, [play.fact("repair", who, **fields)])

    def _watch_reads(self):
        store = self.ledger._store
        self.bystander = next(row.stream for row in store.names() if row.name == "Bystander")

        def watched(read, stream, *rest):
            self.streams_read.add(stream)
            return read(stream, *rest)

        store.character, store.stream = (
            partial(watched, f) for f in (store.character, store.stream)
        )

    def reports(self, **viewpoint):
        status = self.ledger.status(**viewpoint)
        statements = [self.ledger.statement(each.name, **viewpoint) for each in status.characters]
        log = list(self.ledger.log(limit=0, **viewpoint).entries)
        return status, statements, log, self.ledger.audit(**viewpoint)

    @invariant()
    def the_campaign_agrees_with_the_model(self):
        assert self.bystander not in self.streams_read, "a write reads only those that it reaches"
        story = self.model.story
        table, faults = replay(story)
        status = self.ledger.status()
        assert (status.session, status.clock.minutes) == (table.session, table.clock)
        assert sheets(status) == table.sheets()
        if self.checked != self.play.last:
            self.checked = self.play.last
            self._check_audit(story, faults)
            self._check_story_order(story)
        self.streams_read.clear()

    def _check_audit(self, story, faults):
        expected = {True: [], False: []}
        for fact in story:
            for fault in faults[fact.id]:
                finding = (fact.id, fault[0], fault[0] not in fact.broke)
                expected[covers(ruled(story, fact), fault)].append(finding)
        audit, origin = self.ledger.audit(), self.play.origin
        assert expected == {
            is_ruled: [(origin(f.entry), f.code, f.legal_when_recorded) for f in findings]
            for is_ruled, findings in ((True, audit.ruled), (False, audit.findings))
        }

    def _check_story_order(self, story):
        entries = list(self.ledger.log(limit=0).entries)[1:]
        assert [(e.amends or e.number, e.session) for e in entries] == [
            (fact.id, fact.session) for fact in story
        ]

    @step
    def read_the_past(self):
        story = self.model.story
        session, cut = self.pick(range(last_session(story) + 1)), self.pick(story)
        for viewpoint, wanted in (
            ({"session": session}, lambda fact: fact.session <= session),
            ({"entry": self.number_of(cut)}, lambda fact: fact.order <= cut.order),
        ):
            table, _ = replay(story, wanted)
            table.clock = table.reading(cut) if "entry" in viewpoint else table.clock
            assert sheets(self.ledger.status(**viewpoint)) == table.sheets()
        self._read_a_day(story)
        with suppress(Pass):
            self._read_a_statement(story, self.hero())
        self.streams_read.clear()

    def _read_a_day(self, story):
        now = self.model.now.clock
        day = self.pick([1, *(fact.clock // DAY + 1 for fact in story if fact.clock)])
        table = Table(last_session(story))
        for fact in story:
            if table.reading(fact) < day * DAY:
                table.apply(fact)
        table.clock = min(day * DAY - 1, now)
        assert sheets(self.ledger.status(day=day)) == table.sheets()

    def _read_a_statement(self, story, who):
        table, expected, before = Table(last_session(story)), [], 0
        for fact in story:
            table.apply(fact)
            if who in table.heroes and (after := table.heroes[who].available) != before:
                expected.append((fact.id, after - before, after))
                before = after
        rows = self.ledger.statement(who).rows
        assert [(self.play.origin(r.entry), r.change, r.available) for r in rows] == expected

    @step
    def what_was_recorded_never_changes(self):
        if self.remembered:
            viewpoint, reports = self.pick(self.remembered)
            assert self.reports(**viewpoint) == reports
        session = self.pick([None, last_session(self.model.story)])
        viewpoint = {"as_recorded": self.play.last, "session": session}
        self.remembered.append((viewpoint, reports := self.reports(**viewpoint)))
        assert sheets(reports[0]) == self.model.now.sheets()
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


TestSimulation = Simulation.TestCase
TestSimulation.settings = settings(
    max_examples=int(os.environ.get("XPLEDGER_SIMULATIONS", 60)),
    stateful_step_count=50,
    # Each step chooses from the story so far, so a shorter run is another run, not a simpler one.
    phases=[Phase.generate],
    report_multiple_bugs=False,
)
