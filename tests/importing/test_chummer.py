import lzma
from decimal import Decimal
from pathlib import Path

import pytest

PAY = [(1, 12, "Karma", ""), (1, "1500.125", "Nuyen", ""), (2, -7, "Karma", "")]


@pytest.fixture
def ledger(new_ledger):
    return new_ledger(rules="shadowrun-5")


def save(expenses, name="runner.chum5", head="", **parts):
    """Each expense is its day, its amount, its type and one flag."""
    totals = {
        kind.lower(): sum(Decimal(amount) for _, amount, each, _ in expenses if each == kind)
        for kind in ("Karma", "Nuyen")
    }
    parts = {"name": "Jo Park", "alias": "Kestrel", "created": True, **totals, **parts}
    log = "".join(
        f"<expense><date>2078-05-{day:02}T21:00:00</date><amount>{amount}</amount>"
        f"<reason>{day}</reason><type>{kind}</type>{flag and f'<{flag}>True</{flag}>'}</expense>"
        for day, amount, kind, flag in expenses
    )
    body = "".join(f"<{tag}>{text}</{tag}>" for tag, text in parts.items())
    xml = f'<?xml version="1.0"?>{head}<character>{body}<expenses>{log}</expenses></character>'
    data = xml.encode("utf-8-sig")
    Path(name).write_bytes(lzma.compress(data, lzma.FORMAT_ALONE) if "lz" in name else data)
    return name


@pytest.mark.parametrize("name", ["runner.chum5", "runner.chum5lz"])
def test_a_save_gives_its_character_and_their_log(ledger, name):
    more = [(3, 2, "Karma", "refund"), (4, -1, "Karma", "forcecareervisible"), (4, 0, "Karma", "")]
    assert ledger.import_(save(PAY + more, name)).layout == "Chummer save"
    sheet = ledger.sheet("Kestrel")
    assert (sheet.xp.earned, sheet.xp.available, sheet.credits) == (11, 6, Decimal("1500.125"))


@pytest.mark.parametrize(("expenses", "karma"), [(PAY, 5), (PAY[:1], 12)])
def test_karma_that_a_saves_log_lacks_is_a_row_of_its_comparison(ledger, expenses, karma):
    ledger.import_(save(expenses))
    found = ledger.compare("Kestrel", with_=save(expenses, karma=22))
    *same, invented = found.rows
    assert (found.ledger, found.theirs, {row.status for row in same}) == (karma, 22, {"same"})
    assert (invented.status, invented.difference) == ("only-theirs", 22 - karma)


def test_a_comparison_says_if_the_save_has_another_name(ledger):
    for name in ("Kestrel", "Jo Park", "Wren"):
        ledger.character_add(name)
    notices = [ledger.compare(name, with_=save(PAY)).notices for name in ("kes", "jo", "wren")]
    assert notices == [[], [], ['The character in the save is called "Kestrel".']]


def test_a_save_is_imported_again_as_it_grows_and_is_corrected(ledger, refused, available):
    ledger.import_(save(PAY))
    assert ledger.import_(save([*PAY, (3, 4, "Karma", "")], "later.chum5lz")).count == 1
    assert refused(save(PAY)).code == "missing-row"
    ledger.import_("runner.chum5", update=True)
    assert available("kestrel") == 5


def test_a_purchase_that_is_dated_before_the_pay_waits_for_it(ledger, available):
    ledger.import_(save([(1, -5, "Karma", ""), (9, 6, "Karma", "")], alias=""))
    assert available("Jo Park") == 1


def test_a_save_may_be_given_to_a_character_of_another_name(ledger, available):
    ledger.character_add("Jo", opening=True)
    ledger.import_(save(PAY), character="jo")
    assert (ledger.character_names(), available("jo")) == (["Jo"], 5)


@pytest.mark.parametrize(
    ("parts", "complaint"),
    [
        ({"karma": 6}, "The save has 6 Karma, but its log adds up to 5"),
        ({"nuyen": "NaN"}, "is not an amount"),
        ({"alias": "<b>"}, "not a sound Chummer save"),
        ({"head": '<!DOCTYPE character [<!ENTITY a "Kes">]>', "alias": "&a;"}, "XML entities"),
    ],
)
def test_a_save_that_is_damaged_is_refused(refused, parts, complaint):
    assert complaint in refused(save(PAY, **parts)).message


def test_a_packed_save_is_not_unpacked_beyond_the_limit(refused):
    data = lzma.compress(b" " * 30_000_001, lzma.FORMAT_ALONE, preset=0)
    Path("big.chum5lz").write_bytes(data)
    assert refused("big.chum5lz").code == "too-large"


@pytest.mark.parametrize(("price", "changes"), [(5, [5, -5, 2]), (6, [5, 2, -6])])
def test_a_purchase_waits_only_if_it_costs_more_than_there_is(ledger, price, changes):
    ledger.import_(save([(1, 5, "Karma", ""), (2, -price, "Karma", ""), (3, 2, "Karma", "")]))
    assert [row.change for row in ledger.statement("kestrel").rows if row.change] == changes


def test_thirds_of_the_rent_are_rounded_so_that_the_balance_agrees(ledger):
    third = "-333.3333333333333333333333333"
    rent = [(1, 1000, "Nuyen", ""), *((day, third, "Nuyen", "") for day in (2, 3, 4))]
    assert "were rounded" in ledger.import_(save(rent)).notices[0]
    assert (ledger.sheet("kestrel").credits, ledger.import_("runner.chum5").count) == (0, 0)


def test_a_save_is_not_added_to_what_the_runner_has(ledger, refused, follow, available):
    ledger.character_add("Kestrel", opening=True)
    ledger.award(9, "kestrel")
    error = refused(save(PAY), as_is=True)
    assert "comes to 5 Karma, but Kestrel's sheet would say 14" in error.message
    follow(error, "also holds entries")
    assert available("kestrel") == 14


def test_a_correction_to_an_imported_entry_does_not_stop_a_later_save(ledger, available):
    award = next(each for each in ledger.import_(save(PAY)).entries if each.kind == "xp-awarded")
    ledger.amend(award.number, xp=10)
    ledger.import_(save([*PAY, (3, 4, "Karma", "")]))
    assert available("kestrel") == 7


def test_a_new_runner_gets_the_metatype(ledger):
    ledger.import_(save(PAY, metatype="Elf"))
    assert ledger.sheet("kestrel").race == ledger.character_in_save("runner.chum5").race == "Elf"
    assert ledger.import_("runner.chum5").count == 0


def tags(tag, **parts):
    return f"<{tag}>{''.join(f'<{name}>{text}</{name}>' for name, text in parts.items())}</{tag}>"


def attribute(name, base, least=1, karma=0):
    limits = {"metatypemin": least, "metatypemax": least + 5}
    return tags("attribute", name=name, base=base, karma=karma, totalvalue=9, **limits)


def improvement(kind, target, enabled="True", **figures):
    about = {"improvementttype": kind, "improvedname": target, "enabled": enabled}
    return tags("improvement", **about, **figures)


PISTOLS = "adf31a50-b228-4e09-a09c-46ab9f5e59a1"


def test_a_save_brings_the_natural_ratings(ledger):
    revolvers = tags("spec", name="Revolvers")
    skills = [
        tags("skill", suid=PISTOLS, base=1, karma=1, specs=revolvers),
        tags("skill", name="Exotic Ranged Weapon", specific="Lasers", base=2),
        tags("skill", suid="unheard-of", base=3),
    ]
    knowledge = [tags("skill", name="Sperethiel", type="Language", base=2), tags("skill", base=1)]
    qualities = [
        *[tags("quality", name="Tough", bp=7)] * 2,
        tags("quality", name="Allergy", extra="Soy", bp=-5),
        tags("quality", name="Jack of All Trades Master of None", bp=2),
    ]
    parts = {
        "attributes": attribute("AGI", 2, least=2, karma=1)
        + attribute("BOD", 1)
        + attribute("STR", "many")
        + tags("attribute", name="LOG", value=4)
        + attribute("MAG", 5)
        + attribute("RES", 1),
        "magenabled": True,
        "initiategrade": 1,
        "improvements": improvement("Attribute", "MAG", "1", min=-1, max=-1, rating=2)
        + improvement("Attributelevel", "BOD", val=1)
        + improvement("Attribute", "BODBase", aug=1)
        + improvement("Attribute", "AGI", aug=3)
        + improvement("SkillLevel", "Pistols", "False", val=1)
        + improvement("SkillGroupBase", "Firearms", val=1),
        "newskills": f"<skills>{''.join(skills)}</skills>"
        + f"<knoskills>{''.join(knowledge)}</knoskills>"
        + f"<groups>{tags('group', name='Firearms', base=1)}</groups>",
        "qualities": "".join(qualities),
        "spells": tags("spell", name="Heal") * 2,
        "metamagics": tags("metamagic", name="Masking") + tags("metamagic", name="Centering"),
    }
    [notice] = ledger.import_(save(PAY, **parts)).notices
    assert "Strength and the skill with the id unheard-of" in notice
    assert ledger.sheet("kestrel").skills == {
        **{"Agility": 5, "Body": 4, "Logic": 4, "Magic": 4, "Initiation": 1},
        **{"Group (Firearms)": 2, "Pistols": 4, "Exotic Ranged Weapon (Lasers)": 2},
        **{"Specialization (Revolvers)": 1, "Language (Sperethiel)": 2},
        **{"Quality (Tough)": 14, "Flaw (Allergy: Soy)": 5, "Quality (Jack of All Trades)": 2},
        **{"Spell (Heal)": 1, "Spell (Heal 2)": 1},
        **{"Metamagic (Masking)": 1, "Metamagic (Centering)": 1},
    }
    assert [ledger.quote("kestrel", each).xp for each in ("agility", "longarms")] == [30, 5]
    assert (ledger.import_("runner.chum5").count, ledger.audit().findings) == (0, [])


def test_a_save_that_is_still_being_built_makes_a_new_runner(ledger):
    ledger.import_(save([], created=False, karma=9, nuyen=120, attributes=attribute("AGI", 3)))
    sheet = ledger.sheet("kestrel")
    assert (sheet.skills, sheet.xp.available, sheet.credits) == ({"Agility": 4}, 7, 120)
    assert ledger.import_("runner.chum5").count == 0


def test_karma_that_was_spent_at_creation_can_be_refunded(ledger):
    ledger.import_(save([(1, 2, "Karma", ""), (2, 6, "Karma", "refund"), (3, -5, "Karma", "")]))
    xp = ledger.sheet("kestrel").xp
    assert (xp.earned, xp.available, ledger.audit().findings) == (2, 3, [])


RUN = [(1, 60, "Karma", "")]
ALLERGY = tags("quality", name="Allergy", bp=-5)


def runner(expenses, agility, **parts):
    attributes = attribute("AGI", agility - 1) + attribute("BOD", 2)
    return save(expenses, attributes=attributes, **parts)


def test_a_later_save_brings_the_new_ratings_and_nothing_is_paid_for_twice(ledger):
    ledger.import_(runner(RUN, 4, qualities=ALLERGY))
    ledger.grant("kestrel", "body", to=4)
    ledger.session_start()
    later = runner([*RUN, (2, -25, "Karma", ""), (3, -10, "Karma", "")], 5)
    kinds = [each.kind for each in ledger.import_(later).entries]
    assert kinds == ["xp-spent", "xp-spent", "skill-granted", "skill-lowered"]
    sheet = ledger.sheet("kestrel")
    assert (sheet.skills, sheet.xp.available) == ({"Agility": 5, "Body": 4}, 25)
    assert ledger.sheet("kestrel", session=0).skills["Agility"] == 4
    assert (ledger.import_(later).count, ledger.audit().findings) == (0, [])


def test_a_purchase_that_was_also_typed_is_not_paid_for_twice(ledger, refused):
    ledger.import_(runner(RUN, 4))
    ledger.buy("kestrel", "agility")
    later = runner([*RUN, (2, -25, "Karma", "")], 5)
    assert refused(later).code == "lookalike"
    ledger.import_(later, lookalikes="skip")
    assert (ledger.sheet("kestrel").skills["Agility"], ledger.sheet("kestrel").xp.spent) == (5, 25)
    assert ledger.import_(later).count == 0


@pytest.mark.parametrize(("agility", "told"), [(3, "lowers Agility from 4 to 3"), (6, "costs 55")])
def test_a_rating_that_falls_or_outruns_the_spending_is_a_question(ledger, refused, agility, told):
    ledger.import_(runner(RUN, 4))
    later = runner([*RUN, (2, -25, "Karma", "")], agility)
    assert told in refused(later).message
    ledger.import_(later, update=True)
    assert ledger.sheet("kestrel").skills["Agility"] == agility


def test_a_runner_who_had_no_ratings_gets_them_with_no_question(ledger):
    ledger.import_(save(RUN))
    ledger.import_(runner(RUN, 6))
    assert ledger.quote("kestrel", "agility").xp == 35


def test_the_starting_rows_of_a_later_save_replace_what_was_carried_into_play(ledger):
    ledger.import_(runner([], 4, created=False, karma=9, nuyen=120))
    log = [(1, 7, "Karma", ""), (1, 900, "Nuyen", ""), (2, 5, "Karma", "")]
    ledger.import_(runner(log, 4))
    sheet = ledger.sheet("kestrel")
    assert (sheet.xp.earned, sheet.credits, ledger.import_("runner.chum5").count) == (12, 900, 0)
