"""Several levels that were bought at once are several entries, and often one row of a log."""

from collections.abc import Hashable, Sequence
from itertools import groupby

from msgspec.structs import replace

from xpledger.domain.features.skills import SkillPurchased
from xpledger.projections.comparing.matching import Likeness, Match, Movement, matched, total_of


def matched_by_purchase(
    ours: Sequence[Movement], theirs: Sequence[Movement], *likenesses: Likeness
) -> list[Match]:
    """As `matched`, but a purchase is paired whole unless one of its levels agrees with a row."""
    by_level = matched(ours, theirs, *likenesses)
    agreeing = {one for match in by_level if not match.difference for one in match.ours}
    wholes: list[Movement] = []
    levels_of: dict[Movement, list[Movement]] = {}
    for _, group in groupby(ours, _purchase_of):
        levels = list(group)
        if len(levels) > 1 and agreeing.isdisjoint(levels):
            wholes.append(replace(levels[-1], amount=total_of(levels)))
            levels_of[wholes[-1]] = levels
        else:
            wholes += levels
    if not levels_of:
        return by_level
    return [
        replace(match, ours=levels_of.get(match.first, match.ours))
        for match in matched(wholes, theirs, *likenesses)
    ]


def _purchase_of(movement: Movement) -> Hashable:
    entry = movement.entry
    if isinstance(entry, SkillPurchased) and not entry.rank:
        return movement.session, entry.skill, entry.start
    return movement
