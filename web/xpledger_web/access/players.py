"""What a player may name, and what of an answer they may see.

A character belongs to its present player, whatever the viewpoint. The library finds names by
their start and suggests near ones, so a player's words never reach it: only ids do.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, TypeVar, cast

from msgspec.structs import asdict, replace
from werkzeug.utils import cached_property

from xpledger import (
    Chapter,
    Dispute,
    EntryDetail,
    EntryView,
    GameSession,
    InputError,
    Ledger,
    Log,
    Outcome,
    Refusal,
    RequestView,
    Sheet,
    Statement,
    Status,
    TableView,
    Viewpoint,
    XpledgerError,
    checked_page,
    listed,
    name_key,
    starts_a_word,
)
from xpledger_web.access.roles import Forbidden, NotFound
from xpledger_web.calls import Arguments, Retelling, perform

T = TypeVar("T")
Titled = TypeVar("Titled", Chapter, GameSession, Status)

#: What an open table shows of the others.
_SHARED = ("sheet", "chance", "statement", "log", "replay", "report")
_NO_ENTRY = "You have no such entry."


class Player:
    def __init__(self, ledger: Ledger, name: str, is_table_open: bool) -> None:
        self._ledger, self._name, self.is_table_open = ledger, name, is_table_open

    @cached_property
    def own(self) -> dict[str, Sheet]:
        return {sheet.id: sheet for sheet in self._ledger.character_list(player=self._name)}

    def narrowed(self, operation: str, arguments: Arguments) -> Arguments:
        """The same call with ids for names, if all that it names is the player's to name."""
        narrow = dict(arguments)
        shared = self.is_table_open and operation in _SHARED and not arguments.get("all")
        if operation == "report" and "name" in arguments:
            shared = False  # A character's page is made for its player, with their requests.
        for parameter in {"name", "character"} & arguments.keys():
            narrow[parameter] = self._character(arguments[parameter], shared)
        if operation in _SHARED and "name" not in arguments and not shared:
            raise Forbidden("Only a referee can see that. Choose one of your own characters.")
        if "teacher" in arguments:
            narrow["teacher"] = self._teacher(narrow)
        if operation in ("request_withdraw", "dispute_open") and "entry" in arguments:
            self._check_is_own(arguments["entry"])
        return narrow

    def answer(self, operation: str, arguments: Arguments) -> Any:
        """Make a narrowed call."""
        readers: dict[str, Callable[..., Any]] = {
            "character_list": self._character_list,
            "dispute_list": self._dispute_list,
            "log": self._log,
            "replay": self._replay,
            "request_list": self._request_list,
            "session_list": self._session_list,
            "show": self._show,
            "statement": self._statement,
            "status": self._status,
            "table_list": self._table_list,
        }
        if operation in readers:
            return readers[operation](**arguments)
        result = perform(self._ledger, operation, arguments)
        return self._outcome(result) if isinstance(result, Outcome) else result

    def excuse(self, error: XpledgerError) -> XpledgerError:
        """The error, without another character's figures."""
        if isinstance(error, Refusal):
            words = "That teacher cannot teach this level."
            findings = [
                replace(each, message=words) if each.code == "teacher" else each
                for each in error.findings
            ]
            first_new = error.first_new
            return Refusal(findings, error.count, [], first_new, error.hint, *error.suggestions)
        return error

    def _character(self, typed: str, shared: bool) -> str:
        names = {each.id: each.name for each in self.own.values()}
        if typed in names:
            return typed
        if shared:
            return self._ledger.sheet(typed).id
        if found := _match(typed, names):
            return found
        raise NotFound("You have no such character.")

    def _teacher(self, arguments: Arguments) -> str:
        quote = self._ledger.quote(arguments["name"], arguments["skill"], to=arguments.get("to"))
        able = {name: name for way in quote.ways for name in way.teachers}
        if found := _match(arguments["teacher"], able):
            return found
        hint = f"Choose from {listed(list(able), 'or')}." if able else "Nobody in the party can."
        problem = f'"{arguments["teacher"][:100]}" cannot teach {quote.skill} {quote.level}.'
        raise InputError("teacher", problem, hint)

    def _check_is_own(self, number: int) -> None:
        """In every version that counts: an entry that was moved away is no longer theirs."""
        detail = self._detail(number)
        versions = (detail, *detail.history)
        origin = detail.amends or detail.number
        owners = {
            each.character_id
            for each in versions
            if (each.amends or each.number) == origin and each.status != "amended"
        }
        if detail.character_id not in self.own or not owners <= self.own.keys():
            raise NotFound(_NO_ENTRY)

    def _detail(self, number: int) -> EntryDetail:
        try:
            return self._ledger.show(number)
        except InputError:
            raise NotFound(_NO_ENTRY) from None

    def _show(self, entry: int) -> EntryDetail:
        detail = self._detail(entry)
        readers: list[str | None] = [each for each in self.own if self._concerns(detail, each)]
        for reader in [*readers, *[None] * self.is_table_open]:
            for seen in self._entries([detail], reader, {}):
                history = list(self._entries(detail.history, reader, {}))
                return replace(detail, **asdict(seen) | {"history": history})
        raise NotFound(_NO_ENTRY)

    def _concerns(self, entry: EntryView, character: str) -> bool:
        """Discretion passes any entry that has no character, such as the undoing of another's."""
        if entry.character_id:
            return True
        like_ones = self._ledger.log(character, all=True, kind=entry.kind, limit=0).entries
        return entry.number in {each.number for each in like_ones}

    def _entries(
        self, entries: Iterable[EntryView], character: str | None, viewpoint: Viewpoint
    ) -> Iterator[EntryView]:
        """What the others have asked for is no part of the story."""
        for entry in self._ledger.discreet_entries(entries, character, **viewpoint):
            if entry.character_id in self.own or not entry.kind.startswith("request-"):
                yield entry

    def _log(self, **arguments: Any) -> Log:
        log, viewpoint = self._ledger.log(**arguments), _viewpoint(arguments)
        entries = self._entries(list(log.entries), arguments.get("name"), viewpoint)
        return replace(log, entries=list(entries))

    def _replay(self, **arguments: Any) -> Retelling:
        told: Retelling = perform(self._ledger, "replay", arguments)
        reader, viewpoint = arguments.get("name"), _viewpoint(arguments)
        everything = [entry for chapter in told.sessions for entry in chapter.entries]
        seen = {entry.number: entry for entry in self._entries(everything, reader, viewpoint)}
        chapters = [
            replace(each, entries=[seen[e.number] for e in each.entries if e.number in seen])
            for each in self._titled(told.sessions, viewpoint)
        ]
        return replace(told, sessions=chapters)

    def _session_list(self, **arguments: Any) -> list[GameSession]:
        return self._titled(self._ledger.session_list(**arguments), _viewpoint(arguments))

    def _titled(self, items: list[Titled], viewpoint: Viewpoint) -> list[Titled]:
        if not viewpoint:
            return items
        titles = self._ledger.discreet_titles([each.title for each in items], **viewpoint)
        return [replace(each, title=title) for each, title in zip(items, titles, strict=True)]

    def _statement(self, **arguments: Any) -> Statement:
        statement = self._ledger.statement(**arguments, party_only=not self.is_table_open)
        return self._ledger.discreet_statement(statement, **_viewpoint(arguments))

    def _sheets(self, viewpoint: Viewpoint) -> Iterator[Sheet]:
        self._ledger.rules_show(**viewpoint)  # A faulty viewpoint is an error, and not nobody.
        for sheet in self.own.values():
            with suppress(InputError):  # They had not yet joined.
                yield self._ledger.sheet(sheet.id, **viewpoint) if viewpoint else sheet

    def _character_list(self, **arguments: Any) -> list[Sheet]:
        if self.is_table_open:
            return self._ledger.character_list(**arguments)
        if name_key(arguments.get("player", self._name)) != name_key(self._name):
            raise Forbidden("Only a referee can see another player's characters.")
        return _page(self._sheets(_viewpoint(arguments)), arguments)

    def _status(self, **arguments: Any) -> Status:
        viewpoint = _viewpoint(arguments)
        asked: Arguments = arguments if self.is_table_open else {**viewpoint, "limit": 1}
        (status,) = self._titled([self._ledger.status(**asked)], viewpoint)
        return self.own_part(status, viewpoint, arguments)

    def own_part(self, status: Status, viewpoint: Viewpoint, page: Arguments) -> Status:
        if not self.is_table_open:
            party = [each for each in self._sheets(viewpoint) if not each.retired]
            status = replace(status, characters=_page(party, page), party_size=len(party))
        return replace(
            status,
            disputes=list(self._disputes(status.disputes, viewpoint)),
            requests=list(self._requests(status.requests, viewpoint)),
            tables=self._tables(status.tables),
        )

    def _table_list(self, **viewpoint: Any) -> list[TableView]:
        return self._tables(self._ledger.table_list(**viewpoint))

    def _tables(self, tables: list[TableView]) -> list[TableView]:
        if self.is_table_open:
            return tables
        seats = ((each, [i for i in each.character_ids if i in self.own]) for each in tables)
        return [
            replace(table, character_ids=ids, characters=[self.own[i].name for i in ids])
            for table, ids in seats
            if ids
        ]

    def _request_list(self, **arguments: Any) -> list[RequestView]:
        viewpoint, everything = _viewpoint(arguments), arguments.get("all", False)
        requests = [
            request
            for each in ([arguments["name"]] if "name" in arguments else self.own)
            for request in self._ledger.request_list(each, all=everything, **viewpoint)
        ]
        page = _page(sorted(requests, key=lambda each: each.entry), arguments)
        return list(self._requests(page, viewpoint))

    def _requests(self, requests: list[RequestView], viewpoint: Viewpoint) -> Iterator[RequestView]:
        for each in requests:
            if each.character_id in self.own:
                said = filter(None, [each.asked, each.answer])
                asked, *answer = self._entries(said, each.character_id, viewpoint)
                # The library's own words may give a teacher's level.
                obstacle = each.obstacle and "It cannot be granted as things stand."
                yield replace(each, asked=asked, answer=next(iter(answer), None), obstacle=obstacle)

    def _dispute_list(self, **arguments: Any) -> list[Dispute]:
        viewpoint = _viewpoint(arguments)
        return _page(self._disputes(self._ledger.dispute_list(**viewpoint), viewpoint), arguments)

    def _disputes(self, disputes: list[Dispute], viewpoint: Viewpoint) -> Iterator[Dispute]:
        for each in disputes:
            if (reader := each.opened.character_id) in self.own:
                entry, opened, settled = (
                    next(self._entries(filter(None, [said]), reader, viewpoint), None)
                    for said in (each.entry, each.opened, each.settled)
                )
                if opened:  # The entry itself may since have gone to another character.
                    yield Dispute(entry or opened, opened, settled)

    def _outcome(self, outcome: Outcome) -> Outcome:
        return replace(
            outcome,
            entries=[each for each in outcome.entries if each.character_id in self.own],
            changes=[each for each in outcome.changes if each.character_id in self.own],
        )


def _match(typed: str, names: dict[str, str]) -> str | None:
    for fits in (str.__eq__, starts_a_word):
        found = [each for each, name in names.items() if fits(name_key(typed), name_key(name))]
        if len(found) == 1:
            return found[0]
    return None


def _viewpoint(arguments: Arguments) -> Viewpoint:
    given = {name: arguments[name] for name in Viewpoint.__annotations__ if name in arguments}
    return cast(Viewpoint, given | ({"session": arguments["to"]} if "to" in arguments else {}))


def _page(items: Iterable[T], arguments: Arguments) -> list[T]:
    limit, offset = checked_page(arguments.get("limit", 0), arguments.get("offset", 0))
    return list(items)[offset:][: limit or None]
