"""Bringing a campaign in from a file. `importer` shows the whole way.

One of the `readers` turns a file into the named `rows` of one long form. For a table, `proposing`
makes its reading or raises `questions`, and `tables` carries the reading out. `reimport` compares
the rows with what was imported before, and `recorder` writes the difference.
"""
