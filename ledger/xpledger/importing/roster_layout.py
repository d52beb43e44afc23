"""A roster: each row is a character who is already in play."""

import re
from collections.abc import Iterator
from functools import partial

from xpledger import limits, names
from xpledger.domain.aggregate import new_id
from xpledger.domain.entry import Source
from xpledger.domain.features.balances import XpAwarded, XpSpent
from xpledger.domain.features.characters import CharacterCreated
from xpledger.domain.features.characters import create as create_character
from xpledger.errors import InputError
from xpledger.importing import known
from xpledger.importing.body import Body
from xpledger.importing.cells import is_blank, levelled
from xpledger.text import listed
from xpledger.writing.batch import Batch

# Backdated entries wait in memory until they are checked.
_PAGE = 500
_OPENING = "Opening balance"


class Roster:
    def __init__(self, batch: Batch, body: Body, file: str) -> None:
        self._batch, self._body, self._file = batch, body, file
        #: The streams of all who have borne each name, in entries that stand or not.
        self._bearers: dict[str, list[str]] = {}
        self._taken: set[str] = set()
        for row in batch.store.names():
            self._bearers.setdefault(row.key, []).append(row.stream)
            self._taken.update([row.key] if row.is_current else [])
        self._rows: dict[str, int] = {}
        #: The streams of the roster's characters, new and known.
        self.streams: list[str] = []

    def record(self, new: bool) -> int:
        """Gives the number of characters who were imported before."""
        batch, body, private = self._batch, self._body, self._batch.notes["private"]
        is_past, known_before, without_psa = batch.campaign.session > 0, 0, []
        for created, xp, note in self._read():
            source = Source(self._file, body.row, known.ROSTER, _value(created, xp))
            if not self._is_new(created.name, source, new):
                known_before += 1
                continue
            batch.backdate(0)
            character = batch.state(new_id())
            batch.record(created, character, note=note, private=private, source=source)
            if xp:
                opening = XpAwarded(amount=xp) if xp > 0 else XpSpent(amount=-xp)
                batch.record(opening, character, note=_OPENING, private=private, source=source)
            self.streams.append(character.id)
            without_psa += [created.name] * (not created.psa and bool(batch.rules.areas))
            if is_past and len(batch.draft.pending) >= _PAGE:
                batch.revise()
        if is_past and batch.draft.pending:
            batch.revise()
        if without_psa:
            advice = "Set one with: xpledger amend ENTRY --psa AREA"
            if body.filled and not body.header.has("psa"):
                undo = "" if batch.outcome.dry_run else "undo, and "
                advice = f"If an unused column holds it, {undo}import again with --map psa=COLUMN."
            batch.outcome.notices.append(
                f"No PSA for {listed(without_psa)}, so every skill is priced as outside it. "
                + advice
            )
        return known_before

    def _read(self) -> Iterator[tuple[CharacterCreated, int, str]]:
        body, header, figures = self._body, self._body.header, self._body.figures
        name = body.column(body.index("character"), partial(limits.name, what="The name"))
        player, race = (body.column(body.index(each), _optional) for each in ("player", "race"))
        psa = body.column(body.index("psa"), self._psa)
        listed = body.column(body.index("skills"), self._skills)
        xp, credits = body.summed(body.index("xp")), body.summed(body.index("credits"))
        levels = {s: body.column(i, figures.level) for s, i in header.named("skill").items()}
        single = {a: i for a, i in header.named("ability").items() if i not in header.pairs}
        scores = {a: body.column(i, figures.score) for a, i in single.items()}
        pairs = [(pair, body.column(i, figures.scores)) for i, pair in header.pairs.items()]
        # A character of game session 0 is made under the rules at its end.
        self._batch.backdate(0)
        rules = self._batch.rules
        for cells in body.rows():
            problems, skills = len(body.problems.found), dict(listed.of(cells) or {})
            for skill, column in levels.items():
                if level := column.of(cells):
                    try:
                        _add(skills, skill, level)
                    except InputError as error:
                        body.problem(column.index, error)
            opening, money, note = xp.of(cells) or 0, credits.of(cells) or 0, body.note(cells)
            if money < 0:
                body.problem(credits.index, InputError("bad-amount", "Credits cannot be below 0."))
            abilities = {ability: column.of(cells) for ability, column in scores.items()}
            for pair, both in pairs:
                abilities.update(zip(pair, both.of(cells) or [], strict=False))
            create = partial(
                create_character,
                rules,
                name.of(cells) or "",
                psa=psa.of(cells),
                skills=skills,
                race=race.of(cells),
                player=player.of(cells),
                credits=money,
                abilities={ability: score for ability, score in abilities.items() if score},
                opening=True,
            )
            if len(body.problems.found) == problems:
                try:
                    created = create()
                except InputError as error:
                    body.problem(name.index, error)
                else:
                    yield created, opening, note

    def _psa(self, text: str) -> str | None:
        return None if is_blank(text) else self._body.vocabulary.name(text, "PSA")

    def _skills(self, text: str) -> dict[str, int | None]:
        vocabulary = self._body.vocabulary
        skills: dict[str, int | None] = {}
        errors = []
        for part in filter(lambda part: not is_blank(part), re.split(r"[,;|\r\n]", text)):
            name, level = (part, None) if vocabulary.get(part, "skill") else levelled(part)
            try:
                if level != 0:
                    _add(skills, vocabulary.name(name, "skill"), level)
            except InputError as error:
                errors.append(error)
        if errors:
            raise InputError(errors[0].code, " ".join(map(str, errors[:10])))
        return skills

    def _is_new(self, name: str, source: Source, new: bool) -> bool:
        body, key = self._body, names.key(name)
        index = body.index("character")
        if (first := self._rows.setdefault(key, source.row)) != source.row:
            body.problem(index, InputError("name-taken", f"{name} is also in row {first}."))
            return False
        for stream in [] if new else self._bearers.get(key, []):
            for earlier in known.known_rows(self._batch.store, stream).get(known.ROSTER, []):
                if names.key(then := earlier.source.value) != names.key(source.value):
                    error = known.changed(name, *_differences(source.value, then), earlier)
                    hint = (
                        "A roster only adds characters: `xpledger amend` and `grant` change them."
                    )
                    body.problems.add(source.row, body.header.title(index), error, hint)
                self.streams.append(stream)
                return False
        if key in self._taken:
            message = f"There is already a character called {name}."
            body.problem(index, InputError("name-taken", message))
        return key not in self._taken


def _optional(text: str) -> str | None:
    return None if is_blank(text) else limits.name(text)


def _add(skills: dict[str, int | None], skill: str, level: int | None) -> None:
    if skills.get(skill) not in (None, level):
        raise InputError("bad-amount", f"{skill} is given as both {skills[skill]} and {level}.")
    skills[skill] = level


def _value(created: CharacterCreated, xp: int) -> str:
    facts = {"XP": xp, "Cr": created.credits, "PSA": created.psa}
    facts |= {"race": created.race, "player": created.player}
    figures = sorted({**created.skills, **created.abilities}.items())
    return "; ".join(f"{k} {v}" for k, v in [*facts.items(), *figures] if v not in (None, ""))


def _differences(now: str, then: str) -> tuple[str, str]:
    ours, theirs = now.split("; "), then.split("; ")
    return (
        ", ".join(fact for fact in ours if fact not in theirs) or "less",
        ", ".join(fact for fact in theirs if fact not in ours) or "nothing for that",
    )
