"""Writes docs/commands.md from the commands themselves."""

import inspect

import click

from xpledger_cli.commands import TASKS
from xpledger_cli.main import xpledger
from xpledger_cli.options import EVERYWHERE

#: The options that commands share, each set with a command that has it. The page gives each once.
SHARED = {
    "Writing options": ("buy", "note private_note by dry_run ruling key expect"),
    "Consequence options": ("buy", "reprice cascade check_rolls"),
    "Backdating options": ("buy", "session before"),
    "Party options": ("award", "party table except_"),
    "Paging options": ("request list", "limit offset"),
    "Viewpoint options": ("sheet", "session day entry as_recorded as_then"),
}

_OPENING = """\
# Commands

This page is made from the commands' own help by `make docs`.

Exit codes: 0 done; 1 refused, or an audit or a verification found something; 2 wrong usage.
Names match regardless of case and accents, and the start of a name or of one of its words is enough
where it is unique. Only `import` asks questions, and only on a terminal."""


def reference():
    tasks = {task: list(_commands(names)) for task, names in TASKS.items()}
    contents = [
        [task, ", ".join(_link(name, f"`{name}`") for name, _ in commands)]
        for task, commands in tasks.items()
    ]
    parts = [_OPENING, _table(["Task", "Commands"], contents), "## Shared options"]
    parts += ["### Options of every command", _options(EVERYWHERE)]
    for title in SHARED:
        parts += [f"### {title}", _options(_shared(title))]
    first_with = {}
    for task, commands in tasks.items():
        parts.append(f"## {task}")
        for name, command in commands:
            parts += _section(name, command, first_with)
    return "\n\n".join(parts) + "\n"


def every_command():
    """Each command that can be run, with its full name."""
    return list(_commands(xpledger.list_commands(click.Context(xpledger))))


def _commands(names):
    for name in names:
        command = xpledger.get_command(click.Context(xpledger), name)
        if isinstance(command, click.Group):
            context = click.Context(command)
            found = [command.get_command(context, each) for each in command.list_commands(context)]
        else:
            found = [command]
        for each in found:
            yield each.path, each


def _shared(title):
    name, names = SHARED[title]
    ((_, command),) = (each for each in _commands(name.split()[:1]) if each[0] == name)
    return [each for each in command.params if each.name in names.split()]


def _meaning(option):
    """Commands label the note in their own ways, and it is the same option."""
    return "note" if "--note" in option.opts else (option.name, option.help)


def _section(name, command, first_with):
    """`first_with` has the first command with each table of options, for later ones to point to."""
    arguments = command.collect_usage_pieces(click.Context(command))[1:]
    options = {_meaning(p): p for p in command.params if isinstance(p, click.Option)}
    taken = [title for title in SHARED if {*map(_meaning, _shared(title))} <= {*options}]
    given_once = [*EVERYWHERE, *(options[_meaning(p)] for title in taken for p in _shared(title))]
    own = [p for p in options.values() if p.required or p not in given_once]
    yield f"### {name}"
    yield f"`{' '.join(['xpledger', name, *arguments])}`"
    yield inspect.cleandoc(command.help).replace("\b\n", "")
    if len(own) > 1 and (first := first_with.setdefault(_options(own), name)) != name:
        yield f"Takes the options that are listed for {_link(first, f'`{first}`')}."
    elif own:
        yield _options(own)
    if taken:
        yield f"Also takes: {', '.join(_link(title, title.lower()) for title in taken)}."
    yield "\n".join(["```sh", *(f"xpledger {example}" for example in command.examples), "```"])


def _options(parameters):
    records = filter(None, (each.get_help_record(click.Context(xpledger)) for each in parameters))
    return _table(["Option", "Meaning"], [[f"`{flags}`", words] for flags, words in records])


def _table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def _link(heading, text):
    return f"[{text}](#{heading.lower().replace(' ', '-')})"
