"""Who plays at which table, and the awards to a party that left a character out."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from xpledger.domain.character import SEATED
from xpledger.domain.entry import Entry
from xpledger.domain.features.balances import Earning
from xpledger.domain.features.characters import CharacterRetired
from xpledger.domain.features.players import CharacterSeated, tables_of
from xpledger.domain.fold import by_place, story_of
from xpledger.domain.kinds import kinds_of
from xpledger.domain.place import Place, session_end, session_start
from xpledger.history.story import Story
from xpledger.history.trail import entry_numbered
from xpledger.history.view import View

#: A claim is checked against this many of the latest awards, and against each night at a table.
_MOST_AWARDS = 5_000


class TableView(Struct, frozen=True):
    name: str
    session: int
    characters: list[str]
    character_ids: list[str]
    #: Who seated it.
    referees: list[str]


class MissedAward(NamedTuple):
    award: Earning
    #: Where the character sat that night.
    table: str | None


def seated_in(story: Story, session: int) -> list[str]:
    """The streams that have, or once had, a seat in a game session."""
    bounds = (session_start(session), session_end(session))
    seatings = story.records.placed(*bounds, kinds=[CharacterSeated.kind])
    return sorted({entry.originator_id for entry in seatings})


def tables_in(view: View) -> list[TableView]:
    session = view.campaign.session
    if view.is_present:
        seated = view.with_fact(SEATED, session, CharacterSeated)
    else:
        seated = list(map(view.character, seated_in(view.story, session)))
    return [
        TableView(
            name,
            session,
            [each.name for each in players],
            [each.id for each in players],
            sorted({each.seat.by for each in players if each.seat}),
        )
        for name, players in tables_of(seated, session).items()
    ]


def missed_awards(view: View, events: list[Entry], currency: str) -> list[MissedAward]:
    """The first entry of each award to several characters, or to a party, without this one."""
    story, own = view.story, [entry for entry in story_of(events) if entry.place <= view.until]
    seats = {entry.session: entry.table for entry in own if isinstance(entry, CharacterSeated)}
    until = next((e.place for e in own if isinstance(e, CharacterRetired)), view.until)
    kinds = kinds_of(Earning)

    def between(first: Place, last: Place) -> Iterator[Entry]:
        return story.records.placed(first, min(last, until), kinds=kinds, backwards=True)

    read = list(islice(between(session_start(own[0].session), until), _MOST_AWARDS))
    if len(read) == _MOST_AWARDS:
        for session in [each for each in seats if each <= read[-1].session]:
            read += between(session_start(session), session_end(session))
    had = {event.batch for event in events if not event.stands_for}
    batches: dict[tuple[str, object], dict[int, Earning]] = {}
    for award in read:
        if isinstance(award, Earning) and award.currency == currency and story.stands(award):
            original = entry_numbered(story, award.origin) if award.amends else award
            if original.batch not in had and not original.source:
                batches.setdefault((original.batch, award.amount), {})[award.origin] = award
    firsts = (
        alike[min(alike)] for alike in batches.values() if len(alike) > 1 or alike[min(alike)].group
    )
    return [MissedAward(award, seats.get(award.session)) for award in sorted(firsts, key=by_place)]
