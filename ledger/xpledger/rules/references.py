"""Refusing a ruleset whose formulas are faulty, or whose lists name a trait that it lacks."""

from collections.abc import Iterable

from xpledger import names
from xpledger.rules.formulas import FormulaError, formula, formulas_in
from xpledger.rules.model import Ruleset
from xpledger.rules.shape import faulty
from xpledger.text import listed

#: The figures that any formula about a purchase can use.
_PURCHASE = ("new", "current", "favoured")


def check_references(rules: Ruleset) -> None:
    for name, area in rules.areas.items():
        _check_sorts(rules, f"areas.{name}.favours", area.favours)
    for name, skill in rules.skills.items():
        _check_traits(rules, f"skills.{name}.base", filter(None, [skill.base]))
        _check_traits(rules, f"skills.{name}.members", skill.members)
        if any(rules.for_trait(member).members for member in skill.members):
            raise faulty(f"skills.{name}.members", "a member cannot have members of its own")
    for name, adjustment in rules.adjustments.items():
        key = f"adjustments.{name}"
        _check_subjects(rules, key, adjustment.traits)
        _check_traits(rules, f"{key}.comes_with", adjustment.comes_with)
        check_formula(rules, key, adjustment.formula, "", "price")
    for name, requirement in rules.requirements.items():
        key = f"requirements.{name}"
        _check_subjects(rules, key, requirement.traits)
        check_formula(rules, key, requirement.formula, requirement.words)
        if not requirement.words:
            raise faulty(f"{key}.words", "they must say what is needed")
    if rules.levels.raised_top:
        if not rules.levels.top:
            raise faulty("levels.raised_top", "it needs levels.top")
        _check_text(rules, "levels.raised_top", rules.levels.raised_top, [])


def check_formula(rules: Ruleset, key: str, text: str, words: str, *figures: str) -> None:
    """`figures` are those that it can use besides a purchase's."""
    _check_text(rules, f"{key}.formula", text, [*figures, *_PURCHASE])
    for inner in formulas_in(words):
        _check_text(rules, f"{key}.words", inner, [*figures, *_PURCHASE])


def _check_text(rules: Ruleset, key: str, text: str, figures: list[str]) -> None:
    try:
        formula(text).check_figures(figures)
    except FormulaError as error:
        raise faulty(key, str(error)) from None
    for reading, name in formula(text).readings:
        (_check_traits if reading == "level" else _check_sorts)(rules, key, [name])


def _check_subjects(rules: Ruleset, key: str, sorts: tuple[str, ...]) -> None:
    if not sorts:
        raise faulty(f"{key}.traits", "it must list the traits or the groups that it is for")
    _check_sorts(rules, f"{key}.traits", sorts)


def _check_sorts(rules: Ruleset, key: str, sorts: Iterable[str]) -> None:
    groups = set(map(names.key, rules.groups))
    for name in sorts:
        if not (rules.trait(name) or names.key(name) in groups):
            near = names.nearest(name[:200], [*rules.skills, *rules.groups])
            hint = f"; try {listed(near, 'or')}" if near else ""
            raise faulty(key, f'the rules have no "{name[:200]}"{hint}')


def _check_traits(rules: Ruleset, key: str, traits: Iterable[str]) -> None:
    for name in traits:
        _check_sorts(rules, key, [name])
        whole = rules.lookup.whole(name)
        if not rules.trait(name) or (whole and rules.skills[whole].open):
            raise faulty(key, f'"{name}" is not one {rules.skill_word}, but many')
