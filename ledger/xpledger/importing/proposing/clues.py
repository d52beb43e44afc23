"""Words that make a row, a column or a table worth a question. None of them answers one."""

import re
import string
from functools import lru_cache

from xpledger import names
from xpledger.importing.tables.cells import CALLED_OFF

_WORDS = {
    "total": r"(sub ?|grand )?totals?|sums?|summe|zwischensumme|(ins)?gesamt|som+[ae]|suma|"
    r"total[et]|totaal|razem|altogether|overall|so far|to date|tally|cumulative",
    "balance": r"balance|available|remain(ing|s|der)|unspent|left|ubrig|verfugbar|rest[eo]?|"
    r"restantes?|saldo|solde|disponibles?",
    "opening": r"start(ing)?|opening|initial|carried|carry ?over|forward|ubertrag",
    "spending": r"spen[dt]|spending|bought|buys?|purchas(es?|ed)|ausgegeben|ausgaben?|gekauft|"
    r"depenses?|gast(ad)?os?|spes[aei]",
    "costs": r"costs?|paid|used|expenses?|shop(ping)?|upgrades?|advances|advancements?|kosten",
    "earning": r"earn(ed|ings?)|award(ed|s)?|gain(ed|s)?|received",
    "unreal": r"examples?|beispiel|exemple|ejemplo|sample|template|copy|backup|old|draft|test|"
    r"planned|plans?|wish ?list|pending|upcoming|cancell?ed|npcs?",
    "absent": r"absent|absences?|missing|missed|away|except|abwesend|fehlt",
}
_PATTERNS = {name: re.compile(rf"\b(?:{words})\b") for name, words in _WORDS.items()}
_ABOUT_A_ROW = re.compile(
    "{total}|{spending}|{opening}|{costs}|balance|available|remaining|far|date|carry|".format(
        **_WORDS
    )
    + CALLED_OFF.pattern.removeprefix("(?i)")
)
_ONLY_LETTERS = str.maketrans(dict.fromkeys(string.punctuation + string.digits, " "))
_JUST_COSTS = re.compile(rf"\W*(?:{_WORDS['costs']})\W*")


def speaks_of(text: str, *subjects: str) -> bool:
    key = names.key(text)
    return any(_PATTERNS[subject].search(key) for subject in subjects)


def notes_spending(text: str) -> bool:
    return speaks_of(text, "spending") or bool(_JUST_COSTS.fullmatch(names.key(text)))


def calls_off(text: str) -> bool:
    return bool(CALLED_OFF.fullmatch(text.strip(" .!()[]")))


def deserves_a_look(text: str) -> bool:
    """False for nearly every note, so that nearly every row is read with no more ado."""
    if text.isascii():
        return any(map(_is_about_a_row, text.lower().translate(_ONLY_LETTERS).split()))
    return any(map(_is_about_a_row, re.findall(r"[^\W\d_]+", names.key(text))))


@lru_cache(maxsize=20_000)
def _is_about_a_row(word: str) -> bool:
    return bool(_ABOUT_A_ROW.fullmatch(word))
