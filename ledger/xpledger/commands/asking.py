"""Declaring that a player may ask for a write."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar, cast

from xpledger.commands.base import CommandBase
from xpledger.commands.declaration import Operation, options_in
from xpledger.commands.operation import write
from xpledger.domain.entry import Entry
from xpledger.parameters import in_game_words
from xpledger.writing.batch import Batch
from xpledger.writing.options import WriteOptions
from xpledger.writing.outcome import Outcome

Method = TypeVar("Method", bound=Callable[..., Outcome])


def request_for(
    method: Method, title: str, *, name: str = "", by_rule_unless: Collection[str] | None = None
) -> Method:
    """The request for a write about one character, or one that adds them. It takes the same
    arguments.

    Where the rules approve requests by themselves, they approve this one only if `by_rule_unless`
    is given, and the request has none of those arguments.
    """
    wanted: Operation = vars(method)["declared"]

    def request(self: CommandBase, *positional: Any, **keywords: Any) -> Outcome:
        from xpledger.writing.requests import ask

        given = wanted.named([self, *positional], keywords)
        own = {name: given.pop(name) for name in wanted.own_parameters if name in given}
        whose = next((own[n] for n in own if wanted.own_parameters[n].names == "character"), None)
        by_rule = by_rule_unless is not None and all(own.get(n) is None for n in by_rule_unless)
        with self._batch(cast(WriteOptions, given)) as batch:

            def rehearse(earlier: Iterable[Entry]) -> Batch:
                rehearsing, rehearsal = self._rehearsal(batch)
                for entry in earlier:
                    entry.apply(rehearsal.present(entry.originator_id))
                wanted.method(rehearsing, **own)
                return rehearsal

            ask(batch, whose, rehearse, by_rule)
        return batch.outcome

    request.__name__ = name or f"request_{wanted.name.rstrip('_')}"
    request.__doc__ = f"{in_game_words(title)}."
    request.__wrapped__ = wanted.method  # type: ignore[attr-defined] # It gives the signature.
    declare = write(
        title,
        "Ask for it",
        note=wanted.note,
        needs=wanted.needs,
        players="own",
        asks_for=wanted,
        keywords=lambda _: options_in(WriteOptions),
    )
    return cast(Method, declare(request))
