"""Every kind of entry. What these classes store is the campaign format: see docs/format.md."""

from xpledger.domain.events import campaign, character, corrections, equipment, training
from xpledger.domain.events.base import Entry

KINDS: dict[str, type[Entry]] = {
    event.kind: event
    for event in (
        campaign.CampaignCreated,
        campaign.RulesAdopted,
        campaign.SessionStarted,
        campaign.ClockAdvanced,
        character.CharacterCreated,
        character.CharacterRenamed,
        character.CharacterRetired,
        character.XpAwarded,
        character.XpSpent,
        character.SkillPurchased,
        character.SkillGranted,
        character.AbilityRaised,
        character.AbilityGranted,
        character.CreditsAdded,
        character.CreditsSpent,
        training.TrainingStarted,
        training.TrainingFinished,
        training.TrainingCancelled,
        equipment.ItemAdded,
        equipment.ItemGiven,
        equipment.ItemRemoved,
        equipment.EquipmentBrokeDown,
        equipment.SeverityRuled,
        equipment.EquipmentRepaired,
        equipment.PatchHeld,
        corrections.EntryVoided,
        corrections.EntryRestored,
        corrections.EntryMoved,
        corrections.BatchUndone,
        corrections.BatchRedone,
        corrections.FindingsNoted,
        corrections.RulingMade,
        corrections.DisputeOpened,
        corrections.DisputeSettled,
    )
}


def kinds_of(*classes: type[Entry]) -> tuple[str, ...]:
    return tuple(kind for kind, event in KINDS.items() if issubclass(event, classes))
