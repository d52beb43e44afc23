"""Each module reads one kind of file, and says for itself whether a file is of that kind.

A module has `is_own(opening)`, which is given a file's first bytes, and `load(file, name)`, which
gives a `Loaded`. A file that none of them owns is text.
"""

from importlib import import_module
from pkgutil import iter_modules
from typing import BinaryIO

from xpledger.importing.contents import Loaded
from xpledger.importing.readers import text

_OPENING_BYTES = 256


def load(file: BinaryIO, name: str) -> Loaded:
    """By what the file holds, whatever it is called."""
    file.seek(0)
    opening = file.read(_OPENING_BYTES)
    file.seek(0)
    modules = (import_module(f"{__name__}.{each.name}") for each in iter_modules(__path__))
    reader = next((each for each in modules if each is not text and each.is_own(opening)), text)
    loaded: Loaded = reader.load(file, name)
    return loaded
