"""The entries that a game comes to, and amending all of them at once."""

import datetime
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from xpledger import limits
from xpledger.domain.amendment import Changes
from xpledger.domain.entry import Entry, with_content
from xpledger.domain.features import games
from xpledger.domain.features.balances import Earning
from xpledger.domain.features.games import GamePlayed
from xpledger.domain.features.sessions import day_of_play
from xpledger.domain.game import Game
from xpledger.domain.place import during
from xpledger.errors import InputError
from xpledger.history.games import trails_of_game
from xpledger.history.session_shifts import amend_unseen
from xpledger.pairing import Pairing
from xpledger.rules.model import Ruleset
from xpledger.suggestions import suggest
from xpledger.writing.amendment import Amendment
from xpledger.writing.backdating import PastPlace
from xpledger.writing.batch import Batch
from xpledger.writing.recipients import as_list, find_among


def record_game(
    batch: Batch,
    title: str,
    names: Iterable[str],
    date: datetime.date | str | None,
    rewards: Iterable[str],
    extras: Iterable[str],
) -> None:
    session, today = batch.place[0], batch.draft.today
    usual = batch.world.session_day(session) if session < batch.campaign.session else today
    day = day_of_play(date) if date else usual or today
    game = Game(batch.draft.next, limits.name(title, "A title"), day)
    with _field("names"):
        players = list(dict.fromkeys(map(batch.find, names)))
        if not players:
            raise InputError("usage", "Name the characters who played.")
    played = GamePlayed(game=game)
    awards = _rewards(batch.rules, rewards, game)
    own = _extras(batch, batch.rules, extras, game)
    for event in (played, *awards):
        for stream in players:
            batch.record(event, batch.state(stream))
    for award in own:
        batch.record(award, batch.state(award.originator_id))


def amend_game(batch: Batch, subject: GamePlayed, request: Amendment) -> None:
    """Amend, void and add entries until the game is as now asked for."""
    story, draft, changes = batch.story, batch.draft, request.changes
    trails = trails_of_game(story, subject.game)
    olds = [trail.latest for trail in trails if trail.stands]
    game = _retitled(subject.game, changes)
    moved = PastPlace(story, request.session, request.before) if request.moves else None
    if request.before is None and request.session == subject.session:
        moved = None
    rules = story.rules_at(moved.place(draft.next) if moved else subject.place)
    pairing = Pairing(olds, _as_now_asked(batch, rules, olds, subject, request, game))
    pairs = pairing.pair(_whose_and_what, _whose_and_what) + pairing.pair(_what, _what)
    newcomers = pairing.right
    for index, (old, new) in enumerate(sorted(pairs, key=lambda pair: pair[0].place)):
        place = moved.place(draft.next, old.origin) if moved else old.place
        new = replace(with_content(old, new), originator_id=new.originator_id, place=place)
        note = request.note_of(old)
        # A version in this batch is what lets `trails_of_game` find the newcomers.
        is_marked = index == 0 and (newcomers or batch.notes["private"])
        if is_marked or new != old or note != old.own_note:
            draft.amend(old, new, **batch.notes, original_note=note)
    for old in pairing.left:
        draft.void(old, **batch.notes)
    for new in newcomers:
        place = moved.place(draft.next) if moved else during(olds[-1].place, 0, draft.next)
        note = request.note_of(subject)
        draft.add(with_content(Entry(), new), new.streams, place, note=note)
    for trail in trails if game != subject.game else ():
        if not trail.stands:  # So that a restore brings it back on the game's new day.
            amend_unseen(story, draft, trail.latest, replace(trail.latest, game=game))


def _as_now_asked(
    batch: Batch,
    rules: Ruleset,
    olds: list[Entry],
    subject: GamePlayed,
    request: Amendment,
    game: Game,
) -> list[Entry]:
    """Whatever the referee does not mention stays as it is, with any amendment of its own."""
    changes, entries = request.changes, [replace(old, game=game) for old in olds]
    if request.character is not None:
        wrong, right = subject.originator_id, batch.find(request.character)
        if right != wrong:
            _refuse_if_listed(batch, right, entries, subject)
        entries = [_for(right, e) if e.originator_id == wrong else e for e in entries]
    for stream in map(batch.find, changes.get("add", ())):
        _refuse_if_listed(batch, stream, entries, subject)
        entries += [_for(stream, each) for each in _usual_entries(entries)]
    listed = list(map(batch.present, _players(entries)))
    for name in changes.get("except_", ()):
        stream = find_among(batch, name, listed)
        entries = [each for each in entries if each.originator_id != stream]
    players = _players(entries)
    if not players:
        void = suggest("To take the game out", "void", entries=[subject.shown_number])
        raise InputError("nothing-to-do", "That leaves nobody in the game.", void)
    if "reward" in changes:
        awards = _rewards(rules, changes["reward"], game)
        entries = [each for each in entries if not isinstance(each, Earning) or each.is_extra]
        entries += [_for(stream, award) for award in awards for stream in players]
    if "extra" in changes:
        entries = [each for each in entries if not _is_extra(each)]
        entries += _extras(batch, rules, changes["extra"], game)
    return entries


def _retitled(game: Game, changes: Changes) -> Game:
    title = limits.name(changes.get("title", game.title), "A title")
    return Game(game.id, title, day_of_play(changes.get("date", game.date)))


def _rewards(rules: Ruleset, typed: Iterable[str], game: Game) -> list[Earning]:
    with _field("reward"):
        return [games.reward(rules, each, game) for each in as_list(typed) if each]


def _extras(batch: Batch, rules: Ruleset, typed: Iterable[str], game: Game) -> list[Earning]:
    with _field("extra"):
        extras = [games.extra(rules, each, game) for each in as_list(typed) if each]
        return [replace(award, originator_id=batch.find(name)) for name, award in extras]


def _usual_entries(entries: list[Entry]) -> list[Entry]:
    """Those of a character who played and got what most did, without any extra."""
    own: dict[str, list[Entry]] = {stream: [] for stream in _players(entries)}
    for entry in entries:
        if entry.originator_id in own and not _is_extra(entry):
            own[entry.originator_id].append(entry)
    sums = {stream: [each.group_key for each in own[stream]] for stream in own}
    return own[max(sums, key=lambda stream: [*sums.values()].count(sums[stream]))]


def _refuse_if_listed(batch: Batch, stream: str, entries: list[Entry], game: GamePlayed) -> None:
    if stream in _players(entries):
        problem = f"{batch.present(stream).name} is already listed in {game.game.title}."
        raise InputError("nothing-to-do", problem)


def _players(entries: list[Entry]) -> list[str]:
    return [each.originator_id for each in entries if isinstance(each, GamePlayed)]


def _for(stream: str, entry: Entry) -> Entry:
    return replace(entry, originator_id=stream)


def _is_extra(entry: Entry) -> bool:
    return isinstance(entry, Earning) and entry.is_extra


def _what(entry: Entry) -> list[Hashable]:
    return [(entry.currency, entry.is_extra) if isinstance(entry, Earning) else None]


def _whose_and_what(entry: Entry) -> list[Hashable]:
    return [(entry.originator_id, *_what(entry))]


@contextmanager
def _field(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.at(name) from None
