"""What a column or a row can mean, and the words that usually say so."""

import re
from typing import NamedTuple

from xpledger import names
from xpledger.importing.outcome import Choice
from xpledger.importing.questions import IGNORED
from xpledger.importing.rows import BALANCE, CHECKS, TOTAL, TOTAL_SPENT
from xpledger.importing.vocabulary import Vocabulary
from xpledger.rules.currencies import CREDITS, XP

#: What each character gets whose own column is marked.
EACH = "each"
CHANGES = ("xp", "awarded", "bonus", EACH, "refund", "spent", "deducted")
AMOUNTS = (*CHANGES, *CHECKS, "opening")
#: Known to be something else, such as hours played.
OTHER = "other"
#: Said of a row that would otherwise be asked about.
COUNTED = "counted"
#: A row counts only if such a column says yes, or only if it does not.
CONDITIONS = ("approved", "unless")
#: Said of a column of names, in a table whose other columns are game sessions or the like.
ACROSS = "across"
#: These are never known from a heading. Only the referee says them.
_ONLY_SAID = (COUNTED, ACROSS, "absent", *CONDITIONS, IGNORED)
#: The name in a meaning that concerns everyone.
PARTY = "\0party"

_PLAIN = {
    "character": "character name, characters, pc, pcs, pc name, char, hero, who, name, runner",
    "session": "session no, session number, game session, sess, game, episode, sessions",
    "date": "session date, date played, played, played on, real date",
    "title": "session title, session name, episode title",
    "type": "kind, category, transaction, transaction type, entry type, action, direction",
    "skill": "skill name, skill bought, skill purchased, trait",
    "level": "lvl, skill level, new level, rank, rating",
    "note": "notes, reason, comment, comments, description, details, remarks, memo, what happened, "
    "summary, session summary, session notes, recap, adventure, encounter, event, activity, "
    "scene, mission, quest, spent on, bought, what for, why, source, purpose, what, "
    "story, scenario, foe, monster, item",
    "currency": "currencies",
    "psa": "primary skill area, primary skill area psa, skill area",
    "skills": "skill list, traits",
    "player": "player name, played by",
    "race": "species",
    OTHER: "hours, hours played, hrs, duration, time, length, no, nr, id, entry, row, index, year, "
    "month, week, day, chapter, page, table, tier, age, height, weight, hp, hit points, ac, cr, "
    "challenge rating, players, party size, class, gm, dm, referee, threshold, proficiency, "
    "proficiency bonus, average, avg, mean, max, min, amends, "
    " sessions played, sessions attended",
}
#: With or without the name of a currency, and of a character.
_OF_AMOUNTS = {
    "xp": "change, net, amount, earned spent, gained spent, gain loss, gain spent, gain spend",
    "awarded": "award, awards, earned, gained, gain, received, reward, earned gained, "
    "gained earned, income",
    "bonus": "bonuses, extra, bonus awarded, bonus earned",
    "refund": "refunds, refunded",
    "deducted": "deduction, deductions, taken back",
    "spent": "spend, spending, cost, paid, lost, used, spent lost, penalty, expense, costs, "
    "expenses, purchases",
    BALANCE: "running balance, available, remaining, unspent, left, current, current balance, now, "
    "on hand, new balance, banked, total available, total remaining, total unspent, ending, "
    "closing balance, final balance, left to spend, to spend",
    TOTAL: "totals, running total, sum, subtotal, sub total, grand total, lifetime, career, "
    "cumulative, so far, total so far, to date, new total, current total, total earned, "
    "earned total, total awarded, total gained, lifetime earned, session total",
    TOTAL_SPENT: "spent total, total used, lifetime spent, spent so far, spent to date",
    "opening": "opening balance, starting, starting balance, start, initial, at start, "
    "brought forward, balance brought forward, carried over, carried forward",
}
#: What else a Type column says.
_TYPES = {
    "awarded": "earn, credit, in, session, combat, roleplay, roleplaying, quest, story, milestone, "
    "exploration, encounter, attendance",
    "spent": "purchase, purchased, buy, bought, debit, out, loss, advance, upgrade, "
    "skill purchased, ability raised",
}
_OF_LEVELS = {"level", "lvl", "next", "to", "for", "needed", "required", "current", "character"}
_TOLD = {
    "xp": "{} awarded (+) or spent (-)",
    "awarded": "{} awarded",
    "bonus": "more {} awarded",
    EACH: "{} for each character who is marked",
    "refund": "{} refunded",
    "deducted": "{} taken back, as if never earned",
    "spent": "{} spent",
    BALANCE: "{} available, which is checked",
    TOTAL: "total {}, which is checked",
    TOTAL_SPENT: "total {} spent, which is checked",
    "opening": "opening {}",
    "session": "game session",
    "date": "day of play",
    "title": "title of the game session",
    "type": "whether it is awarded or spent",
    "currency": "the row's currency",
    "absent": "who was absent",
    "approved": "a row counts only if this says yes",
    "unless": "a row counts unless this says yes",
    ACROSS: "the characters, whose figures run across",
    "skill": "skill bought",
    "level": "level bought",
    "skills": "skills and their levels",
    OTHER: "something else",
    COUNTED: "awards and spending",
}


def _by_words(usual: dict[str, str]) -> dict[str, str]:
    return {each: field for field, others in usual.items() for each in (field, *others.split(", "))}


_PLAIN_FIELDS, _AMOUNT_FIELDS, _TYPE_FIELDS = map(_by_words, (_PLAIN, _OF_AMOUNTS, _TYPES))
FIELDS = (*_PLAIN, *_OF_AMOUNTS, "party", EACH, *_ONLY_SAID)


class Meaning(NamedTuple):
    field: str
    currency: str = XP
    #: The character whose figures these are, or the skill or abilities that are rated.
    name: str = ""


def words(header: str) -> str:
    """A header without its case and punctuation: "Spent/Lost" and "P.S.A." are usual."""
    undotted = re.sub(r"(?<=\b\w)\. ?(?=\w\b)|'s\b", "", names.key(header))
    return " ".join(re.findall(r"[^\W_]+", undotted))


class Glossary:
    """Reads a header, a row's label or a key of the map, in the words of this campaign."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, rules = vocabulary, vocabulary.rules
        units = {XP: ["xp", "xps", "exp", "experience", "experience points"]}
        units[CREDITS] = ["credits", "credit", "money", "cash"]
        for key, currency in rules.all_currencies.items():
            own = [words(currency.title), words(currency.unit), words(currency.title).split()[0]]
            units[key] = [*units.get(key, []), *own, *["gp"] * ("gold" in own)]
        #: What each currency is called, in a header or after a figure.
        self.units = units
        self._currencies = {unit: key for key in reversed(units) for unit in units[key]}
        self._currency = re.compile(
            rf"\b(?:{'|'.join(map(re.escape, sorted(self._currencies, key=len, reverse=True)))})\b"
        )
        self._plain = _PLAIN_FIELDS | {words(rules.psa_word): "psa"}
        self._plain = {k: v for k, v in self._plain.items() if k not in self._currencies}
        self._characters = {
            words(label): who
            for name in vocabulary.characters
            for label in (name, name.split()[0])
            if (who := vocabulary.who(label))
        }
        self._known: dict[str, Meaning | None] = {}

    def of(self, text: str) -> Meaning | None:
        if not text or len(text) > 200:
            return None
        if text not in self._known:
            if len(self._known) > 20_000:
                self._known.clear()
            self._known[text] = self._read(text)
        return self._known[text]

    def of_key(self, key: str) -> Meaning | None:
        first, _, rest = words(key).partition(" ")
        if not rest and first in _ONLY_SAID:
            return Meaning(first)
        if first in ("party", EACH) and (amount := self._amount(rest or "xp")):
            return amount._replace(name=PARTY) if first == "party" else amount._replace(field=EACH)
        return self.of(key)

    def is_label(self, text: str) -> bool:
        """Whether it is a usual word for a row that is no ordinary entry, such as Total."""
        meaning = self.of(text)
        return meaning is not None and meaning.field in (*CHECKS, "opening")

    def currencies_in(self, text: str) -> set[str]:
        return {self._currencies[unit] for unit in self._currency.findall(words(text[:200]))}

    def of_type(self, text: str) -> Meaning | None:
        """What a cell of a Type column says: that it is earned or spent, or its currency."""
        if field := _TYPE_FIELDS.get(words(text)) or {"+": "awarded"}.get(text.strip()):
            return Meaning(field)
        meaning = self.of(text)
        return meaning if meaning and meaning.field in AMOUNTS and not meaning.name else None

    def _read(self, text: str) -> Meaning | None:
        vocabulary, key = self.vocabulary, words(text)
        plain = self._plain.get(key) or {"#": OTHER, "+/-": "xp"}.get(text.strip())
        usual = Meaning(plain) if plain else self._amount(key)
        # The XP of a character called Summary or Bonus must not pass for something else.
        if (who := vocabulary.who(text)) and plain in (None, "note", "type", OTHER):
            return Meaning("xp", name=who)
        if skill := vocabulary.listed_skill(text):
            return Meaning("rating", name=skill)
        abilities = [vocabulary.ability(part) or "" for part in text.split("/")]
        if all(abilities) and len(abilities) <= 2:
            return Meaning("score", name="/".join(abilities))
        return usual or self._owned(key.split())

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
        named = {self._currencies[unit] for unit in self._currency.findall(key)}
        rest = " ".join(self._currency.sub("", key).split())
        if len(named) > 1 or not key:
            return None
        field = _AMOUNT_FIELDS.get(rest)
        if named and not field:
            field = {"": "xp", "session": "awarded", "base": "awarded"}.get(rest)
        if field:
            return Meaning(field, named.pop() if named else XP)
        parts = set(rest.split())
        is_of_levels = parts <= _OF_LEVELS and parts & {"level", "lvl", "next", "needed"}
        return Meaning(OTHER) if is_of_levels else None

    def choice(self, meaning: Meaning) -> Choice:
        """Its key in the map, and what it is to a referee."""
        field, currency, name = meaning
        if field == "rating":
            return Choice(name, f"level of {name}")
        if field == "score":
            return Choice(name, f"{name.replace('/', ' and ')} score{'s' * ('/' in name)}")
        unit = self.vocabulary.rules.currency(currency)
        money = unit.title.lower() if currency == CREDITS else unit.unit
        told = _TOLD.get(field, field).format(money)
        told = self.vocabulary.rules.psa_word if field == "psa" else told
        key = ["party" if name == PARTY else name, unit.title.lower() * (currency != XP)]
        key.insert(0 if field == EACH else 2, field * (field != "xp"))
        if name:
            whom = "everyone" if name == PARTY else name
            told = f"{money} awarded to {whom}" if field == "xp" else f"{whom}: {told}"
        return Choice(" ".join(filter(None, key)) or field, told)
