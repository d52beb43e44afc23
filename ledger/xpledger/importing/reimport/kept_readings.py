"""Finding the earlier reading that a file continues."""

from collections.abc import Iterator, Mapping
from itertools import islice

from msgspec.structs import replace

from xpledger.domain.features.readings import ReadingKept
from xpledger.history.story import Story
from xpledger.importing.choices import Choices
from xpledger.importing.contents import Contents
from xpledger.importing.reimport.earlier import ROSTERS, Look, earlier_of

#: Each reading that is tried reads the whole file, and each character their whole history.
_MOST_READINGS, _MOST_CHARACTERS = 3, 10


class KeptReadings:
    def __init__(
        self, story: Story, streams: Mapping[str, str], file: str, choices: Choices
    ) -> None:
        self._story, self._streams, self._file, self._choices = story, streams, file, choices
        stored = [] if choices.from_player else story.of(story.records.campaign_id, ReadingKept)
        kept = sorted((e for e in stored if isinstance(e, ReadingKept)), key=lambda e: e.origin)
        #: The latest of each series, and the newest first.
        self._latest = list({each.series: each for each in kept}.values())
        self._latest.sort(key=lambda each: -each.origin)
        self._own_series = {each.series for each in kept if each.file == file}

    def of_same_name(self) -> list[ReadingKept]:
        """Each player's log may be called the same, and then the name does not say whose it is."""
        named = [each for each in self._latest if each.series in self._own_series]
        if self._choices.subject or len({each.answers.character for each in named}) > 1:
            named = list(map(_without_character, named))
        return named[:_MOST_READINGS]

    def is_continued(self, kept: ReadingKept, contents: Contents) -> bool:
        if self._choices.new:
            return False
        found = self._imported_before(contents)
        return any(series == kept.series or file == self._file for series, file in found)

    def of_other_name(self, contents: Contents) -> ReadingKept | None:
        """That of a renamed file. It does not say whose log it is, as two may share a row."""
        others = {each.series: each for each in self._latest if each.series not in self._own_series}
        if others and not self._choices.new:
            for series, _ in self._imported_before(contents):
                if series in others:
                    return _without_character(others[series])
        return None

    def _imported_before(self, contents: Contents) -> Iterator[tuple[str, str]]:
        """The series and the file of the earlier imports of the file's first characters' rows."""
        spool, members = contents.spool, {each.member.who: None for each in contents.roster}
        known = (who for who in {**spool.earliest, **members} if who in self._streams)
        for who in islice(known, _MOST_CHARACTERS):
            stream = self._streams[who]
            if imported := [each for each in earlier_of(self._story, stream) if each.source]:
                looks = {Look.of(row, stream) for row in spool.of(who)}
                for each in imported:
                    is_member = who in members and each.then.kind in ROSTERS
                    if each.source and (is_member or each.then in looks):
                        yield each.series, each.source.file


def _without_character(kept: ReadingKept) -> ReadingKept:
    return replace(kept, answers=replace(kept.answers, character=None))
