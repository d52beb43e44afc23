"""Bringing a campaign in from a file. `importer` shows the whole way.

A reader (`tables` or `chummer`) turns an open file into the named `rows` of one long form, and
accounts for every figure. `reimport` compares the rows with what was imported before, and
`recorder` writes the difference. Readers know the campaign only by its `vocabulary`.
"""
