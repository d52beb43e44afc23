"""What a column or a row can mean, and the words that say so."""

from typing import NamedTuple

from xpledger.importing.questions import IGNORED
from xpledger.importing.rows import BALANCE, CHECKS, TOTAL, TOTAL_SPENT
from xpledger.rules.currencies import XP

#: What each character gets whose own column is marked.
EACH = "each"
CHANGES = ("xp", "awarded", "bonus", EACH, "refund", "spent", "deducted")
AMOUNTS = (*CHANGES, *CHECKS, "opening")
#: Known to be something else, such as hours played.
OTHER = "other"
#: Said of a row or a table that would otherwise be asked about.
COUNTED = "counted"
#: A row counts only if such a column says yes, or only if it does not.
CONDITIONS = ("approved", "unless")
#: Said of a column of names, in a table whose other columns are game sessions or the like.
ACROSS = "across"
#: These are never known from a heading. Only the referee says them.
ONLY_SAID = (COUNTED, ACROSS, "absent", *CONDITIONS, IGNORED)
#: The name in a meaning that concerns everyone.
PARTY = "\0party"


class Meaning(NamedTuple):
    field: str
    currency: str = XP
    #: The character whose figures these are, or the skill or abilities that are rated.
    name: str = ""


AS_WRITTEN, LEFT_OUT = Meaning(COUNTED), Meaning(IGNORED)
ASIDE = Meaning(OTHER, name="lookup table")


def _by_words(usual: dict[str, str]) -> dict[str, str]:
    return {each: field for field, others in usual.items() for each in (field, *others.split(", "))}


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
    "proficiency bonus, average, avg, mean, max, min, amends, sessions played, sessions attended",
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
PLAIN_FIELDS, AMOUNT_FIELDS, TYPE_FIELDS = map(_by_words, (_PLAIN, _OF_AMOUNTS, _TYPES))
FIELDS = (*_PLAIN, *_OF_AMOUNTS, "party", EACH, *ONLY_SAID)
#: What each field is to a referee.
TOLD = {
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
