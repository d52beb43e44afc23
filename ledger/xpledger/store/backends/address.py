"""Telling a server's address from a file's name, and keeping its password out of sight."""

import os
import re

_SETTING = r"(?:host|hostaddr|port|dbname|database|server|user|sslmode)\s*="
_ADDRESS = rf"""(?isx) \s* (?:
    (?:jdbc:)? postgres[\w+]* (?: :[/\\] | ;?// )
    | [\w+]{{2,}} ://
    | (?! [a-z]:[/\\] | \.* [/\\] (?!/) ) [^\s:]* : \S (?:.*\S)? @ \S    # user:password@host
    | {_SETTING} | password= | .* [?&] (?:ssl)?password=
)"""


def is_url(location: str | os.PathLike[str]) -> bool:
    """A near miss counts too, so that its password is never taken for part of a file's name."""
    text = os.fspath(location)
    if not any(mark in text for mark in (":", "=", "%", "//")):
        return False  # Nearly every word of every command, which is spared the pattern.
    from urllib.parse import unquote

    return bool(re.match(_ADDRESS, unquote(text))) and not os.path.isfile(text)


def without_password(text: str) -> str:
    """An address, or a message that quotes one, with its password left out."""
    if re.search(rf"(?i)\b{_SETTING}|(?:^|\"|')\s*password=", text):
        value = r"(?:'(?:\\.|[^'\\])*'|\S*)"
        text = re.sub(rf"(?i)(?<![?&\w])((?:ssl)?password\s*=\s*){value}", r"\1***", text)
    text = re.sub(r"(?s)((?:\w:/+|//)[^:/\s]*):.*@", r"\1@", text)
    text = re.sub(r"(?s)(?<=\w):(?![/\\\s])(?:.*\S)?@(?=\S)", "@", text)
    return re.sub(r"[?&][^\s?&=]+=\S*", _without_secret_options, text)


def _without_secret_options(query: re.Match[str]) -> str:
    """libpq decodes an option's name, and a misspelt one holds the password just the same."""
    from urllib.parse import unquote

    kept = [
        option
        for option in query[0][1:].split("&")
        if not re.search(r"(?i)pa?s+(?!s*file)|pw|secret", unquote(option.partition("=")[0]))
    ]
    return query[0][0] + "&".join(kept) if kept else ""
