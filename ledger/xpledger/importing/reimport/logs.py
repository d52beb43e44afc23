"""Comparing a file's rows with those that were imported from it before."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from xpledger.domain.features.balances import PARTY
from xpledger.domain.place import session_start
from xpledger.history.story import Story
from xpledger.importing.reimport.difference import Difference
from xpledger.importing.reimport.earlier import ROSTERS, Earlier, Look, earlier_of
from xpledger.importing.reimport.leftovers import Leftovers
from xpledger.importing.reimport.lookalikes import lookalikes
from xpledger.importing.rows import CHECKS, FOOTER, SHARE, Cell, Extent, Row
from xpledger.importing.spool import Spool

#: What may have been corrected in a row, from the likeliest slip to the least.
_SLIPS = (("note",), ("value",), ("who",), ("when",), ("kind", "value"), ("value", "note"))
#: Beyond this many, entries from outside the file's own times are not kept in memory.
_MOST_KEPT = 100_000


class Comparison:
    """A file continues the series of imports with which it shares an unchanged row, or its name."""

    def __init__(
        self, story: Story, file: str, spool: Spool, streams: Mapping[str, str], extent: Extent
    ) -> None:
        self._story, self._file, self._spool = story, file, spool
        self._streams, self._extent = streams, extent
        self._sessions = (min(extent.sessions), max(extent.sessions)) if extent.sessions else None
        self._days = (min(extent.days), max(extent.days)) if extent.days else None
        self.difference = Difference(str(story.recorded + 1), bytearray(spool.count))
        #: The entries that no row has been found to be.
        self._left: list[Earlier] = []
        #: The series that share an unchanged row with the file, and those that share its name.
        self._sharing: set[str] = set()
        self._named: set[str] = set()
        #: Those of the named series whose rows have game sessions or dates.
        self._timed: set[str] = set()
        #: The figures for the whole party that were imported before, to the party of that day.
        self._shared_out: set[Cell] = set()

    def run(self) -> None:
        difference, own = self.difference, self._spool.earliest
        # One character at a time, so that only one history is ever in memory.
        for who in own:
            self._find_unchanged(who)
        others = self._others()
        for who in (who for who, stream in self._streams.items() if stream in others):
            if who not in own:
                self._find_unchanged(who)
        continued = self._sharing | (set() if self._sharing & self._named else self._named)
        ours = {e for e in self._left if e.series in continued and not self._is_of_unread_sheet(e)}
        if ours:
            rows = [(Look.of(row, self._streams[row.who]), row) for row in self._new_rows()]
            left = Leftovers([each for each in self._left if each in ours], rows)
            self._find_same(left)
            self._find_changed(left)
        # A fresh sheet under an old name joins the series only if times keep their rows apart.
        if not (self._sharing or difference.began):
            continued &= self._timed if self._sessions or self._days else set()
        difference.series = min(continued & self._named or continued or [difference.series])
        for row in self._new_rows() if self._shared_out else ():
            is_settled = row.role == SHARE and row.cell in self._shared_out
            difference.passed[row.number] = is_settled
        openings = (each for entries in difference.openings.values() for each in entries)
        foreign = (e for e in (*self._left, *openings) if e.stands and e not in ours)
        difference.alike += lookalikes(foreign, self._new_rows, self._streams, self._story.timeline)

    def _others(self) -> set[str]:
        """The streams that might have had a row in the file."""
        if self._extent.characters is not None and not self._extent.left_out:
            return {self._streams[who] for who in self._extent.characters}
        if self._extent.left_out:
            since = 0
        elif self._sessions:
            since = self._sessions[0]
        else:
            since = 0 if self._sharing or self._named else self._story.last_session
        return set(self._story.records.streams_since(session_start(since)))

    def _find_unchanged(self, who: str) -> None:
        stream, has_rows = self._streams[who], who in self._spool.earliest
        imported: dict[Look, list[Earlier]] = defaultdict(list)
        for each in earlier_of(self._story, stream):
            if self._is_of_unread_sheet(each) and self._has_our_name(each):
                self.difference.has_other_sheets = True
            if each.then.kind in ROSTERS:
                self.difference.openings.setdefault(stream, []).append(each)
            elif each.source and not self._is_of_unread_sheet(each):
                imported[each.then].append(each)
                if each.series not in self._timed and self._has_our_name(each):
                    self._named.add(each.series)
                    self._timed.update([each.series] if each.then.when else [])
            elif has_rows and (not self._sessions or self._is_within(each)):
                self._left.append(each)
        for same in imported.values():
            if len(same) > 1:
                same.reverse()
                same.sort(key=lambda e: (self._has_our_name(e), e.stands, not e.is_corrected))
        for row in self._spool.of(who) if imported and has_rows else ():
            # A figure under the table, or one with no time and no note, could be any file's.
            is_telling = row.kind not in CHECKS and row.role != FOOTER and (row.when or row.note)
            if is_telling and (same := imported.get(Look.of(row, stream), [])):
                self._sharing.add((each := same.pop()).series)
                self._meet(each, row)
                self._count_as_known(each, row)
        left = (each for same in imported.values() for each in same)
        self._left += left if len(self._left) < _MOST_KEPT else filter(self._is_within, left)

    def _find_same(self, left: Leftovers) -> None:
        """The rows that are unchanged after all, or that the ledger already agrees with."""
        same = left.alike()
        # The referee may have put the file and the ledger right in the same way.
        same += left.alike(among=_is_amended, looks=Earlier.now)
        same += left.alike("note", among=_is_amended, looks=lambda each: [*each.now(), each.then])
        # Format 1 took fewer columns for notes, and no date for more than its own row.
        same += left.alike("note", among=self._is_ours_of_format_1)
        same += left.alike(
            "note", "when", among=lambda e: self._is_ours_of_format_1(e) and not e.then.when
        )
        for each, row in same:
            self._meet(each, row)
            # With no time and no note, it may be another evening's award of the same amount.
            is_of_tonight = self._has_our_name(each) and each.entry.session == row.session
            if row.when or row.note or is_of_tonight or each.series in self._sharing:
                self._count_as_known(each, row)
            else:
                self.difference.alike.append((each, row))
        for each, row in left.alike("note", among=lambda each: not each.stands):
            self._meet(each, row)
            self.difference.alike.append((each, row))

    def _find_changed(self, left: Leftovers) -> None:
        def is_due(each: Earlier) -> bool:
            return each.stands and self._is_within(each)

        # Any slip in a row that has kept its place is likelier than one in a row that has moved.
        changed = [
            pair
            for in_place in (True, False)
            for slip in _SLIPS
            for pair in left.alike(*slip, among=is_due, in_place=in_place)
        ]
        # The same rows may now have a game session or date, where that was taken for a note.
        retimed = left.alike("when", "note", among=self._was_untimed, in_place=True)
        self._sharing.update(each.series for each, _ in retimed)
        changed += retimed
        self.difference.gone = sorted(filter(is_due, left.left), key=lambda e: e.entry.origin)
        # Outside the file's own times, it takes more to show that a row is the same one.
        left.left = [each for each in left.left if each.stands and not is_due(each)]
        changed += left.alike("value", among=lambda each: each.then.note and not each.then.when)
        changed += left.alike("when", among=self._is_timed_otherwise)
        changed += left.alike(
            "when", among=lambda each: each.then.note or each.series in self._sharing, in_place=True
        )
        for each, row in changed:
            self._meet(each, row)
        self.difference.changed = sorted(changed, key=lambda pair: pair[1].number)

    def _meet(self, each: Earlier, row: Row) -> None:
        began, stream, first = self.difference.began, self._streams[row.who], each.entry.origin
        self.difference.passed[row.number] = True
        if first < began.get(stream, first + 1):
            began[stream] = first
        if row.role == SHARE and getattr(each.entry, "group", "") == PARTY:
            self._shared_out.add(row.cell)

    def _count_as_known(self, each: Earlier, row: Row) -> None:
        self.difference.known += 1
        if each.is_corrected or not each.stands:
            self.difference.corrected.append((each, row))

    def _new_rows(self) -> Iterator[Row]:
        for row in self._spool.as_read() if 0 in self.difference.passed else ():
            if not (self.difference.passed[row.number] or row.kind in CHECKS):
                yield row

    def _has_our_name(self, each: Earlier) -> bool:
        """Format 1 did not record the sheet, so there the name may be that of another sheet."""
        is_unsure = each.is_format_1 and bool(self._extent.unread)
        return bool(each.source and each.source.file == self._file and not is_unsure)

    def _is_ours_of_format_1(self, each: Earlier) -> bool:
        return each.is_format_1 and each.source is not None and each.source.file == self._file

    def _is_of_unread_sheet(self, each: Earlier) -> bool:
        return bool(each.source and each.source.sheet in self._extent.unread)

    def _was_untimed(self, each: Earlier) -> bool:
        return each.stands and not each.then.when and self._is_timed_otherwise(each)

    def _is_timed_otherwise(self, each: Earlier) -> bool:
        """As when the file has since gained a column of game sessions, or lost one of dates."""
        when = each.then.when
        own = "session" if when.isdigit() else "day" if when else ""
        return own != ("session" if self._sessions else "day" if self._days else "")

    def _is_within(self, each: Earlier) -> bool:
        """Whether it is of the file's own game sessions or dates."""
        when, sessions, days = each.then.when, self._sessions, self._days
        if (source := each.source) and each.series in self._sharing:
            tables = self._extent.left_out
            if any(source.sheet == sheet and source.row in rows for sheet, rows in tables):
                return True
        if sessions and when.isdigit():
            return sessions[0] <= int(when) <= sessions[1]
        if days and each.source and each.source.played:
            return days[0] <= each.source.played <= days[1]
        # A file that has neither is of the game session into which it is imported.
        is_now = each.entry.session == self._story.last_session and not (sessions or days)
        return not when and (is_now or each.series in self._sharing)


def _is_amended(each: Earlier) -> bool:
    return each.is_corrected and each.stands
