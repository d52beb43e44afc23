"""The ledger against another list of one character's movements and ratings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from xpledger import names
from xpledger.domain.character import Character
from xpledger.domain.disputed_row import DisputedRow
from xpledger.history.view import View
from xpledger.projections.comparing.likenesses import (
    Calendar,
    as_a_player_writes,
    matched_with_rows,
)
from xpledger.projections.comparing.matching import (
    Likeness,
    Match,
    Movement,
    entries_of,
    joined,
    total_of,
)
from xpledger.projections.comparing.side import Side, disputed_row
from xpledger.projections.entries import EntryView, Narrator
from xpledger.rules.currencies import Amount, Currency, tidy
from xpledger.suggestions import Suggestion

RowStatus = Literal["same", "differs", "only-ledger", "only-theirs"]


class TheirRow(Struct, frozen=True, gc=False):
    """`row` is its number in their file, or that of its entry in their copy of the campaign."""

    row: int
    amount: Amount
    note: str


class ComparedRow(Struct, frozen=True, gc=False):
    """`difference` is theirs less the ledger's. A side that has no such row has None."""

    status: RowStatus
    session: int | None
    played: str | None
    ledger: Amount | None
    theirs: Amount | None
    difference: Amount
    entries: list[EntryView]
    their_rows: list[TheirRow]
    #: For one that differs: what would make the ledger agree, and what a dispute keeps of it.
    suggestion: Suggestion | None = None
    disputed: DisputedRow | None = None


class ComparedTrait(Struct, frozen=True):
    """It has no suggestion of its own if that of a row would put it right."""

    trait: str
    ledger: int
    theirs: int
    suggestion: Suggestion | None = None
    disputed: DisputedRow | None = None


class Comparison(Struct, frozen=True):
    """`ledger` and `theirs` are what is available by each."""

    character: str
    character_id: str
    currency: Currency
    ledger: Amount
    theirs: Amount
    difference: Amount
    rows: list[ComparedRow]
    #: Those that differ.
    traits: list[ComparedTrait]
    notices: list[str] = []

    def disputed_rows(self) -> list[DisputedRow]:
        """For `dispute_open`."""
        differing = [*(row.disputed for row in self.rows), *(t.disputed for t in self.traits)]
        return [row for row in differing if row]


class TheirList(Struct, frozen=True):
    movements: list[Movement]
    #: What the character had before the first of those, where the list does not go back further.
    opening: list[Movement] = []
    #: If it names any skill, it is taken to name them all.
    ratings: Mapping[str, int] = {}
    notices: list[str] = []
    #: Whether the rows that agree are worth listing.
    lists_same: bool = True


def compared_with(
    view: View,
    character: Character,
    currency: Currency,
    other: TheirList,
    likenesses: Callable[[range], Sequence[Likeness]] = as_a_player_writes,
) -> Comparison:
    side, calendar = Side(view, character.id, currency), Calendar(view.story.timeline)
    ways = likenesses(side.sessions)
    matches = matched_with_rows(side.movements, other.movements, calendar, ways)
    matches = _with_opening(matches, other.opening)
    narrate, rows = Narrator.of(view), []
    for match in (
        each for each in matches if each.difference or (other.lists_same and each.theirs)
    ):
        first, entries = match.first, entries_of(match.ours)
        disputed = disputed_row(match, entries) if match.difference else None
        rows.append(
            ComparedRow(
                _status(match),
                first.session,
                first.day or calendar.played.get(first.session or 0),
                total_of(match.ours) if match.ours else None,
                total_of(match.theirs) if match.theirs else None,
                match.difference,
                list(map(narrate, entries)),
                [TheirRow(each.row, each.amount, each.note or each.trait) for each in match.theirs],
                side.remedy(disputed, entries) if disputed else None,
                disputed,
            )
        )
    ours, theirs = total_of(side.movements), total_of([*other.opening, *other.movements])
    traits = list(_traits(side, other.ratings, matches))
    gap = tidy(theirs - ours)
    return Comparison(
        side.name, side.stream, currency, ours, theirs, gap, rows, traits, other.notices
    )


def _status(match: Match) -> RowStatus:
    if not match.difference:
        return "same"
    if match.ours and match.theirs:
        return "differs"
    return "only-ledger" if match.ours else "only-theirs"


def _with_opening(matches: list[Match], opening: Sequence[Movement]) -> list[Match]:
    """An opening balance stands for all that the ledger has before their first row."""
    if not opening:
        return matches
    first = next((index for index, match in enumerate(matches) if match.theirs), len(matches))
    return [joined([Match((), opening, total_of(opening)), *matches[:first]]), *matches[first:]]


def _traits(
    side: Side, ratings: Mapping[str, int], matches: list[Match]
) -> Iterator[ComparedTrait]:
    rules, other = side.view.campaign.rules, Character(id="")
    for trait, rating in ratings.items():
        if trait in rules.abilities:
            other.abilities[trait] = rating
        else:
            other.learn(trait, rating)
    held = side.character.skills if len(ratings) > len(other.abilities) else ()
    traits = {names.key(each): each for each in [*ratings, *held]}
    alone = (match for match in matches if not (match.ours and match.theirs))
    in_rows = {names.key(match.first.trait) for match in alone}
    for key, trait in sorted(traits.items()):
        ours, theirs = side.rating(trait), side.rating(trait, other)
        if ours != theirs and key in in_rows:
            yield ComparedTrait(rules.called(trait), ours, theirs)
        elif ours != theirs:
            row = DisputedRow(is_rating=True, ledger=ours, theirs=theirs, trait=trait)
            yield ComparedTrait(rules.called(trait), ours, theirs, side.remedy(row, []), row)
