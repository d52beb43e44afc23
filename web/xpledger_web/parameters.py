"""From a form, a query or JSON to typed arguments, by the signature of `Ledger`'s own method."""

import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any

from xpledger import InputError, Operation, Parameter, listed, operations, typed_number
from xpledger_web.calls import Arguments, Upload

Fields = list[tuple[str, str]]

_FLAGS = {"true": True, "on": True, "1": True, "false": False, "0": False}
#: An empty field says nothing. Where "none" can be said, a space stands for it.
NONE = " "


class FieldError(InputError):
    """What was sent cannot be read as its parameter. The message does not name the field."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__("usage", message)
        self.field, self.args = field, (field, message)


def from_fields(operation: str, fields: Iterable[tuple[str, str]]) -> Arguments:
    """A list is a repeated field or has one item on each line. `abilities.STR` is of a pair."""
    signature, given = operations()[operation].parameters, dict[str, Any]()
    for field, text in fields:
        name, dotted, key = field.partition(".")
        parameter, text = _known(signature, name), text.replace("\r\n", "\n")
        if not text.strip():
            if parameter.may_be_empty and (text == NONE or parameter.required):
                given[name] = ""
        elif parameter.many:
            items = re.split(r"[\s,]+" if parameter.type == "whole" else "\n", text)
            items = [f"{key}={text}"] if dotted else items
            given.setdefault(name, []).extend(filter(None, map(str.strip, items)))
        elif parameter.pairs:
            for each in [(key, text)] if dotted else _pairs(name, text):
                _put(given.setdefault(name, {}), *each, name)
        else:
            _put(given, name, text, name)
    for name, items in given.items():
        if signature[name].many and signature[name].pairs and "=" in "".join(items):
            given[name] = {}
            for key, _, level in (item.partition("=") for item in items):
                _put(given[name], key.strip(), level.strip() or None, name)
    return from_json(operation, given)


def _put(table: dict[str, Any], key: str, value: str | None, field: str) -> None:
    if table.setdefault(key, value) != value:
        both = " and ".join(f'"{(each or key)[:40]}"' for each in (table[key], value))
        subject = "This" if key == field else key[:100]
        raise FieldError(field, f"{subject} is given twice, as {both}. Keep one.")


def _pairs(name: str, text: str) -> Iterator[tuple[str, str]]:
    for line in filter(str.strip, text.split("\n")):
        key, equals, value = map(str.strip, line.partition("="))
        if not (key and equals and value):
            raise FieldError(name, f'Each line is a name, "=" and a value, not "{line[:40]}".')
        yield key, value


def from_json(operation: str, given: Mapping[str, Any]) -> Arguments:
    signature = operations()[operation].parameters
    return {
        name: _argument(name, _known(signature, name), value)
        for name, value in given.items()
        if value is not None
    }


def check_is_whole(operation: Operation, arguments: Arguments) -> None:
    """What nobody may send, the server itself gives."""
    for name, parameter in operation.parameters.items():
        if parameter.required and parameter.sender != "nobody" and name not in arguments:
            raise FieldError(name, "This is needed.")


def _known(signature: dict[str, Parameter], name: str) -> Parameter:
    if name not in signature:
        raise FieldError(name[:40], "There is no such parameter.")
    return signature[name]


def _argument(name: str, parameter: Parameter, value: Any) -> Any:
    if name == "file" or parameter.names == "file":
        if isinstance(value, Upload):
            return value
        raise FieldError(name, "A file has to be uploaded. No path is accepted.")
    if parameter.pairs and isinstance(value, dict):
        if parameter.many:
            return {key: _level(each) for key, each in value.items()}
        return {key: _single(name, parameter, each) for key, each in value.items()}
    if parameter.many:
        items = value if isinstance(value, list) else [value]
        return [_single(name, parameter, each) for each in items]
    if parameter.pairs:
        raise FieldError(name, "This takes names, each with its value.")
    return _single(name, parameter, value)


def _level(value: Any) -> Any:
    """The library judges all else: no level at all, or the skill that takes another's place."""
    number = typed_number(value) if isinstance(value, str) else None
    return value if number is None else number


def _single(name: str, parameter: Parameter, value: Any) -> Any:
    if parameter.type == "any":
        return value
    if not isinstance(value, str | int | Decimal):
        raise FieldError(name, "This takes a single word or figure.")
    text = str(value)
    word, shown = text.strip().lower(), text[:40]
    if parameter.type == "flag":
        if word not in _FLAGS:
            raise FieldError(name, f'This is true or false, not "{shown}".')
        return _FLAGS[word]
    if parameter.type == "text":
        if parameter.choices and text not in (*parameter.choices, *[""] * parameter.may_be_empty):
            raise FieldError(name, f'This is {listed(parameter.choices, "or")}, not "{shown}".')
        if isinstance(value, bool) or "\0" in text:
            raise FieldError(name, "This has to be text.")
        return text
    number = typed_number(word)
    if isinstance(number, int) or (number is not None and parameter.type == "amount"):
        return number
    if parameter.type == "amount" and word[:1].isdigit():
        return text  # It may be in the game's coins, which is for the library to say.
    wanted = "a whole number" if parameter.type == "whole" else "a number, such as 5 or 1200"
    raise FieldError(name, f'This has to be {wanted}, not "{shown}".')


def as_fields(arguments: Mapping[str, Any]) -> Fields:
    """The fields that `from_fields` reads as these arguments."""
    fields = []
    for name, value in arguments.items():
        if type(value) is str:  # Nearly all, and a page has a link on every row.
            fields.append((name, value or NONE))
        elif isinstance(value, Mapping):
            fields += [
                (name, key) if each is None else (f"{name}.{key}", _text(each))
                for key, each in value.items()
            ]
        elif value is not None:
            items = value if isinstance(value, list | tuple) else [value]
            fields += [(name, _text(each)) for each in items]
    return fields


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
