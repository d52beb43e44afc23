"""What the application runs: a helper, a command, or else the web app for a double click."""

import multiprocessing
import os
import sys


def main() -> None:
    multiprocessing.freeze_support()
    _restore_environment()
    if not sys.argv[1:] and "_XPLEDGER_COMPLETE" not in os.environ:
        from xpledger_cli.double_click import double_click

        double_click()
    elif not _served_as_helper():
        from xpledger_cli.start import start

        start()


def _restore_environment() -> None:
    """A browser must not load the application's libraries. A helper finds them again by itself."""
    if sys.platform == "linux":
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original


def _served_as_helper() -> bool:
    if not sys.argv[1:] or not sys.argv[1].startswith("-P"):
        return False  # Without the import, during which Ctrl-C would give a traceback.
    from xpledger.store import parallel

    if is_helper := sys.argv[1:] == parallel.HELPER_ARGUMENTS:
        parallel.serve()
    return is_helper


main()
