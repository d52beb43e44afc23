"""The pages that players read."""

from typing import Unpack

from xpledger.commands.base import CommandBase
from xpledger.commands.operation import operation
from xpledger.history.viewpoint import Viewpoint


class Reporting(CommandBase):
    @operation
    def report(
        self,
        name: str | None = None,
        *,
        from_: int = 0,
        private: bool = False,
        **viewpoint: Unpack[Viewpoint],
    ) -> str:
        """One self-contained HTML page: a character's, or with no name the campaign's chronicle.

        It tells of game session `from_` and those after it.
        """
        from xpledger.html.page import page_of

        with self._view(viewpoint) as view:
            return page_of(view, name, from_, private)
