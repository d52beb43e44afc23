"""The campaign's start, and each change of its rules."""

from msgspec.structs import replace

from xpledger import limits
from xpledger.domain.amendment import Changes
from xpledger.domain.campaign import Campaign
from xpledger.domain.entry import Entry
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.world import Situation
from xpledger.rules.model import Ruleset
from xpledger.text import after


class RulesAdopted(Entry, frozen=True, kw_only=True):
    """`rules` are whole and resolved. Unless they are named, `settings` alone were asked for."""

    nameable = ("rules",)

    rules: Ruleset
    #: Each as KEY=VALUE.
    settings: tuple[str, ...] = ()
    #: In format 1, a new length of day held for the days already played too.
    redraws_days: bool = False

    def apply(self, aggregate: Campaign) -> None:
        length = self.rules.calendar.day
        aggregate.rules = self.rules
        aggregate.days = aggregate.days.changed(length, 0 if self.redraws_days else aggregate.clock)


class CampaignCreated(RulesAdopted, frozen=True, kw_only=True):
    name: str

    def apply(self, aggregate: Campaign) -> None:
        aggregate.name = self.name
        RulesAdopted.apply(self, aggregate)


def adopt(in_force: Ruleset, terms: Changes) -> RulesAdopted:
    """`terms` has a whole ruleset, or settings, or both."""
    return _with_terms(RulesAdopted(rules=in_force), terms, in_force)


def _with_terms(entry: RulesAdopted, terms: Changes, in_force: Ruleset) -> RulesAdopted:
    from xpledger.rules.loading import as_setting, load_rules

    new = {key: as_setting(value) for key, value in terms.get("settings", {}).items()}
    # New settings take the place of the old, unless a whole ruleset has those baked in.
    whole = "rules" in entry.named or (entry.number and not entry.settings)
    baked = whole and "rules" not in terms
    settings = _settings(entry) | new if baked or not new else new
    told = tuple(limits.note(f"{key}={value}", "A setting") for key, value in settings.items())
    base = entry.rules if baked else terms.get("rules", in_force)
    rules = load_rules(base, new if baked else settings)
    named = ("rules",) if baked or "rules" in terms else ()
    return replace(entry, rules=rules, settings=told, named=named)


def _settings(entry: RulesAdopted) -> dict[str, str]:
    return dict(setting.partition("=")[::2] for setting in entry.settings)


def _decide(entry: RulesAdopted, at: Situation) -> RulesAdopted:
    return (
        entry if "rules" in entry.named or not entry.settings else _with_terms(entry, {}, at.rules)
    )


def _amend_campaign(entry: CampaignCreated, changes: Changes, at: Situation) -> Entry:
    entry = replace(entry, name=limits.name(changes.get("name", entry.name)), named=("rules",))
    return _with_terms(entry, changes, entry.rules)


def _in_words(entry: RulesAdopted) -> str:
    return f"{entry.rules.name} rules" + after(" with ", ", ".join(entry.settings))


Kind(
    event=CampaignCreated,
    name="campaign-created",
    operation="create",
    upcasters=(),
    stream=Campaign,
    summary=lambda entry, _: f"{entry.name} began, under the {_in_words(entry)}",
    checks=(),
    when_retired=True,
    reach=Reach.EVERYONE,
    amend=_amend_campaign,
    decide=None,
)


Kind(
    event=RulesAdopted,
    name="rules-adopted",
    operation="rules_adopt",
    upcasters=[lambda payload: payload | {"redraws_days": True}],
    stream=Campaign,
    summary=lambda entry, _: f"Adopted the {_in_words(entry)}",
    checks=(),
    when_retired=True,
    reach=Reach.EVERYONE,
    amend=lambda entry, changes, at: _with_terms(entry, changes, at.rules),
    decide=_decide,
)
