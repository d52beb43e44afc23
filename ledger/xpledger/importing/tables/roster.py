"""A roster: each row is a character who is already in play."""

import re
from collections.abc import Iterator
from functools import partial

from xpledger import limits, names
from xpledger.errors import InputError
from xpledger.importing.choices import leaving_out
from xpledger.importing.rows import TOTAL, Figure, Member
from xpledger.importing.tables.body import Body, label_of
from xpledger.importing.tables.cells import BETWEEN_SKILLS, is_blank, is_figure, levelled, shown
from xpledger.importing.tables.fields import AMOUNTS, OTHER, Meaning
from xpledger.rules.currencies import Amount


class Roster:
    def __init__(self, body: Body) -> None:
        self._body, header, figures = body, body.header, body.figures
        self._name = body.column(body.index("character"), partial(limits.name, what="The name"))
        self._player = body.column(body.index("player"), _optional)
        self._race = body.column(body.index("race"), _optional)
        self._psa = body.column(body.index("psa"), self._area)
        self._lists = [body.column(index, self._skills) for index in header.columns("skills")]
        self._amounts = [body.amounts(index) for index in header.columns(*AMOUNTS)]
        self._ratings = [body.column(index, figures.level) for index in header.columns("rating")]
        self._scores = [
            body.column(
                index, figures.scores if "/" in header.meanings[index].name else self._score
            )
            for index in header.columns("score")
        ]
        self._sums: dict[int, Amount] = {column.index: 0 for column in self._amounts}

    def members(self) -> Iterator[Member]:
        body, problems = self._body, self._body.problems
        rows: dict[str, int] = {}
        totals: list[tuple[int, list[str]]] = []
        for cells in body.titles():
            if self._is_total(cells):
                totals.append((body.line, cells))
            elif any(is_figure(cells[i]) for i in self._sums) and not body.glossary.of(
                label_of(cells)
            ):
                index = next(index for index in self._sums if is_figure(cells[index]))
                message = f"Nothing says what {shown(cells[index])} is, above the header."
                body.problem(index, InputError("unaccounted", message), leaving_out(body.reference))
        for cells in body.rows():
            found = len(problems.found)
            if all(
                is_blank(cells[i])
                for i, each in body.header.meanings.items()
                if each.field != OTHER
            ):
                continue
            if self._is_total(cells):
                totals.append((body.line, cells))
                continue
            member = self._member(cells)
            first = rows.setdefault(names.key(member.name), body.line)
            if member.name and first != body.line:
                error = InputError("name-taken", f"{member.name} is also in row {first}.")
                body.problem(self._name.index, error)
            if len(problems.found) == found:
                yield member
            elif member.name:
                problems.incomplete.add(body.vocabulary.add(member.name))
        for body.line, cells in totals:
            self._check_total(cells)

    def _is_total(self, cells: list[str]) -> bool:
        body, name = self._body, cells[self._name.index]
        if body.said:
            return body.said == TOTAL
        if is_blank(name):
            texts = [cell for cell in cells if not is_blank(cell) and not is_figure(cell)]
            name = texts[0] if texts else TOTAL
        name = re.sub(r"(?i)\b(party|group)\b", "", name)
        return (body.glossary.of(name) or Meaning("")).field == TOTAL

    def _check_total(self, cells: list[str]) -> None:
        body = self._body
        body.skip(label_of(cells), body.glossary.choice(Meaning(TOTAL)).meaning)
        for column in self._amounts:
            written, expected = column.peek(cells), self._sums[column.index]
            if column.is_sound and written not in (None, expected):
                message = f"The total is {written}, but the column adds up to {expected}."
                body.problems.mismatch(
                    body.cell(column.index), message, leaving_out(body.reference)
                )

    def _member(self, cells: list[str]) -> Member:
        body, meanings = self._body, self._body.header.meanings
        member = Member(
            self._name.of(cells) or "",
            body.cell(self._name.index),
            body.reference,
            self._psa.of(cells),
            self._race.of(cells),
            self._player.of(cells),
            note=body.note(cells),
        )
        given = [(each.index, each.of(cells) or {}) for each in self._lists]
        for rating in self._ratings:
            if level := rating.of(cells):
                given.append((rating.index, {meanings[rating.index].name: level}))
        for index, skills in given:
            try:
                for skill, level in skills.items():
                    _add(member.skills, skill, level)
            except InputError as error:
                body.problem(index, error)
        for pair in self._scores:
            scores = zip(meanings[pair.index].name.split("/"), pair.of(cells) or [], strict=False)
            member.abilities |= {ability: score for ability, score in scores if score}
        for column in self._amounts:
            if (amount := column.of(cells)) is not None:
                index, (field, currency, _) = column.index, meanings[column.index]
                field = "opening" if field == "xp" and index in body.header.said else field
                self._sums[index] += amount
                reference = body.columns.reference(index)
                member.figures.append(Figure(field, currency, amount, body.cell(index), reference))
        return member

    def _score(self, text: str) -> list[int | None]:
        return [self._body.figures.level(text)]

    def _area(self, text: str) -> str | None:
        return None if is_blank(text) else self._body.vocabulary.area(text)

    def _skills(self, text: str) -> dict[str, int | None]:
        vocabulary = self._body.vocabulary
        skills: dict[str, int | None] = {}
        errors = []
        for part in filter(lambda part: not is_blank(part), BETWEEN_SKILLS.split(text)):
            name, level = (part, None) if vocabulary.listed_skill(part) else levelled(part)
            try:
                if level != 0:
                    _add(skills, vocabulary.skill(name), level)
            except InputError as error:
                errors.append(error)
        if errors:
            raise InputError(errors[0].code, " ".join(map(str, errors[:10])))
        return skills


def _optional(text: str) -> str | None:
    return None if is_blank(text) else limits.name(text)


def _add(skills: dict[str, int | None], skill: str, level: int | None) -> None:
    if skills.get(skill) not in (None, level):
        raise InputError("bad-amount", f"{skill} is given as both {skills[skill]} and {level}.")
    skills[skill] = level
