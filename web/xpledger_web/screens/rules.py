"""The rules: the price list, which a referee changes in place, careers, and the house rules."""

from functools import partial

from flask import Blueprint, render_template, request

from xpledger import Ruleset, checked_name, price_list
from xpledger_web.context import gate
from xpledger_web.rule_settings import Setting, house_rules, key_of, price_settings, settings_of
from xpledger_web.sheet_editor import favourites_of
from xpledger_web.wording import titles_of

screen = Blueprint("rules", __name__)


@screen.get("/campaign/rules")
def rules() -> str:
    rules: Ruleset = gate().read("rules_show")
    prices: dict[str, list[Setting]] = {}
    others: dict[str, list[Setting]] = {}
    settings = settings_of(rules).values()
    for each in sorted(settings, key=lambda each: not each.key.startswith("groups.")):
        if each.is_price and each.key.startswith("abilities."):
            prices.setdefault("A point of an ability", []).append(each._replace(label=each.subject))
        elif each.is_price:
            prices.setdefault(each.subject, []).append(each)
        elif not each.key.startswith("skills."):
            others.setdefault(each.subject, []).append(each)
    is_outdated = bool(titles_of(["rules_update"], rules))
    typed = request.args.get("area", "").strip()
    area = typed and (rules.saved_area(typed) or checked_name(typed))
    return render_template(
        "rules.html",
        rules=rules,
        traits=list(zip(price_list(rules), rules.skills, strict=True)),
        prices=prices,
        others=others,
        is_outdated=is_outdated,
        house_rules=[] if is_outdated else house_rules(rules),
        own_price=partial(price_settings, rules=rules),
        area=area,
        area_key=key_of("areas", area, "favours"),
        favourites=list(favourites_of(rules).items()),
    )
