"""What a command raises when it does nothing. Every error has a stable code."""


class XpledgerError(Exception):
    """A command was not carried out. `hint` is the way forward, where there is one."""

    #: Whether the message is a heading and then a list, with one item on each line.
    lists = False

    def __init__(self, code: str, message: str, hint: str = "") -> None:
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()


class InputError(XpledgerError):
    """A name, figure, option or file cannot be used as it was given."""


class StoreError(XpledgerError):
    """The campaign cannot be opened, read or written."""


def quoted(text: str) -> str:
    """A name as one word of a command that a message suggests."""
    if text.isalnum():
        return text
    if any(special in text for special in '"$`\\!'):
        return "'" + text.replace("'", "'\\''") + "'"
    return f'"{text}"'
