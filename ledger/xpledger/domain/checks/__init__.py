"""The one check, which refuses a new entry, previews a correction and audits history."""

from collections.abc import Callable
from typing import Any

from xpledger.domain.aggregate import Aggregate
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.checks import downtime, levels, sense, spending
from xpledger.domain.checks.world import World
from xpledger.domain.events import character as life
from xpledger.domain.events import equipment, training
from xpledger.domain.events.base import Entry, Timed
from xpledger.domain.events.campaign import SessionStarted
from xpledger.domain.events.corrections import Remark
from xpledger.domain.faults import Fault
from xpledger.rules.model import Ruleset

Sense = Callable[[Any, Character, Ruleset], str | None]
Rule = Callable[[Any, Character, Ruleset, World], Fault | None]

_LEARNING = (levels.top_level, levels.next_level, levels.prerequisites, levels.equipment)
_PAYING = (spending.price, spending.xp)
_TRAINING = (downtime.busy, downtime.terms, downtime.teacher)

# For each kind of entry: whether it makes sense, then its rules, in the order of their codes.
_RULEBOOK: dict[type[Entry], tuple[Sense | None, tuple[Rule, ...]]] = {
    life.CharacterCreated: (
        sense.creation,
        (levels.starting_skills, levels.starting_caps, levels.starting_prerequisites),
    ),
    life.XpSpent: (None, (spending.xp,)),
    life.SkillPurchased: (sense.purchase, (*_LEARNING, downtime.untrained, *_PAYING)),
    life.SkillGranted: (None, (levels.top_level,)),
    life.AbilityRaised: (sense.raising, (levels.top_score, levels.race, *_PAYING)),
    life.AbilityGranted: (None, (levels.top_score,)),
    life.CreditsSpent: (None, (spending.credits,)),
    training.TrainingStarted: (
        sense.course_start,
        (*_LEARNING, *_TRAINING, *_PAYING, spending.credits),
    ),
    training.TrainingFinished: (sense.course_end, (downtime.early,)),
    training.TrainingCancelled: (sense.course_end, ()),
    equipment.ItemAdded: (sense.new_item, ()),
    equipment.ItemGiven: (sense.handover, ()),
    equipment.ItemRemoved: (sense.item_use, ()),
    equipment.PatchHeld: (sense.item_use, ()),
    equipment.EquipmentBrokeDown: (sense.item_use, ()),
    equipment.SeverityRuled: (sense.item_use, ()),
    equipment.EquipmentRepaired: (
        sense.item_use,
        (downtime.toolkit, downtime.mechanic, spending.credits),
    ),
}


def check(entry: Entry, aggregate: Aggregate, world: World) -> tuple[Fault, ...]:
    """The faults of an entry, given its aggregate as it stands just before it."""
    place = entry.place
    if place[0] > world.last_session:
        return _orphaned(f"Game session {place[0]} has not been started.")
    if isinstance(entry, Timed) and entry.clock != world.clock_at(place):
        reading = world.rules_at(place).calendar.reading
        now = reading(world.clock_at(place))
        return _orphaned(f"It happened on {reading(entry.clock)}, but the clock there reads {now}.")
    if not isinstance(aggregate, Character):
        return _campaign_faults(entry, aggregate)
    if not aggregate.exists and not isinstance(entry, life.CharacterCreated | Remark):
        return _orphaned(
            "The character has not been created at this point of the story. "
            "(One who joined earlier can be moved there: amend their creation with --before.)"
        )
    if type(entry) not in _RULEBOOK:
        return ()
    makes_sense, game_rules = _RULEBOOK[type(entry)]
    rules = world.rules_at(place)
    if makes_sense and (reason := makes_sense(entry, aggregate, rules)):
        return _orphaned(reason)
    faults: tuple[Fault, ...] = ()
    for rule in game_rules:
        if fault := rule(entry, aggregate, rules, world):
            faults += (fault,)
    return faults


def _campaign_faults(entry: Entry, campaign: Aggregate) -> tuple[Fault, ...]:
    started = campaign.session if isinstance(campaign, Campaign) else 0
    if isinstance(entry, SessionStarted) and entry.session <= started:
        return _orphaned(f"Game session {entry.session} has already been started.")
    return ()


def _orphaned(reason: str) -> tuple[Fault, ...]:
    return (Fault("orphaned", reason),)
