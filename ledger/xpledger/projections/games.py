"""The list of games, and what is left under a character's caps."""

from collections.abc import Iterable
from datetime import date

from msgspec import Struct

from xpledger.domain.caps import Period, caps_on
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.games import GamePlayed
from xpledger.history.games import trails_of_game
from xpledger.history.trail import entry_numbered
from xpledger.history.view import View
from xpledger.rules.currencies import XP, Amount, Currency, tidy


class GameView(Struct, frozen=True):
    #: Its first entry. Amending or voiding that acts on the whole game.
    entry: int
    title: str
    date: str
    #: The referee who reported it.
    by: str
    characters: list[str]
    character_ids: list[str]
    session: int


class CapView(Struct, frozen=True):
    period: Period
    #: In words, such as "March 2026".
    when: str
    most: Amount
    earned: Amount
    #: Never below 0, even where a ruling has let more through.
    left: Amount
    currency: Currency


def games_in(view: View, stream: str | None, limit: int) -> list[GameView]:
    """By date. With a limit, only the latest so many in the story."""
    games = _of_character(view, stream, limit) if stream else _of_everyone(view, limit)
    found = [_view_of(view, players) for players in games]
    return sorted(found, key=lambda game: game.date)


def caps_of(view: View, character: Character, day: date) -> list[CapView]:
    rules, session = view.campaign.rules, view.campaign.session
    return [
        CapView(
            cap.period, cap.when, cap.most, cap.earned, tidy(max(cap.left, 0)), rules.currency(XP)
        )
        for cap in caps_on(character, rules, session, day)
    ]


def _of_everyone(view: View, limit: int) -> Iterable[list[GamePlayed]]:
    games: dict[int, list[GamePlayed]] = {}
    for entry in view.entries(kinds=[GamePlayed.kind], backwards=True):
        assert isinstance(entry, GamePlayed)
        if limit and len(games) == limit and entry.game.id not in games:
            break
        games.setdefault(entry.game.id, []).insert(0, entry)
    return reversed(games.values())


def _of_character(view: View, stream: str, limit: int) -> Iterable[list[GamePlayed]]:
    for own in _played(view, view.story.of(stream, GamePlayed))[-limit:]:
        trails = trails_of_game(view.story, own.game)
        yield _played(view, (trail.latest for trail in trails if trail.stands))


def _played(view: View, entries: Iterable[Entry]) -> list[GamePlayed]:
    return [each for each in entries if isinstance(each, GamePlayed) and each.place <= view.until]


def _view_of(view: View, players: list[GamePlayed]) -> GameView:
    first, game = players[0], players[0].game
    reported = first if first.number == game.id else entry_numbered(view.story, game.id)
    streams = [each.originator_id for each in players]
    names = [view.name(stream) or "" for stream in streams]
    day = game.date.isoformat()
    return GameView(first.origin, game.title, day, reported.by, names, streams, first.session)
