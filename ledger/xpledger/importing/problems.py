"""All that is wrong with a file or open in it, gathered so that one run reports it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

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
        #: What stops this reading of the file. Each of its `questions` is here too.
        self.found: list[Problem] = []
        #: How often something was found, even if it had been asked about already.
        self.count = 0
        self.questions: dict[Question, Problem] = {}
        #: The questions whose likeliest answers were taken, to see what the file would come to.
        self.assumed: dict[Question, Problem] = {}
        #: What was said of another file of this name. It goes into each suggestion.
        self.as_before = Answer("")
        self.notices: dict[str, tuple[Suggestion, ...]] = {}
        #: The characters of whom a row was left out, so that their balance means nothing.
        self.incomplete: set[str] = set()
        self.names_sheets = False
        self._asked: set[tuple[Answer, ...]] = set()
        self._ways: dict[str, Answer | Suggestion] = {}

    @property
    def stop_the_import(self) -> bool:
        return bool(self.found or self.assumed)

    def add(self, cell: Cell, error: InputError, *ways: Answer | Suggestion) -> None:
        self.count += 1
        if isinstance(error, Ambiguous):
            self.ask(cell, error.code, error.message, *error.answers)
            return
        self.found.append(_problem(cell, error.code, str(error)))
        for way in (*error.suggestions, *ways):
            self.offer(way)
        if len(self.found) > bounds.PROBLEMS:
            raise self.error()

    def offer(self, way: Answer | Suggestion) -> None:
        """A way forward that is no answer to a question. Those with the same words are joined."""
        first = self._ways.setdefault(way.words, way)
        if isinstance(first, Answer) and isinstance(way, Answer):
            self._ways[way.words] = first.together_with(way)

    def offer_first(self, way: Suggestion) -> None:
        self._ways = {way.words: way} | self._ways

    def follow(self, earlier: "Problems") -> None:
        """Keep the ways that were offered beside the questions which this reading assumes."""
        calls = (way for way in earlier._ways.values() if isinstance(way, Suggestion))
        self._ways = {way.words: way for way in calls} | self._ways

    def ask(self, cell: Cell, code: str, message: str, *answers: Answer) -> None:
        """Give the likeliest answer first. A question with the same answers is not asked twice."""
        if answers not in self._asked:
            self._asked.add(answers)
            self.add(cell, InputError(code, message))
            self.questions[Question(code, self.at(cell, message), answers)] = self.found[-1]

    def assume(self, cell: Cell, code: str, message: str, *answers: Answer) -> None:
        """Ask, where the import goes on as if the first answer had been given."""
        if not any(question.answers == answers for question in self.assumed):
            question = Question(code, self.at(cell, message), answers)
            self.assumed[question] = _problem(cell, code, message)

    def stop(self, error: InputError) -> None:
        """The file could not be read to its end."""
        if len(self.found) <= bounds.PROBLEMS:
            self.add(NOWHERE, error)

    def mismatch(self, cell: Cell, message: str, *ways: Answer) -> None:
        """A figure that is only checked does not stop the rows being recorded as they are."""
        if self._choices.as_is:
            self.notify(self.at(cell, message))
        else:
            self.add(cell, InputError("mismatch", message), *ways, _AS_IS)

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
        questions = self.assumed | self.questions
        found = [*dict.fromkeys(self.assumed.values()), *self.found]
        found += [
            self._problem_of(each)
            for each in findings
            if each.code != "overspent" or each.character not in self.incomplete
        ]
        code, sheets = found[0].code, list(dict.fromkeys(each.sheet for each in found))
        found.sort(key=lambda each: (sheets.index(each.sheet), each.row or bounds.ROWS))
        lines = [f"{self.file} has {self._count(found, questions)}, so nothing was recorded:"]
        for each in found:
            cell = Cell(each.sheet or "", each.row or 0, each.column or "")
            lines.append(self.at(cell, each.message))
        suggestions = self._suggestions(list(questions), xp)
        error = BadRows(code if questions else found[0].code, "\n".join(lines), *suggestions)
        error.details = {"problems": found, "questions": list(questions), "xp": xp}
        return error

    def _count(self, found: list[Problem], questions: dict[Question, Problem]) -> str:
        if len(self.found) > bounds.PROBLEMS:
            return f"over {bounds.PROBLEMS:,} problems"
        counts = {"question": len(questions), "problem": len(found) - len(questions)}
        return listed([counted(count, what) for what, count in counts.items() if count > 0])

    def _suggestions(
        self, questions: list[Question], xp: Sequence[XpChange]
    ) -> Iterator[Suggestion]:
        """Each answers every question: first all in the likeliest way, and then one otherwise."""
        likeliest = [question.answers[0] for question in questions]
        if questions:
            balances = [f"{each.character} {each.after:,}" for each in xp]
            words = "; ".join([likeliest[0].words, *(_clause(each) for each in likeliest[1:])])
            words += f" (which gives {listed(balances)})" if balances else ""
            yield self._taking(words, likeliest)
        others = (
            [(index, answer) for answer in question.answers[1:]]
            for index, question in enumerate(questions)
        )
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
        said = {"map": self._choices.mapping, "ignore": self._choices.ignore}
        before = [] if any(("new", True) in each.options for each in answers) else [self.as_before]
        changes = {"map": None, "ignore": None} | with_answers(said, [*before, *answers])
        return retry(words, **changes)

    def _problem_of(self, finding: Finding) -> Problem:
        told = f"{finding.character}: {finding.summary}. {finding.code}: {finding.message}"
        source = finding.source
        if source and source.file == self.file and not self.names_sheets:
            sheet = [*self.assumed.values(), *self.found][0].sheet
            return Problem(finding.code, sheet, source.row, None, told)
        where = f"Row {source.row} of {source.file}" if source else f"Entry {finding.entry}"
        return Problem(finding.code, None, None, None, f"{where}: {told}")


def _problem(cell: Cell, code: str, message: str) -> Problem:
    sheet, row, column = cell.sheet or None, cell.row or None, cell.column or None
    return Problem(code, sheet, row, column, " ".join(message.split()))


def _clause(answer: Answer) -> str:
    return answer.words[0].lower() + answer.words[1:]
