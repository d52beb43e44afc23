"""A campaign that holds rules which have since been corrected is asked once which it plays by.

Until then, there is no price wherever the two would differ. Its past is never asked about.
"""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.faults import Fault
from xpledger.domain.features.balances import Spending
from xpledger.domain.features.rulesets import answers
from xpledger.domain.features.skills import SkillPurchased, purchases
from xpledger.domain.features.training import TrainingStarted
from xpledger.domain.features.transfers import Exchanged
from xpledger.domain.learning import right_price
from xpledger.domain.learning_checks import GAINING
from xpledger.domain.place import END
from xpledger.domain.ratings import NoPrice, doubt_about, top_of
from xpledger.domain.world import Situation, World
from xpledger.errors import InputError
from xpledger.rules.currencies import Amount
from xpledger.rules.editions import correction_of
from xpledger.rules.model import Ruleset


class OutdatedRules(NoPrice):
    """Only its `hint` has the two prices, which are for the referee."""

    def __init__(self, rules: Ruleset, what: str, old: str, new: str) -> None:
        problem = f"These rules have been corrected, and {what} waits for the referee to choose."
        both = f"By the old rules: {old} By the corrected ones: {new}"
        super().__init__("old-rules", problem, both, *answers(rules))


class _Treatment(Struct, frozen=True):
    #: All that a player would notice, and the same in sentences.
    facts: object
    words: str


def corrected(rules: Ruleset, world: World) -> Ruleset | None:
    """The corrected edition of some rules, while the campaign has yet to answer."""
    if rules.keeps_edition or not (correction := correction_of(rules)):
        return None
    latest = world.rules_at(END)
    return correction.rules if correction_of(latest) and not latest.keeps_edition else None


def ask_about_purchase(
    character: Character,
    rules: Ruleset,
    world: World,
    typed: str,
    to: int | None = None,
    paid: Amount | None = None,
) -> None:
    if newer := corrected(rules, world):
        old, new = (_treatment(character, each, world, typed, to, paid) for each in (rules, newer))
        if old.facts != new.facts:
            raise OutdatedRules(rules, "this price", old.words, new.words)


def ask_about_spending(rules: Ruleset, world: World, currency: str) -> None:
    if (newer := corrected(rules, world)) and newer.is_never_spent(currency):
        unit = rules.currency(currency).unit
        old, new = (
            f"{unit} is spent, and the level stays.",
            "it is deducted, and the level can fall.",
        )
        raise OutdatedRules(rules, f"spending {unit}", old, new)


def ask_about_request(entries: Sequence[Entry], at: Situation) -> None:
    """One may have been waiting since before the rules were corrected."""
    gains = [each for each in entries if isinstance(each, SkillPurchased | TrainingStarted)]
    if gains:
        paid = sum(each.xp for each in gains) if any("xp" in each.named for each in gains) else None
        ask_about_purchase(at.character, at.rules, at.world, gains[-1].skill, gains[-1].level, paid)
    elif isinstance(entries[0], Spending | Exchanged):
        ask_about_spending(at.rules, at.world, entries[0].currency)


def _treatment(
    character: Character,
    rules: Ruleset,
    world: World,
    typed: str,
    to: int | None,
    paid: Amount | None,
) -> _Treatment:
    try:
        is_any = typed.endswith(" (...)") and rules.trait(typed)
        skill = typed if is_any else rules.skill_named(typed, character.known_traits)
        bought = purchases(character, rules, skill, to, paid)
    except InputError as error:
        return _Treatment(None, error.message)
    buyer, faults = character.copy(), list[Fault]()
    for entry in bought:
        found = (check(entry, buyer, rules, world) for check in (*GAINING, right_price))
        faults += filter(None, found)
        entry.apply(buyer)
    last, total = bought[-1], sum(each.xp for each in bought)
    what = rules.for_trait(last.skill).level_name(last.level, last.rank)
    words = [
        f"{what} for {rules.currency(last.currency).written(total)}.",
        *(f.message for f in faults[:1]),
    ]
    return _Treatment((total, last.level, {each.code for each in faults}), " ".join(words))


def odd_ratings(character: Character, rules: Ruleset) -> Iterator[InputError]:
    """Those that look wrong under rules which the character was not made under."""
    for skill, level in character.skills.items():
        has = f"{character.name} has {rules.called(skill)} {level}"
        top, read = top_of(character, rules, skill)
        if not rules.trait(skill):
            yield InputError("unknown-name", f"{has}, which these rules do not know.")
        elif doubt := doubt_about(character, rules, skill):
            yield doubt
        elif top and level > top:
            needs = f" without {' or '.join(read)}" if read else ""
            yield InputError("level-cap", f"{has}, and its top is {top}{needs}.")
