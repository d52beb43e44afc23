"""Getting items, handing them over and parting with them."""

from typing import Protocol

from msgspec.structs import replace

from xpledger import limits, names
from xpledger.domain.amendment import Changes
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import CourseOrItemId, E, Entry, HandOver, Person
from xpledger.domain.faults import Fault, orphaned
from xpledger.domain.item import Item
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.world import Situation, World
from xpledger.errors import InputError
from xpledger.rules.model import Ruleset
from xpledger.suggestions import Blank, retry
from xpledger.text import after


class ItemAdded(Entry, frozen=True, kw_only=True):
    item: Item

    @property
    def course_or_item_id(self) -> CourseOrItemId:
        return self.item.id

    def apply(self, aggregate: Character) -> None:
        aggregate.take(self.item)


class ItemGiven(HandOver, frozen=True, kw_only=True):
    """With the item as it was."""

    item: Item

    @property
    def course_or_item_id(self) -> CourseOrItemId:
        return self.item.id

    def apply(self, aggregate: Character) -> None:
        if self.is_copy:
            aggregate.take(self.item)
        else:
            aggregate.part_with(self.item.id)


class ItemRemoved(Entry, frozen=True, kw_only=True):
    item_id: str
    item_name: str

    @property
    def course_or_item_id(self) -> CourseOrItemId:
        return self.item_id

    def apply(self, aggregate: Character) -> None:
        aggregate.part_with(self.item_id)


class AboutAnItem(Protocol):
    @property
    def item_id(self) -> str: ...

    @property
    def item_name(self) -> str: ...


def add_item(at: Situation, item_id: str, terms: Changes) -> ItemAdded:
    """`terms` has the item's name and kind, and whatever else the referee named."""
    return _amend_added(ItemAdded(item=Item(item_id, "", "")), terms, at)


def give(giver: Character, item: Item, receiver: Person) -> ItemGiven:
    if giver.id == receiver.id:
        raise InputError("nothing-to-do", f"{giver.name} already has {item.name}.")
    return ItemGiven(item=item, giver=Person.of(giver), receiver=receiver)


def item_meant(item_id: str, name: str, at: Situation) -> Item | None:
    """The same item or else, if the entry may change, the one that now has its name."""
    items = at.character.items
    if item_id in items or not at.reprice:
        return items.get(item_id)
    return at.character.namesake_of(name)


def about(entry: E, item: Item | None) -> E:
    return replace(entry, item_id=item.id, item_name=item.name) if item else entry


def amend_item(entry: E, changes: Changes, at: Situation) -> E:
    return about(entry, at.character.item_named(changes["item"])) if "item" in changes else entry


def owned(entry: AboutAnItem, character: Character, rules: Ruleset, world: World) -> Fault | None:
    if entry.item_id in character.items:
        return None
    return orphaned(f"{character.name} has no {entry.item_name}.")


def _amend_added(entry: ItemAdded, changes: Changes, at: Situation) -> ItemAdded:
    rules, item = at.rules, entry.item
    kinds = dict.fromkeys([*rules.item_kinds(), "gear"])
    kind = names.pick(changes["kind"], "kind of item", kinds) if "kind" in changes else item.kind
    trade, level = rules.trade(kind), changes.get("level", item.level)
    if level is not None:
        limits.whole(level, "An item's level", limits.LEVEL)
    elif trade and rules.skills[trade.skill].subskills[trade.subskill].against:
        problem = f"A {kind}'s level counts against repairs."
        raise InputError("missing-terms", problem, retry("To give it", level=Blank.NUMBER))
    skill = changes.get("for_")
    known = at.character.known_traits
    skill = item.skill if skill is None else rules.skill_named(skill, known) if skill else None
    name = limits.name(changes.get("item", item.name))
    return replace(entry, item=Item(item.id, name, kind, level, skill))


def _amend_given(entry: ItemGiven, changes: Changes, at: Situation) -> ItemGiven:
    item = at.character.item_named(changes["item"]) if "item" in changes else entry.item
    return give(at.character, item, changes.get("receiver", entry.receiver))


def _decide_given(entry: ItemGiven, at: Situation) -> ItemGiven:
    return replace(entry, item=item_meant(entry.item.id, entry.item.name, at) or entry.item)


def _changes_hands(
    entry: ItemAdded | ItemGiven, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    if isinstance(entry, ItemGiven) and not entry.is_copy:
        if character.items.get(entry.item.id) == entry.item:
            return None
        return orphaned(f"{character.name} has no such {entry.item.name} to give.")
    if item := character.namesake_of(entry.item.name):
        return orphaned(f"{character.name} already has an item called {item.name}.")
    return None


def _got(entry: ItemAdded, campaign: Campaign) -> str:
    item = entry.item
    serves = after(", for ", item.skill and campaign.rules.called(item.skill))
    return f"Got {item.name} ({item.kind}{after(', level ', item.level)}{serves})"


def _gave(entry: ItemGiven, campaign: Campaign) -> str:
    if entry.is_copy:
        return f"Got {entry.item.name} from {entry.giver.name}"
    return f"Gave {entry.item.name} to {entry.receiver.name}"


Kind(
    event=ItemAdded,
    name="item-added",
    operation="item_add",
    upcasters=(),
    stream=Character,
    summary=_got,
    checks=(_changes_hands,),
    when_retired=True,
    reach=Reach.HELPED,
    amend=_amend_added,
    decide=None,
)


Kind(
    event=ItemGiven,
    name="item-given",
    operation="item_give",
    upcasters=(),
    stream=Character,
    summary=_gave,
    checks=(_changes_hands,),
    when_retired=True,
    reach=Reach.HELPED,
    amend=_amend_given,
    decide=_decide_given,
)


Kind(
    event=ItemRemoved,
    name="item-removed",
    operation="item_remove",
    upcasters=(),
    stream=Character,
    summary=lambda entry, _: f"Parted with {entry.item_name}",
    checks=(owned,),
    when_retired=True,
    reach=Reach.HELPED,
    amend=amend_item,
    decide=lambda entry, at: about(entry, item_meant(entry.item_id, entry.item_name, at)),
)
