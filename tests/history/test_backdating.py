from tests.support.downtime import hypno
from tests.support.refusals import error, findings
from tests.support.table import number, soldier


def order(ledger):
    return [row.entry for row in ledger.statement("Ana").rows]


def test_a_backdated_entry_lands_at_the_end_of_its_game_session(ledger):
    soldier(ledger, xp=1)
    ledger.session_start()
    later = number(ledger.award(2, "Ana"))
    first, second = (number(ledger.award(xp, "Ana", session=0)) for xp in (3, 4))
    assert order(ledger) == [3, first, second, later]


def test_each_entry_placed_before_another_lands_just_before_it(ledger):
    soldier(ledger, xp=1)
    first, second = (number(ledger.award(xp, "Ana", before=3)) for xp in (2, 3))
    between = number(ledger.award(4, "Ana", before=second))
    assert order(ledger) == [first, between, second, 3]


def test_before_a_session_start_is_the_end_of_the_game_session_before(ledger):
    soldier(ledger)
    start = number(ledger.session_start())
    assert ledger.award(2, "Ana", before=start).entries[0].session == 0


def test_an_entry_can_be_placed_inside_an_advance(ledger):
    soldier(ledger, xp=6, credits=100)
    hypno(ledger)
    finish = ledger.advance("9d").entries[1]
    assert ledger.award(2, "Ana", before=finish.number).entries[0].clock == finish.clock
    assert [ledger.sheet("Ana", day=day).xp.earned for day in (5, 6)] == [6, 8]


def test_an_award_is_shown_at_the_clock_reading_of_its_place(ledger):
    soldier(ledger)
    advance = number(ledger.advance("2h"))
    ledger.session_start()
    ledger.advance("9d")
    award = number(ledger.award(2, "Ana", session=0))
    assert ledger.show(award).clock.minutes == 120
    assert ledger.amend(advance, takes="3h").count == 2
    assert ledger.show(award).clock.minutes == 180


def test_a_backdated_purchase_has_the_level_and_the_price_of_its_place(ledger):
    soldier(ledger, xp=30)
    ledger.session_start()
    ledger.rules_adopt(None, {"levels.outside_multiplier": 3})
    ledger.grant("Ana", "medical", to=4)
    assert (
        ledger.buy("Ana", "medical", session=0).entries[0].summary == "Bought Medical 1 for 10 XP"
    )


def test_a_backdated_purchase_cannot_use_xp_that_came_later(ledger):
    soldier(ledger)
    ledger.session_start()
    ledger.award(30, "Ana")
    assert findings(ledger.buy, "Ana", "beam", session=0) == [(5, "overspent")]


def test_everything_after_a_backdated_entry_is_checked_again(ledger):
    soldier(ledger, xp=6)
    ledger.session_start()
    purchase = number(ledger.buy("Ana", "beam"))
    assert findings(ledger.spend, 1, "Ana", session=0) == [(purchase, "overspent")]
    assert findings(ledger.grant, "Ana", "beam", to=2, session=0) == [(purchase, "level-skipped")]
    ledger.grant("Ana", "beam", to=2, session=0, cascade=True)
    assert ledger.sheet("Ana").xp.available == 6


def test_the_party_is_the_party_as_it_was_then(ledger):
    soldier(ledger)
    soldier(ledger, "Bo")
    ledger.session_start()
    ledger.character_retire("Bo")
    soldier(ledger, "Cy")
    assert [e.character for e in ledger.award(5, party=True, session=0).entries] == ["Ana", "Bo"]


def test_nothing_can_be_dated_before_its_character_was_made(ledger):
    ledger.session_start()
    soldier(ledger, abilities={"STR": 40})
    assert findings(ledger.award, 5, "Ana", session=0, ruling="Even so") == [(4, "orphaned")]
    assert findings(ledger.raise_, "Ana", "STR", 1, session=0) == [(4, "orphaned")]


def test_nothing_can_be_dated_in_the_future(ledger):
    soldier(ledger)
    assert error(ledger.award, 5, "Ana", session=1).code == "unknown-session"
    assert error(ledger.award, 5, "Ana", before=3).code == "unknown-entry"
