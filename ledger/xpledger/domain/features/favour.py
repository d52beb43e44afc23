"""What is favoured can change in the story, as with a new career."""

from msgspec.structs import replace

from xpledger import names
from xpledger.domain.amendment import Changes
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.characters import area_named
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.world import Situation
from xpledger.errors import InputError


class FavourChanged(Entry, frozen=True, kw_only=True):
    added: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    #: A new PSA, clan or career.
    psa: str | None = None

    def apply(self, aggregate: Character) -> None:
        gone = set(map(names.key, (*self.dropped, *self.added)))
        kept = (each for each in aggregate.favoured if names.key(each) not in gone)
        aggregate.favoured = (*kept, *self.added)
        aggregate.psa = self.psa or (None if aggregate.psa in self.dropped else aggregate.psa)


def change_favour(at: Situation, terms: Changes) -> FavourChanged:
    return _amend(FavourChanged(), terms, at)


def _amend(entry: FavourChanged, changes: Changes, at: Situation) -> FavourChanged:
    character, rules = at.character, at.rules
    held = [*filter(None, [character.psa]), *character.favoured]
    if "add" in changes:
        added = (rules.favour_named(typed, character.known_traits) for typed in changes["add"])
        entry = replace(entry, added=tuple(dict.fromkeys(added)))
    if "drop" in changes:
        dropped = (_favourite(typed, held, at) for typed in changes["drop"])
        entry = replace(entry, dropped=tuple(dict.fromkeys(dropped)))
    if "psa" in changes:
        entry = replace(entry, psa=area_named(rules, changes["psa"]))
    if both := set(entry.added) & set(entry.dropped):
        raise InputError("usage", f"{rules.called(min(both))} cannot be both added and dropped.")
    if set(entry.added) <= set(held) and not entry.dropped and entry.psa in (None, character.psa):
        raise InputError("nothing-to-do", f"That changes nothing that {character.name} favours.")
    return entry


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
    parts = [
        *([f"took the {entry.psa} {rules.psa_word}"] if entry.psa else []),
        *([f"now favours {', '.join(map(rules.called, entry.added))}"] if entry.added else []),
        *(
            [f"no longer favours {', '.join(map(rules.called, entry.dropped))}"]
            if entry.dropped
            else []
        ),
    ]
    text = "; ".join(parts)
    return text[:1].upper() + text[1:]


Kind(
    event=FavourChanged,
    name="favour-changed",
    operation="character_favour",
    upcasters=(),
    stream=Character,
    summary=_changed,
    checks=(),
    when_retired=True,
    reach=Reach.NOBODY,
    amend=_amend,
    decide=None,
)
