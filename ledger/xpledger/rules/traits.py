"""All that a ruleset says of one trait, gathered once from its own table and from the others."""

from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

from msgspec import Struct
from msgspec.json import encode
from msgspec.structs import replace

from xpledger import names
from xpledger.rules.lookup import Lookup
from xpledger.rules.parts import Adjustment, Area, Group, Levels, Requirement, Skill
from xpledger.text import counted

_NO_TERMS, _NO_GROUP = Skill(), Group()


class Tables(NamedTuple):
    skills: dict[str, Skill]
    groups: dict[str, Group]
    areas: dict[str, Area]
    adjustments: dict[str, Adjustment]
    requirements: dict[str, Requirement]


class TraitRules(Struct, frozen=True, kw_only=True):
    called: str
    #: The keys of the names under which a character can hold it.
    keys: tuple[str, ...]
    #: Those, and the keys of its open kind and its group.
    sorts: frozenset[str]
    #: Those that it lists, and those that list it.
    areas: tuple[str, ...]
    #: The keys of the names by which it can be favoured.
    favoured_as: frozenset[str]
    can_be_outside: bool
    top: int | None
    raised_top: str
    once: bool
    ranked: bool
    everyone: bool
    start_top: int | None
    level_word: str
    base: str
    members: tuple[str, ...]
    member_of: tuple[str, ...]
    #: The keys of its other names and of `member_of`. It counts as at least the level of each.
    at_least: tuple[str, ...]
    adjustments: dict[str, Adjustment]
    requirements: dict[str, Requirement]
    #: Whether it has any of those, or members, or prerequisites.
    has_requirements: bool
    equipment: str
    taught_to: int
    #: The keys of the traits that bring its adjustments. None if one of them is for everyone.
    adjusted_by: frozenset[str] | None
    #: Traits that share this differ only in their names.
    likeness: object

    def level_name(self, level: int, rank: int = 0) -> str:
        """What is bought, such as "Medical 2" or "WS advance 7"."""
        if rank > 1:
            return f"{self.called} rank {rank}"
        return " ".join(filter(None, (self.called, self.level_word, str(level))))

    def levels_name(self, start: int, level: int) -> str:
        """Several levels that are bought or lost together."""
        return f"{self.called} {start} to {self.rating(level)}"

    def rating(self, level: int, ranks: int = 1) -> str:
        """What is held, such as "2", "7 advances" or "tier 1 (3 ranks)"."""
        if self.once:
            return f"{self.level_word} {level}".strip() + (f" ({ranks} ranks)" if ranks > 1 else "")
        return counted(level, self.level_word) if self.level_word else str(level)

    def held(self, level: int, ranks: int = 1) -> str:
        return f"{self.called} {self.rating(level, ranks)}"

    def level_of_rank(self, level: int, rank: int) -> int:
        """Each further rank counts as one level higher, up to the top."""
        return max(level, min(level + rank - 1, self.top or level + rank))


class ListedTraits(dict[str, Skill | None]):
    """By any full name: the trait's own table, or that of its open kind."""

    def __init__(self, skills: dict[str, Skill], lookup: Lookup, any_trait: bool) -> None:
        super().__init__(skills)
        self._lookup, self._unlisted = lookup, _NO_TERMS if any_trait else None

    def __missing__(self, name: str) -> Skill | None:
        listed_as = self._lookup.listed_as(name)
        return self.setdefault(name, self[listed_as] if listed_as else self._unlisted)


class TraitIndex(dict[str, TraitRules]):
    """By any full name. Each is gathered when it is first asked for."""

    def __init__(
        self,
        rule_for: Callable[[str], Skill | None],
        lookup: Lookup,
        levels: Levels,
        tables: Tables,
        has_other_names: bool,
    ) -> None:
        """In edition 1, a trait that was held under its title or its new name was another one."""
        self._has_other_names = has_other_names
        self._rule_for, self._lookup, self._levels, self._tables = rule_for, lookup, levels, tables
        lists = [
            *(("areas", name, each.favours) for name, each in tables.areas.items()),
            *(("skills", name, each.members) for name, each in tables.skills.items()),
            *(("adjustments", name, each.traits) for name, each in tables.adjustments.items()),
            *(("requirements", name, each.traits) for name, each in tables.requirements.items()),
        ]
        #: For the key of each trait, open kind or group: the tables' entries that list it.
        self._mentions: dict[str, list[tuple[str, str]]] = {}
        for table, name, sorts in lists:
            for sort in sorts:
                self._mentions.setdefault(lookup.sort_key(sort), []).append((table, name))

    def __missing__(self, name: str) -> TraitRules:
        """A name that the rules do not know is taken for a trait with no terms of its own."""
        tables, levels = self._tables, self._levels
        trait, listed_as = self._rule_for(name) or _NO_TERMS, self._lookup.listed_as(name) or name
        group = tables.groups.get(trait.group, _NO_GROUP)
        is_one = self._has_other_names and not trait.open
        own_names = (name, listed_as, trait.called, trait.title) if is_one else (name,)
        keys = tuple(dict.fromkeys(map(names.key, filter(None, own_names))))
        kinds = {*keys, names.key(listed_as)}
        sorts = frozenset({*kinds, names.key(trait.group)})
        mentions = {each for sort in sorts for each in self._mentions.get(sort, ())}
        member_of = tuple(sorted(key for table, key in mentions if table == "skills"))
        saved = sorted(key for table, key in mentions if table == "areas")
        areas = tuple(dict.fromkeys([*trait.areas, *saved]))
        outside = trait.outside_price or group.outside_price or group.outside_multiplier
        adjustments = {
            k: v for k, v in tables.adjustments.items() if ("adjustments", k) in mentions
        }
        needs = {k: v for k, v in tables.requirements.items() if ("requirements", k) in mentions}
        bringers = [each.comes_with for each in adjustments.values()]
        self[name] = TraitRules(
            called=self._lookup.called(name),
            keys=keys,
            sorts=sorts,
            areas=areas,
            favoured_as=frozenset({*kinds, *map(names.key, areas)}),
            can_be_outside=bool(areas or outside),
            top=trait.top or group.top or levels.top,
            raised_top="" if trait.top or group.top else levels.raised_top,
            once=trait.once or group.once,
            ranked=trait.ranked or group.ranked,
            everyone=trait.everyone or group.everyone,
            start_top=trait.start_top or group.start_top,
            level_word=trait.level_word or group.level_word,
            base=trait.base,
            members=trait.members,
            member_of=member_of,
            at_least=(*keys[1:], *map(names.key, member_of)),
            adjustments=adjustments,
            requirements=needs,
            has_requirements=bool(needs or trait.members or trait.prerequisites),
            equipment=trait.equipment,
            taught_to=trait.taught_to,
            adjusted_by=frozenset(map(names.key, chain(*bringers))) if all(bringers) else None,
            likeness=(
                encode(replace(trait, title="", base="", areas=())),
                areas,
                *adjustments,
                *needs,
            ),
        )
        return self[name]
