"""The awards that others got and a character did not, and the causes that those make."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, groupby, islice
from math import comb
from typing import NamedTuple

from xpledger.domain.entry import Entry
from xpledger.domain.features.balances import Earning
from xpledger.domain.features.characters import CharacterRetired
from xpledger.domain.features.players import CharacterSeated
from xpledger.domain.fold import by_place, story_of
from xpledger.domain.kinds import kinds_of
from xpledger.domain.place import Place, session_end, session_start
from xpledger.history.trail import entry_numbered
from xpledger.history.view import View
from xpledger.pairing import Pairing
from xpledger.projections.claims.causes import Cause, numbered
from xpledger.rules.currencies import Amount, Currency, tidy
from xpledger.text import counted, listed

#: A claim is checked against this many of the latest awards, and against each night at a table.
_MOST_AWARDS = 5_000
#: Small sets of nights are all tried, up to this many sets. A search finds any larger one.
_MOST_SETS = 250
_MOST_SEARCHED = 50_000


class Night(NamedTuple):
    """What one party got in one game session, without the character."""

    session: int
    #: Where an import put several days of play into one game session.
    day: str
    awards: list[Earning]
    amount: Amount


class _Occasion(NamedTuple):
    """Something that one or more characters were given. `award` is the first of its entries."""

    award: Earning
    is_shared: bool


class LeftOut:
    """Without `sees_others`, it knows only of awards to a whole party or table."""

    def __init__(
        self, view: View, events: list[Entry], currency: Currency, sees_others: bool
    ) -> None:
        self._view, self._currency = view, currency
        self._who = view.name(events[0].originator_id)
        own = [entry for entry in story_of(events) if entry.place <= view.until]
        self._seats = {e.session: e.table for e in own if isinstance(e, CharacterSeated)}
        #: Awards to one other character, or to another table than this one's.
        self._others: list[Earning] = []
        missed: dict[tuple[int, str, str], list[Earning]] = defaultdict(list)
        for award, is_shared in self._without_own(self._occasions(events, own), own):
            if not (award.group or sees_others):
                continue
            seat = self._seats.get(award.session)
            if is_shared and not (seat and award.table and seat != award.table):
                missed[award.session, _day_of(award), award.table].append(award)
            else:
                self._others.append(award)
        self.nights = [
            Night(session, day, awards, tidy(sum(award.amount for award in awards)))
            for (session, day, _), awards in missed.items()
        ]

    def causes(self, gap: Amount) -> Iterator[Cause]:
        weights = self._likely_sets()
        for indexes, weight in weights.items():
            yield self._missing([self.nights[index] for index in indexes], weight)
        fits = any(sum(self.nights[i].amount for i in indexes) == gap for indexes in weights)
        if not fits and (found := _adding_up_to(gap, self.nights)):
            yield self._missing(found, 0.1 / comb(min(len(self.nights), 20), min(len(found), 10)))
        for night in self.nights:
            for award in night.awards if len(night.awards) > 1 else ():
                alone = night._replace(awards=[award], amount=award.amount)
                yield self._missing([alone], 0.1 / len(self.nights))
        by_amount: dict[Amount, list[Earning]] = defaultdict(list)
        for award in self._others:
            by_amount[award.amount].append(award)
        for amount, awards in by_amount.items():
            entries = tuple(award.shown_number for award in awards)
            yield Cause("others-award", amount, entries, partial(self._had, awards), len(awards))

    def _likely_sets(self) -> dict[tuple[int, ...], float]:
        """Sets of nights by their indexes: all of them, each absence, and any few."""
        nights, count = self.nights, len(self.nights)
        weights: dict[tuple[int, ...], float] = defaultdict(float)
        if not nights:
            return weights
        weights[tuple(range(count))] += 0.2
        # The nights of one absence follow one another, so a session less its index stays the same.
        runs = groupby(range(count), lambda index: nights[index].session - index)
        absences = [tuple(run) for _, run in runs]
        for absence in absences:
            weights[absence] += 0.25 / len(absences)
        for size in range(1, count + 1):
            if size > 1 and len(weights) + comb(count, size) > _MOST_SETS:
                break
            for indexes in combinations(range(count), size):
                weights[indexes] += 0.5 / 2**size / comb(count, size)
        return {
            indexes: weight
            for indexes, weight in weights.items()
            if _could_attend([nights[index] for index in indexes])
        }

    def _missing(self, nights: Sequence[Night], weight: float) -> Cause:
        entries = tuple([award.shown_number for night in nights for award in night.awards])
        if all(night.session in self._seats for night in nights):
            weight *= 5  # The record itself says that the character was there.
        amount = sum([night.amount for night in nights])
        return Cause("missed-award", amount, entries, partial(self._missed, nights), weight)

    def _missed(self, nights: Sequence[Night]) -> str:
        awards = [award for night in nights for award in night.awards]
        first, total = awards[0], self._currency.written(sum(night.amount for night in nights))
        gave = f"{numbered(award.shown_number for award in awards).capitalize()} gave {total}"
        if len(nights) == 1:
            to = f"table {first.table}" if first.table else "the party" if first.group else "others"
            return f"{gave} to {to} in game session {first.session}, and {self._left_out(first)}."
        sessions = [*dict.fromkeys(str(night.session) for night in nights)]
        when = f"game session{'s' * (len(sessions) > 1)} {listed(sessions)}"
        return f"{gave} on {counted(len(nights), 'night')} that left out {self._who}: {when}."

    def _had(self, awards: list[Earning]) -> str:
        first, amount = awards[0], self._currency.written(awards[0].amount)
        entries = numbered([award.shown_number for award in awards], "or").capitalize()
        if len(awards) > 1:
            return f"{entries} gave {amount} to someone else, and not to {self._who}."
        to = f"table {first.table}" if first.table else self._view.name(first.originator_id)
        when = f"in game session {first.session}"
        return f"{entries} gave {amount} to {to} {when}, and {self._left_out(first)}."

    def _left_out(self, award: Earning) -> str:
        if seat := self._seats.get(award.session):
            return f"left out {self._who}, who was seated at table {seat}"
        return f"left out {self._who}{', who was not seated at a table' if award.table else ''}"

    def _occasions(self, events: list[Entry], own: list[Entry]) -> list[_Occasion]:
        """What was given by the commands that gave this character nothing, in story order."""
        story, stream = self._view.story, events[0].originator_id
        own_batches = {e.batch for e in events if not (e.stands_for or e.source)}
        read = {award.number: award for award in self._awards(own)}
        awards: list[tuple[Earning, str]] = []
        for award in read.values():
            if award.batch in own_batches or award.originator_id == stream:
                continue
            if isinstance(award, Earning) and award.currency == self._currency.key:
                original = read.get(award.origin) or entry_numbered(story, award.origin)
                if original.batch not in own_batches and story.stands(award):
                    awards.append((award, "" if original.source else original.batch))
        # Rows of an import, and awards typed one by one, belong together only by how they look.
        sizes = Counter(batch for _, batch in awards)
        groups: dict[object, list[Earning]] = defaultdict(list)
        for award, batch in sorted(awards, key=lambda each: by_place(each[0])):
            is_to_several = award.group or sizes[batch] > 1
            groups[batch if is_to_several else "", award.table, _look_of(award)].append(award)
        return [
            _Occasion(first, bool(first.group) or any(e.streams != first.streams for e in rest))
            for first, *rest in groups.values()
        ]

    def _awards(self, own: list[Entry]) -> list[Entry]:
        """Everyone's, standing or not, from the time when the character was in play."""
        view, kinds = self._view, kinds_of(Earning)
        until = next((e.place for e in own if isinstance(e, CharacterRetired)), view.until)

        def between(first: Place, last: Place) -> Iterator[Entry]:
            return view.records.placed(first, min(last, until), kinds=kinds, backwards=True)

        read = list(islice(between(session_start(own[0].session), until), _MOST_AWARDS))
        if len(read) == _MOST_AWARDS:
            for session in [each for each in self._seats if each <= read[-1].session]:
                read += between(session_start(session), session_end(session))
        return read

    def _without_own(self, occasions: list[_Occasion], own: list[Entry]) -> list[_Occasion]:
        """A character may have been given the same by name, or by another row of an import."""
        sessions, key = {each.award.session for each in occasions}, self._currency.key
        awards = (e for e in own if e.session in sessions and isinstance(e, Earning))
        apart = (e for e in awards if e.currency == key and (e.source or e.amends or not e.group))
        pairing = Pairing(apart, occasions)
        pairing.pair(lambda award: [_look_of(award)], lambda other: [_look_of(other.award)])
        pairing.pair(
            lambda award: [_look_of(award)[:-1]],
            lambda other: [_look_of(other.award)[:-1]] if other.is_shared else [],
        )
        return pairing.right


def _day_of(award: Earning) -> str:
    return award.source.played if award.source else ""


def _look_of(award: Earning) -> tuple[int, str, Amount, str]:
    return award.session, _day_of(award), award.amount, award.own_note


def _could_attend(nights: Sequence[Night]) -> bool:
    """Nobody sits at two tables on one night."""
    return len({(night.session, night.day) for night in nights}) == len(nights)


def _adding_up_to(gap: Amount, nights: Sequence[Night]) -> list[Night]:
    """Any nights whose awards add up to the gap, with as late a start as there is."""
    reached: dict[Amount, tuple[Night, ...]] = {0: ()}
    steps = 0
    for _, tables in groupby(reversed(nights), lambda night: (night.session, night.day)):
        before = list(reached.items())
        for night in tables:
            for total, chosen in before:
                if (more := total + night.amount) <= gap and more not in reached:
                    reached[more] = (night, *chosen)
            steps += len(before)
        if gap in reached or steps > _MOST_SEARCHED:
            break
    return list(reached.get(gap, ()))
