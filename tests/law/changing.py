"""A referee who takes another game's rules in the middle of a campaign."""

from decimal import Decimal

from tests.law.referee import Referee
from tests.law.typist import Command
from xpledger.rules.loading import load_rules, shipped

#: Two traits at first. Later rules may have one as the other's title or its new name.
SHORT, LONG = "FS", "Fencing Skill"


class ChangingReferee(Referee):
    """Its commands are those that give characters something for a change of rules to lose."""

    plan = (
        *("character_add", "character_add", "award", "award", "award", "grant"),
        *[None] * 5,
        "rules_adopt",
        *[None] * 6,
    )

    def __init__(self, chance, ruleset):
        super().__init__(chance, ruleset)
        self.topics = {"award": 5, "buy": 6, "grant": 3, "rules_adopt": 1, "session_start": 1}
        self.topics |= dict.fromkeys(("spend", "give", "credits_add", "lower", "discount"), 1)
        self.topics |= dict.fromkeys(("character_add", "character_favour"), 1)
        self.other = self.pick(each for each in shipped() if each != ruleset)
        first, later = self.rules, load_rules(self.other)
        self.traits = [*self.some(self.traits, 2), *self.some(self.traits_of(later), 2)]
        self.traits.append(LONG)
        #: A house currency may have the name that the other game has for its money.
        units = {each.unit for each in first.all_currencies.values()}
        self._house = sorted({"favours", later.currency("credits").unit} - units)
        self._currencies = sorted({"favours", *first.all_currencies, *later.all_currencies})

    def command(self, typist, topic=None, key=None):
        self.rules = typist.ledger.rules_show()
        return super().command(typist, topic, key)

    def hazards(self, who):
        """Commands that the other game's rules may have no room for."""
        fraction = {"names": [who], "xp": Decimal("2.5")}
        awards = [("award", fraction | {"in_": each}) for each in ("credits", *self._house)]
        grant = ("grant", {"name": who, "skill_or_ability": SHORT, "to": 4})
        return [Command(next(self._keys), *each) for each in (*awards, grant)]

    def founding(self):
        settings = {f"currencies.{name}.places": self.pick([1, 2]) for name in self._house}
        settings |= self._listing(SHORT) | self._listing(LONG)
        return Command(1, "init", {"rules": self.ruleset, "settings": settings})

    def rules_adopt(self):
        names = self.pick(
            [
                self._listing(LONG),
                self._listing(SHORT) | {f"skills.{SHORT}.title": LONG},
                self._listing(SHORT) | {f"skills.{SHORT}.called": LONG},
            ]
        )
        places = self.pick([{"levels.round_up": True}, {"currencies.favours.places": 0}])
        is_first = self.rules.name == self.ruleset
        return {"rules": self.other if is_first else self.ruleset, "settings": names | places}

    def sum(self):
        if currency := self.maybe(*self._currencies, odds=0.4):
            return self.pick([1, 7]), currency
        return self.unit * self.pick([5, 20]), None

    def character_add(self):
        made = super().character_add()
        return made | {"skills": made["skills"] | {LONG: 1}}

    def career(self):
        return None

    def _listing(self, trait):
        return {f"skills.{trait}.price.rate": self.pick([1, 2])}
