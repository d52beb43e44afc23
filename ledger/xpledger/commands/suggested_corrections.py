"""Trying out the corrections that an error suggests, so that only those that work are offered.

The code that finds a fault cannot know whether a way round it is open, but a dry run can.
"""

from collections.abc import Iterator
from contextvars import ContextVar

from msgspec.structs import replace

from xpledger.commands.groups import group_with
from xpledger.errors import StoreError, XpledgerError
from xpledger.store.store import Store
from xpledger.suggestions import Suggestion
from xpledger.writing.outcome import Refusal

_CORRECTIONS = ("amend", "void", "restore", "undo", "redo", "session_start", "session_merge")
#: A trial's own error has its suggestions tried too, and one of those could lead back to it.
_ON_TRIAL: ContextVar[tuple[Suggestion, ...]] = ContextVar("on_trial", default=())


def working_suggestions(error: XpledgerError, store: Store, author: str) -> list[Suggestion]:
    """A refusal's `ways` come last, and have been tried already."""
    untried = len(error.suggestions) - (len(error.ways) if isinstance(error, Refusal) else 0)
    working = (way for each in error.suggestions[:untried] for way in _tried(each, store, author))
    return [*working, *error.suggestions[untried:]]


def _tried(suggestion: Suggestion, store: Store, author: str) -> Iterator[Suggestion]:
    """The suggestion itself if it works, or else the ways round the error that it would meet."""
    if suggestion in _ON_TRIAL.get():
        return
    error = _error_of(suggestion, store, author) if suggestion.operation in _CORRECTIONS else None
    # One with a blank cannot be tried, and a store's error says nothing about the suggestion.
    if error is None or error.code == "placeholder" or isinstance(error, StoreError):
        yield suggestion
        return
    for way in (each for each in error.suggestions if each.operation in _CORRECTIONS):
        arguments = dict(way.arguments)
        if "dry_run" not in suggestion.arguments:
            arguments.pop("dry_run", None)
        if way.operation == suggestion.operation and arguments.keys() - suggestion.arguments:
            # It is the same command with a further option, so it does both things.
            words = f"{suggestion.words}, and {way.words[0].lower()}{way.words[1:]}"
            way = replace(suggestion, words=words)
        yield replace(way, arguments=arguments)


def _error_of(suggestion: Suggestion, store: Store, author: str) -> XpledgerError | None:
    commands = group_with(suggestion.operation)(store, by=author)
    operation = getattr(commands, suggestion.operation).declared
    token = _ON_TRIAL.set((*_ON_TRIAL.get(), suggestion))
    try:
        operation.call(commands, suggestion.arguments | {"dry_run": True})
    except XpledgerError as error:
        return error
    finally:
        _ON_TRIAL.reset(token)
    return None
