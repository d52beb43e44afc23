"""Who plays at which table."""

from msgspec import Struct

from xpledger.domain.character import SEATED
from xpledger.domain.features.players import CharacterSeated, tables_of
from xpledger.domain.place import session_end, session_start
from xpledger.history.story import Story
from xpledger.history.view import View


class TableView(Struct, frozen=True):
    name: str
    session: int
    characters: list[str]
    character_ids: list[str]
    #: Who seated it.
    referees: list[str]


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
