"""The application, started with no arguments. Its window, if it has one, closes as it ends."""

import html
import sys
import tempfile
import traceback
import webbrowser
from contextlib import suppress
from pathlib import Path

_PAGE = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark">
<title>xpledger could not run</title>
<body style="max-width: 42rem; margin: 3rem auto; padding: 0 1rem; font-family: sans-serif">
<h1>xpledger could not run</h1>
<p style="white-space: pre-wrap">{}</p>
<p>All that was recorded is still in your campaigns.</p>
"""


def double_click() -> None:
    try:
        import click

        from xpledger_cli.main import prepared_app

        app = prepared_app()
        from xpledger_cli.commands.serving import desktop

        click.Context(desktop).invoke(desktop, app)
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    except Exception as error:
        _report(_told(error))
        raise SystemExit(1) from None


def _told(error: Exception) -> str:
    with suppress(ImportError):  # The failure can be that a part of the folder is missing.
        from xpledger import XpledgerError

        if isinstance(error, XpledgerError):
            return str(error)
    if isinstance(error, OSError) and error.filename:
        return f"Cannot use {error.filename}: {error.strerror}."
    return (
        f"For a bug report, this is what happened.\n\n{''.join(traceback.format_exception(error))}"
    )


def _report(problem: str) -> None:
    """In a browser, since there may be no window. A window stays until it has been read."""
    with suppress(OSError):
        print(f"xpledger could not run. {problem}", file=sys.stderr)
    with suppress(OSError):
        page = Path(tempfile.mkdtemp(prefix="xpledger-"), "failure.html")
        page.write_text(_PAGE.format(html.escape(problem)), "utf-8", errors="replace")
        webbrowser.open(page.as_uri())
    if sys.stdin and sys.stdin.isatty():
        with suppress(EOFError, KeyboardInterrupt):
            input("Press Enter to close this window.")
