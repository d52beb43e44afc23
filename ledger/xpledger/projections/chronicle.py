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
from xpledger.projections import extent
from xpledger.projections.discretion import Discretion
from xpledger.projections.entries import Clock
from xpledger.projections.retelling import Recap, Retelling
from xpledger.projections.sheet import Sheet, sheet_of
from xpledger.projections.steps import (
    Step,
    Then,
    as_corrected,
    as_recorded,
    campaign_after,
    steps_as_recorded,
)
from xpledger.rules.currencies import Amount


class Ending(Struct, frozen=True):
    """Where a game session left the campaign: as corrected, and as it was recorded then."""

    session: int
    title: str
    played: str | None
    clock: Clock
    clock_then: Clock
    #: The median of the characters' awards, or None if nobody got any.
    usual_award: Amount | None


class Member(Struct, frozen=True):
    """Each list has one place for each ending, with None where the character does not exist."""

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
    endings: list[Ending]
    members: list[Member]
    recaps: list[Recap]


def chronicle_of(view: View, first: int, private: bool) -> Chronicle:
    streams = _streams(view)
    retelling = Retelling(view, first, private)
    void = list(chain.from_iterable(retelling.void_awards.values()))
    story = view.entries(session_start(first), backwards=True)
    told = (entry for entry in story if entry.told and not entry.is_copy)
    newest_first = merge(told, reversed(void), key=by_place, reverse=True)
    steps = extent.steps_that_fit(view, first, newest_first, len(streams))
    campaigns = [_without_chances(campaign_after(view, step.session)) for step in steps]
    then = [(step, _without_chances(old)) for step, old in steps_as_recorded(view, steps)]
    voided = _by_character(void)
    everyone = (_member(view, each, steps, campaigns, then, voided[each]) for each in streams)
    members = sorted((m for m in everyone if any([*m.sheets, *m.sheets_then])), key=_retired_last)
    played = {start.session: start.played for start in view.story.timeline.sessions}
    discretion = Discretion(view, None, private)
    endings = [
        Ending(
            step.session,
            discretion.title(now.title),
            played.get(step.session),
            _clock(now),
            _clock(old),
            _usual(members, index),
        )
        for index, (step, now, (_, old)) in enumerate(zip(steps, campaigns, then, strict=True))
    ]
    return Chronicle(endings, members, list(retelling))


def _by_character(awards: Iterable[XpAwarded]) -> dict[str, dict[int, Amount]]:
    sums = defaultdict[str, dict[int, Amount]](dict)
    for award in awards:
        own = sums[award.originator_id]
        own[award.session] = own.get(award.session, 0) + award.amount
    return sums


def _streams(view: View) -> list[str]:
    """Void creations count too: the table may once have believed in them."""
    streams: dict[str, None] = {}
    for created in view.records.placed(START, view.until, kinds=[CharacterCreated.kind]):
        if created.number <= view.story.recorded:
            streams[created.originator_id] = None
            extent.check_characters(len(streams))
    return list(streams)


def _member(
    view: View,
    stream: str,
    steps: list[Step],
    campaigns: list[Campaign],
    then: list[tuple[Then, Campaign]],
    voided: dict[int, Amount],
) -> Member:
    events = view.story.events(stream)
    story = story_of(events)
    sheets = list(map(_sheet, as_corrected(stream, story, steps), campaigns))
    recorded = as_recorded(Character(id=stream), events, (step for step, _ in then))
    sheets_then = list(map(_sheet, recorded, (campaign for _, campaign in then)))
    opening = fold(Character(id=stream), story, (steps[0].session,))
    earned = [opening.balance().earned, *(sheet.xp.earned if sheet else 0 for sheet in sheets)]
    awards = [
        after - before if sheet and (after > before or not sheet.retired) else None
        for sheet, (before, after) in zip(sheets, pairwise(earned), strict=True)
    ]
    name, awarded = view.name(stream) or "", sum(filter(None, awards))
    seated = {e.session for e in story if isinstance(e, CharacterSeated) and e.place <= view.until}
    return Member(stream, name, sheets, sheets_then, awards, awarded, voided, seated)


def _sheet(character: Character, campaign: Campaign) -> Sheet | None:
    return sheet_of(character, campaign) if character.exists else None


def _without_chances(campaign: Campaign) -> Campaign:
    """A chronicle shows no chances, and working them out would be most of its cost."""
    skills = {name: replace(rule, subskills={}) for name, rule in campaign.rules.skills.items()}
    return replace(campaign, rules=replace(campaign.rules, skills=skills))


def _retired_last(member: Member) -> tuple[bool, str]:
    last = member.sheets[-1]
    return (last is None or last.retired, names.key(member.name))


def _clock(campaign: Campaign) -> Clock:
    return Clock.at(campaign.clock, campaign.days)


def _usual(members: list[Member], index: int) -> Amount | None:
    awards = [award for member in members if (award := member.awards[index])]
    return median_low(awards) if awards else None
