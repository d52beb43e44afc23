"""Trials of the law: a legal campaign, typed again with one slip, which is then corrected."""

import random
from contextlib import ExitStack, contextmanager
from itertools import count

import pytest
from msgspec.structs import replace

from tests.law.referee import DAYS, Referee
from tests.law.slips import Slip, differences, mistyped
from tests.law.typist import Typist
from xpledger import InputError, Refusal

KINDS = (*["mistyped"] * 5, "extra", "undone", *["forgotten", "misplaced"] * 2)
#: The errors for what a change of rules would lose or confuse.
MISFITS = {"would-round", "two-currencies", "two-traits"}


class Trials:
    """Each is on a copy of one legal campaign, as it stood just before the slip."""

    def __init__(self, folder, ruleset, seed, referee=Referee):
        self._folder, self._seed, self._files = folder, f"{ruleset} {seed}", count()
        self.chance = random.Random(self._seed)
        self.referee = referee(self.chance, ruleset)
        self.founding, self.script, self._checkpoints = self.referee.founding(), [], []
        with ExitStack() as self._open:
            typist = self._typist(self.founding)
            for topic in self.referee.plan:
                checkpoint = typist.checkpoint()
                tries = (self.referee.command(typist, topic) for _ in range(10))
                if command := next(filter(typist.attempt, filter(None, tries)), None):
                    self.script.append(command)
                    self._checkpoints.append(checkpoint)

    def run(self):
        """One trial. Gives the kind of slip that was made and corrected."""
        while True:
            with ExitStack() as self._open:
                if played := self._play_with_a_slip():
                    return self._correct(*played)

    def insist(self, topic, kind):
        """Trials of one kind of slip in one topic, until there is one that had to be corrected."""
        for _ in range(40):
            with ExitStack() as self._open:
                played = self._play_with_a_slip(topic, kind)
                if played and self._correct(*played) in (kind, *MISFITS):
                    return
        pytest.fail(f"{self._seed}: no {topic} could be {kind}")

    def backdate(self, command, at):
        """One trial, of a command that the script was not made around and may not bear."""
        with ExitStack() as self._open:
            typist = self._typist(self._checkpoints[at])
            return self._correct(*self._forget(command, typist, at, self.script[at:]))

    def _typist(self, start):
        typist = Typist(self._folder / f"{next(self._files)}.xpl", self._seed, start)
        self._open.enter_context(typist.ledger)
        return typist

    def _correct(self, slip, slipped, start, asked):
        """`asked` is what the table did from the checkpoint `start` on, but typed right."""
        typed_right = self._typist(self._checkpoints[start])
        typed_right.dice.loaded = dict(slipped.dice.seen)
        refused = [command.key for command in asked if not typed_right.attempt(command)]
        ledger, before = slipped.ledger, slipped.ledger.status()
        with _telling(f"{self._seed}: {slip}", corrected=ledger, typed_right=typed_right.ledger):
            if slip.right and slip.right.key in refused:
                # What it rested on was never typed, so it cannot go where the script had it.
                with pytest.raises((Refusal, InputError)):
                    slip.correct(slipped)
                return "refused"
            try:
                outcome = slip.correct(slipped)
            except InputError as error:
                if error.code in MISFITS:
                    # Typed right, the later change of rules would have been refused.
                    assert typed_right.errors & MISFITS
                    assert ledger.status() == before
                    return error.code
                if error.code != "nothing-to-do":
                    raise
                assert_alike(ledger, typed_right.ledger)
                return "harmless"
            assert_alike(ledger, typed_right.ledger)
            assert_nothing_is_lost(ledger)
            assert ledger.audit().findings == ledger.verify().problems == []
            # After the last command is undone, another undo would go further back.
            (ledger.redo if outcome.entries[0].kind == "batch-undone" else ledger.undo)()
            assert ledger.status() == before
        return slip.kind

    def _play_with_a_slip(self, topic=None, kind=None):
        """Gives None if the slip that it tries is one that the program refuses."""
        chance, script = self.chance, self.script
        # A topic first, so that the rare ones slip as often as the common ones.
        topic = topic or chance.choice(sorted({"init", *(each.topic for each in script)}))
        if topic == "init":
            if not (wrong := mistyped(chance, self.founding, self.referee.founding())):
                return None
            typist = self._typist(wrong)
            return Slip("mistyped", self.founding, wrong), typist, 0, self._play(typist, script)
        at = chance.choice([n for n, each in enumerate(script) if each.topic == topic])
        kind = kind or chance.choice(KINDS)
        if kind == "misplaced":
            return self._misplace(at)
        typist = self._typist(self._checkpoints[at])
        if kind == "forgotten":
            return self._forget(script[at], typist, at, script[at + 1 :])
        return (self._mistype if kind == "mistyped" else self._add)(kind, typist, at)

    def _forget(self, right, typist, at, rest):
        # Rolls of its own would beat those that the table has seen since.
        right, later = _unruled(right).but(rolls=None), self._play(typist, rest)
        return Slip("forgotten", right, None, _first(typist, later)), typist, at, [right, *later]

    def _mistype(self, kind, typist, at):
        right = _unruled(self.script[at]).but(rolls=None, stop_at_breakdown=None)
        others = (self.referee.command(typist, right.topic, right.key) for _ in range(20))
        wrongs = (mistyped(self.chance, right, other) for other in others if other)
        if not (wrong := self._slip_in(typist, wrongs)):
            return None
        if wrong.operation == "item_add" and "item" in differences(right, wrong):
            typist.spellings[right.arguments["item"]] = wrong.arguments["item"]
        later = self._play(typist, self.script[at + 1 :])
        return Slip(kind, right, wrong), typist, at, [right, *later]

    def _add(self, kind, typist, at):
        wrongs = (self.referee.command(typist, self.script[at].topic) for _ in range(20))
        if not (wrong := self._slip_in(typist, wrongs)):
            return None
        return Slip(kind, None, wrong), typist, at, self._play(typist, self.script[at:])

    def _slip_in(self, typist, commands):
        ruling = self.chance.choice([None, "A slip"])
        return next(
            (each for each in commands if each and typist.attempt(each, ruling=ruling)), None
        )

    def _misplace(self, at):
        script, command = list(self.script), self.script[at]
        to = min(max(at + self.chance.choice([-6, -3, -1, 1, 3, 6]), 0), len(script) - 1)
        script.insert(to, script.pop(at))
        if command.operation == "session_start" or command != _unruled(command):
            return None
        start = min(at, to)
        typist = self._typist(self._checkpoints[start])
        asked = self._play(typist, script[start:], improvising=False)
        order = {each.key: n for n, each in enumerate(self.script)}
        right = sorted(asked, key=lambda each: order[each.key])
        following = _first(typist, [each for each in right if order[each.key] > at])
        if right == asked or not following:
            return None
        return Slip("misplaced", command, command, following), typist, start, right

    def _play(self, typist, script, improvising=True):
        """Gives what was asked. After a slip, the table also does what only the slip allows."""
        asked = []
        for planned in script:
            asked += typist.ask(planned)
            if improvising and self.chance.random() < 0.25:
                asked += typist.ask(self.referee.command(typist))
        return asked


def _unruled(command):
    """A correction's ruling would also let later entries stand, so none may need one."""
    return command.but(off=0) if command.arguments.get("off") else command


def _first(typist, commands):
    return next((typist.entries[each.key] for each in commands), None)


@contextmanager
def _telling(slip, **ledgers):
    """A failure comes with the slip and with both stories."""
    try:
        yield
    except BaseException as failure:
        failure.add_note(slip)
        for title, ledger in ledgers.items():
            entries = ledger.log(limit=0).entries
            lines = (f"{e.number:4} {e.character or ''} {e.summary}" for e in entries)
            failure.add_note("\n".join([title, *lines]))
        raise


def assert_alike(one, other):
    """At the end of every game session and of every day."""
    now = _told(one)
    assert now == _told(other)
    today = int(now.clock.reading.split()[1].rstrip(","))
    sessions = [{"session": session} for session in range(now.session + 1)]
    for viewpoint in (*sessions, *({"day": day} for day in range(1, today))):
        assert _told(one, **viewpoint) == _told(other, **viewpoint), viewpoint
    for viewpoint in sessions:
        assert one.rules_show(**viewpoint) == other.rules_show(**viewpoint), viewpoint
    assert _caps(one) == _caps(other)
    assert [s.played for s in one.session_list()] == [s.played for s in other.session_list()]


def assert_nothing_is_lost(ledger):
    """Two campaigns can be alike, and both have stranded a balance or hidden a trait."""
    rules = ledger.rules_show()
    for sheet in ledger.character_list():
        for key, balance in sheet.balances.items():
            if balance.available:
                currency = sheet.terms.currencies[key]
                assert rules.currency_named(currency.unit) == currency
                assert currency.fits(balance.available)
        held = ledger._store.character(sheet.id).skills
        assert len({rules.lookup.whole(each) or each for each in sheet.skills}) == len(held)


def _caps(ledger):
    return [ledger.caps(each.id, date=day) for each in ledger.character_list() for day in DAYS]


def _told(ledger, **viewpoint):
    """The status with every sheet, even of the retired, but without ids and entry numbers."""
    status = ledger.status(**viewpoint)
    everyone = [*ledger.character_list(**viewpoint), *ledger.account_list(**viewpoint)]
    sheets = list(map(_anonymous, everyone))
    tables = [(table.name, table.characters) for table in status.tables]
    return replace(status, characters=sheets, tables=tables)


def _anonymous(sheet):
    courses = [replace(course, entry=0) for course in sheet.courses]
    return replace(sheet, id="", training=None, courses=courses)
