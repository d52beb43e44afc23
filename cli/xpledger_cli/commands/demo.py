"""demo."""

import os
import shlex
from typing import NamedTuple, TypedDict

import click

from xpledger import Blank, InputError, Surroundings, XpledgerError, suggest
from xpledger_cli import completion
from xpledger_cli.app import App
from xpledger_cli.command_lines import quoted
from xpledger_cli.demo.campaign import Evenings, make_demo
from xpledger_cli.demo.tour import Step, tour
from xpledger_cli.main import main
from xpledger_cli.making import command
from xpledger_cli.render.screen import Screen


class Shown(TypedDict):
    scene: str
    narration: str
    command: str
    status: int
    output: str


class Demo(NamedTuple):
    campaign: str
    chronicle: str
    steps: list[Shown]


@command("demo", "demo", "demo sample.xpl")
@click.argument("path", default="demo.xpl", shell_complete=completion.files)
def demo(app: App, path: str) -> None:
    """Make a sample campaign, and walk through it.

    It goes to PATH (demo.xpl), with its chronicle beside it. Nothing is overwritten, and your
    own campaign is never opened.
    """
    chronicle = path.removesuffix(".xpl") + ".html"
    if "://" in path:
        raise click.UsageError("The demo makes a file. Give it a path, not a URL.")
    if taken := next(filter(os.path.lexists, (path, chronicle)), None):
        raise InputError(
            "exists",
            f"{taken} already exists, and the demo overwrites nothing.",
            suggest("To choose another name", "demo", path=Blank.FILE),
        )
    evenings = Evenings()
    surroundings: Surroundings = {"now": evenings, "by": "referee"}
    scenes = tour(make_demo(path, evenings))
    scenes["The chronicle"] = [
        Step("One page for the players to keep.", f"report -o {shlex.quote(chronicle)}")
    ]

    def run(scene: str, step: Step) -> Shown:
        draft, inner = app.screen.draft(plain=app.json), App(surroundings)
        inner.command_lines.campaign = path
        inner.screen = inner.errors = draft
        status = main(shlex.split(step.command), inner)
        line, output = f"xpledger {step.command}", draft.take()
        if status != step.status:
            raise XpledgerError("demo-failed", f"The demo stopped at `{line}`. {output}")
        return Shown(
            scene=scene, narration=step.narration, command=line, status=status, output=output
        )

    # It all runs before any of it is printed, so that a closed pipe leaves no half-made sample.
    app.command_lines.campaign = path
    steps = [run(scene, step) for scene, steps in scenes.items() for step in steps]
    made = Demo(click.format_filename(path), click.format_filename(chronicle), steps)
    app.show(made, _show_demo, made._asdict())


def _show_demo(screen: Screen, made: Demo) -> None:
    choice = f"-c {quoted(made.campaign)}"
    screen.text(
        "Four characters have played three evenings, and the fourth begins. "
        f"Each command below was really run on that sample, as if with {choice}."
    )
    scene = ""
    for step in made.steps:
        screen.blank()
        if step["scene"] != scene:
            scene = step["scene"]
            screen.heading(f"== {scene} ".ljust(screen.width, "="))
        screen.text(step["narration"])
        screen.line(f"$ {step['command']}", "cyan")
        screen.relay(step["output"])
    screen.blank()
    screen.line(f"Open the chronicle in a browser: {made.chronicle}")
    screen.suggest(suggest("To play on in the sample", "status"))
