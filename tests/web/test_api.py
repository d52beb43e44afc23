import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.operations import READS, RIGHTS, WRITES
from tests.web.visitors import Visitor
from xpledger_web import jobs

READINGS = [
    ("sheet ana --session 1", "sheet", {"name": "ana", "session": 1}),
    ("status", "status", {}),
    ("statement ana --claim 26", "statement", {"name": "ana", "claim": 26}),
    ("log --all --limit 0", "log", {"all": "true", "limit": 0}),
    ("log --kind xp-awarded --kind item-added", "log", {"kind": ["xp-awarded", "item-added"]}),
    ("show 7 --private", "show", {"entry": 7, "private": "true"}),
    ("replay --from 1", "replay", {"from_": 1}),
    ("quote ana beam", "quote", {"name": "ana", "skill": "beam"}),
    ("quote ana", "quote_all", {"name": "ana"}),
    ("character list", "character_list", {}),
    ("session list", "session_list", {}),
    ("request list", "request_list", {}),
    ("dispute list", "dispute_list", {}),
    ("table list", "table_list", {}),
    ("rules list", "rules_list", {}),
    ("rules show", "rules_show", {}),
    ("receipt", "receipt", {}),
    ("audit", "audit", {}),
    ("verify", "verify", {}),
]


def test_a_reply_is_what_the_command_line_prints(referee, xp):
    for line, operation, query in READINGS:
        assert referee.read(operation, **query).json == xp(f"{line} --json").json, line


def test_each_kind_of_failure_has_its_status(referee, ledger):
    stale = ledger.receipt()
    ledger.award(1, "ana")
    before = ledger.receipt()
    refused = referee.write("spend", xp=99, name="ana")
    assert (refused.status, refused.json["findings"][0]["code"]) == (409, "overspent")
    assert referee.write("award", xp="many", names=["ana"]).status == 400
    assert referee.write("award", xp=1.5, names=["ana"]).status == 400
    assert referee.write("award", names=["ana"]).json["error"]["message"] == "xp: This is needed."
    assert referee.write("award", xp=1, names=["ana"], colour="red").status == 400
    assert referee.write("award", {"If-Match": stale}, xp=1, names=["ana"]).status == 412
    assert referee.read("award", xp=1, names="ana").status == 405
    assert referee.read("_store").status == referee.read("close").status == 404
    assert referee.write("award", xp=1, names=["ana"], note="x" * 2**20).status == 413
    assert ledger.receipt() == before


def test_a_suggestion_can_be_sent_back_as_it_came(referee, ledger):
    (way,) = referee.write("spend", xp=99, name="ana").json["error"]["suggestions"]
    assert referee.write(way["operation"], **way["arguments"]).status == 400  # Its blank is empty.
    assert referee.write(way["operation"], **way["arguments"] | {"ruling": "Loan"}).status == 200
    assert ledger.sheet("ana").xp.available == -79


def test_racing_repeats_of_one_key_record_once(site, referee, ledger):
    def send(_):
        bot = Visitor(site, referee.token)
        return bot.write("award", {"Idempotency-Key": "once"}, xp=3, names=["ana"])

    with ThreadPoolExecutor(6) as pool:
        assert len({(page.status, page.html) for page in pool.map(send, range(12))}) == 1
    assert ledger.sheet("ana").xp.available == 23


def test_rules_arrive_as_text_and_amounts_stay_exact(referee):
    text = 'extends = "plain"\n[currencies.gold]\nplaces = 2\n'
    assert referee.write("rules_adopt", rules=text).status == 200
    for _ in range(3):
        referee.write("award", xp=0.1, names=["ana"], in_="gold")
    assert referee.read("sheet", name="ana").json["balances"]["gold"]["available"] == 0.3


@pytest.mark.parametrize("value", [[[1]], {"a": {}}, -1, "", "é" * 300])
def test_no_value_of_any_parameter_is_a_fault(referee, value):
    sound = {"name": "ana", "owner": "ana", "xp": 1, "amount": 1, "entry": 7, "skill": "beam"}
    sound |= {"item": "crawler", "dry_run": True, "duration": "1d", "rules": "plain"}
    for operation in sorted((READS | WRITES) - jobs.LONG):
        allowed = RIGHTS["referee"][operation]
        body = {name: each for name, each in sound.items() if name in allowed}
        for parameter in sorted(set(allowed) - {"dry_run"}):
            page = referee.write(operation, **body | {parameter: value})
            assert page.status < 500, (operation, parameter)


def test_a_body_that_is_no_json_object_is_refused(referee):
    headers = {"Authorization": f"Bearer {referee.token}"}
    for body in (b"[1]", b"{", b"\xff", b'{"note":"\\ud800"}', b'{"xp":' + b"[" * 100_000):
        assert referee.client.post("/api/award", data=body, headers=headers).status_code == 400


def test_long_work_gives_the_same_from_a_process_of_its_own(referee, monkeypatch):
    here = referee.read("audit").json
    monkeypatch.setattr(jobs, "MANY_ENTRIES", 0)
    assert referee.read("audit").json == here
    assert referee.read("audit", name="nobody").json["error"]["code"] == "unknown-name"


def test_files_come_as_downloads(referee, sam):
    export = referee.read("export", format="csv")
    assert "attachment; filename=test-" in export.headers["Content-Disposition"]
    assert "Found the well" in export.html
    assert "index.html" in zipfile.ZipFile(io.BytesIO(referee.read("report_all").data)).namelist()
    own = sam.read("report", name="ana")
    assert ("Found the well" in own.html, "undone-note" in own.html) == (True, False)


def test_failed_logins_and_a_players_writes_have_a_rate(site, sam, referee):
    statuses = [Visitor(site, f"guess{n}").read("receipt").status for n in range(12)]
    assert statuses == [401] * 10 + [429] * 2
    assert referee.read("receipt").status == 200
    wish = {"name": "ana", "skill": "beam", "dry_run": True}
    assert [sam.write("request_buy", **wish).status for _ in range(61)] == [200] * 60 + [429]
    assert sam.get("/").status == 200
