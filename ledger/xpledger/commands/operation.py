"""The decorators that declare a method of `Ledger`, and what they do around it."""

from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal, localcontext
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar, get_type_hints

import msgspec

from xpledger import limits
from xpledger.commands.call import Call
from xpledger.commands.declaration import Operation
from xpledger.errors import InputError, StoreError, XpledgerError
from xpledger.rules.currencies import EXACT
from xpledger.store.store import Store
from xpledger.suggestions import Blank, retry, suggest
from xpledger.writing.outcome import Outcome

if TYPE_CHECKING:
    from xpledger.commands.base import CommandBase

P = ParamSpec("P")
T = TypeVar("T")
Written = TypeVar("Written", bound=Outcome)

_encode_outcome = msgspec.json.Encoder(decimal_format="number").encode


class DryRun(Exception):
    """Rolls the transaction back, once the command has done all that a real one does."""


def operation(method: Callable[P, T]) -> Callable[P, T]:
    """A method that no server offers."""
    return read(is_served=False)(method)


def read(**declared: Any) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """A method that records no entry. It takes the fields of `Operation`."""
    return partial(_declare, Call.perform, declared)


def write(
    title: str = "", button: str = "", about: str = "", **declared: Any
) -> Callable[[Callable[P, Written]], Callable[P, Written]]:
    """A method that records a batch, and holds the write lock throughout."""
    form = {"title": title, "button": button, "about": about}
    return partial(_declare, _locked, form | declared | {"is_write": True})


def _declare(perform: Callable[[Call], Any], fields: dict[str, Any], method: Any) -> Any:
    """Every call refuses blanks, completes its suggestions, and has an error name its field."""
    declared = Operation(name=method.__name__, method=method, **fields)

    @wraps(method)
    def run(*positional: Any, **keywords: Any) -> Any:
        call = Call(declared, positional, keywords)
        try:
            call.refuse_blanks()
            with localcontext(EXACT):
                result = perform(call)
        except XpledgerError as error:
            error.field = error.field or call.field_of(error)
            error.suggestions = call.completed(error.suggestions)
            if declared.is_write and error.suggestions and not isinstance(error, StoreError):
                _keep_what_works(error, call)
            raise
        if isinstance(result, Outcome):
            result.suggestions = call.completed(result.suggestions)
        return result

    run.declared = declared  # type: ignore[attr-defined]
    return run


def _keep_what_works(error: XpledgerError, call: Call) -> None:
    from xpledger.commands.suggested_corrections import working_suggestions

    ledger: CommandBase = call.positional[0]
    # Inside another command's transaction, a dry run would not be rolled back.
    if not ledger._store.db.in_transaction:
        author = ledger._author(call.keywords.get("by"))
        error.suggestions = working_suggestions(error, ledger._store, author)


def _locked(call: Call) -> Any:
    """One transaction, in which `key` and `expect` are checked too."""
    ledger: CommandBase = call.positional[0]
    store, key = ledger._store, call.keywords.get("key")
    with suppress(DryRun), store.writing():
        if key is not None:
            key, author = limits.name(key, "A key"), ledger._author(call.keywords.get("by"))
            if first := _first_outcome(store, author, key, call.digest):
                returned = get_type_hints(call.operation.method)["return"]
                return msgspec.json.Decoder(returned, float_hook=Decimal).decode(first)
        if (expect := call.keywords.get("expect")) is not None:
            _check_unchanged(store, expect)
        outcome = call.perform()
        if call.keywords.get("dry_run"):
            raise DryRun
        if key is not None:
            store.keep_reply(author, key, call.digest, _encode_outcome(outcome))
    return outcome


def _first_outcome(store: Store, author: str, key: str, request: str) -> bytes | None:
    reply = store.reply(author, key)
    if reply and reply[0] != request:
        raise InputError(
            "key-reused",
            f'The key "{key}" was used for another command.',
            retry("To record this one too, under a key of its own", key=Blank.TEXT),
        )
    return reply[1] if reply else None


def _check_unchanged(store: Store, expected: str) -> None:
    from xpledger.store.chain import Receipt

    if (now := Receipt.of(store.campaign_id, store.head())) != Receipt.parse(expected):
        raise InputError(
            "changed",
            f"The campaign is no longer as that receipt found it. It ends at entry {now.entry}.",
            suggest("To see what was recorded last", "log", all=True, limit=10),
            retry("To see what this would do now", expect=None, dry_run=True),
        )
