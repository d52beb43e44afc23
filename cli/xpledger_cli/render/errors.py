"""A refusal says what is wrong, the figures, and the command that would work."""

import re
from collections.abc import Iterator

from xpledger import Refusal, XpledgerError
from xpledger.errors import quoted
from xpledger.history.consequences import Remedies
from xpledger_cli.app import App
from xpledger_cli.render.entries import show_finding
from xpledger_cli.render.json import write_json
from xpledger_cli.render.screen import Screen

_EFFECTS = {
    "reprice": "charge the prices that are now due",
    "cascade": "void the entries that would fail",
    "ruling": "let it stand, with your reason",
}


def show_error(app: App, error: XpledgerError) -> None:
    message, hint = _masked(error.message), _masked(error.hint)
    ways = list(_ways(app.arguments, error)) if isinstance(error, Refusal) else []
    if app.json:
        whole = f"{message} {hint}".strip().encode(errors="backslashreplace").decode()
        write_json(
            {
                "error": {"code": error.code, "message": whole},
                "findings": error.findings if isinstance(error, Refusal) else [],
                "ways": [command for _, command in ways],
            }
        )
    elif isinstance(error, Refusal):
        _show_refusal(app.errors, error, ways)
    else:
        first, *rest = message.split("\n") if error.lists else [message]
        app.errors.text(f"Error: {first}", "red")
        for line in rest:
            app.errors.text(line, indent=2, hang=2)
        if hint:
            app.errors.advice(hint)


def _show_refusal(screen: Screen, refusal: Refusal, ways: list[tuple[str, str]]) -> None:
    screen.text("Refused, and nothing was recorded. This would break the rules:", "red")
    for finding in refusal.findings:
        show_finding(screen, finding, new=finding.entry >= refusal.first_new)
    if refusal.count > len(refusal.findings):
        screen.text(f"and {refusal.count - len(refusal.findings):,} more.", indent=7)
    if ways or refusal.hint:
        screen.blank()
    if refusal.hint:
        screen.advice(refusal.hint)
    for effect, command in ways:
        screen.text(f"To {effect}:")
        screen.line(f"  {command}", "cyan")


def _ways(arguments: list[str], refusal: Refusal) -> Iterator[tuple[str, str]]:
    for way in refusal.ways:
        wanted = [remedy for remedy in Remedies._fields if getattr(way, remedy)]
        given = {argument.partition("=")[0] for argument in arguments}
        added = [remedy for remedy in wanted if f"--{remedy}" not in given]
        options = [w for r in added for w in (f"--{r}", "REASON")[: 2 if r == "ruling" else 1]]
        end = arguments.index("--") if "--" in arguments else len(arguments)
        words = _without_secrets([*arguments[:end], *options, *arguments[end:]])
        line = " ".join(w if re.fullmatch(r"[\w./=:-]+", w) else quoted(w) for w in words)
        effect = ", then ".join(_EFFECTS[remedy] for remedy in wanted)
        yield effect, f"xpledger {line}".encode(errors="backslashreplace").decode()


def _without_secrets(words: list[str]) -> Iterator[str]:
    for previous, word in zip(["", *words], words, strict=False):
        if previous == "--private-note":
            yield "NOTE"
        elif word.startswith("--private-note="):
            yield "--private-note=NOTE"
        elif word != "--json":
            yield _masked(word)


def _masked(text: str) -> str:
    """Any URL's password, in either place that it can be, is left out."""
    text = re.sub(r"(?i)(password\s*=\s*)('[^']*'|[^&\s]*)", r"\1***", text)
    return re.sub(r"(?s)(\w:/+[^:/\s]*):.*@", r"\1@", text)
