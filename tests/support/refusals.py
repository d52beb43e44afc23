"""Asking for something that must be refused."""

import pytest

from xpledger import InputError, Refusal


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


def _raised(kind, command, arguments, options):
    receipt = command.__self__.receipt()
    with pytest.raises(kind) as caught:
        command(*arguments, **options)
    assert command.__self__.receipt() == receipt
    return caught.value
