"""All that is wrong with a file or open in it, gathered so that one run reports it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from msgspec.structs import replace

from xpledger.errors import InputError
from xpledger.importing import bounds
from xpledger.importing.choices import Choices
from xpledger.importing.outcome import Problem, XpChange
from xpledger.importing.questions import Ambiguous, Answer, Question, setting, with_answers
from xpledger.importing.rows import NOWHERE, Cell
from xpledger.projections.findings import Finding
from xpledger.suggestions import Suggestion, retry
from xpledger.text import counted, listed

_MOST_ANSWERS, _MOST_WAYS = 24, 12
_AS_IS = setting("To record the rows, with only a warning of each total that is off", as_is=True)


class BadRows(InputError):
    """After its heading, the message has a line for each problem. The code is the first one's."""

    lists = True


class Problems:
    def __init__(self, file: str, choices: Choices) -> None:
        """`choices` are the referee's own, to which the suggestions add."""
        self.file, self._choices = file, choices
        self.found: list[Problem] = []
        #: By their answers, so that none is asked twice. Each has its line in the refusal.
        self.questions: dict[frozenset[Answer], tuple[Question, Problem]] = {}
        #: How often something was wrong or open in this round, asked about already or not.
        self.count = 0
        self.notices: dict[str, tuple[Suggestion, ...]] = {}
        #: The characters of whom a row was left out, so that their balance means nothing.
        self.incomplete: set[str] = set()
        self.names_sheets = False
        #: What was said of another file of this name. It goes into each suggestion.
        self._as_before = Answer("")
        self._ways: dict[str, Answer | Suggestion] = {}
        #: How many of the questions are from earlier rounds.
        self._assumed = 0

    @property
    def has_new_questions(self) -> bool:
        return len(self.questions) > self._assumed

    def next_round(self) -> "Problems":
        """For reading again with the likeliest answers. The questions stay."""
        again = Problems(self.file, self._choices)
        again.questions, again._as_before = dict(self.questions), self._as_before
        again._assumed = len(self.questions)
        again._ways = {words: way for words, way in self._ways.items() if type(way) is Suggestion}
        return again

    def likeliest(self) -> list[Answer]:
        return [self._as_before, *(each.answers[0] for each, _ in self.questions.values())]

    def prefer(self, before: Answer) -> None:
        """Put first each answer that was given for another file of this name."""
        self._as_before, said = before, {*before.meanings, *before.options}
        for key, (question, problem) in self.questions.items():
            answers = sorted(question.answers, key=lambda a: not {*a.meanings, *a.options} <= said)
            self.questions[key] = replace(question, answers=tuple(answers)), problem

    def add(self, cell: Cell, error: InputError, *ways: Answer | Suggestion) -> None:
        for way in (*error.suggestions, *ways):
            self.offer(way)
        if isinstance(error, Ambiguous):
            self.ask(cell, error.code, str(error), *error.answers)
        else:
            self.found.append(_problem(cell, error.code, str(error)))
            self._count_one()

    def ask(self, cell: Cell, code: str, message: str, *answers: Answer) -> None:
        """Give the likeliest answer first."""
        if (key := frozenset(answers)) not in self.questions:
            question = Question(code, self.at(cell, message), answers)
            self.questions[key] = question, _problem(cell, code, message)
        self._count_one()

    def _count_one(self) -> None:
        self.count += 1
        if len(self.found) + len(self.questions) > bounds.PROBLEMS:
            raise self.error()

    def stop(self, error: InputError) -> None:
        """The file could not be read to its end."""
        if not isinstance(error, BadRows):
            self.add(NOWHERE, error)

    def mismatch(self, cell: Cell, message: str, *ways: Answer) -> None:
        """A figure that is only checked does not stop the rows being recorded as they are."""
        if self._choices.as_is:
            self.notify(self.at(cell, message))
        else:
            self.add(cell, InputError("mismatch", message), *ways, _AS_IS)

    def offer(self, way: Answer | Suggestion) -> None:
        """A way forward that is no answer to a question. Those with the same words are joined."""
        first = self._ways.setdefault(way.words, way)
        if isinstance(first, Answer) and isinstance(way, Answer):
            self._ways[way.words] = first.together_with(way)

    def offer_first(self, way: Suggestion) -> None:
        self._ways = {way.words: way} | self._ways

    def notify(self, notice: str, *suggestions: Suggestion) -> None:
        if len(self.notices) < bounds.PROBLEMS:
            self.notices[notice] = suggestions

    def at(self, cell: Cell, message: str) -> str:
        parts = [
            f'sheet "{cell.sheet}"' if cell.sheet and self.names_sheets else "",
            f"row {cell.row}" if cell.row else "",
            f"column {cell.column}" if cell.column else "",
        ]
        place = " ".join(", ".join(filter(None, parts)).split())
        return f"{place[0].upper()}{place[1:]}: {message}" if place else message

    def error(self, findings: Iterable[Finding] = (), xp: Sequence[XpChange] = ()) -> BadRows:
        """With the game rules that the readable rows break, and the likeliest balances."""
        questions = [question for question, _ in self.questions.values()]
        found = [*(problem for _, problem in self.questions.values()), *self.found]
        code, first_sheet = found[0].code, found[0].sheet
        found += [
            self._problem_of(each, first_sheet)
            for each in findings
            if each.code != "overspent" or each.character not in self.incomplete
        ]
        counts = {"question": len(questions), "problem": len(found) - len(questions)}
        how_many = listed([counted(count, what) for what, count in counts.items() if count])
        if len(self.found) + len(questions) > bounds.PROBLEMS:
            how_many = f"over {bounds.PROBLEMS:,} problems"
        sheets = list(dict.fromkeys(each.sheet for each in found))
        found.sort(key=lambda each: (sheets.index(each.sheet), each.row or bounds.ROWS))
        lines = [f"{self.file} has {how_many}, so nothing was recorded:"]
        for each in found:
            cell = Cell(each.sheet or "", each.row or 0, each.column or "")
            lines.append(self.at(cell, each.message))
        code = code if questions else found[0].code
        error = BadRows(code, "\n".join(lines), *self._suggestions(questions, xp))
        error.details = {"problems": found, "questions": questions, "xp": xp}
        return error

    def _suggestions(
        self, questions: list[Question], xp: Sequence[XpChange]
    ) -> Iterator[Suggestion]:
        """Each answers every question: first all in the likeliest way, and then one otherwise."""
        likeliest = [question.answers[0] for question in questions]
        if questions:
            balances = [f"{each.character} {each.after:,}" for each in xp]
            words = "; ".join([likeliest[0].words, *map(_clause, likeliest[1:])])
            words += f" (which gives {listed(balances)})" if balances else ""
            yield self._taking(words, likeliest)
        others = ([(n, other) for other in each.answers[1:]] for n, each in enumerate(questions))
        in_turn = filter(None, chain.from_iterable(zip_longest(*others)))
        for index, answer in sorted(islice(in_turn, _MOST_ANSWERS), key=lambda each: each[0]):
            words = f"The same, but {_clause(answer)}" if questions[1:] else answer.words
            yield self._taking(words, [*likeliest[:index], *likeliest[index + 1 :], answer])
        for way in islice(self._ways.values(), _MOST_WAYS):
            if isinstance(way, Answer):
                yield self._taking(way.words, [*likeliest, way])
            elif way.operation or not questions:
                yield way
            else:
                yield self._taking(way.words, [*likeliest, setting("", **way.arguments)])

    def _taking(self, words: str, answers: list[Answer]) -> Suggestion:
        said = {"map": self._choices.map, "ignore": self._choices.ignore}
        changes = {"map": None, "ignore": None} | with_answers(said, [self._as_before, *answers])
        return retry(words, **changes)

    def _problem_of(self, finding: Finding, sheet: str | None) -> Problem:
        told = f"{finding.character}: {finding.summary}. {finding.code}: {finding.message}"
        source = finding.source
        if source and source.file == self.file and not self.names_sheets:
            return Problem(finding.code, sheet, source.row, None, told)
        where = f"Row {source.row} of {source.file}" if source else f"Entry {finding.entry}"
        return Problem(finding.code, None, None, None, f"{where}: {told}")


def _problem(cell: Cell, code: str, message: str) -> Problem:
    sheet, row, column = cell.sheet or None, cell.row or None, cell.column or None
    return Problem(code, sheet, row, column, " ".join(message.split()))


def _clause(answer: Answer) -> str:
    return answer.words[0].lower() + answer.words[1:]
