"""python -m tests.docs.refresh [PAGE...]: puts today's output into the manual's transcripts.

With no page named it does them all, and writes the command reference too.
"""

import os
import sys
from pathlib import Path

from tests.docs.reference import reference
from tests.docs.transcripts import REFERENCE, masked, pages, performed


def refresh(page):
    old = page.read_text("utf-8")
    new = performed(old)
    if masked(new) != masked(old):
        page.write_text(new, "utf-8")
        print(f"Rewrote {os.path.relpath(page)}")


if __name__ == "__main__":
    named = [Path(name).resolve() for name in sys.argv[1:]]
    if not named:
        REFERENCE.write_text(reference(), "utf-8")
    for page in named or pages():
        refresh(page)
