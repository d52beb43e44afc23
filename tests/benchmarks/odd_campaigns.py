"""Campaigns that have a great deal of one thing. Each builder makes `n` of it.

Ana is in every one, and entry `FIRST` is her first award. A builder gives the calls that matter
to its shape alone, as dry runs.
"""

import io

from tests.support.downtime import patched
from tests.support.table import number
from xpledger import Ledger

FIRST = 4
FOLLOW = {"reprice": True, "cascade": True, "dry_run": True}
#: By name, each builder with its usual `n` and its rules.
SHAPES = {}


def shape(usual, rules="alpha-dawn"):
    def declare(build):
        SHAPES[build.__name__.replace("_", " ")] = (build, usual, rules)
        return build

    return declare


def build(name, n, path):
    fill, _, rules = SHAPES[name]
    frontiers = rules == "alpha-dawn"
    settings = {"training.required": False} if frontiers else {}
    technician = {"psa": "technological", "skills": ["technician", "computer"]} if frontiers else {}
    ledger = Ledger.init(path, name, rules=rules, settings=settings, by="referee")
    with ledger, ledger._store.writing():  # One transaction, so as not to wait for the disk.
        ledger.character_add("Ana", player="Sam", **technician)
        ledger.session_start()
        ledger.award(100_000, "Ana", note="The first")
        return fill(ledger, n) or {}


def crowd(ledger, n, **options):
    everyone = [f"Guest {index:04}" for index in range(n)]
    for name in everyone:
        ledger.character_add(name, **options)
    return everyone


def evenings(ledger, n):
    for index in range(n):
        ledger.session_start(f"Evening {index}")
        ledger.award(3, "Ana", note="Played")


@shape(100)
def amendments_of_one_entry(ledger, n):
    for index in range(n):
        ledger.amend(FIRST, xp=index + 1, note="Again", private_note="Hush" * (index == 0))


@shape(100)
def voids_and_restores(ledger, n):
    for _ in range(n // 2):
        ledger.void(FIRST, note="Out")
        ledger.restore(FIRST, note="In")


@shape(100)
def undos_and_redos(ledger, n):
    for _ in range(n // 2):
        ledger.undo(note="Out")
        ledger.redo(note="In")


@shape(100)
def undone_awards(ledger, n):
    for _ in range(n):
        ledger.award(1, "Ana", note="Kept")
        ledger.award(2, "Ana", note="Undone")
        ledger.undo()


@shape(100)
def corrected_awards(ledger, n):
    for index in range(n):
        ledger.session_start()
        award = number(ledger.award(1, "Ana", note="Wrong"))
        ledger.amend(award, xp=2) if index % 2 else ledger.void(award)


@shape(50)
def moved_awards(ledger, n):
    ledger.character_add("Bo", psa="military", skills=["beam", "melee"])
    for _ in range(n):
        ledger.amend(number(ledger.award(1, "Bo")), character="Ana")


@shape(100)
def repriced_purchases(ledger, n):
    rules = number(ledger.rules_adopt(settings={"levels.outside_multiplier": 3}))
    for _ in range(n):
        ledger.buy("Ana", "beam")
        ledger.lower("Ana", "beam", to=0)
    repricing = number(ledger.void(rules, reprice=True))
    ledger.award(1, "Ana")
    return {"undo an older batch": lambda x: x.undo(repricing, **FOLLOW)}


@shape(10)
def splits_and_merges(ledger, n):
    awards = [number(ledger.award(index + 1, "Ana", note="Moved")) for index in range(10)]
    for _ in range(n):
        ledger.session_start(before=awards[0])
        ledger.session_merge(2)


@shape(300)
def game_sessions(ledger, n):
    evenings(ledger, n)
    return {
        "session start --before": lambda x: x.session_start(before=FIRST, dry_run=True),
        "session merge": lambda x: x.session_merge(2, dry_run=True),
    }


@shape(300)
def advances(ledger, n):
    first = number(ledger.advance("1d"))
    for index in range(n):
        if index % 10 == 0:
            ledger.session_start()
        ledger.advance("1d")
    return {"amend an advance": lambda x: x.amend(first, takes="2d", **FOLLOW)}


@shape(100)
def rule_changes(ledger, n):
    for index in range(n):
        ledger.session_start()
        ledger.rules_adopt(settings={"levels.outside_multiplier": 3 + index % 2})
        ledger.buy("Ana", "beam")
        ledger.lower("Ana", "beam", to=0)
    return {"void a rule change": lambda x: x.void(FIRST + 2, **FOLLOW)}


@shape(200, "plain")
def traits(ledger, n):
    for index in range(n):
        if index % 20 == 0:
            ledger.session_start()
        ledger.buy("Ana", f"Lore {index:04}", paid=1)
    return {"buy": lambda x: x.buy("Ana", "Sailing", paid=1, dry_run=True)}


@shape(200)
def items(ledger, n):
    for index in range(n):
        ledger.item_add("Ana", f"Crate {index:04}")
    return {"item add": lambda x: x.item_add("Ana", "Rope", dry_run=True)}


@shape(40)
def patched_items(ledger, n):
    for index in range(n):
        patched(ledger, "Ana", f"Car {index:04}")
    advance = number(ledger.advance("2d", rolls=[100] * n))
    return {
        "advance": lambda x: x.advance("3d", rolls=[100] * 3 * n, dry_run=True),
        "amend an advance": lambda x: x.amend(advance, takes="5d", **FOLLOW),
    }


@shape(200)
def items_of_a_mechanic(ledger, n):
    ledger.character_add("Bo", psa="military", skills=["beam", "melee"])
    for index in range(n):
        ledger.item_add("Ana", f"Crate {index:04}")
    ledger.item_add("Ana", "Toolkit", for_="technician")
    for index in range(n // 10):
        ledger.item_add("Bo", car := f"Car {index:04}", kind="machine")
        ledger.breakdown("Bo", car, severity="minor")
        ledger.repair("Bo", car, field=True, mechanic="Ana")


@shape(40)
def hand_overs(ledger, n):
    everyone = crowd(ledger, n, psa="military", skills=["beam", "melee"])
    added = number(ledger.item_add("Ana", "Idol"))
    for giver, receiver in zip(["Ana", *everyone], everyone, strict=False):
        ledger.item_give(giver, "Idol", receiver)
    return {
        "void the item": lambda x: x.void(added, **FOLLOW),
        "amend the item": lambda x: x.amend(added, item="Totem", **FOLLOW),
    }


@shape(100)
def courses(ledger, n):
    ledger.credits_add(100 * n, "Ana")
    for _ in range(n):
        ledger.train_start("Ana", "beam", method="hypno")
        advance = number(ledger.advance("5d"))
        ledger.lower("Ana", "beam", to=0)
    return {
        "advance --before": lambda x: x.advance("1d", before=FIRST, **FOLLOW),
        "void an advance": lambda x: x.void(advance, **FOLLOW),
    }


@shape(100)
def answered_requests(ledger, n):
    for _ in range(n):
        ledger.request_approve(number(ledger.request_spend(1, "Ana", by="Sam")))
    return {"request": lambda x: x.request_spend(1, "Ana", dry_run=True)}


@shape(30)
def waiting_requests(ledger, n):
    asked = [number(ledger.request_spend(1, "Ana", by=f"Player {i}")) for i in range(n)]
    return {
        "request": lambda x: x.request_spend(1, "Ana", dry_run=True),
        "request approve": lambda x: x.request_approve(*asked, dry_run=True),
    }


@shape(100)
def disputes(ledger, n):
    for index in range(n):
        award = number(ledger.award(1, "Ana")) if index % 2 else FIRST
        ledger.dispute_open(award, "Why?")
        ledger.dispute_settle(award, "Because")
    ledger.dispute_open(FIRST, "Why?")
    return {"dispute settle": lambda x: x.dispute_settle(FIRST, "So", dry_run=True)}


@shape(200)
def rulings(ledger, n):
    ledger.spend(100_000, "Ana")
    for _ in range(n):
        ledger.spend(1, "Ana", ruling="On credit")
    return {"void a range": lambda x: x.void(f"{FIRST + 2}-{FIRST + 2 * n}", **FOLLOW)}


@shape(200)
def spendings(ledger, n):
    for _ in range(n):
        ledger.spend(1, "Ana")
    return {"void --ruling": lambda x: x.void(FIRST, ruling="Let it be", dry_run=True)}


@shape(100)
def backdated_awards(ledger, n):
    evenings(ledger, 20)
    for index in range(n):
        ledger.award(1, "Ana", session=1 + index % 20, note="Forgotten")


@shape(50)
def renames(ledger, n):
    for index in range(n):
        ledger.character_rename("Ana", f"Ana {index:04}")
    ledger.character_rename("Ana", "Ana")
    return {"character rename": lambda x: x.character_rename("Ana", "Anna", dry_run=True)}


@shape(50, "plain")
def tables(ledger, n):
    everyone = crowd(ledger, 2 * n)
    for index in range(n):
        ledger.table_seat(f"Table {index:04}", *everyone[2 * index : 2 * index + 2])
        ledger.award(5, table=f"Table {index:04}")
    return {
        "table seat": lambda x: x.table_seat("Corner", "Ana", dry_run=True),
        "award --table": lambda x: x.award(5, table="Table 0000", dry_run=True),
    }


@shape(200, "plain")
def party(ledger, n):
    crowd(ledger, n)
    for _ in range(3):
        ledger.session_start()
        award = number(ledger.award(5, party=True))
    ledger.award(1, "Ana")
    return {
        "award --party": lambda x: x.award(5, party=True, dry_run=True),
        "award --party --session": lambda x: x.award(5, party=True, session=2, dry_run=True),
        "amend --batch": lambda x: x.amend(award, xp=6, batch=True, dry_run=True),
        "amend --except": lambda x: x.amend(award, except_="Ana", dry_run=True),
        "void --batch": lambda x: x.void(award, batch=True, dry_run=True),
        "undo an older batch": lambda x: x.undo(award, dry_run=True),
        "character add --session": lambda x: x.character_add("Late", session=1, dry_run=True),
    }


@shape(100, "plain")
def imported_purchases(ledger, n):
    rows = (f"{2 + index // 5},Ana,-1,Lore {index}th,1\n" for index in range(n))
    text = "Session,Character,XP,Skill,Level\n" + "".join(rows)
    ledger.import_(io.BytesIO(text.encode()), name="log.csv")
    ledger.award(1, "Ana")
    return {
        "void --batch": lambda x: x.void(f"{FIRST + 2}-{FIRST + n}", batch=True, **FOLLOW),
        "undo an older batch": lambda x: x.undo(FIRST + 1, **FOLLOW),
    }
