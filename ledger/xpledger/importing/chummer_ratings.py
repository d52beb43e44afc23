"""The natural ratings in a Chummer5a save, which are those that Karma is priced on.

They leave out what gear, ware and magic add, so `totalvalue` is never read.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from xpledger import limits, names
from xpledger.errors import InputError
from xpledger.rules.loading import load_rules
from xpledger.rules.model import Ruleset
from xpledger.text import listed

_ATTRIBUTES = {
    "BOD": "Body",
    "AGI": "Agility",
    "REA": "Reaction",
    "STR": "Strength",
    "WIL": "Willpower",
    "LOG": "Logic",
    "INT": "Intuition",
    "CHA": "Charisma",
    "EDG": "Edge",
    "MAG": "Magic",
    "RES": "Resonance",
}
#: The attributes that a runner has only if the save switches them on.
_SWITCHES = {"MAG": "magenabled", "RES": "resenabled"}
_GRADES = {"initiategrade": "Initiation", "submersiongrade": "Submersion"}
_SHORTER_NAMES = {"Jack of All Trades Master of None": "Jack of All Trades"}


class Ratings(NamedTuple):
    levels: dict[str, int]
    #: The traits that the save has, and that are left off the sheet.
    left_off: list[str]
    notices: list[str]


class SaveRatings:
    def __init__(self, save: Element) -> None:
        #: By the names that the shipped Shadowrun rules have.
        self.levels: dict[str, int] = {}
        #: The traits whose ratings cannot be worked out.
        self.unknown: list[str] = []
        self._save = save
        self._improvements: dict[tuple[str, str], list[Element]] = {}
        for row in save.iterfind("improvements/improvement"):
            if _text(row, "enabled") in ("True", "1"):
                key = (_text(row, "improvementttype"), _text(row, "improvedname"))
                self._improvements.setdefault(key, []).append(row)
        self._times_named: dict[str, int] = {}
        self._read_attributes()
        self._read_skills()
        self._read_knowledge()
        self._read_qualities()
        self._read_magic()

    def under(self, rules: Ruleset) -> Ratings:
        """Another game may share a skill's name, and so takes none of them."""
        is_this_game = all(map(rules.trait, _ATTRIBUTES.values()))
        levels = {t: n for t, n in self.levels.items() if is_this_game and rules.trait(t)}
        foreign = [trait for trait in self.levels if trait not in levels]
        reasons = {
            "they cannot be worked out from the save": self.unknown,
            f"the {rules.name} rules do not have them": foreign,
        }
        notices = [
            f"These ratings were left off the sheet, because {why}: {listed(traits)}."
            for why, traits in reasons.items()
            if traits
        ]
        return Ratings(levels, [*self.unknown, *foreign], notices)

    @contextmanager
    def _reading(self, trait: str) -> Iterator[None]:
        try:
            yield
        except InputError:
            self.levels.pop(trait, None)
            self.unknown.append(trait[: limits.NAME_LENGTH])

    def _rate(self, trait: str, level: int) -> None:
        if level:
            self.levels[limits.name(trait)] = limits.whole(level, trait, limits.LEVEL)

    def _added(self, kind: str, target: str, tag: str) -> int:
        return sum(_whole(row, tag) for row in self._improvements.get((kind, target), ()))

    def _read_attributes(self) -> None:
        # A shapeshifter has a second set, for the other form.
        rows = {_text(row, "name"): row for row in self._save.findall("attributes/attribute")[::-1]}
        for short, trait in _ATTRIBUTES.items():
            is_off = short in _SWITCHES and _text(self._save, _SWITCHES[short]) != "True"
            if short in rows and not is_off:
                with self._reading(trait):
                    level = self._attribute(short, rows[short])
                    self.levels[trait] = limits.whole(level, trait, limits.LEVEL, least=0)

    def _attribute(self, short: str, row: Element) -> int:
        if _text(row, "value"):  # Very old saves have the rating itself.
            return _whole(row, "value")
        moves = self._improvements.get(("Attribute", short), ())

        def limit(end: str) -> int:
            moved = sum(_whole(each, end) * _whole(each, "rating", 1) for each in moves)
            return _whole(row, f"metatype{end}", None) + moved

        level = limit("min") + _whole(row, "base", None) + _whole(row, "karma")
        level += self._added("Attributelevel", short, "val")
        level += self._added("Attribute", f"{short}Base", "aug")
        return max(min(level, limit("max")) if _text(row, "metatypemax") else level, 0)

    def _points(self, row: Element, name: str, kind: str) -> int:
        """What a skill or a group has of its own."""
        free = self._added(f"{kind}Base", name, "val") + self._added(f"{kind}Level", name, "val")
        return _whole(row, "base") + _whole(row, "karma") + free

    def _read_skills(self) -> None:
        for row in self._save.iterfind("newskills/groups/group"):
            with self._reading(trait := f"Group ({_text(row, 'name')})"):
                self._rate(trait, self._points(row, _text(row, "name"), "SkillGroup"))
        rules, by_id = _shipped_rules(), _skills_by_id()
        groups = {each: name for name, group in rules.skills.items() for each in group.members}
        for row in self._save.iterfind("newskills/skills/skill"):
            name, which = (
                by_id.get(_text(row, "suid")) or _text(row, "name"),
                _text(row, "specific"),
            )
            trait = f"{name} ({which})" if which else name
            with self._reading(trait or f"the skill with the id {_text(row, 'suid')}"):
                level = self._points(row, trait, "Skill") + self.levels.get(groups.get(name, ""), 0)
                if (level and not name) or groups.get(name) in self.unknown:
                    raise InputError("bad-row", "Its name or its group's rating is not known.")
                self._rate(trait if name in rules.skills else f"Skill ({trait})", level)
            self._read_specializations(row)
        if self._save.find("newskills") is None and self._save.find("skills/skill") is not None:
            self.unknown.append("the skills, which are in a form older than Chummer5a's")

    def _read_knowledge(self) -> None:
        for row in self._save.iterfind("newskills/knoskills/skill"):
            if name := _text(row, "name"):
                kind = "Language" if _text(row, "type") == "Language" else "Knowledge"
                with self._reading(trait := self._unique(kind, name)):
                    self._rate(trait, self._points(row, name, "Skill"))
                self._read_specializations(row)

    def _read_specializations(self, skill: Element) -> None:
        for row in skill.iterfind("specs/spec"):
            self._hold("Specialization", row)

    def _read_qualities(self) -> None:
        """Each level of a quality is a row, and the rating is the listed Karma of them all."""
        for row in self._save.iterfind("qualities/quality"):
            kind = "Flaw" if _text(row, "bp").startswith("-") else "Quality"
            with self._reading(trait := f"{kind} ({_full_name(row)})"):
                self._rate(trait, self.levels.get(trait, 0) + abs(_whole(row, "bp", None)))

    def _read_magic(self) -> None:
        for tag, trait in _GRADES.items():
            with self._reading(trait):
                self._rate(trait, _whole(self._save, tag))
        for row in self._save.iterfind("spells/spell"):
            kind = "Ritual" if _text(row, "category") == "Rituals" else "Spell"
            self._hold("Preparation" if _text(row, "alchemical") == "True" else kind, row)
        for row in self._save.iterfind("complexforms/complexform"):
            self._hold("Complex Form", row)
        is_technomancer = _text(self._save, "resenabled") == "True"
        for row in self._save.iterfind("metamagics/metamagic"):
            self._hold("Echo" if is_technomancer else "Metamagic", row)

    def _hold(self, kind: str, row: Element) -> None:
        if name := _full_name(row):
            with self._reading(trait := self._unique(kind, name)):
                self._rate(trait, 1)

    def _unique(self, kind: str, name: str) -> str:
        """A name that comes again is another trait, and gets a number."""
        key = names.key(f"{kind} ({name})")
        times = self._times_named[key] = self._times_named.get(key, 0) + 1
        return f"{kind} ({name} {times})" if times > 1 else f"{kind} ({name})"


@cache
def _shipped_rules() -> Ruleset:
    return load_rules("shadowrun-5")


def _skills_by_id() -> dict[str, str]:
    lines = Path(__file__).with_name("chummer_skills.tsv").read_text("utf-8").splitlines()
    return dict(line.partition("\t")[::2] for line in lines if not line.startswith("#"))


def _full_name(row: Element) -> str:
    name, extra = _text(row, "name"), _text(row, "extra")
    name = _SHORTER_NAMES.get(name, name)
    return f"{name}: {extra}" if extra else name


def _text(element: Element, tag: str) -> str:
    return " ".join(element.findtext(tag, "").split())


def _whole(element: Element, tag: str, default: int | None = 0) -> int:
    """With no default, the figure must be there."""
    text = _text(element, tag)
    if not text and default is not None:
        return default
    try:
        if abs(figure := Decimal(text[:40])) <= limits.LEVEL and figure == int(figure):
            return int(figure)
    except ArithmeticError:
        pass
    raise InputError("bad-amount", f'"{text[:40]}" is not a rating.')
