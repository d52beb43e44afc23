"""The slider's frames: one for each game session as corrected, then one for each as recorded.

Each line of a sheet is written once, with the frames that show it. So the page grows with what
changes, and its script has nothing to work out.
"""

from collections.abc import Callable, Hashable, Iterable
from itertools import chain
from typing import Any, NamedTuple

from msgspec.structs import astuple

from xpledger.projections.chronicle import Chronicle, ChronicleCharacter
from xpledger.projections.sheet import Sheet
from xpledger.rules.currencies import XP, Amount


class Shown(NamedTuple):
    value: Any
    #: Runs of frames, such as "0-3 12-15".
    frames: str
    #: Whether it is out of sight as the page opens, and so in a reader that runs no script.
    hidden: bool
    #: Its place among the lines, by when each first appears.
    order: int


class _Heading(NamedTuple):
    """As much of a sheet as says who the character is."""

    name: str
    race: str | None
    psa: str | None
    player: str | None
    retired: bool
    is_account: bool

    @classmethod
    def of(cls, sheet: Sheet) -> "_Heading":
        return cls(sheet.name, sheet.race, sheet.psa, sheet.player, sheet.retired, sheet.is_account)


_LINES: dict[str, Callable[[Sheet], Iterable[Hashable]]] = {
    "card": lambda sheet: [None],
    "name": lambda sheet: [_Heading.of(sheet)],
    "level": lambda sheet: [] if sheet.level is None else [sheet.level],
    "available": lambda sheet: [sheet.xp.available] if sheet.level is None else [],
    "earned": lambda sheet: [sheet.xp.earned],
    "spent": lambda sheet: [sheet.xp.spent] if sheet.xp.spent or sheet.level is None else [],
    "held": lambda sheet: [sheet.xp.held] if sheet.xp.held else [],
    "money": lambda sheet: [
        (currency.title, sheet.balances[key].available)
        for key, currency in sheet.terms.currencies.items()
        if key != XP and any(astuple(sheet.balances[key]))
    ],
    "groups": lambda sheet: sheet.groups,
    "skills": lambda sheet: [
        (group, name, sheet.rating(name)) for group, names in sheet.groups.items() for name in names
    ],
    "abilities": lambda sheet: sheet.abilities.items(),
    "courses": lambda sheet: sheet.courses,
    "items": lambda sheet: sheet.items.items(),
}


class Frames:
    def __init__(self, chronicle: Chronicle) -> None:
        self._chronicle = chronicle
        self.last = len(chronicle.endings) - 1

    def captions(self) -> list[Shown]:
        endings = self._chronicle.endings
        return self._shown(
            [
                *([(each.session, each.title, each.played, each.clock)] for each in endings),
                *([(each.session, each.title, each.played, each.clock_then)] for each in endings),
            ]
        )

    def card(self, member: ChronicleCharacter) -> dict[str, list[Shown]]:
        """`other` tells how a sheet differs on the other axis: the axis, and its XP available."""
        sheets = [*member.sheets, *member.sheets_then]
        card = {
            part: self._shown(lines(sheet) if sheet else () for sheet in sheets)
            for part, lines in _LINES.items()
        }
        # As the latest sheet orders them, and then whatever only earlier ones have.
        latest_first = list(filter(None, [*reversed(member.sheets), *member.sheets_then]))
        groups = _ranks(sheet.groups for sheet in latest_first)
        skills = _ranks(names for sheet in latest_first for names in sheet.groups.values())
        card["groups"].sort(key=lambda shown: groups[shown.value])
        card["skills"].sort(key=lambda shown: skills[shown.value[1]])
        card["other"] = self._shown(
            [(frame > self.last, _available_if_other(sheet, other))]
            if sheet and sheet != other
            else ()
            for frame, (sheet, other) in enumerate(
                zip(sheets, [*member.sheets_then, *member.sheets], strict=True)
            )
        )
        return card

    def _shown(self, frames: Iterable[Iterable[Hashable]]) -> list[Shown]:
        found: dict[Hashable, list[list[int]]] = {}
        for frame, values in enumerate(frames):
            for value in values:
                runs = found.setdefault(value, [])
                if runs and runs[-1][1] == frame - 1:
                    runs[-1][1] = frame
                else:
                    runs.append([frame, frame])
        return [
            Shown(
                value,
                " ".join(f"{first}-{last}" for first, last in runs),
                not any(first <= self.last <= last for first, last in runs),
                order,
            )
            for order, (value, runs) in enumerate(found.items())
        ]


def _ranks(lists: Iterable[Iterable[str]]) -> dict[str, int]:
    return {name: rank for rank, name in enumerate(dict.fromkeys(chain.from_iterable(lists)))}


def _available_if_other(sheet: Sheet, other: Sheet | None) -> Amount | None:
    return other.xp.available if other and other.xp.available != sheet.xp.available else None
