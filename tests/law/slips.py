"""The ways to get one command wrong, each with the correction that a referee would then type."""

from dataclasses import dataclass

from tests.law.typist import Command

BOTH = {"reprice": True, "cascade": True}
#: Where `amend` has another name for a command's argument.
AMENDED_AS = {
    "name": "character",
    "owner": "character",
    "giver": "character",
    "new": "name",
    "duration": "takes",
    "ability": "skill",
    "skill_or_ability": "skill",
}
#: The arguments that only make sense together.
TOGETHER = (
    {"method", "teacher", "teacher_level", "takes", "fee"},
    {"party", "except_", "names", "table"},
    {"opening", "experienced"},
    {"rules", "settings"},
    {"add", "drop"},
    {"less", "percent"},
)
#: The topics whose entries are corrected as one, without being asked to.
AS_ONE = ("buy__for_one_sum", "award__split")
#: What to tell `amend` about an argument that should not have been given at all.
NOTHING = {"race": "", "player": "", "for_": "", "in_": "xp", "fee": 0}


@dataclass
class Slip:
    """`right` should have been typed where the script has it, and `wrong` was typed somewhere."""

    kind: str
    right: Command | None
    wrong: Command | None
    #: The first entry of what should have come after it, where its place is to be given.
    following: int | None = None

    def correct(self, typist):
        ledger, entry = typist.ledger, self.wrong and typist.entries[self.wrong.key]
        starts = (self.wrong or self.right).operation == "session_start"
        if starts and not self.right:
            return ledger.session_merge(ledger.show(entry).session, **BOTH)
        if self.kind == "extra" and self.wrong.topic == "buy__for_one_sum":
            return ledger.void(entry + self.wrong.arguments["levels"] - 1, **BOTH)
        if self.kind == "extra":
            return ledger.void(entry, batch=True, **BOTH)
        if self.kind == "undone":
            typist.dice.seen.clear()  # An undo forgets some, and the same are thrown again.
            return ledger.undo(entry, **BOTH)
        if self.kind == "forgotten":
            return typist.type(self.right, before=self.following, **{} if starts else BOTH)
        if self.kind == "misplaced":
            return ledger.amend(entry, before=self.following, batch=True, **BOTH)
        return ledger.amend(entry, **self._amendment(typist, entry), **BOTH)

    def _amendment(self, typist, entry):
        typist.spellings.clear()
        right, wrong = typist.resolved(self.right, entry), typist.resolved(self.wrong, entry)
        names = differences(self.right, self.wrong)
        if "levels" in names:
            names = names - {"levels"} | {"to"}
        if "skill" in names and "to" in self.right.arguments:
            names |= {"to"}  # The tier of a trait that is bought once is never assumed.
        if "off" in self.wrong.arguments:
            names = names - {"off"} | {"paid"}
        if "split" in right | wrong and names & {"xp", "in_", "split"}:
            names |= {"xp", "split"}
        if names & {"rules", "settings"}:
            names |= {"rules", "settings"}
        changes = {name: right.get(name, NOTHING.get(name)) for name in names}
        if "method" in names and typist.ledger.rules_show().training.methods[right["method"]].fee:
            changes.pop("fee", None)  # The method has its own.
        changes = {name: value for name, value in changes.items() if value is not None}
        if "xp" in changes and "in_" in right | wrong:
            changes["amount"] = changes.pop("xp")
        if "skills" in changes:
            gone = dict.fromkeys(wrong["skills"].keys() - right["skills"].keys(), "none")
            changes["skill"] = gone | changes.pop("skills")
        if "names" in changes and self.right.operation == "game_add":
            changes["add"] = [each for each in changes.pop("names") if each not in wrong["names"]]
            changes["except_"] = [each for each in wrong["names"] if each not in right["names"]]
        if "names" in changes:
            [changes["character"]] = changes.pop("names")
        if names & TOGETHER[1] and "party" in right:
            changes |= {"party": True, "except_": right.get("except_", ())}
        if self.right.operation not in ("character_add", "account_add"):
            changes = {AMENDED_AS.get(name, name): value for name, value in changes.items()}
        return {**changes, "batch": self.right.topic not in AS_ONE}


def differences(one, other):
    one, other = one.arguments, other.arguments
    return {name for name in one.keys() | other.keys() if one.get(name) != other.get(name)}


def mistyped(chance, right, other):
    """`right`, with the value that `other` has for one argument. None if `amend` cannot undo it."""
    if right.operation == "item_add":
        other = other.but(item=f"{right.arguments['item']} (sic)")
    names = {chance.choice(sorted(differences(right, other) or [""]))}
    if right.operation != "repair":
        names = next((group for group in TOGETHER if names <= group), names)
    wrong = right.but(**{name: other.arguments.get(name) for name in names})
    if "off" in right.arguments:
        wrong = wrong.but(off=other.arguments.get("off", 0))
    names = differences(right, wrong)
    return wrong if names and _can_be_amended(right, wrong, names) else None


def _can_be_amended(right, wrong, names):
    """An option can be given or changed. Only some can be taken away."""
    if names & {"rolls", "stop_at_breakdown"}:
        return False
    if names & {"party", "table"}:  # One character's award to a group takes several corrections.
        return "names" not in right.arguments or "names" in wrong.arguments
    if names & {"opening", "experienced"}:
        return bool({"opening", "experienced"} & right.arguments.keys())
    if "skill_or_ability" in names:
        return len({each.arguments["skill_or_ability"].isupper() for each in (right, wrong)}) == 1
    replaced = TOGETHER[0] if "method" in names else ("except_", "split", "less", "percent")
    return names <= {*right.arguments, *NOTHING, *replaced}
