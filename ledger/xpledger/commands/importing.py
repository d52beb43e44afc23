"""Bringing a campaign in from the files in which it was kept."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import BinaryIO, Literal, Unpack

from xpledger.commands.base import CommandBase
from xpledger.commands.operation import write
from xpledger.errors import InputError
from xpledger.importing.outcome import ImportOutcome
from xpledger.projections.entries import EntryView, Narrator
from xpledger.writing.options import CorrectionOptions
from xpledger.writing.outcome import Refusal


class Importing(CommandBase):
    @write()
    def import_(
        self,
        file: str | os.PathLike[str] | BinaryIO,
        *,
        name: str | None = None,
        as_is: bool = False,
        new: bool = False,
        update: bool = False,
        partial: bool = False,
        lookalikes: Literal["skip", "add"] | None = None,
        sheet: str | None = None,
        character: str | None = None,
        running_totals: bool | None = None,
        map: Mapping[str, str] | None = None,
        ignore: Iterable[str] = (),
        day_first: bool = False,
        month_first: bool = False,
        decimal_mark: Literal["point", "comma"] | None = None,
        encoding: str | None = None,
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
        if lookalikes not in (None, "skip", "add"):
            raise InputError("usage", "What to do with lookalikes is skip or add.")
        choices = Choices.of(
            sheet=sheet,
            running_totals=running_totals,
            map=map,
            ignore=ignore,
            day_first=day_first,
            month_first=month_first,
            decimal_mark=decimal_mark,
            encoding=encoding,
        )
        choices = replace(
            choices,
            character=character,
            partial=partial,
            as_is=as_is,
            new=new,
            update=update,
            lookalikes=lookalikes,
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
