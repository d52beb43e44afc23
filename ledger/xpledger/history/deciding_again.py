"""The law of corrections: the story becomes what it would be if it had been typed right.

A `Walk` plays the story forward from the place of the change. This module runs one for each set
of remedies, to find those with which the correction can be recorded.
"""

import operator
from itertools import product

from xpledger.domain.dice import Dice
from xpledger.domain.features.skills import SkillPurchased
from xpledger.history.intent import recorded_together
from xpledger.history.remedies import Failing, Remedies
from xpledger.history.revision import Consequences, Revision
from xpledger.history.trail import trail_of
from xpledger.history.walk import Walk


class Decider:
    """Walks a revision once for each set of remedies, and keeps the results."""

    def __init__(self, revision: Revision, dice: Dice) -> None:
        self._revision, self._dice = revision, dice
        self._found: dict[Remedies, Consequences] = {}

    def follow(self, remedies: Remedies) -> Consequences:
        if remedies not in self._found:
            must_void: set[int] = set()
            while True:
                found = Walk(self._revision, remedies, self._dice.copy(), must_void).run()
                if not (rest := self._rest_of_purchases(found) - must_void):
                    break
                must_void |= rest
            self._found[remedies] = found
        return self._found[remedies]

    def _rest_of_purchases(self, found: Consequences) -> set[int]:
        """The other levels that were bought for the same sum. Left standing, they would be free."""
        story, levels = self._revision.before, set[int]()
        for entry, _ in found.cascaded:
            if isinstance(entry, SkillPurchased) and entry.named and entry.origin not in levels:
                levels.update(
                    each.origin for each in recorded_together(story, trail_of(story, entry))
                )
        return levels - {*self._revision.subjects, *(entry.origin for entry, _ in found.cascaded)}

    def ways_forward(self, tried: Remedies) -> list[Remedies]:
        """The remedies, fewest first, with which the correction would go through."""
        ways: list[Remedies] = []
        for added in sorted(product((True, False), repeat=len(tried)), key=sum):
            way = Remedies(*map(operator.or_, tried, added))
            adds_to_a_known_way = any(all(map(operator.le, known, way)) for known in ways)
            if not adds_to_a_known_way and way != tried and self.follow(way).can_be_recorded(way):
                ways.append(way)
        return ways

    def all_failing(self, tried: Remedies) -> list[Failing]:
        """The entries that fail, and any more that a suggested cascade would void."""
        failing = self.follow(tried).failing
        offered = [tried._replace(cascade=True), *self.ways_forward(tried)]
        listed = {entry.origin for entry, _ in failing}
        further: dict[int, Failing] = {}
        for way in () if tried.cascade else offered:
            for entry, faults in self.follow(way).cascaded:
                if entry.origin not in listed:
                    further.setdefault(entry.origin, (entry, faults))
        return sorted([*failing, *further.values()], key=lambda each: each[0].place)
