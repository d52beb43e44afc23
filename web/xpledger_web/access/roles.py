"""The one table of what each role may call, and with which parameters. All else is refused."""

from collections.abc import Collection, Mapping

from xpledger import Ledger, Viewpoint, XpledgerError, listed, parameters_of
from xpledger_web.access.credentials import Role

WRITES = frozenset(
    """
    advance allow amend award breakdown buy character_add character_favour character_rename
    character_retire character_set credits_add credits_give credits_spend dispute_open
    dispute_settle exchange grant import_ item_add item_give item_remove lower raise_ rebuild redo
    refund repair request_approve request_buy request_decline request_raise request_spend
    request_train request_withdraw restore rules_adopt session_merge session_start spend table_seat
    train_cancel train_finish train_start undo void
    """.split()  # noqa: SIM905
)
READS = frozenset(
    """
    amendable audit backup chance character_list character_list_busy character_names dispute_claim
    dispute_list export log quote quote_all receipt replay report report_all request_list
    rules_check rules_list rules_show session_list sheet show statement status table_list verify
    """.split()  # noqa: SIM905
)
#: No request names a file on the server, or another author than the person who is logged in.
_NEVER = {
    "backup": {"path"},
    "export": {"output", "force"},
    "report": {"output", "force"},
    "report_all": {"output", "force"},
    **{operation: {"by"} for operation in WRITES},
}

_WHEN = {*Viewpoint.__annotations__}
_PAGE = {"limit", "offset"}
_SENDING = {"key", "expect", "dry_run"}
_ASKING = {"name", "note", *_SENDING}
_COURSE = {"skill", "method", "to", "teacher", "teacher_level", "takes", "fee", "paid"}

RIGHTS: Mapping[Role, Mapping[str, Collection[str]]] = {
    "referee": {
        operation: parameters_of(getattr(Ledger, operation)) - _NEVER.get(operation, set())
        for operation in READS | WRITES
    },
    # `players.py` then narrows each of these to the player's own characters.
    "player": {
        "chance": {"name", "subskill", "against", *_WHEN},
        "character_list": {"player", *_PAGE, *_WHEN},
        "dispute_list": {*_PAGE, *_WHEN},
        "log": {"name", "all", "kind", "by", "from_", "to", *_PAGE, *_WHEN},
        "quote": {"name", "skill", "to", *_WHEN},
        "quote_all": {"name", *_WHEN},
        "receipt": (),
        "replay": {"name", "from_", "to", "as_recorded"},
        "report": {"name", "from_", *_WHEN},
        "request_list": {"name", "all", *_PAGE, *_WHEN},
        "rules_list": (),
        "rules_show": _WHEN,
        "session_list": {*_PAGE, *_WHEN},
        "sheet": {"name", *_WHEN},
        "show": {"entry"},
        "statement": {"name", "in_", "claim", *_PAGE, *_WHEN},
        "status": {*_PAGE, *_WHEN},
        "table_list": _WHEN,
        "dispute_open": {"entry", "text", "character", "claim", *_SENDING},
        "request_buy": {"skill", "to", "paid", *_ASKING},
        "request_raise": {"ability", "points", *_ASKING},
        "request_spend": {"xp", "in_", *_ASKING},
        "request_train": {*_COURSE, *_ASKING},
        "request_withdraw": {"entry", "note", *_SENDING},
    },
}


class Forbidden(XpledgerError):
    """This role may not do that, whatever it is done to."""

    def __init__(self, message: str = "Only a referee can do that.") -> None:
        super().__init__("forbidden", message)


class NotFound(XpledgerError):
    """It does not exist or is someone else's, and the answer does not tell which."""

    def __init__(self, message: str) -> None:
        super().__init__("not-found", message)


def permits(role: Role, operation: str, parameters: Collection[str] = ()) -> bool:
    return operation in RIGHTS[role] and set(parameters) <= set(RIGHTS[role][operation])


def check(role: Role, operation: str, parameters: Collection[str] = ()) -> None:
    if operation not in RIGHTS["referee"]:
        raise NotFound("There is no such operation.")
    if operation not in RIGHTS[role]:
        raise Forbidden
    if refused := sorted(set(parameters).difference(RIGHTS[role][operation])):
        raise Forbidden(f"A {role} cannot give {listed(refused, 'or')} here.")
