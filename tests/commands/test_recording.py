import pytest

from tests.support.refusals import error, offered
from tests.support.table import number, soldier
from xpledger import InputError, Refusal, limits


@pytest.fixture
def party(ledger):
    for name in ("Ana", "Bo", "Cy"):
        soldier(ledger, name)
    return ledger


def earned(ledger):
    return [sheet.xp.earned for sheet in ledger.character_list()]


def broken(command, *arguments, **options):
    with pytest.raises(Refusal) as refused:
        command(*arguments, **options)
    return [finding.code for finding in refused.value.findings]


def test_an_award_is_one_entry_a_character_with_its_author_and_note(party):
    entries = party.award(5, party=True, except_=["bo"], note="Pirates", by="Sam").entries
    assert [(e.number, e.character, e.by, e.note) for e in entries] == [
        (5, "Ana", "Sam", "Pirates"),
        (6, "Cy", "Sam", "Pirates"),
    ]
    assert earned(party) == [5, 0, 5]


def test_a_character_named_twice_counts_once(party):
    party.award(5, "ana", "ANA", "a", "bo")
    assert earned(party) == [5, 5, 0]


@pytest.mark.parametrize(
    ("names", "options", "code"),
    [
        ([], {}, "usage"),
        (["ana"], {"party": True}, "usage"),
        (["ana"], {"except_": ["bo"]}, "usage"),
        (["ana", "nobody"], {}, "unknown-name"),
        ([], {"party": True, "except_": ["nobody"]}, "unknown-name"),
        ([], {"party": True, "except_": ["ana", "bo", "cy"]}, "nothing-to-do"),
    ],
)
def test_an_award_to_doubtful_names_goes_to_nobody(party, names, options, code):
    with pytest.raises(InputError) as refused:
        party.award(5, *names, **options)
    assert (refused.value.code, earned(party)) == (code, [0, 0, 0])


def test_an_award_repeated_in_one_game_session_is_recorded_with_a_warning(party):
    first = number(party.award(5, "ana"))
    assert party.award(4, "ana").notices == []
    assert "undo" not in party.award(5, "ana", dry_run=True).notices[0]
    [notice] = party.award(5, party=True).notices
    assert f"to Ana (entry {first})." in notice
    assert earned(party) == [14, 5, 5]


def test_an_award_that_was_undone_or_in_another_session_is_no_repeat(party):
    party.award(5, "ana")
    party.undo()
    assert party.award(5, "ana").notices == []
    party.session_start()
    assert party.award(5, "ana").notices == []
    assert len(party.award(5, "ana", session=0).notices) == 1


def test_a_backdated_party_is_the_party_as_it_was_then(party):
    party.session_start()
    soldier(party, "Di")
    party.character_retire("ana")
    party.award(5, party=True, session=0)
    assert earned(party) == [5, 5, 5, 0]


def test_a_purchase_can_take_the_last_xp_but_no_more(ledger):
    soldier(ledger, xp=5)
    assert broken(ledger.buy, "ana", "beam") == ["overspent"]
    ledger.award(1, "ana")
    ledger.buy("ana", "beam")
    sheet = ledger.sheet("ana")
    assert (sheet.skills["Beam Weapons"], sheet.xp.available) == (2, 0)


def test_one_level_at_a_time_but_one_after_another(ledger):
    soldier(ledger, xp=15)
    assert broken(ledger.buy, "ana", "beam", to=3) == ["level-skipped"]
    ledger.buy("ana", "beam", to=2)
    ledger.buy("ana", "beam")
    with pytest.raises(InputError, match="already has Beam Weapons 3"):
        ledger.buy("ana", "beam", to=3)


def test_the_findings_of_one_entry_come_in_a_fixed_order(new_ledger):
    ledger = new_ledger(rules="knight-hawks", settings={"training.required": True})
    soldier(ledger, skills={"beam": 6}, opening=True)
    later = ["training", "mispriced", "overspent"]
    assert broken(ledger.buy, "ana", "beam", paid=1) == ["level-cap", *later]
    assert broken(ledger.buy, "ana", "piloting", paid=1) == ["prerequisite", *later]


def test_another_price_needs_a_ruling(ledger):
    soldier(ledger, xp=6)
    assert broken(ledger.buy, "ana", "beam", paid=0) == ["mispriced"]
    outcome = ledger.buy("ana", "beam", paid=4, ruling="A discount")
    assert [entry.kind for entry in outcome.entries] == ["skill-purchased", "ruling-made"]
    assert [finding.code for finding in outcome.waived] == ["mispriced"]
    assert (ledger.sheet("ana").xp.available, ledger.audit().findings) == (2, [])
    ledger.buy("ana", "melee", to=3, paid=2, ruling="A discount")
    assert (ledger.sheet("ana").xp.available, ledger.sheet("ana").skills["Melee Weapons"]) == (0, 3)


def test_a_ruling_that_nothing_needs_is_not_recorded(ledger):
    soldier(ledger, xp=6)
    outcome = ledger.buy("ana", "beam", paid=6, ruling="Just in case")
    assert (outcome.count, len(outcome.notices)) == (1, 1)


def test_prerequisites_are_needed_for_level_1_only(new_ledger):
    ledger = new_ledger(rules="knight-hawks")
    soldier(ledger, xp=100, skills={"technician": 4, "robotics": 1, "piloting": 1}, opening=True)
    with pytest.raises(Refusal, match=r"Engineering needs Robotics 2 \(Ana has 1\)"):
        ledger.buy("ana", "engineering")
    ledger.buy("ana", "piloting")
    ledger.grant("ana", "robotics", to=2)
    ledger.buy("ana", "engineering")
    assert ledger.sheet("ana").xp.spent == 20 + 8


def test_a_weaponry_skill_needs_the_weapon_and_a_building_skill_needs_teaching(new_ledger):
    ledger = new_ledger(rules="per-level")
    ledger.character_add("Tam")
    ledger.award(100, "tam")
    ledger.item_add("tam", "Revolver", for_="pistol")
    assert broken(ledger.buy, "tam", "melee") == ["equipment"]
    ledger.grant("tam", "electronics", to=2)
    assert broken(ledger.buy, "tam", "electronics") == ["training"]
    ledger.grant("tam", "electronics", to=3)
    for skill in ("electronics", "pistol", "martial"):
        ledger.buy("tam", skill)
    assert ledger.sheet("tam").xp.spent == 10 + 3 + 4


def test_a_backdated_purchase_is_checked_as_of_its_place(ledger):
    soldier(ledger)
    ledger.session_start()
    award = number(ledger.award(6, "ana"))
    assert broken(ledger.buy, "ana", "beam", session=0) == ["overspent"]
    assert broken(ledger.buy, "ana", "beam", before=award) == ["overspent"]


@pytest.mark.parametrize("ability", ["STR", "STA", "DEX", "RS", "INT", "LOG", "PER", "LDR"])
def test_an_ability_costs_1_xp_a_point_up_to_100(ledger, ability):
    soldier(ledger, xp=10, abilities={ability: 97})
    assert broken(ledger.raise_, "ana", ability, 4) == ["level-cap"]
    ledger.raise_("ana", ability.lower(), 3)
    sheet = ledger.sheet("ana")
    assert (sheet.abilities, sheet.xp.available) == ({ability: 100}, 7)


def test_raising_an_ability_needs_its_score(ledger):
    soldier(ledger, xp=10)
    assert offered(error(ledger.raise_, "ana", "dexterity", 1)) == [
        ("grant", {"name": "Ana", "skill_or_ability": "DEX", "to": "<number>"})
    ]
    ledger.grant("ana", "dex", to=50)
    ledger.raise_("ana", "dexterity", 1)
    assert ledger.sheet("ana").abilities == {"DEX": 51}


def test_a_racial_ability_is_raised_by_that_race_only(ledger):
    soldier(ledger, xp=100, race="Vrusk")
    assert broken(ledger.raise_, "ana", "comprehension", 86) == ["level-cap"]
    ledger.grant("ana", "battle rage", to=5)
    assert broken(ledger.raise_, "ana", "battle rage", 1) == ["prerequisite"]


def test_a_grant_is_free_and_may_skip_levels_but_not_pass_the_top(ledger):
    soldier(ledger)
    ledger.grant("ana", "medical", to=6)
    assert broken(ledger.grant, "ana", "medical", to=7) == ["level-cap"]
    assert broken(ledger.grant, "ana", "STR", to=101) == ["level-cap"]
    sheet = ledger.sheet("ana")
    assert (sheet.skills["Medical"], sheet.xp.spent) == (6, 0)


def test_a_character_in_debt_can_be_awarded_but_cannot_spend(ledger):
    soldier(ledger)
    ledger.spend(5, "ana", ruling="An advance")
    ledger.award(2, "ana")
    assert broken(ledger.spend, 1, "ana") == ["overspent"]
    assert ledger.sheet("ana").xp.available == -3


def test_the_party_pays_together_or_not_at_all(party):
    party.credits_add(100, party=True, except_="cy")
    assert broken(party.credits_spend, 30, party=True) == ["credits"]
    party.credits_spend(100, "ana")
    assert [sheet.credits for sheet in party.character_list()] == [0, 100, 0]


def test_totals_can_pass_the_limit_on_one_amount(party):
    for _ in range(5):
        party.award(limits.AMOUNT, "ana")
    assert earned(party)[0] == 5_000_000_000


def test_a_misspelt_option_is_an_error_and_not_ignored(party):
    with pytest.raises(TypeError, match="dryrun"):
        party.award(5, "ana", dryrun=True)
    assert earned(party) == [0, 0, 0]
