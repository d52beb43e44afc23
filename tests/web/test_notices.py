"""Chat notices, against a mock of the services on 127.0.0.1."""

import json
import shutil
import time
from contextlib import ExitStack, closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

from tests.support.stores import both_stores  # noqa: F401
from tests.support.table import number
from tests.web.test_backups import eventually
from tests.web.visitors import Visitor
from xpledger import Ledger
from xpledger_web.access.credentials import Credentials
from xpledger_web.backups.files import backups_in
from xpledger_web.campaign import Campaign
from xpledger_web.folders import backups_folder
from xpledger_web.notices import sending, webhook
from xpledger_web.notices.setup import NoticeSetup
from xpledger_web.pool import Pool


class Chat(BaseHTTPRequestHandler):
    def do_POST(self):
        chat = self.server
        chat.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        chat.asked = (self.path, self.headers["User-Agent"])
        chat.is_awake.wait()
        status, headers, body = chat.replies.pop(0) if chat.replies else (200, {}, b"")
        self.send_response(status)
        for each in headers.items():
            self.send_header(*each)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def chat():
    with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as mock:
        mock.posts, mock.replies, mock.is_awake = [], [], Event()
        mock.is_awake.set()
        mock.url = f"http://127.0.0.1:{mock.server_port}/hook/s3cret"
        Thread(target=mock.serve_forever, args=[0.02]).start()
        yield mock
        mock.is_awake.set()
        mock.shutdown()


@pytest.fixture
def credentials(ids, ledger, location):
    with closing(Credentials(location, ledger)) as found:
        yield found


@pytest.fixture
def new_sender(credentials, location, monkeypatch):
    monkeypatch.setattr(sending, "FIRST_RETRY", 0)
    with ExitStack() as stack:
        yield lambda: sending.Sender(stack.enter_context(closing(Pool(location))), credentials)


@pytest.fixture
def told(chat, new_sender):
    """What some rounds of a server post."""
    own = new_sender()

    def rounds(sender=own, count=8):
        chat.posts.clear()
        for _ in range(count):
            sender.send_round()
        return [each.get("content") or each["text"] for each in chat.posts]

    return rounds


def test_it_starts_at_the_present_and_tells_who_waits(chat, told, ledger, xp):
    reply = xp(f"notify set {chat.url}")
    assert (reply.status, "s3cret" in reply.out + reply.err, told()) == (0, False, [])
    ledger.award(1, "ana")
    ledger.request_buy("ana", "beam", note="sams-wish", by="Sam")
    ledger.dispute_open(character="ana", claim=3, text="sams-doubt", by="Sam")
    assert told() == [
        "Sam has a request waiting.\nhttp://127.0.0.1:8765/requests",
        "Sam has opened a dispute.\nhttp://127.0.0.1:8765/audit#disputes",
    ]
    assert chat.posts[0]["allowed_mentions"] == {"parse": []}
    assert chat.asked == ("/hook/s3cret?wait=true", "xpledger")
    assert told() == []


def test_the_story_is_what_an_open_table_shows(chat, told, ledger, xp, credentials):
    assert "table is open" in xp(f"notify set {chat.url} --story").err
    credentials.open_table(True)
    xp(f"notify set {chat.url} --story")
    ledger.award(3, "ana", "bart", note="Held the bridge", private_note="private-word")
    voided = number(ledger.award(2, "ana", note="voided-note"))
    ledger.void(voided)
    ledger.amend(number(ledger.award(4, "ana")), xp=5)
    ledger.buy("bart", "technician")
    party, *others = told()
    assert party.count("Awarded 3 XP (Held the bridge)") == 2
    assert (len(others), "Awarded 5 XP" in others[-1]) == (4, True)
    assert not [each for each in ("private-word", "voided-note") if each in str(chat.posts)]
    ledger.award(1, "ana")
    credentials.open_table(False)
    assert told() == []


@pytest.mark.parametrize(
    ("format", "escaped"),
    [
        ("discord", r"\@everyone \*\*a\*\* \[b\](https\://c) \<!here\> &"),
        ("slack", "@everyone **a** [b](https://c) &lt;!here&gt; &amp;"),
    ],
)
def test_users_text_stays_text_and_fits(chat, told, ledger, xp, credentials, format, escaped):
    credentials.open_table(True)
    xp(f"notify set {chat.url} --story --format {format}")
    ledger.award(1, "ana", note="@everyone **a** [b](https://c) <!here> &")
    for each in range(12):
        ledger.character_add(f"Extra {each}", psa="military", skills=["beam", "melee"])
    ledger.award(1, *ledger.character_names(), note="🎲*" * 900)
    short, long = told()
    assert escaped in short
    assert 1000 < len(long.encode("utf-16-le")) // 2 <= 2000
    assert long.endswith("…\nhttp://127.0.0.1:8765/history")
    assert chat.posts[0].get("mrkdwn", False) is False


def test_newcomers_are_told_as_a_count(chat, told, xp, credentials):
    xp(f"notify set {chat.url}")
    for name in ("Noor", "Tam"):
        credentials.add_newcomer(name, f"login of {name}")
    assert told() == ["2 newcomers wait to be admitted.\nhttp://127.0.0.1:8765/campaign/people"]


@pytest.mark.parametrize(
    "reply", [(429, {}, b'{"retry_after": 3}'), (429, {"Retry-After": "3"}, b"slow down")]
)
def test_it_waits_as_long_as_it_is_asked_to(chat, told, ledger, xp, reply, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(
        sending, "time", type("Clock", (), {"monotonic": lambda: clock[0], "time": time.time})
    )
    xp(f"notify set {chat.url}")
    chat.replies.append(reply)
    ledger.request_buy("ana", "beam", by="Sam")
    counts = []
    for clock[0] in (0.0, 2.9, 3.1, 9.0):
        counts.append(len(told()))
    assert counts == [1, 0, 1, 0]


def test_a_failure_is_tried_again_and_no_redirect_is_followed(chat, told, ledger, xp):
    xp(f"notify set {chat.url}")
    chat.replies += [(500, {}, b""), (307, {"Location": f"{chat.url}/elsewhere"}, b"")]
    ledger.request_buy("ana", "beam", by="Sam")
    assert (len(told()), chat.asked[0]) == (3, "/hook/s3cret?wait=true")


@pytest.mark.parametrize(("format", "status"), [("discord", 401), ("slack", 410)])
def test_a_webhook_that_is_gone_stops_it_and_the_owner_is_told(
    chat, told, ledger, xp, serve, format, status
):
    xp(f"notify set {chat.url} --format {format}")
    chat.replies.append((status, {}, b"reply-text"))
    ledger.request_buy("ana", "beam", by="Sam")
    assert len(told()) == 1
    referee = Visitor.launching(serve())
    for page in (referee.get("/"), referee.get("/campaign/people")):
        assert "Notices have stopped" in page.text
        assert not [each for each in ("s3cret", "reply-text") if each in page.html]


def test_recover_moves_it_back(chat, told, ledger, xp, location):
    xp(f"notify set {chat.url}")
    ledger.request_buy("ana", "beam", by="Sam")
    ledger.backup("march.xpl")
    ledger.award(1, "ana")
    ledger.award(1, "ana")
    assert len(told()) == 1
    Ledger.recover(location, shutil.copy("march.xpl", "copy.xpl"))
    ledger.request_buy("bart", "technician", by="Lee")
    for _ in range(3):
        ledger.award(2, "ana")
    assert [each.partition(" ")[0] for each in told()] == ["Lee"]


def test_of_two_servers_one_sends_until_its_lease_ends(
    chat, told, new_sender, ledger, xp, monkeypatch
):
    xp(f"notify set {chat.url}")
    other = new_sender()
    ledger.request_buy("ana", "beam", by="Sam")
    assert len(told()) == 1
    ledger.request_buy("bart", "technician", by="Sam")
    assert told(other) == []
    later = {"monotonic": time.monotonic, "time": lambda: time.time() + sending.LEASE}
    monkeypatch.setattr(sending, "time", type("Clock", (), later))
    assert (len(told(other)), told()) == (1, [])


def test_a_webhook_that_hangs_holds_up_no_write(chat, ids, serve, monkeypatch):
    monkeypatch.setattr(sending, "PAUSE", 0.02)
    site = serve()
    referee, sam = Visitor.launching(site), Visitor.invited(site, "Sam")
    assert "notices go to" in referee.post("/campaign/notices/set", url=chat.url).text
    chat.is_awake.clear()
    assert sam.write("request_buy", name="ana", skill="beam").status == 200
    eventually(lambda: chat.posts)
    assert referee.write("award", xp=1, names=["ana"]).status == 200
    chat.is_awake.set()


def test_the_last_backup_waits_for_no_webhook(chat, ids, ledger, location, xp, monkeypatch):
    monkeypatch.setattr(sending, "PAUSE", 0.02)
    monkeypatch.setattr(sending, "LEASE", 600)
    monkeypatch.setattr(webhook, "TIMEOUT", 600)
    xp(f"notify set {chat.url}")
    chat.is_awake.clear()
    ledger.request_buy("ana", "beam", by="Sam")
    served = Campaign(location, backups_folder())
    eventually(lambda: chat.posts)
    ledger.award(1, "ana")
    (stopping := Thread(target=served.close)).start()
    eventually(lambda: ledger.receipt() in [e.receipt for e in backups_in(backups_folder())])
    chat.is_awake.set()
    stopping.join()


def test_the_commands_never_show_the_address(chat, credentials, xp):
    for url in ("http://chat.test/s3cret", "ftp://127.0.0.1/s3cret", "https://s3cret@127.0.0.1/"):
        for flag in ("", "--json"):
            reply = xp(f"notify set {url} {flag}")
            assert (reply.status, "s3cret" in reply.out + reply.err) == (1, False)
    assert xp("notify test").status == 1
    xp(f"notify set {chat.url}")
    chat.replies.append((500, {}, b"reply-text"))
    assert xp("notify test").err.endswith("refused the message, with status 500.\n")
    assert (xp("notify test").status, len(chat.posts)) == (0, 2)
    xp("notify off")
    assert NoticeSetup(credentials).webhook() is None
