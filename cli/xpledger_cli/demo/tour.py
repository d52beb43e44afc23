"""What the demo says, and the commands that it runs."""

from typing import NamedTuple

from xpledger_cli.demo.campaign import Landmarks


class Step(NamedTuple):
    narration: str
    command: str
    #: The exit code that the narration takes for granted.
    status: int = 0


def tour(entries: Landmarks) -> dict[str, list[Step]]:
    purchase, award = entries
    move = f'amend {award} --character rask -m "Rask found it"'
    return {
        "A dispute": [
            Step(
                "Zoë's player counts 11 XP. The sheet says 1.",
                f'dispute open {purchase} -m "I should have 11"',
            ),
            Step(
                "The statement looks for the slip behind that figure.", "statement zoe --claim 11"
            ),
            Step("The audit checks every entry against the rules.", "audit"),
            Step(
                "The answer goes on record.",
                f'dispute settle {purchase} -m "Medical costs a soldier double"',
            ),
        ],
        "A look back": [Step("How did Klik get here?", "replay klik --from 2")],
        "A slip of the finger": [
            Step("That should have been 5.", "award 50 oolo"),
            Step("Undo takes it back. Nothing is erased.", "undo"),
        ],
        "An old mistake": [
            Step("It was Rask who found the well, but Klik has spent the XP.", move, status=1),
            Step("Klik gives up the level that it paid for.", f"{move} --cascade"),
        ],
        "A taught skill": [
            Step(
                "Zoë teaches Rask to shoot. The XP is held until the course ends.",
                "train start rask beam --method teacher --teacher zoe",
            ),
            Step("A month passes.", "advance 1mo"),
        ],
        "A field repair": [
            Step("The crawler throws a track.", "breakdown klik crawler --severity major"),
            Step(
                "Klik patches it, with the player's own dice.",
                "repair klik crawler --field --roll 41 --time-roll 3",
            ),
            Step(
                "Town is five days away, and each day the patch is likelier to fail.",
                "advance 5d --roll 64 --roll 12 --stop-at-breakdown",
            ),
        ],
    }
