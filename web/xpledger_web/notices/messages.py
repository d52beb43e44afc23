"""What the chat is told about one batch. Anyone may be reading, so no more than a player sees."""

from xpledger import EntryView, Ledger, PlayerView, SealedBatch, counted, news_of
from xpledger_web.notices.webhook import Message

_MOST_ENTRIES = 200
_WAITING = {
    "request-made": ("has a request waiting", "requests"),
    "dispute-opened": ("has opened a dispute", "audit#disputes"),
}
#: Games and awards. Any amendment is told too.
_STORY = ("game-played", "xp-awarded", "credits-added", "currency-added")
_CORRECTIONS = ("entry-voided", "entry-restored", "entry-moved", "batch-undone", "batch-redone")


def message_for(ledger: Ledger, batch: SealedBatch, address: str, story: bool) -> Message | None:
    size = batch.last - batch.first + 1
    log = ledger.log(all=True, as_recorded=batch.last, limit=min(size, _MOST_ENTRIES))
    entries = [each for each in log.entries if each.number >= batch.first]
    if waiting := next((each for each in entries if _waits(ledger, each)), None):
        words, page = _WAITING[waiting.kind]
        return Message([f"{waiting.by} {words}."], address + page)
    if not story:
        return None
    # It is judged by the present, so a note that has since been taken back is left out.
    onlooker = PlayerView(ledger, "the chat", is_table_open=True)
    seen = onlooker.filtered(news_of(entries, 0)[0])
    lines = [_line(each) for each in seen if each.amends or each.kind in _STORY + _CORRECTIONS]
    if lines and size > _MOST_ENTRIES:
        lines.insert(0, f"The last of {counted(size, 'entry', 'entries')}:")
    return Message(lines, f"{address}history") if lines else None


def _waits(ledger: Ledger, entry: EntryView) -> bool:
    """A request that a rule approved at once, or that has been answered since, does not."""
    if entry.kind not in _WAITING or entry.amends:
        return False
    status = ledger.status(limit=1)
    numbers = [e.entry for e in status.requests] + [e.opened.number for e in status.disputes]
    return entry.number in numbers


def _line(entry: EntryView) -> str:
    who = f"{entry.character}: " if entry.character else ""
    amends = f", in place of entry {entry.amends}" if entry.amends else ""
    return f"{who}{entry.summary}{amends}{f' ({entry.note})' if entry.note else ''}"
