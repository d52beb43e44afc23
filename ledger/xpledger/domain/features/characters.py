"""A character's life: joining, a new name, and retiring."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from xpledger import limits
from xpledger.domain.amendment import Changes, given
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.creation import decided_again, starting_levels, with_terms
from xpledger.domain.features.creation_checks import CREATING
from xpledger.domain.features.training import cancellation
from xpledger.domain.kinds import Kind, Reach
from xpledger.rules.currencies import CREDITS, XP, Amount
from xpledger.rules.model import Ruleset
from xpledger.text import after


class CharacterCreated(Entry, frozen=True, kw_only=True):
    name: str
    psa: str | None = None
    favoured: tuple[str, ...] = ()
    race: str | None = None
    player: str | None = None
    credits: Amount = 0
    skills: dict[str, int] = {}
    #: For those of the skills that have more than one.
    ranks: dict[str, int] = {}
    #: Whether the referee has vouched for ratings that would be doubted as starting ones.
    confirmed: bool = False
    #: The skills that count as paid for, and so use up nothing that comes free.
    paid_for: tuple[str, ...] = ()
    #: Where XP gives levels, the level that they start at. `xp` is then what that takes.
    level: int = 0
    xp: Amount = 0
    abilities: dict[str, int] = {}
    #: The skills and abilities whose figures came from the rules, and not from the referee.
    implied: tuple[str, ...] = ()
    #: Was there from the start of the campaign.
    opening: bool = False
    #: Joined later, with a past.
    experienced: bool = False

    @property
    def is_new(self) -> bool:
        """Whether the rules for making a character apply."""
        return not (self.opening or self.experienced)

    def apply(self, aggregate: Character) -> None:
        aggregate.exists = True
        aggregate.name, aggregate.psa = self.name, self.psa
        aggregate.favoured = self.favoured
        aggregate.race, aggregate.player = self.race, self.player
        if self.credits:
            aggregate.account(CREDITS).earned += self.credits
        if self.xp:
            aggregate.account(XP).earned += self.xp
        aggregate.abilities.update(self.abilities)
        for skill, level in self.skills.items():
            ranks, paid_for = self.ranks.get(skill, 1), skill in self.paid_for
            aggregate.give(skill, level, ranks, confirmed=self.confirmed, paid_for=paid_for)

    def character(self) -> Character:
        made = Character(id=self.originator_id)
        self.apply(made)
        return made


class CharacterRenamed(Entry, frozen=True, kw_only=True):
    suits_accounts = True

    name: str
    was: str

    def apply(self, aggregate: Character) -> None:
        aggregate.former_names[aggregate.name] = self.origin
        aggregate.former_names.pop(self.name, None)
        aggregate.name = self.name
        aggregate.void_names = tuple(name for name in aggregate.void_names if name != self.name)


class CharacterRetired(Entry, frozen=True, kw_only=True):
    suits_accounts = True

    #: Format 1 let a retired character's courses go on.
    keeps_courses: bool = False

    def derived_at_once(self, aggregate: Character, rules: Ruleset) -> Sequence[Entry]:
        courses = () if self.keeps_courses else aggregate.courses.values()
        return [replace(cancellation(course, rules, 0), derived=True) for course in courses]

    def apply(self, aggregate: Character) -> None:
        aggregate.retired = True


def create(
    rules: Ruleset,
    name: str,
    *,
    psa: str | None,
    skills: Iterable[str] | Mapping[str, int | None],
    race: str | None,
    player: str | None,
    credits: Amount,
    abilities: Mapping[str, int],
    opening: bool,
    experienced: bool = False,
    favour: Iterable[str] = (),
    ranks: Mapping[str, int] | None = None,
    level: int | None = None,
    xp: Amount | None = None,
) -> CharacterCreated:
    if not isinstance(skills, Mapping):
        skills = dict.fromkeys([skills] if isinstance(skills, str) else skills)
    levels: list[tuple[str, int | None]] = []
    for typed, rating in skills.items():
        levels.append((rules.skill_named(typed, [skill for skill, _ in levels]), rating))
    asked = CharacterCreated(
        name=name,
        skills=starting_levels(levels, rules),
        implied=tuple(dict.fromkeys(skill for skill, rating in levels if rating is None)),
    )
    terms = Changes(
        name=name, psa=psa or "", race=race or "", player=player or "", favour=list(favour)
    )
    terms |= Changes(credits=credits, abilities=abilities, opening=opening, experienced=experienced)
    return with_terms(asked, terms | given(skill_ranks=ranks, level=level, xp=xp), rules)


def _created(entry: CharacterCreated, campaign: Campaign) -> str:
    verb = "Created" if entry.is_new else "Brought in" if entry.opening else "Joined"
    return verb + _starting_with(entry, campaign.rules)


def _requested(entries: Sequence[CharacterCreated], rules: Ruleset) -> str:
    entry = entries[0]
    past = "" if entry.is_new else " (not a beginner)"
    return f"add {entry.name}{past}{_starting_with(entry, rules)}"


def _starting_with(entry: CharacterCreated, rules: Ruleset) -> str:
    parts = [
        *([f"{entry.psa} {rules.psa_word}"] if entry.psa else []),
        *([f"level {entry.level} ({rules.currency(XP).written(entry.xp)})"] if entry.level else []),
        *(rules.for_trait(s).held(n, entry.ranks.get(s, 1)) for s, n in entry.skills.items()),
        *(f"{ability} {score}" for ability, score in entry.abilities.items()),
        *([rules.currency(XP).written(entry.xp)] if entry.xp and not entry.level else []),
        *([rules.currency(CREDITS).written(entry.credits)] if entry.credits else []),
    ]
    favoured = ", ".join(map(rules.called, entry.favoured))
    return after(" with ", ", ".join(parts)) + after("; favours ", favoured)


Kind(
    event=CharacterCreated,
    name="character-created",
    operation="character_add",
    upcasters=(),
    stream=Character,
    summary=_created,
    request_summary=_requested,
    checks=CREATING,
    when_retired=True,
    reach=Reach.HELPED,
    amend=lambda entry, changes, at: with_terms(entry, changes, at.rules),
    decide=decided_again,
)


Kind(
    event=CharacterRenamed,
    name="character-renamed",
    operation="character_rename",
    upcasters=(),
    stream=Character,
    summary=lambda entry, _: f"Renamed from {entry.was} to {entry.name}",
    checks=(),
    when_retired=True,
    reach=Reach.NOBODY,
    amend=lambda entry, changes, _: replace(
        entry, name=limits.name(changes.get("name", entry.name))
    ),
    decide=lambda entry, at: replace(entry, was=at.character.name or entry.was),
)


Kind(
    event=CharacterRetired,
    name="character-retired",
    operation="character_retire",
    upcasters=[lambda payload: payload | {"keeps_courses": True}],
    stream=Character,
    summary=lambda entry, _: "Retired",
    checks=(),
    when_retired=True,
    reach=Reach.HELPED,
    amend=None,
    decide=None,
)
