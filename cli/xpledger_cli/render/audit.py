"""The audit, which judges the spending, and the verification, which judges the file."""

from xpledger import Audit, Blank, Finding, Verification, counted, suggest
from xpledger_cli.render.entries import show_finding
from xpledger_cli.render.screen import Screen


def show_audit(screen: Screen, audit: Audit) -> None:
    screen.heading(f"Audit of {counted(audit.checked, 'entry', 'entries')}", audit.viewpoint)
    if audit.findings:
        screen.text(f"{counted(len(audit.findings), 'finding')}:", "red")
        for finding in audit.findings:
            show_finding(screen, finding, _legality(finding))
    if audit.ruled:
        screen.text(f"{counted(len(audit.ruled), 'finding')} let stand by a ruling:", "yellow")
        for finding in audit.ruled:
            ruling = f'Ruling {finding.ruling_entry}: "{finding.ruling}"'
            show_finding(screen, finding, _legality(finding), ruling)
    if audit.findings:
        screen.blank()
        entry = audit.findings[0].entry
        screen.text("Amend or void each entry, or let it stand.")
        screen.suggest(suggest(f"To see entry {entry} in full", "show", entry=entry))
        if audit.findings[0].code != "orphaned":
            screen.suggest(suggest("To let it stand", "allow", entry=entry, reason=Blank.REASON))
        return
    screen.text(f"Every {'other ' if audit.ruled else ''}entry keeps the rules.", "green")
    screen.text("That judges the spending. The verify command judges the file itself.", "dim")


def show_verification(screen: Screen, found: Verification) -> None:
    if not found.problems:
        entries = counted(found.entries, "entry", "entries")
        screen.text(f"Sound: the chain of {entries} holds, and every cache agrees.", "green")
        for receipt in found.receipts:
            screen.text(f"Receipt {receipt} holds.", "green")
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


def _legality(finding: Finding) -> str:
    if not finding.legal_when_recorded:
        return "It already broke this rule when it was recorded."
    cause = f"entry {finding.cause}" if finding.cause else "a later correction"
    return f"It was legal when it was recorded; {cause} made it fail."
