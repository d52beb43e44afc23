"""Comparing a roster's characters with those who are already in the campaign."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from xpledger import names
from xpledger.domain.aggregate import new_id
from xpledger.domain.character import Balance, Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.characters import CharacterCreated, create
from xpledger.domain.fold import fold
from xpledger.domain.place import session_end
from xpledger.errors import InputError
from xpledger.history.story import Story
from xpledger.importing.choices import Choices
from xpledger.importing.openings import Opening
from xpledger.importing.problems import Problems
from xpledger.importing.questions import leaving_out, mapping
from xpledger.importing.reimport.difference import UPDATE
from xpledger.importing.reimport.earlier import ROSTERS, Earlier, earlier_of
from xpledger.importing.rows import TOTAL, measures
from xpledger.rules.currencies import CREDITS, XP, tidy


@dataclass
class Enrolment:
    """What a roster's row is to be in the ledger."""

    opening: Opening
    stream: str
    #: Without any credits, which are among the opening's balances.
    created: CharacterCreated
    #: For a character who is already there: their creation, and the entries of their opening.
    earlier: list[Entry] = field(default_factory=list)

    @property
    def value(self) -> str:
        balances = {XP: Balance(), CREDITS: Balance()} | self.opening.balances
        return "; ".join(_facts(self.created, balances))


class RosterComparison:
    def __init__(self, story: Story, choices: Choices, problems: Problems) -> None:
        self._story, self._choices, self._problems = story, choices, problems
        # A character of game session 0 is made under the rules at its end.
        self._rules = story.rules_at(session_end(0))
        #: The streams of all who have borne each name, in entries that stand or not.
        self._bearers: dict[str, list[str]] = {}
        self._present: dict[str, str] = {}
        for row in story.records.names():
            self._bearers.setdefault(row.key, []).append(row.stream)
            self._present |= {row.key: row.stream} if row.is_current else {}
        self.streams: dict[str, str] = {}
        self.joining: list[Enrolment] = []
        self.changed: list[Enrolment] = []
        self.known = 0
        self.told: list[str] = []

    def compare(self, opening: Opening, has_logs: bool) -> None:
        member, key = opening.member, names.key(opening.member.who)
        try:
            created = create(
                self._rules,
                member.name,
                psa=member.psa,
                skills=member.skills,
                race=member.race,
                player=member.player,
                credits=0,
                abilities=member.abilities,
                opening=True,
            )
        except InputError as error:
            self._problems.add(member.cell, error)
            self._problems.incomplete.add(member.who)
            created = CharacterCreated(name=member.name, opening=True)
        bearers = [self._present[key]] if key in self._present else self._bearers.get(key, [])
        for stream in [] if self._choices.new and key not in self._present else bearers:
            if earlier := roster_entries(self._story, stream):
                self.streams[member.who] = stream
                self._compare_known(Enrolment(opening, stream, created), earlier)
                return
        self.streams[member.who] = stream = self._present.get(key) or new_id()
        if key in self._present:
            self._compare_typed(Enrolment(opening, stream, created), has_logs)
        else:
            self.joining.append(Enrolment(opening, stream, created))

    def _compare_typed(self, new: Enrolment, has_logs: bool) -> None:
        """A roster may give balances to one who has none. It changes nothing else of theirs."""
        member, present = new.opening.member, self._story.records.character(new.stream)
        missing = {
            key: balance
            for key, balance in new.opening.balances.items()
            if balance != Balance() and not _agrees(balance, present.balance(key))
        }
        has_other = any(present.balance(key) != Balance() for key in missing)
        if has_other or (member.is_described and not has_logs):
            error = InputError("name-taken", f"There is already a character called {member.who}.")
            self._problems.add(member.cell, error, leaving_out("such rows", member.reference))
        elif missing:
            new.opening.balances = missing
            new.earlier = [*self._story.of(new.stream, CharacterCreated)]
            self.changed.append(new)
        else:
            self.known += 1

    def _compare_known(self, new: Enrolment, earlier: list[Earlier]) -> None:
        opening, source = new.opening, earlier[0].source
        assert source
        member, entries = opening.member, [each.entry for each in earlier if each.stands]
        stands = fold(Character(id=new.stream), entries)
        present = self._story.records.character(new.stream)
        if source.file == self._problems.file and any(f.currency == XP for f in member.figures):
            opening.balances.setdefault(XP, Balance())  # A log may now account for all of it.
        creation = next(iter(self._story.of(new.stream, CharacterCreated)), None)
        now, then = _facts(new.created, opening.balances), source.value.split("; ")
        if not isinstance(creation, CharacterCreated) or self._is_same(new, now, then):
            self.known += 1
            return
        if opening.is_current:
            for key in list(opening.balances):
                if present.balance(key) != stands.balance(key):
                    # Entries since have moved it, so today's figure is no opening.
                    del opening.balances[key]
                    opening.unexplained += [
                        f for f in member.figures if f.currency == key and f.field != "xp"
                    ]
            now = _facts(new.created, opening.balances)
        balances = {XP: Balance(), CREDITS: Balance()} | stands.balances
        if self._is_same(new, now, then) or self._is_same(new, now, _facts(creation, balances)):
            self.known += 1
            return
        ours, theirs = _differences(now, then)
        message = f"{member.name} has {ours} here, but this row was imported with {theirs}"
        message += f" ({earlier[0]})."
        if not self._choices.update:
            # A bare list of names and XP may be this evening's awards, under the roster's name.
            is_list = [each.field for each in member.figures] == ["xp"] and not member.is_described
            ways = [
                mapping("If these are new awards", "awarded", f.reference) for f in member.figures
            ]
            error = InputError("changed-row", message)
            self._problems.add(member.cell, error, UPDATE, *ways * is_list)
            self._problems.incomplete.add(member.who)
            return
        self.told.append(self._problems.at(member.cell, message))
        opening.balances = balances | opening.balances
        new.earlier = [creation, *(entry for entry in entries if entry.origin != creation.origin)]
        new.created = _over(creation, new.created, bool(member.skills))
        self.changed.append(new)

    def _is_same(self, new: Enrolment, now: list[str], then: list[str]) -> bool:
        """A column that the roster lacks says nothing, but a list of skills is the whole list."""
        lost = {*map(names.key, then)} - {*map(names.key, now)}
        skills = (fact for fact in then if names.key(fact) in lost)
        dropped = new.opening.member.skills and any(self._is_skill(fact) for fact in skills)
        return not dropped and {*map(names.key, now)} <= {*map(names.key, then)}

    def _is_skill(self, fact: str) -> bool:
        name = fact.rpartition(" ")[0]
        is_other = fact.split()[0] in ("XP", "Cr", "PSA", "race", "player", "spent", "in")
        return not is_other and self._rules.trait(name) is not None


def roster_entries(story: Story, stream: str) -> list[Earlier]:
    return [each for each in earlier_of(story, stream) if each.then.kind in ROSTERS]


def _agrees(written: Balance, present: Balance) -> bool:
    return written.earned in measures(TOTAL, present) and written.spent in (0, present.spent)


def _over(old: CharacterCreated, new: CharacterCreated, has_skills: bool) -> CharacterCreated:
    """What the roster says, and what stood where it says nothing."""
    given = {name: score for name, score in new.abilities.items() if name not in new.implied}
    implied = [name for name in old.implied if name in old.abilities and name not in given]
    implied += [
        name
        for name in (new if has_skills else old).implied
        if name not in {**old.abilities, **new.abilities}
    ]
    return replace(
        old,
        psa=new.psa or old.psa,
        race=new.race or old.race,
        player=new.player or old.player,
        skills=new.skills if has_skills else old.skills,
        abilities=old.abilities | given,
        implied=tuple(implied),
    )


def _differences(now: list[str], then: list[str]) -> tuple[str, str]:
    ours = [fact for fact in now if fact not in then]
    subjects = {fact.split()[0] for fact in ours}
    theirs = [f for f in then if f not in now and (not ours or f.split()[0] in subjects)]
    return ", ".join(ours) or "less", ", ".join(theirs) or "nothing for that"


def _facts(created: CharacterCreated, balances: dict[str, Balance]) -> list[str]:
    """These are stored, so their spelling is the same in every game."""
    facts: dict[str, object] = {}
    for key, balance in balances.items():
        name = {XP: "XP", CREDITS: "Cr"}.get(key, f"in {key}")
        if balance.earned and balance.spent:
            facts |= {name: tidy(balance.earned), f"spent {name}": tidy(balance.spent)}
        else:
            facts[name] = tidy(balance.available)
    facts |= {"PSA": created.psa, "race": created.race, "player": created.player}
    figures = sorted({**created.skills, **created.abilities}.items())
    return [f"{k} {v}" for k, v in [*facts.items(), *figures] if v not in (None, "")]
