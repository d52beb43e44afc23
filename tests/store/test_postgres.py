"""A campaign on a server: its roles, its settings, and a connection that fails."""

import os
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from pathlib import Path
from select import select

import psycopg
import pytest

from tests.support import postgres
from tests.support.old_campaigns import OldCampaign
from tests.support.postgres import PASSWORD
from tests.support.table import WallClock, run, soldier
from tests.support.tampering import sql
from xpledger import Ledger, StoreError
from xpledger.store import parallel
from xpledger.store.backends import postgres_connection
from xpledger.store.store import Store


@pytest.fixture
def location(server):
    return server.url()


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


@pytest.mark.parametrize("schema", ["group", "user", "order"])
def test_a_schema_may_be_named_by_a_reserved_word(server, xp, schema):
    lines = ["init Test", "session start", "rebuild", "backup b.xpl", "recover b.xpl"]
    for line in (*lines, "session start", "verify"):
        assert xp(f"{line} -c {server.address}?schema={schema}").status == 0


def test_a_wrong_password_is_refused_and_not_shown(location, xp):
    reply = xp(["status", "-c", location.replace(PASSWORD, "hush4hush")])
    assert "password authentication failed" in " ".join(reply.err.split())
    assert "hush" not in reply.err


def test_a_command_offered_for_pasting_leaves_the_password_out(location, ledger, xp):
    soldier(ledger)
    (way,) = xp(["spend", 5, "Ana", "-c", location, "--json"]).json["ways"]
    assert location.replace(f":{PASSWORD}", "") in way


def second_referee(location, manual=lambda grants: grants):
    """The URL of a new role that has the grants in the manual."""
    schema = location.partition("=")[2]
    page = (Path(__file__).parents[2] / "docs/hosting.md").read_text("utf-8")
    grants = manual(page.partition("```sql")[2].partition("```")[0])
    sql(location, f"CREATE ROLE \"Mx {schema}\" LOGIN PASSWORD '{PASSWORD}'")
    sql(location, grants.replace("volturnus", schema).replace("second_referee", f'"Mx {schema}"'))
    return location.replace("referee:", f"Mx%20{schema}:")


def assert_records_but_cannot_erase(theirs):
    with Ledger.open(theirs) as second:
        soldier(second, "Cy", xp=9, credits=100, key="once")
        second.character_rename("Cy", "Cyd", private_note="An alias")
        second.train_start("Cyd", "beam", method="hypno")
        second.undo()
        assert second.verify().problems == []
    for table in ("stored_events", "private_notes", "replies"):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            sql(theirs, f"DELETE FROM {table}")


@pytest.mark.parametrize("then", ["status", "rebuild", "recover march.xpl"])
def test_the_grants_in_the_manual_let_a_referee_record_but_not_erase(location, ledger, xp, then):
    theirs = second_referee(location)
    ledger.backup("march.xpl")
    assert xp(then).status == 0
    assert_records_but_cannot_erase(theirs)


def test_a_cache_that_was_dropped_comes_back_with_grants(location, ledger):
    theirs = second_referee(location)
    sql(location, "DROP TABLE entries, facts, stored_snapshots")
    ledger.rebuild()
    assert_records_but_cannot_erase(theirs)


@pytest.mark.parametrize("line", ["rebuild", "recover march.xpl"])
def test_only_the_owner_makes_tables(location, ledger, xp, line):
    ledger.backup("march.xpl")
    error = xp(f"{line} --json -c {second_referee(location)}").json["error"]
    assert (error["code"], "The owner is the role referee" in error["message"]) == ("refused", True)


@pytest.mark.parametrize(("name", "facts"), [("1/first", ".due"), ("2/alpha-dawn", ".facts")])
def test_the_owner_s_upgrade_keeps_the_other_referees_in(location, xp, name, facts):
    OldCampaign(name).lay_out(location)

    def as_they_were_then(grants):
        return grants.replace(".facts", facts).partition("GRANT UPDATE, DELETE")[0]

    theirs = second_referee(location, as_they_were_then)
    assert xp(["status", "-c", theirs]).status == 0
    error = xp(["session", "start", "--json", "-c", theirs]).json["error"]
    assert (error["code"], error["suggestions"][0]["operation"]) == ("needs-upgrade", "rebuild")
    assert xp("rules adopt alpha-dawn").status == 0
    assert_records_but_cannot_erase(theirs)


@pytest.fixture(scope="module")
def danish(server):
    with psycopg.connect(server.address, autocommit=True) as connection:
        connection.execute(
            "CREATE DATABASE dansk TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'da-DK'"
        )
    return lambda: server.url().replace("/postgres?", "/dansk?")


@pytest.mark.parametrize("format", [1, 2])
def test_streams_are_in_byte_order_under_any_collation(danish, monkeypatch, format):
    url = danish()
    assert sql(url, "SELECT 'aa' > 'b'") == [(True,)]
    ids = (start.ljust(16, "0") for start in ("1", "aa", "b", "f"))
    monkeypatch.setattr("xpledger.commands.setup.new_id", ids.__next__)
    with Ledger.init(url, "Test") as ledger:
        for name in ("Aage", "Bo", "Cy"):
            soldier(ledger, name)
        ledger.item_add("Aage", "Rope")
        for _ in range(20):  # So that a page of the index ends in the middle of an entry.
            ledger.item_give("Aage", "Rope", "Bo")
            ledger.item_give("Bo", "Rope", "Aage")
        if format == 1:
            sql(url, "UPDATE campaign SET format = 1; DROP TABLE facts, replies")
        monkeypatch.setattr(parallel, "WORTH_SHARING", 0)
        assert ledger.verify().problems == []
        for kind in ("csv", "ledger", "jsonl"):
            ledger.export(kind, f"out.{kind}")
        with Ledger.init_from("copy.xpl", "out.jsonl") as copy:
            assert copy.notification_log.select(1, 999) == ledger.notification_log.select(1, 999)


@pytest.mark.parametrize("mode", ["session", "transaction"])
def test_a_pooler_works_in_either_mode(server, mode):
    if not postgres.pooler():
        pytest.skip("pgbouncer is not installed")
    with server.pooled(mode) as port:
        urls = [server.url().replace(f":{server.port}/", f":{port}/") for _ in range(2)]
        with Ledger.init(urls[0], "One") as one, Ledger.init(urls[1], "Two") as two:
            soldier(one, "Ana")
            soldier(two, "Bo")
            for _ in range(8):
                one.award(1, "Ana")
                two.award(2, "Bo")
            one.rebuild()
            assert (one.sheet("Ana").xp.earned, two.sheet("Bo").xp.earned) == (8, 16)
            assert one.verify().problems == two.verify().problems == []


@pytest.mark.parametrize(("given", "seconds"), [("", "5"), ("17", "17")])
def test_pgconnect_timeout_is_obeyed(location, played, monkeypatch, given, seconds):
    monkeypatch.setenv("PGCONNECT_TIMEOUT", given)
    with Ledger.open(location) as ledger:
        settings = {each.keyword: each.val for each in ledger._store.db._connection.pgconn.info}
    assert settings[b"connect_timeout"].decode() == seconds


def test_a_frozen_server_is_given_up_and_used_again_when_it_thaws(location, played, monkeypatch):
    monkeypatch.setattr(postgres_connection, "SILENCE", 1)

    def freeze():
        os.kill(backend, signal.SIGSTOP)
        return WallClock()()

    with Ledger.open(location, now=freeze) as ledger:
        backend = ledger._store.db._connection.info.backend_pid
        try:
            with pytest.raises(StoreError, match="stopped answering: it has said nothing"):
                ledger.award(1, "Ana")
        finally:
            os.kill(backend, signal.SIGCONT)
        assert ledger.receipt() == played[11]


def test_a_long_wait_for_a_turn_is_not_taken_for_a_frozen_server(location, ledger, monkeypatch):
    monkeypatch.setattr(postgres_connection, "SILENCE", 1)
    with closing(Store.open(location)) as other, ThreadPoolExecutor() as threads:
        with other.db.atomic(write=True):
            waiting = threads.submit(ledger.session_start)
            assert not wait([waiting], 1.5).done
        assert waiting.result().count == 1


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
    assert error["suggestions"][0]["command"].startswith("xpledger log --all")
    assert ledger.sheet("Ana").xp.earned == (8 if delivered else 3)
