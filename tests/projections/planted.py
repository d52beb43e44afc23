"""Seeded campaigns with planted causes, to measure how well a claim ranks them.

`python -m tests.projections.planted` prints the figures.
"""

import argparse
import random
import tempfile
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tests.support.table import WallClock, number
from xpledger import Ledger, XpledgerError

NAMES = ("Ana", "Bo", "Cy", "Dee", "Eli")
SKILLS = ("beam", "melee", "projectile", "thrown", "gyrojet")


class Table(NamedTuple):
    """A sort of campaign."""

    #: Multiplies the chances of an absence, an award to one character, and a correction.
    untidiness: float
    #: Multiplies the range of every amount and price, and so the number of figures in use.
    scale: int


TABLES = {
    "tidy, 3 to 9 XP a night": Table(0.25, 1),
    "tidy, 60 to 180 XP a night": Table(0.25, 20),
    "untidy, 3 to 9 XP a night": Table(1, 1),
    "untidy, 60 to 180 XP a night": Table(1, 20),
}


class Planted(NamedTuple):
    """What a player counts differently, and by how much their figure is then too high."""

    entries: frozenset[int]
    gap: int


class Campaign:
    """Fortnightly play for two years. Whatever could be a cause stays on record as a decoy."""

    def __init__(self, ledger, table, seed, sessions=52):
        self.ledger, self.table, self.random = ledger, table, random.Random(seed)
        self.causes = {name: defaultdict(list) for name in NAMES}
        #: For each character, the entries of each award that they missed, and its first.
        self.nights = {name: {} for name in NAMES}
        self._awards, self._is_raised = [], False
        if table.scale > 1:
            ledger.rules_adopt(settings={"areas.Military.price.rate": 3 * table.scale})
        for name in NAMES:
            ledger.character_add(name, psa="military", skills=["beam", "melee"])
        raised_in = self.random.randrange(sessions * 3 // 4, sessions)
        for session in range(sessions):
            ledger.session_start()
            if session == raised_in:
                ledger.rules_adopt(settings={"areas.Military.price.rate": 4 * table.scale})
                self._is_raised = True
            self._play()

    def _play(self):
        ledger, xp = self.ledger, self._amount(3, 9)
        away = [name for name in NAMES if self._happens(0.06)]
        if len(away) < len(NAMES):
            entries = ledger.award(xp, party=True, except_=away).entries
            self._awards += [(each.number, each.character, xp) for each in entries]
            for name in away:
                self.nights[name] |= {each.number: entries[0].number for each in entries}
                self._plant(name, "missed", xp, entries[0].number)
        if self._happens(0.15):
            lucky, bonus = self.random.choice(NAMES), self._amount(1, 3)
            entry = number(ledger.award(bonus, lucky, note="A good idea"))
            for name in set(NAMES) - {lucky}:
                self._plant(name, "had alone", bonus, entry)
        with suppress(XpledgerError):  # It cannot be afforded, or the XP has been spent since.
            if self._happens(0.2):
                self._correct()
        for name in NAMES:
            with suppress(XpledgerError):
                if self.random.random() < 0.25:
                    self._spend(name)

    def _correct(self):
        entry, name, xp = self._awards.pop(-self._roll(1, min(len(self._awards), 15)))
        if self.random.random() < 0.5:
            self.ledger.void(entry)
            self._plant(name, "voided", xp, entry)
        else:
            less = self._roll(1, xp - 1)
            self._plant(
                name, "amended", less, entry, number(self.ledger.amend(entry, xp=xp - less))
            )

    def _spend(self, name):
        if self.random.random() < 0.3:
            self.ledger.spend(self._amount(1, 12), name)
            return
        (bought,) = self.ledger.buy(name, self.random.choice(SKILLS)).entries
        if self._is_raised:  # The rate went up by a third.
            self._plant(name, "raised", bought.step.level * self.table.scale, bought.number)

    def _happens(self, chance):
        return self.random.random() < chance * self.table.untidiness

    def _amount(self, least, most):
        return self._roll(least * self.table.scale, most * self.table.scale)

    def _roll(self, least, most):
        return self.random.randint(least, most)

    def _plant(self, name, kind, gap, *entries):
        self.causes[name][kind].append(Planted(frozenset(entries), gap))

    def pick(self, name, kind):
        """One cause of a kind. Of the nights missed, any number."""
        found = self.causes[name][kind]
        return together(
            self.random.sample(found, self._roll(1, len(found)) if kind == "missed" else 1)
        )


def together(causes):
    return Planted(frozenset().union(*(c.entries for c in causes)), sum(c.gap for c in causes))


def rank(campaign, name, cause):
    """The place of the explanation that names just the planted entries, or None.

    Awards that others had alone are named together when they are of one amount.
    """
    ledger, nights = campaign.ledger, campaign.nights[name]
    claim = ledger.statement(name, claim=ledger.sheet(name).xp.available + cause.gap).claim
    for place, each in enumerate(claim.explanations, 1):
        named = {nights.get(entry, entry) for entry in each.entries}
        if cause.entries == named or ("others-award" in each.slip and cause.entries <= named):
            return place
    return None


def measure(table, seeds):
    """For causes alone and in pairs: how many claims, how many first, and how many in five."""
    counts = {"alone": Counter(), "in pairs": Counter()}
    for seed in seeds:
        with (
            tempfile.TemporaryDirectory() as folder,
            Ledger.init(
                Path(folder, "planted.xpl"),
                "Planted",
                rules="alpha-dawn",
                by="referee",
                now=WallClock(),
            ) as ledger,
        ):
            campaign = Campaign(ledger, table, seed)
            for name in NAMES:
                kinds = sorted(campaign.causes[name])
                for size, how in ((1, "alone"), (2, "in pairs")):
                    for _ in range(4 if len(kinds) >= size else 0):
                        picked = [
                            campaign.pick(name, k) for k in campaign.random.sample(kinds, size)
                        ]
                        place = rank(campaign, name, together(picked))
                        counts[how].update(claims=1, first=place == 1, five=(place or 6) <= 5)
    return counts


def in_words(count):
    first, five = count["first"] / count["claims"], count["five"] / count["claims"]
    return f"{count['claims']} claims, first {first:.1%}, five {five:.1%}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=7000, help="The first of 20 seeds.")
    seed, totals = parser.parse_args().seed, defaultdict(Counter)
    for title, table in TABLES.items():
        for how, count in measure(table, range(seed, seed + 20)).items():
            print(f"{title}, {how}: {in_words(count)}", flush=True)
            totals[how] += count
    for how, count in [*totals.items(), ("alone or in pairs", sum(totals.values(), Counter()))]:
        print(f"all, {how}: {in_words(count)}")
