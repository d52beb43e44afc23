"""On a terminal, a file's questions are answered in place."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from xpledger import InputError, counted
from xpledger_cli.app import App
from xpledger_cli.render.importing import show_balances
from xpledger_cli.render.screen import Screen
from xpledger_cli.render.terminal import is_terminal

T = TypeVar("T")
Arguments = dict[str, Any]

_ALL = "a"


def asking(app: App, call: Callable[..., T], arguments: Arguments) -> T:
    """Make the call, again with each round of answers. With no answer, its refusal stands."""
    while True:
        try:
            return call(**arguments)
        except InputError as error:
            can_ask = not app.json and sys.stdin.isatty() and is_terminal(sys.stderr)
            if not (can_ask and error.details.get("questions")):
                raise
            app.progress.stop()
            if not (answered := _answered(app.errors, error.details, arguments)):
                raise
            arguments = answered


def _answered(screen: Screen, details: Any, arguments: Arguments) -> Arguments | None:
    questions = details["questions"]
    screen.text(f"{counted(len(questions), 'question')}, before anything is recorded.", "bold")
    if details["xp"]:
        screen.text("If the first answer is right" + " each time" * bool(questions[1:]) + ":")
        show_balances(screen, details["xp"], details["xp_word"])
    for number, question in enumerate(questions):
        screen.blank()
        screen.text(question.message, "yellow")
        menu = {str(n): answer.words for n, answer in enumerate(question.answers, 1)}
        if rest := questions[number + 1 :]:
            menu[_ALL] = f"To take the first answer here, and for the other {len(rest)}"
        if not (chosen := _chosen(screen, menu)):
            return None
        answers: Sequence[Any] = [each.answers[0] for each in questions[number:]]
        for answer in answers if chosen == _ALL else [question.answers[int(chosen) - 1]]:
            arguments = answer.added_to(arguments)
        if chosen != "1":
            break  # The questions that follow took the first answer for granted.
    screen.blank()
    return arguments


def _chosen(screen: Screen, menu: dict[str, str]) -> str:
    """Empty if the referee would rather stop."""
    for key, words in menu.items():
        screen.text(f"{key}. {words}", indent=2, hang=3)
    while True:
        sys.stderr.write("Your answer (Enter to stop): ")
        sys.stderr.flush()
        if (typed := sys.stdin.readline().strip().lower()) in ("", *menu):
            return typed
