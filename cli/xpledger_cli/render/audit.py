"""The audit, which judges the spending."""

from xpledger import Audit, Blank, Finding, counted, suggest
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


def _legality(finding: Finding) -> str:
    if not finding.legal_when_recorded:
        return "It already broke this rule when it was recorded."
    cause = f"entry {finding.cause}" if finding.cause else "a later correction"
    return f"It was legal when it was recorded; {cause} made it fail."
