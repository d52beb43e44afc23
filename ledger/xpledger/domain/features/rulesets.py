"""The campaign's start, and each change of its rules."""

from msgspec.structs import replace

from xpledger import limits, names
from xpledger.domain.amendment import Changes
from xpledger.domain.campaign import Campaign
from xpledger.domain.entry import Entry
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.world import Situation
from xpledger.errors import InputError
from xpledger.rules.currencies import CREDITS, XP
from xpledger.rules.editions import correction_of
from xpledger.rules.model import Ruleset
from xpledger.suggestions import Blank, Suggestion, suggest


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


class RulesUpdated(RulesAdopted, frozen=True, kw_only=True):
    """The corrected edition of the rules that were in force."""


class RulesKept(RulesAdopted, frozen=True, kw_only=True):
    """The rules that were in force, marked so that their corrected edition is not offered again."""


def update(in_force: Ruleset, keep: bool) -> RulesAdopted:
    if not (correction := correction_of(in_force)):
        problem = f"The {in_force.name} rules in force have no corrected edition."
        raise InputError("nothing-to-do", problem)
    if keep and in_force.keeps_edition:
        raise InputError("nothing-to-do", "The table has already chosen to keep these rules.")
    if keep:
        return RulesKept(rules=replace(in_force, keeps_edition=True))
    if correction.is_house:
        problem = f"These are house rules, which were built on the old {correction.name} rules."
        raise InputError("house-rules", problem, *answers(in_force))
    return RulesUpdated(rules=correction.rules)


def answers(old: Ruleset) -> list[Suggestion]:
    """What a table can say to the corrected edition of its rules."""
    take = suggest("To take the corrected rules", "rules_update")
    if (correction := correction_of(old)) and correction.is_house:
        take = suggest("To take them, adopt your house file again", "rules_adopt", rules=Blank.FILE)
    return [take, suggest("To stay with the old ones", "rules_update", keep=True)]


def _decide_answer(entry: RulesAdopted, at: Situation) -> RulesAdopted:
    """It follows any change to the rules before it, and with nothing to answer it changes none."""
    if not (correction := correction_of(at.rules)):
        return replace(entry, rules=at.rules)
    kept = replace(at.rules, keeps_edition=True)
    return replace(entry, rules=kept if isinstance(entry, RulesKept) else correction.rules)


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
    return replace(entry, rules=_with_currencies_of(in_force, rules), settings=told, named=named)


def _with_currencies_of(old: Ruleset, new: Ruleset) -> Ruleset:
    """A currency outlasts the rules that had it, so that no balance is stranded."""
    spelt = {names.key(key): key for key in old.currencies}
    own = {
        spelt.get(names.key(k), k): rule for k, rule in new.currencies.items() if not rule.former
    }
    taken = {XP, CREDITS, *(names.key(each.unit) for each in new.own_currencies.values())}
    left = {
        k: replace(r, former=True) for k, r in old.currencies.items() if names.key(k) not in taken
    }
    return new if own | left == new.currencies else replace(new, currencies=own | left)


def _settings(entry: RulesAdopted) -> dict[str, str]:
    return dict(setting.partition("=")[::2] for setting in entry.settings)


def _decide(entry: RulesAdopted, at: Situation) -> RulesAdopted:
    if "rules" in entry.named or not entry.settings:
        return replace(entry, rules=_with_currencies_of(at.rules, entry.rules))
    return _with_terms(entry, {}, at.rules)


def _amend_campaign(entry: CampaignCreated, changes: Changes, at: Situation) -> Entry:
    entry = replace(entry, name=limits.name(changes.get("name", entry.name)), named=("rules",))
    return _with_terms(entry, changes, Ruleset())


def _in_words(entry: RulesAdopted) -> str:
    if not entry.settings:
        return f"{entry.rules.name} rules"
    from xpledger.rules.loading import setting_value
    from xpledger.rules.setting_words import Setting

    typed = _settings(entry).items()
    settings = (Setting.of(key, setting_value(text), entry.rules) for key, text in typed)
    return f"{entry.rules.name} rules. " + "; ".join(f"{s.title}: {s.shown}" for s in settings)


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


Kind(
    event=RulesUpdated,
    name="rules-updated",
    operation="rules_update",
    upcasters=(),
    stream=Campaign,
    summary=lambda entry, _: f"Took the corrected edition of the {entry.rules.name} rules",
    checks=(),
    when_retired=True,
    reach=Reach.EVERYONE,
    amend=None,
    decide=_decide_answer,
)


Kind(
    event=RulesKept,
    name="rules-kept",
    operation=None,
    upcasters=(),
    stream=Campaign,
    summary=lambda entry, _: f"Chose to stay with the old edition of the {entry.rules.name} rules",
    checks=(),
    when_retired=True,
    reach=Reach.EVERYONE,
    amend=None,
    decide=_decide_answer,
)
