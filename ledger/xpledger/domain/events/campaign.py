"""The events of the Campaign aggregate."""

from xpledger.domain.campaign import Campaign
from xpledger.domain.events.base import Entry, Timed
from xpledger.rules.model import Ruleset


class RulesAdopted(Entry, frozen=True, kw_only=True):
    kind = "rules-adopted"

    rules: Ruleset
    settings: tuple[str, ...] = ()

    def apply(self, aggregate: Campaign) -> None:
        aggregate.rules = self.rules


class CampaignCreated(RulesAdopted, frozen=True, kw_only=True):
    kind = "campaign-created"

    name: str

    def apply(self, aggregate: Campaign) -> None:
        aggregate.name, aggregate.rules = self.name, self.rules


class SessionStarted(Entry, frozen=True, kw_only=True):
    kind = "session-started"

    title: str = ""

    def apply(self, aggregate: Campaign) -> None:
        aggregate.session, aggregate.title = self.session, self.title


class ClockAdvanced(Timed, frozen=True, kw_only=True):
    kind = "clock-advanced"

    minutes: int

    def apply(self, aggregate: Campaign) -> None:
        aggregate.clock = self.clock + self.minutes
