"""All that a reader knows of the campaign: its names, as a file must write them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from xpledger import limits, names
from xpledger.domain import character_names
from xpledger.domain.areas import area_named
from xpledger.domain.character_names import Name
from xpledger.errors import InputError
from xpledger.rules.model import Ruleset
from xpledger.suggestions import Suggestion, suggest
from xpledger.text import listed

# Finding the nearest names is slow in a large campaign, and a few show what is wrong.
_HINTS = 20
_JOINTS = re.compile(r"[-‐‑–\s]")
ROSTER_FIRST = "Import a roster first: a log never makes a character."


def adding(name: str) -> Suggestion:
    name = name.strip()[: limits.NAME_LENGTH]
    return suggest(f"To add {name} first", "character_add", name=name, opening=True)


class Vocabulary:
    def __init__(
        self,
        known: Sequence[Name],
        rulesets: Sequence[Ruleset],
        session: int,
        came_from_file: Callable[[str], bool],
    ) -> None:
        """`rulesets` are all that the campaign has had, since a row may be of an earlier time."""
        self.rules, self._rulesets, self.session = rulesets[-1], rulesets, session
        #: Whether a character was made by importing a file of this one's name.
        self.came_from_file = came_from_file
        present = {row.stream: row.name for row in known if row.is_current}
        self.characters: list[str] = []
        self._whole = {k: present[r.stream] for k, r in character_names.answering(known).items()}
        self._first_names: dict[str, list[str]] = defaultdict(list)
        for name in present.values():
            self._enrol(name)
        self._skills = _keyed(
            (label, skill)
            for rules in rulesets
            for skill, rule in rules.skills.items()
            for label in (skill, rules.called(skill))
            if not rule.open
        )
        self._abilities = _keyed(pair for rules in rulesets for pair in rules.ability_names())
        self._areas = _keyed((area, area) for rules in rulesets for area in rules.areas)
        self._hints = _HINTS
        #: Whether a name that is not known is simply somebody else's.
        self.allows_strangers = False

    def add(self, name: str) -> str:
        """Learn a roster's character. Gives the name that they go by now."""
        if names.key(name) not in self._whole:
            self._enrol(name)
        return self._whole[names.key(name)]

    def _enrol(self, name: str) -> None:
        key = names.key(name)
        self.characters.append(name)
        self._whole[key] = name
        if " " in key:
            self._first_names[key.split()[0]].append(name)

    def in_full(self, text: str) -> str | None:
        return self._whole.get(names.key(text))

    def who(self, text: str) -> str | None:
        """A whole name, or a first name that only one character has."""
        bearers = self._first_names.get(key := names.key(text), [])
        return self._whole.get(key) or (bearers[0] if len(bearers) == 1 else None)

    def character(self, text: str) -> str:
        if found := self.who(text):
            return found
        if self.allows_strangers:
            return text.strip()
        if bearers := self._first_names.get(names.key(text)):
            message = f'"{text.strip()}" could be {listed(sorted(bearers), "or")}.'
            raise InputError("ambiguous-name", message)
        error = self._unknown(text, "character", self.characters)
        if not self.characters:
            error.hint, error.suggestions = ROSTER_FIRST, [adding(text)]
        raise error

    def typed(self, text: str) -> str:
        """The referee may type just the start of a name."""
        try:
            return self.who(text) or names.pick(text, "character", self.characters)
        except InputError as error:
            error.suggestions += [adding(text)] if error.code == "unknown-name" else []
            raise

    def mentioned(self, text: str) -> list[str]:
        """The characters whom a title or a sheet's name speaks of, as "Ana's XP" does."""
        parts = re.findall(r"[\w'.-]+", re.sub(r"'s\b|_", " ", names.key(text[:200])))
        found, start = [], 0
        while start < len(parts):
            ends = range(min(len(parts), start + 5), start, -1)
            runs = ((self.who(" ".join(parts[start:end])), end) for end in ends)
            who, start = next((run for run in runs if run[0]), (None, start + 1))
            found += [who] if who and who not in found else []
        return found

    def characters_like(self, text: str) -> list[str]:
        """To be offered to the referee, and never taken for the name."""
        self._hints -= 1
        key = names.key(text[:200])
        begun = [name for name in self.characters if names.starts_a_word(key, names.key(name))]
        begun = begun or self.mentioned(text)
        return (begun or names.nearest(key, self.characters if self._hints >= 0 else []))[:3]

    def ability(self, text: str) -> str | None:
        return _looked_up(text, self._abilities)

    def listed_skill(self, text: str) -> str | None:
        return _looked_up(text, self._skills)

    def skill(self, text: str) -> str:
        """A file is not watched as it is read, so the start of a name is not enough."""
        if found := self.listed_skill(text):
            return found
        for rules in reversed(self._rulesets):
            with suppress(InputError):
                if _joined(name := rules.skill_named(text)) == _joined(text):
                    return name
        raise self._unknown(text, self.rules.skill_word, self._skills.values())

    def area(self, text: str) -> str:
        if found := _looked_up(text, self._areas):
            return found
        if not self._areas or self.rules.creation.own_areas:
            return area_named(self.rules, text)
        raise self._unknown(text, self.rules.psa_word, self._areas.values())

    def _unknown(self, text: str, what: str, known: Iterable[str]) -> InputError:
        self._hints -= 1
        error = names.unknown(text.strip(), what, [*dict.fromkeys(known)] * (self._hints >= 0))
        error.hint *= self._hints >= 0
        return error


def _joined(name: str) -> str:
    return _JOINTS.sub("", names.key(name))


def _keyed(labelled: Iterable[tuple[str, str]]) -> dict[str, str]:
    """By each label's key, and by that without its hyphens and spaces."""
    pairs = list(labelled)
    return {_joined(label): name for label, name in pairs} | {
        names.key(label): name for label, name in pairs
    }


def _looked_up(text: str, keyed: dict[str, str]) -> str | None:
    return keyed.get(names.key(text)) or keyed.get(_joined(text))
