"""Comparing two accounts of the same thing. Nothing here records anything."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Unpack

from xpledger.commands.common_parameters import InCurrency, Private, Who
from xpledger.commands.open_campaign import OpenCampaign
from xpledger.commands.operation import read
from xpledger.errors import InputError, StoreError
from xpledger.history.view import View
from xpledger.history.viewpoint import check_session, reject_unknown, resolve, seal_of
from xpledger.importing.choices import Choices
from xpledger.importing.files.opening import File
from xpledger.importing.options import ReadingOptions
from xpledger.parameters import PLAYER, naming
from xpledger.projections.comparing.changes import Mark, PastChanges, changes_since
from xpledger.projections.comparing.characters import EarningsComparison, earnings_compared
from xpledger.projections.comparing.copies import CopiesComparison, copies_compared
from xpledger.projections.comparing.likenesses import Calendar
from xpledger.projections.comparing.own_list import Comparison, compared_with
from xpledger.store.chain import Receipt
from xpledger.store.store import Store
from xpledger.suggestions import Blank, retry, suggest

#: Enough of a receipt's shape to tell it from a number or a date, even when it is cut short.
_LIKE_A_RECEIPT = r"\W*[0-9a-fA-F]{6}[-\u2010-\u2015].*"


class Comparing(OpenCampaign):
    @read(players="any")
    def compare(
        self,
        name: Who | None = None,
        other: Annotated[Who | None, "Another character"] = None,
        *,
        with_: Annotated[
            File | None,
            "The file",
            "The character's own log or save or, with no name, a copy of the campaign.",
            naming("file"),
            PLAYER,
        ] = None,
        in_: InCurrency = None,
        from_player: Annotated[
            bool,
            "The file is a player's",
            "Read the file under smaller limits, and name no other character in an error.",
        ] = False,
        **reading: Unpack[ReadingOptions],
    ) -> EarningsComparison | Comparison | CopiesComparison:
        """Compare two characters, a character with their own log, or two copies of the campaign.

        `with_` is a path, or an open binary file that has a `name`. It is read as `import_` would.
        """
        reject_unknown(reading, ReadingOptions)
        if (other is None) == (with_ is None) or (name is None and with_ is None):
            problem = (
                "Compare two characters, a character with a file, or the campaign with a copy."
            )
            raise InputError("usage", problem)
        if name is None and in_ is not None:
            raise InputError("usage", "Two copies of a campaign are compared in every currency.")
        if (name is None or with_ is None) and Choices().given(**reading) != Choices():
            raise InputError("usage", "Only a character's own log has options for reading it.")
        with self._view({}) as view:
            if name is None:
                assert with_ is not None
                return _with_copy(view, with_)
            character, currency = view.existing(name), view.campaign.rules.currency_named(in_)
            if with_ is None:
                if (second := view.existing(other or "")).id == character.id:
                    raise InputError("usage", f"Both of those are {character.name}.").at("other")
                return earnings_compared(view, character.id, second.id, currency)
            from xpledger.importing.one_character import character_log
            from xpledger.importing.own_log import list_in

            choices = Choices(from_player=from_player).given(**reading)
            who = character.name
            log = character_log(view.story, who, with_, None, choices, self._meter)
            theirs = list_in(log, who, currency, Calendar(view.story.timeline))
            return compared_with(view, character, currency, theirs)

    @read(players="any")
    def changes(
        self,
        name: Who | None = None,
        *,
        since: Annotated[
            int | date | str | None,
            "Since",
            "A receipt, an entry's number, or a date and time.",
            PLAYER,
        ] = None,
        session: Annotated[
            int | None, "Since the end of game session", naming("session"), PLAYER
        ] = None,
        in_: InCurrency = None,
        private: Private = False,
    ) -> PastChanges:
        """What was recorded after some moment and alters the story up to then."""
        if (since is None) == (session is None):
            problem = "Say since when: a receipt, an entry, a time, or else a game session."
            raise InputError("usage", problem).at("since")
        with self._view({}) as view:
            story = view.story
            if session is not None:
                mark = Mark.at_end_of(story, check_session(session, story.last_session))
            elif isinstance(since, str) and re.fullmatch(_LIKE_A_RECEIPT, since, re.DOTALL):
                mark = Mark.after(story, self._entry_of(Receipt.parse(since)))
            else:
                mark = Mark.after(
                    story, resolve(view.records, {"as_recorded": since}).story.recorded
                )
            stream = None if name is None else view.find(name)
            currency = view.campaign.rules.currency_named(in_)
            return changes_since(view, mark, stream, currency, private)

    def _entry_of(self, receipt: Receipt) -> int:
        store = self._store
        seal = seal_of(store, min(receipt.entry, store.head().last))
        if Receipt.of(store.campaign_id, seal) == receipt:
            return receipt.entry
        raise InputError(
            "bad-receipt",
            "That receipt does not hold: it is mistyped, or was given for another record.",
            suggest("To check the whole campaign against it", "verify", receipts=[str(receipt)]),
        ).at("since")


def _with_copy(here: View, file: File) -> CopiesComparison:
    with _on_disk(file) as path:
        try:
            copy = Store.open(path)
        except StoreError as error:
            # It is the file that is at fault, and not the campaign.
            problem = error.message
            if path is not file:
                problem = problem.replace(os.fspath(path), getattr(file, "name", "The file"))
            is_a_log = retry("If it is a character's own log", name=Blank.NAME)
            raise InputError("bad-file", problem, is_a_log).at("with_") from error
        with closing(copy), copy.db.atomic():
            return copies_compared(here, resolve(copy, {}))


@contextmanager
def _on_disk(file: File) -> Iterator[str | os.PathLike[str]]:
    if isinstance(file, str | os.PathLike):
        yield file
        return
    with TemporaryDirectory(prefix="xpledger-") as folder:
        path = Path(folder, "copy.xpl").resolve()
        path.write_bytes(file.read())
        yield path
