"""The commands, a module for each task. Each is imported only when one of its own runs."""

import importlib

import click

#: For each heading of the help, its commands and the modules that define them.
TASKS = {
    "In a browser": {"app": "serving", "serve": "serving", "access": "access", "notify": "notify"},
    "Setting up": {
        "init": "setup",
        "demo": "demo",
        "character": "setup",
        "session": "setup",
        "rules": "rules",
    },
    "Recording": dict.fromkeys(
        (
            *("award", "buy", "basket", "raise", "spend", "grant", "lower"),
            *("refund", "deduct", "discount", "exchange", "give", "credits"),
        ),
        "recording",
    ),
    "Game time": dict.fromkeys(("advance", "train", "item", "breakdown", "repair"), "downtime"),
    "Players and tables": dict.fromkeys(("request", "table"), "club"),
    "A living world": dict.fromkeys(("game", "account", "caps"), "worlds"),
    "Reading": dict.fromkeys(
        ("status", "sheet", "quote", "chance", "log", "show", "replay", "statement", "audit"),
        "reading",
    ),
    "Correcting": dict.fromkeys(
        ("undo", "redo", "void", "restore", "amend", "allow"), "correcting"
    ),
    "Settling disputes": dict.fromkeys(("compare", "changes", "dispute"), "disputes"),
    "Trust and exchange": {
        **dict.fromkeys(("receipt", "verify", "rebuild", "backup", "recover"), "trust"),
        "import": "importing",
        "export": "exporting",
        "report": "report",
    },
}
MODULES = {name: module for task in TASKS.values() for name, module in task.items()}
#: The commands and groups of the modules that have been imported, by their whole names.
DEFINED: dict[str, click.Command] = {}


def command_named(name: str) -> click.Command | None:
    if name not in MODULES:
        return None
    importlib.import_module(f"{__name__}.{MODULES[name]}")
    return DEFINED[name]
