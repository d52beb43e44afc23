"""A short campaign that holds a bit of everything, for tests of what must keep everything."""

import io

from tests.support.table import number, soldier


def play_saga(ledger):
    """Gives a receipt from the middle. It ends with Zoë on 9 XP and 380 Cr, and Bo on 1 and 150."""
    soldier(ledger, "Zoë", credits=500)
    ledger.character_add("Bob", psa="technological", skills=["technician", "computer"], credits=200)
    ledger.session_start("The crash")
    awards = ledger.award(12, party=True, note="Survived", private_note="Bo is a spy").entries
    zoes = next(award.number for award in awards if award.character == "Zoë")
    ledger.buy("zoe", "beam")
    receipt = ledger.receipt()
    ledger.session_start()
    ledger.train_start("bob", "computer", method="hypno")
    ledger.item_add("zoe", "Skimmer", kind="machine")
    ledger.item_give("zoe", "skimmer", "bob")
    ledger.breakdown("bob", "skimmer", severity="minor")
    ledger.repair("bob", "skimmer", field=True, roll=5, time_roll=2)
    ledger.advance("5d", rolls=[99, 1])
    ledger.train_start("zoe", "melee", method="hypno")
    ledger.train_cancel("zoe")
    ledger.amend(zoes, xp=14, note="Forgot the bonus")
    ledger.amend(number(ledger.credits_add(50, "zoe")), character="bob")
    ledger.void(number(ledger.award(30, "bob", private_note="A test of honesty")))
    ledger.award(7, "zoe")
    ledger.undo()
    ledger.award(1, "zoe", session=1)
    ledger.credits_spend(20, "zoe")
    ledger.spend(3, "bob", note="A favour")
    ledger.dispute_open(zoes, "Too few")
    ledger.character_rename("bob", "Bo")
    return receipt


def exported(ledger, format, **options):
    file = io.BytesIO()
    ledger.export(format, file, **options)
    return file.getvalue()
