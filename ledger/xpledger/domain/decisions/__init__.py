"""From what the referee asks for to events that carry their outcomes.

A decision refuses only what cannot be turned into an event. Game rules are for the checks.
"""
