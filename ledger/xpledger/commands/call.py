"""One call of an operation: what its errors and suggestions need to know about its arguments."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any

import msgspec

from xpledger.commands.declaration import Operation
from xpledger.errors import InputError, XpledgerError
from xpledger.lazy import lazy
from xpledger.parameters import CHARACTERS, Parameter
from xpledger.suggestions import REWORDED, Blank, Suggestion

_BLANKS = frozenset(Blank)
#: These say how a call is sent, and not what it asks for.
_SENDING = ("key", "expect", "dry_run", "by", "private_note")
#: The sorts of thing that an error can be about, by its code, where it does not hold the value.
_ABOUT = {
    "bad-duration": ("duration",),
    "bad-rules": ("rules",),
    "bad-time": ("date",),
    "name-taken": ("new name",),
    "open-trait": ("trait", "trait or ability"),
    "unknown-entry": ("entry",),
    "unknown-name": ("trait", "ability", "trait or ability"),
    "unknown-session": ("session",),
}


class Call:
    """Its arguments are matched with their names only when that is needed."""

    def __init__(
        self, operation: Operation, positional: Iterable[Any], keywords: Mapping[str, Any]
    ) -> None:
        self.operation = operation
        self.positional: Any = list(map(_repeatable, positional))
        self.keywords: Any = {name: _repeatable(value) for name, value in keywords.items()}

    @lazy
    def arguments(self) -> dict[str, Any]:
        """Those that say something, by name."""
        given = self.operation.named(self.positional, self.keywords).items()
        default = self.operation.default
        return {name: _plain(v) for name, v in given if not _is_default(v, default(name))}

    @lazy
    def digest(self) -> str:
        from hashlib import sha256

        asked = {name: value for name, value in self.arguments.items() if name not in _SENDING}
        return sha256(msgspec.json.encode([self.operation.name, asked], order="sorted")).hexdigest()

    def perform(self) -> Any:
        return self.operation.method(*self.positional, **self.keywords)

    def refuse_blanks(self) -> None:
        for value in _leaves([*self.positional, *self.keywords.values()]):
            if isinstance(value, str) and value in _BLANKS:
                problem = f"Put your own words in the place of {value}."
                raise InputError("placeholder", problem).about(value)

    def field_of(self, error: XpledgerError) -> str | None:
        """The parameter that is at fault, if just one can be."""
        given = self.arguments.items()
        if error.value is not None:
            value = _plain(error.value)
            found = [name for name, argument in given if value in _leaves([argument])]
        elif error.code in _ABOUT:
            found = [name for name, _ in given if self._parameter(name).names in _ABOUT[error.code]]
        elif error.code == "bad-amount":
            found = [name for name, argument in given if isinstance(argument, Decimal)]
        else:
            return None
        return found[0] if len(found) == 1 else None

    def completed(self, suggestions: list[Suggestion]) -> list[Suggestion]:
        """A decision serves several methods, so a retry that this one cannot take is dropped."""
        return [
            each if each.operation else self._retry(each)
            for each in suggestions
            if each.operation or each.arguments.keys() <= {*self.operation.parameters, REWORDED}
        ]

    def _retry(self, suggestion: Suggestion) -> Suggestion:
        # A blank asks only for what the user has not said already.
        said = {n for n, v in suggestion.arguments.items() if v is Blank.REASON} & {*self.arguments}
        changed = self.arguments | {n: v for n, v in suggestion.arguments.items() if n not in said}
        old, new = changed.pop(REWORDED, (None, None))
        arguments = {
            name: _reworded(value, old, new) if self._parameter(name).names in CHARACTERS else value
            for name, value in changed.items()
            if value is not None
        }
        withheld = ("private_note",) if arguments.pop("private_note", None) else ()
        return Suggestion(suggestion.words, self.operation.name, arguments, withheld)

    def _parameter(self, name: str) -> Parameter:
        return self.operation.parameters.get(name, Parameter())


def _leaves(values: Iterable[object]) -> Iterator[object]:
    for value in values:
        if isinstance(value, dict):
            yield from _leaves([*value, *value.values()])
        elif isinstance(value, list | tuple):
            yield from _leaves(value)
        else:
            yield value


def _reworded(value: object, old: object, new: object) -> object:
    if isinstance(value, list | tuple):
        return [new if each == old else each for each in value]
    return new if value == old else value


def _repeatable(value: object) -> object:
    """A generator would be spent before a suggestion could quote it."""
    return list(value) if isinstance(value, Iterator) and not hasattr(value, "read") else value


def _is_default(value: object, default: object) -> bool:
    return (
        value is None or value in ((), [], {}) or (type(value), value) == (type(default), default)
    )


def _plain(value: object) -> Any:
    """As JSON has it. A path, a range or a date becomes the text that stands for it."""
    return msgspec.to_builtins(value, builtin_types=[Decimal], enc_hook=_as_text)


def _as_text(value: object) -> object:
    if hasattr(value, "read"):
        return Blank.FILE
    if isinstance(value, range) and value.step == 1:
        return f"{value.start}-{value.stop - 1}"
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, Collection) else str(value)
