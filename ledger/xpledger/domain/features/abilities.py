"""Raising and setting ability scores."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from xpledger import limits
from xpledger.domain.amendment import Changes
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.faults import Fault, fault, not_in_rules, orphaned
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.learning import priced, right_price
from xpledger.domain.learning_checks import above_top
from xpledger.domain.spending import may_be_spent
from xpledger.domain.world import Situation, World
from xpledger.errors import InputError
from xpledger.rules.currencies import XP, Amount
from xpledger.rules.model import Price, Ruleset
from xpledger.rules.prices import points_price
from xpledger.suggestions import Blank, Suggestion, suggest


class AbilityRaised(Entry, frozen=True, kw_only=True):
    nameable = ("xp",)

    xp: Amount = 0
    currency: str = XP
    working: str = ""
    ability: str
    points: int

    @property
    def charges(self) -> Iterable[tuple[str, Amount]]:
        return ((XP, self.xp),)

    def price(self, character: Character, rules: Ruleset) -> Price:
        return points_price(rules, self.ability, self.points)

    def apply(self, aggregate: Character) -> None:
        aggregate.account(XP).spent += self.xp
        aggregate.abilities[self.ability] = aggregate.abilities.get(self.ability, 0) + self.points


class AbilityGranted(Entry, frozen=True, kw_only=True):
    ability: str
    score: int

    def apply(self, aggregate: Character) -> None:
        aggregate.abilities[self.ability] = self.score


def raise_ability(
    character: Character, rules: Ruleset, typed: str, points: int, paid: Amount | None = None
) -> AbilityRaised:
    ability = rules.ability_named(typed)
    asked = AbilityRaised(ability=ability, points=limits.whole(points, "Points", limits.LEVEL))
    if character.exists and ability not in character.abilities:
        race = rules.abilities[ability].race
        problem = f"{character.name} has no {ability} score to raise."
        problem += f" Only a {race} has one." if race else ""
        raise InputError("no-score", problem, setting_of(character, ability))
    return priced(asked, character, rules, paid)


def set_ability(ability: str, score: int) -> AbilityGranted:
    return AbilityGranted(ability=ability, score=limits.whole(score, "A score", limits.LEVEL))


def setting_of(character: Character, ability: str) -> Suggestion:
    return suggest(
        "To set it", "grant", name=character.name, skill_or_ability=ability, to=Blank.NUMBER
    )


def above_cap(ability: str, score: int, rules: Ruleset) -> Fault | None:
    rule = rules.abilities.get(ability)
    return above_top(ability, score, rule.top if rule else None)


def _has_score(
    entry: AbilityRaised, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    if entry.ability not in rules.abilities:
        return not_in_rules("ability", entry.ability)
    if entry.ability not in character.abilities:
        return orphaned(f"{character.name} has no {entry.ability} score to raise.")
    return above_cap(entry.ability, character.abilities[entry.ability] + entry.points, rules)


def _race(entry: AbilityRaised, character: Character, rules: Ruleset, world: World) -> Fault | None:
    rule = rules.abilities[entry.ability]
    if rule.suits(character.race):
        return None
    return fault("prerequisite", f"Only a {rule.race} can raise {entry.ability}.", rule.race)


def _decide(entry: AbilityRaised, at: Situation, paid: Amount | None = None) -> AbilityRaised:
    if not at.reprice or entry.ability not in at.rules.abilities:
        return entry
    return priced(entry, at.character, at.rules, paid)


def _amend(entry: AbilityRaised, changes: Changes, at: Situation) -> AbilityRaised:
    ability = at.rules.ability_named(changes.get("skill") or entry.ability)
    points, paid = changes.get("points", entry.points), changes.get("paid")
    if "xp" in changes:
        spent = at.rules.currency(XP).amount(changes["xp"])
        points = changes.get("points", max(int(spent // at.rules.abilities[ability].price), 1))
        paid = spent if paid is None else paid
    raise_ability(at.character, at.rules, ability, points)  # Refuses what `raise` would.
    return _decide(replace(entry, ability=ability, points=points), replace(at, reprice=True), paid)


def _amend_grant(entry: AbilityGranted, changes: Changes, at: Situation) -> AbilityGranted:
    ability = at.rules.ability_named(typed) if (typed := changes.get("skill")) else entry.ability
    return replace(
        entry, ability=ability, score=set_ability(ability, changes.get("to", entry.score)).score
    )


def _raised(entry: AbilityRaised, campaign: Campaign) -> str:
    paid = campaign.rules.currency(XP).written(entry.xp)
    return f"Raised {entry.ability} by {entry.points} for {paid}"


def _requested(entries: Sequence[AbilityRaised], rules: Ruleset) -> str:
    (entry,) = entries
    return f"raise {entry.ability} by {entry.points} for {rules.currency(XP).written(entry.xp)}"


Kind(
    event=AbilityRaised,
    name="ability-raised",
    operation="raise_",
    upcasters=(),
    stream=Character,
    summary=_raised,
    request_summary=_requested,
    checks=(_has_score, _race, right_price, may_be_spent),
    when_retired=False,
    reach=Reach.NOBODY,
    amend=_amend,
    decide=_decide,
)


Kind(
    event=AbilityGranted,
    name="ability-granted",
    operation="grant",
    upcasters=(),
    stream=Character,
    summary=lambda entry, _: f"{entry.ability} set to {entry.score}",
    checks=[lambda entry, _, rules, __: above_cap(entry.ability, entry.score, rules)],
    when_retired=True,
    reach=Reach.NOBODY,
    amend=_amend_grant,
    decide=None,
)
