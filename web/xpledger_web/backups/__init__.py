"""Backups that nobody has to remember, in a folder that other computers may share."""
