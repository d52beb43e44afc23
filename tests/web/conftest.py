from contextlib import ExitStack
from threading import Thread

import pytest

from tests.support.chromium import browser
from tests.web.visitors import Visitor, club
from xpledger_cli.demo.campaign import make_demo
from xpledger_web import jobs
from xpledger_web.addresses import Addresses
from xpledger_web.desktop import Desktop
from xpledger_web.server import Server

__all__ = ["browser"]


@pytest.fixture
def folder(data_folder):
    """Where the application keeps campaigns."""
    Desktop().shelf.files()
    return Desktop().shelf.folder


@pytest.fixture
def serve(location, monkeypatch):
    """Starts a server on the test's campaign or another home, on a free port of 127.0.0.1."""
    monkeypatch.setattr(jobs, "PATIENCE", 60)  # No page of progress, however busy the computer is.
    with ExitStack() as stack:

        def start(home=location, backups=None, **addresses):
            site = stack.enter_context(
                Server(home, Addresses(**{"port": 0} | addresses), make_demo, backups)
            )
            thread = Thread(target=site.run)
            thread.start()
            stack.callback(thread.join)
            stack.callback(site.stop)
            return site

        yield start


@pytest.fixture
def ids(ledger):
    """Fills the campaign, and gives its characters' ids."""
    return club(ledger)


@pytest.fixture
def site(ids, serve):
    return serve()


@pytest.fixture
def referee(site):
    return Visitor.launching(site)


@pytest.fixture
def sam(site):
    """The player of Ana."""
    return Visitor.invited(site, "Sam")
