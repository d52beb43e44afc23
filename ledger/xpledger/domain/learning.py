"""What buying a level and training for it share: which levels are meant, and what is paid."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol, cast

from msgspec.structs import replace

from xpledger import limits, names
from xpledger.domain.character import Character
from xpledger.domain.entry import E
from xpledger.domain.faults import Fault, fault
from xpledger.domain.pricing import other_prices, price_of, price_of_levels
from xpledger.domain.ratings import NoPrice, sure_level
from xpledger.domain.world import World
from xpledger.errors import InputError
from xpledger.rules.currencies import Amount
from xpledger.rules.lookup import bracketed
from xpledger.rules.model import Price, Ruleset
from xpledger.suggestions import Blank, retry, suggest


class Priced(Protocol):
    """An entry that pays `xp` of a currency, at a price which the rules may give."""

    @property
    def xp(self) -> Amount: ...

    @property
    def currency(self) -> str: ...

    @property
    def named(self) -> tuple[str, ...]: ...

    def price(self, character: Character, rules: Ruleset) -> Price | None:
        """None where the rules have none. It raises `NoPrice` where theirs is not known."""


class Learning(Priced, Protocol):
    """One that pays for the levels of a skill from `first` up to `level`.

    With a `rank`, the skill is bought whole at `level`, or bought again for a further rank.
    """

    @property
    def skill(self) -> str: ...

    @property
    def start(self) -> int: ...

    @property
    def first(self) -> int: ...

    @property
    def level(self) -> int: ...

    @property
    def rank(self) -> int: ...


class Aim(NamedTuple):
    start: int
    level: int
    rank: int = 0


def aim_of(character: Character, rules: Ruleset, skill: str, to: int | None) -> Aim:
    """What it means to learn a trait, up to a level if one is given."""
    trait, held = rules.for_trait(skill), sure_level(character, rules, skill)
    word = trait.level_word or "level"
    if trait.once and not held and to is None:
        problem = f"{trait.called} is bought once, at a {word} that has to be given."
        raise NoPrice("needs-level", problem, retry("To give it", to=Blank.NUMBER)).at("to")
    level = limits.whole(held + 1 if to is None else to, "A level", limits.LEVEL)
    if trait.once and not held:
        return Aim(0, level, 1)
    has = f"{character.name} already has {trait.held(held)}"
    if trait.ranked:
        rank = character.ranks_in(skill) + 1
        if to not in (None, held, following := trait.level_of_rank(held, rank)):
            problem = f"{has}, so its next rank is at {word} {following}, not {to}."
            raise InputError("usage", problem, retry("For that rank", to=None)).at("to")
        return Aim(0, held, rank)
    if trait.once or level <= held:
        raise InputError("nothing-to-do", f"{has}{', which is bought once' * trait.once}.")
    return Aim(held, level)


def aim_again(entry: Learning, character: Character, rules: Ruleset) -> Aim:
    """As many levels as an entry was for, or one more rank, from where the character now is."""
    if entry.rank and rules.for_trait(entry.skill).once:
        is_further = entry.rank > 1 and character.level(entry.skill)
        return aim_of(character, rules, entry.skill, None if is_further else entry.level)
    held = sure_level(character, rules, entry.skill)
    return Aim(held, held + entry.level - entry.first + 1)


def levels_in_words(entry: Learning, rules: Ruleset) -> str:
    trait = rules.for_trait(entry.skill)
    if entry.rank or entry.level - entry.start < 2:
        return trait.level_name(entry.level, entry.rank)
    return trait.levels_name(entry.start, entry.level)


def gain_price(entry: Learning, character: Character, rules: Ruleset) -> Price | None:
    """A flaw's price is for losing it."""
    if rules.for_trait(entry.skill).buy_off:
        return None
    if entry.rank or entry.first == entry.level:
        return price_of(character, rules, entry.skill, entry.level, entry.rank)
    return price_of_levels(character, rules, entry.skill, entry.start, entry.level)


def price_due(entry: Priced, character: Character, rules: Ruleset) -> Price | None:
    """None also where the price is not known."""
    try:
        return entry.price(character, rules)
    except NoPrice:
        return None


def other_prices_for(entry: Priced, character: Character, rules: Ruleset) -> dict[str, Price]:
    """Those that the rules allow in place of the usual one, by their cases."""
    gain = cast(Learning, entry)
    if not hasattr(entry, "rank") or not (gain.rank or gain.first == gain.level):
        return {}
    return other_prices(character, rules, gain.skill, gain.level, gain.rank)


def priced(entry: E, character: Character, rules: Ruleset, paid: Amount | None = None) -> E:
    """At the price due, unless the referee has named another, now or before."""
    asked = cast(Priced, entry)
    if paid is None and "xp" not in entry.named:
        if not (due := asked.price(character, rules)):
            raise no_price(rules, getattr(entry, "skill", ""), character.name)
        return replace(entry, xp=due.xp, currency=due.currency, working=due.working)
    price = price_due(asked, character, rules)
    currency = rules.currency(price.currency if price else asked.currency)
    amount = currency.amount(asked.xp if paid is None else paid, "The price paid", least=0)
    if paid is not None:
        entry = entry.with_figure("xp", amount, unless=price and price.xp)
    if price and price.xp != amount:
        others = other_prices_for(asked, character, rules).values()
        price = next((each for each in others if each.xp == amount), price)
    return replace(entry, currency=currency.key, working=price.working if price else "")


def right_price(entry: Priced, character: Character, rules: Ruleset, world: World) -> Fault | None:
    try:
        due = entry.price(character, rules)
    except NoPrice as error:
        problem = f"The price cannot be worked out. {error.message}"
        return None if "xp" in entry.named else fault("mispriced", problem, entry.xp, None)
    if due is None or (entry.xp == due.xp and entry.currency == due.currency):
        return None
    others = other_prices_for(entry, character, rules).values()
    if any((each.xp, each.currency) == (entry.xp, entry.currency) for each in others):
        return None
    paid = rules.currency(entry.currency).written(entry.xp)
    currency = rules.currency(due.currency)
    price = currency.shown(due.xp) if entry.currency == due.currency else currency.written(due.xp)
    problem = f"{character.name} pays {paid}, but the price is {price}. {due.working}."
    return fault("mispriced", problem, entry.xp, due.xp)


def no_price(rules: Ruleset, skill: str, who: str) -> NoPrice:
    trait, called, rule = rules.for_trait(skill), rules.called(skill), rules.price_rule(skill)
    problem = f"These rules have no price for {called}."
    advice = [retry("To name the price", paid=Blank.NUMBER)]
    if trait.buy_off:
        problem = f"{called} is not bought but granted. Its price is for lowering it."
    elif rules.is_granted(trait):
        problem += " It is granted, or the referee names a price."
    elif rule:
        problem = f"These rules have no price for {called} below level {rule.from_level}."
        advice += [
            suggest("To grant it", "grant", name=who, skill_or_ability=called, to=Blank.NUMBER)
        ]
    return NoPrice("no-price", problem, *advice)


def near_miss(character: Character, skill: str, rules: Ruleset) -> Iterator[str]:
    """A slip in an open trait's name would make a second trait, in silence."""
    if skill in rules.skills or character.level(skill):
        return
    kind, words = bracketed(skill)
    start = f"{kind} (" if words else ""
    own = {n.removeprefix(start).rstrip(")"): n for n in character.skills if n.startswith(start)}
    if close := names.nearest(words or skill, own, cutoff=0.75):
        other = rules.called(own[close[0]])
        yield f"{rules.called(skill)} is new, and {character.name} also has {other}."
