"""The library's suggestions, as buttons and links."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import urlencode

from xpledger import Blank, Operation, Ruleset, Suggestion, in_game_words, operations
from xpledger_web.calls import Arguments
from xpledger_web.parameters import Fields, as_fields
from xpledger_web.wording import action_of

#: The screen that shows what each report would.
_SCREENS = {
    "audit": "/audit",
    "character_list": "/campaign",
    "dispute_list": "/audit#disputes",
    "log": "/history",
    "rebuild": "/audit#receipts",
    "request_list": "/requests",
    "rules_list": "/do/rules_adopt",
    "rules_show": "/campaign/rules",
    "session_list": "/campaign#sessions",
    "show": "/entries/{entry}",
    "status": "/",
    "verify": "/audit#receipts",
}
#: A form has its own key and receipt, and an upload waits on the server.
_NOT_SENT = ("key", "expect", "dry_run", "by", "file")


class Button(NamedTuple):
    label: str
    address: str
    #: What a write sends. A link has none.
    fields: Fields | None = None
    #: What only the user can say, each with its label.
    blanks: Fields = []


def buttons_of(
    suggestions: Iterable[Suggestion], sent: tuple[str, Arguments], rules: Ruleset
) -> Iterator[Button]:
    """`sent` is the call that they answer."""
    for each in suggestions:
        label, operation = label_for(each), each.operation
        declared = operations()[operation]
        if area := _area_to_save(each):
            query = urlencode({"area": area, "back": _form_again(*sent)})
            yield Button(label, f"/campaign/rules?{query}#area")
        elif declared.title or operation == sent[0]:
            if not each.words.startswith("To ") and operation != sent[0]:
                label += f", {action_of(operation, rules).button.lower()} it"
            withheld = {name: sent[1].get(name) for name in each.withheld}
            asked = {name: v for name, v in each.arguments.items() if name not in _NOT_SENT}
            fields = as_fields(asked | withheld)
            blanks = [name for name, value in fields if value in set(Blank)]
            yield Button(
                label,
                f"/do/{operation}",
                [(name, value) for name, value in fields if value not in set(Blank)],
                [(name, _label_of(name, declared, rules)) for name in blanks],
            )
        elif operation in _SCREENS:
            yield Button(label, _SCREENS[operation].format_map(each.arguments))


def _label_of(field: str, operation: Operation, rules: Ruleset) -> str:
    name, _, key = field.partition(".")
    label = in_game_words(operation.parameters[name].label, rules)
    return f"{label}: {key}" if key else label


def _area_to_save(suggestion: Suggestion) -> str | None:
    """The Rules screen has a list to tick, which is easier than a setting."""
    settings = suggestion.arguments.get("settings") or {}
    keys = (key for key, value in settings.items() if Blank.NAME in str(value))
    found = re.fullmatch(r'areas\."?(.*?)"?\.favours', next(keys, ""))
    return found[1] if found else None


def _form_again(operation: str, arguments: Arguments) -> str:
    """The address of a form as it was sent. A private note is never put in an address."""
    if not operation or operation == "import_" or arguments.get("private_note"):
        return ""
    typed = {name: value for name, value in arguments.items() if name not in _NOT_SENT}
    return f"/do/{operation}?{urlencode(as_fields(typed))}"


def label_for(suggestion: Suggestion) -> str:
    words = suggestion.words.removeprefix("To ")
    return words[:1].upper() + words[1:]
