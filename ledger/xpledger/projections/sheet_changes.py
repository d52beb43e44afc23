"""How two sheets of one character differ."""

from collections.abc import Iterator, Mapping
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Balance, Character
from xpledger.domain.features.discounts import in_words
from xpledger.projections.sheet import favourites_of, item_view, rating_of
from xpledger.rules.currencies import XP, Amount, Currency, tidy
from xpledger.rules.model import Ruleset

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
            yield (
                rules.called(name),
                rating_of(old, rules, name),
                rating_of(new, rules, name),
                "skill",
            )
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
        "Favoured": ", ".join(favourites_of(character, rules)) or None,
        "Discounts": "; ".join(in_words(d, rules) for d in character.discounts.values()) or None,
        "Retired": "yes" if character.retired else "no",
        rules.race_word.capitalize(): character.race,
        "Player": character.player,
    }


def _balances(currency: Currency, old: Balance, new: Balance) -> list[_Pair]:
    """XP is what tables argue about, so its totals are given too."""
    title, was, is_now = currency.title, tidy(old.available), tidy(new.available)
    if currency.key != XP:
        coins = currency.in_coins
        return [(currency.heading, coins(was) or was, coins(is_now) or is_now, "own")]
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
    earlier = min(then.clock, now.clock)
    return all(item.repair_ends <= earlier for item in character.items.values())


def _conditions(character: Character, campaign: Campaign) -> dict[str, str]:
    return {item.name: item_view(item, campaign).condition for item in character.items.values()}
