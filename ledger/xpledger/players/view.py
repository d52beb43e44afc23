"""A `Ledger` as one player may use it.

A character belongs to its present player, whatever the viewpoint. The ledger finds names by their
start and suggests near ones, so a player's words for a character never reach it: only ids do.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, TypeVar, cast

from msgspec.structs import asdict, replace

from xpledger import names
from xpledger.commands.declaration import Operation
from xpledger.commands.paging import page_of_list
from xpledger.domain.character import played_by
from xpledger.domain.outdated import OutdatedRules
from xpledger.errors import Forbidden, InputError, NotFound, StoreError, XpledgerError
from xpledger.history.viewpoint import Viewpoint
from xpledger.lazy import lazy
from xpledger.ledger import Ledger
from xpledger.players.filtering import CANNOT_TEACH, HIDDEN, Filter
from xpledger.players.rights import checked_call
from xpledger.projections.entries import EntryView
from xpledger.projections.log import Dispute, EntryDetail
from xpledger.projections.replay import Replay
from xpledger.projections.requests import RequestView
from xpledger.projections.sheet import Sheet
from xpledger.projections.status import Status
from xpledger.suggestions import Blank, Suggestion
from xpledger.text import listed
from xpledger.writing.outcome import Outcome, Refusal

T = TypeVar("T")
Arguments = dict[str, Any]

_NO_ENTRY = "You have no such entry."


class PlayerView:
    """It has each method of `Ledger` that a player may call, and signs writes with their name.

    At an open table, a player may also read the other characters' sheets and stories.
    """

    def __init__(self, ledger: Ledger, player: str, *, is_table_open: bool = False) -> None:
        self._ledger, self.player, self.is_table_open = ledger, player, is_table_open

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if not hasattr(Ledger, name):
            raise AttributeError(name)
        named = checked_call("player", name).named
        return lambda *positional, **keywords: self.call(name, named([self, *positional], keywords))

    @lazy
    def own(self) -> dict[str, Sheet]:
        """The player's characters and accounts by id, as they were when this view first looked."""
        lists = self._ledger.character_list, self._ledger.account_list
        return {sheet.id: sheet for each in lists for sheet in each(player=self.player)}

    def _names_of_own(self) -> dict[str, str]:
        """The same with the characters whom they have handed in, and who have not joined."""
        with self._ledger._view({}) as view:
            others = set(view.records.with_fact(fact := played_by(self.player))) - self.own.keys()
            handed_in = (each for each in others if (fact, 0) in view.character(each).facts())
            found = {each: view.name(each) or "" for each in handed_in}
        return {each.id: each.name for each in self.own.values()} | found

    def call(self, name: str, arguments: Arguments) -> Any:
        """Call a method by its name, with every argument by its name."""
        try:
            result = self._answer(checked_call("player", name), self.admitted(name, arguments))
        except StoreError:
            raise
        except XpledgerError as error:
            raise self._redacted_error(error) from None
        if isinstance(result, Outcome):
            result.suggestions = self._open_to_them(result.suggestions)
        return result

    def admitted(self, name: str, arguments: Arguments) -> Arguments:
        """The arguments for `Ledger`, with ids for names, if the player may make this call."""
        given = {each: value for each, value in arguments.items() if value is not None}
        operation = checked_call("player", name, given)
        sorts = {each: operation.parameters[each].names for each in given}
        any_will_do = self._may_name_anyone(operation, given)
        if operation.players == "any" and not (any_will_do or "character" in sorts.values()):
            raise Forbidden("Only a referee can see that. Choose one of your own characters.")
        for each in sorted(sorts, key=lambda each: sorts[each] != "character"):
            if isinstance(given[each], Blank):
                continue
            if sorts[each] == "character":
                given[each] = self._character(given[each], any_will_do, each)
            elif sorts[each] == "other character":
                given[each] = self._other(given[each], each)
            elif sorts[each] == "teacher":
                given[each] = self._teacher(given)
            elif sorts[each] == "file":
                _check_is_upload(given[each], name != "compare" or "name" in given)
            elif sorts[each] == "entry" and operation.is_write:
                self._check_is_own(given[each])
        if name == "request_character" or (name == "account_list" and not self.is_table_open):
            if names.key(given.get("player") or self.player) != names.key(self.player):
                raise Forbidden("Only a referee can name another player here.").at("player")
            given["player"] = self.player
        if "party_only" in operation.parameters and not self.is_table_open:
            given["party_only"] = True
        if "from_player" in operation.parameters:
            given["from_player"] = True
        return given | ({"by": self.player} if operation.is_write else {})

    def filtered(self, report: T, about: str | None = None, **viewpoint: Any) -> T:
        """Any of the ledger's reports, without what is not for this player.

        `about` is the id of the character whose report it is, if it is one character's.
        """
        own = self._names_of_own()
        with self._ledger._view(_viewpoint(viewpoint)) as view:
            seen: T = Filter(view, own, self.is_table_open)(report, about)
        if seen is HIDDEN:
            raise NotFound("That is not yours to see.")
        return seen

    def own_status(self, status: Status, **arguments: Any) -> Status:
        """The player's part of `status`. At a closed table, their characters are the party."""
        if not self.is_table_open:
            party = [each for each in self._sheets(arguments) if not each.retired]
            status = replace(status, characters=_page(party, arguments), party_size=len(party))
        return self.filtered(status, **arguments)

    def _answer(self, operation: Operation, arguments: Arguments) -> Any:
        # A page of these is a page of the player's own, and so cannot be filtered afterwards.
        own_pages: dict[str, Callable[..., Any]] = {
            "character_list": self._character_list,
            "dispute_list": self._dispute_list,
            "dispute_show": self._dispute_show,
            "request_list": self._request_list,
            "show": self._show,
            "status": self._status,
        }
        if operation.name in own_pages:
            return own_pages[operation.name](**arguments)
        result = operation.call(self._ledger, arguments)
        result = result.whole() if isinstance(result, Replay) else result
        if operation.name == "request_character" and arguments.get("dry_run"):
            return result  # It is all about the new character, who is not on record as theirs.
        if operation.is_write:
            return self.filtered(result)
        # A quote's `to` is a level, and a log's is the game session of its viewpoint.
        last = "to" in arguments and operation.parameters["to"].names == "session"
        viewpoint = _viewpoint(arguments | ({"session": arguments["to"]} if last else {}))
        about = None if "other" in arguments else arguments.get("name")
        return self.filtered(result, about, **viewpoint)

    def _may_name_anyone(self, operation: Operation, given: Arguments) -> bool:
        """A character's page has their requests, and `all` has what was taken back."""
        is_private = given.get("all") or (operation.name == "report" and "name" in given)
        return self.is_table_open and operation.players == "any" and not is_private

    def _character(self, typed: str, any_will_do: bool, field: str) -> str:
        if typed in self.own:
            return typed
        if any_will_do:
            return self._ledger.sheet(typed).id
        with suppress(InputError):
            return names.match(typed, "", [(each.name, each.id) for each in self.own.values()])
        raise NotFound("You have no such character.").at(field)

    def _other(self, typed: str, field: str) -> str:
        """At a closed table it takes a whole present name, so that no other can be found out."""
        if typed in self.own:
            return typed
        if self.is_table_open:
            return self._ledger.sheet(typed).id
        with self._ledger._view({}) as view:
            holders = view.records.holders_of_name(typed) if typed.isprintable() else []
        for row in holders:
            if row.is_current:
                return row.name
        with suppress(InputError):
            return names.match(typed, "", [(each.name, each.id) for each in self.own.values()])
        raise InputError("unknown-name", "Nobody has just that name. Write it in full.").at(field)

    def _teacher(self, given: Arguments) -> str:
        """One whom the player's own quote lists, so that trying names tells nothing."""
        quote = self.quote(given["name"], given["skill"], to=given.get("to"), waiting=True)
        able = list(dict.fromkeys(name for way in quote.ways for name in way.teachers))
        with suppress(InputError):
            return names.pick(given["teacher"], "", able)
        hint = f"Choose from {listed(able, 'or')}." if able else "Give the teacher's level instead."
        problem = f"That teacher cannot be named for {quote.skill} {quote.level}."
        raise InputError("teacher", problem, hint).at("teacher")

    def _check_is_own(self, number: int) -> None:
        """In every version that counts: an entry that was moved away is no longer theirs."""
        detail = self._detail(number)
        origin = detail.amends or detail.number
        owners = {
            each.character_id
            for each in (detail, *detail.history)
            if (each.amends or each.number) == origin and each.status != "amended"
        }
        if not owners | {detail.character_id} <= self._names_of_own().keys():
            raise NotFound(_NO_ENTRY)

    def _detail(self, number: int) -> EntryDetail:
        try:
            return self._ledger.show(number)
        except InputError:
            raise NotFound(_NO_ENTRY) from None

    def _show(self, entry: int) -> EntryDetail:
        detail = self._detail(entry)
        own = self._names_of_own()
        readers: list[str | None] = [each for each in own if self._concerns(detail, each)]
        for about in [*readers, *[None] * self.is_table_open]:
            for seen in self.filtered([detail], about):
                history = self.filtered(detail.history, about)
                return replace(detail, **asdict(seen) | {"history": history})
        raise NotFound(_NO_ENTRY)

    def _concerns(self, entry: EntryView, character: str) -> bool:
        """An entry with no character, such as the undoing of another's, may not be theirs."""
        if entry.character_id:
            return True
        like_ones = self._ledger.log(character, all=True, kind=entry.kind, limit=0).entries
        return entry.number in {each.number for each in like_ones}

    def _sheets(self, arguments: Arguments) -> Iterator[Sheet]:
        viewpoint = _viewpoint(arguments)
        self._ledger.rules_show(**viewpoint)  # A faulty viewpoint is an error, and not nobody.
        for sheet in (each for each in self.own.values() if not each.is_account):
            with suppress(InputError):  # They had not yet joined.
                yield self._ledger.sheet(sheet.id, **viewpoint) if viewpoint else sheet

    def _character_list(self, **arguments: Any) -> list[Sheet]:
        if self.is_table_open:
            return self._ledger.character_list(**arguments)
        if names.key(arguments.get("player", self.player)) != names.key(self.player):
            raise Forbidden("Only a referee can see another player's characters.")
        return _page(self._sheets(arguments), arguments)

    def _status(self, **arguments: Any) -> Status:
        asked: Arguments = arguments if self.is_table_open else arguments | {"limit": 1}
        return self.own_status(self._ledger.status(**asked), **arguments)

    def _request_list(self, **arguments: Any) -> list[RequestView]:
        viewpoint, everything = _viewpoint(arguments), arguments.get("all", False)
        requests = [
            request
            for each in ([arguments["name"]] if "name" in arguments else self._names_of_own())
            for request in self._ledger.request_list(each, all=everything, **viewpoint)
        ]
        page = _page(sorted(requests, key=lambda each: each.entry), arguments)
        return self.filtered(page, **viewpoint)

    def _dispute_list(self, **arguments: Any) -> list[Dispute]:
        viewpoint = _viewpoint(arguments)
        return _page(self.filtered(self._ledger.dispute_list(**viewpoint), **viewpoint), arguments)

    def _dispute_show(self, entry: int) -> Dispute:
        self._check_is_own(entry)
        return self.filtered(self._ledger.dispute_show(entry))

    def _redacted_error(self, error: XpledgerError) -> XpledgerError:
        """Without another character's figures, or a price that the referee has yet to choose."""
        error.suggestions = self._open_to_them(error.suggestions)
        if isinstance(error, OutdatedRules):
            return InputError(error.code, error.message)
        if not isinstance(error, Refusal):
            return error
        findings = [
            replace(each, message=CANNOT_TEACH) if each.code == "teacher" else each
            for each in error.findings
        ]
        return Refusal(findings, error.count, [], error.first_new, error.hint, *error.suggestions)

    def _open_to_them(self, suggestions: list[Suggestion]) -> list[Suggestion]:
        """Those that the player could follow. Any other may name someone else."""
        kept = []
        for each in suggestions:
            added = ("by", "party_only", "from_player")
            arguments = {name: value for name, value in each.arguments.items() if name not in added}
            with suppress(XpledgerError):
                self.admitted(each.operation, arguments)
                kept.append(replace(each, arguments=arguments))
        return kept


def _check_is_upload(file: object, is_of_character: bool) -> None:
    if not is_of_character:
        raise Forbidden("Only a referee can compare two copies of the campaign.")
    if not hasattr(file, "read") and file != Blank.FILE:
        raise Forbidden("A player gives an open file, and never a path.")


def _viewpoint(arguments: Arguments) -> Viewpoint:
    given = {name: arguments[name] for name in Viewpoint.__annotations__ if name in arguments}
    return cast(Viewpoint, given)


def _page(items: Iterable[T], arguments: Arguments) -> list[T]:
    return page_of_list(list(items), arguments.get("limit", 0), arguments.get("offset", 0))
