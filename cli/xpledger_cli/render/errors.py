"""A refusal says what is wrong, the figures, and the commands that would work."""

from msgspec.structs import asdict

from xpledger import Refusal, XpledgerError, without_password
from xpledger_cli.app import App
from xpledger_cli.render.entries import show_finding
from xpledger_cli.render.json import write_json
from xpledger_cli.render.screen import Screen
from xpledger_cli.usage import UsageError


def show_error(app: App, error: XpledgerError) -> None:
    if app.json:
        write_json(_as_json(app, error))
        return
    screen = app.errors
    if isinstance(error, Refusal):
        _show_findings(screen, error)
    else:
        message = without_password(error.message)
        first, *rest = message.split("\n") if error.lists else [message]
        screen.text(f"Error: {first}", "red")
        for line in rest:
            screen.text(line, indent=2, hang=2)
    if error.hint:
        screen.text(without_password(error.hint))
    if isinstance(error, UsageError) and error.example:
        screen.line(f"For example: {error.example}")
    for suggestion in error.suggestions:
        screen.suggest(suggestion)


def _show_findings(screen: Screen, refusal: Refusal) -> None:
    screen.text("Refused, and nothing was recorded. This would break the rules:", "red")
    for finding in refusal.findings:
        show_finding(screen, finding, new=finding.entry >= refusal.first_new)
    if refusal.count > len(refusal.findings):
        screen.text(f"and {refusal.count - len(refusal.findings):,} more.", indent=7)
    screen.blank()


def _as_json(app: App, error: XpledgerError) -> dict[str, object]:
    commands = [app.command_lines.of(suggestion) for suggestion in error.suggestions]
    sentences = [str(error), *dict.fromkeys(command.reminder for command in commands)]
    message = without_password(" ".join(sentences).strip())
    refusal = error if isinstance(error, Refusal) else None
    return {
        "error": {
            "code": error.code,
            "message": message,
            "field": error.field,
            "suggestions": [
                {**asdict(suggestion), "command": command.text}
                for suggestion, command in zip(error.suggestions, commands, strict=True)
            ],
        },
        **error.details,
        "findings": refusal.findings if refusal else [],
        "ways": [command.text for command in commands[-len(refusal.ways) :]]
        if refusal and refusal.ways
        else [],
    }
