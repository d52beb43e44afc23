"""A ruleset, as a referee would look it up."""

from xpledger import Method, Ruleset, counted, level_price, listed
from xpledger_cli.render.screen import Cell, Screen

_LEVELS_SHOWN = 6


def show_rules(screen: Screen, rules: Ruleset) -> None:
    screen.heading(rules.name)
    if rules.description:
        screen.text(rules.description)
    screen.blank()
    rows: list[list[Cell]] = []
    for name, skill in rules.skills.items():
        prices = _prices(rules, name, next(iter(skill.areas), None))
        rows.append([name, ", ".join(skill.areas) or skill.group, prices])
        if terms := _terms(rules, name):
            rows.append(["", "", (terms, "dim")])
    screen.table(rows, "<<<", ["Skill", "Area", "XP for level 1, 2, ..."])
    screen.blank()
    screen.table(_facts(rules), "<<")


def _prices(rules: Ruleset, name: str, psa: str | None) -> str:
    top = rules.top_level(name)
    levels = range(1, min(top or _LEVELS_SHOWN, _LEVELS_SHOWN) + 1)
    prices = ", ".join(str(level_price(rules, name, level, psa).xp) for level in levels)
    return prices if top and top <= _LEVELS_SHOWN else f"{prices}, ..."


def _terms(rules: Ruleset, name: str) -> str:
    skill = rules.skills[name]
    needs = [*(f"{other} {level}" for other, level in skill.prerequisites.items()), skill.equipment]
    terms = [
        f"needs {listed([*filter(None, needs)])}" if any(needs) else "",
        f"up to level {skill.top}" if skill.top else "",
        f"taught up to level {skill.taught_to}" if skill.taught_to else "",
        f"outside the PSA {_prices(rules, name, None)}" if skill.outside_price else "",
        f"assumed: {skill.assumed}" if skill.assumed else "",
    ]
    return "; ".join(filter(None, terms))


def _facts(rules: Ruleset) -> list[list[Cell]]:
    levels, calendar, creation, risk = rules.levels, rules.calendar, rules.creation, rules.breakdown
    starting = "any skills" if creation.skills is None else counted(creation.skills, "skill")
    if creation.skills != 0:
        starting += f" at level {creation.level}"
    facts = {
        "Outside PSA": f"prices x {levels.outside_multiplier:f}"
        if rules.areas and levels.outside_multiplier != 1
        else "",
        "Levels": (f"up to {levels.top}" if levels.top else "no top level")
        + (", one at a time" if levels.one_at_a_time else ""),
        "Creation": starting + (f", {creation.from_psa} from the PSA" if creation.from_psa else ""),
        "Abilities": _abilities(rules),
        "Calendar": f"{calendar.hours_per_day} hours a day, "
        f"{calendar.days_per_month} days a month, "
        f"{calendar.days_per_year} days a year",
        "Training": "required" if rules.training.required else "optional",
        **{f"- {name}": _method(method) for name, method in rules.training.methods.items()},
        **_repairs(rules),
        "Patches": f"checked every {risk.period}: {risk.first}%, then {risk.step}% more each time"
        if risk and rules.repair.rolls
        else "",
    }
    return [[what, text] for what, text in facts.items() if text]


def _abilities(rules: Ruleset) -> str:
    alike: dict[str, list[str]] = {}
    for name, each in rules.abilities.items():
        terms = f"{each.price} XP a point" + (f", up to {each.top}" if each.top else "")
        alike.setdefault(terms, []).append(f"{name} ({each.race})" if each.race else name)
    return "; ".join(f"{', '.join(named)}: {terms}" for terms, named in alike.items())


def _repairs(rules: Ruleset) -> dict[str, str]:
    repair = rules.repair
    if not repair.rolls:
        return {"Repairs": "no rolls: the referee names the time"}
    times = (f"{severity} 1d{repair.time_die} x {time}" for severity, time in repair.times.items())
    fails = repair.always_fails_from
    return {
        "Repairs": ", ".join(f"{kind}: {trade.skill}" for kind, trade in repair.kinds.items()),
        "- time": ", ".join(times),
        "- roll": f"{fails} to 100 always fails" if fails <= 100 else "",
        "- toolkit": "needed in the field" if repair.needs_toolkit else "",
    }


def _method(method: Method) -> str:
    teacher = method.teacher
    terms = [
        method.takes or "the referee names the time",
        f"{method.fee} Cr" if method.fee else "",
        "the referee names the fee" if method.fee_required else "",
        f"up to level {method.up_to}" if method.up_to else "",
        f"a teacher of level {teacher.least_level} or more"
        if teacher and teacher.least_level
        else "",
        f"a teacher {teacher.levels_above} above the {teacher.counted_from} level"
        if teacher and teacher.levels_above
        else "",
    ]
    return "; ".join(filter(None, terms))
