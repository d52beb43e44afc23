"""Findings on record, and the referee's rulings on them."""

import re
from typing import Any

from xpledger.domain.faults import FaultId
from xpledger.domain.features.corrections import Remark, declare_about_others
from xpledger.text import after


class FindingsNoted(Remark, frozen=True, kw_only=True):
    """Entry `cause` gave an older entry these faults, and nobody has ruled on them."""

    faults: tuple[FaultId, ...]
    cause: int = 0


class RulingMade(FindingsNoted, frozen=True, kw_only=True):
    reason: str


_N = "([0-9,]+)"
_DURATION = f"(?:no time|(?:{_N} days? ?)?(?:{_N} hours? ?)?(?:{_N} minutes?)?)"
#: Each sentence by which version 1 identified a fault, with the tag that does so now. The groups
#: are the figures that follow the tag.
_SENTENCES = {
    "no-psa": r"needs a PSA \(--psa\): .*",
    "no-skills": "starts with no skills",
    "skills": f"starts with {_N} different skills?, not {_N}",
    "from-psa": f"needs {_N} skills? from the (?P<name>.*) PSA",
    "level": f"starts each skill at level {_N}",
    "race": r"cannot have (?P<name>.*) without being a (?P<race>.*) \(--race\)",
    "up-to": f"goes up to level {_N}, not {_N}",
    "taught-to": f"is not teaching, which (?P<name>.*) needs up to level {_N}",
    "takes": f"takes {_DURATION}, not {_DURATION}",
    "fee": f"costs {_N} Cr, not {_N}",
}


def _without_sentences(payload: dict[str, Any]) -> dict[str, Any]:
    for stored in payload["faults"]:
        if stored["code"] in ("creation", "training"):
            stored["figures"] = [new for old in stored["figures"] for new in _figures_of(old)]
    return payload


def _figures_of(old: object) -> list[object]:
    for tag, sentence in _SENTENCES.items():
        if found := re.fullmatch(sentence, str(old)):
            words = found.re.groupindex.values()
            groups = enumerate(found.groups("0"), 1)
            return [tag, *(g if n in words else int(g.replace(",", "")) for n, g in groups)]
    return [old]


def _codes(entry: FindingsNoted) -> str:
    return ", ".join(dict.fromkeys(each.code for each in entry.faults))


declare_about_others(
    FindingsNoted,
    "findings-noted",
    lambda e, _: f"Entry {e.target} now fails ({_codes(e)})",
    _without_sentences,
)
declare_about_others(
    RulingMade,
    "ruling-made",
    lambda e, _: f"Ruling by {e.by} on entry {e.target} ({_codes(e)})" + after(": ", e.reason),
    _without_sentences,
)
