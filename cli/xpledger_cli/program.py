"""What to type to run this program. The application can be in any folder."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress

NAME = "xpledger"


def program(quoted: Callable[[str], str]) -> str:
    if not getattr(sys, "frozen", False) or _is_on_the_path():
        return NAME
    folder, name = os.path.split(sys.executable)
    with suppress(OSError):
        folder = os.curdir if os.path.samefile(folder, os.curdir) else folder
    path = os.path.join(folder, name)
    if sys.platform != "win32":
        return quoted(path)
    # PowerShell takes a line that begins with a quote for text, so only folders' names get them.
    parts = path.split("\\")
    return "\\".join(each if re.fullmatch(r"[\w.:~-]*", each) else f'"{each}"' for each in parts)


def _is_on_the_path() -> bool:
    """Not `shutil.which`, which looks in the present folder where PowerShell does not."""
    name = f"{NAME}.exe" if sys.platform == "win32" else NAME
    places = (os.path.join(folder, name) for folder in os.get_exec_path() if folder)
    found = next(filter(os.path.isfile, places), None)
    return found is not None and os.path.samefile(found, sys.executable)
