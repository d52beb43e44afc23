"""What each operation and each parameter is called on a screen.

{xp}, {money}, {skill} and {psa} are the game's own words, and have capitals as {Xp} and so on.
"""

from typing import NamedTuple

from xpledger import CREDITS, XP, Ruleset


class Action(NamedTuple):
    title: str
    button: str
    #: The parameters that its form shows at once. The others are under "More".
    fields: str
    about: str = ""


ACTIONS = {
    "advance": Action("Move the clock", "Advance", "duration rolls stop_at_breakdown"),
    "allow": Action("Let an entry stand", "Let it stand", "entry reason"),
    "amend": Action(
        "Amend an entry", "Amend", "", "Fill in only what was wrong. The rest stays as it is."
    ),
    "award": Action("Award {xp}", "Award", "names xp in_ note"),
    "breakdown": Action("Break an item", "Record it", "owner item severity note"),
    "buy": Action("Buy a {skill}", "Buy", "name skill to note"),
    "character_add": Action(
        "Add a character",
        "Add",
        "name player psa race credits skills abilities experienced",
    ),
    "character_favour": Action("Change what is favoured", "Change", "name add drop psa"),
    "character_rename": Action("Rename a character", "Rename", "name new"),
    "character_retire": Action(
        "Retire a character", "Retire", "name note", "Their history stays, and it can be undone."
    ),
    "character_set": Action("Set a character's player", "Set", "name player"),
    "credits_add": Action("Give {money}", "Give", "names amount note"),
    "credits_give": Action("Hand over {money}", "Hand over", "giver receiver amount note"),
    "credits_spend": Action("Take {money}", "Take", "names amount note"),
    "dispute_open": Action("Open a dispute", "Open the dispute", "text"),
    "dispute_settle": Action("Settle a dispute", "Settle", "entry text"),
    "exchange": Action("Exchange", "Exchange", "name amount in_ gets gets_in note"),
    "grant": Action(
        "Grant a {skill}", "Grant", "name skill_or_ability to note", "It costs nothing."
    ),
    "item_add": Action("Add an item", "Add", "owner item kind level for_"),
    "item_give": Action("Hand over an item", "Hand over", "owner item receiver note"),
    "item_remove": Action("Remove an item", "Remove", "owner item note"),
    "lower": Action("Lower a {skill}", "Lower", "name skill to note"),
    "raise_": Action("Raise an ability", "Raise", "name ability points note"),
    "redo": Action("Redo", "Redo", "note"),
    "refund": Action("Refund {xp}", "Refund", "name amount in_ note", "It is not earned."),
    "repair": Action(
        "Repair an item", "Repair", "owner item field mechanic severity roll time_roll"
    ),
    "request_approve": Action("Approve requests", "Approve", "entries note"),
    "request_buy": Action("Ask for a {skill}", "Ask for it", "name skill to note"),
    "request_decline": Action("Decline a request", "Decline", "entry reason"),
    "request_raise": Action("Ask to raise an ability", "Ask for it", "name ability points note"),
    "request_spend": Action("Ask to spend {xp}", "Ask for it", "name xp in_ note"),
    "request_train": Action("Ask for a course", "Ask for it", "name skill method teacher note"),
    "request_withdraw": Action("Withdraw a request", "Withdraw", "entry"),
    "restore": Action("Restore entries", "Restore", "entries note"),
    "rules_adopt": Action(
        "Change the rules",
        "Change the rules",
        "rules settings note",
        "They hold from here on. What was bought before keeps its price.",
    ),
    "session_merge": Action(
        "Merge a game session", "Merge", "session note", "It becomes part of the one before it."
    ),
    "session_start": Action("Start a game session", "Start", "title date"),
    "spend": Action(
        "Spend {xp}", "Spend", "name xp in_ note", "For something that the rules do not price."
    ),
    "table_seat": Action("Seat a table", "Seat", "names table"),
    "train_cancel": Action("Cancel a course", "Cancel the course", "name skill note"),
    "train_finish": Action("Finish a course", "Finish the course", "name skill note"),
    "train_start": Action("Begin a course", "Begin", "name skill method teacher takes fee"),
    "undo": Action("Undo", "Undo", "entry note"),
    "void": Action("Void entries", "Void", "entries note batch", "Nothing is ever erased."),
}

#: A label, and after a bar any hint. "operation.parameter" is for that operation alone.
_LABELS = {
    "abilities": "Ability scores",
    "ability": "Ability",
    "add": "Now favoured|One on each line.",
    "amount": "Amount",
    "batch": "Also for the others who got it at the same time|Such as the rest of the party.",
    "before": "Just before entry|For something that was forgotten.",
    "cascade": "Void the later entries that would then fail",
    "character": "Character",
    "check_rolls": "Your own d100 rolls for new patch checks|With spaces between them.",
    "claim": "What it should be",
    "credits": "{Money}",
    "date": "Day of play",
    "drop": "No longer favoured|One on each line.",
    "duration": "How long|Such as 90min, 6h or 3d.",
    "entries": "Entries|A number, or a range such as 12-15, on each line.",
    "entry": "Entry",
    "except_": "Leaving out|One name on each line.",
    "experienced": "Has played before: joins with these levels, free of the rules for beginners",
    "favour": "Also favoured|An area or a single {skill} on each line.",
    "fee": "Fee",
    "field": "Where",
    "for_": "The {skill} that it serves",
    "force": "Even if someone else recorded it",
    "gets": "Gets",
    "gets_in": "Gets it in",
    "giver": "From",
    "in_": "In",
    "item": "Item",
    "kind": "Kind",
    "level": "Level",
    "mechanic": "Mechanic",
    "method": "Method",
    "name": "Character",
    "names": "Characters",
    "new": "New name",
    "new_note": "The entry's own note",
    "note": "Note",
    "number": "Number",
    "opening": "Was there from the start of the campaign",
    "owner": "Owner",
    "paid": "Price|Only if it is not the rules' own.",
    "party": "For the whole party",
    "player": "Player",
    "points": "Points",
    "private_note": "Private note|Only referees can read it.",
    "psa": "{Psa}",
    "race": "Race",
    "reason": "Your reason",
    "receiver": "To",
    "reprice": "Bring later levels and prices into line",
    "roll": "Your own d100 roll|If it is empty, the program rolls.",
    "rolls": "Your own d100 rolls for patch checks|If it is empty, the program rolls.",
    "rules": "Ruleset",
    "ruling": "Ruling|Your reason for letting it stand against the rules.",
    "session": "In game session|For something that was forgotten.",
    "settings": "Settings|One on each line, such as awards.session_cap = 10",
    "severity": "Severity",
    "skill": "{Skill}",
    "skill_or_ability": "{Skill} or ability",
    "skills": "Starting {skill}s|Give a level to each that the character has.",
    "split": "Divide the amount among them",
    "stop_at_breakdown": "Stop at the first breakdown",
    "table": "Table",
    "takes": "How long|Such as 6h or 3d.",
    "teacher": "Teacher",
    "teacher_level": "The teacher's level|For one who is not in the party.",
    "text": "What is wrong",
    "time_roll": "Your own roll for the time",
    "title": "Title",
    "to": "To level",
    "xp": "Amount",
    "amend.name": "Name",
    "amend.note": "Why you are amending it",
    "amend.roll": "The d100 roll",
    "amend.session": "Move it to game session",
    "amend.skill": "{Skill}|For one that a character began with, add its level, as in NAME=2.",
    "amend.before": "Move it to just before entry",
    "amend.paid": "Price",
    "award.note": "Reason",
    "character_add.name": "Name",
    "character_set.player": "Player|Leave it empty for nobody.",
    "dispute_settle.text": "Your answer",
    "exchange.amount": "Pays",
    "exchange.in_": "Pays it in",
    "request_approve.entries": "Requests|One number on each line.",
    "request_spend.note": "What for",
    "session_merge.session": "Game session",
    "session_start.before": "Just before entry|For a start that was forgotten.",
    "spend.note": "What for",
    "table_seat.table": "The table's name",
}


def in_words(text: str, rules: Ruleset) -> str:
    words = {
        "xp": rules.words.xp or rules.currency(XP).title,
        "money": rules.words.credits or rules.currency(CREDITS).title.lower(),
        "skill": rules.skill_word,
        "psa": rules.psa_word,
    }
    capitals = {name.capitalize(): word[:1].upper() + word[1:] for name, word in words.items()}
    if rules.skill_word[:1].lower() in "aeiou":
        text = text.replace(" a {skill}", " an {skill}")
    return text.format_map(words | capitals)


def action_of(operation: str, rules: Ruleset) -> Action:
    return Action(*(in_words(each, rules) for each in ACTIONS[operation]))


def label_of(operation: str, parameter: str, rules: Ruleset) -> tuple[str, str]:
    """A parameter's label and its hint."""
    plain = parameter.replace("_", " ").strip().capitalize()
    text = _LABELS.get(f"{operation}.{parameter}") or _LABELS.get(parameter, plain)
    label, _, hint = text.partition("|")
    return in_words(label, rules), in_words(hint, rules)
