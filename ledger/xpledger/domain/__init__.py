"""The aggregates, their events, the decisions that make events and the checks that judge them.

Nothing here reads a file, a wall clock or a die.
"""
