"""One character's levels and equipment at every place in the story, as a teacher or mechanic."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable

from xpledger import names
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.place import Place
from xpledger.domain.world import KnowHow


class SkillHistory:
    """Every skill is followed at once, so that the character's stream is read only once."""

    def __init__(self, stream: str, story: Iterable[Entry]) -> None:
        #: For each fact, the places at which it changed, and what it became.
        self._steps: dict[tuple[str, str], tuple[list[Place], list[int]]]
        self._steps = defaultdict(lambda: ([], [0]))
        now, was = Character(id=stream), Character(id=stream)
        for entry in story:
            entry.apply(now)
            if now.skills != was.skills:
                for skill in dict(now.skills.items() ^ was.skills.items()):
                    self._note("level", skill, entry.place, now.skills.get(skill, 0))
                was.skills = now.skills.copy()
            if now.item_skills != was.item_skills:
                for skill in now.item_skills.keys() ^ was.item_skills.keys():
                    self._note("equipped", skill, entry.place, skill in now.item_skills)
                was.item_skills = now.item_skills.copy()
            if now.exists != was.exists or now.retired != was.retired:
                self._note("exists", "", entry.place, now.exists)
                self._note("retired", "", entry.place, now.retired)
                was.exists, was.retired = now.exists, now.retired

    def before(self, place: Place, skill: str) -> KnowHow:
        def fact(what: str, of: str = "") -> int:
            places, values = self._steps[what, of]
            return values[bisect_left(places, place)]

        key = names.key(skill)
        equipped, retired, exists = fact("equipped", key), fact("retired"), fact("exists")
        return KnowHow(fact("level", key), bool(equipped), bool(retired), bool(exists))

    def _note(self, what: str, skill: str, place: Place, value: int) -> None:
        places, values = self._steps[what, names.key(skill)]
        if value != values[-1]:
            places.append(place)
            values.append(value)
