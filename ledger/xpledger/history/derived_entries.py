"""The entries that follow by themselves: those on record, and those that a walk makes afresh."""

from msgspec.structs import replace

from xpledger.domain.dice import Question
from xpledger.domain.entry import Entry, Matter, recast
from xpledger.domain.features.clock import Due
from xpledger.domain.features.training import TrainingFinished
from xpledger.domain.fold import by_place
from xpledger.domain.place import Place
from xpledger.history.revision import Consequences
from xpledger.history.timeline import Timeline


class DerivedEntries:
    """The two sets are matched by their questions, so an entry that moves is still that entry."""

    def __init__(self) -> None:
        #: The courses and items that the change has reached. The others' entries stay as they are.
        self.disturbed: set[Matter | None] = set()
        self.all_disturbed = False
        self._recorded: dict[Question, Entry] = {}
        self._made: dict[Question, Entry] = {}

    def is_disturbed(self, matter: Matter | None) -> bool:
        return matter is not None and (self.all_disturbed or matter in self.disturbed)

    def expect(self, question: Question, recorded: Entry) -> None:
        self._recorded[question] = recorded

    def let_stand(self, question: Question) -> None:
        del self._recorded[question]

    def add(self, made: Entry) -> None:
        assert made.question
        self._made[made.question] = made

    def place_of(self, due: Due, timeline: Timeline) -> Place:
        """The place on record, if that is in the right minute of the right advance."""
        place, recorded = timeline.place_at(due.clock, due.cause), self._recorded.get(due.question)
        return recorded.place if recorded and recorded.place[:-1] == place[:-1] else place

    def compare(self, found: Consequences) -> None:
        """Add those that appear, move, change and go."""
        for question, event in self._made.items():
            if not (old := self._recorded.pop(question, None)):
                found.appearing.append(event)
                continue
            new = replace(recast(old, event), originator_id=event.originator_id, place=event.place)
            if isinstance(old, TrainingFinished) and isinstance(new, TrainingFinished):
                new = replace(new, derived=old.derived)  # Format 1's do not say so.
            if new != old:
                found.amendments.append((old, new))
        found.going += sorted(self._recorded.values(), key=by_place)
