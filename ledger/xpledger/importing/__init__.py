"""Importing: a file becomes a table, the table gets a header, and its rows become entries."""
