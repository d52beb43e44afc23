import pytest

from tests.html.campaigns import expedition
from tests.support.chromium import browser

__all__ = ["browser"]


@pytest.fixture
def played(ledger):
    expedition(ledger)
    return ledger


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a page from a file, on a phone. No page may ask for anything else, or raise."""
    requests, errors = [], []
    path = tmp_path / "page.html"

    def open_(html, **settings):
        path.write_text(html, encoding="utf-8")
        tab = browser.new_page(viewport={"width": 320, "height": 740}, **settings)
        tab.on("request", lambda request: requests.append(request.url))
        tab.on("pageerror", errors.append)
        # A request that the page's own policy blocks is reported only here.
        tab.on("console", lambda message: errors.append(message.text))
        tab.goto(path.as_uri())
        return tab

    yield open_
    browser.close()
    assert (set(requests), errors) == ({path.as_uri()}, [])
