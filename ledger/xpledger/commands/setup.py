"""Setting up: the campaign, its characters and its rules."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Self, Unpack

from xpledger import limits
from xpledger.commands.base import CommandBase, Surroundings
from xpledger.commands.operation import DryRun, operation, write
from xpledger.domain.aggregate import new_id
from xpledger.domain.decisions import characters
from xpledger.domain.events.campaign import CampaignCreated, RulesAdopted
from xpledger.domain.events.character import CharacterRenamed, CharacterRetired
from xpledger.domain.seal import Seal
from xpledger.errors import InputError, quoted
from xpledger.names import nearest
from xpledger.rules.model import Ruleset
from xpledger.store.backends.base import Location
from xpledger.store.store import Store
from xpledger.text import listed
from xpledger.writing.batch import Batch
from xpledger.writing.options import WriteOptions
from xpledger.writing.outcome import Outcome

RulesSource = str | os.PathLike[str] | Ruleset
DEFAULT_RULES = "alpha-dawn"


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
        name: str,
        *,
        rules: RulesSource = DEFAULT_RULES,
        settings: Mapping[str, object] | None = None,
        surroundings: Surroundings | None = None,
        **options: Unpack[WriteOptions],
    ) -> Outcome:
        """Like `init`, but it takes a write's options and gives its outcome."""
        if options.get("key") is not None or options.get("expect") is not None:
            raise InputError("usage", "A new campaign takes no key and expects no receipt.")
        created = CampaignCreated(
            name=limits.name(name), settings=_told(settings), rules=cls.rules_check(rules, settings)
        )
        with suppress(DryRun), Store.create(campaign, new_id()) as store:
            commands = cls(store, **(surroundings or {}))
            with commands._batch(options, head=Seal.before_all(store.campaign_id)) as batch:
                batch.record(created, batch.campaign)
                batch.stacks = (0, 0)
            if batch.outcome.dry_run:
                raise DryRun
        return batch.outcome

    @staticmethod
    @operation
    def rules_check(rules: RulesSource, settings: Mapping[str, object] | None = None) -> Ruleset:
        """Resolve a shipped name or a TOML file, or raise the key and the reason of its fault."""
        from xpledger.rules.loading import load_rules

        return load_rules(rules, settings)

    @write
    def rules_adopt(
        self,
        rules: RulesSource | None = None,
        settings: Mapping[str, object] | None = None,
        **options: Unpack[WriteOptions],
    ) -> Outcome:
        """New rules from here on. With only `settings`, the present rules are changed."""
        if rules is None and not settings:
            raise InputError("usage", "Name a ruleset or a file, or give --set KEY=VALUE.")
        with self._batch(options) as batch:
            old, told = batch.campaign.rules, _told(settings)
            new = self.rules_check(old if rules is None else rules, settings)
            batch.record(RulesAdopted(rules=new, settings=told), batch.campaign)
            if new == old:
                batch.outcome.notices.append("These are the rules that were already in force.")
            batch.outcome.notices += _left_behind(batch, old, new)
            if batch.campaign.clock and new.calendar.day != old.calendar.day:
                reading = new.calendar.reading(batch.campaign.clock)
                batch.outcome.notices.append(f"With the new length of day, it is now {reading}.")
        return batch.outcome

    @write
    def character_add(
        self,
        name: str,
        *,
        psa: str | None = None,
        skills: Iterable[str] | Mapping[str, int | None] = (),
        race: str | None = None,
        player: str | None = None,
        credits: int = 0,
        abilities: Mapping[str, int] | None = None,
        opening: bool = False,
        **options: Unpack[WriteOptions],
    ) -> Outcome:
        """With `opening`, the character is already in play: any skills, from game session 0."""
        with self._batch(options) as batch:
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
            )
            if opening and batch.rules.areas and not psa:
                batch.outcome.notices.append(
                    f"{created.name} has no PSA, so every skill is priced as outside it. "
                    f"Set one with: xpledger amend {batch.draft.next} --psa AREA"
                )
            batch.outcome.notices += _misspelt_race(batch.rules, created.race)
            batch.backdate(0 if opening else None)
            batch.record(created, batch.state(new_id()))
        return batch.outcome

    @write
    def character_rename(self, name: str, new: str, **options: Unpack[WriteOptions]) -> Outcome:
        with self._batch(options) as batch:
            character, new = batch.character(name), limits.name(new)
            if new == character.name:
                raise InputError("nothing-to-do", f"That is already the name of {new}.")
            batch.record(CharacterRenamed(name=new, was=character.name), character)
        return batch.outcome

    @write
    def character_retire(self, name: str, **options: Unpack[WriteOptions]) -> Outcome:
        with self._batch(options) as batch:
            character = batch.character(name)
            if character.retired:
                raise InputError(
                    "nothing-to-do",
                    f"{character.name} has already retired.",
                    f"To reverse that, void the entry in: xpledger log {quoted(character.name)} "
                    "--kind character-retired",
                )
            batch.record(CharacterRetired(), character)
        return batch.outcome


def _misspelt_race(rules: Ruleset, race: str | None) -> Iterator[str]:
    """Race is free text, so a slip would quietly cost the character their racial ability."""
    racial = [ability for ability in rules.abilities.values() if ability.race]
    if not race or any(ability.suits(race) for ability in racial):
        return
    if near := nearest(race, [ability.race for ability in racial]):
        yield f'The race "{race}" brings no ability in these rules, though {near[0]} does.'


def _left_behind(batch: Batch, old: Ruleset, new: Ruleset) -> Iterator[str]:
    """What the party has that the new rules no longer know."""
    skills = old.skills.keys() - new.skills.keys()
    party = batch.party() if skills or old.areas.keys() != new.areas.keys() else []
    if new.areas and (strays := [each.name for each in party if each.psa not in new.areas]):
        yield f"The new rules lack the PSA of {listed(strays)}, who will pay the outside prices."
    if lost := sorted(skills & {skill for each in party for skill in each.skills}):
        yield f"The new rules have no {listed(lost, 'or')}. Levels gained stay on the sheet."


def _told(settings: Mapping[str, object] | None) -> tuple[str, ...]:
    return tuple(
        limits.note(f"{key}={value}", "A setting") for key, value in (settings or {}).items()
    )
