"""A campaign that holds rules which have since been corrected is asked once."""

from pathlib import Path

import pytest

from tests.support.old_campaigns import OldCampaign
from tests.support.refusals import error
from tests.support.table import number
from xpledger import InputError, Ledger, PlayerView
from xpledger.rules.editions import correction_of
from xpledger.rules.loading import load_rules, superseded
from xpledger.rules.validation import validated

OLD = dict(superseded(first=""))


@pytest.fixture
def old(location):
    """A campaign as release 0.2.0 left it."""

    def opened(game):
        OldCampaign(f"2/{game}").lay_out(location)
        ledgers.append(Ledger.open(location))
        return ledgers[-1]

    ledgers = []
    yield opened
    for ledger in ledgers:
        ledger.close()


def offered(ledger, who):
    return {each.skill: each.xp for each in ledger.quote_all(who).skills}


def test_there_is_no_price_where_the_editions_differ_until_the_referee_answers(old):
    ledger = old("shadowrun-5")
    for command in (ledger.quote, ledger.buy, ledger.request_buy):
        refused = error(command, "wisp", "palming")
        assert refused.code == "old-rules"
        assert [each.arguments for each in refused.suggestions] == [{}, {"keep": True}]
    assert "Palming 1 for 2 Karma" in error(ledger.quote, "wisp", "palming").hint
    assert "Palming 5 for 10 Karma" in error(ledger.quote, "wisp", "palming").hint
    assert ("Palming" in offered(ledger, "wisp"), offered(ledger, "wisp")["Blades"]) == (False, 2)
    assert ledger.quote("wisp", "palming", session=1).xp == 2
    ledger.buy("wisp", "blades")
    ledger.rules_update()
    assert offered(ledger, "wisp")["Palming"] == 10
    assert error(ledger.rules_update).code == "nothing-to-do"
    ledger.undo()
    assert error(ledger.quote, "wisp", "palming").code == "old-rules"


@pytest.mark.parametrize("game", OLD)
def test_what_is_offered_meanwhile_is_what_a_quote_gives(old, game):
    ledger = old(game)
    for who in ledger.character_names():
        offers = ledger.quote_all(who)
        for each in offers.skills:
            assert ledger.quote(who, each.skill).xp == each.xp
        for each in offers.unpriced:
            assert each.code == error(ledger.quote, who, each.skill.replace("...", "New")).code


def test_a_player_is_shown_neither_price(old):
    with pytest.raises(InputError, match="waits for the referee") as refused:
        PlayerView(old("shadowrun-5"), "Sam").quote("Wisp", "palming")
    assert ("Karma" in str(refused.value), refused.value.suggestions) == (False, [])


def test_a_table_that_keeps_the_old_rules_is_not_asked_again_and_can_still_update(old):
    ledger = old("shadowrun-5")
    ledger.rules_update(keep=True)
    ledger.rules_adopt(settings={"awards.session_cap": 500})
    assert ledger.buy("wisp", "palming", session=1).entries[0].step.paid == 2
    ledger.rules_update()
    assert (ledger.quote("wisp", "palming").xp, ledger.rules_show().awards.session_cap) == (10, 500)


@pytest.mark.parametrize("game", OLD)
def test_the_past_keeps_its_prices_and_its_audit(old, game):
    ledger = old(game)

    def past():
        sheets = [(each.name, each.balances) for each in ledger.character_list()]
        return sheets, ledger.audit().findings, ledger.audit().ruled

    before = past()
    ledger.rules_update()
    assert (past(), ledger.verify().problems) == (before, [])


@pytest.mark.parametrize("game", OLD)
def test_rules_with_no_changes_of_the_table_s_own_become_the_shipped_ones(game):
    assert correction_of(validated(OLD[game])).rules == load_rules(game)


def test_house_settings_are_carried_over_and_follow_a_correction(new_ledger):
    ledger = new_ledger(rules=validated(OLD["genesys"]), settings={"skills.Riding": "none"})
    cheap = number(ledger.rules_adopt(settings={"groups.talents.price.plus": 4}))
    ledger.character_add("Kit")
    ledger.rules_update()
    assert ledger.quote("kit", "Talent (Grit)", to=3).xp == 12
    ledger.amend(cheap, settings={"groups.talents.price.plus": 3})
    assert ledger.quote("kit", "Talent (Grit)", to=3).xp == 9
    assert "Riding" not in ledger.rules_show().skills


def test_a_house_file_is_adopted_again(new_ledger):
    ledger = new_ledger(rules=validated(OLD["genesys"] | {"name": "ours", "description": "Ours"}))
    ledger.character_add("Kit")
    for refused in (error(ledger.quote, "kit", "Talent (Grit)"), error(ledger.rules_update)):
        assert [each.operation for each in refused.suggestions] == ["rules_adopt", "rules_update"]
    Path("ours.toml").write_text('extends = "genesys"')
    ledger.rules_adopt("ours.toml")
    assert error(ledger.quote, "kit", "Talent (Grit)").code == "needs-level"


def test_a_rating_that_looks_wrong_has_no_price_until_it_is_corrected(old):
    ledger = old("wfrp-4")
    assert "Otto's Int was given as 32 advances" in ledger.rules_update().notices[0]
    assert error(ledger.quote, "otto", "Int").code == "no-rating"
    ledger.lower("otto", "Int", to=1)
    assert ledger.quote("otto", "Int").xp == 50


def test_an_attribute_that_was_bought_from_nothing_has_no_price_until_it_is_given(old):
    ledger = old("shadowrun-5")
    assert "Kestrel's Agility 1 was bought with no rating" in ledger.rules_update().notices[0]
    ledger.grant("kestrel", "agility", to=6)
    assert ledger.quote("kestrel", "agility").xp == 35


def test_a_career_that_was_only_named_has_no_prices_until_it_is_saved(new_ledger):
    ledger = new_ledger(rules=validated(OLD["wfrp-4"]))
    ledger.character_add("Ana", psa="soldier")
    assert error(ledger.quote, "ana", "WS").code == "old-rules"
    ledger.rules_update()
    assert error(ledger.quote, "ana", "WS").code == "unsaved-area"
    ledger.rules_adopt(settings={"areas.Soldier.favours": ["Weapon Skill"]})
    assert ledger.quote("ana", "WS").xp == 25


def test_a_waiting_request_is_asked_about_too(old):
    ledger = old("shadowrun-5")
    ledger.rules_update(keep=True)
    asked = number(ledger.request_buy("wisp", "palming"))
    ledger.void(asked - 1)
    assert error(ledger.request_approve, asked).code == "old-rules"


def test_spending_xp_is_asked_about_where_it_is_now_never_spent(old):
    ledger = old("fifth-edition")
    who = ledger.character_names()[0]
    assert error(ledger.spend, 1, who).code == "old-rules"
    assert error(ledger.exchange, who, 1, "xp", 1, "gold").code == "old-rules"


def test_an_update_can_be_backdated_and_moved(new_ledger):
    ledger = new_ledger(rules=validated(OLD["shadowrun-5"]))
    ledger.character_add("Ana", skills={"initiation": 1})
    ledger.award(20, "ana")
    ledger.rules_update(keep=True)
    bought = number(ledger.buy("ana", "Metamagic (Masking)"))
    update = number(ledger.rules_update(before=bought, reprice=True))
    assert ledger.sheet("ana").xp.spent == 0
    ledger.session_start()
    ledger.amend(update, session=1, reprice=True)
    assert (ledger.sheet("ana").xp.spent, ledger.audit().findings) == (15, [])


def test_under_the_old_rules_a_title_is_still_no_name_to_be_favoured_by(new_ledger):
    ledger = new_ledger(rules="plain")
    ledger.character_add("Ana", skills={"WS": 1}, favour=["Weapon Skill"])
    ledger.rules_adopt(validated(OLD["wfrp-4"]))
    ledger.rules_update(keep=True)
    assert ledger.quote("ana", "WS").xp == 50
