"""Prices and chances."""

from collections.abc import Sequence
from itertools import groupby

from xpledger import (
    XP,
    Blank,
    ChanceView,
    Offers,
    Quote,
    Way,
    listed,
    suggest,
)
from xpledger_cli.render.columns import Cell
from xpledger_cli.render.screen import Screen

_MOST_ROWS = 20


def show_quote(screen: Screen, quote: Quote) -> None:
    screen.heading(quote.working, quote.viewpoint)
    left, written = quote.available - quote.xp, quote.currency.written
    rest = f"which leaves {written(left)}" if left >= 0 else f"{written(-left)} short"
    screen.text(f"{quote.character} has {written(quote.available)} available, {rest}.")
    for case, amount in quote.other_prices.items():
        other = suggest(
            f"If it is {case}",
            "buy",
            name=quote.character,
            skill=quote.skill,
            to=quote.level,
            paid=amount,
        )
        screen.suggest(other)
    for obstacle in quote.obstacles:
        screen.text(obstacle, "yellow")
    if quote.ways:
        screen.blank()
        screen.table(map(_way, quote.ways), "<<<<", ["Training", "Takes", "Fee", "Teacher"])
    for way in quote.ways:
        for remark in way.remarks:
            screen.text(remark, "dim", indent=2)


def show_offers(screen: Screen, offers: Offers) -> None:
    screen.heading(
        f"{offers.character} has {offers.terms.currencies[XP].written(offers.available)} available",
        offers.viewpoint,
    )
    skills: list[Sequence[Cell]] = []
    quotes = [*offers.skills, *offers.new_ones]
    # Where a game lists many traits, neighbours at one price share a row.
    apart = len(quotes) <= _MOST_ROWS
    for (_, reckoning, obstacles), alike in groupby(
        quotes, lambda each: (apart and each.skill, each.reckoning, each.obstacles)
    ):
        skills.append([_subjects([*alike]), reckoning])
        skills += [["", (obstacle, "yellow")] for obstacle in obstacles]
    abilities = [
        [f"up to {each.ability} +{each.points}", each.reckoning] for each in offers.abilities
    ]
    for heading, rows in (
        (f"{offers.terms.skill.capitalize()}s", skills),
        ("Abilities", abilities),
    ):
        if rows:
            screen.text(heading, "dim")
            screen.table(rows, "<<")
    for why, traits in offers.unpriced_by_reason().items():
        screen.text(f"No price {why}: {listed(traits)}.", "yellow")
    if not offers.priced:
        screen.text("These rules have no list of prices.")
    elif not skills and not abilities:
        words = "That buys nothing yet. To see the price of one"
        screen.suggest(suggest(words, "quote", name=offers.character, skill=Blank.NAME))


def show_chance(screen: Screen, chance: ChanceView) -> None:
    screen.heading(f"{chance.character}, {chance.subskill}: {chance.chance}%", chance.viewpoint)
    screen.text(chance.working)


def _subjects(quotes: list[Quote]) -> str:
    """Neighbours that end in the same words, such as "advance 1", have those once."""
    runs = []
    for words, run in groupby(quotes, lambda each: each.subject.removeprefix(f"{each.skill} ")):
        traits = [each.skill for each in run]
        if traits[1:] and not words.isdigit():
            runs.append(f"{words.capitalize()} in {', '.join(traits)}")
        else:
            runs += (f"{trait} {words}" for trait in traits)
    return ", ".join(runs)


def _way(way: Way) -> list[Cell]:
    fee = "none" if way.fee == 0 and not way.teacher_level else "you say"
    if way.fee:
        fee = f"{way.fee:,} {way.fee_unit}"
    who = listed(way.teachers, "or") if way.teachers else "nobody in the party"
    teacher = f"level {way.teacher_level} or more: {who}" if way.teacher_level else ""
    return [way.method, way.takes or "you say", fee, teacher]
