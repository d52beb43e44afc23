"""The banner that tells the next page what a write has done."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from xpledger import Outcome, news_of
from xpledger_web.buttons import buttons_of
from xpledger_web.calls import Arguments
from xpledger_web.context import gate
from xpledger_web.templating import passages

#: Lines beyond this many of one kind are folded away, so that they crowd out no other kind.
_MOST_OF_A_KIND, _MOST_FOLDED = 6, 200


def banner_of(outcome: Outcome, operation: str, arguments: Arguments) -> dict[str, Any]:
    entries, bookkeeping = news_of(outcome.entries, outcome.renumbered)
    told = [(each.entry.kind, each.who, each.entry.summary) for each in passages(entries)]
    told += [("happening", each.character, each.summary) for each in outcome.happenings]
    lines, folded = _in_sight(told)
    if folded[_MOST_FOLDED:] or outcome.count > len(outcome.entries):
        folded[_MOST_FOLDED:] = [f"And more: {outcome.count:,} entries in all."]
    notices = [*outcome.notices, bookkeeping]
    if outcome.receipt:
        notices.append(f"Receipt for the players to keep: {outcome.receipt}")
    buttons = buttons_of(outcome.suggestions, (operation, arguments), gate()("rules_show"))
    can_undo = outcome.entries and gate().may("undo") and operation != "undo"
    return {
        "lines": lines,
        "folded": folded,
        "notices": [*filter(None, notices)],
        "buttons": [each for each in buttons if each.address != "/do/undo"],
        "undo": outcome.entries[0].number if can_undo else None,
        "redo": operation == "undo",
    }


def _in_sight(told: Iterable[tuple[str, str, str]]) -> tuple[list[str], list[str]]:
    """The lines to show, and those to fold away."""
    lines, folded, counts = list[str](), list[str](), Counter[str]()
    for kind, who, summary in told:
        counts[kind] += 1
        line = f"{who}: {summary}" if who else summary
        (lines if counts[kind] <= _MOST_OF_A_KIND else folded).append(line)
    return lines, folded
