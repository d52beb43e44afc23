"""What one character's page shows. It goes to one player, so all of it passes `Redaction`."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.corrections import BatchCorrection
from xpledger.domain.features.sessions import SessionStarted
from xpledger.domain.fold import by_place, fold, story_of, subject_of
from xpledger.history.trail import status_of
from xpledger.history.view import View
from xpledger.projections.entries import EntryView, Narrator
from xpledger.projections.redaction import Redaction
from xpledger.projections.sheet import Sheet, sheet_of
from xpledger.projections.statement import Statement, statement_of
from xpledger.rules.currencies import XP


class OtherEntries(Struct, frozen=True):
    """One game session's entries that no statement lists: items, repairs and the like."""

    session: int
    title: str
    played: str | None
    entries: list[EntryView]


class CharacterPage(Struct, frozen=True):
    sheet: Sheet
    #: The requests that wait for an answer.
    requests: list[EntryView]
    #: The statement of XP, and then one for each other currency that the character has had.
    statements: list[Statement]
    others: list[OtherEntries]


def character_page_of(view: View, stream: str, first: int, private: bool) -> CharacterPage:
    story, redaction = view.story, Redaction(view, stream, private)
    events = story.events(stream)
    standing = story_of(events)
    character = fold(Character(id=stream), standing, view.until)
    sheet = sheet_of(character, view.campaign, view.label)
    whole = [statement_of(view, stream, key, None, private) for key in sheet.terms.currencies]
    statements = [
        redaction.statement(_since(first, each))
        for each in _each_aside_once(whole)
        if each.currency.key == XP or each.rows or each.asides
    ]
    lines = (line for each in statements for line in (*each.rows, *each.asides))
    listed = {entry.number for line in lines for entry in (line.detail, *line.history)}
    rest = (
        e
        for e in _shown_entries(view, stream, events)
        if e.shown_number not in listed and first <= e.session
    )
    narrate = Narrator.of(view, private)
    others = (each for e in rest if (each := narrate(e, status_of(story, e))).status != "amended")
    waiting = (e for e in standing if e.origin in (character.requests or ()))
    return CharacterPage(
        sheet,
        list(redaction.entries(map(narrate, waiting))),
        statements,
        list(_by_session(view, redaction, others)),
    )


def _shown_entries(view: View, stream: str, events: list[Entry]) -> Iterator[Entry]:
    """In story order, without the requests and their answers, and the corrections of those."""
    is_undone = view.story.corrections(stream).is_undone
    # An automatic amendment comes later, and so replaces the version that it stands for.
    versions = {
        e.shown_number: e for e in events if not (e.stands_for and (e.corrects or is_undone(e)))
    }
    hidden = {e.origin for e in events if not e.shown_in_story}
    shown = [e for e in versions.values() if subject_of(e) not in hidden and e.shown_in_story]
    batches = {e.batch for e in shown}
    for entry in sorted(shown, key=by_place):
        is_news = not isinstance(entry, BatchCorrection) or entry.target_batch in batches
        if is_news and entry.place <= view.until:
            yield entry


def _by_session(
    view: View, redaction: Redaction, entries: Iterable[EntryView]
) -> Iterator[OtherEntries]:
    for session, run in groupby(redaction.entries(entries), lambda entry: entry.session):
        start = view.story.timeline.starts.get(session) or SessionStarted()
        yield OtherEntries(session, redaction.title(start.title), start.played, list(run))


def _each_aside_once(statements: list[Statement]) -> list[Statement]:
    """Every statement lists a disputed entry, whatever its currency. One page needs it once."""
    listed = {line.entry for each in statements for line in each.rows}
    once = []
    for each in statements:
        once.append(replace(each, asides=[e for e in each.asides if e.entry not in listed]))
        listed.update(line.entry for line in each.asides)
    return once


def _since(first: int, statement: Statement) -> Statement:
    rows = [line for line in statement.rows if line.detail.session >= first]
    asides = [line for line in statement.asides if line.detail.session >= first]
    earlier = len(statement.rows) + len(statement.asides) - len(rows) - len(asides)
    return replace(statement, rows=rows, asides=asides, earlier=earlier)
