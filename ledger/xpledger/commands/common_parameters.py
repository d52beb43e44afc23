"""The parameters that several operations have."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Annotated

from xpledger.parameters import FOLDED, NOT_SENT, PLAYER, amended_as, naming, needing
from xpledger.rules.currencies import Amount
from xpledger.rules.model import Ruleset


def has_currencies(rules: Ruleset) -> bool:
    return rules.has_money or len(rules.all_currencies) > 2


def has_ranks(rules: Ruleset) -> bool:
    return any(each.ranked for each in (*rules.groups.values(), *rules.skills.values()))


Who = Annotated[str, "Character", naming("character"), PLAYER, amended_as("character")]
NewName = Annotated[str, "Name", naming("new name"), PLAYER]
Several = Annotated[Who, "Characters"]
Receiver = Annotated[str, "Receiver", naming("other character"), PLAYER]

InCurrency = Annotated[
    str | None,
    "Currency",
    "Another currency than {xp}.",
    naming("currency"),
    PLAYER,
    needing(has_currencies),
]

Trait = Annotated[str, "{Skill}", naming("trait"), PLAYER]
ToLevel = Annotated[
    int | None, "To level", "Every level up to this, or a tier. Default: the next.", PLAYER
]
Levels = Annotated[Iterable[str] | Mapping[str, int | None], naming("trait"), PLAYER]
Scores = Annotated[
    Mapping[str, int] | None, naming("ability"), PLAYER, needing(lambda rules: rules.abilities)
]
Paid = Annotated[
    Amount | None,
    "Price",
    "Your own price. Against the rules' price, it needs a ruling.",
    PLAYER,
    FOLDED,
]

EntryNumber = Annotated[int, "Entry", naming("entry"), PLAYER]
LikeOnes = Annotated[bool, "Also for the others who got it at the same time"]
Day = Annotated[date | str | None, "Day of play", "Default: today.", naming("date")]
Reason = Annotated[str, "Your reason"]

Private = Annotated[bool, "Include private notes"]
Limit = Annotated[int, "List only N", PLAYER]
Offset = Annotated[int, "Pass over N of them", PLAYER]
FromSession = Annotated[int, "The first game session", PLAYER]
Overwrite = Annotated[bool, "Replace a file that holds something else", NOT_SENT]
