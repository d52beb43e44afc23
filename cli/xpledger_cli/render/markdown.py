"""The replay as a recap to paste into a chat. Whatever users typed stays text there."""

import re
from collections.abc import Callable, Iterable

from xpledger import Change, Chapter, Passage, Replay, in_words, look_of, passages_of
from xpledger_cli.render.entries import particulars
from xpledger_cli.render.history import show_chapters
from xpledger_cli.render.screen import Screen
from xpledger_cli.render.tones import inert

_MARKUP = r"[\\`*_~|\[\]<>#&$]"
# A chat finds mentions, links and emoji after it has read the markdown, so a backslash does not
# stop them. A space with no width does: in @everyone, https://, example.com and :skull:.
_LIVE = r"(?<=@)|(?<=#)(?=\w)|(?<=:)(?=/|[^\W\d])|(?<=\.)(?=[^\W\d])|(?<=\d\.)(?=\d+\.\d)"


def show_recap(screen: Screen, replay: Replay, pause: Callable[[], None]) -> None:
    sessions = show_chapters(screen, replay, _show_chapter, pause)
    if sessions > 1 and (net := replay.net()):
        _show_changes(screen, "## Net change", net, in_full=True)
        screen.blank()
    screen.line(f"*{_text(replay.viewpoint)}*")


def _show_chapter(screen: Screen, chapter: Chapter) -> None:
    if chapter.part == 1:
        title = f": {_text(chapter.title)}" if chapter.title else ""
        screen.line(f"## Game session {chapter.session}{title}")
        screen.blank()
    for passage in passages_of(chapter):
        _show_passage(screen, passage)
    if chapter.changes:
        screen.blank()
        _show_changes(screen, "### The sheets", chapter.changes, in_full=False)
    screen.blank()


def _show_passage(screen: Screen, passage: Passage) -> None:
    entry = passage.entry
    numbers = f"{entry.number}-{passage.last}" if passage.last > entry.number else entry.number
    who = f"**{_text(passage.who)}**: " if passage.who else ""
    look = look_of(entry)
    note = " *" + _text(f'"{look.note}"') + "*" if look.note else ""
    screen.line(f"- `{numbers}` {who}{_text(look.summary)}{note}")
    for line, _ in particulars(look):
        screen.line(f"  - *{_text(line)}*")


def _show_changes(screen: Screen, heading: str, changes: Iterable[Change], in_full: bool) -> None:
    screen.line(heading)
    screen.blank()
    for change in changes:
        words = "; ".join(in_words(change, in_full))
        screen.line(f"- **{_text(change.character)}**: {_text(words)}")


def _text(text: str) -> str:
    """One line. It never begins a line of the recap, so it cannot start a list or a quotation."""
    return re.sub(_MARKUP, r"\\\g<0>", re.sub(_LIVE, "\u200b", inert(text)))
