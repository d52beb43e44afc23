"""Each entry in one line of plain words, without its character's name."""

from xpledger.domain.events import campaign, corrections, equipment, training
from xpledger.domain.events import character as life
from xpledger.domain.events.base import Entry
from xpledger.domain.events.equipment import PatchCheck, Roll
from xpledger.rules.calendar import Calendar
from xpledger.text import after, span


def summary(entry: Entry, calendar: Calendar) -> str:
    match entry:
        case life.XpAwarded():
            return f"Awarded {entry.xp} XP"
        case life.XpSpent():
            return f"Spent {entry.xp} XP"
        case life.SkillPurchased():
            return f"Bought {entry.skill} {entry.level} for {entry.xp} XP"
        case life.CreditsAdded():
            return f"Received {entry.credits:,} Cr"
        case life.CreditsSpent():
            return f"Spent {entry.credits:,} Cr"
        case life.AbilityRaised():
            return f"Raised {entry.ability} by {entry.points} for {entry.xp} XP"
        case life.SkillGranted():
            return f"Granted {entry.skill} {entry.level}"
        case life.AbilityGranted():
            return f"{entry.ability} set to {entry.score}"
        case life.CharacterCreated():
            return _creation(entry)
        case life.CharacterRenamed():
            return f"Renamed from {entry.was} to {entry.name}"
        case life.CharacterRetired():
            return "Retired"
        case training.TrainingStarted():
            return _course(entry, calendar)
        case training.TrainingFinished():
            return f"Finished training: {entry.skill} {entry.level}"
        case training.TrainingCancelled():
            return f"Cancelled the training for {entry.skill} {entry.level}"
        case corrections.Correction() | corrections.Remark():
            return _correction(entry)
        case campaign.ClockAdvanced():
            end = calendar.reading(entry.clock + entry.minutes)
            return f"The clock moved on {calendar.duration(entry.minutes)}, to {end}"
        case campaign.SessionStarted():
            return f"Game session {entry.session} began" + after(": ", entry.title)
        case campaign.CampaignCreated():
            return f"{entry.name} began, under the {_rules(entry)}"
        case campaign.RulesAdopted():
            return f"Adopted the {_rules(entry)}"
    return _equipment(entry, calendar)


def _rules(entry: campaign.RulesAdopted) -> str:
    return f"{entry.rules.name} rules" + after(" with ", ", ".join(entry.settings))


def _creation(entry: life.CharacterCreated) -> str:
    parts = [
        *([f"{entry.psa} PSA"] if entry.psa else []),
        *(f"{skill} {level}" for skill, level in entry.skills.items()),
        *(f"{ability} {score}" for ability, score in entry.abilities.items()),
        *([f"{entry.credits:,} Cr"] if entry.credits else []),
    ]
    return ("Brought in" if entry.opening else "Created") + after(" with ", ", ".join(parts))


def _course(entry: training.TrainingStarted, calendar: Calendar) -> str:
    method = entry.method
    if entry.teacher or entry.teacher_level:
        method += f" {entry.teacher.name}" if entry.teacher else f" of level {entry.teacher_level}"
    fee = f", {entry.fee:,} Cr" if entry.fee else ""
    return (
        f"Began training for {entry.skill} {entry.level} "
        f"({method}, {calendar.duration(entry.takes)}{fee}), holding {entry.xp} XP"
    )


def _equipment(entry: Entry, calendar: Calendar) -> str:
    match entry:
        case equipment.ItemAdded(item=item):
            about = f"{item.kind}{after(', level ', item.level)}{after(', for ', item.skill)}"
            return f"Got {item.name} ({about})"
        case equipment.ItemGiven() if entry.is_copy:
            return f"Got {entry.item.name} from {entry.giver.name}"
        case equipment.ItemGiven():
            return f"Gave {entry.item.name} to {entry.receiver.name}"
        case equipment.ItemRemoved():
            return f"Parted with {entry.item_name}"
        case equipment.PatchHeld():
            return f"Patch on {entry.item_name} held {_check(entry.check)}"
        case equipment.EquipmentBrokeDown(check=check):
            how = _check(check) if check else f"({entry.severity})"
            return f"{entry.item_name} broke down {how}"
        case equipment.SeverityRuled():
            return f"The breakdown of {entry.item_name} was ruled {entry.severity}"
    assert isinstance(entry, equipment.EquipmentRepaired)
    return _repair(entry, calendar)


def _repair(entry: equipment.EquipmentRepaired, calendar: Calendar) -> str:
    what = f"{'Field' if entry.field else 'Shop'} repair of {entry.item_name}"
    what += f" ({entry.severity})" if entry.severity else ""
    what += f" by {entry.mechanic.name}" if entry.mechanic else ""
    facts = [
        *([_roll(entry.roll)] if entry.roll else []),
        f"takes {calendar.duration(entry.takes)}"
        + (f" ({_roll(entry.time_roll)})" if entry.time_roll else ""),
        *([f"{entry.fee:,} Cr"] if entry.fee else []),
    ]
    return f"{what} {'succeeds' if entry.succeeded else 'fails'}: {'; '.join(facts)}"


def _check(check: PatchCheck) -> str:
    return f"(check {check.nth}): {_roll(check.roll)}"


def _roll(roll: Roll) -> str:
    against = "" if roll.chance is None else f" against {roll.chance}%"
    return f"{'given roll' if roll.given else 'rolled'} {roll.value}{against}"


def _correction(entry: corrections.Correction | corrections.Remark) -> str:
    match entry:
        case corrections.EntryVoided():
            return f"Voided entry {entry.version}"
        case corrections.EntryRestored():
            return f"Restored entry {entry.version}"
        case corrections.EntryMoved():
            return f"Moved entry {entry.version} to another character"
        case corrections.BatchUndone():
            return f"Undid {span(entry.first, entry.last)}"
        case corrections.BatchRedone():
            return f"Redid {span(entry.first, entry.last)}"
        case corrections.RulingMade():
            return f"Ruling on entry {entry.target} ({_codes(entry)}): {entry.reason}"
        case corrections.FindingsNoted():
            return f"Entry {entry.target} now fails ({_codes(entry)})"
        case corrections.DisputeOpened():
            return f"Disputed entry {entry.target}"
    assert isinstance(entry, corrections.DisputeSettled)
    return f"Settled the dispute over entry {entry.target}"


def _codes(entry: corrections.FindingsNoted) -> str:
    return ", ".join(dict.fromkeys(fault.code for fault in entry.faults))
