"""Asking for something that must be refused."""

import pytest

from xpledger import InputError, Refusal, operation_named


def refusal(command, *arguments, **options):
    """A ledger's command breaks the rules and records nothing. Gives the refusal."""
    return _raised(Refusal, command, arguments, options)


def findings(command, *arguments, **options):
    """The entry and the code of each finding that refuses a command."""
    return listed(refusal(command, *arguments, **options).findings)


def error(command, *arguments, **options):
    """A ledger's command cannot use its input and records nothing. Gives the error."""
    return _raised(InputError, command, arguments, options)


def listed(found):
    return [(finding.entry, finding.code) for finding in found]


def offered(reply):
    """What an error or an outcome suggests: each operation, with its arguments."""
    return [(each.operation, each.arguments) for each in reply.suggestions]


def follow(ledger, suggestion):
    """Does what a suggestion says, as a button would."""
    return call(ledger, suggestion.operation, **suggestion.arguments)


def call(ledger, operation, /, **arguments):
    """With every argument by its name, even those that only go by position."""
    return operation_named(operation).call(ledger, arguments)


def _raised(kind, command, arguments, options):
    receipt = command.__self__.receipt()
    with pytest.raises(kind) as caught:
        command(*arguments, **options)
    assert command.__self__.receipt() == receipt
    return caught.value
