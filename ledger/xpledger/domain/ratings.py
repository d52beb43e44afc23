"""A character's ratings as the rules count them, and whether the ledger can be sure of one."""

from collections.abc import Iterator

from xpledger import limits, names
from xpledger.domain.character import Character
from xpledger.domain.faults import only_an_account
from xpledger.errors import InputError
from xpledger.rules.formulas import FormulaError, Number, formula
from xpledger.rules.model import Ruleset
from xpledger.rules.prices import is_favoured
from xpledger.suggestions import Blank, Suggestion, suggest


class NoPrice(InputError):
    """The price depends on something that the ledger does not know."""


def level_of(character: Character, rules: Ruleset, skill: str) -> int:
    """A member has at least its group's level, and a group the lowest of its members'."""
    trait, level = rules.for_trait(skill), character.level(skill)
    for other in trait.at_least:
        if other in character.spellings:
            level = max(level, character.level(other))
    lowest = limits.LEVEL if trait.members else 0
    for member in trait.members:
        if (lowest := min(lowest, level_of(character, rules, member))) <= level:
            break
    return lowest if lowest > level else level


def doubt_about(character: Character, rules: Ruleset, skill: str) -> NoPrice | None:
    """Why a rating cannot be relied on, if it cannot."""
    trait, who = rules.for_trait(skill), character.name
    if character.is_account:
        return NoPrice("no-rating", only_an_account(who).message)
    if not (trait.everyone or trait.start_top):
        return None
    key = next(filter(character.given.__contains__, trait.keys), None)
    if key is None and trait.everyone:
        problem = f"{who}'s {trait.called} is not on record."
        if level := character.level(skill):
            problem = f"{who}'s {trait.called} {level} was bought with no rating on record before."
        return NoPrice("no-rating", problem, _granting("To record the rating", who, trait.called))
    given = character.given[key] if key and key not in character.confirmed else 0
    if trait.start_top and given > trait.start_top:
        return NoPrice(
            "no-rating",
            f"{who}'s {trait.called} was given as {trait.rating(given)}, which looks like a score.",
            suggest("To correct it", "lower", name=who, skill=trait.called, to=Blank.NUMBER),
            _granting("If it is right", who, trait.called, character.level(skill)),
        )
    return None


def _granting(words: str, who: str, trait: str, to: int | Blank = Blank.NUMBER) -> Suggestion:
    return suggest(words, "grant", name=who, skill_or_ability=trait, to=to)


def sure_level(character: Character, rules: Ruleset, skill: str) -> int:
    if doubt := doubt_about(character, rules, skill):
        raise doubt
    return level_of(character, rules, skill)


def top_of(character: Character, rules: Ruleset, skill: str) -> tuple[int | None, list[str]]:
    """A trait's top level for one character, and the other traits that it depends on."""
    trait = rules.for_trait(skill)
    if not (trait.top and trait.raised_top):
        return trait.top, []
    try:
        raised = formula(trait.raised_top)
        read = list(dict.fromkeys(name for _, name in raised.readings))
        return max(trait.top, int(raised(Facts(character, rules, skill)))), read
    except (FormulaError, NoPrice):
        return trait.top, []


class Facts:
    """What a formula about a trait reads: the figures of a purchase, and the buyer's ratings."""

    def __init__(self, character: Character, rules: Ruleset, skill: str, **figures: Number) -> None:
        self._character, self._rules, self._skill, self._figures = character, rules, skill, figures

    def figure(self, name: str) -> Number:
        if name != "favoured":
            return self._figures[name]
        psa, favoured = self._character.psa, self._character.favoured
        return int(is_favoured(self._rules, self._skill, psa, favoured))

    def level(self, trait: str) -> int:
        return sure_level(self._character, self._rules, trait)

    def count(self, sort: str, level: Number | None = None) -> int:
        """Each rank of a trait counts by itself, at the level that it was bought at."""
        ranks, levels = self._character.ranks, list[Number]()
        for skill, held in self._held(sort):
            levels.append(held)
            further = range(2, ranks.get(names.key(skill), 1) + 1) if ranks else ()
            levels += (self._rules.for_trait(skill).level_of_rank(held, rank) for rank in further)
        return len(levels) if level is None else levels.count(level)

    def free(self, sort: str) -> int:
        paid_for = self._character.paid_for
        return sum(names.key(skill) not in paid_for for skill, _ in self._held(sort))

    def _held(self, sort: str) -> Iterator[tuple[str, int]]:
        key, for_trait = self._rules.lookup.sort_key(sort), self._rules.for_trait
        held = self._character.skills.items()
        return ((skill, level) for skill, level in held if level and key in for_trait(skill).sorts)
