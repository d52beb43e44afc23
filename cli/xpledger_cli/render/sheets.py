"""One character's sheet."""

from itertools import groupby

from xpledger import (
    XP,
    ItemView,
    Sheet,
    SubskillChance,
    sum_of,
)
from xpledger_cli.render.columns import Cell
from xpledger_cli.render.screen import Screen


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
            rows.append([currency.heading, currency.written(sheet.balances[key].available)])
    if sheet.level is not None:
        rest = sheet.to_next_level and currencies[XP].written(sheet.to_next_level)
        level = f"{sheet.level}, {rest} short of the next" if rest else str(sheet.level)
        rows.insert(0, ["Level", level])
    if sheet.xp.requested:
        rows.append(["Requested", f"{currencies[XP].written(sheet.xp.requested)}, not yet granted"])
    if sheet.favoured:
        rows.append(["Favoured", ", ".join(sheet.favoured)])
    rows += [["Discount", each] for each in sheet.discounts]
    if sheet.abilities:
        rows.append(["Abilities", ", ".join(f"{a} {n}" for a, n in sheet.abilities.items())])
    screen.table([*rows, *(["Training", course] for course in course_lines(sheet))], "<<")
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


def course_lines(sheet: Sheet) -> list[str]:
    return [f"{c.skill} {c.level} ({c.method}), ends {c.ends.reading}" for c in sheet.courses]


def _kind(item: ItemView) -> str:
    facts = [item.kind, item.level and f"level {item.level}", item.skill and f"for {item.skill}"]
    return ", ".join(fact for fact in facts if isinstance(fact, str))


def _chance(each: SubskillChance) -> str:
    if each.chance is None:
        return f"{each.subskill}: {each.obstacle}"
    return f"{each.subskill} {each.chance}%{'*' if each.against else ''}"
