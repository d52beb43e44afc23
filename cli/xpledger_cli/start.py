"""The console script. Most of a short command is spent on imports, so Ctrl-C often lands there."""


def start() -> None:
    try:
        from xpledger_cli.main import run

        run()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
