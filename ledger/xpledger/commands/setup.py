"""Setting up: the campaign, its characters and its rules."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Annotated, Self, Unpack

from msgspec import Struct

from xpledger import limits
from xpledger.commands.asking import request_for
from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import Levels, NewName, Scores, Who, has_ranks
from xpledger.commands.open_campaign import Surroundings
from xpledger.commands.operation import DryRun, operation, read, write
from xpledger.domain.aggregate import new_id
from xpledger.domain.amendment import Changes, given
from xpledger.domain.features import characters
from xpledger.domain.features.characters import CharacterRenamed, CharacterRetired
from xpledger.domain.features.favour import change_favour
from xpledger.domain.features.rulesets import CampaignCreated, adopt, update
from xpledger.domain.outdated import odd_ratings
from xpledger.domain.seal import Seal
from xpledger.errors import InputError
from xpledger.names import nearest
from xpledger.parameters import FOLDED, PLAYER, amended_as, naming, needing
from xpledger.rules.currencies import Amount
from xpledger.rules.editions import correction_of
from xpledger.rules.model import Ruleset, RulesSource
from xpledger.store.backends.base import Location
from xpledger.store.store import Store
from xpledger.suggestions import Blank, suggest
from xpledger.text import listed
from xpledger.writing.batch import Batch
from xpledger.writing.old_awards import date_old_awards
from xpledger.writing.options import BackdateOptions, WriteOptions
from xpledger.writing.outcome import LISTED, Outcome
from xpledger.writing.recipients import as_list

DEFAULT_RULES = "alpha-dawn"

Rules = Annotated[
    RulesSource | None, "Ruleset", "A shipped one, or your own in TOML.", naming("rules")
]
Settings = Annotated[
    Mapping[str, object] | None,
    "Settings",
    "Rules to change, such as awards.session_cap=10.",
    naming("rules"),
]
WithFavour = needing(lambda rules: rules.areas or rules.words.psa)
Psa = Annotated[str | None, "{Psa}", naming("area"), PLAYER, WithFavour]
Favourites = Annotated[
    Iterable[str], "An area, or a single {skill}.", naming("favourite"), WithFavour
]


class ShippedRules(Struct, frozen=True):
    name: str
    description: str


class Setup(CommandBase):
    @classmethod
    @operation
    def init(
        cls,
        campaign: Location,
        name: str,
        *,
        rules: RulesSource = DEFAULT_RULES,
        settings: Mapping[str, object] | None = None,
        **surroundings: Unpack[Surroundings],
    ) -> Self:
        """Make a campaign, never over an existing file, and open it."""
        cls.create(campaign, name, rules=rules, settings=settings, surroundings=surroundings)
        return cls.open(campaign, **surroundings)

    @classmethod
    @operation
    def create(
        cls,
        campaign: Location,
        name: Annotated[NewName, "Campaign's name"],
        *,
        rules: Rules = None,
        settings: Settings = None,
        surroundings: Surroundings | None = None,
        **options: Unpack[WriteOptions],
    ) -> Outcome:
        """Like `init`, but it takes a write's options and gives its outcome."""
        if options.get("key") is not None or options.get("expect") is not None:
            raise InputError("usage", "A new campaign takes no key and expects no receipt.")
        adopted = adopt(Ruleset(), Changes(rules=rules or DEFAULT_RULES, settings=settings or {}))
        created = CampaignCreated(
            name=limits.name(name), rules=adopted.rules, settings=adopted.settings
        )
        with suppress(DryRun), Store.create(campaign, new_id()) as store:
            commands = cls(store, **(surroundings or {}))
            with commands._batch(options, head=Seal.before_all(store.campaign_id)) as batch:
                batch.record(created, batch.campaign)
                batch.stacks = (0, 0)
                if rules is None:
                    batch.outcome.notify(
                        "These are the rules of Star Frontiers. Other games have theirs.",
                        suggest("To see them", "rules_list"),
                    )
            if batch.outcome.dry_run:
                raise DryRun
        return batch.outcome

    @staticmethod
    @read()
    def rules_check(
        rules: Annotated[RulesSource, "Ruleset", naming("rules")], settings: Settings = None
    ) -> Ruleset:
        """Resolve a shipped name or a TOML file, or raise the key and the reason of its fault."""
        from xpledger.rules.loading import load_rules

        return load_rules(rules, settings)

    @staticmethod
    @read(players="own", gives="rulesets")
    def rules_list() -> list[ShippedRules]:
        """List the rulesets that come with xpledger."""
        from xpledger.rules.loading import described

        return [ShippedRules(*each) for each in described().items()]

    @write(
        "Change the rules",
        "Change the rules",
        "They hold from here on. What was bought before keeps its price.",
        corrects=True,
    )
    def rules_adopt(
        self, rules: Rules = None, settings: Settings = None, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        """Play by new rules from here on. The past is not repriced.

        With only settings, the present rules are changed.
        """
        if rules is None and not settings:
            raise InputError("usage", "Name a ruleset or a file, or give a setting.")
        with self._backdated_batch(options) as batch:
            old = batch.rules
            adopted = adopt(old, given(rules=rules, settings=settings))
            new, outcome = adopted.rules, batch.outcome
            outcome.notices += _left_behind(batch, old, new)
            if new == old:
                outcome.notify("These are the rules that were already in force.")
            if batch.clock and new.calendar.day != old.calendar.day:
                outcome.notify("Days that have begun keep their length.")
            if correction_of(old) and not correction_of(new):
                _notify_of_odd_ratings(batch, new)
            batch.record(adopted, batch.campaign)
            if new.awards.count_days and not old.awards.count_days:
                date_old_awards(batch)
        return batch.outcome

    @write(
        "Take the corrected rules",
        "Record the choice",
        "Your own settings stay, and what was bought before keeps its price.",
        corrects=True,
        needs=correction_of,
    )
    def rules_update(
        self,
        *,
        keep: Annotated[bool, "Stay with the old rules instead", amended_as()] = False,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Take the corrected edition of the campaign's shipped rules, with its house settings."""
        with self._backdated_batch(options) as batch:
            if keep and batch.is_backdated:
                raise InputError("usage", "Keeping the old rules cannot be backdated.").at("keep")
            answer = update(batch.rules, keep)
            if not keep:
                _notify_of_odd_ratings(batch, answer.rules)
            batch.record(answer, batch.campaign)
        return batch.outcome

    @write("Add a character", "Add")
    def character_add(
        self,
        name: NewName,
        *,
        psa: Psa = None,
        skills: Annotated[
            Levels,
            "Starting {skill}s",
            "Each with its level, if that is not the usual one.",
            needing(lambda rules: rules.skills or rules.levels.any_trait),
            amended_as("skill"),
        ] = (),
        skill_ranks: Annotated[
            Mapping[str, int] | None,
            "Ranks",
            "For those that have more than one.",
            naming("trait"),
            PLAYER,
            needing(has_ranks),
        ] = None,
        level: Annotated[
            int | None,
            "Starting level",
            "They begin with its {xp}.",
            PLAYER,
            needing(lambda rules: rules.thresholds),
        ] = None,
        favour: Annotated[Favourites, "Also favoured", PLAYER, FOLDED] = (),
        race: Annotated[
            str | None, "{Race}", "In some games it brings an ability.", naming("race"), PLAYER
        ] = None,
        player: Annotated[str | None, "Player", "Who plays the character.", PLAYER] = None,
        xp: Annotated[
            Amount | None,
            "Starting {xp}",
            "What is left over from making the character.",
            PLAYER,
            FOLDED,
        ] = None,
        credits: Annotated[
            Amount, "Starting {money}", PLAYER, needing(lambda rules: rules.has_money)
        ] = 0,
        abilities: Annotated[Scores, "Ability scores"] = None,
        opening: Annotated[
            bool, "Was there from the start, free of the rules for beginners", FOLDED
        ] = False,
        experienced: Annotated[
            bool, "Has played before: joins now, free of the rules for beginners", PLAYER
        ] = False,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Add a character. The rules for making one apply, unless they have a past."""
        with self._backdated_batch(options) as batch:
            created = characters.create(
                batch.rules,
                name,
                psa=psa,
                skills=skills,
                race=race,
                player=player,
                credits=credits,
                abilities=abilities or {},
                opening=opening,
                experienced=experienced,
                favour=as_list(favour),
                ranks=skill_ranks or None,
                level=level,
                xp=xp,
            )
            rules = batch.rules
            if (rules.creation.free or not created.is_new) and rules.areas and not (psa or favour):
                batch.outcome.notify(
                    f"{created.name} has no {rules.psa_word}, and so pays the outside prices.",
                    suggest("To set one", "amend", entry=batch.draft.next, psa=Blank.NAME),
                )
            batch.outcome.notices += _misspelt_race(batch.rules, created.race)
            if opening and not batch.is_backdated:
                batch.backdate(0)
            batch.record(created, batch.state(new_id()))
        return batch.outcome

    request_character = request_for(character_add, "Hand in a character", name="request_character")

    @write("Rename a character", "Rename")
    def character_rename(
        self,
        name: Who,
        new: Annotated[NewName, "New name", amended_as("name")],
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Rename a character. The former name still finds them."""
        with self._backdated_batch(options) as batch:
            character, new = batch.character(name), limits.name(new)
            if new == character.name:
                raise InputError("nothing-to-do", f"That is already the name of {new}.")
            batch.record(CharacterRenamed(name=new, was=character.name), character)
        return batch.outcome

    @write("Change what is favoured", "Change", needs=WithFavour.needs)
    def character_favour(
        self,
        name: Who,
        *,
        add: Annotated[Favourites, "Now favoured"] = (),
        drop: Annotated[Favourites, "No longer favoured"] = (),
        psa: Psa = None,
        paid: Annotated[
            Amount | None, "Fee", "The {xp} that the change costs.", naming("area fee")
        ] = None,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Change what is favoured from here on, as for a new career."""
        with self._backdated_batch(options) as batch:
            character = batch.character(name)
            terms = given(add=as_list(add), drop=as_list(drop), psa=psa, paid=paid)
            if psa and character.psa and paid is None and (fees := batch.rules.area_fees):
                cases = "; ".join(f"{fee:,} if {case}" for case, fee in fees.items())
                batch.outcome.notify(
                    f"No fee was charged. The rules have {cases}.",
                    suggest("To charge one", "amend", entry=batch.draft.next, paid=Blank.NUMBER),
                )
            batch.record(change_favour(batch.situation(character), terms), character)
        return batch.outcome

    @write("Retire a character", "Retire", "Their history stays, and it can be undone.")
    def character_retire(self, name: Who, **options: Unpack[BackdateOptions]) -> Outcome:
        """Take a character out of play. Their history stays, and their courses end."""
        with self._backdated_batch(options) as batch:
            character = batch.character(name)
            if character.retired:
                retirements = [
                    entry.shown_number for entry in batch.story.of(character.id, CharacterRetired)
                ]
                back = suggest("To reverse that", "void", entries=retirements)
                raise InputError("nothing-to-do", f"{character.name} has already retired.", back)
            batch.record(CharacterRetired(), character)
        return batch.outcome


def _misspelt_race(rules: Ruleset, race: str | None) -> Iterator[str]:
    """Race is free text, so a slip would quietly cost the character their racial ability."""
    racial = [ability for ability in rules.abilities.values() if ability.race]
    if not race or any(ability.suits(race) for ability in racial):
        return
    if near := nearest(race, [ability.race for ability in racial]):
        yield f'The race "{race}" brings no ability in these rules, though {near[0]} does.'


def _notify_of_odd_ratings(batch: Batch, rules: Ruleset) -> None:
    odd = [error for character in batch.party() for error in odd_ratings(character, rules)]
    for error in odd[:LISTED]:
        batch.outcome.notify(error.message, *error.suggestions)
    if odd[LISTED:]:
        batch.outcome.notify(f"{len(odd) - LISTED:,} more ratings look wrong.")
    if odd:
        batch.outcome.notify("Those traits have no price until you confirm or correct them.")


def _left_behind(batch: Batch, old: Ruleset, new: Ruleset) -> Iterator[str]:
    """What the party has that the new rules no longer know."""
    skills = old.skills.keys() - new.skills.keys()
    party = batch.party() if skills or old.areas.keys() != new.areas.keys() else []
    strays = [each.name for each in party if each.psa not in new.areas]
    if new.areas and strays and not new.creation.own_areas:
        lost_by = f"{new.psa_word} of {listed(strays)}"
        yield f"The new rules lack the {lost_by}, who will pay the outside prices."
    if lost := sorted(skills & {s for each in party for s in each.skills if not new.trait(s)}):
        yield f"The new rules have no {listed(lost, 'or')}. Levels gained stay on the sheet."
