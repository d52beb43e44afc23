"""What each role may call on a server. It is all read from the operations' declarations."""

from collections.abc import Collection

from xpledger.commands.declaration import Operation
from xpledger.commands.groups import operations
from xpledger.errors import Forbidden, NotFound
from xpledger.parameters import Role
from xpledger.text import listed


def may_call(role: Role, operation: str, parameters: Collection[str] = ()) -> bool:
    allowed = operations()[operation].sent_by(role) if operation in operations() else None
    return allowed is not None and set(parameters).issubset(allowed)


def checked_call(role: Role, operation: str, parameters: Collection[str] = ()) -> Operation:
    """The operation of that name, if the role may call it with those parameters."""
    if operation not in operations():
        raise NotFound("There is no such operation.")
    allowed = operations()[operation].sent_by(role)
    if allowed is None:
        raise Forbidden
    if refused := sorted(set(parameters).difference(allowed)):
        raise Forbidden(f"A {role} cannot give {listed(refused, 'or')} here.").at(refused[0])
    return operations()[operation]
