"""Two lists of movements, and which of them are the same."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import replace

from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.skills import SkillPurchased
from xpledger.domain.features.training import TrainingCancelled
from xpledger.domain.fold import measure
from xpledger.pairing import Pairing
from xpledger.projections.entries import own_day
from xpledger.rules.currencies import Amount, tidy


class Movement(Struct, frozen=True, eq=False, gc=False):
    """What an entry, or a row of a file, does to one balance."""

    amount: Amount
    #: If not, it is spending, or spending given back.
    is_earned: bool
    session: int | None
    #: Its own day of play, as a row of a file may have.
    day: str = ""
    note: str = ""
    #: What was bought.
    trait: str = ""
    level: int = 0
    entry: Entry | None = None
    row: int = 0
    #: What it is paired by: each time that it may count to, and what it was for.
    times: tuple[Hashable, ...] = ()
    topic: str = ""


class Match(Struct, frozen=True, gc=False):
    """Movements that are taken to be the same thing. One side may be empty."""

    ours: Sequence[Movement]
    theirs: Sequence[Movement]
    #: Theirs less ours.
    difference: Amount

    @property
    def first(self) -> Movement:
        return (self.ours or self.theirs)[0]


#: One way in which two movements can be the same. They are, if they share one of its keys.
Likeness = Callable[[Movement], Iterable[Hashable]]

#: From the surest to the least. The same topic, whatever the amount, outranks the amount alone.
AT_ONE_TIME: tuple[Likeness, ...] = (
    lambda m: [(time, m.amount, m.topic) for time in m.times],
    lambda m: [(time, m.amount > 0, m.topic) for time in m.times] if m.topic else (),
    lambda m: [(time, m.amount) for time in m.times],
)


def matched(
    ours: Sequence[Movement], theirs: Sequence[Movement], likenesses: Iterable[Likeness]
) -> list[Match]:
    """In the order of our list. What only they have follows what comes before it in theirs."""
    pairing, partners = Pairing(ours, theirs), dict[Movement, Movement]()
    for keys in likenesses:
        partners |= {other: one for one, other in pairing.pair(keys, keys)}
    places = {one: (one.session or 0, index) for index, one in enumerate(ours)}
    found = [(places[one], Match((one,), (), -one.amount)) for one in pairing.left]
    place = (0, -1)
    for other in theirs:
        if one := partners.get(other):
            place = places[one]
            found.append((place, Match((one,), (other,), tidy(other.amount - one.amount))))
        else:
            place = place if other.session is None else (other.session, place[1])
            found.append((place, Match((), (other,), other.amount)))
    return [match for _, match in sorted(found, key=itemgetter(0))]


def joined(matches: Sequence[Match]) -> Match:
    if len(matches) == 1:
        return matches[0]
    ours = [movement for match in matches for movement in match.ours]
    theirs = [movement for match in matches for movement in match.theirs]
    return Match(ours, theirs, tidy(sum([match.difference for match in matches])))


def total_of(movements: Sequence[Movement]) -> Amount:
    if len(movements) == 1:
        return movements[0].amount
    return tidy(sum([movement.amount for movement in movements]))


def entries_of(movements: Iterable[Movement]) -> list[Entry]:
    return [each.entry for each in movements if each.entry]


def movements_of(story: Iterable[Entry], currency: str, *, earned: bool = False) -> list[Movement]:
    """What a character's entries do to what is available, or else to what was `earned`.

    A level that cost nothing is there too, because the other list may have a price for it.
    """
    character, found = Character(id=""), dict[int, Movement]()
    for entry in story:
        if not (change := measure(entry, character).get(currency)):
            continue
        amount = tidy(change.earned if earned else change.available)
        if isinstance(entry, TrainingCancelled) and (start := found.get(entry.course)):
            # A course that was cancelled has cost only what was not given back.
            found[entry.course] = replace(start, amount=tidy(start.amount + amount))
            if not found[entry.course].amount:
                del found[entry.course]
        elif amount or (isinstance(entry, SkillPurchased) and not earned):
            game = getattr(entry, "game", None)
            is_price = getattr(entry, "currency", None) == currency  # A course may have a fee too.
            found[entry.origin] = Movement(
                amount,
                bool(change.earned) or change.transferred > 0,
                entry.place[0],
                own_day(entry) or "",
                entry.own_note or (game.title if game else ""),
                getattr(entry, "skill", "") if is_price else "",
                getattr(entry, "level", 0),
                entry,
            )
    return list(found.values())
