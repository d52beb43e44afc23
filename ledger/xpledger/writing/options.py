"""The keyword options that commands share."""

from collections.abc import Iterable
from typing import TypedDict


class WriteOptions(TypedDict, total=False):
    note: str | None
    private_note: str | None
    by: str | None
    dry_run: bool
    ruling: str | None
    #: A repeat under the same key, by the same author, gives the first outcome and records nothing.
    key: str | None
    #: A receipt. If anything has been recorded since it was given, the write is refused.
    expect: str | None


class CorrectionOptions(WriteOptions, total=False):
    cascade: bool
    reprice: bool
    #: The table's own dice, for the patch checks that a correction newly brings about.
    check_rolls: Iterable[int]


class BackdateOptions(CorrectionOptions, total=False):
    session: int | None
    before: int | None
