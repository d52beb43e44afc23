"""The pages that players read: one, or all at once for a club with no server."""

import os
import re
from typing import Annotated, Unpack

from msgspec import Struct

from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import FromSession, Overwrite, Private, Who
from xpledger.commands.groups import operation_named
from xpledger.commands.operation import read
from xpledger.domain.kinds import KINDS
from xpledger.history.viewpoint import Viewpoint, check_session
from xpledger.parameters import NOT_SENT, in_game_words
from xpledger.projections.chronicle import Chronicle, chronicle_of


class WrittenPages(Struct, frozen=True):
    #: The folder, and the page in it to start from.
    path: str
    index: str
    pages: int
    characters: int
    bytes: int
    #: The earlier pages that no longer belong there, by file name.
    removed: list[str]


class Reporting(CommandBase):
    @read(players="any")
    def report(
        self,
        name: Who | None = None,
        *,
        from_: FromSession = 0,
        private: Private = False,
        output: Annotated[
            str | os.PathLike[str] | None,
            "File",
            "The file to write, or the folder for all pages.",
            NOT_SENT,
        ] = None,
        force: Overwrite = False,
        **viewpoint: Unpack[Viewpoint],
    ) -> str:
        """One self-contained HTML page: a character's, or with no name the campaign's chronicle.

        It tells of game session `from_` and those after it. With `output` it is written there too.
        Without `force`, that replaces only an empty file or an earlier page of the same kind.
        """
        from xpledger.html.page import page_of
        from xpledger.store.output import output_file

        with self._view(viewpoint) as view:
            page = page_of(view, name, from_, private, self._now())
        if output is not None:
            with output_file(os.fspath(output), private=private, force=force) as file:
                file.write(page.encode())
        return page

    @read()
    def report_all(
        self,
        output: Annotated[str | os.PathLike[str], "Folder", NOT_SENT],
        *,
        from_: FromSession = 0,
        private: Private = False,
        force: Overwrite = False,
        **viewpoint: Unpack[Viewpoint],
    ) -> WrittenPages:
        """Fill the folder `output` with an index, the chronicle and every character's page.

        The campaign's earlier pages there are replaced or removed. Any other file is replaced only
        with `force`, and is never removed.
        """
        from xpledger.html.club import INDEX, Club
        from xpledger.html.folder import Folder

        path = os.fspath(output)
        with self._view(viewpoint) as view:
            folder = Folder(path, view.campaign.id, private)
            club = Club(view, from_, private, self._now(), folder, self._store.db.atomic)
        club.write(force, self._meter("Writing pages", club.steps))
        return WrittenPages(
            path,
            os.path.join(path, INDEX),
            len(folder.written),
            len(club.characters),
            sum(folder.written.values()),
            folder.remove_outdated(),
        )

    @read(players="own", gives="kinds")
    def entry_kinds(self) -> dict[str, str]:
        """The kinds of entry that this game's story can have, each in the game's own words."""
        with self._view({}) as view:
            rules, found = view.campaign.rules, {}
        for name, kind in KINDS.items():
            made_by = operation_named(kind.operation) if kind.operation else None
            is_of_use = not (made_by and made_by.needs) or made_by.needs(rules)
            if is_of_use and kind.event.shown_in_story and not kind.event.corrects:
                words = re.sub(r"^(xp|skill)\b", r"{\1}", name.replace("credits", "{money}"))
                words = in_game_words(words.replace("-", " "), rules)
                found[name] = words[:1].upper() + words[1:]
        return found

    @read(players="any")
    def chronicle(self, *, from_: FromSession = 0, **viewpoint: Unpack[Viewpoint]) -> Chronicle:
        """What the chronicle's page shows: each game session's sheets, awards and story."""
        with self._view(viewpoint) as view:
            return chronicle_of(view, check_session(from_, view.campaign.session), private=False)
