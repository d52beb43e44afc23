"""The page before play, and the list of game sessions."""

from datetime import datetime

from msgspec import Struct

from xpledger.history.view import View
from xpledger.projections.entries import Clock
from xpledger.projections.log import Dispute, disputes_of
from xpledger.projections.requests import RequestView, requests_of
from xpledger.projections.sheet import Sheet, Terms, sheet_of
from xpledger.projections.tables import TableView, tables_in


class Status(Struct, frozen=True):
    """`characters` is the party: retired characters are left out."""

    campaign: str
    rules: str
    session: int
    title: str
    clock: Clock
    characters: list[Sheet]
    disputes: list[Dispute]
    viewpoint: str
    #: How many the party has, of which `characters` may be one page.
    party_size: int
    terms: Terms
    #: Those that wait for an answer.
    requests: list[RequestView]
    tables: list[TableView]


class GameSession(Struct, frozen=True):
    number: int
    title: str
    entry: int
    recorded_at: datetime
    played: str | None
    clock: Clock


def status_of(view: View, limit: int, offset: int) -> Status:
    campaign = view.campaign
    party, count = view.characters(retired=False, limit=limit, offset=offset)
    return Status(
        campaign.name,
        campaign.rules.name,
        campaign.session,
        campaign.title,
        Clock.at(campaign.clock, campaign.days),
        [sheet_of(each, campaign, view.label) for each in party],
        disputes_of(view, only_open=True),
        view.label,
        count,
        Terms.of(campaign, *party),
        requests_of(view, None, closed_too=False),
        tables_in(view),
    )


def sessions_of(view: View) -> list[GameSession]:
    timeline, days = view.story.timeline, view.campaign.days
    return [
        GameSession(
            start.session,
            getattr(start, "title", ""),
            start.shown_number,
            start.at,
            getattr(start, "played", None),
            Clock.at(timeline.clock_at(start.place), days),
        )
        for start in (timeline.adoptions[0], *timeline.sessions)
        if start.place <= view.until
    ]
