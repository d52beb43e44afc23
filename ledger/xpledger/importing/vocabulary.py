"""The campaign's names, as a spreadsheet must write them: whole, and never guessed."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal

from xpledger import names
from xpledger.domain import character_names
from xpledger.errors import InputError
from xpledger.writing.batch import Batch

Sort = Literal["character", "skill", "ability", "PSA"]

# Finding the nearest names is slow in a large campaign, and a few show what is wrong.
_HINTS = 20
_JOINTS = re.compile(r"[-‐‑–\s]")


class Vocabulary:
    def __init__(self, batch: Batch) -> None:
        rows = batch.store.names()
        self.streams = {row.name: row.stream for row in rows if row.is_current}
        present = {stream: name for name, stream in self.streams.items()}
        # A row of an earlier game session is read under the rules of its time.
        rulesets = [adoption.rules for adoption in batch.story.timeline.adoptions]
        self._names: dict[Sort, dict[str, str]] = {
            "character": {
                key: present[row.stream] for key, row in character_names.answering(rows).items()
            },
            "skill": _keyed(skill for rules in rulesets for skill in rules.skills),
            "PSA": _keyed(area for rules in rulesets for area in rules.areas),
            "ability": {
                names.key(label): name
                for rules in rulesets
                for label, name in rules.ability_names()
            },
        }
        self._joined = {"skill": _joined(self._names["skill"]), "PSA": _joined(self._names["PSA"])}
        self._hints = _HINTS

    def get(self, text: str, *sorts: Sort) -> tuple[Sort, str] | None:
        key = names.key(text)
        for sort in sorts:
            if key in self._names[sort]:
                return sort, self._names[sort][key]
        for sort in sorts:
            if sort in self._joined and (name := self._joined[sort].get(_JOINTS.sub("", key))):
                return sort, name
        return None

    def pair(self, text: str) -> list[str]:
        """The two abilities of a header such as "STR/STA", or none."""
        first, _, second = text.partition("/")
        found = [each[1] for part in (first, second) if (each := self.get(part, "ability"))]
        return found if len(found) == 2 else []

    def characters_like(self, text: str) -> list[str]:
        """To be offered to the referee, and never taken for the name."""
        key = names.key(text[:200])
        begun = [name for name in self.streams if names.starts_a_word(key, names.key(name))]
        return (begun or names.nearest(key, self.streams))[:3]

    def name(self, text: str, *sorts: Sort) -> str:
        if found := self.get(text, *sorts):
            return found[1]
        raise self.unknown(text, sorts[0])

    def unknown(self, text: str, sort: Sort) -> InputError:
        self._hints -= 1
        known = list(dict.fromkeys(self._names[sort].values()))
        error = names.unknown(text.strip(), sort, known if self._hints >= 0 else [])
        if not known and sort == "character":
            error.hint = "Import a roster first: a log never makes a character."
        elif self._hints < 0:
            error.hint = ""
        return error


def _joined(keyed: dict[str, str]) -> dict[str, str]:
    """Without hyphens and spaces, unless those alone tell two names apart."""
    joined = [(_JOINTS.sub("", key), name) for key, name in keyed.items()]
    uses = Counter(key for key, _ in joined)
    return {key: name for key, name in joined if uses[key] == 1}


def _keyed(known: Iterable[str]) -> dict[str, str]:
    return {names.key(name): name for name in known}
