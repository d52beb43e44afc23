"""From a shipped name or a TOML file, with any settings, to a resolved ruleset."""

import os
import re
import tomllib
from collections.abc import Container, Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

import msgspec

from xpledger import limits, names
from xpledger.errors import InputError
from xpledger.rules.model import EDITION, Ruleset, RulesSource
from xpledger.rules.shape import faulty
from xpledger.rules.validation import validated
from xpledger.spellings import typed_number
from xpledger.text import listed

Table = dict[str, Any]

_SHIPPED = Path(__file__).parent / "shipped"
_KEY_PART = re.compile(r"""(?:"([^"]*)"|'([^']*)'|([^.]*))\.""")
_MOST_DOTS = 100
#: Keys that cannot stand together, so giving one drops the others that were inherited.
_RIVALS = {
    "table": ("rate", "first", "formula", "words"),
    "rate": ("table", "band", "formula", "words"),
    "plus": ("formula", "words"),
    "formula": ("table", "band", "rate", "first", "plus"),
    "price": ("granted",),
    "granted": ("price",),
    "outside_price": ("outside_multiplier",),
    "outside_multiplier": ("outside_price",),
}


def shipped() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.toml"))


def described() -> dict[str, str]:
    """Each shipped ruleset's own description."""
    return {name: _read(_SHIPPED / f"{name}.toml")["description"] for name in shipped()}


def superseded(first: str) -> Iterator[tuple[str, Table]]:
    """The shipped rulesets that have since been corrected, as they were. Each is read in turn."""
    for path in sorted((_SHIPPED / "superseded").glob("*.toml"), key=lambda p: p.stem != first):
        yield path.stem, _read(path)


def load_rules(source: RulesSource, settings: Mapping[str, object] | None = None) -> Ruleset:
    """A setting's value may be text, as typed: `true`, `30`, `[3, 6]`, or `none` to remove it."""
    if isinstance(source, Ruleset):
        table = msgspec.to_builtins(source, builtin_types=[Decimal])
    else:
        table = _resolve(os.fspath(source))
    for key, value in (settings or {}).items():
        value = setting_value(value) if isinstance(value, str) else value
        _put(table, key, Decimal(repr(value)) if isinstance(value, float) else value)
    return validated(table)


def rules_from_text(text: str) -> Ruleset:
    """What a file with this text would give. It can name no other file."""
    return validated(_extended(_decoded(text.encode(errors="surrogatepass"), "The ruleset")))


def as_setting(value: object, nested: bool = False) -> str:
    """A setting's value as it would be typed, so that it can be stored and applied again."""
    if isinstance(value, Mapping):
        pairs = (
            f"{as_setting(key, True)} = {as_setting(each, True)}" for key, each in value.items()
        )
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(as_setting(each, True) for each in value)}]"
    if isinstance(value, str):
        return msgspec.json.encode(value).decode() if nested else value
    return str(value).lower()


def _resolve(source: str) -> Table:
    path = _SHIPPED / f"{source.lower()}.toml" if source.lower() in shipped() else Path(source)
    if not path.suffix and not os.path.lexists(path):
        _offer_by_game(source)
    return _extended({"name": path.stem, **_read(path)})


def _offer_by_game(typed: str) -> None:
    """A referee knows the name of the game, and not that of its ruleset."""
    wanted = names.key(typed)
    about = {name: names.key(f"{name} {text}") for name, text in described().items()}
    if meant := [name for name, text in about.items() if names.starts_a_word(wanted, text)]:
        message = f'There is no ruleset called "{typed}".'
        raise InputError("bad-rules", message, f"Did you mean {listed(meant, 'or')}?")


def _extended(own: Table) -> Table:
    base, removals = own.pop("extends", None), own.pop("remove", [])
    if base is not None and not (isinstance(base, str) and base.lower() in shipped()):
        raise faulty("extends", f"must be {listed(shipped(), 'or')}")
    if not isinstance(removals, list) or not all(isinstance(key, str) for key in removals):
        raise faulty("remove", 'must be a list of keys, such as ["skills.Demolitions"]')
    table = {**_resolve(base), "description": f"Extends {base}."} if base else {}
    table.pop("name", None)
    for key in removals:
        _put(table, key, None)
    return _merged(table | {"edition": EDITION}, own)


def _read(path: Path) -> Table:
    try:
        with path.open("rb") as file:
            return _decoded(file.read(limits.RULESET_BYTES + 1), str(path))
    except (OSError, ValueError) as error:
        raise InputError(
            "bad-rules",
            f'Cannot read the ruleset "{path}": {getattr(error, "strerror", error)}.',
            f"The shipped rulesets are {listed(shipped())}.",
        ) from error


def _decoded(data: bytes, what: str) -> Table:
    if len(data) > limits.RULESET_BYTES:
        raise InputError(
            "bad-rules", f"A ruleset file can have {limits.RULESET_BYTES // 1024} KiB at most."
        )
    try:
        return _parsed(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError("bad-rules", f"{what} is not UTF-8 text.", "Save it as UTF-8.") from error
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise InputError("bad-rules", f"{what} is not valid TOML: {error}.") from error


def _parsed(text: str) -> Table:
    # tomllib's time and memory grow with the square of a dotted key's length.
    for number, line in enumerate(text.split("\n"), 1):
        if line.count(".") > _MOST_DOTS and not line.lstrip().startswith("#"):
            raise ValueError(f"line {number} has more than {_MOST_DOTS} dots")
    return tomllib.loads(text, parse_float=Decimal)


def _merged(base: Table, changes: Table) -> Table:
    spellings = _spellings(base)
    for key, value in changes.items():
        old = spellings.get(names.key(key), key)
        if isinstance(value, dict) and isinstance(base.get(old), dict):
            _merged(base[old], value)
        else:
            base[old] = value
        if value:
            _drop_rivals(base, key, spared=changes)
    return base


def _drop_rivals(table: Table, given: str, spared: Container[str] = ()) -> None:
    for rival in _RIVALS.get(given, ()):
        if rival not in spared:
            table.pop(rival, None)


def key_parts(dotted: str) -> list[str]:
    return ["".join(part).strip() for part in _KEY_PART.findall(f"{dotted}.")]


def _put(table: Table, dotted: str, value: object) -> None:
    """Set the value at a dotted key, or remove it if the value is None."""
    *parents, last = key_parts(dotted)
    for part in parents:
        part = _spellings(table).get(names.key(part), part)
        if value is not None:
            _drop_rivals(table, part)
        if table.get(part) is None:
            table[part] = {}
        table = table[part]
        if not isinstance(table, dict):
            raise faulty(dotted, f"{part} is a value, and has no keys")
    if value is not None:
        _merged(table, {last: value})
    elif table.pop(_spellings(table).get(names.key(last), last), None) is None:
        raise faulty(dotted, "no such key is set, so it cannot be removed")


def _spellings(table: Table) -> dict[str, str]:
    """The table's own spelling of its keys, so that `medical` changes Medical and adds no twin."""
    renamed = {
        names.key(str(each["called"])): key
        for key, each in table.items()
        if isinstance(each, dict) and each.get("called")
    }
    return renamed | {names.key(key): key for key in table}


def setting_value(text: str) -> object:
    if text.strip().lower() == "none":
        return None
    if (number := typed_number(text)) is not None:
        return number
    literal = text.lower() if text.lower() in ("true", "false") else text
    try:
        return _parsed(f"value = {literal}")["value"]
    except (ValueError, ArithmeticError, RecursionError):
        return text
