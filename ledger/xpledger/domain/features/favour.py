"""What is favoured can change in the story, as with a new career."""

from collections.abc import Iterable

from msgspec.structs import replace

from xpledger import names
from xpledger.domain.amendment import Changes
from xpledger.domain.areas import area_named
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.spending import may_be_spent
from xpledger.domain.world import Situation
from xpledger.errors import InputError
from xpledger.rules.currencies import XP, Amount
from xpledger.text import after


class FavourChanged(Entry, frozen=True, kw_only=True):
    added: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    #: A new PSA, clan or career.
    psa: str | None = None
    #: The favourites that go with the last one, and those of its list that are kept.
    replaced: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()
    #: The fee for the change.
    xp: Amount = 0

    @property
    def charges(self) -> Iterable[tuple[str, Amount]]:
        return ((XP, self.xp),)

    def apply(self, aggregate: Character) -> None:
        if self.xp:
            aggregate.account(XP).spent += self.xp
        gone = set(map(names.key, (*self.dropped, *self.added, *self.replaced)))
        kept = (each for each in (*aggregate.favoured, *self.kept) if names.key(each) not in gone)
        aggregate.favoured = (*dict.fromkeys(kept), *self.added)
        aggregate.psa = self.psa or (None if aggregate.psa in self.dropped else aggregate.psa)


def change_favour(at: Situation, terms: Changes) -> FavourChanged:
    return _amend(FavourChanged(), terms, at)


def _amend(entry: FavourChanged, changes: Changes, at: Situation) -> FavourChanged:
    character, rules = at.character, at.rules
    held = [*filter(None, [character.psa]), *character.favoured]
    saved = rules.favoured_by(character.psa)
    if "add" in changes:
        added = (rules.favour_named(typed, character.known_traits) for typed in changes["add"])
        entry = replace(entry, added=tuple(dict.fromkeys(added)))
    if "drop" in changes:
        dropped = (_favourite(typed, [*held, *saved], at) for typed in changes["drop"])
        entry = replace(entry, dropped=tuple(dict.fromkeys(dropped)))
    if "psa" in changes:
        entry = replace(
            entry, psa=area_named(rules, changes["psa"], bool(entry.added or entry.dropped))
        )
    if "paid" in changes:
        entry = replace(entry, xp=rules.currency(XP).amount(changes["paid"], "The fee", least=0))
    if both := set(entry.added) & set(entry.dropped):
        raise InputError("usage", f"{rules.called(min(both))} cannot be both added and dropped.")
    area = entry.psa or (None if character.psa in entry.dropped else character.psa)
    if fixed := set(entry.dropped) & set(rules.favoured_by(area)) - set(held):
        problem = f"{rules.called(min(fixed))} comes with the {area} {rules.psa_word}."
        raise InputError("usage", problem, "To drop it, change that in the rules.").at("drop")
    is_same = set(entry.added) <= set(held) and entry.psa in (None, character.psa)
    if is_same and not (entry.dropped or entry.xp):
        raise InputError("nothing-to-do", f"That changes nothing that {character.name} favours.")
    return _decide(entry, at)


def _decide(entry: FavourChanged, at: Situation) -> FavourChanged:
    """A saved career replaces what the last one favoured, whether or not that one was saved.

    For an unsaved one, the referee either lists all that it favours or drops from the last list.
    """
    character, rules = at.character, at.rules
    added = (rules.skill_kept(each, character.known_traits, rules.areas) for each in entry.added)
    entry = replace(entry, added=tuple(added))
    last, saved = rules.saved_area(character.psa), rules.favoured_by(character.psa)
    replaced: tuple[str, ...] = ()
    if character.psa and rules.favoured_by(entry.psa) and rules.saved_area(entry.psa) != last:
        replaced = tuple(each for each in character.favoured if each in saved or not last)
    edits_the_list = entry.psa and entry.dropped and not rules.saved_area(entry.psa)
    kept = tuple(each for each in saved if each not in entry.dropped) if edits_the_list else ()
    return replace(entry, replaced=tuple(e for e in replaced if e not in entry.added), kept=kept)


def _favourite(typed: str, held: list[str], at: Situation) -> str:
    """A whole name of another trait, such as S, is not the start of one of these."""
    what, choices = f"favourite of {at.character.name}", [(at.rules.called(h), h) for h in held]
    whole = at.rules.lookup.whole(typed)
    if whole and names.key(typed) not in map(names.key, held):
        if whole not in held:
            raise names.unknown(typed, what, [called for called, _ in choices])
        return whole
    stored = [(each, each) for each in held]
    return names.match(typed, what, choices, stored)


def _changed(entry: FavourChanged, campaign: Campaign) -> str:
    rules = campaign.rules
    added, dropped = (", ".join(map(rules.called, each)) for each in (entry.added, entry.dropped))
    parts = (
        entry.psa and f"took the {entry.psa} {rules.psa_word}",
        after("now favours ", added),
        after("no longer favours ", dropped),
    )
    text = "; ".join(filter(None, parts)) or f"advanced in the {rules.psa_word}"
    fee = after(", for ", entry.xp and rules.currency(XP).written(entry.xp))
    return text[:1].upper() + text[1:] + fee


Kind(
    event=FavourChanged,
    name="favour-changed",
    operation="character_favour",
    upcasters=(),
    stream=Character,
    summary=_changed,
    checks=(may_be_spent,),
    when_retired=True,
    reach=Reach.NOBODY,
    amend=_amend,
    decide=_decide,
)
