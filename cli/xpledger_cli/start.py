"""The console script. Most of a short command is spent on imports, so Ctrl-C often lands there."""

import gc


def start() -> None:
    # A command is short and makes no cycles to speak of, so collecting would only slow it.
    gc.disable()
    try:
        from xpledger_cli.main import run

        run()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
