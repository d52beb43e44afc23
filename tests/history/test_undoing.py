import pytest

from tests.support.downtime import broken, hypno, patched, technician
from tests.support.refusals import error
from tests.support.table import number, soldier
from xpledger.domain.kinds import KINDS

#: Each is done to the campaign of `under_way`, with the kind of entry that it must record.
COMMANDS = {
    "character-created": lambda led: soldier(led, "Newcomer"),
    "character-renamed": lambda led: led.character_rename("Ana", "Anna"),
    "character-retired": lambda led: led.character_retire("Ana"),
    "session-started": lambda led: led.session_start("The ambush"),
    "rules-adopted": lambda led: led.rules_adopt("knight-hawks"),
    "xp-awarded": lambda led: led.award(5, party=True),
    "xp-spent": lambda led: led.spend(2, "Ana"),
    "skill-purchased": lambda led: led.buy("Ana", "melee"),
    "ability-raised": lambda led: led.raise_("Ana", "STR", 3),
    "skill-granted": lambda led: led.grant("Ana", "medical", to=3),
    "ability-granted": lambda led: led.grant("Ana", "STR", to=60),
    "credits-added": lambda led: led.credits_add(5, "Ana"),
    "credits-spent": lambda led: led.credits_spend(5, "Ana"),
    "training-started": lambda led: hypno(led, "Kat", "computer"),
    "training-finished": lambda led: led.train_finish("Ana", ruling="A quick study"),
    "training-cancelled": lambda led: led.train_cancel("Ana"),
    "clock-advanced": lambda led: led.advance("1y"),
    "patch-held": lambda led: led.advance("1d", rolls=[99]),
    "item-added": lambda led: led.item_add("Ana", "Rope"),
    "item-given": lambda led: led.item_give("Kat", "Car", "Ana"),
    "item-removed": lambda led: led.item_remove("Kat", "Car"),
    "equipment-broke-down": lambda led: led.breakdown("Kat", "Car", severity="total"),
    "severity-ruled": lambda led: led.breakdown("Kat", "Winch", severity="total"),
    "equipment-repaired": lambda led: led.repair("Kat", "Pump", field=False, fee=20),
    "entry-voided": lambda led: led.void(4, cascade=True),
    "entry-restored": lambda led: led.restore(6),
    "ruling-made": lambda led: led.amend(4, xp=1, ruling="A debt"),
    "currency-added": lambda led: led.award(2, "Ana", in_="favours"),
    "currency-spent": lambda led: led.spend(2, "Ana", in_="favours", ruling="Owed"),
    "deducted": lambda led: led.deduct(1, "Ana"),
    "discount-set": lambda led: led.discount("Ana", "beam", less=1),
    "refunded": lambda led: led.refund(5, "Ana", in_="credits"),
    "exchanged": lambda led: led.exchange("Ana", 1, "xp", 50, "credits"),
    "credits-given": lambda led: led.credits_give(5, "Ana", "Kat"),
    "currency-given": lambda led: led.give(5, "Ana", "Kat"),
    "game-played": lambda led: led.game_add("Docks", "Ana", "Kat", reward=["2", "5 credits"]),
    "account-opened": lambda led: led.account_add("Purse"),
    "skill-lowered": lambda led: led.lower("Ana", "melee", to=0),
    "favour-changed": lambda led: led.character_favour("Ana", add="medical"),
    "player-set": lambda led: led.character_set("Ana", player="Sam"),
    "character-seated": lambda led: led.table_seat("Red", "Ana", "Kat"),
    "request-made": lambda led: led.request_spend(2, "Ana"),
    "request-approved": lambda led: led.request_approve(*waiting(led)),
    "request-declined": lambda led: led.request_decline(*waiting(led), "No"),
    "request-withdrawn": lambda led: led.request_withdraw(*waiting(led)),
    "dispute-opened": lambda led: led.dispute_open(2, "She had more credits"),
    "dispute-settled": lambda led: led.dispute_settle(4, "It was 30"),
}


@pytest.fixture
def under_way(new_ledger):
    ledger = new_ledger(settings={"currencies.favours.places": 0})
    soldier(ledger, credits=200, abilities={"STR": 45})
    technician(ledger, credits=200)
    ledger.award(30, party=True)
    ledger.void(number(ledger.award(1, "Ana")))
    ledger.dispute_open(4, "It was 35")
    patched(ledger, item="Winch")
    ledger.advance("21h", rolls=[1])
    patched(ledger)
    broken(ledger, item="Pump")
    hypno(ledger)
    ledger.advance("1h")
    ledger.request_buy("Kat", "technician")
    return ledger


def waiting(ledger):
    return [request.entry for request in ledger.status().requests]


def everything(ledger):
    story = list(ledger.log(limit=0).entries)
    return ledger.status(), ledger.character_list(), ledger.rules_show(), ledger.audit(), story


def test_every_kind_of_entry_is_tried_here():
    only_by_undo_or_import = {"batch-undone", "batch-redone", "findings-noted", "reading-kept"}
    only_under_old_rules = {"rules-updated", "rules-kept"}
    untried = {"campaign-created", "entry-moved", *only_by_undo_or_import, *only_under_old_rules}
    assert set(KINDS) - set(COMMANDS) == untried


@pytest.mark.parametrize("kind", COMMANDS)
def test_undo_restores_the_whole_campaign_and_both_entries_stay_visible(under_way, kind):
    before, recorded = everything(under_way), len(under_way.log(all=True).entries)
    COMMANDS[kind](under_way)
    after, done = everything(under_way), under_way.log(all=True).entries[recorded:]
    assert kind in [entry.kind for entry in done]
    assert after != before

    under_way.undo()
    assert everything(under_way) == before
    assert [(e.kind, e.status) for e in under_way.log(all=True).entries[recorded:]] == [
        *((entry.kind, "void") for entry in done),
        ("batch-undone", "standing"),
    ]

    under_way.redo()
    assert everything(under_way) == after


def test_undo_and_redo_walk_an_editors_stack(ledger):
    soldier(ledger)
    for xp in 1, 10, 100:
        ledger.award(xp, "Ana")
    earned = []
    for command in ["undo", "undo", "redo", "undo", "undo", "redo", "redo", "redo"]:
        getattr(ledger, command)()
        earned.append(ledger.sheet("Ana").xp.earned)
    assert earned == [11, 1, 11, 1, 0, 1, 11, 111]
    assert error(ledger.redo).code == "nothing-to-redo"


def test_recording_something_ends_the_redos_and_undo_passes_over_what_was_undone(ledger):
    soldier(ledger, xp=1)
    ledger.award(10, "Ana")
    ledger.undo()
    ledger.award(100, "Ana")
    assert error(ledger.redo).code == "nothing-to-redo"
    ledger.undo()
    ledger.undo()
    assert ledger.sheet("Ana").xp.earned == 0


def test_a_dry_run_or_a_refusal_does_not_end_the_redos(ledger):
    soldier(ledger, xp=5)
    ledger.undo()
    ledger.award(1, "Ana", dry_run=True)
    error(ledger.award, 0, "Ana")
    ledger.redo()
    assert ledger.sheet("Ana").xp.earned == 5


def test_init_cannot_be_undone(ledger):
    soldier(ledger)
    ledger.undo()
    assert error(ledger.undo).code == "nothing-to-undo"


def test_undo_says_what_it_took_back(ledger):
    soldier(ledger)
    soldier(ledger, "Bo")
    ledger.award(5, party=True)
    assert [(e.number, e.character) for e in ledger.undo().reversed] == [(4, "Ana"), (5, "Bo")]


def test_another_authors_batch_needs_force(ledger):
    soldier(ledger)
    ledger.award(5, "Ana", by="Sam")
    assert error(ledger.undo).code == "other-author"
    ledger.undo(by="SAM")
    assert error(ledger.redo).code == "other-author"
    ledger.redo(force=True)
    ledger.undo(force=True)
    assert ledger.sheet("Ana").xp.earned == 0


def test_redo_brings_back_the_same_rolls(new_ledger):
    rolls = [50, 5]
    ledger = new_ledger(dice=lambda sides: rolls.pop(0))
    technician(ledger)
    patched(ledger)
    checks = ledger.advance("30d").entries[1:]
    ledger.undo()
    ledger.redo()
    assert ledger.log(limit=2).entries == checks


def test_undoing_a_move_gives_the_entry_back_to_its_first_character(ledger):
    soldier(ledger)
    soldier(ledger, "Bo")
    award = number(ledger.award(5, "Ana"))
    moved = number(ledger.amend(award, character="Bo"))
    ledger.undo()
    assert [each.xp.earned for each in ledger.character_list()] == [5, 0]
    assert (ledger.show(award).status, ledger.show(moved).status) == ("standing", "void")


def test_one_entry_of_an_undone_batch_can_be_restored(ledger):
    soldier(ledger)
    soldier(ledger, "Bo")
    to_bo = ledger.award(5, party=True).entries[1].number
    ledger.undo()
    ledger.restore(to_bo)
    assert [each.xp.earned for each in ledger.character_list()] == [0, 5]


def test_the_story_skips_a_large_undone_batch_but_not_what_was_restored_from_it(ledger, tmp_path):
    log = tmp_path / "log.csv"
    log.write_text("Character,XP\n" + "Zed,1\n" * 1200)
    soldier(ledger, "Zed")
    story = [entry.number for entry in ledger.log(limit=0).entries]
    first = number(ledger.import_(log))
    ledger.undo()
    restored = [first, first + 600, first + 1199]
    ledger.restore(*restored)
    assert [entry.number for entry in ledger.log(limit=0).entries] == story + restored
    assert [entry.number for entry in ledger.log(limit=4).entries] == story[-1:] + restored
    assert len(list(ledger.log(limit=0, as_recorded=first).entries)) == len(story) + 1200
