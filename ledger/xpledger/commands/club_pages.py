"""All the pages at once, for a club with no server."""

import os
from typing import Annotated, Unpack

from msgspec import Struct

from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import FromSession, Overwrite, Private
from xpledger.commands.operation import read
from xpledger.history.viewpoint import Viewpoint
from xpledger.parameters import NOT_SENT


class WrittenPages(Struct, frozen=True):
    #: The folder, and the page in it to start from.
    path: str
    index: str
    pages: int
    characters: int
    bytes: int
    #: The earlier pages that no longer belong there, by file name.
    removed: list[str]


class ClubPages(CommandBase):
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
            folder.size,
            folder.remove_outdated(),
        )
