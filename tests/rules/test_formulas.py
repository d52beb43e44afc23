"""Formulas are exact, and no text can make one do more than arithmetic."""

import warnings
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xpledger import InputError
from xpledger.rules.formulas import Formula, FormulaError, filled_in
from xpledger.rules.loading import load_rules


class Sheet:
    def figure(self, name):
        return {"new": 4, "current": 3}[name]

    def level(self, trait):
        return {"Wits": 3}.get(trait, 0)

    def count(self, sort, level=None):
        return 7 if level is None else level * 2

    def free(self, sort):
        return 1


def result(text):
    return Formula(text)(Sheet())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2 + 3 * new - current", 11),
        ("ceil((10 + 3 * 10) * (1 - 0.1 - 0.2))", 28),
        ("0.1 + 0.2 == 0.3", 1),
        ("new / 3", Fraction(4, 3)),
        ("floor(-new / 3)", -2),
        ("max(1, min(new, 9, 2))", 2),
        ("1 < new <= 4 and not current > 3", 1),
        ("1 < new < 4", 0),
        ("0 or new", 4),
        ("new > 9 and 1 / 0", 0),
        ("5 if level('Wits') else 1 / 0", 5),
        ('count("Spell") +\n count("Spell", new - 1) + free("Spell")', 14),
    ],
)
def test_a_formula_is_worked_out_exactly(text, expected):
    assert result(text) == expected


def test_words_hold_formulas_in_braces():
    assert filled_in("{count('x')} known, {1 / 8} each", Sheet()) == "7 known, 0.125 each"


@pytest.mark.parametrize(
    "text",
    [
        *("", "new +", "9 ** 9 ** 9", "1 << 99", "7 // 2", "7 % 2", "1e999", "0x10", "1_0", "1j"),
        *("__import__('os')", "new.real", "(1).__class__", "[1]", "(1, 2)", "lambda: 1", "'a'"),
        *("'a' * 9", "f'{1}'", "level(new)", "level('a', 1)", "min(1)", "min(*new)", "ceil(1, 2)"),
        *("max(1, key=2)", "new is 1", "new in new", "(new := 1)", "None", "1if new else 2"),
        *(
            "level('\\d')",
            "9" * 13,
            "-" * 31 + "1",
            "(" * 240 + "1" + ")" * 240,
            "1" + " + 1" * 130,
        ),
        *("new\0", "level('\ud800')", "ｎew"),
    ],
    ids=ascii,
)
def test_anything_else_is_refused_when_it_is_read(text):
    with warnings.catch_warnings(action="error"), pytest.raises(FormulaError):
        Formula(text)


@pytest.mark.parametrize("text", ["1 / (new - 4)", "*".join(["999999999999"] * 3)])
def test_some_figures_give_no_result(text):
    with pytest.raises(FormulaError):
        result(text)


@pytest.mark.parametrize(
    ("key", "text", "named"),
    [
        ("groups.skills.price.formula", "new ** 2", "groups.skills.price.formula"),
        ("groups.skills.price.formula", "rank * 2", "no figure called rank"),
        ("groups.skills.price.formula", "price * 2", "no figure called price"),
        ("groups.skills.price.formula", "level('Brwn')", "try Brawn"),
        ("groups.skills.price.formula", "level('Talent')", "not one trait, but many"),
        ("requirements.pyramid.formula", "count('talnts')", "requirements.pyramid.formula"),
        ("requirements.pyramid.words", "{new +} more", "requirements.pyramid.words"),
        ("requirements.pyramid.traits", "[]", "requirements.pyramid.traits"),
        ("levels.raised_top", "new + 1", "levels.raised_top"),
        ("areas.Thief.favours", '["Stelth"]', "try Stealth"),
        ("skills.Cool.members", '["Cool"]', "skills.Cool.members"),
        ("skills.Cool.ranked", "true", "skills.Cool.ranked"),
    ],
)
def test_a_fault_is_refused_with_its_key_when_the_rules_are_loaded(key, text, named):
    with pytest.raises(InputError, match=named):
        load_rules("genesys", {key: text})


ATOMS = st.sampled_from(["new", "current", "0", "1", "0.5", "999999999999", "level('Wits')"])
SOUND = st.recursive(
    ATOMS,
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [f"({{}} {sign} {{}})" for sign in ("+", "-", "*", "/", "<", "==", "and", "or")]
            + [
                "min({}, {})",
                "ceil({})",
                "(-{})",
                "(not {})",
                "({} if {} else {})",
                "count('a', {})",
            ]
        ),
        inner,
        inner,
        inner,
    ),
    max_leaves=20,
)
PIECES = st.sampled_from([*"()+-*/,.<>=!'\" \n\\[]:_9e", "if ", " else ", "level", "max", "new"])
SOUP = st.lists(PIECES | ATOMS, max_size=12).map("".join)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(SOUND | SOUP | st.text(max_size=20))
def test_any_text_gives_an_exact_number_or_a_reason(text):
    with warnings.catch_warnings(action="error"), suppress(FormulaError):
        assert isinstance(result(text), int | Fraction)
