"""Open traits, short names, and the names that a house rule gives."""

import subprocess
import sys

import pytest

from tests.support.refusals import error, refusal
from tests.support.table import number, soldier
from xpledger import InputError, Ledger


@pytest.mark.parametrize(
    ("game", "typed", "found"),
    [
        *(("wfrp-4", short.lower(), short) for short in ("S", "T", "I", "Int", "Ag")),
        ("wfrp-4", "intu", "Intuition"),
        ("wfrp-4", "weapon skill", "WS"),
        ("wfrp-4", "tough", "T"),
        ("wfrp-4", "lore(  Taxes )", "Lore (Taxes)"),
        ("wfrp-4", "LORE (théologie)", "Lore (Theologie)"),
        ("wfrp-4", "lore (Theo)", "Lore (Theo)"),
        ("wfrp-4", "theologie", "Lore (Theologie)"),
        ("wfrp-4", "tal (Etiquette (Nobles))", "Talent (Etiquette (Nobles))"),
        ("shadowrun-5", "spell (Heal)", "Spell (Heal)"),
        ("shadowrun-5", "con", "Con"),
        ("genesys", "melee(heavy)", "Melee (Heavy)"),
        ("plain", "lore (theologie)", "Lore (Theologie)"),
        ("plain", "Lor", "Lor"),
    ],
)
def test_a_typed_name_finds_its_trait(game, typed, found):
    assert Ledger.rules_check(game).skill_named(typed, ["Lore (Theologie)"]) == found


@pytest.mark.parametrize(
    ("typed", "code", "words"),
    [
        ("lore", "open-trait", '"Lore (Taxes)"'),
        ("Lore ()", "open-trait", '"Lore (Taxes)"'),
        ("Trade (...)", "open-trait", '"Trade (WHICH)"'),
        ("Lorre (Law)", "unknown-name", "Did you mean Lore (Law)"),
        ("Cool (Icy)", "unknown-name", "Words in brackets go with"),
        ("Gosip", "unknown-name", "Did you mean Gossip"),
        ("Robust", "unknown-name", "goes in brackets after"),
        ("Tax", "unknown-name", ""),
        ("char", "ambiguous-name", "Charm or Charm Animal"),
        (f"Lore ({'x' * 101})", "too-long", "100 characters"),
    ],
)
def test_a_name_that_finds_no_one_trait_says_what_to_type(typed, code, words):
    with pytest.raises(InputError) as refused:
        Ledger.rules_check("wfrp-4").skill_named(typed, ["Lore (Taxes)"])
    assert refused.value.code == code
    assert words in str(refused.value)


def test_a_near_miss_of_an_open_trait_is_noticed(new_ledger):
    ledger = new_ledger(rules="shadowrun-5")
    ledger.character_add("Ana", skills={"Spell (Fireball)": 1, "Knowledge (Heal)": 1})
    ledger.award(20, "ana")
    assert ledger.buy("ana", "Spell (Heal)").notices == []
    assert ledger.buy("ana", "Spell (Firebal)").notices == [
        "Spell (Firebal) is new, and Ana also has Spell (Fireball)."
    ]


def test_an_earlier_purchase_in_another_spelling_is_the_same_trait(new_ledger):
    ledger = new_ledger(rules="wfrp-4")
    ledger.character_add("Ana", favour=["lore (TAXES)"])
    ledger.award(100, "ana")
    later = number(ledger.buy("ana", "Lore (Taxes)"))
    ledger.buy("ana", "lore (taxés)", before=later, reprice=True)
    sheet = ledger.sheet("ana")
    assert (list(sheet.skills.values()), sheet.xp.spent) == ([2], 20)


def test_a_whole_name_is_not_the_start_of_another_favourite(new_ledger):
    ledger = new_ledger(rules="wfrp-4")
    ledger.character_add("Ana", favour=["sleight", "WS"])
    assert error(ledger.character_favour, "ana", drop=["S"]).code == "unknown-name"
    ledger.character_favour("ana", drop=["weapon skill"])
    assert ledger.sheet("ana").favoured == ["Sleight of Hand"]


def test_a_name_that_is_both_an_area_and_a_skill_cannot_be_favoured(new_ledger):
    ledger = new_ledger(settings={"areas.Medical": {}})
    soldier(ledger)
    assert error(ledger.character_favour, "ana", add=["medical"]).code == "ambiguous-name"


@pytest.mark.parametrize(
    ("game", "listed", "old", "new"),
    [
        ("vampire-5", "Auspex", "Auspex", "Sight"),
        ("wfrp-4", "Lore", "Lore (Taxes)", "Sight (Taxes)"),
        ("plain", "iron will", "Iron Will", "Sight"),
    ],
)
def test_a_renamed_trait_keeps_its_level_and_answers_to_both(new_ledger, game, listed, old, new):
    ledger, paid = new_ledger(rules=game), 1 if game == "plain" else None
    ledger.character_add("Ana", skills={old: 2})
    ledger.award(500, "ana")
    ledger.session_start()
    ledger.rules_adopt(settings={f"skills.{listed}.called": "Sight"})
    ledger.buy("ana", new.lower(), paid=paid)
    ledger.buy("ana", old.lower(), paid=paid)
    assert ledger.sheet("ana").skills == {new: 4}
    assert ledger.sheet("ana", session=0).skills == {old: 2}
    ledger.rules_adopt(settings={"skills.sight.top": 4})
    assert f"{new} stops at 4" in refusal(ledger.grant, "ana", new, to=5).findings[0].message


def test_a_renamed_skill_has_its_new_name_in_every_answer(xp):
    xp("init Test")
    xp("character add Ana --psa tech --skill technician --skill computer --credits 500")
    xp("character add Bo --psa military --skill beam --skill melee")
    xp("award 50 --party")
    xp("rules adopt knight-hawks --set skills.Technician.called=Tinker")
    lines = """
        item add ana Spanner --for tinker
        quote ana tinker
        quote ana engineering
        chance bo 'repair machinery'
        buy ana tinker --to 1
        grant ana tinker --to 1
        buy ana tinker --to 3
        lower bo tinker --to 0
        train start ana tinker --method teacher --teacher bo
        train start ana tinker --method hypno
        buy ana tinker
        lower ana tinker --to 0
        sheet ana
        train finish ana --skill tinker
        breakdown ana spanner --severity minor
        repair ana spanner --field --mechanic bo
        train cancel ana --skill tinker
        rules show
    """
    for line in lines.strip().splitlines():
        reply = xp(line)
        assert "Technician" not in reply.out + reply.err, line
        assert "Tinker" in reply.out + reply.err or "breakdown" in line, line


def test_completion_has_new_names_and_open_traits(new_ledger, xp, monkeypatch):
    ledger = new_ledger(rules="wfrp-4", settings={"skills.Cool.called": "Level Head"})
    ledger.character_add("Ana", skills={"Lore (Taxes)": 1})
    monkeypatch.setenv("_XPLEDGER_COMPLETE", "zsh_complete")
    monkeypatch.setenv("COMP_WORDS", "xpledger buy ana l")
    monkeypatch.setenv("COMP_CWORD", "3")
    done = subprocess.run(
        [sys.executable, "-m", "xpledger_cli"], capture_output=True, text=True, check=True
    )
    assert done.stdout.splitlines()[1::3] == [
        *("Level Head", "Language (", "Leadership", "Lore (", "Lore (Taxes)")
    ]


def test_a_renamed_skill_is_granted_by_its_old_name_in_a_game_with_abilities(new_ledger):
    ledger = new_ledger(settings={"skills.Medical.called": "Healing"})
    ledger.character_add("Ana", opening=True)
    ledger.grant("ana", "Medical", to=2)
    assert ledger.sheet("ana").skills == {"Healing": 2}
