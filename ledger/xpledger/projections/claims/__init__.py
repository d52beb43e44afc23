"""A player says "I should have 14 XP". What on record would give that figure?

`own_entries`, `prices` and `left_out` each find causes, and `ranking` puts those that fit in order.
"""
