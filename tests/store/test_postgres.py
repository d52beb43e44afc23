"""A campaign on a server: its URL, its password, and a connection that fails."""

import socket
import threading
import traceback
from contextlib import contextmanager
from pathlib import Path
from select import select

import psycopg
import pytest

from tests.support.postgres import PASSWORD
from tests.support.table import WallClock, run, soldier
from tests.support.tampering import sql
from xpledger import Ledger, StoreError


@pytest.fixture
def location(server):
    return server.url()


@pytest.fixture
def closed():
    """An address that is ours, and on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


def test_each_schema_is_a_campaign_of_its_own(server, ledger):
    with Ledger.init(server.url(), "Other") as other:
        soldier(other, "Bo")
        soldier(ledger, "Ana")
        assert (ledger.character_names(), other.character_names()) == (["Ana"], ["Bo"])


def test_reading_and_a_dry_run_create_no_schema(location, xp):
    assert xp("status --json").json["error"]["code"] == "no-campaign"
    assert xp("init Test --dry-run").status == 0
    assert sql(location, "SELECT current_schema()") == [(None,)]


def test_a_schema_that_holds_other_tables_is_never_taken(location, xp):
    sql(location, f"CREATE SCHEMA {location.partition('=')[2]} CREATE TABLE recipes (name text)")
    assert xp("init Test --json").json["error"]["code"] == "exists"


@pytest.mark.parametrize("schema", ["", "Caps", 'a"b', "a;b", "1st", "x" * 64])
def test_a_schema_must_have_a_plain_name(closed, xp, schema):
    reply = xp(["init", "Test", "--json", "-c", f"postgresql://{closed}/club?schema={schema}"])
    assert reply.json["error"]["code"] == "bad-url"


def test_an_unreachable_server_is_named_and_nothing_is_recorded(closed, xp):
    error = xp(f"award 1 Ana --json -c postgresql://{closed}/club").json["error"]
    assert error == {
        "code": "unreachable",
        "message": f"Cannot connect to PostgreSQL at {closed}: Connection refused. "
        "Nothing was recorded.",
    }


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ref:hush4hush@{}/club",
        "postgresql://ref@{}/club?password=hush4hush",
        "postgresql://ref:hush%40hush@{}/club?nonsense=1",
        "postgresql://ref:hush@hush@{}/club",
        "postgresql://ref:hush/hush@{}/club",
        "postgresql://ref:hush?hush@{}/club",
        "postgresql://ref:hush%zzhush@{}/club",
        "postgresql://ref:hush%ffhush@{}/club",
        "postgresql://ref:hush hush@{}/club",
        "postgresql+psycopg://ref:hush4hush@{}/club",
        "postgresql:/ref:hush4hush@{}/club",
        " POSTGRES://ref:hush4hush@{}/club",
    ],
)
def test_no_error_of_the_library_shows_a_password(closed, url):
    for attempt in (Ledger.open, lambda at: Ledger.init(at, "Test")):
        with pytest.raises(StoreError) as failed:
            attempt(url.format(closed))
        assert failed.value.code in ("unreachable", "bad-url")
        assert "hush" not in "".join(traceback.format_exception(failed.value))


@pytest.mark.parametrize(
    "line",
    [
        "init URL",
        "URL status",
        "status --campain URL",
        "status --campain=URL",
        "status -cURL extra",
        "verify --receipt=URL",
        "award --session=URL 1 Ana",
        "status -c postgrse://ref:hush4hush@CLOSED/club",
        "status -c 'dbname=club password = hush4hush'",
    ],
)
@pytest.mark.parametrize("json", ["", " --json"])
def test_no_slip_in_a_command_line_shows_or_stores_a_password(closed, line, json):
    line = line.replace("URL", "postgresql://ref:hush4hush@CLOSED/club").replace("CLOSED", closed)
    reply = run(line + json)
    assert reply.status
    assert "hush" not in reply.out + reply.err
    assert list(Path().iterdir()) == []


def test_a_wrong_password_is_refused_and_not_shown(location, xp):
    reply = xp(["status", "-c", location.replace(PASSWORD, "hush4hush")])
    assert "password authentication failed" in " ".join(reply.err.split())
    assert "hush" not in reply.err


def test_a_command_offered_for_pasting_leaves_the_password_out(location, ledger, xp):
    soldier(ledger)
    (way,) = xp(["spend", 5, "Ana", "-c", location, "--json"]).json["ways"]
    assert location.replace(f":{PASSWORD}", "") in way


def test_the_grants_in_the_manual_let_a_referee_record_but_not_erase(location, ledger):
    schema = location.partition("=")[2]
    manual = (Path(__file__).parents[2] / "docs/postgresql.md").read_text("utf-8")
    grants = manual.partition("```sql")[2].partition("```")[0]
    sql(location, f"CREATE ROLE {schema} LOGIN PASSWORD '{PASSWORD}'")
    sql(location, grants.replace("volturnus", schema).replace("second_referee", schema))
    theirs = location.replace("referee:", f"{schema}:")
    with Ledger.open(theirs) as second:
        soldier(second, xp=9, credits=100)
        second.character_rename("Ana", "Anna", private_note="An alias")
        second.train_start("Anna", "beam", method="hypno")
        second.undo()
        with pytest.raises(StoreError, match="PostgreSQL refused"):
            second.rebuild()
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        sql(theirs, "DELETE FROM stored_events")
    assert ledger.sheet("Anna").xp.available == 9


def test_a_server_that_stops_in_mid_command_records_nothing(server, location, ledger):
    soldier(ledger, xp=3)

    def stop_the_server():
        server.stop()
        return WallClock()()

    try:
        reply = run(["award", 5, "Ana", "--json", "-c", location], now=stop_the_server)
    finally:
        server.start()
    assert reply.json["error"]["code"] == "unreachable"
    assert "Nothing was recorded" in reply.json["error"]["message"]
    # A program that kept the campaign open carries on, now that the server is back.
    ledger.award(1, "Ana")
    assert ledger.sheet("Ana").xp.earned == 4


@contextmanager
def relay_that_fails_at_commit(server, delivered):
    """Gives a port that leads to the server, until a writer's COMMIT has or has not reached it."""

    def relay():
        client, _ = listener.accept()
        with client, socket.create_connection(("127.0.0.1", server.port)) as upstream:
            writing = False
            while data := (source := select([client, upstream], [], [])[0][0]).recv(65536):
                writing |= b"pg_advisory_xact_lock" in data
                if writing and b"COMMIT\0" in data and (source is upstream) == delivered:
                    return
                (upstream if source is client else client).sendall(data)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=relay, daemon=True).start()
        yield listener.getsockname()[1]


@pytest.mark.parametrize("delivered", [True, False])
def test_a_lost_commit_says_how_to_find_out_and_is_never_sent_twice(
    server, location, ledger, xp, delivered
):
    soldier(ledger, xp=3)
    with relay_that_fails_at_commit(server, delivered) as port:
        through = location.replace(f":{server.port}/", f":{port}/") + "&sslmode=disable"
        error = xp(["award", 5, "Ana", "--json", "-c", through]).json["error"]
    assert error["code"] == "unconfirmed"
    assert "xpledger log --all" in error["message"]
    assert ledger.sheet("Ana").xp.earned == (8 if delivered else 3)
