"""The verification, which judges the file, and a recovery."""

from xpledger import EntryView, Verification, counted, suggest
from xpledger_cli.render.comparing import show_latest
from xpledger_cli.render.screen import Screen


def show_verification(screen: Screen, found: Verification) -> None:
    if not found.problems:
        entries = counted(found.entries, "entry", "entries")
        screen.text(f"Sound: the chain of {entries} holds, and every cache agrees.", "green")
        for receipt in found.receipts:
            screen.text(f"Receipt {receipt} holds.", "green")
            if count := found.changes[receipt]:
                changes = counted(count, "change has", "changes have")
                screen.text(f"Since then, {changes} been made to the story up to it.", "yellow")
                screen.suggest(suggest("To see what, by whom and why", "changes", since=receipt))
            else:
                screen.text("Nothing in the story up to it has been changed since.", "green")
        if found.absent_private_notes:
            screen.text(f"This copy lacks {counted(found.absent_private_notes, 'private note')}.")
        if not found.receipts:
            screen.text("Only a receipt can show a chain that was cut short or recomputed.", "dim")
        return
    screen.text("The campaign does not verify:", "red")
    for problem in found.problems:
        screen.text(f"- {problem.message}", indent=2, hang=2)
    if all(problem.part == "cache" for problem in found.problems):
        screen.suggest(suggest("The entries are sound. To mend the caches", "rebuild"))
    elif any(problem.part != "receipt" for problem in found.problems):
        screen.text("No command can mend this. Go back to a backup that verifies.")


def show_recovery(screen: Screen, message: str, set_aside: list[EntryView] | None) -> None:
    screen.text(message)
    if set_aside is None:
        screen.text("It could not be read, so what the backup lacks cannot be listed.", "yellow")
    elif set_aside:
        entries = counted(len(set_aside), "entry", "entries")
        screen.text(f"Set aside with it, and not in the backup, {entries}:", "yellow")
        show_latest(screen, set_aside)
