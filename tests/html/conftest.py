import shutil

import pytest

from tests.html.campaigns import expedition

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture
def played(ledger):
    expedition(ledger)
    return ledger


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        running = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield running
        running.close()


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a page from a file, on a phone. No page may ask for anything else, or raise."""
    tabs, requests, errors = [], [], []
    path = tmp_path / "page.html"

    def open_(html, **settings):
        path.write_text(html, encoding="utf-8")
        tab = browser.new_page(viewport={"width": 320, "height": 740}, **settings)
        tabs.append(tab)
        tab.on("request", lambda request: requests.append(request.url))
        tab.on("pageerror", errors.append)
        # A request that the page's own policy blocks is reported only here.
        tab.on("console", lambda message: errors.append(message.text))
        tab.goto(path.as_uri())
        return tab

    yield open_
    for tab in tabs:
        tab.close()
    assert (set(requests), errors) == ({path.as_uri()}, [])
