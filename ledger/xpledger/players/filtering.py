"""Going through any report, and leaving out what is not for one player."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from xpledger.history.view import View
from xpledger.projections.comparing.changes import PastChange
from xpledger.projections.entries import EntryView
from xpledger.projections.games import GameView
from xpledger.projections.log import Dispute, Log
from xpledger.projections.quote import Way
from xpledger.projections.redaction import Redaction
from xpledger.projections.replay import Chapter
from xpledger.projections.requests import RequestView
from xpledger.projections.sheet import Sheet
from xpledger.projections.sheet_changes import Change
from xpledger.projections.statement import Statement
from xpledger.projections.status import GameSession, Status
from xpledger.projections.tables import TableView
from xpledger.rules.model import Ruleset

#: Stands for a part that is left out. So is whatever holds it, unless that is a list.
HIDDEN: Any = object()
#: In place of the words that give a teacher's level.
CANNOT_TEACH = "That teacher cannot teach this level."


class Filter:
    """It goes by the types of a report's parts, so a new report is filtered with no new code.

    `own` has the names of the player's characters, by their ids.
    """

    def __init__(self, view: View, own: Mapping[str, str], is_table_open: bool) -> None:
        self._own, self._is_table_open = own, is_table_open
        self._redaction = cache(partial(Redaction, view))

    def __call__(self, part: Any, about: str | None = None) -> Any:
        """`about` is the character whose report it is, if it is one character's."""
        match part:
            case list():
                return [seen for each in part if (seen := self(each, about)) is not HIDDEN]
            case EntryView():
                return self._entry(part, about)
            case Sheet() | Change():
                whose = part.id if isinstance(part, Sheet) else part.character_id
                return part if self._is_table_open or whose in self._own else HIDDEN
            case TableView():
                return self._table(part)
            case GameView():
                title = self._redaction(None).game_title(part.entry, part.title)
                return self._table(replace(part, title=title))
            case Dispute():
                return self._dispute(part)
            case PastChange() if self(part.cause, about) is HIDDEN:
                # It may have followed from a correction to another character.
                return self._fields(replace(part, cause=None), about)
            case RequestView():
                return self._request(part)
            case Way() if not self._is_table_open:  # A teacher's name gives away their level.
                return replace(part, teachers=[n for n in part.teachers if n in self._own.values()])
            case Statement():
                return self._redaction(part.character_id).statement(part)
            case Log():
                return replace(part, entries=self(list(part.entries), about))
            case Chapter() | GameSession() | Status():
                return self._fields(part, about, title=self._redaction(None).title(part.title))
            case Struct() if not isinstance(part, Ruleset):
                return self._fields(part, about)
        return part

    def _fields(self, part: Struct, about: str | None, **others: Any) -> Any:
        fields = {name: self(value, about) for name, value in asdict(part).items()}
        is_whole = all(each is not HIDDEN for each in fields.values())
        return replace(part, **fields | others) if is_whole else HIDDEN

    def _entry(self, entry: EntryView, about: str | None) -> Any:
        is_own = entry.character_id in self._own
        if about is None and not self._is_table_open:
            if not is_own:
                return HIDDEN
            about = entry.character_id
        # What the others have asked for is no part of the story.
        if entry.kind.startswith("request-") and not is_own:
            return HIDDEN
        return next(self._redaction(about).entries([entry]), HIDDEN)

    def _table(self, table: TableView | GameView) -> Any:
        if self._is_table_open:
            return table
        ids = [each for each in table.character_ids if each in self._own]
        names = [self._own[each] for each in ids]
        return replace(table, character_ids=ids, characters=names) if ids else HIDDEN

    def _dispute(self, dispute: Dispute) -> Any:
        if (about := dispute.opened.character_id) not in self._own:
            return HIDDEN
        # The entry itself may since have gone to another character.
        has_gone = self(dispute.entry, about) is HIDDEN
        return self._fields(replace(dispute, entry=dispute.opened) if has_gone else dispute, about)

    def _request(self, request: RequestView) -> Any:
        if request.character_id not in self._own:
            return HIDDEN
        is_about_another = request.obstacle_code == "teacher" and not self._is_table_open
        obstacle = CANNOT_TEACH if is_about_another else request.obstacle
        return self._fields(request, request.character_id, obstacle=obstacle)
