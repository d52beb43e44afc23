"""The logins of a campaign on PostgreSQL, on a server that stays up."""

import re
from pathlib import Path

import psycopg
import pytest

from tests.support.postgres import PASSWORD, pooler
from tests.web.visitors import Visitor
from xpledger import Ledger


@pytest.fixture
def location(server):
    return server.url()


def test_they_work_through_a_pooler_that_keeps_no_setting(server, location, ids, serve):
    if not pooler():
        pytest.skip("pgbouncer is not installed")
    with server.pooled("transaction") as port:
        pooled = location.replace(f":{server.port}/", f":{port}/")
        sam = Visitor.invited(serve(pooled), "Sam")
        with psycopg.connect(pooled.partition("?")[0], prepare_threshold=None) as other:
            other.execute("RESET ALL")
            other.commit()
            other.execute("SELECT 1")  # It keeps one of the pooler's connections from us.
            assert sam.get("/").status == 200


def test_a_dropped_connection_is_made_again(server, sam):
    with psycopg.connect(server.address, autocommit=True) as admin:
        ours = "FROM pg_stat_activity WHERE application_name = 'xpledger'"
        admin.execute(f"SELECT pg_terminate_backend(pid, 5000) {ours}")
    assert sam.get("/").status == 200


def test_a_second_referee_can_serve_with_the_manuals_grants(server, location, ids, serve):
    manual = (Path(__file__).parents[2] / "docs/hosting.md").read_text("utf-8")
    schema = location.rpartition("=")[2]
    grants = re.search(r"```sql(.*?)```", manual, re.DOTALL)[1].replace("volturnus", schema)
    with psycopg.connect(server.address, autocommit=True) as admin:
        admin.execute(f"CREATE ROLE r{schema} LOGIN PASSWORD '{PASSWORD}'")
        admin.execute(grants.replace("second_referee", f"r{schema}"))
    site = serve(location.replace("//referee:", f"//r{schema}:"))
    referee, sam = Visitor.launching(site), Visitor.invited(site, "Sam")
    assert referee.write("award", xp=1, names=["ana"]).status == 200
    referee.post("/campaign/people/revoke", name="Sam")
    assert sam.get("/").status == 401


def test_logins_links_and_cookies_outlast_a_recovery(location, ledger, ids, serve, xp):
    site = serve(public_url="http://localhost:9")
    sam = Visitor.invited(site, "Sam")
    ledger.backup("march.xpl")
    Ledger.recover(location, "march.xpl")
    assert xp("access invite Kim").out.startswith("http://localhost:9/join/")
    sam.client.application = serve()
    assert sam.get("/").status == 200
