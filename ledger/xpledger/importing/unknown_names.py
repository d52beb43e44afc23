"""A grid's columns under unknown names. Figures there are likely to be someone's XP."""

from collections import Counter

from xpledger.errors import InputError
from xpledger.importing import bounds
from xpledger.importing.body import Body
from xpledger.importing.header import MOST_STRANGERS, map_advice
from xpledger.importing.table import letter

_ADVICE = "Say whose a column is with --map CHARACTER=COLUMN, or leave it out with --ignore COLUMN."


class Strangers:
    def __init__(self, body: Body) -> None:
        self._body, cells = body, body.header.cells
        self._names = {i: name for i in body.header.strange if (name := cells[i].strip())}
        #: Bad cells wait here, since only the whole column tells XP from remarks.
        self._bad: dict[int, list[tuple[int, InputError]]] = {
            index: [] for index in list(self._names)[:MOST_STRANGERS]
        }
        self._figures: Counter[int] = Counter()

    def read(self, cells: list[str]) -> None:
        for index, bad in self._bad.items():
            if len(bad) < bounds.PROBLEMS:
                try:
                    self._figures[index] += self._body.figures.award(cells[index]) is not None
                except InputError as error:
                    bad.append((self._body.row, error.with_traceback(None)))

    def refuse(self) -> None:
        body, vocabulary = self._body, self._body.vocabulary
        figured = {index: name for index, name in self._names.items() if index in body.figured}
        advice = f"{_ADVICE} {map_advice(vocabulary, list(figured.values()))}".strip()
        for index, name in figured.items():
            error = vocabulary.unknown(name, "character")
            body.problems.add(body.header.row, letter(index), error, advice)
        for index, name in figured.items():
            bad = self._bad.get(index, [])
            if bad and (len(bad) <= self._figures[index] or vocabulary.characters_like(name)):
                for row, error in bad:
                    body.problems.add(row, body.header.title(index), error)
