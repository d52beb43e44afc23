"""The keyword options that commands share."""

from collections.abc import Iterable
from typing import Annotated, TypedDict

from xpledger.parameters import FOLDED, IF_GIVEN, NOT_SENT, NOT_SHOWN, PLAYER, naming, needing


class WriteOptions(TypedDict, total=False):
    note: Annotated[str | None, "Note", "Shown with the entry.", PLAYER]
    private_note: Annotated[str | None, "Private note", "Only referees can read it.", FOLDED]
    by: Annotated[str | None, "Author", "Default: $XPLEDGER_USER, else you.", NOT_SENT]
    dry_run: Annotated[bool, "Show what would happen, and record nothing", PLAYER, NOT_SHOWN]
    ruling: Annotated[
        str | None, "Ruling", "Your reason for letting it stand against the rules.", FOLDED
    ]
    #: A repeat under the same key, by the same author, gives the first outcome.
    key: Annotated[str | None, "For scripts: a repeat records nothing", PLAYER, NOT_SHOWN]
    #: A receipt.
    expect: Annotated[str | None, "Refuse if the campaign has moved on", PLAYER, NOT_SHOWN]


class CorrectionOptions(WriteOptions, total=False):
    cascade: Annotated[bool, "Void the later entries that would fail", IF_GIVEN]
    reprice: Annotated[bool, "Work out later levels, prices and chances again", IF_GIVEN]
    check_rolls: Annotated[
        Iterable[int],
        "Your own d100 rolls for new patch checks",
        FOLDED,
        needing(lambda rules: rules.breakdown),
    ]


class BackdateOptions(CorrectionOptions, total=False):
    session: Annotated[
        int | None,
        "In game session",
        "Put it in an earlier game session.",
        naming("session"),
        FOLDED,
    ]
    before: Annotated[
        int | None, "Just before entry", "Put it before an earlier entry.", naming("entry"), FOLDED
    ]
