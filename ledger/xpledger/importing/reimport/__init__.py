"""Importing again: a file is compared with what was imported from it. Nothing here writes."""
