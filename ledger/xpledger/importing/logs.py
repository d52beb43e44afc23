"""Reading the XP movements of a long log or a wide grid."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import count

from xpledger import names
from xpledger.errors import InputError
from xpledger.importing.body import ABSENT, Body
from xpledger.importing.cells import is_blank, levelled
from xpledger.importing.dates import Dates
from xpledger.importing.spool import AWARD, BALANCE, EMPTY, PURCHASE, SPENDING, LogRow
from xpledger.importing.unknown_names import Strangers

#: A game session and a date's number. A row with no date has its neighbour's, negated: that
#: keeps its place when the log is sorted by date.
When = tuple[int, int]


class LogLayout:
    """What the two layouts share: when each row happened, and which way time runs."""

    def __init__(self, body: Body, dates: Dates, current_session: int) -> None:
        self.body = body
        read = body.figures.session if body.header.has("session") else lambda _: current_session
        self._session = body.column(body.index("session"), read)
        self._day = body.column(body.index("date"), lambda text: dates.number(text, body.row))
        #: Each character of the log, with their earliest game session.
        self.earliest: dict[str, int] = {}
        self.without_xp = 0
        #: Whether no row's game session is earlier than that of the row above.
        self.is_rising = True
        self._first: When | None = None
        self._last: When = (0, 0)
        self._latest: dict[str, When] = {}
        self._rises = self._falls = 0
        self._day_steps: Counter[tuple[int, int]] = Counter()

    def movements(self) -> Iterator[LogRow]:
        raise NotImplementedError

    def runs_backwards(self, days: list[str]) -> bool:
        """Judged within each character's rows, since a log may be grouped by character."""

        def rise(old: int, new: int) -> int:
            before, after = days[abs(old)], days[abs(new)]
            return (after > before) - (after < before) if before and after else 0

        rises, falls = self._rises, self._falls
        for step, times in self._day_steps.items():
            rises, falls = rises + times * (rise(*step) > 0), falls + times * (rise(*step) < 0)
        if rises or falls:
            return falls > rises
        first, last = self._first or self._last, self._last
        return (last[0] - first[0] or rise(first[1], last[1])) < 0

    def _when(self, cells: list[str]) -> When:
        session = self._session[cells[self._session.index]] or 0
        day, last = self._day[cells[self._day.index]], self._last
        if session != last[0] or (day or 0) != max(last[1], 0):
            self.is_rising &= session >= last[0]
            self._last = (session, day or -abs(last[1]))
        return self._last

    def _follow(self, who: str, when: When) -> None:
        before, self._latest[who] = self._latest.get(who), when
        if before is None:
            self._first, self.earliest[who] = self._first or when, when[0]
        elif when[0] > before[0]:
            self._rises += 1
        elif when[0] < before[0]:
            self._falls += 1
            self.earliest[who] = min(when[0], self.earliest[who])
        elif before[1] != when[1]:
            self._day_steps[before[1], when[1]] += 1


class LongLog(LogLayout):
    def movements(self) -> Iterator[LogRow]:
        body, found, numbers = self.body, self.body.problems.found, count()
        character = body.column(body.index("character"), self._character)
        self._signed = signed = body.summed(max(body.index("xp"), body.index("awarded")))
        self._spent = spent = body.summed(body.index("spent"))
        self._spent_is_negative: bool | None = None
        skills = body.column(body.index("skill"), self._skill)
        levels = body.column(body.index("level"), body.figures.level)
        balances = body.column(body.index("balance"), body.figures.whole)
        for cells in body.rows():
            problems = len(found)
            when, who = self._when(cells), character[cells[character.index]]
            gain, paid = signed.of(cells), spent.of(cells)
            skill, level = skills[cells[skills.index]], levels[cells[levels.index]]
            note, balance = body.note(cells), balances[cells[balances.index]]
            if len(found) == problems and (paid is not None or skill or (gain and gain < 0)):
                gain, paid, level = self._spending(gain, paid, skill, level)
            if who is None or len(found) > problems:
                body.problems.incomplete.add(who or "")
                continue
            self._follow(who, when)
            row, (session, day) = body.row, when
            if gain:
                after = balance if paid is None else None
                yield next(numbers), row, who, session, day, AWARD, gain, "", 0, note, after
            if paid is not None:
                kind, name = (PURCHASE, skill[0]) if skill else (SPENDING, "")
                yield (
                    next(numbers),
                    row,
                    who,
                    session,
                    day,
                    kind,
                    paid,
                    name,
                    level or 0,
                    note,
                    balance,
                )
            elif not gain:
                self.without_xp += 1
                yield next(numbers), row, who, session, day, BALANCE, 0, "", 0, "", balance

    def _character(self, text: str) -> str:
        if not text.strip():
            raise InputError("unknown-name", "The character is missing.")
        return self.body.vocabulary.name(text, "character")

    def _skill(self, text: str) -> tuple[str, int | None] | None:
        if is_blank(text):
            return None
        vocabulary = self.body.vocabulary
        name, level = (text, None) if vocabulary.get(text, "skill") else levelled(text)
        return vocabulary.name(name, "skill", "ability"), level

    def _spending(
        self,
        gain: int | None,
        paid: int | None,
        skill: tuple[str, int | None] | None,
        level: int | None,
    ) -> tuple[int | None, int | None, int | None]:
        """What a row awards, what it pays, and the level that it buys."""
        body, refuse = self.body, partial(InputError, "bad-row")
        if paid:
            if self._spent_is_negative not in (None, paid < 0):
                message = f"{paid} has another sign than the spending above it."
                body.problem(self._spent.index, refuse(message, "Write a refund as an award."))
            elif gain and gain < 0:
                body.problem(self._signed.index, refuse("The row spends XP in two columns."))
            else:
                self._spent_is_negative = paid < 0
        elif gain and gain < 0:
            gain, paid = None, gain
        if not skill:
            if paid and level:
                body.problem(body.index("skill"), refuse(f"Level {level} is of no skill."))
            return gain, abs(paid) if paid else None, None
        if paid is None and gain != 0:
            index = self._signed.index if self._spent.index == ABSENT else self._spent.index
            hint = f"If {gain} is its price, write -{gain}, or give --map spent=COLUMN."
            message = f"{skill[0]} is named, but no XP is spent on it."
            body.problem(index, refuse(message, hint if gain else ""))
        elif level == 0 or skill[1] == 0:
            body.problem(body.index("skill"), refuse(f"{skill[0]} 0 cannot be bought."))
        elif level and skill[1] and level != skill[1]:
            body.problem(body.index("level"), refuse(f"The level is both {skill[1]} and {level}."))
        return gain, abs(paid or 0), level or skill[1]


class WideGrid(LogLayout):
    def movements(self) -> Iterator[LogRow]:
        body, found, numbers = self.body, self.body.problems.found, count()
        named = body.header.named("character")
        columns = [(who, body.summed(named[who])) for who in sorted(named, key=names.key)]
        strangers = Strangers(body)
        for cells in body.rows():
            strangers.read(cells)
            problems = len(found)
            (session, day), note = self._when(cells), body.note(cells)
            is_placed = len(found) == problems
            for who, column in columns:
                xp = column.of(cells) or 0
                if is_placed:
                    self._follow(who, (session, day))
                    kind = AWARD if xp > 0 else SPENDING if xp else EMPTY
                    yield (
                        next(numbers),
                        body.row,
                        who,
                        session,
                        day,
                        kind,
                        abs(xp),
                        "",
                        0,
                        note,
                        None,
                    )
                if not (is_placed and column.is_sound):
                    body.problems.incomplete.add(who)
        strangers.refuse()
