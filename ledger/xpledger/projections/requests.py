"""Requests, each with its answer or with what stands in its way."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from xpledger.domain.campaign import Campaign
from xpledger.domain.character import HAS_ASKED, WAITING, Character
from xpledger.domain.check import check
from xpledger.domain.dice import Dice
from xpledger.domain.entry import Entry, HandOver
from xpledger.domain.faults import Fault
from xpledger.domain.features.characters import CharacterCreated
from xpledger.domain.features.requests import Answer, RequestClosed, RequestMade, granting
from xpledger.domain.world import World
from xpledger.errors import InputError
from xpledger.history.present_world import PresentWorld
from xpledger.history.remedies import Failing
from xpledger.history.story import Story
from xpledger.history.story_cursor import situation_of
from xpledger.history.trail import entry_numbered, trail_of
from xpledger.history.view import View
from xpledger.projections.entries import EntryView, Narrator
from xpledger.projections.sheet import Sheet, sheet_of
from xpledger.rules.currencies import Amount, Currency
from xpledger.suggestions import suggest


class RequestView(Struct, frozen=True):
    entry: int
    character: str
    character_id: str
    #: What it costs, in `currency`.
    xp: Amount
    currency: Currency
    status: Literal["waiting"] | Answer
    asked: EntryView
    answer: EntryView | None
    #: Why a waiting request could not be granted, even after the character's earlier ones.
    obstacle: str | None
    obstacle_code: str | None
    #: For a request to add a character, the sheet that was handed in.
    sheet: Sheet | None


class RequestQueue:
    """One character, as they would be if their waiting requests were granted in turn."""

    def __init__(
        self, story: Story, character: Character, campaign: Campaign, world: World
    ) -> None:
        self._story, self._world = story, world
        no_dice = Dice(lambda *_: 1, lambda *_: {})
        self.at = situation_of(character.copy(), (campaign.session, 0), world, no_dice, True)
        #: The entries of those that can be granted.
        self.granted: list[Entry] = []
        #: For each waiting request, why it cannot be granted, if it cannot.
        self.obstacles = {
            number: self.grant(request_numbered(story, number))
            for number in sorted(character.requests or ())
        }

    def failing(self, entries: Iterable[Entry], number: int) -> list[Failing]:
        """Try some entries out. If none fails, the character is left as they leave them."""
        trial, tried, failing = self.at.character.copy(), [], []
        for entry in entries:
            entry = replace(entry, originator_id=trial.id, number=number, place=self.at.place)
            if faults := check(entry, trial, self._world):
                failing.append((entry, faults))
            entry.apply(trial)
            tried.append(entry)
        if not failing:
            self.granted += tried
            self.at = replace(self.at, character=trial)
        return failing

    def clash(self, entry: Entry) -> InputError | None:
        """What stands in an entry's way among the other characters."""
        if isinstance(entry, CharacterCreated):
            holders = self._story.records.holders_of_name(entry.name)
            if any(row.is_current and row.stream != entry.originator_id for row in holders):
                problem = f"There is already a character called {entry.name}."
                return InputError("name-taken", problem).at("name")
        receiver = entry.receiver if isinstance(entry, HandOver) else None
        if receiver and not self._world.know_how(receiver.id, "", self.at.place).exists:
            return InputError("orphaned", f"{receiver.name} is no longer in the story.")
        return None

    def grant(self, request: RequestMade) -> Fault | InputError | None:
        """Gives what stands in its way, if anything does."""
        if clash := next(filter(None, map(self.clash, request.entries)), None):
            return clash
        try:
            failing = self.failing(granting(request, self.at), request.origin)
        except InputError as error:
            return error
        return failing[0][1][0] if failing else None


def after_requests(view: View, character: Character) -> Character:
    """As they will be when their waiting requests are granted."""
    if not character.requests:
        return character
    world = PresentWorld(view.campaign, view.character)
    return RequestQueue(view.story, character, view.campaign, world).at.character


def request_numbered(story: Story, number: int) -> RequestMade:
    request = trail_of(story, entry_numbered(story, number)).latest
    if not isinstance(request, RequestMade):
        raise InputError(
            "not-a-request",
            f"Entry {number} is not a request.",
            suggest("To see the requests", "request_list"),
        )
    return request


def requests_of(
    view: View, stream: str | None, *, closed_too: bool, private: bool = False
) -> list[RequestView]:
    """In the order in which they were made."""
    narrate, story = Narrator.of(view, private), view.story
    world = PresentWorld(view.campaign, view.character)
    fact, found = HAS_ASKED if closed_too else WAITING, []
    askers = (
        [stream]
        if stream
        else [c.id for c in view.all_with_fact(fact, 0, RequestMade, RequestClosed)]
    )
    for character in map(view.character, askers):
        obstacles = RequestQueue(story, character, view.campaign, world).obstacles
        requests = [request_numbered(story, number) for number in obstacles]
        answers: dict[int, RequestClosed] = {}
        if closed_too:
            own = [
                e
                for e in story.of(character.id, RequestMade, RequestClosed)
                if e.place <= view.until
            ]
            requests = [each for each in own if isinstance(each, RequestMade)]
            answers = {each.target: each for each in own if isinstance(each, RequestClosed)}
        for request in requests:
            newcomer = request.newcomer
            if not (character.exists or newcomer or stream):
                continue
            answer, obstacle = answers.get(request.origin), obstacles.get(request.origin)
            sheet = sheet_of(newcomer.character(), view.campaign) if newcomer else None
            found.append(
                RequestView(
                    request.shown_number,
                    character.name or view.name(character.id) or "",
                    character.id,
                    request.xp,
                    view.campaign.rules.currency(request.currency),
                    answer.answer if answer else "waiting",
                    narrate(request),
                    narrate(answer) if answer else None,
                    obstacle.message if obstacle else None,
                    obstacle.code if obstacle else None,
                    sheet,
                )
            )
    return sorted(found, key=lambda each: each.entry)
