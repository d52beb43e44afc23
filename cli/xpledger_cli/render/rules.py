"""A ruleset, as a referee would look it up."""

from xpledger import CREDITS, XP, Currency, Method, Ruleset, ShippedRules, counted, price_list
from xpledger_cli.render.columns import Cell
from xpledger_cli.render.screen import Screen


def show_shipped(screen: Screen, shipped: list[ShippedRules]) -> None:
    screen.table(([(each.name, "bold"), each.description] for each in shipped), "<<")


def show_rules(screen: Screen, rules: Ruleset) -> None:
    screen.heading(rules.name)
    if rules.description:
        screen.text(rules.description)
    screen.blank()
    if rules.groups:
        _show_groups(screen, rules)
    elif rules.skills:
        _show_skills(screen, rules)
    screen.table(_facts(rules), "<<")


def _show_skills(screen: Screen, rules: Ruleset) -> None:
    rows: list[list[Cell]] = []
    for each in price_list(rules):
        rows.append([each.trait, each.area, each.prices])
        if each.terms:
            rows.append(["", "", ("; ".join(each.terms), "dim")])
    heading = f"{rules.currency(XP).title} for level 1, 2, ..."
    screen.table(rows, "<<<", [rules.skill_word.capitalize(), "Area", heading])
    screen.blank()


def _show_groups(screen: Screen, rules: Ruleset) -> None:
    """Traits that are priced alike share their lines, or a game's list would run to pages."""
    groups: dict[str, dict[str, list[str]]] = {name: {} for name in rules.groups}
    for each in price_list(rules):
        prices = "; ".join([each.prices, *each.terms])
        groups.setdefault(each.area, {}).setdefault(prices, []).append(each.trait)
    if any(map(rules.price_rule, rules.skills)):
        screen.text(f"Prices are in {rules.currency(XP).unit}, for level 1, 2, ...", "dim")
    for group, alike in groups.items():
        for prices, traits in alike.items():
            screen.text(f"{group[:1].upper() + group[1:] or 'Other'}: {prices}", "bold", 2, hang=4)
            screen.text(", ".join(traits), indent=4)
    screen.blank()
    if rules.areas:
        members = ([area, ", ".join(rules.all_favoured_by(area))] for area in rules.areas)
        screen.table(members, "<<", [rules.psa_word[:1].upper() + rules.psa_word[1:], "Favours"])
        screen.blank()


def _facts(rules: Ruleset) -> list[list[Cell]]:
    levels, calendar, creation, risk = rules.levels, rules.calendar, rules.creation, rules.breakdown
    starting = "any skills" if creation.skills is None else counted(creation.skills, "skill")
    awards = rules.awards
    caps = {"game session": awards.session_cap, "week": awards.week_cap, "month": awards.month_cap}
    if creation.skills != 0:
        starting += f" at level {creation.level}"
    facts = {
        f"Outside {rules.psa_word}": f"prices x {levels.outside_multiplier:f}"
        if rules.areas and levels.outside_multiplier != 1
        else "",
        f"{rules.skill_word.capitalize()}s": _any_trait(rules),
        "Currencies": ", ".join(_currency(each, rules) for each in rules.own_currencies.values())
        if rules.currencies
        else "",
        "Level 1, 2, ...": "; ".join(f"{earned:,}" for earned in rules.thresholds),
        "Levels": ""
        if rules.groups or not rules.skills
        else (f"up to {levels.top}" if levels.top else "no top level")
        + (", one at a time" if levels.one_at_a_time else ""),
        "Creation": ""
        if creation.free
        else starting
        + (f", {creation.from_psa} from the {rules.psa_word}" if creation.from_psa else ""),
        f"A new {rules.psa_word}": "; ".join(
            f"{rules.currency(XP).written(fee)} if {case}" for case, fee in rules.area_fees.items()
        ),
        "Rounding": "prices are rounded up" * levels.round_up,
        "Abilities": _abilities(rules),
        "Awards": "; ".join(
            f"at most {rules.currency(XP).written(cap)} a character in a {period}"
            for period, cap in caps.items()
            if cap is not None
        ),
        "Requests": "approved at once, if they break no rule" * rules.requests.auto_approve,
    }
    downtime = {
        "Calendar": f"{calendar.hours_per_day} hours a day, "
        f"{calendar.days_per_month} days a month, "
        f"{calendar.days_per_year} days a year",
        "Training": "required" if rules.training.required else "optional",
        **{f"- {name}": _method(method, rules) for name, method in rules.training.methods.items()},
        **_repairs(rules),
        "Patches": f"checked every {risk.period}: {risk.first}%, then {risk.step}% more each time"
        if risk and rules.repair.rolls
        else "",
    }
    if rules.has_downtime:
        facts |= downtime
    return [[what, text] for what, text in facts.items() if text]


def _currency(currency: Currency, rules: Ruleset) -> str:
    terms = [
        currency.places and counted(currency.places, "decimal place"),
        rules.is_never_spent(currency.key) and "never spent",
        *(f"{currency.shown(w)} is {w:,}" for w in dict.fromkeys(w for _, w in currency.coins)),
    ]
    said = "; ".join(str(each) for each in terms if each)
    return f"{currency.title} ({said})" if said else currency.title


def _any_trait(rules: Ruleset) -> str:
    if not rules.levels.any_trait:
        return ""
    return f"any name, at {'the usual price' if rules.levels.price else 'the price that is typed'}"


def _abilities(rules: Ruleset) -> str:
    alike: dict[str, list[str]] = {}
    for name, each in rules.abilities.items():
        terms = f"{rules.currency(XP).written(each.price)} a point" + (
            f", up to {each.top}" if each.top else ""
        )
        alike.setdefault(terms, []).append(f"{name} ({each.race})" if each.race else name)
    return "; ".join(f"{', '.join(named)}: {terms}" for terms, named in alike.items())


def _repairs(rules: Ruleset) -> dict[str, str]:
    repair = rules.repair
    if not repair.rolls:
        return {"Repairs": "no rolls: the referee names the time"}
    times = (f"{severity} 1d{repair.time_die} x {time}" for severity, time in repair.times.items())
    trades = (f"{kind}: {rules.called(trade.skill)}" for kind, trade in repair.kinds.items())
    fails = repair.always_fails_from
    return {
        "Repairs": ", ".join(trades),
        "- time": ", ".join(times),
        "- roll": f"{fails} to 100 always fails" if fails <= 100 else "",
        "- toolkit": "needed in the field" if repair.needs_toolkit else "",
    }


def _method(method: Method, rules: Ruleset) -> str:
    teacher = method.teacher
    terms = [
        method.takes or "the referee names the time",
        rules.currency(CREDITS).written(method.fee) if method.fee else "",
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
