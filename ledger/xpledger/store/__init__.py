"""Where a campaign is kept: the eventsourcing application, the chain of seals, and the caches."""

import importlib
import os

# eventsourcing imports whatever TZINFO_TOPIC names, as it is itself imported. We use none of its
# timestamps, and a stray variable must change nothing.
_stray = os.environ.pop("TZINFO_TOPIC", None)
importlib.import_module("eventsourcing.domain")
if _stray is not None:
    os.environ["TZINFO_TOPIC"] = _stray
