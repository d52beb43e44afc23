"""The reader of Chummer5a saves: one character, their ratings, and their log of Karma and nuyen."""

import lzma
import re
from collections import deque
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal, InvalidOperation
from functools import partial
from typing import BinaryIO, NamedTuple
from xml.etree.ElementTree import Element, ParseError

from xpledger import limits, names
from xpledger.errors import InputError
from xpledger.importing import bounds
from xpledger.importing.bounds import unreadable
from xpledger.importing.chummer_ratings import SaveRatings
from xpledger.importing.contents import Contents, Loaded
from xpledger.importing.outcome import TableReading
from xpledger.importing.rows import (
    AWARD,
    BALANCE,
    CARRIED,
    FROM_CREATION,
    NOWHERE,
    REFUND,
    SPENDING,
    Cell,
    Extent,
    Member,
    Row,
    SavedSheet,
    size,
)
from xpledger.rules.currencies import CREDITS, XP, Amount, Currency, tidy
from xpledger.rules.model import Ruleset
from xpledger.suggestions import retry

_PACKED = re.compile(rb"(?s)\]\0...(\xff{8}|.{4}\0{4})")
_XML = re.compile(rb"(\xef\xbb\xbf|\xff\xfe)?\s*<\0?(\?\0?x|character>|!DOCTYPE)")
#: By an expense's type. In lower case, that also names the element with the stored total.
_CURRENCIES = {"Karma": XP, "Nuyen": CREDITS}
#: The most that a runner who is still being built takes into play.
_MOST_CARRIED = {XP: 7, CREDITS: 5_000}
# Chummer's most thorough setting has a dictionary of 64 MB.
_MOST_MEMORY = 200_000_000


def is_own(opening: bytes) -> bool:
    return bool(_PACKED.match(opening) or _XML.match(opening))


def load(file: BinaryIO, name: str) -> Loaded:
    return partial(_read, _parsed(file, name))


class Runner(NamedTuple):
    """What a save says of a character, apart from the log."""

    name: str
    race: str | None
    skills: dict[str, int]
    #: What they take into play, by currency. It is nothing if the save has a log.
    carried: dict[str, Amount]
    notices: list[str]


def read_runner(file: BinaryIO, name: str, rules: Ruleset) -> Runner:
    with bounds.from_player():
        save = _parsed(file, name)
    ratings = SaveRatings(save).under(rules)
    return Runner(_name(save), _race(save), ratings.levels, _carried(save, rules), ratings.notices)


def _read(save: Element, contents: Contents) -> None:
    vocabulary, choices = contents.vocabulary, contents.choices
    if choices.map or choices.ignore or choices.sheet or choices.running_totals:
        plain = retry("To import it", map=None, ignore=None, sheet=None, running_totals=None)
        raise InputError("usage", "A Chummer save has no sheets or columns to choose.", plain)
    typed = choices.character or choices.subject
    name = vocabulary.typed(typed) if typed else _name(save)
    is_new, who = not vocabulary.in_full(name), vocabulary.add(name)
    ratings = SaveRatings(save).under(vocabulary.rules)
    for notice in ratings.notices:
        contents.problems.notify(notice)
    called = [text for tag in ("alias", "name") if (text := _text(save, tag))]
    if choices.subject and called and names.key(who) not in map(names.key, called):
        contents.problems.notify(f'The character in the save is called "{called[0][:80]}".')
    contents.tables.append(TableReading(None, "XML", "Chummer save", who))
    # A save holds the whole log, so an expense of any date can have gone from it.
    contents.extent = Extent(days={date.min.isoformat(), date.max.isoformat()}, characters={who})
    if not is_new:
        contents.extent.saved = SavedSheet(who, ratings.levels, ratings.left_off)
    if is_new or choices.subject:
        member = Member(who, NOWHERE, who=who, race=_race(save), skills={**ratings.levels})
        contents.members.append(member)
    contents.spool.add(_Log(save, who, contents).rows())


class _Log:
    def __init__(self, save: Element, who: str, contents: Contents) -> None:
        self._save, self._who = save, who
        self._vocabulary, self._problems = contents.vocabulary, contents.problems
        self._is_compared = bool(contents.choices.subject)

    def rows(self) -> Iterator[Row]:
        log = self._save.iterfind("expenses/expense") if _is_finished(self._save) else ()
        expenses = enumerate(log, 1)
        who, session = self._who, self._vocabulary.session
        rows = [
            Row(0, *NOWHERE, who, "", session, "", AWARD, amount, key, CARRIED)
            for key, amount in _carried(self._save, self._vocabulary.rules).items()
        ]
        for number, expense in sorted(expenses, key=lambda each: _text(each[1], "date")):
            try:
                rows.append(self._row(number, expense))
            except InputError as error:
                self._problems.add(Cell("", number, ""), error)
                self._problems.incomplete.add(self._who)
        stated = [] if self._problems.found else [*self._stated(rows)]
        for key in {row.currency for row in rows}:
            own = [row for row in rows if row.currency == key]
            self._round(own, self._vocabulary.rules.currency(key))
        yield from _marking_refunds(_when_affordable(row for row in rows if row.amount))
        yield from stated

    def _stated(self, rows: list[Row]) -> Iterator[Row]:
        """The save's own totals, which the log and the sheet must both come to."""
        who, session = self._who, self._vocabulary.session
        for kind, key in _CURRENCIES.items():
            stored = _figure(_text(self._save, kind.lower()) or "0")
            total = sum(row.change for row in rows if row.currency == key)
            currency = self._vocabulary.rules.currency(key)
            # Chummer's own sums are cut to 28 digits, so thirds need not add up to the last one.
            if _is_finished(self._save) and _rounded(stored - total, currency):
                written, found = _rounded(stored, currency), _rounded(total, currency)
                message = f"The save has {written:,} {kind}, but its log adds up to {found:,}."
                self._problems.mismatch(NOWHERE, f"{message} It may be damaged.")
                if self._is_compared:  # What the save has is then the player's claim.
                    yield Row(0, *NOWHERE, who, "", session, "", BALANCE, written, key)
            else:
                balance = _rounded(total, currency)
                yield Row(0, *NOWHERE, who, "", session, "", BALANCE, balance, key)

    def _round(self, rows: list[Row], currency: Currency) -> None:
        """Chummer divides shared rent and never rounds. Rounding the total keeps the balance."""
        total: Amount = 0
        for row in rows:
            before, total = _rounded(total, currency), total + row.change
            change = _rounded(total, currency) - before
            if change != row.change:
                row.amount = tidy(-change if row.kind == SPENDING else change)
                self._problems.notify(
                    f"Amounts of {currency.title.lower()} were rounded, so that they fit the rules "
                    "and the balance still agrees."
                )

    def _row(self, number: int, expense: Element) -> Row:
        kind, amount = _text(expense, "type"), _figure(_text(expense, "amount"))
        if kind not in _CURRENCIES:
            raise InputError("bad-row", f'An expense is of Karma or Nuyen, not "{kind[:40]}".')
        currency = self._vocabulary.rules.currency(_CURRENCIES[kind])
        if currency.key == XP:
            currency.amount(size(amount), least=0)
        try:
            day = date.fromisoformat(_text(expense, "date")[:10]).isoformat()
        except ValueError:
            raise InputError("bad-date", "The expense has no date.") from None
        is_refund = _text(expense, "refund") == "True"
        if not is_refund and (amount > 0 or _text(expense, "forcecareervisible") == "True"):
            kind = AWARD
        else:
            kind, amount = REFUND if amount > 0 else SPENDING, size(amount)
        who, session = self._who, self._vocabulary.session
        note = limits.note(_text(expense, "reason"))
        return Row(number, "", number, "", who, day, session, day, kind, amount, currency.key, note)


def _parsed(file: BinaryIO, name: str) -> Element:
    from defusedxml import DefusedXmlException, ElementTree

    most = bounds.largest().save_bytes
    data = file.read(most + 1)
    try:
        if _PACKED.match(data):
            data = lzma.LZMADecompressor(lzma.FORMAT_ALONE, _MOST_MEMORY).decompress(data, most + 1)
        bounds.check(len(data), most, "bytes in a save", name)
        save = ElementTree.fromstring(data)
    except DefusedXmlException:
        raise unreadable(name, "it declares XML entities, which Chummer never does") from None
    except (lzma.LZMAError, ParseError, ValueError, LookupError) as error:
        raise unreadable(name, f"it is not a sound Chummer save ({error})") from error
    if save.tag != "character":
        raise unreadable(name, "it is XML, but not a Chummer save", "Save it as XLSX or CSV.")
    return save


def _race(save: Element) -> str | None:
    return _text(save, "metatype") or None


def _name(save: Element) -> str:
    return limits.name(_text(save, "alias") or _text(save, "name"), "The character's name")


def _is_finished(save: Element) -> bool:
    return _text(save, "created") == "True"


def _carried(save: Element, rules: Ruleset) -> dict[str, Amount]:
    left = {} if _is_finished(save) else _CURRENCIES
    return {
        key: rules.currency(key).rounded_down(min(amount, _MOST_CARRIED[key]))
        for kind, key in left.items()
        if (amount := _figure(_text(save, kind.lower()) or "0")) > 0
    }


def _text(element: Element, tag: str) -> str:
    return element.findtext(tag, "").strip()


def _figure(text: str) -> Amount:
    try:
        if abs(figure := Decimal(text[:40])) <= limits.AMOUNT:
            return tidy(figure)
    except InvalidOperation:
        pass
    raise InputError("bad-amount", f'"{text[:40]}" is not an amount.')


def _rounded(amount: Amount, currency: Currency) -> Amount:
    return tidy(round(Decimal(amount), currency.places))


def _marking_refunds(rows: Iterable[Row]) -> Iterator[Row]:
    """A refund of more than the log has spent gives back what was spent at creation."""
    spent: dict[str, Amount] = dict.fromkeys(_CURRENCIES.values(), 0)
    for row in rows:
        if row.kind == REFUND and row.amount > spent[row.currency]:
            row.role = FROM_CREATION
        if row.kind != AWARD:
            spent[row.currency] -= row.change
        yield row


def _when_affordable(rows: Iterable[Row]) -> Iterator[Row]:
    """Chummer dates a purchase by the calendar, and its player may date the pay in the 2070s."""
    held: dict[str, Amount] = dict.fromkeys(_CURRENCIES.values(), 0)
    waiting: dict[str, deque[Row]] = {currency: deque() for currency in held}
    for row in rows:
        queue = waiting[row.currency]
        (queue.appendleft if row.kind == AWARD else queue.append)(row)
        while queue and (queue[0].kind != SPENDING or queue[0].amount <= held[row.currency]):
            held[row.currency] += queue[0].change
            yield queue.popleft()
    for queue in waiting.values():
        yield from queue
