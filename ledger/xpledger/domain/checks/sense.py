"""Entries that make no sense where they stand. Each function gives the reason, or None."""

from xpledger import names
from xpledger.domain.character import Character
from xpledger.domain.events.character import (
    AbilityRaised,
    CharacterCreated,
    SkillPurchased,
)
from xpledger.domain.events.equipment import (
    EquipmentBrokeDown,
    EquipmentRepaired,
    ItemAdded,
    ItemChanged,
    ItemGiven,
    ItemRemoved,
    PatchHeld,
    SeverityRuled,
)
from xpledger.domain.events.training import TrainingEnded, TrainingStarted
from xpledger.domain.item import Item
from xpledger.rules.model import Ruleset


def creation(entry: CharacterCreated, character: Character, rules: Ruleset) -> str | None:
    if entry.opening:
        return None
    if entry.psa and entry.psa not in rules.areas:
        return _not_in_rules("area", entry.psa)
    return next((_not_in_rules("skill", s) for s in entry.skills if s not in rules.skills), None)


def purchase(entry: SkillPurchased, character: Character, rules: Ruleset) -> str | None:
    return None if entry.skill in rules.skills else _not_in_rules("skill", entry.skill)


def raising(entry: AbilityRaised, character: Character, rules: Ruleset) -> str | None:
    if entry.ability not in rules.abilities:
        return _not_in_rules("ability", entry.ability)
    if entry.ability not in character.abilities:
        return f"{character.name} has no {entry.ability} score to raise."
    return None


def course_start(entry: TrainingStarted, character: Character, rules: Ruleset) -> str | None:
    if entry.skill not in rules.skills:
        return _not_in_rules("skill", entry.skill)
    if entry.method not in rules.training.methods:
        return _not_in_rules("training method", entry.method)
    return None


def course_end(entry: TrainingEnded, character: Character, rules: Ruleset) -> str | None:
    course = character.courses.get(entry.course)
    if course and (course.skill, course.level) == (entry.skill, entry.level):
        return None
    return f"{character.name} is not training for {entry.skill} {entry.level}."


def new_item(entry: ItemAdded | ItemGiven, character: Character, rules: Ruleset) -> str | None:
    wanted = names.key(entry.item.name)
    for item in character.items.values():
        if names.key(item.name) == wanted:
            return f"{character.name} already has an item called {item.name}."
    return None


def handover(entry: ItemGiven, character: Character, rules: Ruleset) -> str | None:
    if entry.is_copy:
        return new_item(entry, character, rules)
    if character.items.get(entry.item.id) != entry.item:
        return f"{character.name} has no such {entry.item.name} to give."
    return None


def item_use(entry: ItemChanged | ItemRemoved, character: Character, rules: Ruleset) -> str | None:
    item = character.items.get(entry.item_id)
    if item is None:
        return f"{character.name} has no {entry.item_name}."
    if isinstance(entry, ItemRemoved):
        return None
    if entry.clock < item.repair_ends:
        return f"{item.name} is under repair until {rules.calendar.reading(item.repair_ends)}."
    return _change_of_state(entry, item, rules)


def _change_of_state(entry: ItemChanged, item: Item, rules: Ruleset) -> str | None:
    if isinstance(entry, EquipmentRepaired):
        if item.broken or (item.patch and (rules.repair.patch_again or not entry.field)):
            return None
        if item.patch:
            return f"{item.name} is patched, not broken: only a shop can do more for it."
        return f"{item.name} is working, and needs no repair."
    if isinstance(entry, SeverityRuled):
        waiting = item.broken and item.severity is None
        return None if waiting else f"{item.name} is not waiting for a ruling on its breakdown."
    if isinstance(entry, PatchHeld | EquipmentBrokeDown) and entry.check:
        patch, check = item.patch, entry.check
        next_check = patch and (patch.repair, patch.checks + 1) == (check.repair, check.nth)
        if patch and next_check and entry.clock >= patch.due:
            return None
        return f"Check {check.nth} on the patched {item.name} is not due."
    return f"{item.name} is already broken." if item.broken else None


def _not_in_rules(what: str, name: str) -> str:
    return f"The rules in force have no {what} called {name}."
