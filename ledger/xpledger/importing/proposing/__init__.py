"""Making a table's reading, and asking about each part of it that is open.

A clue may raise a question, and may say which answer is offered first. Only an exact word, a figure
that checks, or the referee answers one. docs/importing.md lists what is asked.
"""
