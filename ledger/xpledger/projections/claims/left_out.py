"""The awards that others got and a character did not, and the causes that those make."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.balances import Earning
from xpledger.domain.features.characters import CharacterRetired
from xpledger.domain.features.games import GamePlayed
from xpledger.domain.features.players import CharacterSeated
from xpledger.domain.fold import story_of
from xpledger.domain.kinds import kinds_of
from xpledger.domain.place import Place, session_end, session_start
from xpledger.history.trail import entry_numbered
from xpledger.history.view import View
from xpledger.pairing import Pairing
from xpledger.projections.claims.causes import Cause
from xpledger.projections.claims.night_sets import Night, likely_sets
from xpledger.projections.entries import own_day
from xpledger.rules.currencies import Amount, Currency, tidy
from xpledger.text import counted, listed, numbered

#: A claim is checked against this many of the latest awards, and against each night at a table.
_MOST_AWARDS = 5_000


class _Occasion(NamedTuple):
    """Something that one or more characters were given. `award` is one of its entries."""

    award: Earning
    is_shared: bool


class LeftOut:
    """Without `sees_others`, it knows only of awards to a whole party or table."""

    def __init__(
        self,
        view: View,
        character: Character,
        events: list[Entry],
        currency: Currency,
        sees_others: bool,
    ) -> None:
        self._view, self._currency = view, currency
        self._who = character.name
        own = [entry for entry in story_of(events) if entry.place <= view.until]
        self._seats = {e.session: e.table for e in own if isinstance(e, CharacterSeated)}
        self._games = {e.game.id for e in own if isinstance(e, GamePlayed)}
        #: Awards to one other character, or to another table than this one's.
        self._others: list[Earning] = []
        missed: dict[tuple[int, str, str], list[Earning]] = defaultdict(list)
        occasions = [] if character.is_account else self._occasions(events, own)
        for award, is_shared in self._without_own(occasions, own):
            if award.amount < 0 or not (award.group or (award.game and is_shared) or sees_others):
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

    def causes(self, gap: Amount, other_gaps: Iterable[Amount]) -> Iterator[Cause]:
        """Of the sets of nights, only those that fit the gap alone or with one other cause."""
        by_amount: dict[Amount, list[Earning]] = defaultdict(list)
        for award in self._others:
            by_amount[award.amount].append(award)
        for amount, awards in by_amount.items():
            entries = tuple(award.shown_number for award in awards)
            yield Cause("others-award", amount, entries, partial(self._had, awards), len(awards))
        wanted = {gap - other for other in (0, *other_gaps, *by_amount) if other < gap}
        for indexes, weight in likely_sets(self.nights, gap, wanted).items():
            yield self._missing([self.nights[index] for index in indexes], weight)
        for night in self.nights:
            for award in night.awards if len(night.awards) > 1 else ():
                alone = night._replace(awards=[award], amount=award.amount)
                yield self._missing([alone], 0.1 / len(self.nights))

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
            to = f"those who played {first.game.title}" if first.game else to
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
        by_batch: dict[str, list[Earning]] = defaultdict(list)
        games: list[Earning] = []
        for award in reversed(read.values()):
            if not isinstance(award, Earning) or award.currency != self._currency.key:
                continue
            if award.game:
                games.append(award)
            elif award.batch not in own_batches and award.originator_id != stream:
                original = read.get(award.origin) or entry_numbered(story, award.origin)
                if original.batch not in own_batches and story.stands(award):
                    by_batch["" if original.source else original.batch].append(award)
        groups: dict[object, list[Earning]] = defaultdict(list)
        for batch, awards in by_batch.items():
            for award in awards:
                # Rows of an import, and awards typed one by one, go together by how they look.
                is_to_several = batch and (award.group or len(awards) > 1)
                key = (batch, award.session, award.table) if is_to_several else _look_of(award)
                groups[key].append(award)
        found = [
            _Occasion(_usual(each), bool(each[0].group) or len({e.streams for e in each}) > 1)
            for each in groups.values()
        ]
        found += self._in_games(filter(story.stands, games), stream)
        return sorted(found, key=lambda occasion: occasion.award.place)

    def _in_games(self, awards: Iterable[Earning], stream: str) -> Iterator[_Occasion]:
        """A game's reward is missed only by someone who is listed in that game."""
        groups: dict[tuple[int, int], list[Earning]] = defaultdict(list)
        for award in awards:
            assert award.game
            groups[award.game.id, award.origin if award.is_extra else 0].append(award)
        for (game, extra), each in groups.items():
            if all(award.originator_id != stream for award in each):
                yield _Occasion(_usual(each), game in self._games and not extra)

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
        apart = (
            e
            for e in awards
            if e.currency == key and not e.game and (e.source or e.amends or not e.group)
        )
        pairing = Pairing(apart, occasions)
        pairing.pair(lambda award: [_look_of(award)], lambda other: [_look_of(other.award)])
        pairing.pair(
            lambda award: [_look_of(award)[:-1]],
            lambda other: [_look_of(other.award)[:-1]] if other.is_shared else [],
        )
        return pairing.right


def _day_of(award: Earning) -> str:
    return own_day(award) or ""


def _look_of(award: Earning) -> tuple[int, str, Amount, str]:
    return award.session, _day_of(award), award.amount, award.own_note


def _usual(awards: list[Earning]) -> Earning:
    """The first that has the amount which most got. One character's may have been amended."""
    counts = Counter([award.amount for award in awards])
    return max(awards, key=lambda award: (counts[award.amount], not award.amends))
