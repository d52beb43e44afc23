"""The reader of Chummer5a saves: one character, and their log of Karma and nuyen."""

import lzma
from collections import deque
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal, InvalidOperation
from typing import BinaryIO
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from xpledger import limits
from xpledger.errors import InputError
from xpledger.importing import bounds
from xpledger.importing.bounds import unreadable
from xpledger.importing.choices import Choices
from xpledger.importing.outcome import TableReading
from xpledger.importing.problems import Problems
from xpledger.importing.rows import (
    AWARD,
    NOWHERE,
    REFUND,
    SPENDING,
    Cell,
    Extent,
    Log,
    Member,
    Order,
    Row,
    size,
)
from xpledger.importing.vocabulary import Vocabulary
from xpledger.rules.currencies import CREDITS, XP, Amount, tidy
from xpledger.suggestions import retry

#: By an expense's type. In lower case, that also names the element with the stored total.
_CURRENCIES = {"Karma": XP, "Nuyen": CREDITS}
# Chummer's most thorough setting has a dictionary of 64 MB.
_MOST_MEMORY = 200_000_000


class ChummerReader:
    def __init__(
        self,
        file: BinaryIO,
        vocabulary: Vocabulary,
        choices: Choices,
        problems: Problems,
        *,
        is_packed: bool,
    ) -> None:
        self._vocabulary, self._problems = vocabulary, problems
        if choices.mapping or choices.ignore or choices.sheet or choices.running_totals:
            plain = retry("To import it", map=None, ignore=None, sheet=None, running_totals=None)
            raise InputError("usage", "A Chummer save has no sheets or columns to choose.", plain)
        self._save = save = _parsed(file, problems.file, is_packed)
        if choices.character:
            name = vocabulary.typed(choices.character)
        else:
            name = limits.name(_text(save, "alias") or _text(save, "name"), "The character's name")
        self._is_new, self._who = not vocabulary.in_full(name), vocabulary.add(name)
        self.tables = [TableReading(None, "XML", "Chummer save", self._who)]
        # A save holds the whole log, so an expense of any date can have gone from it.
        days = {date.min.isoformat(), date.max.isoformat()}
        self.extent = Extent(days=days, characters={self._who})

    def members(self) -> list[Member]:
        return [Member(self._who, NOWHERE, who=self._who)] if self._is_new else []

    def logs(self) -> Iterable[Log]:
        return [self]

    def order(self) -> Order:
        return Order()

    def rows(self) -> Iterator[Row]:
        expenses = enumerate(self._save.iterfind("expenses/expense"), 1)
        rows: list[Row] = []
        for number, expense in sorted(expenses, key=lambda each: _text(each[1], "date")):
            try:
                rows.append(self._row(number, expense))
            except InputError as error:
                self._problems.add(Cell("", number, ""), error)
                self._problems.incomplete.add(self._who)
        for kind, currency in () if self._problems.found else _CURRENCIES.items():
            stored = _figure(_text(self._save, kind.lower()) or "0")
            total = tidy(sum(_change(row) for row in rows if row.currency == currency))
            if stored != total:
                message = f"The save has {stored:,} {kind}, but its log adds up to {total:,}."
                self._problems.mismatch(NOWHERE, f"{message} It may be damaged.")
        return _when_affordable(row for row in rows if row.amount)

    def _row(self, number: int, expense: Element) -> Row:
        kind, amount = _text(expense, "type"), _figure(_text(expense, "amount"))
        if kind not in _CURRENCIES:
            raise InputError("bad-row", f'An expense is of Karma or Nuyen, not "{kind[:40]}".')
        currency = self._vocabulary.rules.currency(_CURRENCIES[kind])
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


def _parsed(file: BinaryIO, name: str, is_packed: bool) -> Element:
    most = bounds.SAVE_BYTES
    data = file.read(most + 1)
    try:
        if is_packed:
            data = lzma.LZMADecompressor(lzma.FORMAT_ALONE, _MOST_MEMORY).decompress(data, most + 1)
        bounds.check(len(data), most, "bytes in a save", name)
        save = ElementTree.fromstring(data)
    except DefusedXmlException:
        raise unreadable(name, "it declares XML entities, which Chummer never does") from None
    except (lzma.LZMAError, ParseError, ValueError, LookupError) as error:
        raise unreadable(name, f"it is not a sound Chummer save ({error})") from error
    if save.tag != "character":
        raise unreadable(name, "it is XML, but not a Chummer save", "Save it as XLSX or CSV.")
    if _text(save, "created") != "True":
        hint = "Finish the character in Chummer, and save them in career mode."
        raise unreadable(name, "the character is still being built, and has no log", hint)
    return save


def _text(element: Element, tag: str) -> str:
    return element.findtext(tag, "").strip()


def _figure(text: str) -> Amount:
    try:
        if abs(figure := Decimal(text[:40])) <= limits.AMOUNT:
            return tidy(figure)
    except InvalidOperation:
        pass
    raise InputError("bad-amount", f'"{text[:40]}" is not an amount.')


def _change(row: Row) -> Amount:
    return -row.amount if row.kind == SPENDING else row.amount


def _when_affordable(rows: Iterable[Row]) -> Iterator[Row]:
    """Chummer dates a purchase by the calendar, and its player may date the pay in the 2070s."""
    held: dict[str, Amount] = dict.fromkeys(_CURRENCIES.values(), 0)
    waiting: dict[str, deque[Row]] = {currency: deque() for currency in held}
    for row in rows:
        queue = waiting[row.currency]
        (queue.appendleft if row.kind == AWARD else queue.append)(row)
        while queue and (queue[0].kind != SPENDING or queue[0].amount <= held[row.currency]):
            held[row.currency] += _change(queue[0])
            yield queue.popleft()
    for queue in waiting.values():
        yield from queue
