"""Bringing a campaign in from the files in which it was kept."""

import os
from collections.abc import Iterator
from typing import Annotated, BinaryIO, Literal, Unpack

from xpledger.commands.base import CommandBase
from xpledger.commands.operation import write
from xpledger.errors import InputError
from xpledger.importing import options as reading
from xpledger.importing.outcome import ImportOutcome
from xpledger.parameters import naming
from xpledger.projections.entries import EntryView, Narrator
from xpledger.writing.options import CorrectionOptions
from xpledger.writing.outcome import Refusal


class Importing(CommandBase):
    @write()
    def import_(
        self,
        file: Annotated[str | os.PathLike[str] | BinaryIO, "The file", naming("file")],
        *,
        name: Annotated[str | None, "Its name", "Record the file under another name."] = None,
        as_is: Annotated[
            bool, "As it is", "Record rows that break game rules, for audit to show."
        ] = False,
        new: Annotated[
            bool, "All new", "Every row is new, even if it looks imported before."
        ] = False,
        update: Annotated[
            bool, "Update", "Correct what was imported before, to match the file."
        ] = False,
        partial: Annotated[
            bool, "Partial", "The ledger also holds entries that the file does not."
        ] = False,
        lookalikes: Annotated[
            Literal["skip", "add"] | None,
            "Lookalikes",
            "For rows that look like entries from elsewhere.",
        ] = None,
        character: Annotated[
            str | None,
            "Whose log it is",
            "The whole table is this character's log.",
            naming("character"),
        ] = None,
        sheet: reading.Sheet = None,
        running_totals: reading.RunningTotals = None,
        map: reading.Meanings = None,
        ignore: reading.LeftOut = (),
        day_first: reading.DayFirst = False,
        month_first: reading.MonthFirst = False,
        decimal_mark: reading.DecimalMarkOption = None,
        encoding: reading.Encoding = None,
        **options: Unpack[CorrectionOptions],
    ) -> ImportOutcome:
        """A spreadsheet, a Markdown file or a Chummer save, as one batch.

        `file` is a path, or an open binary file with its `name`. `map` gives each field's column or
        row. The outcome's `tables`, or those in an error's `details`, say how each was understood.
        """
        from xpledger.importing.choices import Choices
        from xpledger.importing.importer import Importer

        if new and update:
            raise InputError("usage", "A file is either all new or an update, not both.")
        choices = Choices(as_is=as_is, new=new, update=update, partial=partial).given(
            lookalikes=lookalikes,
            character=character,
            sheet=sheet,
            running_totals=running_totals,
            map=map,
            ignore=ignore,
            day_first=day_first,
            month_first=month_first,
            decimal_mark=decimal_mark,
            encoding=encoding,
        )
        importer = Importer(file, name, choices, self._meter)
        try:
            with self._batch(options, CorrectionOptions, as_is=as_is) as batch:
                importer.run(batch)
        except (InputError, Refusal) as error:
            importer.explain(error)
            raise
        return importer.outcome()

    def imported_entries(self, outcome: ImportOutcome) -> Iterator[EntryView]:
        """All of an import's entries, read as you iterate. An outcome lists only the first."""
        yield from outcome.entries
        if outcome.count > len(outcome.entries) and not outcome.dry_run:
            first = outcome.entries[0].number
            with self._view({}) as view:
                narrate = Narrator.of(view)
                rest = view.records.recorded(
                    first + len(outcome.entries), first + outcome.count - 1
                )
                yield from (narrate(event) for event in rest if not event.is_copy)
