"""Thinks up commands for any ruleset. Some will be refused, and the caller leaves those out.

A new command needs only a method here, marked with how often it is typed.
"""

from contextlib import suppress
from decimal import Decimal
from itertools import count

from tests.law.typist import Command
from xpledger.rules.loading import load_rules, superseded
from xpledger.rules.prices import level_price
from xpledger.rules.validation import validated

SEVERITIES = ("minor", "major", "total")
SPANS = (1, 60, 300, 1199, 1200, 1500, 2400, 6000)
DAYS = ("2026-03-02", "2026-03-14", "2026-04-01")
TABLES = ("Red", "Blue")
#: For each game, sets of traits whose prices or limits read one another.
READING = {
    "genesys": [["Talent (Grit)", "Talent (Quick)", "Talent (Tough)"]],
    "shadowrun-5": [
        ["Group (Firearms)", "Pistols", "Automatics", "Longarms", "Agility"],
        ["Initiation", "Metamagic (Centering)", "Metamagic (Masking)"],
        ["Quality (Jack of All Trades)", "Blades", "Agility"],
    ],
    "vampire-5": [["Blood Sorcery", "Ritual (Ward)", "Wits"]],
    "vampire-20": [["Generation", "Strength", "Potence"]],
    "wfrp-4": [["Starting Int", "Int", "Spell (Dart)", "Spell (Bolt)", "Miracle (Rain)"]],
}
RATINGS = {"Starting Int": [9, 19, 28], "Generation": [6, 7, 8, 15]}
CAREERS = ("Soldier", "Scout")
WEIGHTS = {}


class NothingToDo(Exception):
    pass


def typed(weight):
    def mark(method):
        WEIGHTS[method.__name__] = weight
        return method

    return mark


class Referee:
    #: A script begins with these, and None is any of `topics`.
    plan = (
        *["character_add"] * 3,
        *("award", "award", "item_add", "item_add", "breakdown", "repair"),
        *[None] * 27,
    )
    #: How often each is typed. "buy__once" is a method that thinks up one sort of `buy`.
    topics = WEIGHTS

    def __init__(self, chance, ruleset):
        """For "old NAME", the campaign begins under the rules that NAME has superseded."""
        is_old, ruleset = ruleset.startswith("old "), ruleset.removeprefix("old ")
        self.chance, self.ruleset, self.rules = chance, ruleset, load_rules(ruleset)
        self._old = is_old and validated(
            dict(superseded(ruleset))[ruleset] | {"keeps_edition": True}
        )
        self._keys, rules = count(2), self.rules
        self.traits = self.traits_of(rules)
        prices = (level_price(rules, trait, 2, None, ()) for trait in self.traits)
        self.unit = max(int(min((price.xp for price in prices if price), default=5)), 2)
        self._typist, self.sheets, self.key = None, {}, 0

    def traits_of(self, rules):
        """Few, so that the commands meet each other often."""
        listed = [name for name, rule in rules.skills.items() if not rule.prerequisites]
        listed = listed or ["Swords", "Lore", "Luck"]
        special = [
            *(trade.skill for trade in [rules.trade("machine")] if trade),
            *self.some((name for name, rule in rules.skills.items() if rule.buy_off), 1),
            *self.some((name for name, rule in rules.skills.items() if rule.prerequisites), 1),
            *self.some(READING.get(rules.name, [[]]), 1)[0],
        ]
        return [
            f"{name} (Taxes)" if name in rules.skills and rules.skills[name].open else name
            for name in dict.fromkeys([*self.some(listed, 3), *special])
        ]

    def founding(self):
        settings = {"calendar.days_per_month": 4, "currencies.favours.places": 1}
        for career in CAREERS if self.rules.creation.own_areas and not self._old else ():
            settings[f"areas.{career}.favours"] = self.some(self.traits, 2)
        return Command(
            1, "init", {"rules": self._old or self.ruleset, "settings": settings | self.settings()}
        )

    def command(self, typist, topic=None, key=None):
        """One that has a fair chance in the typist's campaign as it now stands."""
        self.sheets, self.key = typist.sheets(), key or next(self._keys)
        self._typist = typist
        for _ in range(100):
            name = topic or self.chance.choices(*zip(*self.topics.items(), strict=True))[0]
            with suppress(NothingToDo):
                bare = Command(self.key, name.partition("__")[0], {}, topic=name)
                return bare.but(**getattr(self, name)())
        return None

    def pick(self, choices):
        if not (choices := list(choices)):
            raise NothingToDo
        return self.chance.choice(choices)

    def some(self, choices, most):
        choices = list(choices)
        return self.chance.sample(choices, min(most, len(choices)))

    def maybe(self, *choices, odds=0.5):
        return self.chance.choice(choices) if choices and self.chance.random() < odds else None

    def who(self):
        return self.pick(self.sheets)

    def span(self):
        return f"{self.pick(SPANS)}min"

    def thing(self, *states):
        owned = ((who, *item) for who, sheet in self.sheets.items() for item in sheet.items.items())
        owner, name, _ = self.pick(each for each in owned if each[2].state in states or not states)
        return {"owner": owner, "item": name.removesuffix(" (sic)")}

    def sum(self):
        if currency := self.maybe("favours", "credits", odds=0.2):
            return self.pick([1, 7, Decimal("2.5") if currency == "favours" else 40]), currency
        return self.unit * self.pick([1, 2, 5]), None

    def recipients(self):
        if self.maybe(True):
            return {"names": [self.who()]}
        if self.maybe(True, odds=0.3):
            return {"table": [self.pick(TABLES)]}
        return {"party": True, "except_": self.maybe([self.who()], odds=0.3)}

    def price(self, trait):
        return None if self.rules.price_rule(trait) else self.pick([1, self.unit])

    def rating(self, trait):
        """A level to be given. A trait that is bought once always has the same."""
        rule = self.rules.for_trait(trait)
        if rule.once:
            return 1 + len(trait) % 2
        return self.pick(RATINGS.get(trait, [0, 2, 5] if rule.everyone else [1, 1, 2, 3, 4]))

    def career(self):
        return self.maybe(*CAREERS) if self.rules.creation.own_areas else None

    def settings(self):
        choices = {
            "levels.outside_multiplier": (1, 2, 3),
            "levels.top": (3, 6),
            "calendar.hours_per_day": (10, 20, 24),
            "training.refund_fee": (True, False),
            "creation.level": (1, 2),
            "awards.session_cap": (self.unit * 6, self.unit * 12),
            "awards.week_cap": (self.unit * 6, self.unit * 12),
            "awards.month_cap": (self.unit * 8, self.unit * 16),
        }
        if "hypno" in self.rules.training.methods:
            choices["training.methods.hypno.takes"] = ("30h", "2d", "100h")
            choices["training.methods.hypno.fee"] = (50, 100)
        if self.rules.repair.rolls:
            choices["breakdown.first"] = (5, 10, 40)
            choices["breakdown.period"] = ("10h", "1d")
            choices["repair.times.major"] = ("1h", "3h")
            choices["repair.always_fails_from"] = (50, 96)
        return {key: self.pick(choices[key]) for key in self.some(choices, self.pick([1, 2]))}

    @typed(1)
    def character_add(self):
        # A late opening would bring one more to the party awards that have been typed.
        opening = [] if self._typist.sessions else ["opening"]
        rules, past = self.rules, self.pick([None, "experienced", *opening])
        traits = self.some(self.traits, 2 if past else rules.creation.skills or 0)
        if past and (trade := rules.trade("machine")):
            traits.append(trade.skill)
        if rules.creation.free:
            traits += self.some(self.traits, 3)
        areas = [a for t in traits if t in rules.skills for a in rules.skills[t].areas]
        return {
            "name": f"Hero {self.key:03}{self.pick('ab')}",
            "psa": self.maybe(*areas or rules.areas, odds=1) or self.career(),
            "favour": self.maybe([self.pick(self.traits)], odds=0.3),
            "skills": {t: self.rating(t) if past or rules.creation.free else None for t in traits},
            "level": self.pick([1, 3]) if rules.thresholds else None,
            "abilities": {name: self.pick([40, 97]) for name in list(rules.abilities)[:1]},
            "race": self.maybe("Human", "Vrusk", "Yazirian"),
            "player": self.maybe("Sam", "Alex"),
            "credits": self.pick([100, 250, 1000]),
            **({past: True} if past else {}),
        }

    @typed(1)
    def character_rename(self):
        return {"name": self.who(), "new": f"Alias {self.key:03}{self.pick('ab')}"}

    @typed(1)
    def character_retire(self):
        return {"name": self.who()}

    @typed(1)
    def character_favour(self):
        who = self.who()
        held = self.sheets[who].favoured
        if career := self.career():
            return {"name": who, "psa": career, "paid": self.pick([0, self.unit])}
        if held and self.maybe(True):
            return {"name": who, "drop": [self.pick(held)]}
        return {"name": who, "add": [self.pick([*self.traits, *list(self.rules.areas)[:2]])]}

    @typed(0.5)
    def character_set(self):
        return {"name": self.who(), "player": self.pick(["Sam", "Alex", "Jo"])}

    @typed(1.5)
    def table_seat(self):
        return {"table": self.pick(TABLES), "names": [self.who()]}

    @typed(3)
    def session_start(self):
        return {
            "title": self.pick(["Dust", "Rain"]),
            "date": self.pick(["2026-03-14", "2026-04-01"]),
        }

    @typed(2)
    def rules_adopt(self):
        if self.maybe(True, odds=0.15):
            return self.founding().arguments
        if self.maybe(True, odds=0.1):
            return {"settings": {"currencies.favours": "none"}}
        return {"settings": self.settings()}

    @typed(3)
    def rules_update(self):
        if not self._old:
            raise NothingToDo
        return {}

    @typed(5)
    def award(self):
        (xp, currency), recipients = self.sum(), self.recipients()
        split = recipients.get("party") and self.maybe(True, odds=0.2)
        return {"xp": xp, "in_": currency, "split": split, **recipients}

    @typed(1)
    def deduct(self):
        return self.spend()

    @typed(2)
    def spend(self):
        xp, currency = self.sum()
        return {"xp": xp, "in_": currency, "name": self.who()}

    @typed(1)
    def refund(self):
        amount, currency = self.sum()
        return {"amount": amount, "in_": currency, "name": self.who()}

    @typed(1)
    def exchange(self):
        paid, got = self.some(["xp", "credits", "favours"], 2)
        amounts = {"amount": self.pick([1, 4]), "gets": self.pick([2, 100])}
        return {"name": self.who(), "in_": paid, "gets_in": got, **amounts}

    @typed(1)
    def credits_add(self):
        return {"amount": self.pick([50, 100]), **self.recipients()}

    @typed(1)
    def credits_spend(self):
        return {"amount": self.pick([50, 100]), **self.recipients()}

    @typed(1)
    def credits_give(self):
        return {"amount": self.pick([50, 100]), "giver": self.who(), "receiver": self.who()}

    @typed(1.5)
    def give(self):
        amount, currency = self.sum()
        return {"amount": amount, "in_": currency, "giver": self.who(), "receiver": self.who()}

    @typed(0.5)
    def account_add(self):
        return {"name": f"Bank {self.key:03}{self.pick('ab')}", "player": self.maybe("Sam", "Jo")}

    @typed(3)
    def game_add(self):
        sums = [self.sum() for _ in range(self.pick([1, 2]))]
        return {
            "title": self.pick(["Docks", "Tower"]),
            "names": sorted(self.some(self.sheets, self.pick([1, 2]))),
            "date": self.pick(DAYS),
            "reward": [f"{amount} {currency or 'xp'}" for amount, currency in sums],
        }

    @typed(7)
    def buy(self):
        skill = self.pick(self.traits)
        if self.rules.for_trait(skill).once:
            return {"name": self.who(), "skill": skill, "to": self.rating(skill)}
        levels = self.pick([1, 1, 2, 3])
        paid = self.price(skill)
        off = None if paid else self.maybe(0, 1, self.unit, -self.unit, odds=0.4)
        return {"name": self.who(), "skill": skill, "levels": levels, "paid": paid, "off": off}

    @typed(2)
    def raise_(self):
        who = self.who()
        ability = self.pick(self.sheets[who].abilities)
        return {"name": who, "ability": ability, "points": self.pick([1, 3])}

    @typed(2)
    def grant(self):
        if ability := self.maybe(*list(self.rules.abilities)[:2], odds=0.2):
            return {"name": self.who(), "skill_or_ability": ability, "to": self.pick([50, 99])}
        trait = self.pick(self.traits)
        ranks = self.pick([1, 2]) if self.rules.for_trait(trait).ranked else None
        rating = {"to": self.rating(trait), "ranks": ranks}
        return {"name": self.who(), "skill_or_ability": trait, **rating}

    @typed(2)
    def discount(self):
        figure = self.pick([{"less": 1}, {"less": 0}, {"percent": 30}, {"percent": 50}])
        sorts = [*self.traits, *self.some(self.rules.groups, 1)]
        return {"name": self.who(), "skill": self.pick(sorts), **figure}

    @typed(2)
    def lower(self):
        who = self.who()
        skill, level = self.pick(self.sheets[who].skills.items())
        return {"name": who, "skill": skill, "to": self.pick(range(level))}

    @typed(8)
    def advance(self):
        rolls = [self.pick([5, 35, 99]) for _ in range(self.pick([0, 0, 2]))]
        stop = self.maybe(True, odds=0.2)
        return {"duration": self.span(), "rolls": rolls or None, "stop_at_breakdown": stop}

    @typed(7)
    def train_start(self):
        name, method = self.pick(self.rules.training.methods.items())
        teacher = method.teacher and self.maybe(self.who(), odds=0.7)
        skill = self.pick(self.sheets[teacher].skills if teacher else self.traits)
        return {
            "name": self.who(),
            "skill": skill,
            "levels": self.pick([1, 1, 2]),
            "method": name,
            "teacher": teacher,
            "teacher_level": self.pick([4, 12]) if method.teacher and not teacher else None,
            "takes": None if method.takes else self.span(),
            "fee": self.maybe(20, 60, odds=0.5 + method.fee_required) if not method.fee else None,
        }

    @typed(1)
    def train_cancel(self):
        who, course = self.pick((w, c) for w, s in self.sheets.items() for c in s.courses)
        return {"name": who, "skill": self.maybe(course.skill)}

    @typed(2)
    def item_add(self):
        kind = self.pick(["gear", *["machine"] * 3, "robot"])
        return {
            "owner": self.who(),
            "item": f"Thing {self.key:03}",
            "kind": kind if kind in self.rules.item_kinds() else "gear",
            "level": self.pick([1, 2]),
            "for_": self.maybe(*self.traits, odds=0.8),
        }

    @typed(3)
    def item_give(self):
        return {**self.thing(), "receiver": self.who()}

    @typed(0.5)
    def item_remove(self):
        return self.thing()

    @typed(4)
    def breakdown(self):
        return {**self.thing("working", "patched", "broken"), "severity": self.pick(SEVERITIES)}

    @typed(8)
    def repair(self):
        return {
            **self.thing("broken", self.maybe("patched", odds=0.2)),
            "field": self.pick([True, True, True, False]),
            "mechanic": self.maybe(self.who(), odds=0.4),
            "severity": self.maybe(*SEVERITIES),
            "roll": self.maybe(1, 1, 45, 55, 65, 97, odds=0.7),
            "time_roll": self.maybe(1, 3, 10),
            "takes": None if self.rules.repair.rolls else self.span(),
            "fee": self.maybe(20, 60, odds=0.3),
        }
