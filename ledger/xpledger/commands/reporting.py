"""The pages that players read."""

import os
from typing import Annotated, Unpack

from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import (
    FromSession,
    Overwrite,
    Private,
    Who,
)
from xpledger.commands.operation import read
from xpledger.history.viewpoint import Viewpoint
from xpledger.parameters import Parameter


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
            Parameter("File", "The file to write, or the folder for all pages.", sender="nobody"),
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
