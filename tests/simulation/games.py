"""The figures of two games, written out again with nothing from the product."""

from fractions import Fraction

HOUR = 60


class AlphaDawn:
    """The house rule that the simulation turns is the multiplier outside the PSA."""

    name, setting = "alpha-dawn", "levels.outside_multiplier"
    day, rolls_repairs = 20 * HOUR, True
    #: Each skill's area, and its price for each level.
    skills = {
        "Beam Weapons": ("Military", 3),
        "Melee Weapons": ("Military", 3),
        "Technician": ("Technological", 4),
        "Medical": ("Biosocial", 5),
    }
    party = {
        "Ana": ("Military", ("Beam Weapons", "Technician")),
        "Bo": ("Technological", ("Technician", "Medical")),
        "Cy": ("Military", ("Beam Weapons", "Melee Weapons")),
    }
    masters = (("Ana", "Beam Weapons", 3), ("Bo", "Technician", 3))
    #: The time and the fee of each method. Where one is None, the referee names it.
    methods = {"hypno": (100 * HOUR, 100), "teacher": (40 * day, None), "practice": (None, None)}
    equipped, taught_to = (), {}

    def price(self, skill, level, psa, dial):
        area, rate = self.skills[skill]
        return rate * level * (1 if area == psa else dial)

    def teacher_needed(self, level):
        return level + 1


class PerLevel:
    """The house rule that the simulation turns is the rate of Martial Arts."""

    name, setting = "per-level", "skills.Martial Arts.price.rate"
    day, rolls_repairs = 24 * HOUR, False
    #: Each skill's price for level 1, and its rate.
    skills = {"Melee": (3, "1.7"), "Martial Arts": (4, None), "Electronics": (4, "2.5")}
    party = dict.fromkeys(AlphaDawn.party, (None, ()))
    masters = (("Ana", "Electronics", 10), ("Bo", "Melee", 2))
    methods = dict.fromkeys(("teacher", "classes", "practice"), (None, None))
    equipped, taught_to = ("Melee",), {"Electronics": 3}

    def price(self, skill, level, psa, dial):
        first, rate = self.skills[skill]
        return first if level == 1 else int(level * Fraction(rate or dial))

    def teacher_needed(self, level):
        return max(10, level - 1)
