"""What the referee asks `amend` for, and the refusal of what an entry does not take."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from xpledger import limits
from xpledger.domain.amendment import Changes
from xpledger.domain.entry import Entry
from xpledger.domain.features.balances import Movement
from xpledger.domain.features.clock import ClockAdvanced
from xpledger.domain.features.corrections import Remark
from xpledger.domain.features.sessions import SessionStarted
from xpledger.errors import InputError
from xpledger.history.intent import derived_entry_error, is_derived
from xpledger.rules.currencies import Amount
from xpledger.suggestions import Blank, Suggestion, retry, suggest
from xpledger.text import listed
from xpledger.writing.batch import Batch

#: These are about more than one entry, and so are not for an entry's own kind to carry out.
_BEYOND_THE_ENTRY: dict[type[Entry], tuple[str, ...]] = {
    Entry: ("character", "session", "before", "new_note"),
    Movement: ("party", "table", "everyone", "except_", "split"),
    SessionStarted: ("number",),
    ClockAdvanced: ("stop_at_breakdown",),
}
_SAID_AS = {"in_": "currency", "session": "place", "before": "place", "new_note": "note"}
_SAID_AS |= dict.fromkeys(("table", "everyone", "except_", "split"), "party")


class WatchedChanges(Changes):
    """Notes what a kind has read of it, so that nothing asked for is ignored in silence."""

    def __init__(self, changes: Changes) -> None:
        super().__init__(changes)
        self.unread = set(changes)

    def __getitem__(self, name: str) -> Any:
        self.unread.discard(name)
        return super().__getitem__(name)

    def get(self, name: str, default: Any = None) -> Any:
        self.unread.discard(name)
        return super().get(name, default)


class Amendment(NamedTuple):
    #: What the entry's own kind takes. The rest is about whose it is and where it stands.
    changes: WatchedChanges
    character: str | None = None
    session: int | None = None
    before: int | None = None
    new_note: str | None = None
    party: bool = False
    table: Sequence[str] = ()
    everyone: bool = False
    except_: Sequence[str] = ()
    #: Whether the amount is a sum to be divided among the recipients.
    split: bool = False
    number: int | None = None
    stop_at_breakdown: bool = False
    #: The sum that was divided, once the amount in `changes` is one share of it.
    share_of: Amount = 0

    @classmethod
    def of(cls, entry: Entry, asked: Changes) -> "Amendment":
        beyond = [
            n for sort, ns in _BEYOND_THE_ENTRY.items() if isinstance(entry, sort) for n in ns
        ]
        own = {name: value for name, value in asked.items() if name not in beyond}
        return cls(WatchedChanges(own), **{name: asked[name] for name in asked.keys() - own})

    @property
    def moves(self) -> bool:
        return (self.session, self.before) != (None, None)

    @property
    def names_a_group(self) -> bool:
        return bool(self.party or self.table or self.everyone)

    @property
    def changes_recipients(self) -> bool:
        return self.names_a_group or bool(self.except_)

    @property
    def only_relabels(self) -> bool:
        """Whether it asks for no more than a note or a game session's number."""
        return self._replace(new_note=None, number=None) == Amendment(WatchedChanges({}))

    def note_of(self, entry: Entry) -> str:
        return entry.own_note if self.new_note is None else limits.note(self.new_note)


def not_amendable(batch: Batch, entry: Entry, refused: Changes, allowed: list[str]) -> InputError:
    """`refused` is what the entry does not take. If it is empty, nothing was asked for."""
    if is_derived(batch.story, entry):
        return derived_entry_error(batch.story, entry)
    advice: list[str | Suggestion] = []
    if isinstance(entry, Remark):
        advice = [suggest("To take it out", "void", entries=[entry.shown_number])]
    elif isinstance(entry, SessionStarted) and refused.keys() & {"session", "before"}:
        before = refused.get("before", Blank.NUMBER)
        advice = [
            suggest("To put in a start", "session_start", before=before),
            suggest("To take this one out", "session_merge", session=entry.session),
        ]
    elif isinstance(entry, ClockAdvanced) and refused.keys() & {"roll", "rolls"}:
        advice = ["A roll belongs to its check, so amend the entry of that check."]
    elif not refused:
        own = batch.notes["note"] or Blank.TEXT
        advice = [
            "A note here is only your reason for amending.",
            retry("To change the entry's own note", note=None, new_note=own),
        ]
    said_as = _SAID_AS | ({} if "party" in allowed else {"table": "table"})
    words = dict.fromkeys(said_as.get(n, n.strip("_").replace("_", " ")) for n in allowed)
    can = f"can be amended in its {listed([*words], 'or')}" if words else "cannot be amended"
    error = InputError(
        "not-amendable", f"Entry {entry.shown_number} ({entry.kind}) {can}.", *advice
    )
    return error.at(min(refused)) if refused else error
