"""Chromium, for the tests that need a real browser."""

import shutil

import pytest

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
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        running = playwright.chromium.launch(
            executable_path=chromium, args=[*QUIET, NAMES, "--no-proxy-server"]
        )
        yield running
        running.close()
