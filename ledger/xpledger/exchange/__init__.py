"""Bringing a campaign in from a spreadsheet or an export, and taking everything out."""
