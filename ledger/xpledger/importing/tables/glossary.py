"""Reading a heading, a row's label or a key of the map, in the words of one campaign."""

import re

from xpledger import names
from xpledger.importing.outcome import Choice
from xpledger.importing.rows import CHECKS
from xpledger.importing.tables import meanings
from xpledger.importing.tables.meanings import AMOUNTS, EACH, OTHER, PARTY, Meaning
from xpledger.importing.vocabulary import Vocabulary
from xpledger.rules.currencies import CREDITS, XP

_LONGEST = 200
_LEVELS = {"level", "lvl", "next", "needed"}
_WITH_LEVELS = {*_LEVELS, "to", "for", "required", "current", "character"}


def words(header: str) -> str:
    """A header without its case and punctuation: "Spent/Lost" and "P.S.A." are usual."""
    undotted = re.sub(r"(?<=\b\w)\. ?(?=\w\b)|'s\b", "", names.key(header))
    return " ".join(re.findall(r"[^\W_]+", undotted))


class Glossary:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, rules = vocabulary, vocabulary.rules
        #: What each currency is called, in a header or after a figure.
        self.units = units = {XP: ["xp", "xps", "exp", "experience", "experience points"]}
        units[CREDITS] = ["credits", "credit", "money", "cash"]
        for key, currency in rules.all_currencies.items():
            own = [words(currency.title), words(currency.unit), words(currency.title).split()[0]]
            units[key] = [*units.get(key, []), *own, *(["gp"] if "gold" in own else [])]
        self._currencies = {unit: key for key in reversed(units) for unit in units[key]}
        longest_first = sorted(self._currencies, key=len, reverse=True)
        self.unit = re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b")
        plain = meanings.PLAIN_FIELDS | {words(rules.psa_word): "psa"}
        self._plain = {key: field for key, field in plain.items() if key not in self._currencies}
        terms = (*self._plain, *self._currencies, *meanings.AMOUNT_FIELDS, *_WITH_LEVELS)
        #: A text with none of these words is at most the name of a character or a trait.
        self.terms = frozenset(" ".join(terms).split())
        self._characters = {
            words(label): who
            for name in vocabulary.characters
            for label in (name, name.split()[0])
            if (who := vocabulary.who(label))
        }

    def of(self, text: str) -> Meaning | None:
        if not text or len(text) > _LONGEST:
            return None
        vocabulary, key = self.vocabulary, words(text)
        plain = self._plain.get(key) or {"#": OTHER, "+/-": "xp"}.get(text.strip())
        # The XP of a character called Summary or Bonus must not pass for something else.
        if (who := vocabulary.who(text)) and plain in (None, "note", "type", OTHER):
            return Meaning("xp", name=who)
        if skill := vocabulary.listed_skill(text):
            return Meaning("rating", name=skill)
        abilities = [vocabulary.ability(part) or "" for part in text.split("/")]
        if all(abilities) and len(abilities) <= 2:
            return Meaning("score", name="/".join(abilities))
        return Meaning(plain) if plain else self._amount(key) or self._owned(key.split())

    def of_key(self, key: str) -> Meaning | None:
        first, _, rest = words(key).partition(" ")
        if not rest and first in meanings.ONLY_SAID:
            return Meaning(first)
        if first in ("party", EACH) and (amount := self._amount(rest or "xp")):
            return amount._replace(name=PARTY) if first == "party" else amount._replace(field=EACH)
        return self.of(key)

    def of_type(self, text: str) -> Meaning | None:
        """What a cell of a Type column says: that it is earned or spent, or its currency."""
        if field := meanings.TYPE_FIELDS.get(words(text)) or {"+": "awarded"}.get(text.strip()):
            return Meaning(field)
        meaning = self.of(text)
        return meaning if meaning and meaning.field in AMOUNTS and not meaning.name else None

    def is_label(self, text: str) -> bool:
        """Whether it is a usual word for a row that is no ordinary entry, such as Total."""
        meaning = self.of(text)
        return meaning is not None and meaning.field in (*CHECKS, "opening")

    def currencies_in(self, text: str) -> set[str]:
        return {self._currencies[unit] for unit in self.unit.findall(words(text[:_LONGEST]))}

    def _owned(self, parts: list[str]) -> Meaning | None:
        """Such as "Ana spent", or "Total for Ana"."""
        for size in range(min(len(parts) - 1, 6), 0, -1):
            for name, rest in ((parts[:size], parts[size:]), (parts[-size:], parts[:-size])):
                if who := self._characters.get(" ".join(name)):
                    key = " ".join(part for part in rest if part not in ("for", "of", "by"))
                    if self._plain.get(key) in ("level", OTHER, "player", "race"):
                        return Meaning(OTHER)
                    if self._plain.get(key) == "note":
                        return Meaning("note", name=who)
                    if meaning := self._amount(key):
                        return meaning._replace(name=who)
        return None

    def _amount(self, key: str) -> Meaning | None:
        named = {self._currencies[unit] for unit in self.unit.findall(key)}
        rest = self.unit.sub("", key).split()
        if len(named) > 1 or not key:
            return None
        field = meanings.AMOUNT_FIELDS.get(" ".join(rest))
        if named and not field:
            field = {"": "xp", "session": "awarded", "base": "awarded"}.get(" ".join(rest))
        if field:
            return Meaning(field, named.pop() if named else XP)
        return Meaning(OTHER) if {*rest} <= _WITH_LEVELS and {*rest} & _LEVELS else None

    def choice(self, meaning: Meaning) -> Choice:
        """Its key in the map, and what it is to a referee."""
        (field, key, name), rules = meaning, self.vocabulary.rules
        if field == "rating":
            return Choice(name, f"level of {name}")
        if field == "score":
            scores = "scores" if "/" in name else "score"
            return Choice(name, f"{name.replace('/', ' and ')} {scores}")
        currency = rules.currency(key)
        money = currency.title.lower() if key == CREDITS else currency.unit
        told = rules.psa_word if field == "psa" else meanings.TOLD.get(field, field).format(money)
        if name:
            whom = "everyone" if name == PARTY else name
            told = f"{money} awarded to {whom}" if field == "xp" else f"{whom}: {told}"
        parts = ["party" if name == PARTY else name, "" if key == XP else currency.title.lower()]
        parts.insert(0 if field == EACH else 2, "" if field == "xp" else field)
        return Choice(" ".join(filter(None, parts)) or field, told)
