"""What a player's view must leave out, even of what they may otherwise read."""

import pytest

from xpledger import Ledger, XpledgerError
from xpledger_web.access.players import Player


@pytest.fixture
def club(tmp_path):
    with Ledger.init(tmp_path / "club.xpl", "Club", rules="plain", by="Morgan") as ledger:
        ledger.character_add("Ana", player="Sam")
        ledger.character_add("Bo", player="Kim")
        yield ledger


def test_an_undone_game_session_loses_its_note(club):
    number = club.session_start(note="The traitor is Bo").entries[0].number
    club.undo()
    sam = Player(club, "Sam", is_table_open=False)
    replay = sam.answer("replay", sam.narrowed("replay", {"name": "Ana", "as_recorded": number}))
    notes = {entry.number: entry.note for each in replay.sessions for entry in each.entries}
    assert notes[number] is None


def test_an_open_table_does_not_give_out_another_player_s_page(club):
    sam = Player(club, "Sam", is_table_open=True)
    assert sam.narrowed("report", {"name": "Ana"}) == {"name": club.sheet("Ana").id}
    assert sam.narrowed("report", {}) == {}
    with pytest.raises(XpledgerError):
        sam.narrowed("report", {"name": "Bo"})
