"""What only the referee can say of a file, and the answers that they can give."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

from xpledger.errors import InputError

#: The field of whatever is left out.
IGNORED = "ignored"
#: Joins the places that share a field.
AND = "+"


class Answer(Struct, frozen=True):
    """An edit to a file's reading."""

    words: str
    #: Each is a field and a place, as in an import's `map`.
    meanings: tuple[tuple[str, str], ...] = ()
    #: Each is the name of another argument, and its value.
    options: tuple[tuple[str, Any], ...] = ()

    def added_to(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments of an import, with this answer given."""
        return with_answers(arguments, [self])

    def together_with(self, other: "Answer") -> "Answer":
        meanings = tuple(dict.fromkeys(self.meanings + other.meanings))
        return Answer(self.words, meanings, self.options)


class Question(Struct, frozen=True):
    code: str
    #: It begins with the place that is asked about.
    message: str
    #: The likeliest first.
    answers: tuple[Answer, ...]


class Ambiguous(InputError):
    """A cell that can be read in two ways."""

    def __init__(self, code: str, message: str, *answers: Answer) -> None:
        super().__init__(code, message)
        self.answers = answers


def mapping(words: str, field: str, *places: str) -> Answer:
    return Answer(words, tuple((field, place) for place in places))


def setting(words: str, **options: Any) -> Answer:
    return Answer(words, options=tuple(options.items()))


def leaving_out(what: str, *places: str) -> Answer:
    return mapping(f"To leave out {what}", IGNORED, *places)


def with_answers(arguments: Mapping[str, Any], answers: Iterable[Answer]) -> dict[str, Any]:
    """An import's arguments, with answers added. Each replaces what was said of its place."""
    result = dict(arguments)
    mapped: Mapping[str, str] = result.pop("map", None) or {}
    fields = {place: field for field, places in mapped.items() for place in places.split(AND)}
    fields |= dict.fromkeys(result.pop("ignore", None) or (), IGNORED)
    for answer in answers:
        fields |= {place: field for field, place in answer.meanings}
        result.update(answer.options)
    places: dict[str, list[str]] = {}
    for place, field in fields.items():
        places.setdefault(field, []).append(place)
    if ignored := places.pop(IGNORED, None):
        result["ignore"] = ignored
    if places:
        result["map"] = {field: AND.join(each) for field, each in places.items()}
    return result
