"""The new rows that look like a typed entry, or like a row of another file.

They do if they give one character the same amount, at what could be the same time.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping

from xpledger.history.timeline import Timeline
from xpledger.importing.reimport.difference import Pair
from xpledger.importing.reimport.earlier import ROSTERS, Earlier, Look
from xpledger.importing.rows import FIRST_TOTAL, OPENING, PURCHASE, SPENDING, Row


def lookalikes(
    entries: Iterable[Earlier], rows: Iterable[Row], streams: Mapping[str, str], timeline: Timeline
) -> Iterator[Pair]:
    days = {start.session: start.played for start in timeline.sessions}
    index: dict[Hashable, dict[Earlier, None]] = defaultdict(dict)
    filed: dict[Earlier, list[Hashable]] = {}
    for each in entries:
        is_as_imported = not each.is_corrected and each.then.kind not in ROSTERS
        looks = [each.then] if is_as_imported else each.now()[:1]
        filed[each] = [(_outline(look), time) for look in looks for time in _times(each, days)]
        for key in filed[each]:
            index[key][each] = None
    for row in rows if index else ():
        if row.role in (OPENING, FIRST_TOTAL):
            continue  # These allow for what the character already has.
        outline = _outline(Look.of(row, streams[row.who]))
        alike = (each for time in _times_of(row) for each in index.get((outline, time), ()))
        if found := next((each for each in alike if _could_buy_the_same(each, row)), None):
            for key in filed[found]:
                del index[key][found]
            yield found, row


def _outline(look: Look) -> Hashable:
    kind = SPENDING if look.kind == PURCHASE else look.kind
    return look.who, kind, look.currency, look.value.partition(" ")[0]


def _times(each: Earlier, days: Mapping[int, str | None]) -> set[Hashable]:
    """Each is answered by one of `_times_of`."""
    look, source, session = each.then, each.source, each.entry.session
    if look.kind in ROSTERS:
        return {"nothing"}
    times: set[Hashable] = {("placed in", session), ("noted", look.note)}
    if look.when.isdigit():
        times |= {("session", session), ("day", days.get(session))}
    else:
        times.add(("noted, in any session", look.note))
    if source and source.played:
        return {*times, ("day", source.played)}
    times |= {("undated in", session), ("noted, on any day", look.note)}
    if not source:
        return {*times, ("day", each.entry.at.astimezone().date().isoformat())}
    return times if look.when or look.note else {*times, "nothing"}


def _times_of(row: Row) -> Iterator[Hashable]:
    if row.day:
        yield "day", row.day
    if row.when.isdigit():
        yield "session", row.session
        noted = "" if row.day else "noted, in any session"
    elif row.when:
        yield "undated in", row.session
        noted = "noted, on any day"
    else:
        yield "placed in", row.session
        noted = "noted"
    if row.note:
        yield noted, row.note
    elif not row.when:
        yield "nothing"


def _could_buy_the_same(each: Earlier, row: Row) -> bool:
    bought = each.then.value.partition(" ")[2]
    return not (row.skill and each.then.kind == PURCHASE) or bought.startswith(row.skill)
