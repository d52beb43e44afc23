"""An import from start to finish, inside its batch: read, compare, record, and tell."""

import os
from typing import NoReturn

from msgspec.structs import asdict

from xpledger import names
from xpledger.domain.aggregate import new_id
from xpledger.domain.features.characters import CharacterCreated
from xpledger.domain.features.readings import FileAnswers, ReadingKept
from xpledger.errors import XpledgerError
from xpledger.importing.choices import Choices
from xpledger.importing.contents import Contents, Meter
from xpledger.importing.files.opening import File, name_of
from xpledger.importing.openings import Opening
from xpledger.importing.outcome import ImportOutcome, TableReading, XpChange, not_recorded
from xpledger.importing.problems import Problems
from xpledger.importing.recorder import Recorder
from xpledger.importing.reimport.difference import Difference, Settlement
from xpledger.importing.reimport.double_counting import refuse_counting_twice
from xpledger.importing.reimport.later_saves import CarriedOver, LaterRatings
from xpledger.importing.reimport.logs import Comparison
from xpledger.importing.reimport.rosters import Enrolment, RosterComparison
from xpledger.importing.rounds import read_contents
from xpledger.importing.rows import Extent
from xpledger.importing.spool import Spool
from xpledger.projections.findings import Finding
from xpledger.rules.currencies import XP, Amount, tidy
from xpledger.suggestions import Blank, retry, suggest
from xpledger.text import listed
from xpledger.writing.batch import Batch
from xpledger.writing.outcome import LISTED, Refusal

_MOST_COMPARED = 3


class Importer:
    """Once `run` and the batch have finished, `outcome` tells of it."""

    def __init__(self, file: File, name: str | None, choices: Choices, meter: Meter) -> None:
        self._file, self._choices, self._meter = file, choices, meter
        self._problems = Problems(name_of(file, name), choices)
        self._tables: list[TableReading] = []
        #: Each character of the file, with their XP before it if they were there.
        self._before: dict[str, Amount | None] = {}
        self._corrected: list[str] = []
        self._known = 0

    def run(self, batch: Batch) -> None:
        self._batch, name = batch, self._problems.file
        self._streams = {row.name: row.stream for row in batch.store.names() if row.is_current}
        with read_contents(batch.story, self._file, name, self._choices, self._meter) as contents:
            self._tables, self._problems = contents.tables, contents.problems
            self._choices = contents.choices
            difference = self._record(contents.roster, contents.spool, contents.extent)
        if self._problems.found or self._problems.questions:
            self._refuse()
        self._keep_reading(contents, difference)

    def _refuse(self) -> NoReturn:
        """The same run tells of the game rules that the rows break, and of the balances."""
        findings: list[Finding] = []
        try:
            self._batch.finish()
        except Refusal as refusal:
            findings = list(refusal.findings)
        error = self._problems.error(findings, [] if self._problems.found else self._xp())
        error.details = {**error.details, "xp_word": self._batch.campaign.rules.currency(XP).unit}
        raise error

    def _keep_reading(self, contents: Contents, difference: Difference) -> None:
        """A file that needed no answers is read in the same way again, and so needs no entry."""
        batch, kept, file = self._batch, contents.kept, self._problems.file
        # Choosing one sheet today does not leave out the others, once they have been imported.
        is_whole = (
            difference.has_other_sheets or self._known
        ) and not contents.choices.earlier_sheets
        sheets, series = () if is_whole else contents.extent.chosen, difference.series
        answers = contents.choices.to_keep(contents.places.to_keep(), sheets)
        has_moved = kept and (kept.file, kept.series) != (file, series)
        has_entries = batch.draft.last >= batch.draft.first
        if answers != (kept.answers if kept else FileAnswers()) or (has_moved and has_entries):
            if batch.is_backdated:
                batch.revise()
            reading = ReadingKept(file=file, series=series, answers=answers)
            batch.record(reading, batch.campaign, note="")

    def _compare(
        self, roster: list[Opening], spool: Spool, extent: Extent
    ) -> tuple[RosterComparison, Difference]:
        story, choices, problems = self._batch.story, self._choices, self._problems
        is_read = not problems.found
        rosters = RosterComparison(story, choices, problems)
        for opening in roster:
            rosters.compare(opening, has_logs=bool(spool.count))
        streams = self._streams = self._streams | rosters.streams
        # Whoever's own row in the roster could not be read has no entries to come.
        unmade = {who: new_id() for who in (*spool.earliest, *extent.named) if who not in streams}
        comparison = Comparison(story, problems.file, spool, streams | unmade, extent)
        difference, saved = comparison.difference, extent.saved
        carried = saved and CarriedOver(story, streams[saved.who], spool.of(saved.who))
        if carried:
            carried.set_rows_aside(difference)
        if not choices.new:
            comparison.run()
        # Where rows could not be read, their entries would seem to have gone.
        if is_read:
            Settlement(streams, self._batch.campaign.rules, choices, problems).settle(difference)
        if carried:
            carried.replace(difference)
        if not problems.found and choices.lookalikes != "add":
            redone = {each.stream for each in rosters.changed}
            opened = {who: stream for who, stream in streams.items() if stream not in redone}
            refuse_counting_twice(opened, spool, difference, choices, problems)
        if problems.found:
            if difference.changed or difference.gone or difference.alike or difference.known:
                problems.incomplete.update(spool.earliest)
            difference.changed, difference.gone, difference.alike = [], [], []
            for row in (row for who in unmade for row in spool.of(who)):
                difference.passed[row.number] = True
            streams |= unmade
        return rosters, difference

    def _record(self, roster: list[Opening], spool: Spool, extent: Extent) -> Difference:
        rosters, difference = self._compare(roster, spool, extent)
        batch, streams = self._batch, self._streams
        self._known = rosters.known + difference.known
        self._corrected = rosters.told + difference.told
        corrected = (*difference.gone, *(each for each, _ in difference.changed))
        named = (streams[who] for who in (*rosters.streams, *spool.earliest, *extent.named))
        for each in map(batch.present, {*named, *(e.entry.originator_id for e in corrected)}):
            self._before[each.id] = tidy(each.balance().available) if each.exists else None

        advance = self._meter("Recording", spool.count)
        recorder = Recorder(batch, streams, difference, self._problems, advance)
        recorder.enrol(rosters.joining)
        recorder.correct(rosters.changed)
        recorder.add(spool)
        if (saved := extent.saved) and not self._problems.found:
            ratings = LaterRatings(batch, streams[saved.who], saved, self._problems)
            ratings.record(spool, difference, is_vouched_for=self._choices.update)
        for opening in roster:
            ledger = batch.present(streams[opening.member.who]).balances
            recorder.balances.check_roster(opening, ledger, bool(spool.count))
        if not (self._choices.partial or self._problems.found):
            recorder.balances.check_sheets(batch.present, streams, difference.corrected)
            for who in reversed(recorder.balances.differing[:_MOST_COMPARED]):
                self._offer_comparison(who)
        self._notify_of_psas(rosters.joining)
        return difference

    def _offer_comparison(self, who: str) -> None:
        is_path = isinstance(self._file, str | os.PathLike)
        file = str(self._file) if is_path else Blank.FILE
        words, reading = f"To see the rows in which {who} differs", self._choices.reading_options()
        self._problems.offer_first(suggest(words, "compare", name=who, with_=file, **reading))

    def _notify_of_psas(self, joined: list[Enrolment]) -> None:
        rules = self._batch.rules
        lacking = [each.created.name for each in joined if not each.created.psa]
        if lacking and rules.areas and all(each.layout != "Chummer save" for each in self._tables):
            word, first = rules.psa_word, next(each for each in joined if not each.created.psa)
            (made,) = self._batch.story.of(first.stream, CharacterCreated)
            effect = f"so every {rules.skill_word} is priced as outside it"
            self._problems.notify(
                f"No {word} for {listed(lacking)}, {effect}.",
                suggest(f"To give {lacking[0]} one", "amend", entry=made.number, psa=Blank.NAME),
            )

    def explain(self, error: XpledgerError) -> None:
        """Add to a refusal how the file was understood."""
        usual = {"tables": self._tables, "problems": [], "questions": [], "xp": []}
        error.details = {**usual, **error.details}
        can_stand = isinstance(error, Refusal) and any(way.ruling for way in error.ways)
        if can_stand and not self._choices.as_is:
            words = "To record the rows as they are, for the audit to show"
            error.suggestions.insert(0, retry(words, as_is=True))

    def _xp(self) -> list[XpChange]:
        characters = (each for each in map(self._batch.present, self._before) if each.exists)
        return [
            XpChange(each.name, self._before[each.id], tidy(each.balance().available))
            for each in sorted(characters, key=lambda each: names.key(each.name))
        ]

    def outcome(self) -> ImportOutcome:
        batch = self._batch
        for notice, suggestions in self._problems.notices.items():
            if any(not each.operation for each in suggestions):
                # Such a suggestion is this import again, which must be taken back first.
                undo = suggest(
                    "If they are wrong, first undo this", "undo", entry=batch.draft.first
                )
                suggestions = (undo, *suggestions) * bool(batch.outcome.count)
            batch.outcome.notify(notice, *suggestions)
        first = next((each for each in self._tables if each.layout), self._tables[0])
        return ImportOutcome(
            **asdict(batch.outcome),
            file=self._problems.file,
            form=first.form,
            layout=first.layout or "long log",
            columns=first.columns,
            tables=self._tables,
            xp_word=batch.campaign.rules.currency(XP).unit,
            xp=self._xp(),
            not_recorded=not_recorded(self._tables),
            known=self._known,
            corrected=self._corrected[:LISTED],
        )
