"""When each row of a log happened, and which way time runs in it."""

from datetime import date

from msgspec import Struct

from xpledger.errors import InputError
from xpledger.importing.rows import Cell, Extent, Order
from xpledger.importing.tables.body import Body
from xpledger.importing.tables.cells import SessionLabel, session_label
from xpledger.importing.tables.dates import Dates, is_date, needs_order

#: A step of more days than this, against the run of the log, is taken for a mistyped year.
_LEAP = 180
_NEARLY_A_YEAR = 300


class RowTime(Struct, frozen=True):
    """What a row's own cells say of its time."""

    texts: tuple[str, str] = ("", "")
    label: SessionLabel | None = None
    day: str | None = None
    is_own: bool = False
    is_sound: bool = True
    #: What its label says besides, for the row's note.
    remark: str = ""


class Chronology:
    """A game session or a date that is written once holds for the rows below it."""

    def __init__(self, body: Body, dates: Dates, extent: Extent) -> None:
        reading = body.reading
        self._body, self._extent = body, extent
        self.sessions = body.column(body.index("session"), session_label)
        self.days = body.dates(dates.read)
        self.titles = body.index("title")
        self.has_places = reading.has("session", "date")
        self._by_session = reading.has("session") or reading.session is not None
        if reading.has("date"):
            self._learn(dates)
        self.place = self._peeked = RowTime()
        self.latest = self.session = self._first_session()
        self.day = self.title = ""
        #: What the file says of the time of the row that is being read.
        self.when = str(self.session) if self._by_session else ""
        extent.sessions.update(() if reading.session is None else [reading.session])
        self._now = self._first = (self.session, "")
        self._last_of: dict[object, tuple[int, str]] = {}
        self._is_rising = True
        #: How often a character's next row is later, and how often it is earlier.
        self._rises = self._falls = 0
        self._leaps: dict[bool, tuple[Cell, str, str]] = {}

    def _learn(self, dates: Dates) -> None:
        index, body = self.days.index, self._body
        sample = body.reading.sample(index)
        if not sample or any(map(needs_order, sample)):
            cells = ((n, row[index]) for n, row in body.table.rows() if index < len(row))
            dates.learn(each for each in cells if needs_order(each[1]))

    def _first_session(self) -> int:
        """For the rows above the first number, such as a prologue."""
        reading = self._body.reading
        if not reading.has("session"):
            return self._body.vocabulary.session if reading.session is None else reading.session
        labels = (self.sessions[text] for text in reading.sample(self.sessions.index))
        found = [each for each in labels if isinstance(each, SessionLabel)]
        numbers = [each.number for each in found if each.number is not None] or [0]
        return numbers[0] if numbers[0] > numbers[-1] else max(numbers[0] - 1, 0)

    def place_of(self, cells: list[str]) -> RowTime:
        texts = (cells[self.sessions.index], cells[self.days.index])
        if texts != self._peeked.texts:
            label, day = self.sessions.peek(cells), self.days.peek(cells)
            # A date that can be read in two ways is still a date, and is asked about as one.
            is_own = (
                bool(day) or is_date(texts[1]) or (label is not None and label.number is not None)
            )
            read = (self.sessions[texts[0]], self.days[texts[1]])
            is_sound = not any(isinstance(each, InputError) for each in read)
            self._peeked = RowTime(
                texts, label, day, is_own, is_sound, label.remark if label else ""
            )
        return self._peeked

    def goes_back(self, place: RowTime) -> bool:
        """Whether a row is earlier than the one above it, in a log that has so far run forwards."""
        number = place.label.number if place.label else None
        is_earlier = (
            number < self.session if number is not None else "" < (place.day or "") < self.day
        )
        return is_earlier and not self.backwards

    def start(self) -> tuple[int, str]:
        """The earliest time among the table's first rows."""
        places = list(map(self.place_of, self._body.reading.first_rows))
        numbers = [p.label.number for p in places if p.label and p.label.number is not None]
        return min(numbers, default=self.session), min(
            (p.day for p in places if p.day), default=str(date.max)
        )

    def advance(self, place: RowTime) -> None:
        self.place, label, day = place, place.label, place.day
        if label and label.number is not None:
            if label.number != self.session:
                self._is_rising &= label.number > self.session
                self.session, self.day, self.title = label.number, "", ""
                self.when, self.latest = str(label.number), max(label.number, self.latest)
            self.title = label.title or self.title
        if label:
            self._extent.sessions.add(self.session)
        if day:
            self._is_rising &= self._by_session or day >= self.day
            self.day, self.when = day, self.when if self._by_session else day
            self._extent.days.add(day)
        if self._now != (self.session, self.day):
            self._now = (self.session, self.day)

    def check(self, cells: list[str]) -> None:
        """Report the cells of a row of figures that do not say when it was."""
        self.days.of(cells)
        self.sessions.of(cells)

    def has_row(self, who: object) -> bool:
        """Whether they already have a row in this game session, or on this day."""
        return self._last_of.get(who) is self._now

    def follow(self, who: object) -> None:
        """The direction is judged within each character's rows, which may be grouped."""
        before, now = self._last_of.get(who), self._now
        if before is now:
            return
        self._last_of[who] = now
        if before is None:
            self._first = now if len(self._last_of) == 1 else self._first
            return
        if not (step := now[0] - before[0]) and before[1] and now[1]:
            step = (date.fromisoformat(now[1]) - date.fromisoformat(before[1])).days
            if abs(step) > _LEAP:
                leap = (self._body.cell(self.days.index), before[1], now[1])
                self._leaps.setdefault(step > 0, leap)
            step *= abs(step) < _NEARLY_A_YEAR
        if step > 0:
            self._rises += 1
        elif step:
            self._falls += 1

    @property
    def backwards(self) -> bool:
        if self._rises or self._falls or self._leaps:
            return self._falls > self._rises
        first, last = self._first, self._now
        return last[0] < first[0] if last[0] != first[0] else "" < last[1] < first[1]

    def order(self) -> Order:
        problems, backwards = self._body.problems, self.backwards
        if backwards:
            problems.notify("The log runs newest first, so it was read upwards.")
        by_day = self.has_places and not self._by_session
        if by_day and (leap := self._leaps.get(backwards)):
            cell, before, after = leap
            message = f"{after} follows {before}. The rows were kept in order, but check the years."
            problems.notify(problems.at(cell, message))
            return Order(not backwards, backwards)
        return Order(self._is_rising and not backwards, backwards, by_day)
