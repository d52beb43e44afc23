"""What a level would cost, and how it could be learnt."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from xpledger import names
from xpledger.domain.character import Character, level_in
from xpledger.domain.check import check
from xpledger.domain.faults import Fault
from xpledger.domain.features.lowering import lowering
from xpledger.domain.features.skills import SkillPurchased, purchases
from xpledger.domain.features.training import out_of_reach, teacher_level
from xpledger.domain.kinds import Reach, reaching
from xpledger.domain.learning import no_price, other_prices_for
from xpledger.domain.outdated import ask_about_purchase
from xpledger.domain.pricing import price_of_levels
from xpledger.errors import InputError
from xpledger.history.present_world import PresentWorld
from xpledger.history.view import View
from xpledger.rules.currencies import CREDITS, Amount, Currency, tidy
from xpledger.rules.model import Price
from xpledger.rules.parts import Method


class Way(Struct, frozen=True):
    """A way to learn. Where `takes` or `fee` is None, the referee names it."""

    method: str
    takes: str | None
    fee: Amount | None
    teacher_level: int | None
    teachers: list[str]
    usual_fee: str | None
    #: What else there is to know, in sentences.
    remarks: list[str]
    fee_unit: str


class Quote(Struct, frozen=True):
    """`obstacles` are the rules that buying it now would break, other than a lack of XP."""

    character: str
    skill: str
    level: int
    xp: Amount
    working: str
    #: The working without the skill and the level that head it.
    reckoning: str
    available: Amount
    obstacles: list[str]
    ways: list[Way]
    viewpoint: str
    currency: Currency
    #: What is bought, in the game's words.
    subject: str
    #: For a trait that is bought once, which rank of it this is.
    rank: int
    #: What it costs in other cases that the rules allow, by the words for each.
    other_prices: dict[str, Amount]


def quote_of(view: View, character: Character, typed: str, to: int | None) -> Quote:
    rules = view.campaign.rules
    if view.is_present:
        ask_about_purchase(character, rules, view.story, typed, to)
    skill = rules.skill_named(typed, character.known_traits)
    if rules.for_trait(skill).buy_off and character.level(skill):
        if price := lowering(character, rules, skill, to or 0).price(character, rules):
            return _quote(view, character, skill, to or 0, price)
        raise no_price(rules, skill, character.name)
    bought = purchases(character, rules, skill, to)
    quote, faults = tried(view, character, bought)
    if capped := next((fault for fault in faults if fault.code == "level-cap"), None):
        raise InputError(capped.code, capped.message)
    if rules.levels.one_at_a_time and bought[1:]:
        return quote  # No one course covers these levels.
    start = bought[0].start
    ways = [
        _way(view, name, quote, skill, start)
        for name, method in rules.training.methods.items()
        if not out_of_reach(rules, method, skill, start, quote.level)
    ]
    return replace(quote, ways=ways)


def tried(
    view: View, character: Character, bought: list[SkillPurchased]
) -> tuple[Quote, list[Fault]]:
    """Tries the purchase on a copy, so that the obstacles are the check's own."""
    rules, world = view.campaign.rules, PresentWorld(view.campaign, view.character)
    trial, last = character.copy() if bought[1:] else character, bought[-1]
    faults: dict[tuple[str, object], Fault] = {}
    for entry in bought:
        faults.update({(f.code, f.figures[:1]): f for f in check(entry, trial, world)})
        if entry is not last:
            entry.apply(trial)
    if bought[1:]:
        price, others = price_of_levels(character, rules, last.skill, last.start, last.level), {}
    else:
        price, others = last.price(character, rules), other_prices_for(last, character, rules)
    assert price, "a purchase has been priced"
    quote = replace(
        _quote(view, character, last.skill, last.level, price),
        obstacles=[fault.message for fault in faults.values() if fault.code != "overspent"],
        rank=last.rank,
        other_prices={case: each.xp for case, each in others.items()},
    )
    return quote, list(faults.values())


def _quote(view: View, character: Character, skill: str, level: int, price: Price) -> Quote:
    rules = view.campaign.rules
    return Quote(
        character=character.name,
        skill=rules.called(skill),
        level=level,
        xp=price.xp,
        working=price.working,
        reckoning=price.reckoning,
        available=tidy(character.balance(price.currency).available),
        obstacles=[],
        ways=[],
        viewpoint=view.label,
        currency=rules.currency(price.currency),
        subject=price.subject,
        rank=0,
        other_prices={},
    )


def _way(view: View, name: str, quote: Quote, skill: str, start: int) -> Way:
    rules = view.campaign.rules
    method = rules.training.methods[name]
    needed = teacher_level(method.teacher, start, quote.level) if method.teacher else None
    skilled = view.with_fact(level_in(skill), needed, *reaching(Reach.HELPED)) if needed else []
    able = (each.name for each in skilled if not each.retired)
    return Way(
        name,
        method.takes and rules.calendar.duration(rules.calendar.minutes(method.takes)),
        None if method.fee is None and method.fee_required else tidy(method.fee or 0),
        needed,
        sorted((each for each in able if each != quote.character), key=names.key),
        method.usual_fee or None,
        list(_remarks(name, method, rules.for_trait(skill).equipment)),
        rules.currency(CREDITS).unit,
    )


def _remarks(name: str, method: Method, equipment: str) -> Iterator[str]:
    if method.usual_fee:
        yield f"Fee for {name}: {method.usual_fee}"
    elif method.teacher and method.fee is None:
        yield f"A fee for {name} is the referee's to name."
    if method.needs_equipment:
        yield (
            f"{name.capitalize()} needs {equipment}."
            if equipment
            else f"{name.capitalize()} may need the skill's equipment."
        )
