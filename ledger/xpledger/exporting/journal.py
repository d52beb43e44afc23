"""The story as a double-entry journal, for ledger-cli and hledger."""

import re
from collections.abc import Iterator
from datetime import date, datetime
from functools import cache, lru_cache, partial

from msgspec.structs import astuple

from xpledger import names
from xpledger.domain.character import Balance
from xpledger.domain.kinds import summary
from xpledger.exporting.movements import movements, terms_of
from xpledger.exporting.run import ExportRun
from xpledger.history.story import Story
from xpledger.history.view import View
from xpledger.rules.currencies import XP, Amount, tidy
from xpledger.rules.model import Ruleset
from xpledger.text import without_controls

#: ledger-cli refuses a line of 4,096 bytes, and a character can take four.
_LONGEST = 1_000


def journal(run: ExportRun) -> Iterator[bytes]:
    view = View(Story(run.store, run.head.last))
    accounts, campaign = _Accounts(view), view.campaign
    starts = view.story.timeline.sessions
    played = {start.session: start.played for start in starts}
    # The same few amounts come round again and again.
    postings_of = lru_cache(maxsize=65_536)(partial(_postings, campaign.rules))
    latest = run.head.at.date().isoformat()
    secrets = ", with private notes" * run.private
    yield f"; {_one_line(view.campaign.name)}, up to entry {run.head.last}{secrets}\n".encode()
    for moved in movements(run, view, totals=False):
        entry, postings = moved.entry, ""
        for key, change in moved.moved.items():
            postings += postings_of(accounts[entry.originator_id], key, astuple(change))
        if not postings:
            continue
        day = (entry.source and entry.source.played) or played.get(entry.place[0])
        day, text = _date(day) if day else _day_of(entry.at), summary(entry, campaign)
        if day > latest:
            latest = day
        if note := entry.original_note or entry.note:
            text += f" | {note}"
        if run.private and (private := run.private_text(view.story, entry)):
            text += f" | Private: {private}"
        run.entries += 1
        yield _transaction(day, entry.stands_for or entry.number, text, postings).encode()
    yield from map(str.encode, _assertions(view, accounts, latest))


@lru_cache(maxsize=1)
def _day_of(at: datetime) -> str:
    return at.date().isoformat()


def _transaction(day: str, number: int, text: str, postings: str) -> str:
    """Notes go in the description: both tools obey dates and expressions in a comment on it."""
    text = _one_line(text)
    transaction = f"\n{day} ({number}) {text[:_LONGEST]}\n{postings}"
    if len(text) > _LONGEST:
        for start in range(_LONGEST, len(text), _LONGEST):
            transaction += f"; {text[start : start + _LONGEST]}\n"
    return transaction


def _postings(rules: Ruleset, account: str, key: str, totals: tuple[Amount, ...]) -> str:
    change, currency = Balance(*totals), rules.currency(key)
    amounts = {account: change.available}
    if key == XP:
        amounts |= {"Game:Awarded": -change.earned, "Game:Transferred": -change.transferred}
        amounts |= {"Game:Spent": change.spent, "Game:Held": change.held}
    else:
        amounts[f"Game:{_account_name(currency.title)}"] = -change.available
    unit = _commodity(currency.unit)
    return "".join(f"    {name}  {tidy(each)} {unit}\n" for name, each in amounts.items() if each)


def _assertions(view: View, accounts: "_Accounts", day: str) -> Iterator[str]:
    """The figures on the sheets, so that either tool fails if its own sums differ."""
    currencies = terms_of(view).currencies
    for index, character in enumerate(view.characters()[0]):
        if not index:
            yield f"\n{day} The balances on the sheets\n"
        account = accounts[character.id]
        for key, currency in currencies.items():
            unit = _commodity(currency.unit)
            yield f"    {account}  0 {unit} = {tidy(character.balance(key).available)} {unit}\n"


class _Accounts(dict[str, str]):
    """Each stream's account. Two names that come out alike still get one each."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._taken: set[str] = set()

    def __missing__(self, stream: str) -> str:
        name = _account_name(self._view.name(stream) or "")
        if not name or names.key(name) in self._taken:
            name = f"{name} {stream}".lstrip()
        self._taken.add(names.key(name))
        return self.setdefault(stream, f"Characters:{name}")


@cache
def _commodity(unit: str) -> str:
    """Both tools take a plain word as it is, and anything else in quotes."""
    return unit if unit.isalpha() else '"' + re.sub(r'["\\]', "'", _one_line(unit)) + '"'


@lru_cache(maxsize=4096)
def _date(played: str) -> str:
    """Nothing but a date may begin a transaction, whatever is stored."""
    return date.fromisoformat(played).isoformat()


def _account_name(text: str) -> str:
    return _one_line(text).replace(":", "-")


def _one_line(text: str) -> str:
    """A line break would start a posting, two spaces an amount, and a semicolon a comment."""
    return " ".join(without_controls(text).split()).replace(";", ",")
