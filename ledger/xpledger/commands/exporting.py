"""Taking everything out of a campaign, and making a campaign from a lossless export."""

import os
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Annotated, BinaryIO, Literal, Self, Unpack

from msgspec import Struct

from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import Overwrite, Private
from xpledger.commands.open_campaign import Surroundings
from xpledger.commands.operation import DryRun, operation, read
from xpledger.errors import InputError
from xpledger.parameters import NOT_SENT
from xpledger.store.application import CampaignApplication
from xpledger.store.backends.base import Location
from xpledger.store.store import Store
from xpledger.text import listed

if TYPE_CHECKING:
    from eventsourcing.application import LocalNotificationLog

ExportFormat = Literal["jsonl", "csv", "ledger"]
#: A path, or a file that is open in binary mode.
File = str | os.PathLike[str] | BinaryIO


class Export(Struct, frozen=True):
    format: ExportFormat
    #: The entries written: all, those of the story, or those that move XP or credits.
    count: int
    private_notes_left_out: int
    #: The receipt for the campaign as it was exported.
    receipt: str


class LoadedExport(Struct, frozen=True):
    name: str
    count: int
    private_notes: int
    receipt: str
    dry_run: bool


class Exporting(CommandBase):
    @property
    def application(self) -> CampaignApplication:
        """The campaign as an application of the eventsourcing library."""
        return self._store

    @property
    def notification_log(self) -> "LocalNotificationLog":
        """Every entry, in the order of recording."""
        return self._store.notification_log

    @read()
    def export(
        self,
        format: Annotated[ExportFormat, "Format", "Everything, a table, or a journal."],
        output: Annotated[File, "File", "Default: standard output.", NOT_SENT],
        *,
        private: Private = False,
        force: Overwrite = False,
    ) -> Export:
        """Write the campaign out. A path is written whole or not at all, never over a campaign.

        Without `force`, it replaces only an empty file or an earlier export of the same kind.
        """
        from xpledger.exporting import journal, lossless, story_csv
        from xpledger.exporting.run import ExportRun
        from xpledger.store.output import output_file

        writers = {
            "jsonl": lossless.lossless,
            "csv": story_csv.story_csv,
            "ledger": journal.journal,
        }
        if format not in writers:
            raise InputError("usage", f'An export is {listed([*writers], "or")}, not "{format}".')
        pages_of, store = writers[format], self._store
        with ExitStack() as stack:
            if isinstance(output, str | os.PathLike):
                file = output_file(os.fspath(output), private=private, force=force)
                output = stack.enter_context(file)
            with store.db.atomic():
                run = ExportRun.begin(store, private, self._meter("Exporting", store.head().last))
                for page in pages_of(run):
                    output.write(page)
        return Export(format, run.written.entries, run.notes_left_out, run.receipt)

    @classmethod
    @operation
    def init_from(
        cls, campaign: Location, export: File, **surroundings: Unpack[Surroundings]
    ) -> Self:
        """Make a campaign from a jsonl export, never over an existing one, and open it."""
        cls.create_from(campaign, export, surroundings=surroundings)
        return cls.open(campaign, **surroundings)

    @classmethod
    @operation
    def create_from(
        cls,
        campaign: Location,
        export: File,
        *,
        dry_run: bool = False,
        surroundings: Surroundings | None = None,
    ) -> LoadedExport:
        """Like `init_from`, but it can be a dry run, and it says what the export held."""
        from xpledger.exporting.loading import loader_of

        with (
            loader_of(export) as loader,
            suppress(DryRun),
            Store.create(
                campaign, loader.heading.campaign, private=loader.heading.private_notes > 0
            ) as store,
        ):
            meter = cls(store, **(surroundings or {}))._meter
            loader.load(store, meter("Checking", loader.entries))
            store.rebuild(meter("Indexing", loader.entries))
            name = store.campaign().name
            if dry_run:
                raise DryRun
        heading = loader.heading
        return LoadedExport(name, loader.entries, heading.private_notes, heading.receipt, dry_run)
