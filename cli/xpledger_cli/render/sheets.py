"""The sheet, the page before play, and prices."""

from collections.abc import Sequence
from itertools import groupby

from xpledger import (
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
)
from xpledger_cli.render.history import show_disputes
from xpledger_cli.render.screen import Cell, Screen


def show_sheet(screen: Screen, sheet: Sheet) -> None:
    screen.heading(sheet.name, sheet.viewpoint)
    about = [
        sheet.race,
        sheet.psa and f"{sheet.psa} PSA",
        sheet.player and f"played by {sheet.player}",
        "retired" if sheet.retired else None,
    ]
    if any(about):
        screen.text(", ".join(filter(None, about)))
    screen.blank()
    xp = sheet.xp
    held = f" - {xp.held} held" if xp.held else ""
    available = f"{xp.available} available = {xp.earned} earned - {xp.spent} spent{held}"
    rows: list[list[Cell]] = [
        ["XP", (available, "red" if xp.available < 0 else "bold")],
        ["Credits", f"{sheet.credits:,} Cr"],
    ]
    if sheet.abilities:
        rows.append(["Abilities", ", ".join(f"{a} {n}" for a, n in sheet.abilities.items())])
    screen.table([*rows, *(["Training", course] for course in _courses(sheet))], "<<")
    if sheet.skills:
        chances = {skill: list(each) for skill, each in groupby(sheet.chances, lambda c: c.skill)}
        screen.blank()
        screen.table(
            (
                [skill, level, ", ".join(map(_chance, chances.get(skill, [])))]
                for skill, level in sheet.skills.items()
            ),
            "<><",
            ["Skill", "Level", "Chances"],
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
    screen.text(
        f"Game session {status.session}{title}; {status.clock.reading}; {status.rules} rules"
    )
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
    rows: list[list[Cell]] = [
        [
            each.name + (" (retired)" if each.retired else ""),
            each.psa or "",
            (str(each.xp.available), "red" if each.xp.available < 0 else "bold"),
            f"{each.xp.held:,}" if each.xp.held else "",
            f"{each.xp.earned:,}",
            f"{each.credits:,}",
        ]
        for each in sheets
    ]
    screen.table(rows, "<<>>>>", ["Character", "PSA", "XP available", "Held", "Earned", "Credits"])


def show_sessions(screen: Screen, sessions: list[GameSession]) -> None:
    screen.table(
        (
            [s.number, s.title, s.played or moment(s.recorded_at), s.clock.reading, s.entry]
            for s in sessions
        ),
        "><<<>",
        ["Session", "Title", "Played", "Began on", "Entry"],
    )


def show_quote(screen: Screen, quote: Quote) -> None:
    screen.heading(quote.working, quote.viewpoint)
    left = quote.available - quote.xp
    rest = f"which leaves {left}" if left >= 0 else f"{-left} short"
    screen.text(f"{quote.character} has {quote.available} XP available, {rest}.")
    for obstacle in quote.obstacles:
        screen.text(obstacle, "yellow")
    if quote.ways:
        screen.blank()
        screen.table(map(_way, quote.ways), "<<<<", ["Training", "Takes", "Fee", "Teacher"])
    for way in quote.ways:
        for remark in way.remarks:
            screen.text(remark, "dim", indent=2)


def show_offers(screen: Screen, offers: Offers) -> None:
    screen.heading(f"{offers.character} has {offers.available} XP available", offers.viewpoint)
    skills: list[Sequence[Cell]] = []
    for each in offers.skills:
        skills.append([f"{each.skill} {each.level}", each.reckoning])
        skills += [["", (obstacle, "yellow")] for obstacle in each.obstacles]
    abilities = [
        [f"up to {each.ability} +{each.points}", each.reckoning] for each in offers.abilities
    ]
    for heading, rows in (("Skills", skills), ("Abilities", abilities)):
        if rows:
            screen.text(heading, "dim")
            screen.table(rows, "<<")
    if not skills and not abilities:
        words = "That buys nothing yet. To see the price of a skill"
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
        f"{way.fee:,} Cr"
        if way.fee
        else "none"
        if way.fee == 0 and not way.teacher_level
        else "you say"
    )
    who = listed(way.teachers, "or") if way.teachers else "nobody in the party"
    teacher = f"level {way.teacher_level} or more: {who}" if way.teacher_level else ""
    return [way.method, way.takes or "you say", fee, teacher]
