"""What the campaign's page shows: every sheet after every game session, the awards, the recaps."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import merge
from itertools import chain, pairwise
from statistics import median_low

from msgspec import Struct
from msgspec.structs import replace

from xpledger import names
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.features.balances import XpAwarded
from xpledger.domain.features.characters import CharacterCreated
from xpledger.domain.features.players import CharacterSeated
from xpledger.domain.fold import by_place, fold, story_of
from xpledger.domain.place import START, session_start
from xpledger.history.view import View
from xpledger.projections import page_limits
from xpledger.projections.entries import Clock
from xpledger.projections.parallel_reads import SessionRange
from xpledger.projections.redaction import Redaction
from xpledger.projections.session_ends import (
    RecordedEnd,
    SessionEnd,
    as_corrected,
    as_recorded,
    campaign_after,
    session_ends_as_recorded,
)
from xpledger.projections.session_recaps import Recap, SessionRecaps
from xpledger.projections.sheet import Sheet, sheet_of
from xpledger.rules.currencies import Amount


class SessionSummary(Struct, frozen=True):
    """Where a game session left the campaign: as corrected, and as it was recorded then."""

    session: int
    title: str
    played: str | None
    clock: Clock
    clock_then: Clock
    #: The median of the characters' awards, or None if nobody got any.
    usual_award: Amount | None


class ChronicleCharacter(Struct, frozen=True):
    """Each list has an item for each game session, or None where the character does not exist."""

    id: str
    name: str
    sheets: list[Sheet | None]
    sheets_then: list[Sheet | None]
    awards: list[Amount | None]
    awarded: Amount
    #: What was awarded and then voided, by game session.
    voided: dict[int, Amount]
    #: The game sessions in which they sat at a table.
    seated: set[int]

    @property
    def stands(self) -> bool:
        """Whether the corrected story has this character."""
        return self.sheets[-1] is not None


class Chronicle(Struct, frozen=True):
    endings: list[SessionSummary]
    members: list[ChronicleCharacter]
    recaps: list[Recap]


def chronicle_of(view: View, first: int, private: bool) -> Chronicle:
    streams = _streams(view)
    session_recaps = SessionRecaps(SessionRange(view, first, view.until), private)
    void = list(chain.from_iterable(session_recaps.void_awards.values()))
    story = view.entries(session_start(first), backwards=True)
    shown = (entry for entry in story if entry.shown_in_story and not entry.is_copy)
    newest_first = merge(shown, reversed(void), key=by_place, reverse=True)
    ends = page_limits.session_ends_that_fit(view, first, newest_first, len(streams))
    campaigns = [_without_chances(campaign_after(view, end.session)) for end in ends]
    then = [(end, _without_chances(old)) for end, old in session_ends_as_recorded(view, ends)]
    voided = _by_character(void)
    everyone = (_member(view, each, ends, campaigns, then, voided[each]) for each in streams)
    members = sorted((m for m in everyone if any([*m.sheets, *m.sheets_then])), key=_retired_last)
    played = {start.session: start.played for start in view.story.timeline.sessions}
    redaction = Redaction(view, None, private)
    endings = [
        SessionSummary(
            end.session,
            redaction.title(now.title),
            played.get(end.session),
            _clock(now),
            _clock(old),
            _usual(members, index),
        )
        for index, (end, now, (_, old)) in enumerate(zip(ends, campaigns, then, strict=True))
    ]
    return Chronicle(endings, members, list(session_recaps))


def _by_character(awards: Iterable[XpAwarded]) -> dict[str, dict[int, Amount]]:
    sums = defaultdict[str, dict[int, Amount]](dict)
    for award in awards:
        own = sums[award.originator_id]
        own[award.session] = own.get(award.session, 0) + award.amount
    return sums


def _streams(view: View) -> list[str]:
    """Every character ever created. One who was voided still shows in the as-recorded sheets."""
    streams: dict[str, None] = {}
    for created in view.records.placed(START, view.until, kinds=[CharacterCreated.kind]):
        if created.number <= view.story.recorded:
            streams[created.originator_id] = None
            page_limits.check_characters(len(streams))
    return list(streams)


def _member(
    view: View,
    stream: str,
    ends: list[SessionEnd],
    campaigns: list[Campaign],
    then: list[tuple[RecordedEnd, Campaign]],
    voided: dict[int, Amount],
) -> ChronicleCharacter:
    events = view.story.events(stream)
    story = story_of(events)
    sheets = list(map(_sheet, as_corrected(stream, story, ends), campaigns))
    recorded = as_recorded(Character(id=stream), events, (end for end, _ in then))
    sheets_then = list(map(_sheet, recorded, (campaign for _, campaign in then)))
    opening = fold(Character(id=stream), story, (ends[0].session,))
    earned = [opening.balance().earned, *(sheet.xp.earned if sheet else 0 for sheet in sheets)]
    awards = [
        after - before if sheet and (after > before or not sheet.retired) else None
        for sheet, (before, after) in zip(sheets, pairwise(earned), strict=True)
    ]
    name, awarded = view.name(stream) or "", sum(filter(None, awards))
    seated = {e.session for e in story if isinstance(e, CharacterSeated) and e.place <= view.until}
    return ChronicleCharacter(stream, name, sheets, sheets_then, awards, awarded, voided, seated)


def _sheet(character: Character, campaign: Campaign) -> Sheet | None:
    return sheet_of(character, campaign) if character.exists else None


def _without_chances(campaign: Campaign) -> Campaign:
    """A chronicle shows no chances, and working them out would be most of its cost."""
    skills = {name: replace(rule, subskills={}) for name, rule in campaign.rules.skills.items()}
    return replace(campaign, rules=replace(campaign.rules, skills=skills))


def _retired_last(member: ChronicleCharacter) -> tuple[bool, str]:
    last = member.sheets[-1]
    return (last is None or last.retired, names.key(member.name))


def _clock(campaign: Campaign) -> Clock:
    return Clock.at(campaign.clock, campaign.days)


def _usual(members: list[ChronicleCharacter], index: int) -> Amount | None:
    awards = [award for member in members if (award := member.awards[index])]
    return median_low(awards) if awards else None
