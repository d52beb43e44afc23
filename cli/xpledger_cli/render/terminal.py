"""What a stream leads to, which Windows makes hard to tell."""

import os
import sys
from contextlib import suppress
from typing import TextIO

_OBEYS_ESCAPES = 0x0004  # ENABLE_VIRTUAL_TERMINAL_PROCESSING


def is_terminal(stream: TextIO) -> bool:
    """On Windows `isatty` is true of NUL too, but only a console has a size."""
    with suppress(OSError, ValueError):
        return stream.isatty() and os.get_terminal_size(stream.fileno()) is not None
    return False


def shows_colour(stream: TextIO) -> bool:
    if not is_terminal(stream) or os.environ.get("NO_COLOR") or os.getenv("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        # The classic console prints colour codes as text until it is asked not to.
        import ctypes
        import msvcrt

        console = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        return bool(
            kernel.GetConsoleMode(console, ctypes.byref(mode))
            and kernel.SetConsoleMode(console, mode.value | _OBEYS_ESCAPES)
        )
    return True
