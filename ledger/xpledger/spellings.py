"""Figures as people type them, for the command line and for forms."""

import re
from decimal import Decimal

_NUMBER = r"[+-]?([1-9][0-9]{0,2}(,[0-9]{3}){1,12}|[0-9]{0,40})(\.[0-9]{1,40})?"


def typed_number(text: str) -> int | Decimal | None:
    """None if it is no number. Commas go between thousands, as xpledger prints them."""
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    if not (re.fullmatch(_NUMBER, text) and text.strip("+-")):
        return None
    return (Decimal if "." in text else int)(text.replace(",", ""))
