"""Whose a row is: one character, several, or everyone."""

import re

from xpledger import names
from xpledger.errors import InputError
from xpledger.importing.tables.cells import is_blank
from xpledger.importing.vocabulary import Vocabulary

#: The characters whose figure it is.
Owners = tuple[str, ...]

_EVERYONE = re.compile(
    r"(?:all|everyone|everybody|(?:the |whole )?party|group)(?: pcs| players| characters)?"
    r"(?:,? (?:except|but) (.+))?"
)
_BETWEEN_NAMES = re.compile(r"[,;&/+\n]|\band\b")
_NOBODY = ("none", "nobody", "no one", "n/a")


class Party(Owners):
    """Owners who were not named one by one. Only those who were in play get their share."""


def everyone(vocabulary: Vocabulary) -> Party:
    return Party(sorted(vocabulary.characters, key=names.key))


def owners_named(text: str, vocabulary: Vocabulary) -> Owners:
    if not text.strip():
        raise InputError("unknown-name", "The character is missing.")
    if who := vocabulary.who(text):
        return (who,)
    if found := _EVERYONE.fullmatch(re.sub("[()]", "", names.key(text))):
        absent = owners_named(found[1], vocabulary) if found[1] else ()
        if party := without(everyone(vocabulary), absent):
            return party
    parts = [part for part in _BETWEEN_NAMES.split(text) if part.strip()] or [text]
    return tuple(dict.fromkeys(map(vocabulary.character, parts)))


def absentees(text: str, vocabulary: Vocabulary) -> Owners:
    return () if is_blank(text) or names.key(text) in _NOBODY else owners_named(text, vocabulary)


def is_ditto(text: str) -> bool:
    """Whether a cell in a column of names is empty, or points to the one above."""
    return is_blank(text) or text.strip().lower() in ('"', "''", "”", "〃", "^", "ditto")


def without(owners: Owners, absent: Owners) -> Owners:
    return type(owners)(who for who in owners if who not in absent)


def names_characters(text: str, vocabulary: Vocabulary) -> bool:
    """Whether a cell begins with a character's name, or is a word for everyone."""
    first = _BETWEEN_NAMES.split(text)[0]
    return bool(vocabulary.who(text) or vocabulary.who(first) or _EVERYONE.fullmatch(text.lower()))
