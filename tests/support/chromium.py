"""Chromium, for the tests that need a real browser."""

import shutil

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
NAMES = "--host-resolver-rules=MAP table.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture
def browser():
    """It reaches a server under a mapped name, as a phone would: plain HTTP, not localhost.

    Each test has its own, and closes it whole. That has a time limit, after which Playwright kills
    it, while closing one of its windows can wait for ever.
    """
    if not CHROMIUM:
        pytest.skip("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        running = playwright.chromium.launch(
            executable_path=CHROMIUM, args=[*QUIET, NAMES, "--no-proxy-server"]
        )
        yield running
        running.close()
