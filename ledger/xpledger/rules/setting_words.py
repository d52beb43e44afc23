"""A ruleset's setting in words, so that a referee can read it without its key."""

from typing import Any, NamedTuple, Self

from xpledger.parameters import in_game_words
from xpledger.rules.loading import as_setting, key_parts
from xpledger.rules.model import Ruleset
from xpledger.rules.parts import PriceRule

#: These tables are known by the name that follows them.
_NAMED = ("abilities", "areas", "groups", "skills")
_WORDS = {
    "area_fees": "A change of {psa}",
    "auto_approve": "need no approval within the rules",
    "band": "levels at each price",
    "favours": "favoured",
    "first": "for the first level",
    "formula": "by a formula",
    "levels": "Any {skill}",
    "month_cap": "the most in one month",
    "other_prices": "if",
    "outside_multiplier": "times the price, where not favoured",
    "outside_price": "price where not favoured",
    "plus": "as a fixed sum for each level",
    "rate": "times the level",
    "session_cap": "the most in one game session",
    "table": "for each level in turn",
    "thresholds": "{Xp} for each level",
    "top": "highest level",
    "week_cap": "the most in one week",
}


class Setting(NamedTuple):
    key: str
    #: What it is about, and which of that thing's settings it is.
    subject: str
    label: str
    value: Any

    @classmethod
    def of(cls, key: str, value: Any, rules: Ruleset) -> Self:
        path = key_parts(key)
        words = [
            part if isinstance(_part_at(rules, path[:n]), dict) else _in_words(part, rules)
            for n, part in enumerate(path)
        ]
        if isinstance(price := _part_at(rules, path[:-1]), PriceRule):
            if path[-1] == "rate":
                words[-1] = f"times the {price.times} level"
            elif path[-1] == "table" and price.band:
                words[-1] = f"for each {price.band} levels in turn"
        if path[0] in _NAMED and path[1:]:
            words = [path[1] if path[-1] == "called" else rules.called(path[1]), *words[2:]]
        subject = words[0][:1].upper() + words[0][1:]
        return cls(key, subject, ", ".join(words[1:]).replace("if, ", "if "), value)

    @property
    def path(self) -> list[str]:
        return key_parts(self.key)

    @property
    def title(self) -> str:
        return f"{self.subject} ({self.label})" if self.label else self.subject

    @property
    def typed(self) -> str:
        """The value, as `rules_adopt` takes it."""
        return as_setting(self.value)

    @property
    def shown(self) -> str:
        if isinstance(self.value, bool):
            return "yes" if self.value else "no"
        if isinstance(self.value, list | tuple):
            return ", ".join(map(str, self.value)) or "none"
        return self.typed or "none"


def _in_words(key: str, rules: Ruleset) -> str:
    return in_game_words(_WORDS[key], rules) if key in _WORDS else key.replace("_", " ")


def _part_at(part: object, path: list[str]) -> object:
    for name in path:
        part = part.get(name) if isinstance(part, dict) else getattr(part, name, None)
    return part
