"""A ruleset, as a referee would look it up."""

from xpledger import Ruleset
from xpledger.names import counted, listed
from xpledger.rules.model import Method, Skill
from xpledger.rules.prices import level_price
from xpledger_cli.render.screen import Cell, Screen

_LEVELS_SHOWN = 6


def show_rules(screen: Screen, rules: Ruleset) -> None:
    screen.heading(rules.name)
    if rules.description:
        screen.text(rules.description)
    screen.blank()
    screen.table(
        (
            [name, ", ".join(skill.areas) or skill.group, _prices(rules, name), _terms(skill)]
            for name, skill in rules.skills.items()
        ),
        "<<<<",
        ["Skill", "Area", "XP for level 1, 2, ...", ""],
    )
    screen.blank()
    screen.table(_facts(rules), "<<")


def _prices(rules: Ruleset, name: str) -> str:
    top, psa = rules.top_level(name), next(iter(rules.skills[name].areas), None)
    levels = range(1, min(top or _LEVELS_SHOWN, _LEVELS_SHOWN) + 1)
    prices = ", ".join(str(level_price(rules, name, level, psa).xp) for level in levels)
    return prices if top and top <= _LEVELS_SHOWN else f"{prices}, ..."


def _terms(skill: Skill) -> str:
    needs = [*(f"{name} {level}" for name, level in skill.prerequisites.items()), skill.equipment]
    terms = [
        f"needs {listed([*filter(None, needs)])}" if any(needs) else "",
        f"taught up to level {skill.taught_to}" if skill.taught_to else "",
        "its own price outside the PSA" if skill.outside_price else "",
        f"assumed: {skill.assumed}" if skill.assumed else "",
    ]
    return "; ".join(filter(None, terms))


def _facts(rules: Ruleset) -> list[list[Cell]]:
    levels, calendar, creation, risk = rules.levels, rules.calendar, rules.creation, rules.breakdown
    abilities = [
        f"{name} {each.price} XP" + (f" ({each.race})" if each.race else "")
        for name, each in rules.abilities.items()
    ]
    starting = "any skills" if creation.skills is None else counted(creation.skills, "skill")
    facts = {
        "Outside PSA": f"prices x {levels.outside_multiplier}" if rules.areas else "",
        "Levels": (f"up to {levels.top}" if levels.top else "no top level")
        + (", one at a time" if levels.one_at_a_time else ""),
        "Creation": starting + (f", {creation.from_psa} from the PSA" if creation.from_psa else ""),
        "A point of": ", ".join(abilities),
        "Calendar": f"{calendar.hours_per_day} hours a day, "
        f"{calendar.days_per_month} days a month, "
        f"{calendar.days_per_year} days a year",
        "Training": "required" if rules.training.required else "optional",
        **{f"- {name}": _method(method) for name, method in rules.training.methods.items()},
        "Repairs": ", ".join(f"{kind}: {trade.skill}" for kind, trade in rules.repair.kinds.items())
        if rules.repair.rolls
        else "no rolls: the referee names the time",
        "Patches": f"checked every {risk.period}: {risk.first}%, then {risk.step}% more each time"
        if risk
        else "",
    }
    return [[what, text] for what, text in facts.items() if text]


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
