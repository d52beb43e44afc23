"""The story as a double-entry journal, for ledger-cli and hledger."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from functools import cache, partial

from xpledger import names
from xpledger.domain.character import Balance, Character
from xpledger.domain.kinds import summary
from xpledger.exporting.movements import Movement, story_as
from xpledger.exporting.run import ExportRun
from xpledger.history.story import Story
from xpledger.history.view import View
from xpledger.projections.entries import own_day
from xpledger.projections.sheet import Terms
from xpledger.rules.currencies import XP, Amount, Currency, tidy
from xpledger.text import without_controls

#: ledger-cli refuses a line of 4,096 bytes, and a character can take four.
_LONGEST = 1_000


def journal(run: ExportRun) -> Iterator[bytes]:
    view = View(Story(run.store, run.head.last))
    characters = [*view.characters()[0], *map(view.character, view.accounts())]
    accounts = _accounts(view, characters, run.store.streams())
    secrets = ", with private notes" * run.private
    yield f"; {_one_line(view.campaign.name)}, up to entry {run.head.last}{secrets}\n".encode()
    yield from story_as(partial(_transactions, accounts), run, view, totals=False)
    last_day = max(run.written.last_day, _day_of(run.head.at))
    yield "".join(_assertions(view, characters, accounts, last_day)).encode()


def _transactions(
    accounts: dict[str, str], run: ExportRun, view: View, movements: Iterable[Movement]
) -> Iterator[str]:
    campaign, written = view.campaign, run.written
    played = {start.session: start.played for start in view.story.timeline.sessions}
    checked = cache(_date)  # A campaign has few days of play, however long it is.
    writer_for = cache(lambda key: _Postings(campaign.rules.currency(key)))
    for entry, _, moved in movements:
        postings = ""
        for key, change in moved.items():
            postings += writer_for(key).of(accounts[entry.originator_id], change)
        if not postings:
            continue
        day = own_day(entry) or played.get(entry.place[0])
        day, text = checked(day) if day else _day_of(entry.at), summary(entry, campaign)
        if day > written.last_day:
            written.last_day = day
        if note := entry.original_note or entry.note:
            text += f" | {note}"
        if run.private and (private := run.private_text(view.story, entry)):
            text += f" | Private: {private}"
        written.entries += 1
        yield f"\n{day} ({entry.stands_for or entry.number}) {_described(text, postings)}"


def _day_of(at: datetime) -> str:
    return at.date().isoformat()


def _described(text: str, postings: str) -> str:
    """Notes go in the description: both tools obey dates and expressions in a comment on it."""
    text = _one_line(text)
    if len(text) <= _LONGEST:
        return f"{text}\n{postings}"
    first, *rest = (text[start : start + _LONGEST] for start in range(0, len(text), _LONGEST))
    return f"{first}\n{postings}" + "".join(f"; {each}\n" for each in rest)


class _Postings:
    """Those of one currency: to the character's account, and to the game's own."""

    def __init__(self, currency: Currency) -> None:
        self._unit = _commodity(currency.unit)
        self._game = None if currency.key == XP else f"Game:{_account_name(currency.title)}"

    def of(self, account: str, change: Balance) -> str:
        available = change.available
        amounts: tuple[tuple[str, Amount], ...]
        if self._game:
            amounts = (account, available), (self._game, -available)
        else:
            amounts = (
                (account, available),
                ("Game:Awarded", -change.earned),
                ("Game:Transferred", -change.transferred),
                ("Game:Spent", change.spent),
                ("Game:Held", change.held),
            )
        lines = ""
        for name, amount in amounts:
            if amount:
                lines += f"    {name}  {tidy(amount)} {self._unit}\n"
        return lines


def _assertions(
    view: View, characters: list[Character], accounts: dict[str, str], day: str
) -> Iterator[str]:
    """The figures on the sheets, so that either tool fails if its own sums differ."""
    currencies = Terms.of(view.campaign, *characters).currencies
    for index, character in enumerate(characters):
        if not index:
            yield f"\n{day} The balances on the sheets\n"
        account = accounts[character.id]
        for key, currency in currencies.items():
            unit = _commodity(currency.unit)
            yield f"    {account}  0 {unit} = {tidy(character.balance(key).available)} {unit}\n"


def _accounts(view: View, characters: list[Character], streams: list[str]) -> dict[str, str]:
    """Each stream's account. Two names that come out alike still get one each."""
    accounts, taken = {}, set[str]()
    branches = {each.id: "Accounts" for each in characters if each.is_account}
    for stream in dict.fromkeys([*(each.id for each in characters), *streams]):
        name = _account_name(view.name(stream) or "")
        if not name or names.key(name) in taken:
            name = f"{name} {stream}".lstrip()
        taken.add(names.key(name))
        accounts[stream] = f"{branches.get(stream, 'Characters')}:{name}"
    return accounts


def _commodity(unit: str) -> str:
    """Both tools take a plain word as it is, and anything else in quotes."""
    return unit if unit.isalpha() else '"' + re.sub(r'["\\]', "'", _one_line(unit)) + '"'


def _date(played: str) -> str:
    """Nothing but a date may begin a transaction, whatever is stored."""
    return date.fromisoformat(played).isoformat()


def _account_name(text: str) -> str:
    return _one_line(text).replace(":", "-")


def _one_line(text: str) -> str:
    """A line break would start a posting, two spaces an amount, and a semicolon a comment."""
    if not text.isprintable() or "  " in text:
        text = " ".join(without_controls(text).split())
    return text.strip().replace(";", ",")
