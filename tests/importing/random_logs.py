"""Logs whose balances are known, written in random shapes that invite a wrong guess."""

import random
from dataclasses import dataclass, field
from itertools import zip_longest

NAMES = ("Ana", "Bo", "Cy")
NOTES = (
    *("", "", "The ferry", "Recovered a large sum of gold", "Total party kill", "Left at dawn"),
    *("Spent the night in a cave", "Bought some time", "Starting over", "Balance of power"),
)
#: For each meaning: labels that are known, that only hint at it, and that say nothing.
FOOTERS = {
    "total": ("Total", "Gesamt", "Total with bonus", "Yhteensä"),
    "spent": ("Spent", "XP spent in downtime", "Ausgegeben", "Käytetty"),
    "balance": ("Available", "Übrig", "Jäljellä"),
    "ignored": ("To next level", "Wishes", "Nights played"),
}
EXTRA_COLUMNS = {
    "Mood": ("grim", "merry", ""),
    "Luck": ("1", "7", ""),
    "Snacks": ("Yes", "No"),
}


@dataclass
class Night:
    number: int
    note: str
    #: Below zero for spending.
    amounts: dict[str, int]
    is_approved: bool = True
    extras: dict[str, str] = field(default_factory=dict)


@dataclass
class Written:
    rows: list[list[str]]
    balances: dict[str, int]
    #: What a truthful referee says of each place that can be asked about.
    truth: dict[str, str]


class RandomLog:
    """The shape is chosen once. `edit` changes what the log holds, as a week of play would."""

    def __init__(self, seed):
        self._random = pick = random.Random(seed)
        self.shape = pick.choice(["long", "long", "grid", "grid", "across", "marks"])
        self._by_date = pick.random() < 0.3
        self._time_is_written_once = pick.random() < 0.3
        self._spending = pick.choice(["minus", "type", "column", "note"])
        self._extras = pick.sample(sorted(EXTRA_COLUMNS), pick.randint(0, 2))
        self._has_approvals = self.shape == "long" and pick.random() < 0.4
        fields = [each for each in FOOTERS if pick.random() < 0.5]
        self._footers = {each: pick.choice(FOOTERS[each]) for each in fields}
        self._start = dict.fromkeys(NAMES, 20) if pick.random() < 0.3 else {}
        self._spent_in_all = {name: pick.randint(1, 3) for name in NAMES}
        self._nights = []
        for _ in range(pick.randint(2, 5)):
            self._add_night()

    def edit(self):
        pick = self._random
        for _ in range(pick.randint(0, 2)):
            self._add_night()
        night = pick.choice(self._nights[1:])
        name = pick.choice(sorted(night.amounts))
        if pick.random() < 0.5 and self.shape != "marks":
            night.amounts[name] = abs(night.amounts[name]) + 1
        if pick.random() < 0.3:
            night.note = pick.choice(NOTES)

    def _add_night(self):
        pick, is_first = self._random, not self._nights
        present = NAMES if is_first else pick.sample(NAMES, pick.randint(1, 3))
        # Small figures, so that a row is often the sum of those above it.
        amounts = {name: 10 if is_first else pick.choice([1, 2, 10, 10, 20]) for name in present}
        if self.shape == "marks":
            amounts = dict.fromkeys(present, amounts[present[0]])
        elif self.shape == "long" and not is_first and pick.random() < 0.4:
            amounts[present[0]] = -1
        extras = {each: pick.choice(EXTRA_COLUMNS[each]) for each in self._extras}
        is_approved = is_first or not self._has_approvals or pick.random() < 0.7
        number = len(self._nights) + 1
        self._nights.append(Night(number, pick.choice(NOTES), amounts, is_approved, extras))

    def written(self):
        balances = {name: self._start.get(name, 0) for name in NAMES}
        for night in (each for each in self._nights if each.is_approved):
            for name, amount in night.amounts.items():
                balances[name] += amount
        truth = dict.fromkeys(self._extras, "ignored")
        rows = self._long(truth) if self.shape == "long" else self._grid(balances, truth)
        return Written(rows, balances, truth)

    def _time(self, night):
        return f"2026-01-{night.number + 12}" if self._by_date else f"Session {night.number}"

    def _long(self, truth):
        figures = {"type": ["Type", "XP"], "column": ["Earned", "Spent"]}.get(
            self._spending, ["XP"]
        )
        approval = ["Signed off"] * self._has_approvals
        time = "Date" if self._by_date else "Session"
        rows = [[time, "Character", *figures, "Note", *self._extras, *approval]]
        truth |= {"Signed off": "approved", "Drill": "spent", "Play": "awarded"}
        start = Night(0, "Starting XP", self._start, extras=dict.fromkeys(self._extras, ""))
        for night in (start, *self._nights):
            for index, (name, amount) in enumerate(night.amounts.items()):
                is_noted = amount < 0 and self._spending == "note"
                cells = {
                    "minus": [amount],
                    "type": ["Play" if amount > 0 else "Drill", abs(amount)],
                    "column": [amount, ""] if amount > 0 else ["", -amount],
                    "note": [abs(amount)],
                }[self._spending]
                time = "" if index and self._time_is_written_once else self._time(night)
                note = "Bought a language" if is_noted else night.note
                signed = ["yes" if night.is_approved else "no"] * self._has_approvals
                rows.append([time, name, *cells, note, *night.extras.values(), *signed])
                truth[f"row {len(rows)}"] = "spent" if is_noted else "counted"
        return rows

    def _grid(self, balances, truth):
        is_marks, is_across = self.shape == "marks", self.shape == "across"
        extras = [] if is_across else ["Note", *self._extras]
        time = "Character" if is_across else "Date" if self._by_date else "Session"
        rows = [[time, *NAMES, *["XP"] * is_marks, *extras]]

        def add(label, figures, field, rest=()):
            rows.append([label, *(figures.get(name, "") for name in NAMES), *rest])
            truth[chr(ord("A") + len(rows) - 1) if is_across else f"row {len(rows)}"] = field
            truth[label] = field

        if self._start:
            add("Starting XP", self._start, "opening")
        for night in self._nights:
            cells = dict.fromkeys(night.amounts, "x") if is_marks else night.amounts
            shared = [max(night.amounts.values())] * is_marks
            words = [] if is_across else [night.note, *night.extras.values()]
            add(self._time(night), cells, "counted", [*shared, *words])
        for field_, label in self._footers.items():
            if field_ == "spent":
                balances |= {name: balances[name] - self._spent_in_all[name] for name in NAMES}
            other = {"spent": self._spent_in_all, "ignored": {"Ana": 7, "Bo": 3}}
            add(label, other.get(field_, balances), field_)
        truth["XP"] = "each"
        return list(zip_longest(*rows, fillvalue="")) if is_across else rows
