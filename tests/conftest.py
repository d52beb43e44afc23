import random
import sys
import time
from contextlib import ExitStack
from functools import partial

import pytest
from hypothesis import HealthCheck, settings

from tests.support import postgres, table
from xpledger import Ledger

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")

if sys.platform == "win32":
    time.tzset = lambda: None  # Windows reads TZ only as a program starts.
    # These drive Unix terminals, shells and limits, or a server.
    collect_ignore = [
        "cli/render/test_plain_output.py",
        "cli/test_completion.py",
        "cli/test_interruptions.py",
        "cli/test_terminal.py",
        "store/test_postgres.py",
    ]


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Count a skipped test as failed.")


def pytest_configure(config):
    config.addinivalue_line("markers", "posix: needs links, pipes, signals or permission bits")


def pytest_runtest_setup(item):
    if sys.platform == "win32" and item.get_closest_marker("posix"):
        pytest.skip("not for Windows")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    try:
        return (yield)
    except ImportError as error:
        if "DLL load failed" in str(error):
            pytest.skip(f"Wine 8 lacks a part of Windows that {error.name} needs")
        raise


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped under --no-skips: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def surroundings(tmp_path, monkeypatch):
    """Each test starts in an empty folder, as "referee", in UTC."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("XPLEDGER_CAMPAIGN", raising=False)
    monkeypatch.setenv("XPLEDGER_USER", "referee")
    monkeypatch.setenv("TZ", "UTC")
    time.tzset()
    return {"now": table.WallClock(), "dice": partial(random.Random(1).randint, 1)}


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """Logins and backups go to the test's own folders, on every system."""
    for name in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA", "HOME"):
        monkeypatch.setenv(name, str(tmp_path / "data"))
    for name in ("XDG_DOCUMENTS_DIR", "WIN_PD_OVERRIDE_PERSONAL"):
        monkeypatch.setenv(name, str(tmp_path / "documents"))
    return tmp_path / "data"


@pytest.fixture(scope="session")
def server():
    if not postgres.binaries():
        pytest.skip("PostgreSQL's initdb and pg_ctl are not installed")
    with postgres.Server() as running:
        yield running


@pytest.fixture
def location(tmp_path):
    """Where the test's campaign goes. `both_stores` makes it each store in turn."""
    return str(tmp_path / "campaign.xpl")


@pytest.fixture
def new_ledger(location, surroundings):
    """Makes the test's campaign. Whatever the test then does, it must still verify."""
    with ExitStack() as stack:

        def make(**options):
            ledger = stack.enter_context(Ledger.init(location, "Test", **surroundings | options))
            made.append(ledger)
            return ledger

        made = []
        yield make
        for ledger in made:
            assert ledger.verify().problems == []


@pytest.fixture
def ledger(new_ledger):
    return new_ledger()


@pytest.fixture
def xp(location, surroundings, monkeypatch):
    """Runs a command line on the test's campaign, in this process."""
    monkeypatch.setenv("XPLEDGER_CAMPAIGN", location)
    return partial(table.run, **surroundings)
