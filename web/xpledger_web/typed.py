"""From the controls that a person used, to the plain fields of an operation's parameters.

- `was:FIELD` holds what a field showed at first. A field that still shows that says nothing.
- `FIELD[]` is one item of a list, which is written as a ruleset would have it.
- `part:FIELD:N` is one word of an item, such as the amount or the currency in "Ana = 3 gmp".
- `sort:`, `words:` and `level:PARAMETER:N` together add one trait, such as Lore (Taxes) 2.
"""

import msgspec
from werkzeug.datastructures import MultiDict

from xpledger import typed_number
from xpledger_web.parameters import FieldError

Values = MultiDict[str, str]

_ADDING = ("sort:", "words:", "level:")


def plain_values(sent: Values) -> Values:
    """An addition that lacks a part stays as it came, for its form to show again."""
    values = sent.copy()
    for name in sent:
        if name.startswith("was:"):
            field = name.removeprefix("was:")
            if _says_nothing(field, values.poplist(name), sent.getlist(field)):
                values.poplist(field)
        elif name.startswith("words:"):
            _add_trait(values, name.removeprefix("words:"))
    for name in list(values):
        if name.startswith("part:"):
            values.add(name.split(":")[1], " ".join(values.poplist(name)).strip())
        elif name.endswith("[]"):
            items = [_item(each) for each in values.poplist(name) if each.strip()]
            values[name.removesuffix("[]")] = f"[{', '.join(items)}]"
    return values


def check_additions(values: Values) -> None:
    for name in values:
        if name.startswith(_ADDING):
            where = name.partition(":")[2]
            words = values.get(f"words:{where}", "").strip()
            problem = "The one that you are adding needs its name."
            if words:
                problem = f'"{words[:80]}", which you are adding, needs its level.'
            raise FieldError(where.partition(":")[0], problem)


def _says_nothing(field: str, was: list[str], typed: list[str]) -> bool:
    now = [each.strip() for each in typed]
    if field.startswith("part:"):  # Emptying a row that came half filled in means no item.
        return all(word in ("", first) for word, first in zip(now, was, strict=False))
    return now == was


def _add_trait(values: Values, where: str) -> None:
    sort, words, level = (values.get(part + where, "").strip() for part in _ADDING)
    if words and level:
        name = f"{sort} ({words})" if sort else words
        field = f"{where.partition(':')[0]}.{name}"
        values.add(field, level)
    if level or not words:
        for part in _ADDING:
            values.poplist(part + where)


def _item(text: str) -> str:
    number = typed_number(text)
    return msgspec.json.encode(text).decode() if number is None else str(number)
