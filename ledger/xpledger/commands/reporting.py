"""The pages that players read."""

import os
import re
from typing import Annotated, Unpack

from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import FromSession, Overwrite, Private, Who
from xpledger.commands.groups import operation_named
from xpledger.commands.operation import read
from xpledger.domain.kinds import KINDS
from xpledger.history.viewpoint import Viewpoint, check_session
from xpledger.parameters import NOT_SENT, in_game_words
from xpledger.projections.chronicle import Chronicle, chronicle_of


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
