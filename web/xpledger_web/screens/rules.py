"""The rules: the price list, which a referee changes in place, careers, and the house rules."""

from functools import partial

from flask import Blueprint, render_template, request

from xpledger import Ruleset, Setting, checked_name, price_list
from xpledger_web.context import back, gate
from xpledger_web.rule_settings import dotted, house_rules, is_price, price_settings, settings_of
from xpledger_web.sheet_editor import favourites_of
from xpledger_web.wording import titles_of

screen = Blueprint("rules", __name__)


@screen.get("/campaign/rules")
def rules() -> str:
    rules: Ruleset = gate().read("rules_show")
    settings = settings_of(rules)
    prices: dict[str, list[Setting]] = {}
    formulas: list[Setting] = []
    others: dict[str, list[Setting]] = {}
    for each in sorted(settings.values(), key=lambda each: each.path[0] != "groups"):
        if not is_price(each):
            if each.path[0] != "skills":
                others.setdefault(each.subject, []).append(each)
        elif each.path[-1] == "formula":
            formulas.append(each)
        elif each.path[0] == "abilities":
            prices.setdefault("A point of an ability", []).append(each._replace(label=each.subject))
        else:
            prices.setdefault(each.subject, []).append(each)

    def levels_of(table: Setting) -> list[str]:
        """The level, or the run of them, that each figure in a table of prices is for."""
        band = settings.get(dotted(*table.path[:-1], "band"))
        size = (band and band.value) or 1
        firsts = range(1, size * len(table.value) + 1, size)
        return [f"{each}–{each + size - 1}" if size > 1 else str(each) for each in firsts]

    is_outdated = bool(titles_of(["rules_update"], rules))
    typed = request.args.get("area", "").strip()
    area = typed and (rules.saved_area(typed) or checked_name(typed))
    return render_template(
        "rules.html",
        rules=rules,
        traits=list(zip(price_list(rules), rules.skills, strict=True)),
        prices=prices,
        levels_of=levels_of,
        formulas=formulas,
        others=others,
        is_outdated=is_outdated,
        house_rules=[] if is_outdated else house_rules(rules),
        own_price=partial(price_settings, rules=rules),
        area=area,
        onward=back() if request.args.get("back") else "/campaign/rules#areas",
        area_key=dotted("areas", area, "favours"),
        favourites=list(favourites_of(rules).items()),
    )
