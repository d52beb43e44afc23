"""What a level or an ability point costs, always with the working."""

from decimal import Decimal

from xpledger.rules.model import Price, PriceRule, Ruleset

# A rate or a multiplier has at most six decimal places.
_MILLION = 10**6


def level_price(rules: Ruleset, skill: str, level: int, psa: str | None) -> Price:
    known = rules.known_prices
    price = known.get((skill, level, psa))
    if price is None:
        price = known[skill, level, psa] = _work_out(rules, skill, level, psa)
    return price


def course_price(rules: Ruleset, skill: str, start: int, level: int, psa: str | None) -> Price:
    """The price of every level above `start`, up to `level`."""
    prices = [level_price(rules, skill, step, psa) for step in range(start + 1, level + 1)]
    if len(prices) == 1:
        return prices[0]
    total = sum(price.xp for price in prices)
    terms = " + ".join(str(price.xp) for price in prices)
    outside = _outside(psa) if is_outside(rules, skill, psa) else ""
    return Price(total, f"{skill} {start} to {level}", f"{terms}{outside} = {total} XP")


def points_price(rules: Ruleset, ability: str, points: int) -> Price:
    each = rules.abilities[ability].price
    return Price(points * each, f"{ability} +{points}", f"{points} x {each} XP = {points * each}")


def is_outside(rules: Ruleset, skill: str, psa: str | None) -> bool:
    """A skill of no area is never outside the PSA."""
    areas = rules.skills[skill].areas
    return bool(areas) and psa not in areas


def _outside(psa: str | None) -> str:
    return f" (outside {psa} PSA)" if psa else " (no PSA)"


def _work_out(rules: Ruleset, skill: str, level: int, psa: str | None) -> Price:
    outside = is_outside(rules, skill, psa)
    own_outside = rules.skills[skill].outside_price if outside else None
    rule = own_outside or rules.price_rule(skill, psa)
    assert rule, "a ruleset in which a skill has no price is refused when it is loaded"
    xp, working = _listed(rule, level)
    multiplier = rules.levels.outside_multiplier
    if own_outside:
        working += _outside(psa)
    elif outside and multiplier != 1:
        xp, total = _product(xp, multiplier)
        working += f" x {multiplier:f}{_outside(psa)} = {total}"
    elif psa in rules.skills[skill].areas:
        working += f" (in {psa} PSA)"
    return Price(xp, f"{skill} {level}", working)


def _listed(rule: PriceRule, level: int) -> tuple[int, str]:
    if level == 1 and rule.first is not None:
        return rule.first, f"{rule.first} XP to start"
    if rule.rate is not None:
        factor = level if rule.times == "new" else level - 1
        xp, total = _product(factor, rule.rate)
        return xp, f"{factor} x {rule.rate:f} = {total} XP"
    if level <= len(rule.table):
        return rule.table[level - 1], f"{rule.table[level - 1]} XP"
    # Only a ruling goes past the top level, and then the table's last step repeats.
    before, last = (0, *rule.table)[-2:]
    xp = last + max(last - before, 0) * (level - len(rule.table))
    return xp, f"{xp} XP (the table, continued)"


def _product(count: int, figure: Decimal) -> tuple[int, str]:
    """In integers, because Decimal's own arithmetic rounds as the calling program has set it to."""
    numerator, denominator = figure.as_integer_ratio()
    xp, rest = divmod(count * numerator * _MILLION // denominator, _MILLION)
    exact = f"{xp}.{rest:06}".rstrip("0")
    return xp, f"{exact}, rounded down to {xp}" if rest else str(xp)
