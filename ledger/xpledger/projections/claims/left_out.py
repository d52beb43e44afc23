"""The awards that others got and a character did not, and the causes that those make."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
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
from xpledger.projections.claims.night_sets import MissedNight, likely_sets
from xpledger.projections.entries import own_day
from xpledger.rules.currencies import Amount, Currency, tidy
from xpledger.text import counted, listed, numbered

#: A claim is checked against this many of the latest awards, and against each night at a table.
_MOST_AWARDS = 5_000
#: How likely a part of a night is beside the whole, and a night when the character had a seat.
_PART_OF_A_NIGHT, _SEATED = 0.1, 5


class _Given(NamedTuple):
    """`award` is one of its entries. It is shared if it was for everyone who was there."""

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
        self._view, self._currency, self._who = view, currency, character.name
        own = [entry for entry in story_of(events) if entry.place <= view.until]
        self._seats = {e.session: e.table for e in own if isinstance(e, CharacterSeated)}
        #: Awards to one other character, or to another table than this one's, by their amounts.
        self._others: dict[Amount, list[Earning]] = defaultdict(list)
        missed: dict[Hashable, list[Earning]] = defaultdict(list)
        given = [] if character.is_account else self._given_to_others(events, own)
        for award, is_shared in self._without_own(given, own):
            if award.amount < 0 or not (award.group or (award.game and is_shared) or sees_others):
                continue
            seat = self._seats.get(award.session)
            if is_shared and not (seat and award.table and seat != award.table):
                missed[award.session, own_day(award), award.table].append(award)
            else:
                self._others[award.amount].append(award)
        self._missed = list(missed.values())
        self.nights = list(map(self._night, self._missed))

    def causes(self, gap: Amount, other_gaps: Iterable[Amount]) -> Iterator[Cause]:
        """Of the sets of nights, only those that fit the gap alone or with one other cause."""
        for amount, awards in self._others.items():
            message = partial(self._one_of, awards)
            yield Cause("others-award", amount, _numbers(awards), message, len(awards))
        wanted = {gap - other for other in (0, *other_gaps, *self._others) if other < gap}
        for indexes, chance in likely_sets(self.nights, gap, wanted).items():
            yield self._missing([self._missed[index] for index in indexes], chance)
        for award in (award for night in self._missed if night[1:] for award in night):
            yield self._missing([[award]], _PART_OF_A_NIGHT / len(self.nights))

    def _night(self, awards: list[Earning]) -> MissedNight:
        first, amount = awards[0], tidy(sum(award.amount for award in awards))
        start = self._view.story.timeline.starts.get(first.session)
        played = own_day(first) or (start.played if start else None)
        return MissedNight(first.session, played, first.table or None, amount, [*_numbers(awards)])

    def _missing(self, nights: list[list[Earning]], chance: float) -> Cause:
        awards = [award for night in nights for award in night]
        amount, entries = sum([award.amount for award in awards]), _numbers(awards)

        def message() -> str:
            gave = f"{numbered(entries).capitalize()} gave {self._currency.written(amount)}"
            if len(nights) == 1:
                return f"{gave} {self._to_whom(awards[0], 'others')}"
            sessions = [*dict.fromkeys(str(award.session) for award in awards)]
            when = f"game session{'s' * (len(sessions) > 1)} {listed(sessions)}"
            return f"{gave} on {counted(len(nights), 'night')} that left out {self._who}: {when}."

        is_seated = all(award.session in self._seats for award in awards)
        return Cause(
            "missed-award", amount, entries, message, chance * (_SEATED if is_seated else 1)
        )

    def _one_of(self, awards: list[Earning]) -> str:
        first, entries = awards[0], numbered(_numbers(awards), "or").capitalize()
        gave = f"{entries} gave {self._currency.written(first.amount)}"
        if len(awards) > 1:
            return f"{gave} to someone else, and not to {self._who}."
        return f"{gave} {self._to_whom(first, self._view.name(first.originator_id))}"

    def _to_whom(self, award: Earning, otherwise: str | None) -> str:
        to = f"table {award.table}" if award.table else "the party" if award.group else otherwise
        if award.game and not award.is_extra:
            to = f"those who played {award.game.title}"
        where = ", who was not seated at a table" if award.table else ""
        if seat := self._seats.get(award.session):
            where = f", who was seated at table {seat}"
        return f"to {to} in game session {award.session}, and left out {self._who}{where}."

    def _given_to_others(self, events: list[Entry], own: list[Entry]) -> list[_Given]:
        """What was given by the games and the commands that gave this character nothing."""
        story, stream = self._view.story, events[0].originator_id
        own_batches = {e.batch for e in events if not (e.stands_for or e.source)}
        read = {award.number: award for award in self._awards(own)}
        together: dict[Hashable, list[Earning]] = defaultdict(list)
        for award in reversed(read.values()):
            if not isinstance(award, Earning) or award.currency != self._currency.key:
                continue
            if award.game and story.stands(award):
                together[award.game.id, award.is_extra and award.origin].append(award)
            elif not (award.game or award.batch in own_batches or award.originator_id == stream):
                original = read.get(award.origin) or entry_numbered(story, award.origin)
                if original.batch not in own_batches and story.stands(award):
                    command = award.origin if original.source else original.batch
                    together[command, award.session, award.table].append(award)
        # Rows of an import, and awards that were typed one by one, go together by how they look.
        for key, (first, *others) in list(together.items()):
            if not (others or first.game) and (first.source or not first.group):
                together[_look_of(first)] += together.pop(key)
        games = {e.game.id for e in own if isinstance(e, GamePlayed)}
        found = []
        for awards in together.values():
            award, streams = _usual(awards), {each.originator_id for each in awards}
            if not award.game:
                found.append(_Given(award, bool(award.group) or len(streams) > 1))
            elif stream not in streams:  # A game's reward is missed only by one who is listed.
                found.append(_Given(award, award.game.id in games and not award.is_extra))
        return sorted(found, key=lambda given: given.award.place)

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

    def _without_own(self, given: list[_Given], own: list[Entry]) -> list[_Given]:
        """A character may have been given the same by name, or by another row of an import."""
        awards = (e for e in own if isinstance(e, Earning) and e.currency == self._currency.key)
        apart = (e for e in awards if not e.game and (e.source or e.amends or not e.group))
        pairing = Pairing(apart, given)
        pairing.pair(lambda award: [_look_of(award)], lambda other: [_look_of(other.award)])
        # What was for everyone may have been made up for in other words.
        pairing.pair(
            lambda award: [_look_of(award)[:-1]],
            lambda other: [_look_of(other.award)[:-1]] if other.is_shared else [],
        )
        return pairing.right


def _numbers(awards: list[Earning]) -> tuple[int, ...]:
    return tuple([award.shown_number for award in awards])


def _look_of(award: Earning) -> tuple[int, str | None, Amount, str]:
    return award.session, own_day(award), award.amount, award.own_note


def _usual(awards: list[Earning]) -> Earning:
    """The first that has the amount which most got. One character's may have been amended."""
    counts = Counter([award.amount for award in awards])
    return max(awards, key=lambda award: (counts[award.amount], not award.amends))
