"""sheet."""

from xpledger_cli.making import read_command
from xpledger_cli.render.sheets import show_sheet

read_command("sheet", show_sheet, "sheet zoe", "sheet zoe --session 4 --as-then")
