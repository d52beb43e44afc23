"""Deciding and checking again, after a correction, one entry that the referee typed.

Nothing links an award to what it paid for. An entry fails if the correction gives it a new fault.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import TypeVar

from msgspec.structs import replace

from xpledger.domain.aggregate import Aggregate
from xpledger.domain.check import check
from xpledger.domain.dice import Dice
from xpledger.domain.entry import Entry, Timed
from xpledger.domain.faults import Fault, orphaned, uncovered
from xpledger.domain.features.skills import SkillPurchased, bought_again
from xpledger.domain.kinds import DECLARED, decided
from xpledger.domain.world import Situation, World
from xpledger.errors import InputError
from xpledger.history.intent import as_asked, for_one_sum
from xpledger.history.revision import Revision
from xpledger.history.story_cursor import situation_of
from xpledger.history.trail import trail_of
from xpledger.rules.currencies import Amount
from xpledger.suggestions import Suggestion, suggest

Decided = TypeVar("Decided", bound=Entry | Fault)


class TypedEntries:
    """Each method takes the entry's aggregate as it now stands just before it."""

    def __init__(self, revision: Revision, world: World, dice: Dice, reprice: bool) -> None:
        self._revision, self._world, self._dice, self._reprice = revision, world, dice, reprice
        #: A copy, so that trying a decision without the correction uses up none of the rolls.
        self._idle_dice = dice.copy()
        #: For levels that were bought for one sum: each one's new share of it, by original entry.
        self._shares: dict[int, Amount] = {}

    def decide(self, entry: Entry, state: Aggregate) -> Entry | Fault:
        """The entry stays as recorded, unless the correction has changed its inputs."""
        if not (DECLARED[type(entry)].decide or isinstance(entry, Timed)):
            return entry
        revision, change = self._revision, self._revision.stream(entry.originator_id)
        reprice = self._reprice or entry.origin in revision.amended
        now = situation_of(state, entry.place, self._world, self._dice, reprice)
        new = _attempt(entry, now)
        if self._reprice and entry.origin in change.converted:
            # It was plain spending. Its sum gives way to the rules' price, if they have one.
            priced = _attempt(replace(entry, named=()), now)
            new = new if isinstance(priced, Fault) else priced
        old = change.old.get(entry.origin)
        if new != entry and old and entry.origin not in change.changed:
            was = change.was.before(old.place)
            then = situation_of(was, old.place, revision.before, self._idle_dice, reprice)
            asked = as_asked(entry, then)
            new = _attempt(asked, now)
            if retimed(_attempt(asked, then), now.clock) == new:
                new = retimed(entry, now.clock)
        if entry.named and isinstance(entry, SkillPurchased) and isinstance(new, SkillPurchased):
            if new.working != entry.working and entry.origin not in change.changed:
                self._divide_again(entry, now)
            new = replace(new, xp=self._shares.get(entry.origin, new.xp))
        return entry if new == entry else new

    def _divide_again(self, entry: SkillPurchased, now: Situation) -> None:
        """One sum is divided among its levels by their prices, and one of those has changed."""
        if entry.origin not in self._shares:
            story = self._revision.before
            levels = for_one_sum(story, trail_of(story, entry))
            rest = [e for e in levels if isinstance(e, SkillPurchased) and e.place >= entry.place]
            with suppress(InputError):  # The checks will say what is wrong.
                again = bought_again(rest, {}, now) if rest else []
                self._shares |= {old.origin: new.xp for old, new in zip(rest, again, strict=False)}

    def new_faults(self, event: Entry, state: Aggregate) -> tuple[Fault, ...]:
        """The faults that it did not have before the correction, and that no ruling covers."""
        if not (faults := check(event, state, self._world)):
            return ()
        change = self._revision.stream(event.originator_id)
        known = list(change.ruled.get(event.origin, ()))
        if old := change.old.get(event.origin):
            known += check(old, change.was.before(old.place), self._revision.before)
        return uncovered(faults, known)


def retimed(entry: Decided, clock: int) -> Decided:
    return replace(entry, clock=clock) if isinstance(entry, Timed) else entry


def _attempt(entry: Entry, at: Situation) -> Entry | Fault:
    """Decide an entry. If its command would have raised an error there, it is orphaned."""
    try:
        # A trait with several names goes on under the one by which the character now has it.
        if (skill := getattr(entry, "skill", None)) and at.rules.for_trait(skill).keys[1:]:
            entry = replace(entry, skill=at.rules.skill_kept(skill, at.character.known_traits))
        return decided(entry, at)
    except InputError as error:
        return orphaned(error.message, *_amending(entry, error.suggestions))


def _amending(entry: Entry, suggestions: list[Suggestion]) -> Iterator[Suggestion]:
    """Turn each suggestion to repeat the entry's command into one to amend the entry."""
    for each in suggestions:
        if not each.operation and DECLARED[type(entry)].amend:
            words = f"{each.words}, first amend entry {entry.shown_number}"
            yield suggest(words, "amend", entry=entry.shown_number, **each.arguments)
