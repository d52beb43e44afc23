"""All that a ruleset says of one trait, gathered once from its own table and from the others."""

from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING

from msgspec.json import encode
from msgspec.structs import asdict, replace

from xpledger import names
from xpledger.rules.lookup import Lookup
from xpledger.rules.parts import Adjustment, Requirement, Skill, TraitTerms
from xpledger.text import counted

if TYPE_CHECKING:
    from xpledger.rules.model import Ruleset

#: Names are typed by users, so a server could be asked about any number of them.
MOST_REMEMBERED = 20_000
_NO_TERMS = Skill()


class TraitRules(Skill, frozen=True, kw_only=True):
    """Its own table, with `called`, `areas`, `top` and its group's terms filled in."""

    #: The keys of the names under which a character can hold it.
    keys: tuple[str, ...]
    #: Those, and the keys of its open kind and its group.
    sorts: frozenset[str]
    #: The keys of the names by which it can be favoured.
    favoured_as: frozenset[str]
    can_be_outside: bool
    raised_top: str
    member_of: tuple[str, ...]
    #: The keys of its other names and of `member_of`. It counts as at least the level of each.
    at_least: tuple[str, ...]
    adjustments: dict[str, Adjustment]
    requirements: dict[str, Requirement]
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

    def step(self, level: int, rank: int) -> tuple[int, int]:
        """The current and the new level, for a price. A rank is paid for from nothing."""
        return (0, self.level_of_rank(level, rank)) if rank else (level - 1, level)

    def level_of_rank(self, level: int, rank: int) -> int:
        """Each further rank counts as one level higher, up to the top."""
        return max(level, min(level + rank - 1, self.top or level + rank))


class TraitIndex:
    """A ruleset's traits by any full name. Each is worked out when it is first asked for."""

    def __init__(self, rules: "Ruleset") -> None:
        self.rules, self.lookup = rules, Lookup(rules)
        self.listed = lru_cache(MOST_REMEMBERED)(self._listed)
        self.gathered = lru_cache(MOST_REMEMBERED)(self._gathered)
        lists = [
            *(("areas", name, each.favours) for name, each in rules.areas.items()),
            *(("skills", name, each.members) for name, each in rules.skills.items()),
            *(("adjustments", name, each.traits) for name, each in rules.adjustments.items()),
            *(("requirements", name, each.traits) for name, each in rules.requirements.items()),
        ]
        #: For the key of each trait, open kind or group: the tables' entries that list it.
        self._mentions: dict[str, list[tuple[str, str]]] = {}
        for table, name, sorts in lists:
            for sort in sorts:
                self._mentions.setdefault(self.lookup.sort_key(sort), []).append((table, name))

    def _listed(self, name: str) -> Skill | None:
        """The trait's own table, or that of its open kind."""
        skills = self.rules.skills
        if listed_as := name if name in skills else self.lookup.listed_as(name):
            return skills[listed_as]
        return _NO_TERMS if self.rules.levels.any_trait else None

    def _gathered(self, name: str) -> TraitRules:
        """A name that the rules do not know is taken for a trait with no terms of its own."""
        rules, trait = self.rules, self.listed(name) or _NO_TERMS
        group, listed_as = rules.group_of(trait), self.lookup.listed_as(name) or name
        # In edition 1, a trait that was held under its title or its new name was another one.
        is_one = rules.edition > 1 and not trait.open
        own_names = (name, listed_as, trait.called, trait.title) if is_one else (name,)
        keys = tuple(dict.fromkeys(map(names.key, filter(None, own_names))))
        kinds = {*keys, names.key(listed_as)}
        sorts = frozenset({*kinds, names.key(trait.group)})
        mentions = {each for sort in sorts for each in self._mentions.get(sort, ())}
        member_of = tuple(sorted(key for table, key in mentions if table == "skills"))
        saved = sorted(key for table, key in mentions if table == "areas")
        areas = tuple(dict.fromkeys([*trait.areas, *saved]))
        outside = trait.outside_price or group.outside_price or group.outside_multiplier
        adjustments = {k: v for k, v in rules.adjustments.items() if ("adjustments", k) in mentions}
        needs = {k: v for k, v in rules.requirements.items() if ("requirements", k) in mentions}
        bringers = [each.comes_with for each in adjustments.values()]
        table = asdict(replace(trait, called=self.lookup.called(name), areas=areas))
        table |= {key: table[key] or getattr(group, key) for key in TraitTerms.__struct_fields__}
        table["top"] = trait.top or group.top or rules.levels.top
        nameless = encode(replace(trait, title="", base="", areas=areas))
        return TraitRules(
            **table,
            keys=keys,
            sorts=sorts,
            favoured_as=frozenset({*kinds, *map(names.key, areas)}),
            can_be_outside=bool(areas or outside),
            raised_top="" if trait.top or group.top else rules.levels.raised_top,
            member_of=member_of,
            at_least=(*keys[1:], *map(names.key, member_of)),
            adjustments=adjustments,
            requirements=needs,
            adjusted_by=frozenset(map(names.key, chain(*bringers))) if all(bringers) else None,
            likeness=(nameless, *adjustments, *needs),
        )
