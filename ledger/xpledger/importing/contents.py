"""A file, read to its end: its roster, its rows, and whatever is wrong with it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from xpledger.domain.features.characters import CharacterCreated
from xpledger.history.story import Story
from xpledger.importing import readers
from xpledger.importing.choices import Choices
from xpledger.importing.context import Context, Meter
from xpledger.importing.files.opening import File, opened
from xpledger.importing.openings import LaterSpending, Opening, openings
from xpledger.importing.outcome import TableReading
from xpledger.importing.problems import Problems
from xpledger.importing.rows import Extent
from xpledger.importing.running_totals import Differences
from xpledger.importing.spool import Spool
from xpledger.importing.vocabulary import Vocabulary


class Contents(NamedTuple):
    tables: list[TableReading]
    roster: list[Opening]
    spool: Spool
    extent: Extent
    problems: Problems


@contextmanager
def read_contents(
    story: Story, file: File, name: str, choices: Choices, meter: Meter
) -> Iterator[Contents]:
    known, problems = story.records.names(), Problems(name, choices)
    streams = {row.name: row.stream for row in known if row.is_current}

    def came_from_file(who: str) -> bool:
        made = story.of(streams[who], CharacterCreated)
        return any(each.source and each.source.file == name for each in made)

    rulesets = [adoption.rules for adoption in story.timeline.adoptions]
    vocabulary = Vocabulary(known, rulesets, story.last_session, came_from_file)
    with ExitStack() as stack:
        loaded = readers.load(stack.enter_context(opened(file, name)), name)
        reader = loaded(Context(vocabulary, choices, problems, meter))
        members = reader.members()
        spool = stack.enter_context(Spool(name))
        for log in reader.logs():
            spool.add(log)
        if choices.running_totals:
            totals, spool = spool, stack.enter_context(Spool(name))
            spool.add(Differences(totals.since(0)))
        roster = openings(members, spool.sums, problems) if members else []
        if any(each.spending for each in roster):
            spool.add(LaterSpending(roster, max(row.session for row in spool.as_read())))
        yield Contents(reader.tables, roster, spool, reader.extent, problems)
