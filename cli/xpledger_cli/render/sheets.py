"""The sheet, the page before play, and prices."""

from collections.abc import Sequence
from itertools import groupby

from xpledger import (
    XP,
    Blank,
    ChanceView,
    GameSession,
    ItemView,
    Offers,
    Quote,
    Sheet,
    Status,
    SubskillChance,
    Way,
    listed,
    moment,
    suggest,
    sum_of,
)
from xpledger_cli.render.club import show_requests, show_tables
from xpledger_cli.render.columns import Cell
from xpledger_cli.render.disputes import show_disputes
from xpledger_cli.render.screen import Screen

_MOST_ROWS = 20


def show_sheet(screen: Screen, sheet: Sheet) -> None:
    screen.heading(sheet.name, sheet.viewpoint)
    about = [
        sheet.race,
        sheet.psa and f"{sheet.psa} {sheet.terms.psa}",
        "an account" if sheet.is_account else None,
        sheet.player and f"{'held' if sheet.is_account else 'played'} by {sheet.player}",
        "retired" if sheet.retired else None,
    ]
    if any(about):
        screen.text(", ".join(filter(None, about)))
    screen.blank()
    xp, currencies = sheet.balances[XP], sheet.terms.currencies
    available = f"{xp.available:,} available = {sum_of(xp)}"
    rows: list[list[Cell]] = [
        [currencies[XP].title, (available, "red" if xp.available < 0 else "bold")],
    ]
    for key, currency in currencies.items():
        if key != XP:
            rows.append([currency.title, currency.written(sheet.balances[key].available)])
    if sheet.level is not None:
        rest = sheet.to_next_level
        rows.insert(
            0,
            [
                "Level",
                f"{sheet.level}"
                + (f", {currencies[XP].written(rest)} short of the next" if rest else ""),
            ],
        )
    if sheet.xp.requested:
        rows.append(["Requested", f"{currencies[XP].written(sheet.xp.requested)}, not yet granted"])
    if sheet.favoured:
        rows.append(["Favoured", ", ".join(sheet.favoured)])
    rows += [["Discount", each] for each in sheet.discounts]
    if sheet.abilities:
        rows.append(["Abilities", ", ".join(f"{a} {n}" for a, n in sheet.abilities.items())])
    screen.table([*rows, *(["Training", course] for course in _courses(sheet))], "<<")
    if any(sheet.groups):
        screen.blank()
        rated = (
            (group[:1].upper() + group[1:], ", ".join(f"{t} {sheet.rating(t)}" for t in traits))
            for group, traits in sheet.groups.items()
        )
        screen.table(([(group or "Other", "bold"), traits] for group, traits in rated), "<<")
    elif sheet.skills:
        chances = {skill: list(each) for skill, each in groupby(sheet.chances, lambda c: c.skill)}
        screen.blank()
        screen.table(
            (
                [skill, level, ", ".join(map(_chance, chances.get(skill, [])))]
                for skill, level in sheet.skills.items()
            ),
            "<><",
            [sheet.terms.skill.capitalize(), "Level", "Chances"],
        )
        if any(each.against for each in sheet.chances):
            screen.text("* before the level that it is used against", "dim", indent=2)
    if sheet.items:
        screen.blank()
        items = sheet.items.items()
        screen.table(
            ([name, _kind(item), item.condition] for name, item in items),
            "<<<",
            ["Item", "Kind", "State"],
        )


def show_status(screen: Screen, status: Status) -> None:
    screen.heading(status.campaign, status.viewpoint)
    title = f" ({status.title})" if status.title else ""
    clock = f"; {status.clock.reading}" if status.terms.keeps_time else ""
    screen.text(f"Game session {status.session}{title}{clock}; {status.rules} rules")
    screen.blank()
    _show_balances(screen, status.characters)
    if len(status.characters) < status.party_size:
        screen.text(f"That is {len(status.characters):,} of {status.party_size:,}.", "dim")
    training = [[each.name, course] for each in status.characters for course in _courses(each)]
    items = [
        [each.name, f"{name}: {item.condition}"]
        for each in status.characters
        for name, item in each.items.items()
        if item.state != "working"
    ]
    for heading, rows in (("Training", training), ("Items that need attention", items)):
        if rows:
            screen.blank()
            screen.heading(heading)
            screen.table(rows, "<<")
    if status.tables:
        screen.blank()
        show_tables(screen, status.tables)
    if status.requests:
        screen.blank()
        screen.heading("Requests that wait")
        show_requests(screen, status.requests)
    if status.disputes:
        screen.blank()
        screen.heading("Open disputes")
        show_disputes(screen, status.disputes)


def show_characters(screen: Screen, sheets: list[Sheet]) -> None:
    if sheets:
        screen.heading("Characters", sheets[0].viewpoint)
    _show_balances(screen, sheets)


def _show_balances(screen: Screen, sheets: list[Sheet]) -> None:
    if not sheets:
        screen.suggest(
            suggest("There are no characters yet. To add one", "character_add", name=Blank.NAME)
        )
        return
    terms = sheets[0].terms
    currencies = {
        key: currency for each in sheets for key, currency in each.terms.currencies.items()
    }
    xp = currencies.pop(XP).title
    rows: list[list[Cell]] = [
        [
            each.name + (" (retired)" if each.retired else ""),
            each.player or "",
            each.psa or "",
            each.level or "",
            (f"{each.xp.available:,}", "red" if each.xp.available < 0 else "bold"),
            f"{each.xp.held:,}" if each.xp.held else "",
            f"{each.xp.earned:,}",
            *(
                f"{each.balances[key].available:,}" if key in each.balances else ""
                for key in currencies
            ),
        ]
        for each in sheets
    ]
    psa = terms.psa[:1].upper() + terms.psa[1:]
    headings = ["Character", "Player", psa, "Level", f"{xp} available", "Held", "Earned"]
    screen.table(
        rows,
        "<<<" + ">" * (4 + len(currencies)),
        [*headings, *(c.title for c in currencies.values())],
    )


def show_sessions(screen: Screen, sessions: list[GameSession]) -> None:
    screen.table(
        (
            [
                s.number,
                s.title,
                s.played or moment(s.recorded_at),
                s.clock.reading if sessions[-1].clock.minutes else "",
                s.entry,
            ]
            for s in sessions
        ),
        "><<<>",
        ["Session", "Title", "Played", "Began on", "Entry"],
    )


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
        skills.append([", ".join(each.subject for each in alike), reckoning])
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


def _courses(sheet: Sheet) -> list[str]:
    return [f"{c.skill} {c.level} ({c.method}), ends {c.ends.reading}" for c in sheet.courses]


def _kind(item: ItemView) -> str:
    facts = [item.kind, item.level and f"level {item.level}", item.skill and f"for {item.skill}"]
    return ", ".join(fact for fact in facts if isinstance(fact, str))


def _chance(each: SubskillChance) -> str:
    if each.chance is None:
        return f"{each.subskill}: {each.obstacle}"
    return f"{each.subskill} {each.chance}%{'*' if each.against else ''}"


def _way(way: Way) -> list[Cell]:
    fee = (
        f"{way.fee:,} {way.fee_unit}"
        if way.fee
        else "none"
        if way.fee == 0 and not way.teacher_level
        else "you say"
    )
    who = listed(way.teachers, "or") if way.teachers else "nobody in the party"
    teacher = f"level {way.teacher_level} or more: {who}" if way.teacher_level else ""
    return [way.method, way.takes or "you say", fee, teacher]
