"""What an export left out, and what was made from one."""

from collections.abc import Iterator

from xpledger import Export, LoadedExport, counted
from xpledger_cli.render.screen import Screen


def export_notices(export: Export, private: bool) -> Iterator[str]:
    if count := export.private_notes_left_out:
        why = (
            "A jsonl export also holds those of the entries that are not in this one."
            if private
            else "Add --private to include private notes."
        )
        yield f"Left out {counted(count, 'private note')}. {why}"


def show_loaded(screen: Screen, loaded: LoadedExport) -> None:
    held = counted(loaded.count, "entry", "entries")
    if loaded.private_notes:
        held += f" and {counted(loaded.private_notes, 'private note')}"
    verb = "Dry run: nothing was written. This would make" if loaded.dry_run else "Made"
    screen.text(f"{verb} {loaded.name} from the export, with {held}.")
    screen.text("The chain is whole, and ends at this receipt:")
    screen.line(f"  {loaded.receipt}", "cyan")
