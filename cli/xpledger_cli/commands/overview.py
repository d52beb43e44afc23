"""status."""

from xpledger_cli.making import read_command
from xpledger_cli.render.overview import show_status

read_command("status", show_status, "status")
