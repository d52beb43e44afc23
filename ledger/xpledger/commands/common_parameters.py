"""The parameters that several operations have."""

from collections.abc import Iterable
from typing import Annotated

from xpledger.parameters import Parameter
from xpledger.rules.currencies import Amount
from xpledger.rules.model import Ruleset


def has_currencies(rules: Ruleset) -> bool:
    return rules.has_money or len(rules.all_currencies) > 2


def has_prices(rules: Ruleset) -> bool:
    return bool(rules.levels.price or any(map(rules.price_rule, rules.skills)))


def has_ranks(rules: Ruleset) -> bool:
    return any(each.ranked for each in (*rules.groups.values(), *rules.skills.values()))


Who = Annotated[
    str, Parameter("Character", names="character", sender="player", amended_as=("character",))
]
NewName = Annotated[str, Parameter("Name", names="new name", sender="player")]
Several = Annotated[Who, Parameter("Characters")]
Party = Annotated[
    bool,
    Parameter(
        "For the whole party",
        "Everyone in play, or your table if it is the only one.",
        shown="if given",
    ),
]
AtTables = Annotated[
    Iterable[str], Parameter("Table", "Everyone seated at this table.", shown="if given")
]
Except = Annotated[
    Iterable[str],
    Parameter("Leaving out", "Leave someone out of the party or the table.", shown="if given"),
]
Receiver = Annotated[str, Parameter("Receiver", names="other character", sender="player")]

Xp = Annotated[Amount, Parameter("Amount", sender="player", amended_as=("amount", "xp"))]
Money = Annotated[Amount, Parameter("Amount", amended_as=("amount", "credits"))]
InCurrency = Annotated[
    str | None,
    Parameter(
        "Currency",
        "Another currency than {xp}.",
        names="currency",
        sender="player",
        needs=has_currencies,
    ),
]

Trait = Annotated[str, Parameter("{Skill}", names="trait", sender="player")]
ToLevel = Annotated[
    int | None,
    Parameter("To level", "Every level up to this, or a tier. Default: the next.", sender="player"),
]
Paid = Annotated[
    Amount | None,
    Parameter(
        "Price",
        "Your own price. Against the rules' price, it needs a ruling.",
        sender="player",
        shown="folded",
    ),
]

EntryNumber = Annotated[int, Parameter("Entry", names="entry", sender="player")]
Reason = Annotated[str, Parameter("Your reason")]

Private = Annotated[bool, Parameter("Include private notes")]
OfPlayer = Annotated[str | None, Parameter("Only this player's", sender="player")]
Limit = Annotated[int, Parameter("List only N", sender="player")]
Offset = Annotated[int, Parameter("Pass over N of them", sender="player")]
FromSession = Annotated[int, Parameter("The first game session", sender="player")]
Overwrite = Annotated[bool, Parameter("Replace a file that holds something else", sender="nobody")]
