"""What is favoured can change in the story, as with a new career."""

from msgspec.structs import replace

from xpledger import names
from xpledger.domain.amendment import Changes
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.characters import area_named
from xpledger.domain.kinds import MOVABLE, Kind, Reach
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
        choices = [(rules.called(each), each) for each in held]
        dropped = (
            names.match(typed, f"favourite of {character.name}", choices)
            for typed in changes["drop"]
        )
        entry = replace(entry, dropped=tuple(dict.fromkeys(dropped)))
    if "psa" in changes:
        entry = replace(entry, psa=area_named(rules, changes["psa"]))
    if both := set(entry.added) & set(entry.dropped):
        raise InputError("usage", f"{min(both)} cannot be both added and dropped.")
    if set(entry.added) <= set(held) and not entry.dropped and entry.psa in (None, character.psa):
        raise InputError("nothing-to-do", f"That changes nothing that {character.name} favours.")
    return entry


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
    upcasters=(),
    stream=Character,
    summary=_changed,
    checks=(),
    when_retired=True,
    reach=Reach.NOBODY,
    amendable=("add", "drop", "psa", *MOVABLE),
    amend=_amend,
    decide=None,
)
