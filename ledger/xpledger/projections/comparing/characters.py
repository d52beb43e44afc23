"""What two characters earned, game session by game session."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from xpledger import names
from xpledger.domain.entry import Entry
from xpledger.domain.features.characters import CharacterRetired
from xpledger.domain.place import LAST
from xpledger.history.view import View
from xpledger.projections.comparing.matching import (
    Match,
    Movement,
    alike_in,
    joined,
    matched,
    movements_of,
    total_of,
)
from xpledger.projections.comparing.remedies import Remedies, disputed_row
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


class _Night(NamedTuple):
    session: int
    day: str
    game: int = 0
    title: str | None = None


class _Side(NamedTuple):
    name: str
    story: list[Entry]
    awards: list[Movement]
    retired_in: int

    @classmethod
    def of(cls, view: View, stream: str, currency: Currency) -> "_Side":
        story = view.story.of(stream)
        retired_in = next((e.session for e in story if isinstance(e, CharacterRetired)), LAST)
        awards = movements_of(story, currency.key, earned=True)
        return cls(view.name(stream) or "", story, awards, retired_in)

    def absence_in(self, session: int) -> str | None:
        if session < self.story[0].session:
            return f"{self.name} had not joined"
        return f"{self.name} had retired" if session >= self.retired_in else None

    def earner(self) -> Earner:
        return Earner(self.name, self.story[0].originator_id, total_of(self.awards))


def earnings_compared(view: View, one: str, other: str, currency: Currency) -> EarningsComparison:
    first, second = _Side.of(view, one, currency), _Side.of(view, other, currency)
    games = {(m.session, m.game.title): m.game for m in (*first.awards, *second.awards) if m.game}

    def night_of(award: Movement) -> _Night:
        """An award that makes up for a game has the game's title for its note."""
        if game := award.game or games.get((award.session, award.note)):
            return _Night(award.session or 0, str(game.date), game.id, game.title)
        return _Night(award.session or 0, award.day)

    nights: dict[_Night, list[Match]] = defaultdict(list)
    for match in matched(
        first.awards,
        second.awards,
        alike_in(lambda m: [(night_of(m), m.amount, m.note)]),
        alike_in(lambda m: [(night_of(m), m.amount)]),
        alike_in(lambda m: [(night_of(m), m.amount > 0, names.key(m.note))]),
    ):
        nights[night_of(match.first)].append(match)
    narrate, starts, rows = Narrator.of(view), view.story.timeline.starts, []
    for (session, day, _, title), matches in sorted(nights.items()):
        whole, unequal = joined(matches), [match for match in matches if match.difference]
        awards = (each for match in unequal for each in (*match.ours, *match.theirs))
        remark = first.absence_in(session) or second.absence_in(session)
        evens_out = remark or not whole.difference
        remedies = _levelling(view, unequal, (first, second), currency, title)
        rows.append(
            EarningsRow(
                session,
                day or (starts[session].played if session in starts else None),
                title,
                total_of(whole.ours),
                total_of(whole.theirs),
                whole.difference,
                [narrate(each.entry) for each in awards if each.entry],
                remark,
                [] if evens_out else list(remedies),
            )
        )
    earners = first.earner(), second.earner()
    return EarningsComparison(*earners, tidy(earners[1].earned - earners[0].earned), rows, currency)


def _levelling(
    view: View,
    unequal: list[Match],
    sides: tuple[_Side, _Side],
    currency: Currency,
    game: str | None,
) -> Iterator[Suggestion]:
    """Where each has an award that the other lacks, one award makes up the difference."""
    first, second = sides
    gains = {match.difference > 0 for match in unequal}
    for match in unequal if len(gains) == 1 else [joined(unequal)]:
        behind = first if match.difference > 0 else second
        own = match if behind is first else Match(match.theirs, match.ours, -match.difference)
        remedies = Remedies(view, behind.name, behind.story[0].session, currency)
        row = disputed_row(own)
        yield remedies.of(replace(row, note=game or row.note), own.entries)
