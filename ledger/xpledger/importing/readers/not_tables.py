"""Files that are often given to an import by mistake. Each is told what it is."""

import re
from typing import BinaryIO, NoReturn

from xpledger.importing.bounds import unreadable
from xpledger.suggestions import Blank, suggest

_SAVE_AS = "Import reads spreadsheets, Markdown tables and Chummer saves."
_JSON = rb'(\xef\xbb\xbf)?\s*(\[\s*)*\{\s*"'
_EXPORT = rb'(\xef\xbb\xbf)?\{"line": ?"xpledger"'
_CAMPAIGN = rb"(?s)SQLite format 3\0.{52}XPLG"
_OTHERS = {_JSON: "JSON", rb"SQLite format 3\0": "a database", rb"%PDF-": "a PDF"}


def is_own(opening: bytes) -> bool:
    return any(re.match(pattern, opening) for pattern in (_EXPORT, *_OTHERS))


def load(file: BinaryIO, name: str) -> NoReturn:
    opening = file.read(256)
    if re.match(_EXPORT, opening):
        way = suggest("To make a campaign from it", "create_from", export=Blank.FILE)
        raise unreadable(name, "it is the export of a whole campaign, and not a table", way)
    if re.match(_CAMPAIGN, opening):
        hint = "Open it as the campaign. To put a backup in this campaign's place, recover it."
        way = suggest("To go back to it", "recover", path=Blank.FILE)
        raise unreadable(name, "it is a campaign, and not a table", hint, way)
    what = next(what for pattern, what in _OTHERS.items() if re.match(pattern, opening))
    raise unreadable(name, f"it is {what}, and not a table", _SAVE_AS)
