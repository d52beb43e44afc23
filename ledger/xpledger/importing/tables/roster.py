"""A roster: each row is a character who is already in play."""

from functools import partial

from xpledger import limits, names
from xpledger.errors import InputError
from xpledger.importing.questions import Ambiguous, leaving_out
from xpledger.importing.rows import TOTAL, Figure, Member
from xpledger.importing.tables.body import Body, label_of
from xpledger.importing.tables.cells import BETWEEN_SKILLS, is_blank, levelled
from xpledger.importing.tables.meanings import AMOUNTS, Meaning
from xpledger.rules.currencies import Amount


class Roster:
    def __init__(self, body: Body) -> None:
        self._body, reading, figures = body, body.reading, body.figures
        self._name = body.column(reading.index("character"), partial(limits.name, what="The name"))
        self._player = body.column(reading.index("player"), _optional)
        self._race = body.column(reading.index("race"), _optional)
        self._psa = body.column(reading.index("psa"), self._area)
        self._lists = [body.column(index, self._skills) for index in reading.columns("skills")]
        self._amounts = [body.amounts(index) for index in reading.columns(*AMOUNTS)]
        self._ratings = [body.column(index, figures.level) for index in reading.columns("rating")]
        self._scores = [
            body.column(i, figures.scores if "/" in reading.meanings[i].name else self._score)
            for i in reading.columns("score")
        ]
        #: By the column's index.
        self.sums: dict[int, Amount] = {column.index: 0 for column in self._amounts}
        #: The row of each name.
        self.lines: dict[str, int] = {}

    def figures(self, cells: list[str]) -> dict[int, Amount]:
        return {each.index: figure for each in self._amounts if (figure := each.peek(cells))}

    def member(self, cells: list[str]) -> Member | None:
        body, before = self._body, self._body.problems.count
        member = self._member(cells)
        first = self.lines.setdefault(names.key(member.name), body.line)
        if member.name and first != body.line:
            body.refuse(self._name.index, "name-taken", f"{member.name} is also in row {first}.")
        if body.problems.count == before:
            return member
        if member.name:
            body.problems.incomplete.add(body.vocabulary.add(member.name))
        return None

    def check_total(self, cells: list[str]) -> None:
        """Once the members have been read."""
        body = self._body
        body.skip(label_of(cells), body.glossary.choice(Meaning(TOTAL)).meaning)
        for column in self._amounts:
            written, expected = column.peek(cells), self.sums[column.index]
            if column.is_sound and written not in (None, expected):
                message = f"The total is {written}, but the column adds up to {expected}."
                leave = leaving_out("the totals that are off", body.reference())
                body.problems.mismatch(body.cell(column.index), message, leave)

    def _member(self, cells: list[str]) -> Member:
        body, meanings = self._body, self._body.reading.meanings
        member = Member(
            self._name.of(cells) or "",
            body.cell(self._name.index),
            body.reference(),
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
                body.problems.add(body.cell(index), error)
        for pair in self._scores:
            scores = zip(meanings[pair.index].name.split("/"), pair.of(cells) or [], strict=False)
            member.abilities |= {ability: score for ability, score in scores if score}
        for column in self._amounts:
            if (amount := column.of(cells)) is not None:
                index, (field, currency, _) = column.index, meanings[column.index]
                field = "opening" if field == "xp" and index in body.reading.said else field
                self.sums[index] += amount
                reference = body.reading.column_reference(index)
                member.figures.append(Figure(field, currency, amount, body.cell(index), reference))
        return member

    def _score(self, text: str) -> list[int | None]:
        return [self._body.figures.level(text)]

    def _area(self, text: str) -> str | None:
        try:
            return None if is_blank(text) else self._body.vocabulary.area(text)
        except InputError as error:
            if error.code != "unsaved-area":
                raise
            # What it favours cannot be said in an import, so the one answer is to go without.
            body, word = self._body, self._body.vocabulary.rules.psa_word
            place = body.reading.column_reference(self._psa.index)
            question = Ambiguous(error.code, str(error), leaving_out(f"each {word}", place))
            question.suggestions = error.suggestions
            raise question from None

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
