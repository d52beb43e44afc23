"""What the referee asks `amend` for, and whether the entry takes it."""

from collections.abc import Sequence
from typing import NamedTuple

from xpledger import limits
from xpledger.domain.amendment import Changes
from xpledger.domain.entry import Entry
from xpledger.domain.features.clock import ClockAdvanced
from xpledger.domain.features.corrections import Remark
from xpledger.domain.features.sessions import SessionStarted
from xpledger.domain.kinds import DECLARED
from xpledger.errors import InputError
from xpledger.history.intent import derived_entry_error, is_derived
from xpledger.suggestions import Blank, Suggestion, retry, suggest
from xpledger.text import listed
from xpledger.writing.batch import Batch


class Amendment(NamedTuple):
    #: What the entry's own kind takes. The rest is about whose it is and where it stands.
    changes: Changes
    character: str | None
    session: int | None
    before: int | None
    new_note: str | None
    party: bool
    except_: list[str]
    number: int | None
    stop_at_breakdown: bool
    #: Whether the amount is a sum to be divided among the recipients.
    split: bool = False
    #: Those that an award was for, or the one of a seat.
    tables: Sequence[str] = ()

    @property
    def asked(self) -> set[str]:
        others = {
            "character": self.character is not None,
            "place": (self.session, self.before) != (None, None),
            "note": self.new_note is not None,
            "party": self.party or self.except_ or self.tables,
            "number": self.number is not None,
            "stop_at_breakdown": self.stop_at_breakdown,
        }
        return {*self.changes, *(name for name, is_asked in others.items() if is_asked)}

    def note_of(self, entry: Entry) -> str:
        return entry.own_note if self.new_note is None else limits.note(self.new_note)


_SAID_AS = {"in": "currency", "xp": "amount"}


def check_amendable(batch: Batch, entry: Entry, request: Amendment) -> None:
    asked, allowed = request.asked, [*DECLARED[type(entry)].amendable]
    if is_derived(batch.story, entry):
        if not entry.rolls or asked != {"roll"}:
            raise derived_entry_error(batch.story, entry)
        return
    if not isinstance(entry, Remark):
        allowed.append("note")
    if (asked or (allowed and batch.notes["private"])) and asked <= set(allowed):
        return
    advice: list[str | Suggestion] = []
    if isinstance(entry, Remark):
        advice = [suggest("To take it out", "void", entries=[entry.shown_number])]
    elif isinstance(entry, SessionStarted) and "place" in asked:
        advice = [
            suggest("To put in a start", "session_start", before=request.before or Blank.NUMBER),
            suggest("To take this one out", "session_merge", session=entry.session),
        ]
    elif isinstance(entry, ClockAdvanced) and "roll" in asked:
        advice = ["A roll belongs to its check, so amend the entry of that check."]
    elif not asked:
        own = batch.notes["note"] or Blank.TEXT
        advice = [
            "A note here is only your reason for amending.",
            retry("To change the entry's own note", note=None, new_note=own),
        ]
    plain = (name.strip("_").replace("_", " ") for name in allowed)
    words = list(dict.fromkeys(_SAID_AS.get(name, name) for name in plain))
    can = f"can be amended in its {listed(words, 'or')}" if words else "cannot be amended"
    raise InputError("not-amendable", f"Entry {entry.shown_number} ({entry.kind}) {can}.", *advice)
