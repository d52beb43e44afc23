"""The new rows that look like a typed entry, or like a row of another file.

They do if they give one character the same amount, at what could be the same time.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from datetime import timedelta

from xpledger.history.timeline import Timeline
from xpledger.importing.reimport.difference import Pair
from xpledger.importing.reimport.earlier import ROSTERS, Earlier, Look
from xpledger.importing.rows import FIRST_TOTAL, OPENING, PURCHASE, SPENDING, Row

_A_DAY = timedelta(days=1)


def lookalikes(
    entries: Iterable[Earlier],
    rows: Callable[[], Iterable[Row]],
    streams: Mapping[str, str],
    timeline: Timeline,
) -> Iterator[Pair]:
    if not (entries := list(entries)):
        return
    wanted = {_outline(Look.of(row, streams[row.who])) for row in rows()}
    days = {start.session: start.played for start in timeline.sessions}
    index: dict[Hashable, dict[Earlier, None]] = defaultdict(dict)
    filed: dict[Earlier, list[Hashable]] = {}
    for each in entries:
        is_as_imported = not each.is_corrected and each.then.kind not in ROSTERS
        for look in [each.then] if is_as_imported else each.now()[:1]:
            if (outline := _outline(look)) in wanted:
                filed[each] = [(outline, time) for time in _times(each, days)]
                for key in filed[each]:
                    index[key][each] = None
    for row in rows() if index else ():
        if row.role in (OPENING, FIRST_TOTAL):
            continue  # These allow for what the character already has.
        outline = _outline(Look.of(row, streams[row.who]))
        alike = (each for time in _times_of(row) for each in index.get((outline, time), ()))
        if found := next((each for each in alike if _could_be(each, row)), None):
            for key in filed[found]:
                del index[key][found]
            yield found, row


def _outline(look: Look) -> Hashable:
    kind = SPENDING if look.kind == PURCHASE else look.kind
    return look.who, kind, look.currency, look.value.partition(" ")[0]


def _times(each: Earlier, days: Mapping[int, str | None]) -> set[Hashable]:
    """All that an entry answers to. A row asks for these in `_times_of`."""
    look, source, session = each.then, each.source, each.entry.session
    if look.kind in ROSTERS:
        return {"no time"}
    times: set[Hashable] = {("placed in", session), ("note", look.note)}
    if look.when.isdigit():
        times |= {("session", session), ("day", days.get(session))}
    elif source and not source.played:
        times.add(("session", session))
    if not source:
        return {*times, "typed"}
    if source.played:
        return {*times, ("day", source.played)}
    times.add(("undated in", session))
    return times if look.when or look.note else {*times, "no time"}


def _times_of(row: Row) -> Iterator[Hashable]:
    if row.day:
        yield "day", row.day
    if row.when.isdigit():
        yield "session", row.session
    elif row.when:
        yield from (("undated in", row.session), "typed")
    else:
        yield ("placed in", row.session)
        yield ("note", row.note) if row.note else "no time"


def _could_be(each: Earlier, row: Row) -> bool:
    """Nothing is typed long before it is played, and two skills at one price are still two."""
    is_typed_early = not each.source and (each.entry.at + _A_DAY).date().isoformat() < row.day
    if is_typed_early and not row.when.isdigit() and each.entry.session != row.session:
        return False
    bought = each.then.value.partition(" ")[2]
    return not (row.skill and each.then.kind == PURCHASE) or bought.startswith(row.skill)
