"""The story as a table, for a spreadsheet."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from functools import partial

from xpledger.domain.character import Balance, Character
from xpledger.exporting.movements import Movement, story_as
from xpledger.exporting.run import ExportRun
from xpledger.history.story import Story
from xpledger.history.view import View
from xpledger.projections.entries import Narrator
from xpledger.projections.sheet import Terms
from xpledger.rules.currencies import CREDITS, XP, tidy
from xpledger.rules.model import Ruleset
from xpledger.text import without_controls

# Where Excel splits on semicolons it also ignores our quotes, so a cell can start in mid-text.
_FORMULA = re.compile(r'(?:^|[;\t\n])[\s"]*(?=[-=+@＝＋－＠])')


def story_csv(run: ExportRun) -> Iterator[bytes]:
    view = View(Story(run.store, run.head.last))
    terms = Terms.of(view.campaign, *view.characters()[0], *map(view.character, view.accounts()))
    first = [key for key in (XP, CREDITS) if key in terms.currencies]
    others = [key for key in terms.currencies if key not in first]
    rules, timed = view.campaign.rules, terms.keeps_time
    columns = [
        *("Entry", "Session", *["Clock"] * timed, "Character", "Kind", "Summary"),
        *_headings(rules, first),
        *("Working", "Note", "By", "Recorded (UTC)", "Amends", "Reason amended", "Played"),
        *_headings(rules, others),
        *["Private note"] * run.private,
    ]
    # Without the mark, Excel reads the file in the computer's old code page.
    yield BOM_UTF8 + f"{','.join(map(_text, columns))}\r\n".encode()
    yield from story_as(partial(_rows, first, others, timed), run, view, totals=True)


def _rows(
    first: list[str],
    others: list[str],
    timed: bool,
    run: ExportRun,
    view: View,
    movements: Iterable[Movement],
) -> Iterator[str]:
    narrate = Narrator.of(view)
    played = {start.session: start.played for start in view.story.timeline.sessions}
    at, recorded = None, ""
    for entry, after, moved in movements:
        told = narrate(entry)
        if entry.at != at:  # The entries of one command share it.
            at, recorded = entry.at, entry.at.isoformat(" ")[:19]
        note, reason = (told.original_note, told.note) if told.amends else (told.note, None)
        row = [
            str(told.number),
            str(told.session),
            _text(told.clock.reading),
            _text(told.character),
            told.kind,
            _text(told.summary),
            _figures(after, moved, first),
            _text(told.working),
            _text(note),
            _text(told.by),
            recorded,
            str(told.amends) if told.amends else "",
            _text(reason),
            _text(told.played or played.get(told.session)),
        ]
        if others:
            row.append(_figures(after, moved, others))
        if not timed:
            del row[2]
        if run.private:
            row.append(_text(run.private_text(view.story, entry)))
        run.written.entries += 1
        yield ",".join(row) + "\r\n"


def _headings(rules: Ruleset, currencies: list[str]) -> Iterator[str]:
    for key in currencies:
        title = rules.currency(key).title
        one = "Credit" if title == "Credits" else title
        yield from (title, f"Available {title}" if key == XP else f"{one} balance")


def _figures(after: Character | None, moved: dict[str, Balance], currencies: list[str]) -> str:
    """Two cells for each currency: what moved, and the balance."""
    if after is None:
        return ",".join(["", ""] * len(currencies))
    cells = []
    for key in currencies:
        change, balance = moved.get(key), after.balances.get(key)
        amount = tidy(change.available) if change else 0
        cells.append(f"{amount or ''},{tidy(balance.available) if balance else 0}")
    return ",".join(cells)


def _text(text: str | None) -> str:
    """One cell. An apostrophe goes before whatever a spreadsheet would take for a formula.

    It is quoted here, because `csv` takes several times as long.
    """
    if not text:
        return ""
    if not (text[0].isalnum() and text.isprintable() and ";" not in text):
        text = _FORMULA.sub(lambda found: f"{found[0]}'", without_controls(text))
    if "," in text or '"' in text or "\n" in text:
        return '"' + text.replace('"', '""') + '"'
    return text
