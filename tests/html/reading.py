"""A page as its reader sees it."""

import re
from html import unescape


def words(html):
    text = re.sub(r"<(style|script)>.*?</\1>|<[^>]*>", " ", html, flags=re.DOTALL)
    return " ".join(unescape(text).split())
