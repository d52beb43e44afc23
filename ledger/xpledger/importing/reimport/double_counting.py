"""A roster's XP may be the sum of the very log that is imported after it."""

from collections.abc import Mapping
from typing import NamedTuple

from xpledger.domain.character import Character
from xpledger.domain.features.balances import XpAwarded, XpSpent
from xpledger.domain.fold import fold
from xpledger.errors import InputError
from xpledger.importing.choices import Choices
from xpledger.importing.problems import Problems
from xpledger.importing.reimport.difference import Difference
from xpledger.importing.reimport.earlier import CURRENT_ROSTER, Earlier
from xpledger.importing.rows import NOWHERE, TOTAL, measures
from xpledger.importing.spool import Spool
from xpledger.rules.currencies import XP
from xpledger.suggestions import retry, suggest


class _Opened(NamedTuple):
    who: str
    entries: list[Earlier]
    #: The signs of it. The opening is the log's sum, was that day's XP, and came from this file.
    is_equal: bool
    was_current: bool
    is_from_here: bool


def refuse_counting_twice(
    streams: Mapping[str, str],
    spool: Spool,
    difference: Difference,
    choices: Choices,
    problems: Problems,
) -> None:
    """Where a character's log is new. Two signs are enough, as is an equal sum for everyone."""
    found: list[_Opened] = []
    for who, stream in streams.items():
        standing = (each for each in difference.openings.get(stream, []) if each.stands)
        entries = [each for each in standing if isinstance(each.entry, XpAwarded | XpSpent)]
        if entries and stream not in difference.began and (rows := spool.sums.get((who, XP))):
            opening = fold(Character(id=stream), [each.entry for each in entries]).balance()
            is_equal = bool({*measures(TOTAL, opening)} & {*measures(TOTAL, rows)} - {0})
            first = entries[0]
            is_from_here = first.source is not None and first.source.file == problems.file
            found.append(
                _Opened(who, entries, is_equal, first.then.kind == CURRENT_ROSTER, is_from_here)
            )
    if len(found) < 2 or not all(each.is_equal for each in found):
        found = [e for e in found if e.is_equal + e.was_current + e.is_from_here >= 2]
    numbers = [earlier.entry.shown_number for each in found for earlier in each.entries]
    way = suggest("If so, take it out, and then import the log", "void", entries=numbers)
    if choices.sheet and all(each.is_from_here for each in found):
        way = retry(
            "If so, to import both sheets in its place",
            sheet=None,
            update=True,
            map={"counted": f"{choices.sheet}:"},
        )
    for each in found:
        message = f"{each.who}'s opening balance ({each.entries[0]}) seems to include this log."
        adding = retry("If the log adds to it", lookalikes="add")
        problems.add(NOWHERE, InputError("counted-twice", message), way, adding)
