"""A file, read to its end: its roster, its rows, and whatever is wrong or open in it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from xpledger.domain.features.characters import CharacterCreated
from xpledger.domain.features.readings import FileAnswers, ReadingKept
from xpledger.errors import InputError
from xpledger.history.story import Story
from xpledger.importing import bounds, readers
from xpledger.importing.choices import Choices
from xpledger.importing.context import Context, Loaded, Meter
from xpledger.importing.files.opening import File, opened
from xpledger.importing.openings import LaterSpending, Opening, openings
from xpledger.importing.outcome import Problem, TableReading
from xpledger.importing.overrides import Overrides
from xpledger.importing.problems import Problems
from xpledger.importing.questions import Answer, Question, setting
from xpledger.importing.reimport.kept_readings import KeptReadings
from xpledger.importing.rows import NOWHERE, Extent
from xpledger.importing.running_totals import Differences
from xpledger.importing.spool import Spool
from xpledger.importing.vocabulary import Vocabulary

#: An answer about a table can raise questions about its columns, and those about its rows.
_ROUNDS = 5


class Contents(NamedTuple):
    tables: list[TableReading]
    roster: list[Opening]
    spool: Spool
    extent: Extent
    problems: Problems
    #: What the referee has said now, together with what was remembered.
    choices: Choices
    overrides: Overrides
    #: The earlier reading that this one started from.
    kept: ReadingKept | None


@contextmanager
def read_contents(
    story: Story, file: File, name: str, choices: Choices, meter: Meter
) -> Iterator[Contents]:
    """If there are questions, the rows are those that their likeliest answers would give."""
    with ExitStack() as stack:
        stack.enter_context(bounds.from_player(choices.small))
        content = stack.enter_context(opened(file, name))
        loaded = readers.load(content, name)
        yield _FileReader(story, loaded, name, choices, meter, stack).contents()


class _FileReader:
    def __init__(
        self,
        story: Story,
        loaded: Loaded,
        name: str,
        choices: Choices,
        meter: Meter,
        stack: ExitStack,
    ) -> None:
        self._story, self._loaded, self._name = story, loaded, name
        self._choices, self._meter, self._stack = choices, meter, stack
        self._names = story.records.names()
        if choices.only_subject:
            own = {row.stream for row in self._names if row.name == choices.subject}
            self._names = [row for row in self._names if row.stream in own]
        self._streams = {row.name: row.stream for row in self._names if row.is_current}

    def contents(self) -> Contents:
        """An earlier reading is used only if it finds rows that were imported with it."""
        readings = KeptReadings(self._story, self._streams, self._name, self._choices)
        as_namesake = None
        for kept in readings.of_same_name():
            contents = self._with_likeliest(first := self._read(self._choices, kept))
            if readings.is_continued(kept, contents.spool, contents.roster):
                return contents
            as_namesake = as_namesake or first
        contents = self._read(self._choices, None)
        if as_namesake:
            self._offer(as_namesake, contents)
        contents = self._with_likeliest(contents)
        if renamed := readings.of_other_name(contents.spool, contents.roster):
            return self._with_likeliest(self._read(self._choices, renamed))
        return contents

    def _offer(self, as_namesake: Contents, contents: Contents) -> None:
        """How another file of this name was read is only the first suggestion."""
        recalled = tuple((field, place) for place, field in as_namesake.overrides.recalled.items())
        options = as_namesake.choices.added_to(self._choices)
        problems, answer = contents.problems, Answer("To read it as that one", recalled, options)
        if not (recalled or options):
            return
        if problems.questions:
            problems.as_before = answer
        elif as_namesake.spool.sums != contents.spool.sums and not (
            self._choices.new or self._choices.subject or problems.found
        ):
            message = "Another file of this name was read in a way that gives other balances."
            other = setting("If it is another log, to read it afresh", new=True)
            problems.ask(NOWHERE, "read-otherwise", message, answer, other)

    def _with_likeliest(self, first: Contents) -> Contents:
        """Read on as if each question had its likeliest answer, to find all that there are."""
        contents, as_before = first, first.problems.as_before
        asked: dict[Question, Problem] = {}
        for _ in range(_ROUNDS):
            seen = {question.answers for question in asked}
            new = {q: at for q, at in contents.problems.questions.items() if q.answers not in seen}
            if not new:
                break
            asked |= {_preferring(as_before, question): at for question, at in new.items()}
            answers = [as_before, *(question.answers[0] for question in asked)]
            before, answered = contents.problems, self._choices.answered(answers)
            contents = self._read(answered, first.kept, is_trial=True)
            contents.problems.follow(before)
        problems = contents.problems
        problems.assumed, problems.as_before = asked | problems.assumed, as_before
        return contents._replace(tables=first.tables)

    def _read(
        self, choices: Choices, kept: ReadingKept | None, *, is_trial: bool = False
    ) -> Contents:
        story, answers = self._story, kept.answers if kept else FileAnswers()
        rulesets = [adoption.rules for adoption in story.timeline.adoptions]
        vocabulary = Vocabulary(self._names, rulesets, story.last_session, self._came_from_file)
        vocabulary.allows_strangers = choices.only_subject
        choices, problems = choices.recalling(answers), Problems(self._name, self._choices)
        overrides = Overrides(choices, answers.meanings)
        reader = self._loaded(Context(vocabulary, choices, problems, self._meter, overrides))
        spool, roster = self._stack.enter_context(Spool(self._name)), []
        try:
            members = reader.members()
            for log in reader.logs():
                spool.add(log)
            if choices.running_totals:
                totals, spool = spool, self._stack.enter_context(Spool(self._name))
                spool.add(Differences(totals.since(0)))
            roster = openings(members, spool.sums, problems) if members else []
            if any(each.spending for each in roster):
                spool.add(LaterSpending(roster, max(row.session for row in spool.as_read())))
        except InputError as error:
            if not (is_trial or kept):
                error.details = {"tables": reader.tables, **error.details}
                raise
            # It may come of an answer that the referee has not given for this file.
            problems.stop(error)
        extent = reader.extent
        return Contents(reader.tables, roster, spool, extent, problems, choices, overrides, kept)

    def _came_from_file(self, who: str) -> bool:
        made = self._story.of(self._streams[who], CharacterCreated)
        return any(each.source and each.source.file == self._name for each in made)


def _preferring(before: Answer, question: Question) -> Question:
    """With the answer that was given before, if any, in the first place."""
    said = {*before.meanings, *before.options}
    answers = sorted(question.answers, key=lambda each: not {*each.meanings, *each.options} <= said)
    return Question(question.code, question.message, tuple(answers))
