"""Whatever slip is made in a server's address, its password is neither shown nor stored."""

import os
import socket
import traceback

import pytest

from tests.support.table import run
from xpledger import Ledger, StoreError, is_url, without_password

SLIPS = [
    "postgresql://ref:hush4hush@{}/club",
    "postgresql://ref@{}/club?password=hush4hush",
    "postgresql://ref@{}/club?pass%77ord=hush4hush",
    "postgresql://ref@{}/club?schema=a&pasword=hush4hush",
    "postgresql://ref@{}/club&password=hush4hush",
    "postgresql://ref:hush%40hush@{}/club?nonsense=1",
    "postgresql://ref:hush@hush@{}/club",
    "postgresql://ref:hush/hush@{}/club",
    "postgresql://ref:hush?hush@{}/club",
    "postgresql://ref:hush%zzhush@{}/club",
    "postgresql://ref:hush%ffhush@{}/club",
    "postgresql://ref:hush hush@{}/club",
    "postgresql+psycopg://ref:hush4hush@{}/club",
    "postgresql:/ref:hush4hush@{}/club",
    "postgresql//ref:hush4hush@{}/club",
    "postgresql:ref:hush4hush@{}/club",
    "postgresql:\\\\ref:hush4hush@{}/club",
    "postgrse://ref:hush4hush@{}/club",
    " POSTGRES://ref:hush4hush@{}/club",
    "ref:hush4hush@{}/club",
    "g:hush4hush@{}",
    "//ref:hush4hush@{}/club",
    "{}/club?password=hush4hush",
    "host={} dbname=club password=hush4hush",
    "dbname=club password = 'hush hush'",
    "password=hush4hush host={}",
]


@pytest.fixture
def closed():
    """An address that is ours, and on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


@pytest.mark.parametrize("slip", SLIPS)
def test_no_error_of_the_library_shows_a_password(closed, slip):
    for attempt in (Ledger.open, lambda at: Ledger.init(at, "Test")):
        with pytest.raises(StoreError) as failed:
            attempt(slip.format(closed))
        assert failed.value.code in ("unreachable", "bad-url")
        assert "hush" not in "".join(traceback.format_exception(failed.value))


@pytest.mark.parametrize("slip", SLIPS)
def test_no_command_line_shows_or_stores_a_password(closed, slip):
    for line in (
        "init Test -c URL",
        "init URL",
        "URL status",
        "award -c URL",
        "status --campain URL",
        "status --campain=URL",
        "status -cURL extra",
        "award --session=URL 1 Ana",
        "recover URL",
        "init --dry-run URL",
    ):
        for form in ([], ["--json"]):
            reply = run([word.replace("URL", slip.format(closed)) for word in line.split()] + form)
            assert reply.status, line
            assert "hush" not in reply.out + reply.err, line
            assert os.listdir() == []


@pytest.mark.parametrize(
    "path",
    ["C:\\Users\\me@club\\a.xpl", "c:/me@club.xpl", "me@club.xpl", "./a:b@c", "postgres/a.xpl"],
)
def test_a_file_s_name_is_not_taken_for_an_address(path):
    assert not is_url(path)


@pytest.mark.parametrize("note", ["The password = mellon", "Maps: https://example.org/a?b=1"])
def test_a_note_is_not_taken_for_an_address(ledger, xp, note):
    assert without_password(note) == note
    assert xp(["session", "start", "-m", note.removeprefix("Maps: ")]).status == 0


def test_an_unreachable_server_is_named_and_nothing_is_recorded(closed, xp):
    error = xp(f"award 1 Ana --json -c postgresql://{closed}/club").json["error"]
    assert error["code"] == "unreachable"
    assert error["message"].startswith(f"Cannot connect to PostgreSQL at {closed}: Connection ref")
    assert error["message"].endswith("Nothing was recorded.")


@pytest.mark.parametrize("schema", ["", "Caps", 'a"b', "a;b", "1st", "pg_club", "x" * 64])
def test_a_schema_must_have_a_plain_name(closed, xp, schema):
    reply = xp(["init", "Test", "--json", "-c", f"postgresql://{closed}/club?schema={schema}"])
    assert reply.json["error"]["code"] == "bad-url"
