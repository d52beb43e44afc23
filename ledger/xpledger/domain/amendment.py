"""What the referee can ask to change in an entry. Each kind declares which of these it takes."""

import datetime
from collections.abc import Mapping
from typing import Literal, TypedDict, cast

from xpledger.domain.entry import Person
from xpledger.errors import InputError
from xpledger.rules.currencies import Amount
from xpledger.rules.model import RulesSource
from xpledger.rules.parts import Severity


class Changes(TypedDict, total=False):
    """Characters have been found by their names. All else is as it was typed."""

    xp: Amount
    credits: Amount
    amount: Amount
    in_: str
    gets: Amount
    gets_in: str
    paid: Amount
    fee: Amount
    skill: list[str]
    to: int
    points: int
    name: str
    psa: str
    favour: list[str]
    add: list[str]
    drop: list[str]
    race: str
    player: str
    abilities: Mapping[str, int]
    opening: bool
    experienced: bool
    table: str
    method: str
    teacher: Person
    teacher_level: int
    takes: str
    item: str
    kind: str
    level: int
    for_: str
    receiver: Person
    #: For a repair, an empty severity or mechanic is one that the referee does not name.
    severity: Severity | Literal[""]
    field: bool
    mechanic: Person | Literal[""]
    roll: int
    time_roll: int
    title: str
    date: datetime.date | str
    rules: RulesSource
    settings: Mapping[str, object]


def one_skill(changes: Changes) -> str | None:
    skills = changes.get("skill", [])
    if len(skills) > 1:
        raise InputError("usage", "This entry has one skill, so give only one.")
    return skills[0] if skills else None


def given(**options: object) -> Changes:
    """The options that were given at all."""
    return cast(Changes, {name: value for name, value in options.items() if value is not None})
