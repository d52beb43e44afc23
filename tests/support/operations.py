"""The declared operations, as tables."""

from xpledger import operation_named, operations

WRITES = {name for name, each in operations().items() if each.is_write}
READS = operations().keys() - WRITES
FORMS = {name for name, each in operations().items() if each.title}
RIGHTS = {
    role: {
        name: set(sent)
        for name, each in operations().items()
        if (sent := each.sent_by(role)) is not None
    }
    for role in ("player", "referee")
}


def parameters_of(operation):
    return set(operation_named(operation).parameters)
