"""Finding the entries of one game."""

from xpledger.domain.entry import Entry
from xpledger.domain.features.balances import Earning
from xpledger.domain.features.games import GamePlayed
from xpledger.domain.fold import by_place
from xpledger.domain.game import Game
from xpledger.domain.kinds import kinds_of
from xpledger.history.story import Story
from xpledger.history.trail import Trail, trail_of
from xpledger.history.viewpoint import seal_of


def game_of(entry: Entry) -> Game | None:
    return entry.game if isinstance(entry, GamePlayed | Earning) else None


def trails_of_game(story: Story, game: Game) -> list[Trail]:
    """Standing or not, in story order.

    An entry joins a game only in a batch that records it, or that amends another of its entries.
    """
    found: dict[int, Trail] = {}
    numbers, searched = [game.id], list[range]()
    # The list grows as the loop finds amendments.
    for number in numbers:
        if any(number in batch for batch in searched):
            continue
        seal = seal_of(story.records, number)
        searched.append(range(seal.first, seal.last + 1))
        kinds = kinds_of(GamePlayed, Earning)
        for event in story.records.recorded(seal.first, seal.last, kinds=kinds):
            if (own := game_of(event)) and own.id == game.id and event.origin not in found:
                found[event.origin] = trail = trail_of(story, event)
                numbers += (each.number for each in trail.versions if not each.stands_for)
    return sorted(found.values(), key=lambda trail: by_place(trail.latest))


def whole_game(story: Story, trail: Trail) -> list[Entry]:
    """For the entry of someone who played: the game's entries that stand, or that went with it."""
    if not isinstance(trail.latest, GamePlayed):
        return []
    trails, removal = trails_of_game(story, trail.latest.game), _removal(trail)
    return [each.latest for each in trails if _removal(each) == removal]


def _removal(trail: Trail) -> str | None:
    """The batch that took an entry out of the story."""
    if trail.stands:
        return None
    return [each.batch for each in trail.events() if each.corrects and not each.stands_for][-1]
