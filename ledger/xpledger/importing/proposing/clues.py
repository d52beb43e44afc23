"""Words that make a row, a column or a table worth a question. None of them answers one."""

import re
import string
from unicodedata import normalize

from xpledger.importing.tables import cells

#: Every note of a log is searched, and bytes are split into words several times as fast as text.
Words = frozenset[bytes]
_LETTERS = bytes(byte if chr(byte) in string.ascii_letters else 32 for byte in range(256)).lower()
#: In UTF-8: the bytes of an accent, and all but the first of any other character.
_DROPPED = b"\xcc\xcd" + bytes(range(0x80, 0xC0))


def words_in(text: str) -> list[bytes]:
    """In lower case and without accents."""
    return normalize("NFKD", text).encode(errors="replace").translate(_LETTERS, _DROPPED).split()


def words(text: str) -> Words:
    return frozenset(words_in(text))


def speaks_of(text: str, subject: Words) -> bool:
    return not subject.isdisjoint(words_in(text))


TOTAL = words(
    "total totals subtotal sum sums summe zwischensumme gesamt insgesamt somme somma soma suma "
    "totale totalt totaal razem altogether overall far tally cumulative lifetime"
)
BALANCE = words(
    "balance available remaining remains remainder unspent left ubrig verfugbar rest reste resto "
    "restante restantes saldo solde disponible disponibles current banked"
)
OPENING = words("start starting opening initial carried carry carryover forward ubertrag")
SPENT = words(
    "spend spent spending bought buy buys purchase purchases purchased ausgegeben ausgabe ausgaben "
    "gekauft depense depenses gasto gastos gastado gastados spesa spese speso spesi"
)
#: These speak of spending in a title or a label, and in a note only if they are all of it.
COSTS = words(
    "cost costs paid used expense expenses shop shopping upgrade upgrades advances advancement "
    "advancements kosten"
)
SPENDING = SPENT | COSTS
EARNING = words("earn earned earning earnings award awarded awards gain gained gains received")
UNREAL = words(
    "example examples beispiel exemple ejemplo sample template copy backup old draft test planned "
    "plan plans wishlist wish pending upcoming canceled cancelled npc npcs"
)
ABSENT = words("absent absence absences missing missed away except abwesend fehlt")
CALLED_OFF = words(" ".join(cells.CALLED_OFF))
#: A row that is in its place, and whose notes have none of these, is an entry.
ABOUT_A_ROW = TOTAL | BALANCE | OPENING | SPENDING | CALLED_OFF | words("date")


def is_just(text: str, subject: Words) -> bool:
    """Whether one such word is all of it, or all before a remark: "Void - entered twice"."""
    found = words_in(re.split(r"[,:;(]| [-–—]", text, maxsplit=1)[0])
    return len(found) == 1 and found[0] in subject


def notes_spending(text: str) -> bool:
    return speaks_of(text, SPENT) or is_just(text, COSTS)
