import pytest

from xpledger import InputError

# The file, the key that is named, and part of the reason.
FAULTS = """
levls.top = 5 | levls | try levels
extend = "per-level" | extend | try extends
levels.outside_multipler = 3 | levels.outside_multipler | try outside_multiplier
skills.Medical.prise.rate = 3 | skills.Medical.prise | try price
skills.Medical.subskills.Diagnosis.bse = 3 | skills.Medical.subskills.Diagnosis.bse | try base
training.methods.teacher.teacher.level = 3 | training.methods.teacher.teacher.level | no such key
breakdown.steps = 5 | breakdown.steps | try step
levels.top = "six" | levels.top | expected a whole number, got text
levels.top = 5.5 | levels.top | expected a whole number, got a decimal number
levels.top = 0 | levels.top | at least 1
levels.top = 1001 | levels.top | at most 1000
levels = 6 | levels | expected a table
training.required = "yes" | training.required | true or false
calendar.hours_per_day = 0 | calendar.hours_per_day | at least 1
areas.Military.price.table = [3, -6] | areas.Military.price.table | at least 0
areas.Military.price.times = "old" | areas.Military.price.times | must be new or current
repair.times.huge = "1d" | repair.times.huge | must be minor, major or total
levels.outside_multiplier = 0 | levels.outside_multiplier | above 0
levels.outside_multiplier = nan | levels.outside_multiplier | above 0
levels.price.rate = 0.1234567 | levels.price.rate | 6 decimal places
levels.price = {rate = 2, table = [1]} | levels.price | either a table or a rate
levels.price = {rate = 2, times = "current"} | levels.price.first | a price for level 1
levels.top = 7 | skills.Beam Weapons | ends at level 6, but the top level is 7
remove = ["levels.top"] | skills.Beam Weapons | there is no top level
skills.Luck = {} | skills.Luck.price | needs a price
skills.Luck.areas = ["Militery"] | skills.Luck.areas | try Military
skills.Luck = {price.rate = 1, outside_price.rate = 2} | skills.Luck.outside_price | no area
skills." " = {price.rate = 1} | skills.  | cannot be empty
skills.Medical.prerequisites.Surgery = 1 | skills.Medical.prerequisites | no "Surgery"
skills.Medical.prerequisites.Medical = 1 | skills.Medical.prerequisites | needs itself
skills.Medical.subskills.Diagnosis.half_of = ["IQ"] | skills.Medical.subskills.Diagnosis.half_of |
skills.Robotics.subskills.Identify.flat = true | skills.Robotics.subskills.Identify | flat
abilities.medical = {} | abilities.medical | a skill has the same name
abilities.STR.start = 101 | abilities.STR.start | above the top of 100
creation.from_psa = 3 | creation.from_psa | more than creation.skills
creation.skills = 14 | creation.skills | only 13
creation.level = 7 | creation.level | above the top level
training.methods.hypno.takes = "soon" | training.methods.hypno.takes | not a duration
breakdown.period = "0h" | breakdown.period | from 1
repair.others_as = "gadget" | repair.others_as | no "gadget"
repair.other_kinds = [""] | repair.other_kinds | cannot be empty
remove = ["repair.times.total"] | repair.times | a time for total
remove = ["skills.Computer"] | repair.kinds.computer.skill | no "Computer"
remove = ["skills.Cooking"] | skills.Cooking | no such key
remove = ["levels.top.most"] | levels.top.most | has no keys
remove = "skills.Medical" | remove | a list of keys
"""
# The same, for a file that extends shadowrun-5.
GAME_FAULTS = """
skills.Hover = {group = "active skils"} | skills.Hover.group | try active skills
groups.qualites.top = 6 | groups.qualites | try qualities
groups.spells.price.currency = "nuyan" | groups.spells.price.currency | try nuyen
groups.spells.price.plus = 5.5 | groups.spells.price.plus | must be a whole number
groups.spells.price.plus = -5.5 | groups.spells.price.plus | at least 0
groups.spells.price.plus = nan | groups.spells.price.plus | at least 0
groups.spells.price.plus = "five" | groups.spells.price.plus | expected a number, got text
groups.spells.price.plus = true | groups.spells.price.plus | expected a number
groups.spells.price = {plus = 0.0001, currency = "nuyen"} | groups.spells.price.plus | 3 decimal
groups.spells.price.table = [1.5] | groups.spells.price.table | a whole number
groups.spells.price.first = 0.5 | groups.spells.price.first | a whole number
groups.spells.price.band = 5 | groups.spells.price.band | needs a table
groups.spells.outside_multiplier = 0 | groups.spells.outside_multiplier | above 0
groups.spells = {outside_multiplier = 2, outside_price.plus = 9} | groups.spells | either
groups.spells = {granted = true, price.plus = 9} | groups.spells | has no price
groups.attributes.outside_price.table = [9] | skills.Body | ends at level 1
skills.Edge = {granted = true, price.plus = 9} | skills.Edge | has no price
skills.Magic.price = {} | skills.Magic.price | plus for a flat price
skills.Hover = {} | skills.Hover.price | a group's
skills.Contact.buy_off = true | skills.Contact.buy_off | needs a price
skills.Edge.called = "magic" | skills.Edge.called | a name of skills.Magic
skills = {Edge.called = "Luck", Magic.title = "luck"} | skills.Magic.title | a name of skills.Edge
skills.Edge.called = "Spell (Luck)" | skills.Edge.called | one of skills.Spell
skills.Edge.called = " " | skills.Edge.called | cannot be empty
skills.Spell.called = "Spell (Any)" | skills.Spell | without brackets
skills.Spell.subskills.Aim = {} | skills.Spell.subskills | an open one
skills.Magic.prerequisites.Spell = 1 | skills.Magic.prerequisites | say which Spell
skills.Magic.prerequisites.magic = 1 | skills.Magic.prerequisites | needs itself
words.credits = "karma" | words.credits | a name of currencies.xp
words.xp = "Credits" | words.xp | a name of currencies.credits
words.psa = " " | words.psa | cannot be empty
currencies.Nuyen.places = 2 | currencies.Nuyen | a name of currencies.credits
currencies.XP.places = 1 | currencies.XP | a name of currencies.xp
currencies.xp.places = 7 | currencies.xp.places | at most 6
thresholds = [0, 300, 300] | thresholds | 300 is not
thresholds = [0, -1] | thresholds | at least 0
awards.session_cap = 7.5 | awards.session_cap | a whole number
training.methods.tutor.fee = 0.0001 | training.methods.tutor.fee | 3 decimal places
levels = {any_trait = true, price.table = [1]} | levels.price | no top level
"""
EVERY_FAULT = [
    *(("alpha-dawn", line) for line in FAULTS.strip().splitlines()),
    *(("shadowrun-5", line) for line in GAME_FAULTS.strip().splitlines()),
]


def refusal(house, *arguments):
    with pytest.raises(InputError) as refused:
        house(*arguments)
    assert refused.value.code == "bad-rules"
    return refused.value.message


@pytest.mark.parametrize(("base", "line"), EVERY_FAULT)
def test_a_faulty_ruleset_is_refused_with_the_key_and_the_reason(house, base, line):
    text, key, reason = line.split(" |")
    place, _, told = refusal(house, text, base).partition(": ")
    assert place == f"The rules are faulty at{key}"
    assert reason.strip() in told


@pytest.mark.parametrize("text", ["thresholds = [0, 10]", 'words.xp = "Glory"', "[skills]"])
def test_a_game_needs_no_traits(house, text):
    assert house(text, None).skills == {}


def test_a_file_that_describes_no_game_is_refused(house):
    assert "or an `extends`" in refusal(house, "levels.top = 5", None)


def test_only_a_shipped_ruleset_can_be_extended(house):
    assert "extends: must be alpha-dawn, fifth-edition, " in refusal(house, "", "house.toml")


def test_prerequisites_cannot_go_round_in_a_circle(house):
    text = "skills.Computer.prerequisites.Astrogation = 1"
    assert "needs itself, through" in refusal(house, text, "knight-hawks")


def test_two_names_cannot_differ_only_in_case_or_accents(house):
    text = 'levels.price.rate = 1\nskills = {Epee = {}, "épée" = {}}'
    assert "differ only in case or accents" in refusal(house, text, None)


def test_every_area_of_a_skill_must_price_it_to_the_top(house):
    text = 'areas.Short.price.table = [1]\nskills.Medical.areas = ["Biosocial", "Short"]'
    assert "skills.Medical: its price table ends at level 1" in refusal(house, text)


def test_what_must_be_trained_needs_a_way_to_train(house):
    none = 'remove = ["training.methods"]'
    assert "training.required: there are no" in refusal(house, f"{none}\ntraining.required = true")
    assert "skills.Electronics.taught_to" in refusal(house, none, "per-level")
