"""Comparing, what changed, and a dispute's rows, as players and referees meet them."""

import io
import lzma
from urllib.parse import urlencode

import pytest

from tests.support.table import number
from tests.web.visitors import NEVER, OTHERS, Visitor
from xpledger import Forbidden, InputError, PlayerView
from xpledger_web.context import PLAYER_UPLOAD_BYTES

LOG = "Session,XP,Note\n1,22,Found the well\n2,6,<b>The mill</b>\n"


def pasted(visitor, ids, text=LOG):
    visitor.get(f"/compare?name={ids['Ana']}")
    return visitor.post("/compare", name=ids["Ana"], pasted=text)


def tells_nothing(page, *secrets):
    return page.status < 500 and [each for each in secrets if each in page.html] == []


def test_a_player_disputes_rows_and_the_referee_takes_some_in_one_batch(sam, referee, ids, ledger):
    receipt, page = ledger.receipt(), pasted(sam, ids)
    assert "8 XP apart. 2 rows differ" in page.text
    assert (page.html.count('id="first"'), "<b>The mill" in page.html) == (1, False)
    assert ledger.receipt() == receipt
    sam.post("/do/dispute_open", page.form("/do/dispute_open"))
    address = f"/disputes/{ledger.dispute_list()[-1].opened.number}"
    form = referee.get(address).form("/do/dispute_settle")
    preview = referee.post("/do/dispute_settle", form, take="2", text="Only the mill")
    assert "Nothing is recorded yet" in preview.text
    referee.post("/do/dispute_settle", preview.form("/do/dispute_settle"))
    assert ledger.sheet("ana").xp.available == 26
    told = sam.get(address).text
    assert told.index("Only the mill") < told.index("turned down") < told.index("taken")
    assert Visitor.invited(sam.site, "Kim").get(address).status == 404


def test_a_paste_that_cannot_be_read_is_explained_and_kept(referee, ids):
    page = pasted(referee, ids, "No table here")
    assert (page.status, ">No table here</textarea>" in page.html) == (400, True)


def test_what_a_log_leaves_open_is_answered_with_one_tap(sam, ids):
    page = pasted(sam, ids, "Session,XP,Mood\n1,20,3\n")
    assert (page.status, "1,20,3" in page.text) == (400, True)
    answer = next(
        fields for path, fields in page.forms if path == "/compare" and "ignore" in dict(fields)
    )
    assert "Every row agrees" in sam.get(f"/compare?{urlencode(answer)}").text


def test_a_log_that_names_others_learns_nothing_of_them(sam, ids):
    for text in ("Session,Character,XP\n1,Bartholomeu,5\n1,Ana,20\n", "Session,Ana,Bart\n1,20,x\n"):
        assert tells_nothing(pasted(sam, ids, text), *OTHERS, *NEVER)


def test_a_file_waits_only_for_whoever_gave_it(sam, referee, ids):
    page = referee.get(pasted(sam, ids).path)
    assert (page.status, "The mill" in page.text) == (400, False)


@pytest.mark.parametrize("is_open", [False, True])
def test_a_player_compares_with_another_character_only_at_an_open_table(sam, site, is_open):
    site.campaign.credentials.open_table(is_open)
    page = sam.get("/compare/characters?name=ana&other=bart")
    reply = sam.read("compare", name="ana", other="bart")
    assert (reply.status, "7,391" in page.text) == (200 if is_open else 404, is_open)
    assert tells_nothing(page, *NEVER, "/do/award")
    assert tells_nothing(reply, *NEVER)


def test_a_player_sees_each_change_to_their_past_and_no_withdrawn_note(sam, referee, ledger):
    award = ledger.statement("ana").rows[0].entry
    ledger.amend(award, xp=15, note="Too much", private_note="private-word", by="Robin")
    ledger.award(7391, "bart", session=1, note="hidden-deed")
    page, reply = sam.get("/changes?name=ana&session=1"), sam.read("changes", name="ana", session=1)
    assert [each["difference"] for each in reply.json["changes"]] == [-6, -2, -5]
    assert all(words in page.text for words in ("3 changes", "Too much", "Robin", "Taken out"))
    assert tells_nothing(page, *OTHERS, *NEVER)
    assert tells_nothing(reply, *OTHERS, *NEVER)
    assert sam.read("changes", session=1).status == 403
    assert "5 changes" in referee.get("/changes?session=1").text


def test_a_receipt_that_holds_leads_to_the_changes_since(referee, ledger):
    receipt = ledger.receipt()
    ledger.award(1, "ana", session=1)
    referee.get("/audit")
    page = referee.post("/audit/verify", receipts=receipt)
    assert "See the 1 change" in page.text
    assert "Put in afterwards" in referee.get(f"/changes?since={receipt}").text


def test_no_request_names_a_file_on_the_server(sam, referee, ledger, tmp_path):
    (tmp_path / "log.csv").write_text(LOG)
    for visitor in (sam, referee):
        assert visitor.read("compare", name="ana", with_=tmp_path / "log.csv").status == 400
        assert visitor.write("compare", name="ana", with_=str(tmp_path / "log.csv")).status == 400
        sent = {"with_": (io.BytesIO(LOG.encode()), "log.csv"), "name": "ana"}
        reply = visitor.client.post("/api/compare", data=sent, headers=visitor._bearer())
        assert reply.json["difference"] == 8
    with pytest.raises(Forbidden):
        PlayerView(ledger, "Sam").compare("ana", with_=tmp_path / "log.csv")


def test_a_players_upload_has_a_smaller_limit(sam, ids):
    sam.get(f"/compare?name={ids['Ana']}")
    sent = {"file": (io.BytesIO(b"x" * (PLAYER_UPLOAD_BYTES + 10**5)), "log.csv"), "name": "ana"}
    reply = sam.client.post("/compare", data=sent)
    assert (reply.status_code, "a file 5 MB" in reply.text) == (413, True)


def test_a_players_file_of_very_many_cells_is_refused(sam, ids):
    wide = "Session,XP,Note\n" + "1,1,\n" * 70_000
    assert "too large" in pasted(sam, ids, wide).text


def test_a_players_packed_save_is_unpacked_only_as_far_as_their_limit(ledger, ids):
    save = b"<character><alias>Ana</alias><notes>" + b"x" * 11_000_000 + b"</notes></character>"
    file = io.BytesIO(lzma.compress(save, lzma.FORMAT_ALONE, preset=0))
    file.name = "ana.chum5lz"
    with pytest.raises(InputError, match="10,000,000 bytes in a save"):
        PlayerView(ledger, "Sam").compare("ana", with_=file)


def test_only_a_referee_compares_two_copies(sam, referee, site, ledger, tmp_path):
    site.campaign.credentials.open_table(True)
    ledger.backup(tmp_path / "other.xpl")
    later, copy = number(ledger.award(3, "ana")), (tmp_path / "other.xpl").read_bytes()
    referee.get("/compare/copy")
    page = referee.upload("/compare/copy", "other.xpl", copy)
    assert f"the same up to entry {later - 1}" in page.text
    assert "notes.txt is not" in referee.upload("/compare/copy", "notes.txt", b"Hello").text
    assert sam.get("/compare/copy").status == 403
    with pytest.raises(Forbidden):
        PlayerView(ledger, "Sam", is_table_open=True).compare(with_=io.BytesIO(copy))


def test_levels_that_were_bought_at_once_are_named_as_one_purchase(new_ledger, serve):
    ledger = new_ledger(rules="wfrp-4")
    ledger.character_add("Ana")
    ledger.award(300, "ana")
    ledger.buy("ana", "Dodge", to=5)
    ids = {"Ana": ledger.sheet("ana").id}
    page = pasted(Visitor.launching(serve()), ids, "Session,XP,Note\n0,300,\n0,-50,Dodge\n")
    assert "Bought Dodge 0 to 5 advances" in page.text


def test_a_players_price_is_taken_with_a_ruling_that_the_form_asks_for(new_ledger, serve):
    ledger = new_ledger(rules="wfrp-4")
    ledger.character_add("Ana")
    ledger.award(300, "ana")
    ledger.buy("ana", "Dodge")
    referee, ids = Visitor.launching(serve()), {"Ana": ledger.sheet("ana").id}
    page = pasted(referee, ids, "Session,XP,Note\n0,300,\n0,-5,Dodge\n")
    referee.post("/do/dispute_open", page.form("/do/dispute_open"))
    page = referee.get(f"/disputes/{ledger.dispute_list()[-1].opened.number}")
    assert "Your ruling" in page.text
    answer = {"take": "1", "text": "So it was", "ruling": "A bargain"}
    preview = referee.post("/do/dispute_settle", page.form("/do/dispute_settle"), **answer)
    referee.post("/do/dispute_settle", preview.form("/do/dispute_settle"))
    assert ledger.sheet("ana").xp.available == 295


def test_changes_give_both_days_of_a_game_that_was_moved(sam, ledger):
    game = ledger.game_add("Docks", "ana", date="2026-03-02", reward=["5"]).entries[0].number
    ledger.amend(game, date="2026-03-04")
    page = sam.get(f"/changes?name=ana&since={game}")
    assert "Was Awarded 5 XP for Docks, played 2026-03-02" in page.text
    assert "Now Awarded 5 XP for Docks, played 2026-03-04" in page.text
