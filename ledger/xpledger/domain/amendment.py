"""What the referee asks of an entry, by the names that `amend` has for it."""

from typing import Any

#: Characters have been found by their names. All else is as it was typed.
Changes = dict[str, Any]


def given(**options: object) -> Changes:
    """The options that were given at all."""
    return {name: value for name, value in options.items() if value is not None}
