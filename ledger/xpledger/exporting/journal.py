"""The story as a double-entry journal, for ledger-cli and hledger."""

from collections.abc import Iterator
from datetime import date

from xpledger import names
from xpledger.exporting.movements import Movement, movements
from xpledger.exporting.run import ExportRun
from xpledger.history.story import Story
from xpledger.history.view import View
from xpledger.projections.summaries import summary
from xpledger.text import without_controls

#: ledger-cli refuses a line of 4,096 bytes, and a character can take four.
_LONGEST = 1_000


def journal(run: ExportRun) -> Iterator[bytes]:
    view = View(Story(run.store, run.head.last))
    accounts, calendar = _Accounts(view), view.campaign.rules.calendar
    latest = run.head.at.date()
    yield f"; {_one_line(view.campaign.name)}, up to entry {run.head.last}\n".encode()
    for moved in movements(run, view):
        if not (moved.earned or moved.spent or moved.held or moved.credits):
            continue
        entry = moved.entry
        day, text = entry.at.date(), summary(entry, calendar)
        if day > latest:
            latest = day
        if note := entry.original_note or entry.note:
            text += f" | {note}"
        if private := run.private_text(entry):
            text += f" | Private: {private}"
        run.entries += 1
        postings = _postings(moved, accounts[entry.originator_id])
        yield _transaction(day, entry.number, text, postings).encode()
    yield from map(str.encode, _assertions(view, accounts, latest))


def _transaction(day: date, number: int, text: str, postings: str) -> str:
    """Notes go in the description: both tools obey dates and expressions in a comment on it."""
    text = _one_line(text)
    transaction = f"\n{day.isoformat()} ({number}) {text[:_LONGEST]}\n{postings}"
    if len(text) > _LONGEST:
        for start in range(_LONGEST, len(text), _LONGEST):
            transaction += f"; {text[start : start + _LONGEST]}\n"
    return transaction


def _postings(moved: Movement, account: str) -> str:
    postings = f"    {account}  {xp} XP\n" if (xp := moved.available) else ""
    if moved.earned:
        postings += f"    Game:Awarded  {-moved.earned} XP\n"
    if moved.spent:
        postings += f"    Game:Spent  {moved.spent} XP\n"
    if moved.held:
        postings += f"    Game:Held  {moved.held} XP\n"
    if moved.credits:
        postings += f"    {account}  {moved.credits} Cr\n    Game:Credits  {-moved.credits} Cr\n"
    return postings


def _assertions(view: View, accounts: "_Accounts", day: date) -> Iterator[str]:
    """The figures on the sheets, so that either tool fails if its own sums differ."""
    for index, character in enumerate(view.characters()):
        if not index:
            yield f"\n{day.isoformat()} The balances on the sheets\n"
        account = accounts[character.id]
        yield f"    {account}  0 XP = {character.available} XP\n"
        yield f"    {account}  0 Cr = {character.credits} Cr\n"


class _Accounts(dict[str, str]):
    """Each stream's account. Two names that come out alike still get one each."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._taken: set[str] = set()

    def __missing__(self, stream: str) -> str:
        name = _one_line(self._view.name(stream) or "").replace(":", "-")
        if not name or names.key(name) in self._taken:
            name = f"{name} {stream}".lstrip()
        self._taken.add(names.key(name))
        return self.setdefault(stream, f"Characters:{name}")


def _one_line(text: str) -> str:
    """A line break would start a posting, two spaces an amount, and a semicolon a comment."""
    return " ".join(without_controls(text).split()).replace(";", ",")
