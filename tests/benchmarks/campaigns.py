"""Seeded campaigns with a realistic mix of entries, recorded through the public API."""

import csv
import datetime
import random
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from xpledger import Ledger, XpledgerError
from xpledger.rules.prices import level_price

RULES = Ledger.rules_check("alpha-dawn")
HEADER = ("Session", "Date", "Character", "XP", "Skill", "Level", "Note")
DEEDS = ("Cleared", "Talked past", "Mapped", "Escaped from", "Held", "Bribed", "Found", "Mended")
THINGS = ("the pirate base", "a Sathar ruin", "the ferry", "Zoë's skimmer", "the mine, at night")
FIRST_DAY = datetime.date(2020, 1, 4)
TABLE = 5
MOST_AWARDED = 30
#: About how many entries one character gets from one turn, downtime included.
ENTRIES_A_TURN = 2.17


@dataclass(frozen=True)
class Shape:
    entries: int
    characters: int
    sessions: int
    #: Awards, purchases and spending come as a few large imports, or each as its own command.
    imported: bool = False
    seed: int = 1

    @property
    def name(self):
        kind = "imports" if self.imported else "batches"
        return f"{self.entries}-{self.characters}-{self.sessions}-{kind}-varied-{self.seed}"


@dataclass
class Player:
    """Just enough book-keeping to ask for things that the rules allow."""

    name: str
    psa: str
    xp: int = 0
    skills: dict = field(default_factory=dict)

    def afford(self, skill):
        level = self.skills.get(skill, 0) + 1
        price = level_price(RULES, skill, level, self.psa).xp
        return (level, price) if level <= 6 and price <= self.xp else None


class Play:
    def __init__(self, shape):
        self.shape, self.random = shape, random.Random(shape.seed)
        self.players = [
            Player(name_of(n), "Technological", skills={"Technician": 1, "Computer": 1})
            for n in range(shape.characters)
        ]
        self.tables = [self.players[n : n + TABLE] for n in range(0, shape.characters, TABLE)]
        self.skills = list(RULES.skills)
        self.turn = 0

    def enrol(self, ledger):
        for player in self.players:
            ledger.character_add(
                player.name, psa=player.psa, skills=player.skills, credits=1_000_000
            )

    def next_tables(self, turns):
        """The tables that play next, until this many characters have had a turn."""
        tables = []
        while turns > 0:
            tables.append(self.tables[self.turn % len(self.tables)])
            self.turn += 1
            turns -= len(tables[-1])
        return tables

    def xp_moves(self, table):
        """Each is (players, XP, skill, level), and all but the award have one player."""
        award = min(3 + round(self.random.expovariate(0.4)), MOST_AWARDED)
        yield table, award, "", ""
        for player in table:
            player.xp += award
            roll, skill = self.random.random(), self.random.choice(self.skills)
            if roll < 0.45 and (offer := player.afford(skill)):
                player.skills[skill], player.xp = offer[0], player.xp - offer[1]
                yield [player], -offer[1], skill, offer[0]
            elif roll > 0.75:
                spent = self.random.randint(1, 3)
                player.xp -= spent
                yield [player], -spent, "", ""

    def note(self):
        """Hardly any two are alike."""
        pick, where = self.random.choice, self.random.randrange(100_000)
        return f"{pick(DEEDS)} {pick(THINGS)} in sector {where}"

    def downtime(self, ledger, table):
        if self.random.random() < 0.2:
            ledger.credits_add(self.random.randint(50, 5_000), *(each.name for each in table))
        for player in table:
            roll = self.random.random()
            # A busy character, or a car that is already broken, is refused and skipped.
            with suppress(XpledgerError):
                if roll < 0.15:
                    ledger.credits_spend(
                        self.random.randint(5, 2_000), player.name, note=self.note()
                    )
                elif roll < 0.19:
                    self._train(ledger, player, table)
                elif roll < 0.24:
                    self._repair(ledger, player, table)
                elif roll < 0.26:
                    self._correct(ledger, player)

    def _train(self, ledger, player, table):
        skill = self.random.choice(self.skills)
        if offer := player.afford(skill):
            able = [each for each in table if each.skills.get(skill, 0) > offer[0]]
            terms = {"method": "teacher", "teacher": able[0].name} if able else {"method": "hypno"}
            ledger.train_start(player.name, skill, **terms)
            player.skills[skill], player.xp = offer[0], player.xp - offer[1]

    def _repair(self, ledger, player, table):
        with suppress(XpledgerError):
            ledger.item_add(player.name, "Ground car", kind="machine")
        ledger.breakdown(player.name, "car", severity=self.random.choice(["minor", "major"]))
        if self.random.random() < 0.6:
            ledger.repair(player.name, "car", field=True, mechanic=self.random.choice(table).name)
        else:
            ledger.repair(player.name, "car", field=False, fee=100)

    def _correct(self, ledger, player):
        roll = self.random.random()
        if roll < 0.2:
            ledger.award(50, player.name)
            ledger.undo()
            return
        kind = "xp-awarded" if roll < 0.7 else "xp-spent"
        if old := list(ledger.log(player.name, kind=kind, limit=20).entries):
            if kind == "xp-spent":
                ledger.void(old[0].number, note="Never happened")
            else:
                ledger.amend(old[0].number, xp=MOST_AWARDED + 1, note="Misread my notes")


def name_of(number):
    return f"Hero {number:04}"


def record(shape, path):
    play = Play(shape)
    seasons = 4 if shape.imported else shape.sessions
    dice = partial(random.Random(shape.seed).randint, 1)
    with Ledger.init(path, "Benchmark", by="referee", dice=dice) as ledger:
        # Only the making of the campaign skips the wait for the disk. Nothing timed does.
        ledger._store.db.settings.append("synchronous=OFF")
        play.enrol(ledger)
        for season in range(seasons):
            sessions = range(
                season * shape.sessions // seasons + 1, (season + 1) * shape.sessions // seasons + 1
            )
            left = shape.entries - int(ledger.receipt().split("-")[1])
            turns = (left / (shape.sessions - sessions[0] + 1) - 2) / ENTRIES_A_TURN
            evenings = {session: play.next_tables(max(turns, 1)) for session in sessions}
            if shape.imported:
                ledger.import_(write_log(play, evenings, Path(f"{path}.{season}.csv")))
            else:
                ledger.session_start()
                _type_in(ledger, play, evenings[sessions[0]])
            for tables in evenings.values():
                for table in tables:
                    play.downtime(ledger, table)
                ledger.advance("1mo")


def write_log(play, evenings, path):
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER)
        for session, tables in evenings.items():
            day = FIRST_DAY + datetime.timedelta(7 * session + play.random.randrange(7))
            for table in tables:
                for players, *move in play.xp_moves(table):
                    writer.writerows((session, day, p.name, *move, play.note()) for p in players)
    return path


def _type_in(ledger, play, tables):
    for table in tables:
        for players, xp, skill, _ in play.xp_moves(table):
            note = play.note()
            if xp > 0:
                ledger.award(xp, *(player.name for player in players), note=note)
            elif skill:
                ledger.buy(players[0].name, skill, note=note)
            else:
                ledger.spend(-xp, players[0].name, note=note)
