"""One person's way to the campaign, for one request. Pages and the API have no other."""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

from msgspec.structs import replace

# In Python 3.11, that of functools has one lock for every instance, so requests would queue.
from werkzeug.utils import cached_property

from xpledger import (
    InputError,
    Ledger,
    Operation,
    Outcome,
    Parameter,
    PlayerView,
    Status,
    StoreError,
    Suggestion,
    XpledgerError,
    checked_call,
    may_call,
    name_key,
)
from xpledger_web.access.credentials import Person, digest
from xpledger_web.calls import Arguments, Upload, perform, with_files_opened
from xpledger_web.campaign import PARTY_PAGE, Campaign, Upkeep
from xpledger_web.jobs import LONG, Job


class Gate(ExitStack):
    def __init__(self, campaign: Campaign, person: Person) -> None:
        super().__init__()
        self.campaign, self.person = campaign, person
        self._give_way: Callable[[], None] = lambda: None

    def __call__(self, operation: str, /, **arguments: Any) -> Any:
        """Call a method of `Ledger`. An argument of None is one that is not given."""
        self._give_way()
        self._check_is_up_to_date(operation)
        if self._player and operation not in LONG:
            self._count(operation, arguments)
            return self._player.call(operation, with_files_opened(arguments))
        try:
            if operation in LONG:
                result = self.start(operation, **arguments).result()
            else:
                result = perform(self.ledger, operation, self._admit(operation, arguments))
        except XpledgerError as error:
            error.suggestions = self._open_to_them(error.suggestions)
            raise
        if isinstance(result, Outcome):
            result.suggestions = self._open_to_them(result.suggestions)
        return result

    def read(self, operation: str, /, **arguments: Any) -> Any:
        """A read, remembered for this person until something is recorded."""
        question = (self.person, self.sees_everyone, operation, repr(arguments))
        return self.campaign.remembered(
            self.receipt, question, partial(self, operation, **arguments)
        )

    @contextmanager
    def one_moment(self) -> Iterator[None]:
        """For reads that must agree. They give way to no other page, since a writer waits."""
        give_way, self._give_way = self._give_way, lambda: None
        with self.ledger.one_moment():
            yield
        self._give_way = give_way

    def start(self, operation: str, /, **arguments: Any) -> Job:
        """Begin one of the long operations."""
        self._check_is_up_to_date(operation)
        admitted = self._admit(operation, arguments)
        return self.campaign.jobs.start(self.person, operation, admitted, self("receipt"))

    def may(self, operation: str, *parameters: str) -> bool:
        return may_call(self.person.role, operation, parameters)

    def check(self, operation: str, parameters: Collection[str] = ()) -> Operation:
        """The declaration of an operation, if this person may call it with these parameters."""
        return checked_call(self.person.role, operation, parameters)

    def amend_parameters(self, entry: int) -> dict[str, Parameter]:
        self.check("amend")
        found = self.ledger.amend_parameters(entry).items()
        return {name: each for name, each in found if self.may("amend", name)}

    @property
    def may_recover(self) -> bool:
        return self.person.is_owner

    def owns(self, character: str | None) -> bool:
        """Whether this person may act for a character."""
        return not self._player or character in self._player.own

    @property
    def sees_everyone(self) -> bool:
        return not self._player or self._player.is_table_open

    @cached_property
    def receipt(self) -> str:
        """As the request began."""
        return str(self("receipt"))

    @cached_property
    def version(self) -> str:
        """What an open page asks with."""
        return self.receipt if self._player and self.sees_everyone else self.own_version

    @cached_property
    def own_version(self) -> str:
        """That of a page about a player's own characters, which need not follow the others."""
        if not self._player:
            return f"{self.receipt}-{digest(repr(self.upkeep))[:8]}"
        return f"{self.sees_everyone:d}-{self.ledger.player_version(self.person.name)}"

    @cached_property
    def upkeep(self) -> Upkeep:
        """Only for a referee's pages."""
        return self.campaign.upkeep()

    def needs_page(self, version: str) -> bool:
        """Whether to make a page, for a browser that has this version of it or none.

        Both versions are fixed before the page is read, so that neither claims a later write.
        """
        if turns := self.campaign.turns:
            if version and turns.is_crowded:
                return False  # It will ask again.
            self._give_way = self.enter_context(turns.taken(is_poll=bool(version)))
        with suppress(StoreError):  # The page will say so, unless it can do without.
            return version != self.own_version and version != self.version
        return True

    @cached_property
    def overview(self) -> Status:
        """What every page's heading needs: `status`, with as little of the party as it gives."""
        return self._status(1)

    @cached_property
    def party(self) -> Status:
        """`status`, with the first page of the party."""
        return self._status(PARTY_PAGE)

    def _status(self, limit: int) -> Status:
        self._give_way()
        read = partial(self.ledger.status, limit=limit)
        status = self.campaign.remembered(self.receipt, ("status", limit), read)
        return self._player.own_status(status) if self._player else status

    @cached_property
    def ledger(self) -> Ledger:
        """With no check of rights: for what is no operation, and has had its own."""
        return self.enter_context(self.campaign.pool.borrowed())

    @cached_property
    def _player(self) -> PlayerView | None:
        if self.person.is_referee:
            return None
        is_open = self.campaign.credentials.is_table_open()
        return PlayerView(self.ledger, self.person.name, is_table_open=is_open)

    def _check_is_up_to_date(self, operation: str) -> None:
        if self.check(operation).is_write and self.campaign.later_state():
            raise InputError(
                "later-state",
                "The backups hold entries from another computer, so nothing can be recorded yet.",
                "An owner of the campaign must first choose which to go on with, in the browser.",
            )

    def _count(self, operation: str, arguments: Arguments) -> None:
        has_file = any(isinstance(each, Upload) for each in arguments.values())
        if self.check(operation).is_write or operation in LONG or has_file:
            self.campaign.player_writes.count(name_key(self.person.name))

    def _admit(self, operation: str, arguments: Arguments) -> Arguments:
        if self._player:
            self._count(operation, arguments)
            return self._player.admitted(operation, arguments)
        arguments = {name: value for name, value in arguments.items() if value is not None}
        is_signed = "key" in self.check(operation, arguments).parameters
        return arguments | ({"by": self.person.name} if is_signed else {})

    def _open_to_them(self, suggestions: list[Suggestion]) -> list[Suggestion]:
        """Without the author, who is never the caller's to give, and what they may not call."""
        unsigned = (
            replace(each, arguments={n: v for n, v in each.arguments.items() if n != "by"})
            for each in suggestions
        )
        return [each for each in unsigned if self.may(each.operation, *each.arguments)]
