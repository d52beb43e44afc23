"""Three evenings of play, recorded through the Python API, with one mistake left in."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import xpledger


class Evenings:
    """A wall clock for the sample: a few minutes between commands, and a week between games."""

    def __init__(self) -> None:
        self._evening = self._time = datetime(2025, 3, 1, 19, tzinfo=UTC)

    def __call__(self) -> datetime:
        self._time += timedelta(minutes=7)
        return self._time

    def next_week(self) -> None:
        self._evening = self._time = self._evening + timedelta(weeks=1)


class Landmarks(NamedTuple):
    """The entries that the tour comes back to."""

    doubled_purchase: int
    misplaced_award: int


def make_demo(path: str, evenings: Evenings | None = None) -> Landmarks:
    evenings = evenings or Evenings()
    with xpledger.Ledger.init(path, "The Long Road", now=evenings, by="referee") as ledger:
        return _play(ledger, evenings)


def _play(ledger: "xpledger.Ledger", evenings: Evenings) -> Landmarks:
    def session(title: str, xp: int, deed: str) -> None:
        evenings.next_week()
        ledger.session_start(title)
        ledger.award(xp, party=True, note=deed)

    for name, race, psa, skills, dexterity in (
        ("Zoë Dara", "Human", "military", ["beam", "medical"], 55),
        ("Klik", "Vrusk", "technological", ["technician", "computer"], 50),
        ("Oolo", "Dralasite", "biosocial", ["medical", "environmental"], 40),
        ("Rask", "Yazirian", "military", ["melee", "thrown"], 60),
    ):
        scores = {"STR": 45, "DEX": dexterity}
        ledger.character_add(name, race=race, psa=psa, skills=skills, abilities=scores, credits=250)

    session("The crash", 9, "Left the wreck alive")
    ledger.buy("zoe", "beam")
    ledger.buy("klik", "technician")
    ledger.buy("rask", "melee")

    session("Salt flats", 10, "Crossed the flats")
    ledger.item_add("klik", "Crawler", kind="machine")
    award = ledger.award(3, "klik", note="Found the well")
    ledger.buy("oolo", "medical")
    ledger.advance("6d")

    session("The outpost", 8, "Freed the miners")
    ledger.credits_add(400, party=True, note="The miners' thanks")
    purchase = ledger.buy("zoe", "medical")
    ledger.buy("klik", "technician")
    ledger.buy("klik", "computer")
    ledger.raise_("rask", "STR", 5)

    evenings.next_week()
    ledger.session_start("The road north")
    return Landmarks(purchase.entries[0].number, award.entries[0].number)
