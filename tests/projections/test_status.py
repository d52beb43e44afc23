from tests.support.table import soldier


def test_status_shows_the_session_the_clock_and_the_party_by_name(ledger):
    for name in ("Zed", "Éa", "Old Hand", "bo"):
        soldier(ledger, name)
    ledger.session_start("The crash")
    ledger.advance("2d4h")
    ledger.character_retire("old")
    status = ledger.status()
    assert (status.session, status.title, status.clock.reading) == (1, "The crash", "day 3, 04:00")
    assert [sheet.name for sheet in status.characters] == ["bo", "Éa", "Zed"]
    before = ledger.status(session=0)
    assert (before.session, before.clock.minutes, len(before.characters)) == (0, 0, 4)


def test_a_dispute_is_in_the_status_until_it_is_settled(ledger):
    soldier(ledger, xp=5)
    ledger.dispute_open(3, "It was 7")
    assert [(d.entry.number, d.opened.note) for d in ledger.status().disputes] == [(3, "It was 7")]
    ledger.dispute_settle(3, "It was 5")
    assert ledger.status().disputes == []
    ledger.undo()
    assert len(ledger.status().disputes) == 1


def test_each_game_session_is_listed_with_the_clock_at_its_start(ledger):
    ledger.advance("1d")
    ledger.session_start()
    ledger.advance("1d")
    ledger.session_start()
    assert [each.clock.minutes for each in ledger.session_list()] == [0, 1200, 2400]
    assert [each.number for each in ledger.session_list(session=1)] == [0, 1]
