"""Comparing the derived entries that are on record with those that a walk makes afresh."""

from msgspec.structs import replace

from xpledger.domain.dice import DerivationKey
from xpledger.domain.entry import CourseOrItemId, Entry, with_content
from xpledger.domain.features.clock import Due
from xpledger.domain.features.training import TrainingFinished
from xpledger.domain.fold import by_place
from xpledger.domain.place import Place
from xpledger.history.revision import Consequences
from xpledger.history.timeline import Timeline


class DerivedEntries:
    """They are matched by derivation key, so an entry that moves is still the same entry."""

    def __init__(self) -> None:
        #: The courses and items that the change has reached. The others' entries stay as they are.
        self.affected: set[CourseOrItemId | None] = set()
        self.all_affected = False
        self._recorded: dict[DerivationKey, Entry] = {}
        self._made: dict[DerivationKey, Entry] = {}

    def is_affected(self, subject: CourseOrItemId | None) -> bool:
        return subject is not None and (self.all_affected or subject in self.affected)

    def expect(self, key: DerivationKey, recorded: Entry) -> None:
        self._recorded[key] = recorded

    def let_stand(self, key: DerivationKey) -> None:
        del self._recorded[key]

    def add(self, made: Entry) -> None:
        assert made.derivation_key
        self._made[made.derivation_key] = made

    def place_of(self, due: Due, timeline: Timeline) -> Place:
        """Where it happens. An entry on record keeps its place if its minute is unchanged."""
        place, recorded = (
            timeline.place_at(due.clock, due.cause),
            self._recorded.get(due.derivation_key),
        )
        return recorded.place if recorded and recorded.place[:-1] == place[:-1] else place

    def compare(self, found: Consequences) -> None:
        """Add to `found` the derived entries that are new, changed or gone."""
        for key, event in self._made.items():
            if not (old := self._recorded.pop(key, None)):
                found.derived_added.append(event)
                continue
            new = replace(
                with_content(old, event), originator_id=event.originator_id, place=event.place
            )
            if isinstance(old, TrainingFinished) and isinstance(new, TrainingFinished):
                new = replace(new, derived=old.derived)  # Format 1 did not record it.
            if new != old:
                found.amendments.append((old, new))
        found.derived_removed += sorted(self._recorded.values(), key=by_place)
