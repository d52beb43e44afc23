"""What two characters earned, game session by game session."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from xpledger.domain.features.balances import Earning
from xpledger.domain.features.characters import CharacterRetired
from xpledger.domain.place import LAST
from xpledger.history.view import View
from xpledger.projections.comparing.matching import (
    AT_ONE_TIME,
    Match,
    Movement,
    entries_of,
    joined,
    matched,
    total_of,
)
from xpledger.projections.comparing.side import Side, disputed_row
from xpledger.projections.entries import EntryView, Narrator
from xpledger.rules.currencies import Amount, Currency, tidy
from xpledger.suggestions import Suggestion


class Earner(Struct, frozen=True):
    character: str
    character_id: str
    earned: Amount


class EarningsRow(Struct, frozen=True, gc=False):
    """`difference` is what the second character earned, less what the first did."""

    session: int
    played: str | None
    #: The title of its game, if it is one game's row.
    game: str | None
    first: Amount
    second: Amount
    difference: Amount
    #: The awards of either that the other has no equal of.
    entries: list[EntryView]
    #: Why one of them could have earned nothing, such as "Ana had not joined".
    remark: str | None
    #: What would bring whichever has less up to the other.
    suggestions: list[Suggestion]


class EarningsComparison(Struct, frozen=True):
    first: Earner
    second: Earner
    difference: Amount
    #: One for each game session, and for each game, in which either earned anything.
    rows: list[EarningsRow]
    currency: Currency


def earnings_compared(view: View, one: str, other: str, currency: Currency) -> EarningsComparison:
    first, second = sides = [Side(view, each, currency, earned=True) for each in (one, other)]
    nights: dict[Any, list[Match]] = defaultdict(list)
    for match in matched(*_by_night(first.movements, second.movements), AT_ONE_TIME):
        nights[match.first.times[0]].append(match)
    narrate, starts, rows = Narrator.of(view), view.story.timeline.starts, []
    absences = [absence for side in sides for absence in _absences(side)]
    for (session, day, _, title), matches in sorted(nights.items()):
        whole, unequal = joined(matches), [match for match in matches if match.difference]
        remark = next((words for sessions, words in absences if session in sessions), None)
        is_uneven = whole.difference and not remark
        rows.append(
            EarningsRow(
                session,
                day or (starts[session].played if session in starts else None),
                title or None,
                total_of(whole.ours),
                total_of(whole.theirs),
                whole.difference,
                [narrate(e) for each in unequal for e in entries_of([*each.ours, *each.theirs])],
                remark,
                list(_levelling(unequal, first, second, title)) if is_uneven else [],
            )
        )
    ours, theirs = (Earner(side.name, side.stream, total_of(side.movements)) for side in sides)
    return EarningsComparison(ours, theirs, tidy(theirs.earned - ours.earned), rows, currency)


def _by_night(
    ours: list[Movement], theirs: list[Movement]
) -> tuple[list[Movement], list[Movement]]:
    """An award's time is its game session and its day, and its game's id and title."""
    awards = entries_of([*ours, *theirs])
    games = {(e.session, e.game.title): e.game for e in awards if isinstance(e, Earning) and e.game}

    def timed(award: Movement) -> Movement:
        # An award that makes up for a game has the game's title for its note.
        game = getattr(award.entry, "game", None) or games.get((award.session or 0, award.note))
        night = (str(game.date), game.id, game.title) if game else (award.day, 0, "")
        return replace(award, times=((award.session, *night),), topic=award.note.casefold())

    return list(map(timed, ours)), list(map(timed, theirs))


def _absences(side: Side) -> Iterator[tuple[range, str]]:
    yield range(side.sessions.start), f"{side.name} had not joined"
    for entry in side.story:
        if isinstance(entry, CharacterRetired):
            yield range(entry.session, LAST), f"{side.name} had retired"


def _levelling(unequal: list[Match], first: Side, second: Side, game: str) -> Iterator[Suggestion]:
    """Where each has an award that the other lacks, one award makes up the difference."""
    gains = {match.difference > 0 for match in unequal}
    for match in unequal if len(gains) == 1 else [joined(unequal)]:
        behind = first if match.difference > 0 else second
        own = match if behind is first else Match(match.theirs, match.ours, -match.difference)
        row = disputed_row(own, entries := entries_of(own.ours))
        yield behind.remedy(replace(row, note=game or row.note), entries)
