"""The steps that correct the story: each command, with the facts as they should then be."""

from dataclasses import replace
from functools import partial

from tests.simulation.model import ruled
from tests.simulation.rulebook import Table, covers
from tests.simulation.steps import PLAIN, REMEDIES, SPANS, Pass, Steps, step

GIVEN_TO_ANOTHER = ("award", "spend", "buy", "grant", "income", "outlay", "item")
FAR_REACHING = ("grant", "cancel", "give", "remove", "break", "ruling", "advance")
AREAS = ("Biosocial", "Military", "Technological")


class Corrections(Steps):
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
        keys = {self.subject(not void, kinds).id: None for _ in range(self.pick([1, 1, 1, 2]))}
        facts = [replace(self.model.facts[key], void=void) for key in keys]
        starts = [f.order for f in (*self.model.story, *facts) if f.kind == "session"]
        if not void and len(starts) > len(set(starts)):
            raise Pass
        self.play.run(partial(command, *map(self.number_of, facts)), facts, self.pick(REMEDIES))

    @step
    def amend_a_figure(self):
        old = self.subject(kinds=["award", "spend", "buy", "start", "break", "repair"])
        if old.kind == "repair":
            new = replace(old, in_field=not old.in_field)
            self._amend(old, new, field=new.in_field, roll=old.roll)
        elif old.kind == "break":
            new = replace(old, severity=self.pick(["minor", "total"]))
            self._amend(old, new, severity=new.severity)
        elif (xp := self.pick([1, 4, 6, 12, 30])) == old.amount:
            raise Pass
        elif old.skill:
            due = self.model.at(old.order).decided(replace(old, named=False), reprice=True).amount
            self._amend(old, replace(old, amount=xp, named=xp != due), paid=xp)
        else:
            self._amend(old, replace(old, amount=xp), xp=xp)

    @step
    def amend_a_psa(self):
        old, psa = self.subject(kinds=["create"]), self.pick(AREAS)
        if old.psa:
            favourites = [("reprice",), ("reprice", "ruling")] * 3
            self._amend(old, replace(old, psa=psa), favourites, psa=psa)

    @step
    def amend_a_skill(self):
        old = self.subject(kinds=["start", "buy"])
        skill = self.next_skill(self.model.at(old.order), old.who)
        self._amend(old, replace(old, skill=skill), skill=skill)

    @step
    def amend_an_advance(self):
        """Often so that it ends just before something that happened in it, or just then."""
        old = self.subject(kinds=["advance"])
        start = self.model.at(old.order).clock
        moments = [minute - start for minute, *_ in self.model.now.happened if minute > start + 1]
        minutes = self.pick([*SPANS, *moments, *(minute - 1 for minute in moments)])
        self._amend(old, replace(old, amount=minutes), takes=f"{minutes}min")

    @step
    def amend_a_check(self):
        checks = [e for e in self.ledger.log(limit=0).entries if e.derived and e.rolls]
        self.streams_read.clear()
        entry, roll = self.pick(checks), self.pick([1, 100])
        [event] = self.ledger._store.recorded(entry.number, entry.number)
        if roll != entry.rolls[0].value:
            command = partial(self.ledger.amend, entry.number, roll=roll)
            self.play.run(command, [], self.pick(REMEDIES), rolls={event.derivation_key[1:]: roll})

    @step
    def move_an_entry(self):
        old = self.subject()
        if old.kind in GIVEN_TO_ANOTHER and self.pick([True, False]):
            new = replace(old, who=self.hero(self.model.at(old.order)))
            self._amend(old, new, character=self.play.ids[new.who])
        elif old.kind not in ("session", "ruling"):
            where, order = self.before(old)
            self._amend(old, replace(old, order=order), **where)

    def _amend(self, old, new, favourites=(), **options):
        if new == old:
            raise Pass
        command = partial(self.ledger.amend, self.number_of(old), **options)
        self.play.run(command, [new], self.pick([*REMEDIES, *favourites]))

    @step
    def split_or_merge_a_game_session(self):
        if self.pick([True, False]):
            first = self.subject()
            start = self.play.fact("session", order=(first.session + (first.kind != "session"), 0))
            command = partial(self.ledger.session_start, before=self.number_of(first))
            self.play.run(command, [start], self.pick(PLAIN), self.model.split(first))
            return
        starts = {fact.session: fact for fact in self.model.story if fact.kind == "session"}
        start = self.pick(each for session, each in starts.items() if session - 1 in (0, *starts))
        command = partial(self.ledger.session_merge, start.session)
        self.play.run(command, [], self.pick(REMEDIES), self.model.merged(start))

    @step
    def allow(self):
        story, faults = self.model.story, self.model.judged(Table.faults)
        fact = self.pick(fact for fact in story if faults[fact.id])
        command = partial(self.ledger.allow, self.number_of(fact), "On reflection")
        if unruled := [f for f in faults[fact.id] if not covers(ruled(story, fact), f)]:
            ruling = self.play.fact("ruling", fact.who, about=fact.id, faults=unruled)
            self.play.run(command, [ruling])
        else:
            self.refused(command, "nothing-to-do")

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
            self.refused(self.ledger.redo, "nothing-to-redo")
