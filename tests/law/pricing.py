"""A referee whose short campaign has each thing that a price or a share rests on in that game."""

from tests.law.referee import CAREERS, READING, TABLES, Referee
from xpledger.rules.loading import load_rules


class PricingReferee(Referee):
    def __init__(self, chance, ruleset):
        super().__init__(chance, ruleset)
        self._house = {"levels.one_at_a_time": False}
        if self.rules.is_never_spent("xp"):
            price = {"rate": 5, "currency": "downtime days"}
            self._house |= {f"skills.{trait}.price": price for trait in ("Language", "Proficiency")}
        self.rules = rules = load_rules(ruleset, self._house)
        reading = [trait for traits in READING.get(ruleset, ()) for trait in traits]
        self._once = [trait for trait in reading if rules.for_trait(trait).once]
        groups = [trait for trait in reading if rules.for_trait(trait).members]
        self._grouped = [*groups, *(each for g in groups for each in rules.for_trait(g).members)]
        self.traits = self._levelled()
        has = {
            "discount": any(map(rules.price_rule, self.traits)),
            "character_favour__career": rules.creation.own_areas,
            "award__split": True,
            "deduct": True,
            "buy__once": self._once,
            "buy__grouped": self._grouped,
            "buy__for_one_sum": True,
        }
        self.topics = {topic: 1 for topic in has if has[topic]}
        self.plan = (
            *["character_add"] * 3,
            *["table_seat"] * 2,
            *["award__plenty"] * len(rules.all_currencies),
            *self.topics,
            *self.topics,
        )
        self._unfunded = list(rules.all_currencies)

    def _levelled(self):
        """Two traits that anyone can buy several levels of, with a price if the game has any."""
        listed = self.rules.skills.items()
        traits = (f"{name} (Taxes)" if rule.open else name for name, rule in listed)
        return self.some([*filter(self._is_ordinary, traits)] or ["Swords", "Luck"], 2)

    def _is_ordinary(self, trait):
        rule, price = self.rules.for_trait(trait), self.rules.price_rule(trait)
        needs = rule.everyone or rule.prerequisites or rule.equipment or rule.taught_to
        is_special = rule.once or rule.members or rule.buy_off or rule.top == 1
        return price and price.from_level <= 1 and not (needs or is_special)

    def founding(self):
        careers = CAREERS if self.rules.creation.own_areas else ()
        founding = super().founding()
        favours = {f"areas.{c}.favours": [t] for c, t in zip(careers, self.traits, strict=False)}
        return founding.but(settings=founding.arguments["settings"] | favours)

    def settings(self):
        return self._house

    def who(self):
        """Mostly the first, so that the commands meet each other."""
        return self.maybe(*self.sheets, odds=0.25) or next(iter(self.sheets))

    def character_add(self):
        return {
            "name": f"Hero {self.key:03}",
            "psa": self.career() or self.maybe(*self.rules.areas, odds=1),
            "skills": {"Blood Sorcery": 2} if "Blood Sorcery" in self.rules.skills else {},
            "opening": True,
        }

    def table_seat(self):
        first, *others = self.sheets
        is_first = not self._typist.ledger.status().tables
        return {"table": TABLES[0 if is_first else 1], "names": [first] if is_first else others}

    def award__plenty(self):
        return {"xp": 5000, "in_": self._unfunded.pop(), "table": list(TABLES)}

    def award__split(self):
        groups = [
            {"party": True},
            {"party": True, "except_": [self.pick(self.sheets)]},
            {"table": [self.pick(TABLES)]},
        ]
        return {"xp": self.pick([900, 901, 50]), "split": True, **self.pick(groups)}

    def deduct(self):
        """The larger sum takes a level, where levels come from XP."""
        return {"name": self.who(), "xp": self.pick([5, 2500])}

    def discount(self):
        figure = self.pick([{"less": 1}, {"percent": 30}, {"percent": 50}])
        traits = [*self.traits, *self._once[:1], *self._grouped[:1]]
        return {"name": self.who(), "skill": self.pick(traits), **figure}

    def character_favour__career(self):
        return {"name": self.who(), "psa": self.pick(CAREERS), "paid": self.pick([0, self.unit])}

    def buy__once(self):
        who, skill = self.who(), self.pick(self._once)
        to = None if skill in self.sheets[who].skills else self.pick([1, 2])
        return {"name": who, "skill": skill, "to": to}

    def buy__grouped(self):
        return {"name": self.who(), "skill": self.pick(self._grouped), "levels": self.pick([1, 2])}

    def buy__for_one_sum(self):
        skill = self.pick(self.traits)
        if self.rules.price_rule(skill):
            price = {"off": self.pick([1, -1, -self.unit])}
        else:
            price = {"paid": self.pick([12, 15, 16])}
        return {"name": self.who(), "skill": skill, "levels": self.pick([2, 3]), **price}
