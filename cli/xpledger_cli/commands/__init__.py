"""The commands, a module for each task. Each is imported only when one of its own runs."""

import importlib

import click

#: For each heading of the help, its modules and the commands that each defines.
_TASKS = {
    "In a browser": {"serving": "app serve", "access": "access notify"},
    "Setting up": {"demo": "demo", "setup": "init character session", "rules": "rules"},
    "Recording": {
        "recording": "award buy basket raise spend grant lower refund deduct discount exchange "
        "give credits"
    },
    "Game time": {"downtime": "advance train item breakdown repair"},
    "Players and tables": {"club": "request table"},
    "A living world": {"worlds": "game account caps"},
    "Reading": {"reading": "status sheet quote chance log show replay statement audit"},
    "Correcting": {"correcting": "undo redo void restore amend allow"},
    "Settling disputes": {"disputes": "compare changes dispute"},
    "Trust and exchange": {
        "trust": "receipt verify rebuild backup recover",
        "importing": "import",
        "exporting": "export report",
    },
}
TASKS = {heading: " ".join(task.values()).split() for heading, task in _TASKS.items()}
MODULES = {
    name: module for task in _TASKS.values() for module in task for name in task[module].split()
}
#: The commands and groups of the modules that have been imported, by their whole names.
DEFINED: dict[str, click.Command] = {}


def command_named(name: str) -> click.Command | None:
    if name not in MODULES:
        return None
    importlib.import_module(f"{__name__}.{MODULES[name]}")
    return DEFINED[name]
