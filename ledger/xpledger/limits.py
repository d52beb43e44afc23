"""The stated limits on what can be typed, and the refusals beyond them."""

import re
import unicodedata

from xpledger.errors import InputError

NAME_LENGTH = 100
NOTE_LENGTH = 2_000
AMOUNT = 1_000_000_000
LEVEL = 1_000
SESSION = 100_000
MINUTES = 1_000_000_000
ENTRY = 2_000_000_000
RULESET_BYTES = 256 * 1024


def whole(value: int, what: str, most: int = AMOUNT, least: int = 1) -> int:
    if type(value) is not int or not least <= value <= most:
        shown = "that" if isinstance(value, int) and abs(value) > 10**30 else repr(value)[:40]
        problem = f"{what} must be a whole number from {least} to {most:,}, not {shown}."
        raise InputError("bad-amount", problem).about(value)
    return value


def note(text: str, what: str = "A note", most: int = NOTE_LENGTH) -> str:
    if len(text) > most:
        problem = f"{what} can have {most:,} characters, not {len(text):,}."
        raise InputError("too-long", problem).about(text)
    if not text.isprintable() and re.search("[\0\ud800-\udfff]", text):
        raise InputError("bad-text", f"{what} holds bytes that are not text.").about(text)
    return unicodedata.normalize("NFC", text.strip())


def reason(text: str, what: str) -> str:
    """A note that cannot be left empty."""
    if not text.strip():
        raise InputError("bad-text", f"{what} cannot be empty.").about(text)
    return note(text, what)


def name(text: str, what: str = "A name") -> str:
    """One line of text with something visible in it, and with its spaces tidied."""
    tidied = " ".join(note(text, what, NAME_LENGTH).split())
    if not any(unicodedata.category(each)[0] in "LNPS" for each in tidied):
        raise InputError("bad-text", f"{what} cannot be empty.").about(text)
    return tidied


#: What the public package calls it.
checked_name = name
