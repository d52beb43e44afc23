"""What a file says of one character, read as an import reads it. Nothing is recorded."""

from dataclasses import replace
from typing import NamedTuple

from xpledger.history.story import Story
from xpledger.importing.choices import Choices
from xpledger.importing.contents import Meter
from xpledger.importing.files.opening import File, name_of
from xpledger.importing.rounds import read_contents
from xpledger.importing.rows import AWARD, CHECKS, OPENING, SPENDING, Row


class CharacterLog(NamedTuple):
    file: str
    #: In the order of the story. What a roster says that they began with comes first.
    rows: list[Row]
    #: The balances and totals that the file states for them.
    stated: list[Row]
    #: Their skills and abilities, where the file gives them.
    ratings: dict[str, int]
    notices: list[str]


def character_log(
    story: Story, who: str, file: File, name: str | None, choices: Choices, meter: Meter
) -> CharacterLog:
    """`who` is a full name. A log that names nobody, or a save, is taken for theirs."""
    name = name_of(file, name)
    choices = replace(choices, subject=who, as_is=True)
    with read_contents(story, file, name, choices, meter) as contents:
        if contents.problems.found or contents.problems.questions:
            raise contents.problems.error()
        rows: list[Row] = []
        ratings: dict[str, int] = {}
        for opening in (each for each in contents.roster if each.member.who == who):
            member = opening.member
            ratings = {skill: level or 1 for skill, level in member.skills.items()}
            ratings |= member.abilities
            rows += [
                Row(0, *member.cell, who, "", 0, "", kind, amount, currency, role=OPENING)
                for currency, balance in opening.balances.items()
                for kind, amount in ((AWARD, balance.earned), (SPENDING, balance.spent))
                if amount
            ]
        rows += contents.spool.of(who)
        return CharacterLog(
            name,
            [row for row in rows if row.kind not in CHECKS],
            [row for row in rows if row.kind in CHECKS],
            ratings,
            list(contents.problems.notices),
        )
