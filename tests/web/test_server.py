"""The server itself, over real sockets of 127.0.0.1 and ::1."""

import http.client
import json
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support.postgres import PASSWORD
from tests.web.visitors import Visitor
from xpledger import InputError, Ledger
from xpledger_web.addresses import Addresses
from xpledger_web.server import Server


def fetch(port, path="/", host="127.0.0.1", method="GET", body=None, **headers):
    with closing(http.client.HTTPConnection(host, port, timeout=20)) as connection:
        connection.request(method, path, body, {n.replace("_", "-"): v for n, v in headers.items()})
        reply = connection.getresponse()
        reply.text = reply.read().decode()
        return reply


def log_in(link, **headers):
    """Opens a link, and gives the reply to its button."""
    page = fetch(link.port, link.path, **headers)
    token = re.search(r'name="csrf_token" value="(.+?)"', page.text)[1]
    cookie = page.headers["Set-Cookie"].partition(";")[0]
    return fetch(link.port, link.path, method="POST", Cookie=cookie, X_CSRFToken=token, **headers)


@contextmanager
def served(*options):
    line = [sys.executable, "-m", "xpledger_cli", "serve", "--no-browser", "--json", *options]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            yield process, json.loads(process.stdout.readline())
        finally:
            process.kill()


def test_a_killed_server_loses_nothing_that_it_acknowledged(ids, ledger, xp):
    token = xp("access token Bot --referee --json").json["token"]
    with served("--port", "0") as (process, links):
        assert links.keys() == {"url", "login"}
        assert links["login"].startswith(links["url"])
        port, body = urlsplit(links["url"]).port, '{"xp": 1, "names": ["ana"]}'
        for _ in range(10):
            reply = fetch(
                port, "/api/award", method="POST", body=body, Authorization=f"Bearer {token}"
            )
            assert reply.status == 200
        process.kill()
        assert token.encode() not in b"".join(process.communicate())
    assert ledger.sheet("ana").xp.available == 30


@pytest.mark.posix
def test_it_stops_cleanly_when_it_is_told_to(ids, xp):
    with served("--port", "0") as (process, links):
        assert fetch(urlsplit(links["url"]).port).status == 401
        process.terminate()
        assert (process.wait(), process.stderr.read()) == (0, b"")


def test_a_port_in_use_is_explained(site, xp):
    reply = xp(f"serve --no-browser --port {site.addresses.port}")
    assert reply.status == 1
    assert f"Port {site.addresses.port} is in use" in reply.err
    assert "xpledger serve --port 0" in reply.err


def test_no_other_command_imports_the_web_app(ids, xp):
    script = """if True:
        import sys
        from xpledger_cli.main import main
        assert main(["--help"]) == main(["status"]) == 0
        print({"xpledger_web", "flask", "waitress", "segno", "platformdirs"} & {*sys.modules})
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert done.stdout.split()[-1] == b"set()"


def test_every_reply_has_the_protective_headers_and_the_cookie_its_flags(site):
    reply = fetch(site.addresses.port, urlsplit(site.login).path)
    assert reply.headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert reply.headers["Referrer-Policy"] == "same-origin"
    assert reply.headers["Cache-Control"] == "no-store"
    name, *flags = reply.headers["Set-Cookie"].split("; ")
    assert name.startswith(f"xpledger-{site.campaign.credentials.key[:12]}=")
    assert {"HttpOnly", "SameSite=Lax", "Secure"} & {*flags} == {"HttpOnly", "SameSite=Lax"}


def test_it_answers_only_under_its_own_names(site):
    port = site.addresses.port
    for host in ("localhost", f"127.0.0.1:{port}", f"[::1]:{port}"):
        assert fetch(port, Host=host).status == 401
    for host in ("elsewhere.test", "localhost.elsewhere.test", "[", ""):
        assert fetch(port, Host=host, X_Forwarded_Host="localhost").status == 400


def test_a_proxy_is_believed_only_with_a_public_address(ids, serve):
    def guesses(site):
        bearer, port = "Bearer guess", site.addresses.port
        senders = (f"127.0.1.{n}" for n in range(12))
        return {
            fetch(port, "/api/status", Authorization=bearer, X_Forwarded_For=each).status
            for each in senders
        }

    assert guesses(serve()) == {401, 429}
    site = serve(public_url="https://table.test")
    assert guesses(site) == {401}
    assert site.login.startswith("https://table.test/launch/")
    reply = fetch(site.addresses.port, urlsplit(site.login).path, Host="table.test")
    assert "; Secure" in reply.headers["Set-Cookie"]
    bearer = f"Bearer {site.campaign.credentials.token('Bot', 'referee')}"
    reply = fetch(site.addresses.port, "/api//status", Host="table.test", Authorization=bearer)
    assert (reply.status, reply.headers["Location"]) == (404, None)


@pytest.mark.parametrize(
    "url", ["table.test", "ftp://table.test", "https://table.test/xp", "http://["]
)
def test_a_public_address_is_a_whole_site(url):
    with pytest.raises(InputError, match="A public address"):
        Addresses(public_url=url)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, loopback has only one address")
def test_the_switch_opens_the_port_and_closes_it_again(site, referee, monkeypatch):
    monkeypatch.setattr("xpledger_web.addresses.local_address", lambda: "127.0.0.2")
    monkeypatch.setattr("xpledger_web.server.local_address", lambda: "127.0.0.2")
    port, others = site.addresses.port, ["127.0.0.2"]
    with pytest.raises(ConnectionRefusedError):
        fetch(port, host=others[0])
    assert "can overhear" in referee.post("/campaign/people/share", on="true").text
    assert {fetch(port, host=each).status for each in ("127.0.0.1", *others)} == {401}
    assert fetch(port, Host="elsewhere.test").status == 400
    if has_ipv6_loopback():
        with pytest.raises(ConnectionRefusedError):
            fetch(port, host="::1")
    referee.post("/campaign/people/share", on="false")
    with pytest.raises(ConnectionRefusedError):
        fetch(port, host=others[0])
    assert fetch(port).status == 401


def has_ipv6_loopback():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


def test_a_public_address_with_accents_is_as_browsers_send_it(ids, serve):
    site = serve(public_url="https://Würfel-Straße.test")
    assert site.addresses.url == "https://xn--wrfel-strae-46a18a.test/"
    assert fetch(site.addresses.port, Host="xn--wrfel-strae-46a18a.test").status == 401


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, loopback has only one address")
@pytest.mark.parametrize(("proxy", "statuses"), [("127.0.0.1", {401}), ("127.0.0.9", {401, 429})])
def test_it_listens_where_it_is_told_and_believes_only_that_proxy(ids, serve, proxy, statuses):
    port = serve(host="127.0.0.2", proxy=proxy, public_url="https://table.test").addresses.port
    with pytest.raises(ConnectionRefusedError):
        fetch(port)
    assert fetch(port, "/health", "127.0.0.2").text == "ok\n"
    guess = partial(fetch, port, "/api/status", "127.0.0.2", Authorization="Bearer guess")
    assert {guess(X_Forwarded_For=f"127.0.1.{n}").status for n in range(12)} == statuses


def test_downloads_outlast_the_clearing_of_temporary_files(referee, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temporary"))
    for operation in ("backup", "report_all", "backup"):
        shutil.rmtree("temporary", ignore_errors=True)
        Path("temporary").mkdir()
        assert referee.post(f"/download/{operation}").status == 200


def test_deeply_nested_settings_are_refused(referee):
    deep = "[" * 900 + "]" * 900
    headers = {"Authorization": f"Bearer {referee.token}"}
    body = f'{{"settings": {{"description": {deep}}}}}'
    assert referee.client.post("/api/rules_adopt", data=body, headers=headers).status_code == 400
    assert referee.do("rules_adopt", settings=f"awards.week_cap={deep}").status == 400


@pytest.mark.skipif(sys.platform != "linux", reason="it sets a limit on another process")
def test_an_upload_to_a_full_disk_gets_a_message(ids, xp):
    import resource

    bearer = f"Bearer {xp('access token Bot --referee --json').json['token']}"
    with served("--port", "0", "--no-backups") as (process, links):
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (10**6, 10**6))
        port, body = urlsplit(links["url"]).port, b"x" * 5 * 10**6
        reply = fetch(port, "/api/import_", method="POST", body=body, Authorization=bearer)
        assert (reply.status, "disk is full" in reply.text) == (507, True)
        assert fetch(port, "/api/receipt", Authorization=bearer).status == 200


def test_idle_connections_do_not_freeze_it(site):
    with ExitStack() as stack:
        for _ in range(150):
            stack.enter_context(socket.create_connection(("127.0.0.1", site.addresses.port)))
        assert fetch(site.addresses.port).status == 401


def test_a_lost_database_is_explained_and_found_again(server):
    url = server.url()
    Ledger.create(url, "Test")
    with Server(url, Addresses(0), print) as site:
        referee = Visitor.launching(site)
        server.stop()
        try:
            pages = [referee.get("/"), referee.read("status")]
        finally:
            server.start()
        for page in pages:
            assert (page.status, PASSWORD in page.html) == (503, False)
            assert "cannot be reached" in page.html
        assert referee.get("/").status == 200


def test_only_the_launch_link_starts_a_campaign(serve, location):
    site = serve()
    stranger = Visitor(site)
    assert {stranger.get("/").status, stranger.post("/start", name="Mine").status} == {401}
    referee = Visitor.launching(site)
    assert stranger.get(site.login).status == 401
    assert referee.post("/start", name="Mine", rules="../house.toml").status == 400
    assert not Path(location).exists()
    assert "Who is playing?" in referee.post("/start", name="Mine", rules="vampire-5").text
    with Ledger.open(location) as ledger:
        assert (ledger.status().campaign, ledger.status().rules) == ("Mine", "vampire-5")


def test_the_demo_leaves_the_campaigns_place_free(serve, location):
    site = serve()
    referee = Visitor.launching(site)
    assert "The Long Road" in referee.post("/start/demo").text
    assert Visitor.invited(site, "Kim", "referee").post("/campaign/leave-demo").status == 403
    assert "Start a campaign" in referee.post("/campaign/leave-demo").text
    assert not Path(location).exists()
