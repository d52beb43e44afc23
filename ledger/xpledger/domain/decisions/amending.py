"""What an entry becomes when the referee amends it."""

from typing import Any, TypedDict

from msgspec.structs import replace

from xpledger import limits, names
from xpledger.domain.character import Character
from xpledger.domain.checks.spending import price_due
from xpledger.domain.decisions import characters, equipment, learning
from xpledger.domain.events import character as life
from xpledger.domain.events.base import Entry, Person
from xpledger.domain.events.campaign import (
    CampaignCreated,
    ClockAdvanced,
    RulesAdopted,
    SessionStarted,
)
from xpledger.domain.events.corrections import Remark
from xpledger.domain.events.equipment import (
    EquipmentBrokeDown,
    EquipmentRepaired,
    ItemAdded,
    ItemGiven,
    ItemRemoved,
)
from xpledger.domain.events.training import TrainingCancelled, TrainingStarted
from xpledger.errors import InputError
from xpledger.rules.model import Ruleset
from xpledger.text import listed


class Changes(TypedDict, total=False):
    xp: int | None
    credits: int | None
    character: str | None
    skill: str | None
    session: int | None
    before: int | None
    psa: str | None
    field: bool | None
    takes: str | None
    paid: int | None
    title: str | None
    new_note: str | None


#: The entries for which `amended` reads the character.
RESTS_ON_THE_SHEET = (life.Purchase, TrainingStarted, EquipmentRepaired)

_PLACE = ("session", "before")
_MOVABLE = ("character", *_PLACE)
_AMENDABLE: dict[type[Entry], tuple[str, ...]] = {
    life.CharacterCreated: ("psa", "skill", "credits", *_PLACE),
    life.CharacterRenamed: _PLACE,
    life.CharacterRetired: _MOVABLE,
    life.XpAwarded: ("xp", *_MOVABLE),
    life.XpSpent: ("xp", *_MOVABLE),
    life.SkillPurchased: ("skill", "paid", *_MOVABLE),
    life.SkillGranted: ("skill", *_MOVABLE),
    life.AbilityRaised: ("skill", "xp", "paid", *_MOVABLE),
    life.AbilityGranted: ("skill", *_MOVABLE),
    life.CreditsAdded: ("credits", *_MOVABLE),
    life.CreditsSpent: ("credits", *_MOVABLE),
    TrainingStarted: ("skill", "paid", "credits", *_MOVABLE),
    TrainingCancelled: _PLACE,
    ItemAdded: ("skill", *_MOVABLE),
    ItemGiven: _PLACE,
    ItemRemoved: _PLACE,
    EquipmentBrokeDown: _PLACE,
    EquipmentRepaired: ("field", "credits", *_PLACE),
    RulesAdopted: _PLACE,
    ClockAdvanced: ("takes",),
    SessionStarted: ("title",),
}


def check_amendable(entry: Entry, changes: Changes) -> None:
    allowed = _AMENDABLE.get(type(entry), ())
    if not isinstance(entry, Remark | CampaignCreated):
        allowed += ("new_note",)
    asked = {option for option, value in changes.items() if value is not None}
    if asked and asked <= set(allowed):
        return
    flags = [f"--{o.replace('_', '-')}".replace("--field", "--field, --shop") for o in allowed]
    hint = ""
    if isinstance(entry, ClockAdvanced | SessionStarted) and asked.intersection(_PLACE):
        hint = (
            "To change where a game session begins, put in a start with `xpledger session start "
            "--before N`, or take one out with `xpledger session merge S`."
        )
    elif isinstance(entry, Remark):
        hint = f"Take it out with: xpledger void {entry.number}"
    elif flags and not asked:
        hint = (
            "-m is only your reason for amending. To change the entry's own note: "
            f"xpledger amend {entry.number} --new-note TEXT"
        )
    raise InputError(
        "not-amendable",
        f"Entry {entry.number} ({entry.kind}) "
        + (f"can be amended with {listed(flags, 'or')}." if flags else "cannot be amended."),
        hint,
    )


def amended(entry: Entry, changes: Changes, character: Character, rules: Ruleset) -> Entry:
    """`character` and `rules` are as they stand at the entry's new place, without the entry."""
    skill, takes = changes.get("skill"), changes.get("takes")
    if isinstance(entry, life.CharacterCreated):
        entry = _creation(entry, changes.get("psa"), skill, rules)
    elif isinstance(entry, life.SkillPurchased | TrainingStarted):
        entry = _learning(entry, skill, character, rules)
    elif isinstance(entry, life.SkillGranted) and skill:
        entry = replace(entry, skill=rules.skill_named(skill))
    elif isinstance(entry, life.AbilityGranted) and skill:
        entry = replace(entry, ability=rules.ability_named(skill))
    elif isinstance(entry, life.AbilityRaised) and skill:
        raised = learning.raise_ability(character, rules, skill, entry.points)
        entry = replace(entry, ability=raised.ability, xp=raised.xp, working=raised.working)
    elif isinstance(entry, ItemAdded) and skill:
        entry = replace(entry, item=replace(entry.item, skill=rules.skill_named(skill)))
    elif isinstance(entry, EquipmentRepaired) and changes.get("field") is not None:
        entry = _repair(entry, bool(changes["field"]), character, rules)
    elif isinstance(entry, ClockAdvanced) and takes is not None:
        entry = replace(entry, minutes=rules.calendar.minutes(takes))
    elif isinstance(entry, SessionStarted) and (title := changes.get("title")) is not None:
        entry = replace(entry, title=limits.name(title, "A title") if title else "")
    return _with_amounts(entry, changes, character, rules)


def _with_amounts(entry: Entry, changes: Changes, character: Character, rules: Ruleset) -> Entry:
    fields: dict[str, Any] = {}
    if (xp := changes.get("xp")) is not None:
        fields["xp"] = limits.whole(xp, "XP")
        if isinstance(entry, life.AbilityRaised) and entry.ability in rules.abilities:
            points = max(xp // rules.abilities[entry.ability].price, 1)
            raised = learning.raise_ability(character, rules, entry.ability, points)
            fields.update(points=points, working=raised.working)
    if (paid := changes.get("paid")) is not None:
        fields["xp"] = limits.whole(paid, "The XP paid", least=0)
    if (credits := changes.get("credits")) is not None:
        least = isinstance(entry, life.CreditsAdded | life.CreditsSpent)
        field = "fee" if isinstance(entry, TrainingStarted | EquipmentRepaired) else "credits"
        fields[field] = limits.whole(credits, "Credits", least=int(least))
    return replace(entry, **fields)


def _creation(
    entry: life.CharacterCreated, psa: str | None, swap: str | None, rules: Ruleset
) -> Entry:
    if psa:
        entry = replace(entry, psa=characters.area_named(rules, psa))
    if swap:
        old, _, new = swap.partition("=")
        if not new:
            raise InputError("usage", "Say which starting skill changes: --skill OLD=NEW.")
        old, new = names.pick(old, "starting skill", entry.skills), rules.skill_named(new)
        entry = replace(entry, skills={new if s == old else s: n for s, n in entry.skills.items()})
    return entry


def _learning(
    entry: life.SkillPurchased | TrainingStarted,
    typed: str | None,
    character: Character,
    rules: Ruleset,
) -> Entry:
    """Another skill or another character means another level, and so another price."""
    if typed is None and character.id == entry.originator_id:
        return entry
    skill = rules.skill_named(typed or entry.skill)
    start = character.level(skill)
    levels = entry.level - entry.start if isinstance(entry, TrainingStarted) else 1
    entry = replace(entry, skill=skill, start=start, level=start + levels)
    price = price_due(entry, character, rules)
    return replace(entry, xp=price.xp, working=price.working)


def _repair(entry: EquipmentRepaired, field: bool, owner: Character, rules: Ruleset) -> Entry:
    """The rolls and the outcome stay. In the field, a shop's own mechanic becomes the owner."""
    if field == entry.field:
        return entry
    mechanic = entry.mechanic or Person(owner.id, owner.name)
    patch = equipment.patch_terms(rules) if field else None
    return replace(entry, field=field, mechanic=mechanic, patch=patch)
