from xpledger_cli.start import start

start()
