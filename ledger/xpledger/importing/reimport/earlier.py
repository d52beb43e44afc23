"""What the ledger holds that a row could be: entries that were imported, and typed ones.

An imported entry's `Source` keeps its row's key and value. A key is the game session (failing
that, the date), the kind, and any currency but XP: "3a", or "2026-03-14s:credits". Format 1 put a
rank after the kind, which is no longer needed.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from xpledger.domain.entry import Entry, Source
from xpledger.domain.features.abilities import AbilityRaised
from xpledger.domain.features.balances import Earning, Movement, Refunded
from xpledger.domain.features.corrections import EntryVoided
from xpledger.domain.features.deductions import Deducted
from xpledger.domain.features.skills import SkillPurchased
from xpledger.domain.fold import Corrections
from xpledger.history.story import Story
from xpledger.history.trail import trail_of
from xpledger.importing.rows import AWARD, PURCHASE, REFUND, SPENDING, Row
from xpledger.rules.currencies import XP, Amount, tidy

#: The kinds in the key of a roster's row. The second says that its XP was that day's.
ROSTER, CURRENT_ROSTER = ROSTERS = "c", "n"
#: The key of a rating from a later save, which is no row.
RATING = "g"
_KEY = re.compile(r"([\d-]*)([a-z])\d*(?::(.*))?", re.DOTALL)


class Look(Struct, frozen=True, gc=False):
    """All by which a row is known. `who` is the character's id."""

    who: str
    when: str
    kind: str
    currency: str
    value: str
    note: str

    @classmethod
    def of(cls, row: Row, who: str) -> "Look":
        return cls(who, row.when, row.kind, row.currency, value_of(row), row.note)


def key_of(row: Row) -> str:
    return row.when + row.kind if row.currency == XP else f"{row.when}{row.kind}:{row.currency}"


def value_of(row: Row) -> str:
    return _value(row.amount, row.skill, row.level) if row.skill else str(row.amount)


def _value(amount: Amount, skill: str, level: int) -> str:
    return f"{tidy(amount)} {skill} {level or ''}".strip()


class Earlier(Struct, gc=False, eq=False):
    """One row's entries, or one typed entry, in their latest versions."""

    entries: list[Entry]
    stands: bool
    #: As the row was when it was last imported. A typed entry has only `now`.
    source: Source | None
    then: Look
    is_corrected: bool = False

    @property
    def entry(self) -> Entry:
        return self.entries[0]

    @property
    def series(self) -> str:
        """The imports that continue one another share it. Format 1 had only the file's name."""
        return (self.source.series or self.source.file) if self.source else ""

    @property
    def is_format_1(self) -> bool:
        return bool(self.source and not self.source.series)

    def now(self) -> list[Look]:
        """As the referee has corrected it. A purchase may or may not name its level."""
        entry, then = self.entries[-1], self.then
        when = str(entry.session) if then.when.isdigit() else then.when
        look = _look(entry, when)
        if not look:
            return []
        if isinstance(entry, SkillPurchased):
            paid = sum(each.xp for each in self.entries if isinstance(each, SkillPurchased))
            return [replace(look, value=_value(paid, entry.skill, n)) for n in (0, entry.level)]
        return [look]

    def __str__(self) -> str:
        source, number = self.source, self.entry.shown_number
        return (
            f"entry {number}, from {source.file}, row {source.row}" if source else f"entry {number}"
        )


def earlier_of(story: Story, stream: str) -> list[Earlier]:
    """Voided and amended rows are included, since the file may still hold them as they were."""
    found: list[Earlier] = []
    purchases: dict[tuple[Source, str], Earlier] = {}
    for original, latest, stands in _versions(story, stream):
        if not (source := latest.source):
            look = _look(latest, str(latest.session))
            if stands and look and look.who == stream:
                found.append(Earlier([latest], True, None, look))
        elif (source.character or original.originator_id) == stream and source.key != RATING:
            when, kind, currency = _parts(source.key)
            note = original.note if source.note is None else source.note
            look = Look(stream, when, kind, currency, source.value, note)
            each = first = Earlier([latest], stands, source, look, latest.amends > 0)
            # One row that buys several levels is an entry for each.
            if isinstance(latest, SkillPurchased):
                first = purchases.setdefault((source, original.batch * (kind == PURCHASE)), each)
            if first is each:
                found.append(each)
            elif stands:
                first.entries, first.stands = [*first.entries * first.stands, latest], True
    return found


def _versions(story: Story, stream: str) -> Iterator[tuple[Entry, Entry, bool]]:
    """Of each entry that was ever the stream's: the first, the latest, and whether it stands."""
    events = story.events(stream)
    corrections, seen = Corrections(events), set[int]()
    for event in events:
        if event.corrects or (origin := event.amends or event.number) in seen:
            continue
        if origin in corrections.latest:
            seen.add(origin)
            trail = trail_of(story, event)
            original = trail.versions[0]
            if trail.stands or not (
                trail.is_undone(original) or _was_taken_back(story, trail.latest)
            ):
                yield original, trail.latest, trail.stands
        elif event.batch not in corrections.undone:
            yield event, event, True


def _was_taken_back(story: Story, entry: Entry) -> bool:
    """By an undo, or by an import that found its row gone. Either way the row would be new."""
    corrections = story.corrections(entry.originator_id)
    voids = [
        each
        for each in corrections.about(entry.origin)
        if isinstance(each, EntryVoided) and not corrections.is_undone(each)
    ]
    return bool(voids) and (voids[-1].forgets or voids[-1].source is not None)


def _look(entry: Entry, when: str) -> Look | None:
    if isinstance(entry, Deducted):
        kind, currency, value = AWARD, entry.currency, str(tidy(-entry.amount))
    elif isinstance(entry, Movement):
        kind = AWARD if isinstance(entry, Earning) else SPENDING
        kind = REFUND if isinstance(entry, Refunded) else kind
        currency, value = entry.currency, str(tidy(entry.amount))
    elif charge := next(iter(entry.charges), None):
        bought = entry.ability if isinstance(entry, AbilityRaised) else getattr(entry, "skill", "")
        kind, currency, value = (
            PURCHASE if bought else SPENDING,
            charge[0],
            _value(charge[1], bought, 0),
        )
    else:
        return None
    return Look(entry.originator_id, when, kind, currency, value, entry.own_note)


@lru_cache(maxsize=4096)
def _parts(key: str) -> tuple[str, str, str]:
    found = _KEY.fullmatch(key)
    return (found[1], found[2], found[3] or XP) if found else ("", "", XP)
