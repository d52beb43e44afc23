"""What stands beside each parameter of an operation, in its `Annotated` type.

A text there is the parameter's label or, if it ends with a full stop, its help. All else is a
`Parameter`. Forms, the JSON API, rights, requests, `amend` and the commands are made from these.
"""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from msgspec import Struct
from msgspec.structs import asdict, replace

Role = Literal["player", "referee"]
Sort = Literal[
    "character",  # Whose entry or report it is.
    "other character",
    "teacher",
    "new name",
    "trait",
    "ability",
    "trait or ability",
    "area",
    "favourite",
    "area fee",
    "race",
    "method",
    "item",
    "kind of item",
    "currency",
    "rules",
    "entry",
    "session",
    "duration",
    "date",
    "file",  # A server takes only an upload, and never a path.
]
CHARACTERS = ("character", "other character", "teacher")


class Parameter(Struct, frozen=True):
    """Of several in one type, a later one adds to the earlier.

    In the label and the help, {xp}, {money}, {skill} and {psa} stand for the game's own words.
    """

    label: str = ""
    help: str = ""
    #: What sort of thing it names.
    names: Sort | None = None
    #: Who may send it to a server, besides those with more rights. A path is for nobody.
    sender: Role | Literal["nobody"] = "referee"
    #: Where a form has it: in sight, under "More", or only if a button has filled it in.
    shown: Literal["at once", "folded", "if given", "never"] = "at once"
    #: Given the rules, whether the game has a use for it.
    needs: Callable[[Any], object] | None = None
    #: Whether an empty text means "none", and not that nothing was said.
    may_be_empty: bool = False
    #: What `amend` calls it, if not by its own name. With no names, it cannot be amended.
    amended_as: tuple[str, ...] | None = None

    # The rest is read from the signature.
    type: Literal["flag", "whole", "amount", "text", "any"] = "any"
    required: bool = False
    positional: bool = False
    #: Whether it takes a list, and whether it takes names with a value for each.
    many: bool = False
    pairs: bool = False
    choices: tuple[str, ...] = ()


PLAYER, NOT_SENT = Parameter(sender="player"), Parameter(sender="nobody")
FOLDED = Parameter(shown="folded")
IF_GIVEN = Parameter(shown="if given")
NOT_SHOWN = Parameter(shown="never")
MAY_BE_EMPTY = Parameter(may_be_empty=True)


def naming(sort: Sort) -> Parameter:
    return Parameter(names=sort)


def needing(test: Callable[[Any], object]) -> Parameter:
    return Parameter(needs=test)


def amended_as(*names: str) -> Parameter:
    return Parameter(amended_as=names)


_UNSAID = asdict(Parameter())
_TYPES: dict[type, Any] = {str: "text", Decimal: "amount", int: "whole", bool: "flag"}


@cache
def parameter_of(hint: Any) -> Parameter:
    """All that a type says about its parameter."""
    said: dict[str, Any] = {}
    alternatives = list(_alternatives(hint, said))
    lists = [get_args(each)[0] for each in alternatives if get_origin(each) is Iterable]
    tables = [get_args(each)[1] for each in alternatives if get_origin(each) is Mapping]
    leaves = [leaf for each in lists or tables or alternatives for leaf in _alternatives(each, {})]
    choices = tuple(c for each in leaves if get_origin(each) is Literal for c in get_args(each))
    kind = "text" if choices else next((n for each, n in _TYPES.items() if each in leaves), "any")
    return replace(
        Parameter(**said), type=kind, many=bool(lists), pairs=bool(tables), choices=choices
    )


def _alternatives(hint: Any, said: dict[str, Any]) -> Iterable[Any]:
    """The plain types in a union. What their annotations say is put into `said`."""
    if get_origin(hint) is Annotated:
        inner, *annotations = get_args(hint)
        yield from _alternatives(inner, said)
        for each in annotations:
            if isinstance(each, str):
                said["help" if each.endswith(".") else "label"] = each
            else:
                said |= {name: v for name, v in asdict(each).items() if v != _UNSAID[name]}
    elif get_origin(hint) in (Union, UnionType):
        for each in get_args(hint):
            yield from _alternatives(each, said)
    else:
        yield hint


def in_game_words(text: str, rules: Any = None) -> str:
    """A label or a title in the words of some rules, or else in xpledger's own."""
    words = {"xp": "XP", "money": "money", "skill": "skill", "psa": "PSA", "race": "race"}
    if rules:
        words = {
            "xp": rules.words.xp or rules.currency("xp").title,
            "money": rules.words.credits or rules.currency("credits").title.lower(),
            "skill": rules.skill_word,
            "psa": rules.psa_word,
            "race": rules.race_word,
        }
    capitals = {name.capitalize(): word[:1].upper() + word[1:] for name, word in words.items()}
    if words["skill"][:1].lower() in "aeiou":
        text = text.replace(" a {skill}", " an {skill}")
    return text.format_map(words | capitals)
