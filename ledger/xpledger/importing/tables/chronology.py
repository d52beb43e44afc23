"""When each row of a log happened, and which way time runs in it."""

import re
from collections import Counter
from datetime import date

from msgspec import Struct

from xpledger.importing.questions import mapping
from xpledger.importing.rows import Extent, Order
from xpledger.importing.tables.body import Body
from xpledger.importing.tables.cells import SessionLabel, session_label
from xpledger.importing.tables.dates import Dates, is_date, needs_order
from xpledger.importing.tables.glossary import words

#: These stand for a game session, and go with the one above.
_BETWEEN_SESSIONS = re.compile(
    r"(prologue|epilogue|interlude|finale|downtime|bonus|one shot|intro|session zero)( \d+)?"
)
#: A step of more days than this, against the run of the log, is taken for a mistyped year.
_LEAP = 180
_NEARLY_A_YEAR = 300


class RowTime(Struct, frozen=True):
    """What a row's own cells say of its time."""

    texts: tuple[str, str] = ("", "")
    label: SessionLabel | None = None
    number: int | None = None
    day: str | None = None
    #: Whether it has a game session or a date, and whether it has that or a known word for one.
    is_own: bool = False
    is_known: bool = False


class Chronology:
    """A game session or a date that is written once holds for the rows below it."""

    def __init__(self, body: Body, dates: Dates, extent: Extent) -> None:
        reading, self._body, self._extent = body.reading, body, extent
        self.sessions = body.column(reading.index("session"), session_label)
        index, ways = reading.index("date"), []
        if reading.has("date"):
            place = reading.column_reference(index)
            ways.append(mapping("To keep the dates only as notes", "note", place))
            if not (sample := reading.sample(index)) or any(map(needs_order, sample)):
                dates.learn((n, row[index]) for n, row in body.table.rows() if index < len(row))
        self.days = body.column(index, dates.read, *ways)
        self.has_times = reading.has("session", "date")
        self._by_session = reading.has("session") or reading.session is not None
        self.now = self._last_read = RowTime()
        first = [self.of(cells) for cells in reading.first_rows]
        numbers = [each.number for each in first if each.number is not None]
        if reading.has("session"):  # The rows above the first number, such as a prologue.
            top, bottom = (numbers[0], numbers[-1]) if numbers else (0, 0)
            self.session = top if top > bottom else max(top - 1, 0)
        elif reading.session is None:
            self.session = body.vocabulary.session
        else:
            self.session = reading.session
            extent.sessions.add(reading.session)
        #: The earliest among the table's first rows.
        self.first_session = min(numbers, default=self.session)
        self.first_day = min((each.day for each in first if each.day), default="")
        self.latest, self.day, self.title = self.session, "", ""
        #: What the file says of the time of the row that is being read.
        self.when = str(self.session) if self._by_session else ""
        self._has_begun, self._is_rising = False, True
        #: How many more steps from row to row go forwards than back, by whether both rows are one
        #: character's. Rows may be grouped by character, so those steps say the most.
        self._steps = Counter[bool]()
        #: A warning of the first leap forwards, and of the first leap back.
        self._leaps: dict[bool, str] = {}

    def of(self, cells: list[str]) -> RowTime:
        texts = (cells[self.sessions.index], cells[self.days.index])
        if texts != self._last_read.texts:
            label, day = self.sessions[texts[0]], self.days[texts[1]]
            number = label.number if label else None
            # A date that can be read in two ways is still a date, and is asked about as one.
            is_own = number is not None or bool(day) or is_date(texts[1])
            is_known = is_own or bool(_BETWEEN_SESSIONS.fullmatch(words(texts[0] or texts[1])))
            self._last_read = RowTime(texts, label, number, day, is_own, is_known)
        return self._last_read

    def goes_back(self, time: RowTime) -> bool:
        """Whether a row is earlier than the one above it, in a log that has so far run forwards."""
        return self._step_to(time) < 0 and not self.backwards

    def _step_to(self, time: RowTime) -> int:
        if time.number not in (None, self.session):
            return (time.number or 0) - self.session
        if time.day and self.day:
            return (date.fromisoformat(time.day) - date.fromisoformat(self.day)).days
        return 0

    def advance(self, time: RowTime, *, is_same_character: bool) -> None:
        step, is_new_session = self._step_to(time), time.number not in (None, self.session)
        self._is_rising &= step >= 0 or (self._by_session and not is_new_session)
        if abs(step) > _LEAP and not is_new_session:
            message = f"{time.day} follows {self.day}. The rows were kept in order, but check the"
            cell = self._body.cell(self.days.index)
            self._leaps.setdefault(step > 0, self._body.problems.at(cell, f"{message} years."))
        if step and self._has_begun and (is_new_session or abs(step) < _NEARLY_A_YEAR):
            self._steps[is_same_character] += 1 if step > 0 else -1
        self.now, self._has_begun = time, self._has_begun or time.is_own
        if time.number is not None and is_new_session:
            self.session, self.when, self.day, self.title = time.number, str(time.number), "", ""
            self.latest = max(time.number, self.latest)
        if time.label:
            self.title = time.label.title or self.title
            self._extent.sessions.add(self.session)
        if time.day:
            self.day, self.when = time.day, self.when if self._by_session else time.day
            self._extent.days.add(time.day)

    @property
    def backwards(self) -> bool:
        return self._steps[True in self._steps] < 0

    def order(self) -> Order:
        problems, backwards = self._body.problems, self.backwards
        if backwards:
            problems.notify("The log runs newest first, so it was read upwards.")
        by_day = self.has_times and not self._by_session
        if by_day and (leap := self._leaps.get(backwards)):
            problems.notify(leap)
            return Order(not backwards, backwards)
        return Order(self._is_rising and not backwards, backwards, by_day)
