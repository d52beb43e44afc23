from contextlib import suppress
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xpledger import InputError, Ruleset, limits
from xpledger.rules.chances import chance, subskill_named, subskill_names
from xpledger.rules.loading import load_rules, rules_from_text, shipped
from xpledger.rules.prices import level_price

ALPHA_DAWN = load_rules("alpha-dawn")
SAVED = 'extends = "alpha-dawn"\n# Règles\n[skills."Xénologie"]\nareas = ["Biosocial"]\n'


def prices(rules, skill, psa):
    return [level_price(rules, skill, level, psa).xp for level in (1, 2, 3)]


def test_each_shipped_ruleset_is_sound_and_answers_in_any_case():
    assert [load_rules(name.upper()).name for name in shipped()] == [
        *("alpha-dawn", "fifth-edition", "genesys", "knight-hawks", "per-level", "plain"),
        *("shadowrun-5", "vampire-20", "vampire-5", "wfrp-4"),
    ]


def test_rules_can_be_read_from_text_that_names_no_file():
    rules = rules_from_text('extends = "genesys"\nlevels.top = 4')
    assert (rules.name, rules.top_level("Cool")) == ("house rules", 4)
    for text in ('extends = "house.toml"', "= 1", "\ud800", "#" * 300_000):
        with pytest.raises(InputError) as refused:
            rules_from_text(text)
        assert refused.value.code == "bad-rules"


def test_a_house_ruleset_keeps_all_that_it_does_not_change(house):
    rules = house("", "Alpha-Dawn")
    assert rules == msgspec.structs.replace(ALPHA_DAWN, name="house", description=rules.description)


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("areas.Biosocial.price.table = [1, 2, 4, 8, 16, 32]", [1, 2, 4], [2, 4, 8]),
        ("areas.Biosocial.price.first = 0", [0, 10, 15], [0, 20, 30]),
        ("areas.biosocial.price.rate = 2.5", [2, 5, 7], [4, 10, 14]),
        ('skills.medical.price = {first = 9, rate = 2, times = "current"}', [9, 2, 4], [18, 4, 8]),
        ("skills.Medical.outside_price.rate = 7", [5, 10, 15], [7, 14, 21]),
        ("skills.Medical.areas = []\nlevels.price.rate = 1", [1, 2, 3], [1, 2, 3]),
        ("levels.outside_multiplier = 1.5", [5, 10, 15], [7, 15, 22]),
    ],
)
def test_a_house_ruleset_can_change_prices(house, text, inside, outside):
    rules = house(text)
    assert len(rules.skills) == 13
    assert prices(rules, "Medical", "Biosocial") == inside
    assert prices(rules, "Medical", "Military") == outside


def test_a_table_replaces_an_inherited_rate_and_its_start_price(house):
    rules = house("skills.Melee = {price.table = [7, 8, 9], top = 3}", "per-level")
    assert prices(rules, "Melee", None) == [7, 8, 9]


def test_a_house_ruleset_can_add_parts(house):
    rules = house("""
        areas.Mentalist.price.rate = 6
        abilities.PSI = {title = "Psionics", price = 3}
        training.methods.manual = {takes = "2mo", fee = 20}
        repair.kinds.implant = {skill = "Medical", subskill = "Minor Surgery"}
        [skills.Telepathy]
        areas = ["Mentalist"]
        subskills.Probe = {base = 5, half_of = ["PSI"]}
    """)
    assert prices(rules, "Telepathy", "Military") == [12, 24, 36]
    assert chance(rules, subskill_named(rules, "telepathy"), 1, {"PSI": 41}).percent == 36
    assert list(rules.training.methods) == ["hypno", "teacher", "practice", "manual"]
    assert rules.trade("implant").skill == "Medical"


def test_a_house_ruleset_can_remove_parts(house):
    rules = house("""remove = [
        "skills.demolitions", 'skills."Beam Weapons"', "skills.Medical.subskills.Diagnosis",
        "abilities.Battle Rage", "training.methods.hypno", "breakdown", "creation.skills",
    ]""")
    assert ALPHA_DAWN.skills.keys() - rules.skills.keys() == {"Demolitions", "Beam Weapons"}
    assert "Diagnosis" not in rules.skills["Medical"].subskills
    assert "Battle Rage" not in rules.abilities
    assert list(rules.training.methods) == ["teacher", "practice"]
    assert (rules.breakdown, rules.creation.skills) == (None, None)


def test_a_removed_part_can_be_written_afresh(house):
    rules = house('remove = ["skills.Medical"]\nskills.Medical.price.rate = 1')
    assert (rules.skills["Medical"].areas, rules.skills["Medical"].subskills) == ((), {})


def test_the_top_level_can_be_removed_once_every_price_is_a_rate(house):
    rates = "\n".join(f"areas.{area}.price.rate = 3" for area in ALPHA_DAWN.areas)
    assert house(f'remove = ["levels.top"]\n{rates}').top_level("Medical") is None


@pytest.mark.parametrize("base", ["alpha-dawn", ALPHA_DAWN], ids=["by name", "in force"])
def test_a_setting_is_typed_as_a_referee_would_type_it(base):
    rules = load_rules(
        base,
        {
            "Training.Required": "True",
            "calendar.days_per_month": "30",
            "training.methods.hypno.takes": "3 days",
            "training.methods.practice": "none",
            "skills.beam weapons.price.table": "[1, 1, 2, 3, 5, 8]",
            'skills."St. Elmo".price.rate': "0.5",
        },
    )
    assert (rules.training.required, rules.calendar.days_per_month) == (True, 30)
    assert {name: m.takes for name, m in rules.training.methods.items()} == {
        "hypno": "3 days",
        "teacher": "1mo",
    }
    assert prices(rules, "Beam Weapons", "Military") == [1, 1, 2]
    assert prices(rules, "St. Elmo", "Military") == [0, 1, 1]
    assert load_rules("alpha-dawn") == ALPHA_DAWN


@pytest.mark.parametrize(
    "saved",
    [
        SAVED.encode("utf-8-sig"),
        SAVED.replace("\n", "\r\n").encode(),
        SAVED.replace("\n", " \t\n\n").encode(),
        SAVED.rstrip().encode(),
    ],
    ids=["byte-order mark", "Windows lines", "spare space", "no last newline"],
)
def test_a_file_reads_the_same_however_it_was_saved(house, saved):
    clean = house(SAVED, extends=None)
    Path("house.toml").write_bytes(saved)
    assert load_rules("house.toml") == clean


@pytest.mark.parametrize(
    ("saved", "told"),
    [
        (SAVED.encode("utf-16"), "Save it as UTF-8"),
        (SAVED.encode("cp1252"), "Save it as UTF-8"),
        (SAVED.replace('"', "“").encode(), "not valid TOML.*line 1"),
        (b"levels.outside_multiplier = 1,5", "not valid TOML.*line 1"),
        (b"", "at least one skill"),
        (b"#" * (limits.RULESET_BYTES + 1), "256 KiB at most"),
        (b"a." * 100_000 + b"a = 1", "line 1 has more than 100 dots"),
        (b"a = " + b"[" * 100_000, "not valid TOML"),
        (b"levels.top = " + b"9" * 100_000, "not valid TOML"),
        (b"levels.outside_multiplier = 0x" + b"f" * 10_000, "levels.outside_multiplier"),
        (b"levels.outside_multiplier = 1e" + b"9" * 30, "not valid TOML"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(saved, told):
    Path("house.toml").write_bytes(saved)
    with pytest.raises(InputError, match=told):
        load_rules("house.toml")


@pytest.mark.parametrize("source", ["alpha-down", ".", ""])
def test_a_ruleset_that_is_not_there_is_refused_with_the_shipped_ones(source):
    with pytest.raises(InputError, match=r"are alpha-dawn, fifth-edition, .* and wfrp-4"):
        load_rules(source)


def dotted_keys(table, prefix=""):
    for key, value in table.items():
        yield prefix + key
        if isinstance(value, dict) and key != "subskills":
            yield from dotted_keys(value, f"{prefix}{key}.")


keys = st.sampled_from(list(dotted_keys(msgspec.to_builtins(ALPHA_DAWN)))) | st.text(max_size=8)
values = st.one_of(
    st.sampled_from(["none", "true", "nan", "inf", "{}", "[]", "[1]", "{rate = 1}", "2026-03-14"]),
    st.integers(-1, 7).map(str),
    st.integers(),
    st.floats(),
    st.text(max_size=8),
)


@given(st.dictionaries(keys, values, min_size=1, max_size=2))
def test_any_settings_are_refused_or_give_rules_that_work_and_can_be_stored(settings):
    with suppress(InputError):
        rules = load_rules(ALPHA_DAWN, settings)
        assert msgspec.json.decode(msgspec.json.encode(rules), type=Ruleset) == rules
        for skill in rules.skills:
            assert min(prices(rules, skill, "Military")) >= 0
        for _, trade in subskill_names(rules):
            assert chance(rules, trade, 1, {"DEX": 40}).working
