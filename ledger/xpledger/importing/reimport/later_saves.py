"""A save of a character who is already in the campaign: what it changes besides their log."""

from collections.abc import Iterable, Iterator

from xpledger import names
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry, Source
from xpledger.domain.features.characters import CharacterCreated
from xpledger.domain.features.lowering import SkillLowered
from xpledger.domain.features.skills import SkillGranted, grant, purchases
from xpledger.domain.fold import Corrections
from xpledger.domain.learning import other_prices_for, price_due
from xpledger.domain.ratings import doubt_about, level_of
from xpledger.errors import InputError
from xpledger.history.story import Story
from xpledger.importing.problems import Problems
from xpledger.importing.questions import setting
from xpledger.importing.reimport.difference import Difference
from xpledger.importing.reimport.earlier import RATING, earlier_of
from xpledger.importing.rows import AWARD, CARRIED, NOWHERE, SPENDING, Row, SavedSheet
from xpledger.importing.spool import Spool
from xpledger.rules.currencies import XP, Amount
from xpledger.rules.model import Ruleset
from xpledger.text import listed
from xpledger.writing.batch import Batch

_TAKE_THEM = setting("If the save is right, to take its ratings", update=True)


class CarriedOver:
    """What an unfinished save carried into play. The first award of a later log replaces it."""

    def __init__(self, story: Story, stream: str, rows: Iterable[Row]) -> None:
        awards = sorted((row for row in rows if row.kind == AWARD), key=lambda row: row.row)
        is_later = not any(row.note == CARRIED for row in awards)
        self._pairs = [
            (each, next((row for row in awards if row.currency == each.then.currency), None))
            for each in (earlier_of(story, stream) if is_later else ())
            if each.source and each.stands and each.then.note == CARRIED
        ]

    def set_rows_aside(self, difference: Difference) -> None:
        for _, row in self._pairs:
            if row:
                difference.passed[row.number] = True

    def replace(self, difference: Difference) -> None:
        """Once the rest is settled, because this needs no word from the referee."""
        difference.changed += [(each, row) for each, row in self._pairs if row]
        difference.gone += [each for each, row in self._pairs if not row]


class LaterRatings:
    """They follow the save's last row, so that past sheets stay as they were."""

    def __init__(self, batch: Batch, stream: str, saved: SavedSheet, problems: Problems) -> None:
        self._batch, self._saved, self._problems = batch, saved, problems
        self._character, self._rules = batch.present(stream), batch.campaign.rules
        self._last_said = _imported_ratings(batch.story, stream)

    def record(self, spool: Spool, difference: Difference, *, is_vouched_for: bool) -> None:
        character, trial = self._character, self._character.copy()
        cost: Amount = 0
        entries, changes, falls = list[Entry](), list[str](), list[str]()
        for trait, level in self._news():
            held = level_of(trial, self._rules, trait)
            if not (entry := self._entry(trial, trait, level)):
                continue
            price = _least_price(trial, self._rules, entry)
            told = f"{self._rules.called(trait)} from {held} to {level}"
            if price or level < held:
                (changes if price else falls).append(told)
            cost += price or 0
            entry.apply(trial)
            entries.append(entry)
        # A row that is a typed purchase has bought its rating already.
        new = (row for row in spool.of(self._saved.who) if not difference.passed[row.number])
        spent = sum(row.amount for row in new if (row.kind, row.currency) == (SPENDING, XP))
        doubts = [f"lowers {listed(falls)}"] if falls else []
        # The first ratings that a runner gets hold all their earlier purchases.
        if self._last_said and cost > spent:
            written = self._rules.currency(XP).written
            bought = f"takes {listed(changes)}, which costs {written(cost)}"
            doubts.append(f"{bought}, but its new spending is {written(spent)}")
        if doubts and not is_vouched_for:
            message = f"{character.name}'s save {'. It also '.join(doubts)}."
            self._problems.ask(NOWHERE, "changed-rating", message, _TAKE_THEM)
        source = Source(self._problems.file, 0, RATING, "", series=difference.series)
        for each in entries:
            self._batch.record(each, character, **self._batch.notes, source=source)

    def _news(self) -> Iterator[tuple[str, int]]:
        """What differs from the last save. The referee's own changes since then are left alone.

        Groups come before their members, and qualities before the prices that they change.
        """
        levels, rules, last = self._saved.levels, self._rules, self._last_said
        said = set(map(names.key, (*levels, *self._saved.left_off)))
        gone = {
            trait: 0 for trait in self._character.skills if names.key(trait) in last.keys() - said
        }
        for trait, level in sorted(
            (levels | gone).items(),
            key=lambda each: (
                not (rules.for_trait(each[0]).members or rules.for_trait(each[0]).once)
            ),
        ):
            if last.get(names.key(trait)) != level:
                yield trait, level

    def _entry(
        self, character: Character, trait: str, level: int
    ) -> SkillGranted | SkillLowered | None:
        held = level_of(character, self._rules, trait)
        if level > held or (level == held and doubt_about(character, self._rules, trait)):
            return grant(character, self._rules, trait, level)
        # The log already has what it cost to buy off a flaw.
        lowered = SkillLowered(skill=trait, level=level, paid_elsewhere=True)
        return lowered if level < character.level(trait) else None


def _imported_ratings(story: Story, stream: str) -> dict[str, int]:
    """By key, as the files gave them, whatever has been corrected since."""
    events, said = story.events(stream), dict[str, int]()
    undone = Corrections(events).undone
    for event in events:
        if event.source and not event.amends and event.batch not in undone:
            if isinstance(event, CharacterCreated):
                said |= {names.key(trait): level for trait, level in event.skills.items()}
            elif isinstance(event, SkillGranted | SkillLowered):
                said[names.key(event.skill)] = event.level
    return said


def _least_price(
    character: Character, rules: Ruleset, entry: SkillGranted | SkillLowered
) -> Amount | None:
    if isinstance(entry, SkillLowered):
        price = price_due(SkillLowered(skill=entry.skill, level=entry.level), character, rules)
        return price.xp if price else None
    try:
        levels = purchases(character, rules, entry.skill, entry.level)
    except InputError:
        return None
    others = other_prices_for(levels[0], character, rules).values() if not levels[1:] else ()
    return min([sum(each.xp for each in levels), *(each.xp for each in others)])
