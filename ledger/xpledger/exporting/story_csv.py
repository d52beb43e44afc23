"""The story as a table, for a spreadsheet."""

import csv
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import lru_cache

from xpledger.exporting.movements import currencies_of, movements
from xpledger.exporting.run import ExportRun
from xpledger.history.story import Story
from xpledger.history.view import View
from xpledger.projections.entries import Narrator
from xpledger.rules.currencies import CREDITS, XP, tidy
from xpledger.rules.model import Ruleset
from xpledger.text import without_controls

# Where Excel splits on semicolons it also ignores our quotes, so a cell can start in mid-text.
_FORMULA = re.compile(r'(?:^|[;\t\n])[\s"]*(?=[-=+@＝＋－＠])')


class _Line:
    """A file for `csv.writer`, whose `writerow` gives back what `write` does."""

    write = staticmethod(str.encode)


def story_csv(run: ExportRun) -> Iterator[bytes]:
    view = View(Story(run.store, run.head.last))
    narrate, line = Narrator.of(view), csv.writer(_Line).writerow
    played = {start.session: start.played for start in view.story.timeline.sessions}
    # Without the mark, Excel reads the file in the computer's old code page.
    others = [key for key in currencies_of(view) if key not in (XP, CREDITS)]
    yield BOM_UTF8 + line(map(_text, _columns(view.campaign.rules, others, run.private)))
    for moved in movements(run, view):
        told, after = narrate(moved.entry), moved.after
        note, reason = (told.original_note, told.note) if told.amends else (told.note, None)
        row = [
            told.number,
            told.session,
            _text(told.clock.reading),
            _text(told.character),
            told.kind,
            _text(told.summary),
            moved.available(XP) or None,
            tidy(after.balance(XP).available) if after else None,
            moved.available(CREDITS) or None,
            tidy(after.balance(CREDITS).available) if after else None,
            _text(told.working),
            _text(note),
            _text(told.by),
            told.recorded_at.isoformat(" ")[:19],
            told.amends,
            _text(reason),
            told.played or played.get(told.session),
        ]
        for key in others:
            row += (
                moved.available(key) or None,
                tidy(after.balance(key).available) if after else None,
            )
        if run.private:
            row.append(_text(run.private_text(view.story, moved.entry)))
        run.entries += 1
        yield line(row)


def _columns(rules: Ruleset, others: list[str], private: bool) -> list[str]:
    xp, money = rules.currency(XP).title, rules.currency(CREDITS).title
    titles = [rules.currency(key).title for key in others]
    return [
        *("Entry", "Session", "Clock", "Character", "Kind", "Summary"),
        *(xp, f"Available {xp}", money, f"{money if rules.words.credits else 'Credit'} balance"),
        *("Working", "Note", "By", "Recorded (UTC)", "Amends", "Reason amended", "Played"),
        *(column for title in titles for column in (title, f"{title} balance")),
        *["Private note"] * private,
    ]


@lru_cache(maxsize=8192)
def _text(text: str | None) -> str:
    """An apostrophe goes before whatever a spreadsheet would take for a formula."""
    return _FORMULA.sub(lambda found: f"{found[0]}'", without_controls(text or ""))
