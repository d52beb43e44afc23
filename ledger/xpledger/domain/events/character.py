"""The events of a character's life, XP and credits."""

from xpledger.domain.character import Character
from xpledger.domain.events.base import Entry


class CharacterCreated(Entry, frozen=True, kw_only=True):
    kind = "character-created"

    name: str
    psa: str | None = None
    race: str | None = None
    player: str | None = None
    credits: int = 0
    skills: dict[str, int] = {}
    abilities: dict[str, int] = {}
    opening: bool = False

    def apply(self, aggregate: Character) -> None:
        aggregate.exists = True
        aggregate.name, aggregate.psa = self.name, self.psa
        aggregate.race, aggregate.player = self.race, self.player
        aggregate.credits += self.credits
        aggregate.abilities.update(self.abilities)
        for skill, level in self.skills.items():
            aggregate.learn(skill, level)


class CharacterRenamed(Entry, frozen=True, kw_only=True):
    kind = "character-renamed"

    name: str
    was: str

    def apply(self, aggregate: Character) -> None:
        aggregate.former_names[aggregate.name] = self.origin
        aggregate.former_names.pop(self.name, None)
        aggregate.name = self.name
        aggregate.void_names = tuple(name for name in aggregate.void_names if name != self.name)


class CharacterRetired(Entry, frozen=True, kw_only=True):
    kind = "character-retired"

    def apply(self, aggregate: Character) -> None:
        aggregate.retired = True


class XpAwarded(Entry, frozen=True, kw_only=True):
    kind = "xp-awarded"

    xp: int

    def apply(self, aggregate: Character) -> None:
        aggregate.earned += self.xp
        if aggregate.award_session != self.place[0]:
            aggregate.award_session, aggregate.awards = self.place[0], {}
        aggregate.awards[self.xp] = self.number


class XpSpent(Entry, frozen=True, kw_only=True):
    kind = "xp-spent"

    xp: int

    def apply(self, aggregate: Character) -> None:
        aggregate.spent += self.xp


class Purchase(Entry, frozen=True, kw_only=True):
    """`xp` is what was paid, and `working` is the price that the rules gave at the time."""

    xp: int
    working: str


class SkillPurchased(Purchase, frozen=True, kw_only=True):
    """One level. `start` is the level from which the whole purchase started."""

    kind = "skill-purchased"

    skill: str
    start: int
    level: int

    def apply(self, aggregate: Character) -> None:
        aggregate.spent += self.xp
        aggregate.learn(self.skill, self.level)


class AbilityRaised(Purchase, frozen=True, kw_only=True):
    kind = "ability-raised"

    ability: str
    points: int

    def apply(self, aggregate: Character) -> None:
        aggregate.spent += self.xp
        aggregate.abilities[self.ability] = aggregate.abilities.get(self.ability, 0) + self.points


class SkillGranted(Entry, frozen=True, kw_only=True):
    kind = "skill-granted"

    skill: str
    level: int

    def apply(self, aggregate: Character) -> None:
        aggregate.learn(self.skill, self.level)


class AbilityGranted(Entry, frozen=True, kw_only=True):
    kind = "ability-granted"

    ability: str
    score: int

    def apply(self, aggregate: Character) -> None:
        aggregate.abilities[self.ability] = self.score


class CreditsAdded(Entry, frozen=True, kw_only=True):
    kind = "credits-added"

    credits: int

    def apply(self, aggregate: Character) -> None:
        aggregate.credits += self.credits


class CreditsSpent(Entry, frozen=True, kw_only=True):
    kind = "credits-spent"

    credits: int

    def apply(self, aggregate: Character) -> None:
        aggregate.credits -= self.credits
