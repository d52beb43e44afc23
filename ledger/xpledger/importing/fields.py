"""What a column can mean, and the headers that usually say so."""

import re

from xpledger import names
from xpledger.importing.outcome import Layout

_USUAL = {
    "character": "character, character name, characters, pc, pc name, char, hero, who, name",
    "session": "session, session no, session number, game session, sess, game, episode",
    "date": "date, session date, date played, played, played on",
    "xp": "xp, exp, experience, experience points, xp change, change, net xp, xp amount",
    "awarded": "awarded, award, earned, gained, received, xp awarded, xp award, xp earned, "
    "xp gained, xp received, awarded xp, earned xp, gained xp, earned gained, gained earned",
    "spent": "spent, spend, cost, paid, lost, spent lost, xp spent, xp cost, xp paid, xp lost, "
    "xp used, spent xp, xp spent lost",
    "balance": "balance, running balance, running total, total, available, remaining, unspent, "
    "xp balance, xp total, xp available, xp remaining, xp left, total xp, available xp, "
    "remaining xp, unspent xp, current xp, xp current, current balance, xp now, xp on hand",
    "opening": "opening, opening xp, opening balance, starting xp, starting balance, start xp, "
    "starting exp, starting experience, initial xp, xp at start, xp brought forward",
    "skill": "skill, skill name, skill bought, skill purchased",
    "level": "level, lvl, skill level, new level, rank",
    "note": "note, notes, reason, comment, comments, description, details, remarks, memo, "
    "what happened, summary, session summary, session notes, recap, adventure",
    "psa": "psa, primary skill area, primary skill area psa, skill area",
    "skills": "skills, skill list",
    "player": "player, player name, played by",
    "race": "race, species",
    "credits": "credits, cr, money, cash",
}
FIELDS = tuple(_USUAL)
FIELD_OF = {header: field for field, usual in _USUAL.items() for header in usual.split(", ")}

#: The fields that each layout reads, with what they are to a referee.
_WHEN = {"session": "game session", "date": "day of play", "note": "note"}
MEANINGS: dict[Layout, dict[str, str]] = {
    "roster": {
        "character": "character",
        "psa": "PSA",
        "skills": "skills and their levels",
        "xp": "opening XP",
        "player": "player",
        "race": "race",
        "credits": "credits",
        "note": "note",
    },
    "long log": {
        **_WHEN,
        "character": "character",
        "xp": "XP awarded (+) or spent (-)",
        "awarded": "XP awarded",
        "spent": "XP spent",
        "skill": "skill bought",
        "level": "level bought",
        "balance": "balance, which is checked and not imported",
    },
    "wide grid": _WHEN,
}


def words(header: str) -> str:
    """A header without its case and punctuation: "Spent/Lost" and "P.S.A." are usual."""
    undotted = re.sub(r"(?<=\b\w)\. ?(?=\w\b)", "", names.key(header))
    return " ".join(re.findall(r"[^\W_]+", undotted))
