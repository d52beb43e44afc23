"""An import from start to finish, inside its batch."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from msgspec.structs import asdict

from xpledger import names
from xpledger.importing.body import Body
from xpledger.importing.cells import DecimalMark, Figures
from xpledger.importing.dates import Dates
from xpledger.importing.files import tables_in
from xpledger.importing.header import HeaderFinder
from xpledger.importing.logs import LongLog, WideGrid
from xpledger.importing.outcome import ImportOutcome, XpChange
from xpledger.importing.problems import Problems
from xpledger.importing.recorder import Recorder
from xpledger.importing.roster_layout import Roster
from xpledger.importing.spool import Spool
from xpledger.importing.vocabulary import Vocabulary
from xpledger.rules.currencies import Amount
from xpledger.text import counted
from xpledger.writing.batch import Batch
from xpledger.writing.outcome import Refusal

Meter = Callable[[str, int], Callable[[int], None]]


@dataclass(frozen=True)
class Choices:
    """What the referee has said about a file."""

    as_is: bool
    new: bool
    sheet: str | None
    mapping: Mapping[str, str]
    ignore: Iterable[str]
    day_first: bool | None
    decimal_mark: DecimalMark | None
    encoding: str | None


class Importer:
    """Reads and records a file. Once the batch has finished, `outcome` tells of it."""

    def __init__(
        self, batch: Batch, path: str | os.PathLike[str], choices: Choices, meter: Meter
    ) -> None:
        self._batch, self._path, self._choices, self._meter = batch, path, choices, meter
        # Only the file's own name is stored: its folder may say more than the players should see.
        name = os.path.basename(os.path.normpath(path))
        self._file = name.encode(errors="replace").decode()
        self._before: dict[str, Amount] = {}
        self._xp: list[XpChange] = []

    def run(self) -> None:
        batch, choices, file = self._batch, self._choices, self._file
        notices, vocabulary = batch.outcome.notices, Vocabulary(batch)
        finder = HeaderFinder(vocabulary, choices.mapping, choices.ignore)
        problems = Problems(file, choices.as_is, notices)
        with tables_in(self._path, file, choices.sheet, choices.encoding, notices) as tables:
            header = finder.find(tables, file, notices)
            figures = Figures(header.table.separator, choices.decimal_mark, notices)
            advance = self._meter("Reading", header.table.height)
            body = Body(header, vocabulary, figures, problems, batch.notes["note"], advance)
            streams = self._roster(body) if header.layout == "roster" else self._log(body)
        if problems.found:
            try:
                batch.finish()
            except Refusal as refusal:
                raise problems.error(refusal.findings) from None
            raise problems.error()
        self._header, self._columns = header, header.uses(body.filled)
        idle = (use for use in self._columns if not (use.meaning or use.letter in header.ignored))
        if unused := [use.header or use.letter for use in idle]:
            notices.append(
                f"{'Columns' if unused[1:] else 'Column'} not used: {', '.join(unused)}. "
                "Give one a meaning with --map FIELD=COLUMN."
            )
        self._xp = sorted(self._changes(streams), key=lambda each: names.key(each.character))

    def outcome(self) -> ImportOutcome:
        return ImportOutcome(
            **asdict(self._batch.outcome),
            file=self._file,
            form=self._header.table.form,
            layout=self._header.layout,
            columns=self._columns,
            xp=self._xp,
            known=self._known,
        )

    def _roster(self, body: Body) -> list[str]:
        roster = Roster(self._batch, body, self._file)
        self._known = roster.record(self._choices.new)
        self._note_xp(
            stream for stream in roster.streams if stream not in self._batch.draft.versions
        )
        return roster.streams

    def _log(self, body: Body) -> list[str]:
        batch, header, dates = self._batch, body.header, Dates(self._choices.day_first)
        layout = LongLog if header.layout == "long log" else WideGrid
        log = layout(body, dates, batch.campaign.session)
        with Spool() as spool:
            spool.fill(log.movements(), self._file)
            problems = len(body.problems.found)
            days = dates.settle(body.problems, header.title(body.index("date")))
            by_date = header.has("date") and not header.has("session")
            if by_date and len(body.problems.found) > problems:
                raise body.problems.error()  # Out of order, sound rows would seem to break rules.
            if backwards := log.runs_backwards(days):
                batch.outcome.notices.append("The log runs newest first, so it was read upwards.")
            spool.arrange(days if by_date else None, is_rising=log.is_rising, backwards=backwards)
            streams = [body.vocabulary.streams[who] for who in log.earliest]
            self._note_xp(streams)
            recorder = Recorder(batch, log, self._file, days, self._meter("Recording", spool.count))
            self._known = recorder.record(spool, self._choices.new)
        if log.without_xp:
            rows = counted(log.without_xp, "row")
            batch.outcome.notices.append(f"Passed over {rows} with no XP.")
        return streams

    def _note_xp(self, streams: Iterable[str]) -> None:
        self._before = {
            stream: self._batch.present(stream).balance().available for stream in streams
        }

    def _changes(self, streams: Iterable[str]) -> Iterator[XpChange]:
        for character in map(self._batch.present, streams):
            if character.exists:
                yield XpChange(
                    character.name, self._before.get(character.id), character.balance().available
                )
