"""The character sheet, and how two sheets of one character differ."""

from collections.abc import Iterator, Mapping
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, Any, Literal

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


if TYPE_CHECKING:
    Value = Amount | str | None
else:
    Value = Any  # msgspec cannot read back a union of decimals and text.
Part = Literal["name", "own", "balance", "total", "level", "skill", "ability", "item"]
#: The fields of a `Difference`, whether or not there is one.
_Pair = tuple[str, Value, Value, Part]


class Difference(Struct, frozen=True, gc=False):
    what: str
    before: Value
    after: Value
    #: "balance" is the XP available, and each "total" helps to explain it.
    part: Part


class Change(Struct, frozen=True, gc=False):
    """What differs on one character's sheet."""

    character: str
    #: Whether the character did not exist before.
    new: bool
    differences: list[Difference]
    character_id: str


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
        items={item.name: _item(item, campaign) for item in items},
        chances=list(_chances(character, campaign)),
        viewpoint=viewpoint,
        favoured=_favoured(character, rules),
        groups=_grouped(character, rules),
        level=level,
        to_next_level=tidy(following[0] - earned) if following else None,
        terms=Terms.of(campaign, character),
        ratings={called: str(_rating(character, rules, skill)) for called, skill in worded.items()},
        ranks={c: character.ranks_in(s) for c, s in worded.items() if rules.for_trait(s).ranked},
        scores={called: score for called, score in scores.items() if score is not None},
        discounts=[in_words(each, rules) for each in character.discounts.values()],
        is_account=character.is_account,
    )


def _favoured(character: Character, rules: Ruleset) -> list[str]:
    favoured = (*rules.favoured_by(character.psa), *character.favoured)
    return list(dict.fromkeys(map(rules.called, favoured)))


def _has_words(rules: Ruleset, skill: str) -> bool:
    trait = rules.for_trait(skill)
    return bool(trait.level_word or trait.ranked or trait.base)


def _score(character: Character, rules: Ruleset, skill: str) -> int | None:
    base = rules.for_trait(skill).base
    start = base and level_of(character, rules, base)
    return start + level_of(character, rules, skill) if start else None


def _rating(character: Character, rules: Ruleset, skill: str) -> int | str | None:
    """A plain figure, unless the game has more to say."""
    trait, level = rules.for_trait(skill), level_of(character, rules, skill)
    if not (level or skill in character.skills):
        return None
    if not _has_words(rules, skill):
        return level
    words, score = trait.rating(level, character.ranks_in(skill)), _score(character, rules, skill)
    return words if score is None else f"{score} ({score - level} + {words})"


def change_of(before: Character, then: Campaign, after: Character, now: Campaign) -> Change | None:
    """How two sheets differ. It uses the rules' words of `now`, so a new word is no change."""
    if before.exists and after.exists:
        pairs = _compared(before, then, after, now)
    else:
        old, new = (each if each.exists else Character(id=each.id) for each in (before, after))
        pairs = (
            (what, _stated(was, old), _stated(is_now, new), part)
            for what, was, is_now, part in _compared(old, then, new, now)
        )
    differences = [Difference(*pair) for pair in pairs if pair[1] != pair[2]]
    if not differences:
        return None
    return Change(after.name or before.name, not before.exists, differences, after.id)


def _stated(value: Value, character: Character) -> Value:
    return value if character.exists and value not in (0, "no") else None


def _compared(old: Character, then: Campaign, new: Character, now: Campaign) -> Iterator[_Pair]:
    """The parts that may differ. Equal parts are skipped early, which keeps a replay quick."""
    rules, same_days = now.rules, then.days == now.days
    if _particulars(old) != _particulars(new):
        yield "Name", old.name, new.name, "name"
        yield from _paired("own", _own(old, rules), _own(new, rules))
    for key in {**rules.all_currencies, **new.balances, **old.balances}:
        was, is_now = old.balances.get(key, _NOTHING), new.balances.get(key, _NOTHING)
        if was != is_now:
            yield from _balances(rules.currency(key), was, is_now)
    if (rules.thresholds or then.rules.thresholds) and not (old.is_account or new.is_account):
        levels = then.rules.level_at(old.balance().earned), rules.level_at(new.balance().earned)
        yield "Level", *levels, "level"
    if old.courses != new.courses or not same_days:
        yield "Training", _training(old, then, rules), _training(new, now, rules), "own"
    if old.skills != new.skills or old.ranks != new.ranks:
        changed = {name for name, _ in old.skills.items() ^ new.skills.items()}
        for key, _ in old.ranks.items() ^ new.ranks.items():
            changed.add(new.spellings.get(key) or old.spellings[key])
        for name in sorted(changed):
            yield rules.called(name), _rating(old, rules, name), _rating(new, rules, name), "skill"
    if old.abilities != new.abilities:
        yield from sorted(_paired("ability", old.abilities, new.abilities), key=itemgetter(0))
    if old.items != new.items or not (same_days and _no_repair_ends(old, then, now)):
        yield from _paired("item", _conditions(old, then), _conditions(new, now))


def _paired(part: Part, old: Mapping[str, Value], new: Mapping[str, Value]) -> Iterator[_Pair]:
    return ((what, old.get(what), new.get(what), part) for what in {**new, **old})


_NOTHING = Balance()
_particulars = attrgetter("name", "psa", "favoured", "discounts", "retired", "race", "player")


def _own(character: Character, rules: Ruleset) -> dict[str, Value]:
    return {
        rules.psa_word[:1].upper() + rules.psa_word[1:]: character.psa,
        "Favoured": ", ".join(_favoured(character, rules)) or None,
        "Discounts": "; ".join(in_words(d, rules) for d in character.discounts.values()) or None,
        "Retired": "yes" if character.retired else "no",
        "Race": character.race,
        "Player": character.player,
    }


def _balances(currency: Currency, old: Balance, new: Balance) -> list[_Pair]:
    """XP is what tables argue about, so its totals are given too."""
    title, was, is_now = currency.title, tidy(old.available), tidy(new.available)
    if currency.key != XP:
        return [(title, was, is_now, "own")]
    pairs: list[_Pair] = [(f"{title} available", was, is_now, "balance")]
    for total in Balance.__struct_fields__:
        if (was := getattr(old, total)) != (is_now := getattr(new, total)):
            pairs.append((f"{title} {total}", tidy(was), tidy(is_now), "total"))
    return pairs


def _training(character: Character, campaign: Campaign, rules: Ruleset) -> str | None:
    courses, reading = character.courses.values(), campaign.days.reading
    shown = (f"{rules.called(c.skill)} {c.level} until {reading(c.ends)}" for c in courses)
    return "; ".join(shown) or None


def _no_repair_ends(character: Character, then: Campaign, now: Campaign) -> bool:
    """Whether no repair ends between two moments."""
    for item in character.items.values():
        if item.repair_ends > then.clock or item.repair_ends > now.clock:
            return False
    return True


def _conditions(character: Character, campaign: Campaign) -> dict[str, str]:
    return {item.name: _item(item, campaign).condition for item in character.items.values()}


def _grouped(character: Character, rules: Ruleset) -> dict[str, list[str]]:
    """In the rules' own order. The traits of one open kind are in the order of their names."""
    order = {name: index for index, name in enumerate(rules.skills)}
    groups: dict[str, list[str]] = {name: [] for name in (*rules.groups, "")}
    places = {
        s: order.get(s, order.get(s.partition(" (")[0], 0)) if rules.groups else 0
        for s in character.skills
    }
    for skill in sorted(sorted(character.skills, key=rules.called), key=places.__getitem__):
        trait = rules.trait(skill)
        groups.get(trait.group if trait else "", groups[""]).append(rules.called(skill))
    return {name: traits for name, traits in groups.items() if traits}


def _in_order(scores: dict[str, int], campaign: Campaign) -> dict[str, int]:
    order = [*campaign.rules.abilities, *sorted(scores)]
    return {name: scores[name] for name in order if name in scores}


def _course(course: Course, campaign: Campaign) -> CourseView:
    ends = Clock.at(course.ends, campaign.days)
    return CourseView(
        course.start,
        campaign.rules.called(course.skill),
        course.level,
        course.method,
        course.xp,
        ends,
    )


def _item(item: Item, campaign: Campaign) -> ItemView:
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
