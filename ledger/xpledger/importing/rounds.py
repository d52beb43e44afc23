"""Reading a file to its end, in as many rounds as it takes to find all its questions."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from xpledger.domain.features.characters import CharacterCreated
from xpledger.domain.features.readings import FileAnswers, ReadingKept
from xpledger.errors import InputError
from xpledger.history.story import Story
from xpledger.importing import bounds, readers
from xpledger.importing.choices import Choices
from xpledger.importing.contents import Contents, Meter
from xpledger.importing.files.opening import File, opened
from xpledger.importing.openings import later_spending, openings
from xpledger.importing.places import Places
from xpledger.importing.problems import Problems
from xpledger.importing.questions import Answer, setting
from xpledger.importing.reimport.kept_readings import KeptReadings
from xpledger.importing.rows import NOWHERE
from xpledger.importing.spool import Spool
from xpledger.importing.totals_so_far import without_totals_so_far
from xpledger.importing.vocabulary import Vocabulary

#: An answer about a table can raise questions about its columns, and those about its rows.
_MOST_ROUNDS = 5


@contextmanager
def read_contents(
    story: Story, file: File, name: str, choices: Choices, meter: Meter
) -> Iterator[Contents]:
    """If there are questions, the rows are those that their likeliest answers would give."""
    with bounds.from_player(choices.from_player), _Rounds(story, name, choices, meter) as rounds:
        yield rounds.contents(file)


class _Rounds(ExitStack):
    def __init__(self, story: Story, name: str, choices: Choices, meter: Meter) -> None:
        super().__init__()
        self._story, self._name, self._choices, self._meter = story, name, choices, meter
        self._names = story.records.names()
        if choices.from_player:
            own = {row.stream for row in self._names if row.name == choices.subject}
            self._names = [row for row in self._names if row.stream in own]
        self._streams = {row.name: row.stream for row in self._names if row.is_current}

    def contents(self, file: File) -> Contents:
        """An earlier reading is used only if it finds rows that were imported with it."""
        self._loaded = readers.load(self.enter_context(opened(file, self._name)), self._name)
        readings = KeptReadings(self._story, self._streams, self._name, self._choices)
        as_namesake = None
        for kept in readings.of_same_name():
            contents = self._with_likeliest(first := self._read(kept))
            if readings.is_continued(kept, contents):
                return contents
            as_namesake = as_namesake or first
        contents = self._read(None)
        if as_namesake:
            self._offer(as_namesake, contents)
        contents = self._with_likeliest(contents)
        if renamed := readings.of_other_name(contents):
            return self._with_likeliest(self._read(renamed))
        return contents

    def _offer(self, as_namesake: Contents, contents: Contents) -> None:
        """How another file of this name was read is only the first suggestion."""
        then, now = (each.choices.reading_options("character") for each in (as_namesake, contents))
        options = tuple((name, value) for name, value in then.items() if value != now.get(name))
        meanings = tuple((field, place) for place, field in as_namesake.places.recalled.items())
        problems, answer = contents.problems, Answer("To read it as that one", meanings, options)
        is_settled = self._choices.new or self._choices.subject or problems.found
        if problems.questions:
            problems.prefer(answer)
        elif as_namesake.spool.sums != contents.spool.sums and not is_settled:
            message = "Another file of this name was read in a way that gives other balances."
            other = setting("If it is another log, to read it afresh", new=True)
            problems.ask(NOWHERE, "read-otherwise", message, answer, other)

    def _with_likeliest(self, first: Contents) -> Contents:
        """Read on as if each question had its likeliest answer, to find all that there are."""
        contents = first
        for _ in range(_MOST_ROUNDS):
            if contents.problems.has_new_questions:
                contents = self._read(first.kept, contents.problems)
        contents.tables = first.tables
        return contents

    def _read(self, kept: ReadingKept | None, asked: Problems | None = None) -> Contents:
        story, answers = self._story, kept.answers if kept else FileAnswers()
        rulesets = [adoption.rules for adoption in story.timeline.adoptions]
        vocabulary = Vocabulary(self._names, rulesets, story.last_session, self._came_from_file)
        vocabulary.allows_strangers = self._choices.from_player
        problems = asked.next_round() if asked else Problems(self._name, self._choices)
        choices = self._choices.answered(problems.likeliest()).recalling(answers)
        places, spool = Places(choices, answers.meanings), self.enter_context(Spool(self._name))
        contents = Contents(vocabulary, choices, places, kept, self._meter, problems, spool)
        try:
            self._loaded(contents)
            if spool.has_totals_so_far:
                contents.spool = self.enter_context(Spool(self._name))
                contents.spool.add(without_totals_so_far(spool.since(0), problems))
            if contents.members:
                contents.roster = openings(contents.members, contents.spool.sums, problems)
            if any(each.spending for each in contents.roster):
                last = max(row.session for row in contents.spool.as_read())
                contents.spool.add(later_spending(contents.roster, last))
        except InputError as error:
            if not (asked or kept):
                error.details = {"tables": contents.tables, **error.details}
                raise
            # It may come of an answer that the referee has not given for this file.
            problems.stop(error)
        return contents

    def _came_from_file(self, who: str) -> bool:
        made = self._story.of(self._streams[who], CharacterCreated)
        return any(each.source and each.source.file == self._name for each in made)
