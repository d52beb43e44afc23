"""A character's life: joining, a new name, and retiring."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from xpledger import limits, names
from xpledger.domain.amendment import Changes, given
from xpledger.domain.areas import area_named, takes_any_area
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.faults import Fault, Figures, fault, not_in_rules
from xpledger.domain.features.abilities import above_cap
from xpledger.domain.features.skills import checked_ranks
from xpledger.domain.features.training import cancellation
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.learning import beyond_top, lacking
from xpledger.domain.pricing import counts_as_paid_for
from xpledger.domain.world import Situation, World
from xpledger.errors import InputError
from xpledger.rules.currencies import CREDITS, XP, Amount
from xpledger.rules.model import Ruleset
from xpledger.suggestions import Blank, Suggestion, retry
from xpledger.text import after, counted, listed


class CharacterCreated(Entry, frozen=True, kw_only=True):
    name: str
    psa: str | None = None
    favoured: tuple[str, ...] = ()
    race: str | None = None
    player: str | None = None
    credits: Amount = 0
    skills: dict[str, int] = {}
    #: For those of the skills that have more than one.
    ranks: dict[str, int] = {}
    #: Whether the referee has vouched for ratings that would be doubted as starting ones.
    confirmed: bool = False
    #: The skills that count as paid for, and so use up nothing that comes free.
    paid_for: tuple[str, ...] = ()
    #: Where XP gives levels, the level that they start at. `xp` is then what that takes.
    level: int = 0
    xp: Amount = 0
    abilities: dict[str, int] = {}
    #: The skills and abilities whose figures came from the rules, and not from the referee.
    implied: tuple[str, ...] = ()
    #: Was there from the start of the campaign.
    opening: bool = False
    #: Joined later, with a past.
    experienced: bool = False

    @property
    def is_new(self) -> bool:
        """Whether the rules for making a character apply."""
        return not (self.opening or self.experienced)

    def apply(self, aggregate: Character) -> None:
        aggregate.exists = True
        aggregate.name, aggregate.psa = self.name, self.psa
        aggregate.favoured = self.favoured
        aggregate.race, aggregate.player = self.race, self.player
        if self.credits:
            aggregate.account(CREDITS).earned += self.credits
        if self.xp:
            aggregate.account(XP).earned += self.xp
        aggregate.abilities.update(self.abilities)
        for skill, level in self.skills.items():
            ranks, paid_for = self.ranks.get(skill, 1), skill in self.paid_for
            aggregate.give(skill, level, ranks, confirmed=self.confirmed, paid_for=paid_for)

    def character(self) -> Character:
        made = Character(id=self.originator_id)
        self.apply(made)
        return made


class CharacterRenamed(Entry, frozen=True, kw_only=True):
    suits_accounts = True

    name: str
    was: str

    def apply(self, aggregate: Character) -> None:
        aggregate.former_names[aggregate.name] = self.origin
        aggregate.former_names.pop(self.name, None)
        aggregate.name = self.name
        aggregate.void_names = tuple(name for name in aggregate.void_names if name != self.name)


class CharacterRetired(Entry, frozen=True, kw_only=True):
    suits_accounts = True

    #: Format 1 let a retired character's courses go on.
    keeps_courses: bool = False

    def derived_at_once(self, aggregate: Character, rules: Ruleset) -> Sequence[Entry]:
        courses = () if self.keeps_courses else aggregate.courses.values()
        return [replace(cancellation(course, rules, 0), derived=True) for course in courses]

    def apply(self, aggregate: Character) -> None:
        aggregate.retired = True


def create(
    rules: Ruleset,
    name: str,
    *,
    psa: str | None,
    skills: Iterable[str] | Mapping[str, int | None],
    race: str | None,
    player: str | None,
    credits: Amount,
    abilities: Mapping[str, int],
    opening: bool,
    experienced: bool = False,
    favour: Iterable[str] = (),
    ranks: Mapping[str, int] | None = None,
    level: int | None = None,
    xp: Amount | None = None,
) -> CharacterCreated:
    if not isinstance(skills, Mapping):
        skills = dict.fromkeys([skills] if isinstance(skills, str) else skills)
    levels: list[tuple[str, int | None]] = []
    for typed, rating in skills.items():
        levels.append((rules.skill_named(typed, [skill for skill, _ in levels]), rating))
    asked = CharacterCreated(
        name=name,
        skills=_ratings(levels, rules),
        implied=tuple(dict.fromkeys(skill for skill, rating in levels if rating is None)),
    )
    terms = Changes(
        name=name, psa=psa or "", race=race or "", player=player or "", favour=list(favour)
    )
    terms |= Changes(credits=credits, abilities=abilities, opening=opening, experienced=experienced)
    return _with_terms(asked, terms | given(skill_ranks=ranks, level=level, xp=xp), rules)


def _ratings(levels: Iterable[tuple[str, int | None]], rules: Ruleset) -> dict[str, int]:
    """Those with no level get the usual one."""
    stated = []
    for skill, level in levels:
        if level is None and (trait := rules.for_trait(skill)).once:
            problem = f"{trait.called} has no usual {trait.level_word or 'level'}."
            hint = f'Give it as in "{trait.called}=2".'
            raise InputError("needs-level", problem, hint).at("skills")
        stated.append((skill, rules.creation.level if level is None else level))
    return _figures(stated, least=0)


def _figures(pairs: Iterable[tuple[str, int]], least: int = 1) -> dict[str, int]:
    figures: dict[str, int] = {}
    for name, figure in pairs:
        if figures.setdefault(name, limits.whole(figure, name, limits.LEVEL, least)) != figure:
            raise InputError("bad-amount", f"{name} is given as both {figures[name]} and {figure}.")
    return figures


def _with_implied(entry: CharacterCreated, rules: Ruleset) -> CharacterCreated:
    """With the figures that the rules give where the referee gave none."""
    plain = [skill for skill in entry.skills if skill in entry.implied]
    stated = {name: score for name, score in entry.abilities.items() if name not in entry.implied}
    innate = {
        name: rule.start
        for name, rule in rules.abilities.items()
        if rule.start and rule.suits(entry.race) and name not in stated
    }
    skills = entry.skills | dict.fromkeys(plain, rules.creation.level)
    xp = _threshold(rules, entry.level) if entry.level else entry.xp
    entry = replace(
        entry, skills=skills, abilities=stated | innate, implied=(*plain, *innate), xp=xp
    )
    # A roster may have scores in the place of advances, unless it has the starting scores too.
    high = _above_start_top(entry, rules)
    is_sure = not entry.opening or all(rules.for_trait(each).base in skills for each in high)
    return replace(entry, confirmed=bool(high) and is_sure, paid_for=_paid_for(entry, rules))


def _paid_for(entry: CharacterCreated, rules: Ruleset) -> tuple[str, ...]:
    """Of the kinds that can come free, those beyond the number that the other ratings bring."""
    of_such_kinds = [
        s for s in entry.skills if rules.for_trait(s).sorts & rules.sorts_with_free_ones
    ]
    if not of_such_kinds:
        return ()
    others = {skill: level for skill, level in entry.skills.items() if skill not in of_such_kinds}
    made = replace(entry, skills=others).character()
    for skill in of_such_kinds:
        made.learn(skill, entry.skills[skill], paid=counts_as_paid_for(made, rules, skill))
    return tuple(skill for skill in of_such_kinds if names.key(skill) in made.paid_for)


def _threshold(rules: Ruleset, level: int) -> int:
    if not rules.thresholds:
        problem = f"In the {rules.name} rules, a character has no level."
        raise InputError("usage", problem).at("level")
    return rules.thresholds[limits.whole(level, "The level", len(rules.thresholds)) - 1]


def _above_start_top(entry: CharacterCreated, rules: Ruleset) -> list[str]:
    return [
        s for s, level in entry.skills.items() if level > (rules.for_trait(s).start_top or level)
    ]


def _decide(entry: CharacterCreated, at: Situation) -> CharacterCreated:
    return _with_implied(entry, at.rules) if at.reprice else entry


def _with_terms(entry: CharacterCreated, terms: Changes, rules: Ruleset) -> CharacterCreated:
    if terms.get("opening") and terms.get("experienced"):
        raise InputError("usage", "A character was there from the start or joins now, not both.")
    skills = {s: None if s in entry.implied else level for s, level in entry.skills.items()}
    for typed in terms.get("skill", ()):
        skills = _with_skill(skills, typed, rules)
    # Format 1 did not mark the abilities that came with a race.
    innate = _with_implied(replace(entry, abilities={}), rules).abilities.items()
    scores = {
        name: score
        for name, score in entry.abilities.items()
        if name not in entry.implied and not ("race" in terms and (name, score) in innate)
    }
    scores |= _figures((rules.ability_named(a), n) for a, n in terms.get("abilities", {}).items())
    race, player = terms.get("race", entry.race), terms.get("player", entry.player)
    if "favour" in terms:
        favoured = (rules.favour_named(typed, skills) for typed in terms["favour"] if typed)
        entry = replace(entry, favoured=tuple(dict.fromkeys(favoured)))
    if "psa" in terms:
        typed, is_described = terms["psa"], bool(entry.favoured)
        entry = replace(entry, psa=area_named(rules, typed, is_described) if typed else None)
    if "level" in terms:
        _threshold(rules, terms["level"])
        entry = replace(entry, level=terms["level"])
    if "xp" in terms:
        if "level" in terms:
            raise InputError("usage", "Give a starting level or starting XP, not both.").at("xp")
        entry = replace(entry, level=0, xp=rules.currency(XP).amount(terms["xp"], least=0))
    ranks = {s: n for s, n in entry.ranks.items() if s in skills}
    for typed, count in terms.get("skill_ranks", {}).items():
        skill = names.pick(typed, f"starting {rules.skill_word}", skills)
        ranks[skill] = checked_ranks(rules, skill, count)
    entry = replace(
        entry,
        name=limits.name(terms.get("name", entry.name)),
        race=limits.name(race, "A race") if race else None,
        player=limits.name(player, "A player's name") if player else None,
        credits=rules.currency(CREDITS).amount(terms.get("credits", entry.credits), least=0),
        skills=_ratings(skills.items(), rules),
        ranks={skill: count for skill, count in ranks.items() if count > 1},
        abilities=scores,
        implied=tuple(skill for skill, level in skills.items() if level is None),
        opening=terms.get("opening", entry.opening and not terms.get("experienced")),
        experienced=terms.get("experienced", entry.experienced and not terms.get("opening")),
    )
    return _with_implied(entry, rules)


def _with_skill(skills: dict[str, int | None], typed: str, rules: Ruleset) -> dict[str, int | None]:
    """OLD=NEW swaps a starting skill, SKILL=LEVEL sets one, and SKILL=none takes one away.

    So does level 0, except where everyone has a rating.
    """
    first, equals, second = (part.strip() for part in typed.partition("="))
    if not equals:
        return {**skills, rules.skill_named(first, skills): None}
    if not re.fullmatch("[0-9]{1,9}|none", second):
        old, new = names.pick(first, "starting skill", skills), rules.skill_named(second)
        return {new if skill == old else skill: level for skill, level in skills.items()}
    if second != "none" and (int(second) or _is_everyones(first, rules)):
        return {**skills, rules.skill_named(first, skills): int(second)}
    dropped = names.pick(first, "starting skill", skills)
    return {skill: level for skill, level in skills.items() if skill != dropped}


def _is_everyones(typed: str, rules: Ruleset) -> bool:
    try:
        return rules.for_trait(rules.skill_named(typed)).everyone
    except InputError:
        return False


def _starting_skills(
    entry: CharacterCreated, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    if not entry.is_new:
        return None
    if entry.psa and entry.psa not in rules.areas and not takes_any_area(rules):
        return not_in_rules("area", entry.psa)
    if unknown := [skill for skill in entry.skills if not rules.trait(skill)]:
        return not_in_rules(rules.skill_word, unknown[0])
    if problem := next(_creation_problems(entry, rules), None):
        words, figures, remedies = problem
        later = retry("For one who joins with a past", experienced=True)
        always = retry("For one who was there from the start", opening=True)
        # A past is no reason to take a score for advances.
        ways = remedies if figures[0] == "start-top" else [*remedies, later, always]
        return fault("creation", f"A new character {words}.", *figures, suggest=ways)
    return None


def _creation_problems(
    entry: CharacterCreated, rules: Ruleset
) -> Iterator[tuple[str, Figures, list[Suggestion]]]:
    wanted, skills = rules.creation, {name: n for name, n in entry.skills.items() if n}
    for skill in _above_start_top(entry, rules):
        trait = rules.for_trait(skill)
        words = (
            f"has {trait.called} {trait.rating(trait.start_top or 0)} at most, not {skills[skill]}"
        )
        yield (
            words + after(". A score is given as ", trait.base),
            ("start-top", skill, skills[skill]),
            [],
        )
    if wanted.free:
        return
    if rules.areas and not (entry.psa or wanted.own_areas):
        areas = listed(list(rules.areas), "or")
        yield (
            f"needs a {rules.psa_word}: {areas}",
            ("no-psa",),
            [retry("To name it", psa=Blank.NAME)],
        )
    if wanted.skills == 0 and skills:
        yield "starts with no skills", ("no-skills",), []
    if wanted.skills is not None and len(skills) != wanted.skills:
        words = f"starts with {counted(wanted.skills, 'different skill')}, not {len(skills)}"
        ways = [] if skills else [retry("To name them", skills=[Blank.NAME] * wanted.skills)]
        yield words, ("skills", wanted.skills, len(skills)), ways
    if sum(entry.psa in rules.for_trait(skill).areas for skill in skills) < wanted.from_psa:
        words = f"needs {counted(wanted.from_psa, 'skill')} from the {entry.psa} {rules.psa_word}"
        yield words, ("from-psa", wanted.from_psa, str(entry.psa)), []
    if any(level != wanted.level for level in skills.values()):
        yield f"starts each skill at level {wanted.level}", ("level", wanted.level), []
    for name, rule in rules.abilities.items():
        if name in entry.abilities and not rule.suits(entry.race):
            words = f"cannot have {name} without being a {rule.race}"
            yield words, ("race", name, rule.race), [retry("If they are one", race=rule.race)]


def _starting_caps(
    entry: CharacterCreated, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    high = [
        (s, level) for s, level in entry.skills.items() if level > (rules.top_level(s) or level)
    ]
    faults = [
        *(beyond_top(entry.character(), rules, skill, level) for skill, level in high),
        *(above_cap(name, score, rules) for name, score in entry.abilities.items()),
    ]
    return next(filter(None, faults), None)


def _starting_prerequisites(
    entry: CharacterCreated, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    if rules.creation.free or not entry.is_new:
        return None
    made = entry.character()
    return next(
        filter(
            None, (lacking(skill, made, rules) for skill, level in entry.skills.items() if level)
        ),
        None,
    )


def _created(entry: CharacterCreated, campaign: Campaign) -> str:
    verb = "Created" if entry.is_new else "Brought in" if entry.opening else "Joined"
    return verb + _starting_with(entry, campaign.rules)


def _requested(entries: Sequence[CharacterCreated], rules: Ruleset) -> str:
    entry = entries[0]
    past = "" if entry.is_new else " (not a beginner)"
    return f"add {entry.name}{past}{_starting_with(entry, rules)}"


def _starting_with(entry: CharacterCreated, rules: Ruleset) -> str:
    parts = [
        *([f"{entry.psa} {rules.psa_word}"] if entry.psa else []),
        *([f"level {entry.level} ({rules.currency(XP).written(entry.xp)})"] if entry.level else []),
        *(rules.for_trait(s).held(n, entry.ranks.get(s, 1)) for s, n in entry.skills.items()),
        *(f"{ability} {score}" for ability, score in entry.abilities.items()),
        *([rules.currency(XP).written(entry.xp)] if entry.xp and not entry.level else []),
        *([rules.currency(CREDITS).written(entry.credits)] if entry.credits else []),
    ]
    favoured = ", ".join(map(rules.called, entry.favoured))
    return after(" with ", ", ".join(parts)) + after("; favours ", favoured)


Kind(
    event=CharacterCreated,
    name="character-created",
    operation="character_add",
    upcasters=(),
    stream=Character,
    summary=_created,
    request_summary=_requested,
    checks=(_starting_skills, _starting_caps, _starting_prerequisites),
    when_retired=True,
    reach=Reach.HELPED,
    amend=lambda entry, changes, at: _with_terms(entry, changes, at.rules),
    decide=_decide,
)


Kind(
    event=CharacterRenamed,
    name="character-renamed",
    operation="character_rename",
    upcasters=(),
    stream=Character,
    summary=lambda entry, _: f"Renamed from {entry.was} to {entry.name}",
    checks=(),
    when_retired=True,
    reach=Reach.NOBODY,
    amend=lambda entry, changes, _: replace(
        entry, name=limits.name(changes.get("name", entry.name))
    ),
    decide=lambda entry, at: replace(entry, was=at.character.name or entry.was),
)


Kind(
    event=CharacterRetired,
    name="character-retired",
    operation="character_retire",
    upcasters=[lambda payload: payload | {"keeps_courses": True}],
    stream=Character,
    summary=lambda entry, _: "Retired",
    checks=(),
    when_retired=True,
    reach=Reach.HELPED,
    amend=None,
    decide=None,
)
