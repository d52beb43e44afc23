"""What is done around every method of `Ledger`: suggestions, and a write's one transaction."""

import inspect
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal, localcontext
from functools import wraps
from hashlib import sha256
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar, get_args, get_type_hints

import msgspec

from xpledger import limits
from xpledger.errors import InputError, XpledgerError
from xpledger.lazy import lazy
from xpledger.rules.currencies import EXACT
from xpledger.store.chain import Receipt
from xpledger.store.store import Store
from xpledger.suggestions import REWORDED, Blank, Suggestion, retry, suggest
from xpledger.writing.outcome import Outcome

if TYPE_CHECKING:
    from xpledger.commands.base import CommandBase

P = ParamSpec("P")
T = TypeVar("T")
Written = TypeVar("Written", bound=Outcome)

_encode_outcome = msgspec.json.Encoder(decimal_format="number").encode
_BLANKS = frozenset(Blank)
#: Where a call is made is the front end's own business, and an address may hold a password.
_SETTING = ("self", "cls", "campaign", "surroundings", "now", "dice", "progress")
#: These say how a call is sent, and not what it asks for.
_SENDING = ("key", "expect", "dry_run", "by", "private_note")


_CHARACTERS = ("name", "names", "character", "owner", "giver", "teacher", "mechanic")


class DryRun(Exception):
    """Rolls the transaction back, once the command has done all that a real one does."""


def operation(method: Callable[P, T]) -> Callable[P, T]:
    """Refuses blanks that were not filled in, and makes each suggestion a whole call."""

    @wraps(method)
    def run(*positional: Any, **keywords: Any) -> T:
        call = Call(method, positional, keywords)
        try:
            _refuse_blanks([*call.positional, *call.keywords.values()])
            with localcontext(EXACT):
                result = method(*call.positional, **call.keywords)
        except XpledgerError as error:
            error.suggestions = call.completed(error.suggestions)
            raise
        if isinstance(result, Outcome):
            result.suggestions = call.completed(result.suggestions)
        return result

    return run


def write(method: Callable[P, Written]) -> Callable[P, Written]:
    """An operation that holds the write lock throughout. `key` and `expect` are checked in it."""

    @wraps(method)
    def run(*positional: Any, **keywords: Any) -> Written:
        ledger: CommandBase = positional[0]
        store, key = ledger._store, keywords.get("key")
        with suppress(DryRun), store.writing():
            if key is not None:
                key = limits.name(key, "A key")
                author = ledger._author(keywords.get("by"))
                request = Call(method, positional, keywords).digest
                if first := _first_outcome(store, author, key, request):
                    returned: type[Written] = get_type_hints(method)["return"]
                    return msgspec.json.Decoder(returned, float_hook=Decimal).decode(first)
            if (expect := keywords.get("expect")) is not None:
                _check_unchanged(store, Receipt.parse(expect))
            outcome = method(*positional, **keywords)
            if keywords.get("dry_run"):
                raise DryRun
            if key is not None:
                store.keep_reply(author, key, request, _encode_outcome(outcome))
        return outcome

    return operation(run)


class Call:
    """One call of a method. Its arguments are matched with their names only when needed."""

    def __init__(
        self, method: Callable[..., Any], positional: Iterable[Any], keywords: Mapping[str, Any]
    ) -> None:
        self._method = method
        self.positional: Any = list(map(_repeatable, positional))
        self.keywords: Any = {name: _repeatable(value) for name, value in keywords.items()}

    @lazy
    def arguments(self) -> dict[str, Any]:
        """Those that say something, by name."""
        signature = inspect.signature(self._method)
        given = signature.bind(*self.positional, **self.keywords).arguments
        for name, parameter in signature.parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                given.update(given.pop(name, {}))
        return {
            name: _plain(value)
            for name, value in given.items()
            if name not in _SETTING and not _is_default(value, signature.parameters.get(name))
        }

    @property
    def digest(self) -> str:
        asked = {name: value for name, value in self.arguments.items() if name not in _SENDING}
        return sha256(
            msgspec.json.encode([self._method.__name__, asked], order="sorted")
        ).hexdigest()

    def completed(self, suggestions: list[Suggestion]) -> list[Suggestion]:
        """A decision serves several methods, so a retry that this one cannot take is dropped."""
        return [
            each if each.operation else self._retry(each)
            for each in suggestions
            if each.operation or each.arguments.keys() <= {*parameters_of(self._method), REWORDED}
        ]

    def _retry(self, suggestion: Suggestion) -> Suggestion:
        # A blank asks only for what the user has not said already.
        said = {n for n, v in suggestion.arguments.items() if v is Blank.REASON} & {*self.arguments}
        changed = self.arguments | {n: v for n, v in suggestion.arguments.items() if n not in said}
        old, new = changed.pop(REWORDED, (None, None))
        arguments = {
            name: _reworded(value, old, new) if name in _CHARACTERS else value
            for name, value in changed.items()
            if value is not None
        }
        withheld = ("private_note",) if arguments.pop("private_note", None) else ()
        return Suggestion(suggestion.words, self._method.__name__, arguments, withheld)


def parameters_of(method: Callable[..., Any]) -> set[str]:
    """The names of a method's parameters, with those of the options that it unpacks."""
    found = set[str]()
    for name, parameter in inspect.signature(method).parameters.items():
        unpacked = parameter.kind is parameter.VAR_KEYWORD
        found.update(get_args(parameter.annotation)[0].__annotations__ if unpacked else [name])
    return found.difference(_SETTING)


def _first_outcome(store: Store, author: str, key: str, request: str) -> bytes | None:
    reply = store.reply(author, key)
    if reply and reply[0] != request:
        raise InputError(
            "key-reused",
            f'The key "{key}" was used for another command.',
            retry("To record this one too, under a key of its own", key=Blank.TEXT),
        )
    return reply[1] if reply else None


def _check_unchanged(store: Store, expected: Receipt) -> None:
    if (now := Receipt.of(store.campaign_id, store.head())) != expected:
        raise InputError(
            "changed",
            f"The campaign is no longer as that receipt found it. It ends at entry {now.entry}.",
            suggest("To see what was recorded last", "log", all=True, limit=10),
            retry("To see what this would do now", expect=None, dry_run=True),
        )


def _refuse_blanks(values: Iterable[object]) -> None:
    for value in values:
        if isinstance(value, str):
            if value in _BLANKS:
                raise InputError("placeholder", f"Put your own words in the place of {value}.")
        elif isinstance(value, dict):
            _refuse_blanks([*value, *value.values()])
        elif isinstance(value, list | tuple):
            _refuse_blanks(value)


def _reworded(value: object, old: object, new: object) -> object:
    if isinstance(value, list | tuple):
        return [new if each == old else each for each in value]
    return new if value == old else value


def _repeatable(value: object) -> object:
    """A generator would be spent before a suggestion could quote it."""
    return list(value) if isinstance(value, Iterator) and not hasattr(value, "read") else value


def _is_default(value: object, parameter: inspect.Parameter | None) -> bool:
    if parameter and parameter.default is parameter.empty:
        return value == ()
    default = parameter.default if parameter else False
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
