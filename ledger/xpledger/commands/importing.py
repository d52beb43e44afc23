"""Bringing a campaign in from a spreadsheet."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, Unpack

from xpledger.commands.base import CommandBase
from xpledger.commands.operation import write
from xpledger.errors import InputError
from xpledger.importing.outcome import ImportOutcome
from xpledger.projections.entries import EntryView, Narrator
from xpledger.writing.options import CorrectionOptions
from xpledger.writing.outcome import Refusal


class Importing(CommandBase):
    @write
    def import_(
        self,
        file: str | os.PathLike[str],
        *,
        as_is: bool = False,
        new: bool = False,
        sheet: str | None = None,
        map: Mapping[str, str] | None = None,
        ignore: Iterable[str] = (),
        day_first: bool = False,
        month_first: bool = False,
        decimal_mark: Literal["point", "comma"] | None = None,
        encoding: str | None = None,
        **options: Unpack[CorrectionOptions],
    ) -> ImportOutcome:
        """A roster, a long log or a wide grid, as one batch. `map` gives each field's column."""
        from xpledger.importing.importer import Choices, Importer

        if day_first and month_first:
            raise InputError("usage", "Give --day-first or --month-first, not both.")
        if decimal_mark not in (None, "point", "comma"):
            raise InputError("usage", "The decimal mark is point or comma.")
        choices = Choices(
            as_is=as_is,
            new=new,
            sheet=sheet,
            mapping=map or {},
            ignore=[ignore] if isinstance(ignore, str) else ignore,
            day_first=day_first if day_first or month_first else None,
            decimal_mark=decimal_mark,
            encoding=encoding,
        )
        try:
            with self._batch(options, CorrectionOptions, as_is=as_is) as batch:
                importer = Importer(batch, file, choices, self._meter)
                importer.run()
        except Refusal as refusal:
            if not as_is and any(way.ruling for way in refusal.ways):
                refusal.hint = "To record the rows as they are, for `audit` to show, add --as-is."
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
