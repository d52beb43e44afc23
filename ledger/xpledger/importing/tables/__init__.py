"""Carrying out a table's `reading`. Nothing here decides what a column or a row means."""
