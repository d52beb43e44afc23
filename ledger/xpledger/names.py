"""Finding a character, skill, ability, item or area by what the referee typed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from xpledger import errors
from xpledger.text import listed

T = TypeVar("T")

_PLAIN = {
    **dict.fromkeys(map(ord, "’‘ʼʻ`´′‛"), "'"),
    **dict.fromkeys(range(0x300, 0x370)),  # Accents, once they are split from their letters.
    **dict.fromkeys(map(ord, "\u200b\ufeff\u00ad")),  # Invisible, and pasted by accident.
    **str.maketrans("øłđħı", "oldhi"),  # Letters whose stroke Unicode does not split off.
}


def plain(text: str) -> str:
    """Without its case, accents or kind of apostrophe."""
    if text.isascii():
        return text.lower().replace("`", "'")
    split = unicodedata.normalize("NFKD", text.translate(_PLAIN))
    return split.casefold().lower().translate(_PLAIN)


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A name made plain, and without spare spaces."""
    return " ".join(plain(name).split())


def starts_a_word(typed_key: str, name_key: str) -> bool:
    return bool(
        typed_key
        and typed_key in name_key
        and re.search(rf"(?<!\w){re.escape(typed_key)}", name_key)
    )


def match(typed: str, what: str, *tiers: Sequence[tuple[str, T]]) -> T:
    """The one thing that `typed` names, among (name, thing) pairs.

    A whole name wins over the start of one, and an earlier tier over a later one.
    """
    wanted = key(typed)
    keyed = [[(key(name), name, thing) for name, thing in tier] for tier in tiers]
    for fits in (str.__eq__, starts_a_word):
        for tier in keyed:
            found = {thing: name for name_key, name, thing in tier if fits(wanted, name_key)}
            if len(found) == 1:
                return next(iter(found))
            if found:
                problem = f'"{typed}" could be {listed(sorted(found.values()), "or")}.'
                raise errors.InputError("ambiguous-name", problem).about(typed)
    raise unknown(typed, what, [name for name, _ in tiers[0]])


def pick(typed: str, what: str, names: Iterable[str]) -> str:
    """The full name that `typed` stands for."""
    return match(typed, what, [(name, name) for name in names])


def unknown(typed: str, what: str, names: Sequence[str]) -> errors.InputError:
    if near := nearest(typed[:200], names):
        hint = f"Did you mean {listed(near, 'or')}?"
    elif names:
        hint = f"Choose from {listed(sorted(names), 'or')}."
    else:
        hint = "There are none to choose from."
    problem = f'There is no {what} called "{typed[:200]}".'
    return errors.InputError("unknown-name", problem, hint).about(typed)


def nearest(typed: str, names: Iterable[str], cutoff: float = 0.6) -> list[str]:
    import difflib

    wholes = {key(name): name for name in names}
    spellings = {part: name for whole, name in wholes.items() for part in whole.split()} | wholes
    close = difflib.get_close_matches(key(typed), spellings, cutoff=cutoff)
    return list(dict.fromkeys(spellings[part] for part in close))


#: What the public package calls it.
name_key = key
