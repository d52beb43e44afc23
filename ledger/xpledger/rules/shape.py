"""Turning a table into a ruleset: every key known, and every value of the right type."""

import re
from functools import cache
from typing import Any, Literal, get_args, get_origin

import msgspec

from xpledger import limits, names
from xpledger.errors import InputError
from xpledger.rules.model import Ruleset
from xpledger.text import listed

_PLAIN_WORDS = {
    "int": "a whole number",
    "decimal": "a decimal number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


def faulty(key: str, reason: str) -> InputError:
    return InputError("bad-rules", f"The rules are faulty at {key[:200]}: {reason.rstrip('.')}.")


def shaped(table: dict[str, Any]) -> Ruleset:
    _check(table, Ruleset, "")
    return msgspec.convert(table, Ruleset)


def check_name(key: str, name: str) -> None:
    try:
        limits.name(name, "a name")
    except InputError as error:
        raise faulty(key, error.message) from error


def _check(value: object, expected: Any, key: str) -> None:
    """Convert from the leaves up, because msgspec's own errors leave out a mapping's keys."""
    if get_origin(expected) is Literal and value not in get_args(expected):
        raise faulty(key, f"it must be {listed(get_args(expected), 'or')}")
    if isinstance(value, dict) and get_origin(expected) is dict:
        for name, inner in value.items():
            check_name(f"{key}.{name}", name)
            _check(name, get_args(expected)[0], f"{key}.{name}")
            _check(inner, get_args(expected)[1], f"{key}.{name}")
        if len(set(map(names.key, value))) < len(value):
            raise faulty(key, "two of its names differ only in case or accents")
    elif isinstance(value, dict) and (fields := _fields(expected)):
        for name, inner in value.items():
            inner_key = f"{key}.{name}" if key else name
            if name not in fields:
                known = [*fields] if key else [*fields, *sorted({"extends", "remove"} - {name})]
                near = listed(names.nearest(name[:200], known) or known, "or")
                raise faulty(inner_key, f"there is no such key; try {near}")
            _check(inner, fields[name], inner_key)
    try:
        msgspec.json.encode(msgspec.convert(value, expected))
    except (msgspec.ValidationError, ValueError) as error:
        raise faulty(key, _in_plain_words(str(error))) from error


@cache
def _fields(expected: Any) -> dict[str, Any]:
    """The keys and types of a part of the rules, which may be an optional one."""
    for each in (expected, *get_args(expected)):
        if hasattr(each, "__struct_fields__"):
            return {field.name: field.type for field in msgspec.structs.fields(each)}
    return {}


def _in_plain_words(message: str) -> str:
    message = re.sub(r" - at .*| \| null", "", message).replace("`int | decimal`", "a number")
    message = message.replace("Invalid decimal string", "expected a number, got text")
    message = re.sub(r"`(\w+)`", lambda m: _PLAIN_WORDS.get(m[1], m[1]), message)
    message = message.replace(">=", "at least").replace("<=", "at most")
    message = message.replace("number at", "number of at")
    return message[:1].lower() + message[1:]
