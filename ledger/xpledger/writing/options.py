"""The keyword options that commands share."""

from collections.abc import Iterable
from typing import Annotated, TypedDict

from xpledger.parameters import Parameter


class WriteOptions(TypedDict, total=False):
    note: Annotated[str | None, Parameter("Note", "Shown with the entry.", sender="player")]
    private_note: Annotated[
        str | None, Parameter("Private note", "Only referees can read it.", shown="folded")
    ]
    by: Annotated[
        str | None,
        Parameter("Author", "Default: $XPLEDGER_USER, else you.", sender="nobody"),
    ]
    dry_run: Annotated[
        bool,
        Parameter("Show what would happen, and record nothing", sender="player", shown="never"),
    ]
    ruling: Annotated[
        str | None,
        Parameter("Ruling", "Your reason for letting it stand against the rules.", shown="folded"),
    ]
    #: A repeat under the same key, by the same author, gives the first outcome.
    key: Annotated[
        str | None,
        Parameter("For scripts: a repeat records nothing", sender="player", shown="never"),
    ]
    #: A receipt.
    expect: Annotated[
        str | None, Parameter("Refuse if the campaign has moved on", sender="player", shown="never")
    ]


class CorrectionOptions(WriteOptions, total=False):
    cascade: Annotated[bool, Parameter("Void the later entries that would fail", shown="if given")]
    reprice: Annotated[
        bool, Parameter("Work out later levels, prices and chances again", shown="if given")
    ]
    check_rolls: Annotated[
        Iterable[int],
        Parameter(
            "Your own d100 rolls for new patch checks",
            shown="folded",
            needs=lambda rules: rules.breakdown,
        ),
    ]


class BackdateOptions(CorrectionOptions, total=False):
    session: Annotated[
        int | None,
        Parameter(
            "In game session", "Put it in an earlier game session.", "session", shown="folded"
        ),
    ]
    before: Annotated[
        int | None,
        Parameter("Just before entry", "Put it before an earlier entry.", "entry", shown="folded"),
    ]
