"""The character sheet."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import asdict

from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Balance, Character, Course
from xpledger.domain.features.discounts import in_words
from xpledger.domain.item import Item, ItemState
from xpledger.domain.ratings import level_of
from xpledger.projections.entries import Clock
from xpledger.rules.chances import lack_of, percent_of
from xpledger.rules.currencies import CREDITS, XP, Amount, Currency, tidy
from xpledger.rules.model import Ruleset
from xpledger.rules.parts import Severity


class Xp(Struct, frozen=True, repr_omit_defaults=True):
    earned: Amount
    spent: Amount
    held: Amount
    available: Amount
    #: What the waiting requests would cost. It is still available.
    requested: Amount = 0

    @classmethod
    def of(cls, character: Character, currency: str = XP) -> "Xp":
        balance = character.balance(currency).tidied()
        wishes = (character.requests or {}).values()
        requested = tidy(sum(wish.amount for wish in wishes if wish.currency == currency))
        return cls(balance.earned, balance.spent, balance.held, tidy(balance.available), requested)


class BalanceView(Struct, frozen=True):
    """available = earned + transferred - spent - held."""

    earned: Amount
    transferred: Amount
    spent: Amount
    held: Amount
    available: Amount

    @classmethod
    def of(cls, balance: Balance) -> "BalanceView":
        return cls(**asdict(balance.tidied()), available=tidy(balance.available))


class Terms(Struct, frozen=True):
    """The game's own words, and which parts of a sheet it has at all."""

    psa: str
    skill: str
    #: Those to show: the game's own, and any other that the character has.
    currencies: dict[str, Currency]
    keeps_time: bool

    @classmethod
    def of(cls, campaign: Campaign, *characters: Character) -> "Terms":
        rules = campaign.rules
        own = (key for key in rules.own_currencies if key != CREDITS or rules.has_money)
        keys = dict.fromkeys([*own, *(key for each in characters for key in each.balances)])
        currencies = {key: rules.currency(key) for key in keys}
        keeps_time = rules.has_downtime or campaign.clock > 0
        return cls(rules.psa_word, rules.skill_word, currencies, keeps_time)


class CourseView(Struct, frozen=True):
    entry: int
    skill: str
    level: int
    method: str
    xp: Amount
    ends: Clock


class NextCheck(Struct, frozen=True):
    at: Clock
    chance: int


class ItemView(Struct, frozen=True):
    """`condition` says it all in words: what ends when, or the next check and its chance."""

    state: ItemState
    condition: str
    kind: str
    level: int | None
    skill: str | None
    severity: Severity | None
    repair_ends: Clock | None
    next_check: NextCheck | None


class SubskillChance(Struct, frozen=True):
    """`against` names the second level, which is not counted here."""

    skill: str
    subskill: str
    chance: int | None
    against: str | None
    #: Why there is no chance, such as "needs a DEX score".
    obstacle: str | None


class Sheet(Struct, frozen=True):
    id: str
    name: str
    psa: str | None
    race: str | None
    player: str | None
    retired: bool
    xp: Xp
    credits: Amount
    balances: dict[str, BalanceView]
    skills: dict[str, int]
    abilities: dict[str, int]
    #: The course that ends first. Only a ruling or a house rule puts more in `courses`.
    training: CourseView | None
    courses: list[CourseView]
    items: dict[str, ItemView]
    chances: list[SubskillChance]
    viewpoint: str
    favoured: list[str]
    #: The names in `skills`, as the game groups them. Those of no group are under "".
    groups: dict[str, list[str]]
    #: Where the rules have thresholds: the level, and the XP still to earn for the next.
    level: int | None
    to_next_level: Amount | None
    terms: Terms
    #: Those of `skills` that are more than a figure, in words such as "tier 1 (3 ranks)".
    ratings: dict[str, str]
    #: For the traits that have ranks, and for those whose levels are added to a starting score.
    ranks: dict[str, int]
    scores: dict[str, int]
    discounts: list[str]
    is_account: bool

    def holdings(self) -> str:
        """Each currency of which there is any, in words."""
        held = ((each, self.balances[key].available) for key, each in self.terms.currencies.items())
        return ", ".join(each.written(amount) for each, amount in held if amount) or "nothing"

    def rating(self, skill: str) -> str:
        return self.ratings.get(skill) or str(self.skills[skill])


def sheet_of(character: Character, campaign: Campaign, viewpoint: str = "") -> Sheet:
    by_end = sorted(character.courses.values(), key=lambda course: (course.ends, course.start))
    courses = [_course(course, campaign) for course in by_end]
    items = sorted(character.items.values(), key=lambda item: item.name)
    rules, earned = campaign.rules, character.balance().earned
    level = None if character.is_account else rules.level_at(earned)
    following = rules.thresholds[level : level + 1] if level is not None else ()
    traits = {rules.called(skill): skill for skill in sorted(character.skills, key=rules.called)}
    worded = {called: skill for called, skill in traits.items() if _has_words(rules, skill)}
    scores = {called: _score(character, rules, skill) for called, skill in worded.items()}
    return Sheet(
        id=character.id,
        name=character.name,
        psa=character.psa,
        race=character.race,
        player=character.player,
        retired=character.retired,
        xp=Xp.of(character),
        credits=tidy(character.balance(CREDITS).available),
        balances={
            key: BalanceView.of(character.balance(key))
            for key in dict.fromkeys([*rules.all_currencies, *character.balances])
        },
        skills={called: level_of(character, rules, skill) for called, skill in traits.items()},
        abilities=_in_order(character.abilities, campaign),
        training=courses[0] if courses else None,
        courses=courses,
        items={item.name: item_view(item, campaign) for item in items},
        chances=list(_chances(character, campaign)),
        viewpoint=viewpoint,
        favoured=favourites_of(character, rules),
        groups=_grouped(character, rules),
        level=level,
        to_next_level=tidy(following[0] - earned) if following else None,
        terms=Terms.of(campaign, character),
        ratings={
            called: str(rating_of(character, rules, skill)) for called, skill in worded.items()
        },
        ranks={c: character.ranks_in(s) for c, s in worded.items() if rules.for_trait(s).ranked},
        scores={called: score for called, score in scores.items() if score is not None},
        discounts=[in_words(each, rules) for each in character.discounts.values()],
        is_account=character.is_account,
    )


def favourites_of(character: Character, rules: Ruleset) -> list[str]:
    favoured = (*rules.favoured_by(character.psa), *character.favoured)
    return list(dict.fromkeys(map(rules.called, favoured)))


def _has_words(rules: Ruleset, skill: str) -> bool:
    trait = rules.for_trait(skill)
    return bool(trait.level_word or trait.ranked or trait.base)


def _score(character: Character, rules: Ruleset, skill: str) -> int | None:
    base = rules.for_trait(skill).base
    start = base and level_of(character, rules, base)
    return start + level_of(character, rules, skill) if start else None


def rating_of(character: Character, rules: Ruleset, skill: str) -> int | str | None:
    """A plain figure, unless the game has more to say."""
    trait, level = rules.for_trait(skill), level_of(character, rules, skill)
    if not (level or skill in character.skills):
        return _score(character, rules, skill)
    if not _has_words(rules, skill):
        return level
    words, score = trait.rating(level, character.ranks_in(skill)), _score(character, rules, skill)
    return words if score is None else f"{score} ({score - level} + {words})"


def _grouped(character: Character, rules: Ruleset) -> dict[str, list[str]]:
    """In the rules' own order. The traits of one open kind are in the order of their names."""
    order = {name: index for index, name in enumerate(rules.skills)} if rules.groups else {}

    def place(skill: str) -> tuple[int, str]:
        return order.get(skill, order.get(skill.partition(" (")[0], 0)), rules.called(skill)

    groups: dict[str, list[str]] = {name: [] for name in (*rules.groups, "")}
    for trait in map(rules.for_trait, sorted(character.skills, key=place)):
        groups.get(trait.group, groups[""]).append(trait.called)
    return {name: traits for name, traits in groups.items() if traits}


def _in_order(scores: dict[str, int], campaign: Campaign) -> dict[str, int]:
    order = [*campaign.rules.abilities, *sorted(scores)]
    return {name: scores[name] for name in order if name in scores}


def _course(course: Course, campaign: Campaign) -> CourseView:
    skill, ends = campaign.rules.called(course.skill), Clock.at(course.ends, campaign.days)
    return CourseView(course.start, skill, course.level, course.method, course.xp, ends)


def item_view(item: Item, campaign: Campaign) -> ItemView:
    state, days = item.state(campaign.clock), campaign.days
    ends = Clock.at(item.repair_ends, days) if state == "under-repair" else None
    due = item.check_due
    check = NextCheck(Clock.at(due, days), item.patch.chance) if item.patch and due else None
    if ends:
        condition = f"under repair until {ends.reading}"
    elif check:
        condition = f"patched, {check.chance}% to fail on {check.at.reading}"
    elif item.broken:
        condition = f"broken ({item.severity or 'severity not yet ruled'})"
    else:
        condition = "working"
    skill = item.skill and campaign.rules.called(item.skill)
    return ItemView(state, condition, item.kind, item.level, skill, item.severity, ends, check)


def _chances(character: Character, campaign: Campaign) -> Iterator[SubskillChance]:
    rules = campaign.rules
    for skill, level in sorted(character.skills.items()):
        called = rules.called(skill)
        subskills = rules.skills[skill].subskills if level and skill in rules.skills else {}
        for name, rule in subskills.items():
            percent = percent_of(rules, rule, level, character.abilities)
            obstacle = lack_of(rule) if percent is None else None
            yield SubskillChance(called, name, percent, rule.against or None, obstacle)
