"""The steps that play the game: each command, with the fact that it should come to."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from tests.simulation.model import last_session
from tests.simulation.rulebook import REPAIR_UNITS
from tests.simulation.steps import PLAIN, REMEDIES, SPANS, Pass, Steps, step


class Commands(Steps):
    def record(self, at, command, kind, who=None, rolls=None, **fields):
        where, order, _, flags = at
        fact = self.play.fact(kind, who, order, **fields)
        self.play.run(partial(command, **where), [fact], flags, rolls=rolls)

    def someone(self):
        """A place for a new entry, the table there, one who is at it, and their id."""
        at = self.place()
        return at, at[2], (who := self.hero(at[2])), self.play.ids[who]

    def something(self, wanted=lambda thing: True):
        """A place for a new entry, an item there, the command's arguments and the fact's fields."""
        at = self.place()
        key, thing = self.pick((key, t) for key, t in at[2].things.items() if wanted(t))
        fields = {"who": thing.owner, "item": key, "name": thing.name}
        return at, thing, (self.play.ids[thing.owner], thing.name), fields

    @step
    def earn_or_spend(self):
        at, _, who, name = self.someone()
        command, kind, field, amount = self.pick(
            [
                *[(self.ledger.award, "award", "amount", self.pick([1, 5, 20]))] * 2,
                (self.ledger.spend, "spend", "amount", self.pick([1, 7, 20])),
                (self.ledger.credits_add, "income", "amount", 100),
                (self.ledger.credits_spend, "outlay", "fee", self.pick([50, 150])),
            ]
        )
        self.record(at, partial(command, amount, name), kind, who, **{field: amount})

    @step
    def hand_over(self):
        at, table, who, name = self.someone()
        other, amount = self.hero(table), self.pick([1, 7, 20])
        if other == who:
            raise Pass
        command = partial(self.ledger.give, amount, name, self.play.ids[other])
        self.record(at, command, "gift", who, amount=amount, other=other)

    @step
    def report_a_game(self):
        (where, order, _, flags), _, who, name = self.someone()
        amount, month = self.pick([5, 20]), self.pick([3, 4])
        played = self.play.fact("played", who, order, game=self.play.last + 1, month=month)
        just_after = (order[0], order[1] + Fraction(1, 2**40))
        award = replace(played, id=played.id + 1, order=just_after, kind="award", amount=amount)
        terms = {"date": f"2026-0{month}-02", "reward": str(amount), **where}
        self.play.run(partial(self.ledger.game_add, "Run", name, **terms), [played, award], flags)

    @step
    def redate_a_game(self):
        played = self.pick(fact for fact in self.model.story if fact.kind == "played")
        month, facts = 7 - played.month, self.model.facts.values()
        redated = [replace(fact, month=month) for fact in facts if fact.game == played.id]
        standing, void = ([f for f in redated if f.void == is_void] for is_void in (False, True))
        command = partial(self.ledger.amend, played.id, date=f"2026-0{month}-02")
        self.play.run(command, standing, self.pick(REMEDIES), void)

    @step
    def buy(self):
        at, table, who, name = self.someone()
        skill, paid = self.next_skill(table, who), self.pick([None, None, None, 4])
        named = paid not in (None, table.price(who, skill, table.level(who, skill) + 1))
        command = partial(self.ledger.buy, name, skill, paid=paid)
        self.record(at, command, "buy", who, skill=skill, amount=paid, named=named)

    @step
    def grant(self):
        at, table, who, name = self.someone()
        skill = self.next_skill(table, who)
        level = table.level(who, skill) + 1
        command = partial(self.ledger.grant, name, skill, to=level)
        self.record(at, command, "grant", who, skill=skill, level=level)

    @step
    def rename(self):
        at, _, who, name = self.someone()
        new = f"{who} the {self.play.last}th"
        self.record(at, partial(self.ledger.character_rename, name, new), "rename", who, name=new)

    @step
    def start_a_session_or_adopt_rules(self):
        if self.pick([True, True, False]):
            start = self.play.fact("session", order=(last_session(self.model.story) + 1, 0))
            self.play.run(self.ledger.session_start, [start], self.pick(PLAIN))
        else:
            settings = {self.game.setting: (figure := self.pick([2, 3, 4]))}
            command = partial(self.ledger.rules_adopt, None, settings)
            self.record(self.place(), command, "rules", amount=figure)

    @step
    def start_training(self):
        at, table, who, name = self.someone()
        skill, (method, (takes, fee)) = (
            self.next_skill(table, who),
            self.pick(self.game.methods.items()),
        )
        options, teacher = {"method": method}, None
        if method == "teacher":
            level = table.level(who, skill)
            teacher = self.pick(h for h in self.game.party if table.level(h, skill) > level)
            options["teacher"] = self.play.ids[teacher]
        if takes is None:
            options["takes"] = f"{(takes := self.pick(SPANS))}min"
        if fee is None:
            options["fee"] = fee = self.pick([0, 0, 60])
        fields = {"skill": skill, "method": method, "takes": takes, "fee": fee, "other": teacher}
        command = partial(self.ledger.train_start, name, skill, **options)
        self.record(at, command, "start", who, **fields)

    @step
    def end_training(self):
        at, table, who, name = self.someone()
        if not (course := table.heroes[who].first_course):
            raise Pass
        kind = self.pick(["finish", "cancel", "cancel"])
        command = partial(getattr(self.ledger, f"train_{kind}"), name)
        self.record(at, command, kind, who, about=course)

    @step
    def advance(self):
        at, minutes, stop = self.place(), self.pick(SPANS), self.pick([False, False, True])
        rolls = [self.pick([10, 11, 20, 21, 100]) for _ in range(self.pick([0, 0, 2, 5]))]
        command = partial(self.ledger.advance, f"{minutes}min", rolls=rolls, stop_at_breakdown=stop)
        table, given, dice = at[2], iter(rolls), self.play.dice()
        start, table.rolls = table.clock, {}
        table.dice = lambda *check: next(given, None) or dice(*check)
        table.pass_time(start + minutes, stop)
        self.record(at, command, "advance", rolls=table.rolls, amount=table.clock - start)

    @step
    def get_give_or_lose_an_item(self):
        if self.pick([True, False, False]):
            at, _, who, name = self.someone()
            item, skill = (
                self.pick(["Car", "Pump", "Winch"]),
                self.pick([None, *self.game.equipped]),
            )
            command = partial(self.ledger.item_add, name, item, kind="machine", for_=skill)
            return self.record(at, command, "item", who, name=item, skill=skill)
        at, thing, arguments, fields = self.something()
        if (receiver := self.hero(at[2])) == thing.owner:
            return self.record(at, partial(self.ledger.item_remove, *arguments), "remove", **fields)
        command = partial(self.ledger.item_give, *arguments, self.play.ids[receiver])
        return self.record(at, command, "give", other=receiver, **fields)

    @step
    def break_an_item(self):
        at, _, arguments, fields = self.something(lambda t: not t.severity or self.pick([0, 1]))
        fields["severity"] = severity = self.pick(REPAIR_UNITS)
        command = partial(self.ledger.breakdown, *arguments, severity=severity)
        self.record(at, command, "break", **fields)

    @step
    def repair(self):
        at, thing, arguments, fields = self.something(lambda t: t.broken or t.patched_by)
        in_field, other = self.pick([True, True, True, False]), self.pick([None, self.hero(at[2])])
        unruled = thing.broken and not thing.severity
        terms = {
            "severity": self.pick([*REPAIR_UNITS, *[None] * (0 if unruled else 3)]),
            "fee": self.pick([0, 0, 60]),
        }
        if self.game.rolls_repairs:
            terms.update(
                roll=self.pick([1, 1, 40, 50, 51, 60, 96]), time_roll=self.pick([1, 3, 10])
            )
        fields.update(terms, in_field=in_field, other=other, named=bool(terms["severity"]))
        if not self.game.rolls_repairs:
            fields["takes"] = self.pick(SPANS)
            terms["takes"] = f"{fields['takes']}min"
        terms.update(field=in_field, mechanic=other and self.play.ids[other])
        self.record(at, partial(self.ledger.repair, *arguments, **terms), "repair", **fields)

    @step
    def dispute(self):
        unsettled = [about for about, settled in self.model.dispute_list() if not settled]
        if unsettled and self.pick([True, False]):
            answer = self.play.fact("settle", order=(), about=self.pick(unsettled))
            self.play.run(partial(self.ledger.dispute_settle, answer.about, "No"), [answer])
            return
        fact = self.subject(void=self.pick([True, False, False]))
        self.play.recorded(self.ledger.dispute_open(self.number_of(fact), "Why?", by="Sam"))
        self.model.disputes.append((self.play.last, fact.id))
