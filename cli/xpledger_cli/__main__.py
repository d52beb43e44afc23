from xpledger_cli.main import run

run()
