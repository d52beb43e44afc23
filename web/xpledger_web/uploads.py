"""Receiving a file, and keeping it until someone confirms what to do with it."""

from contextlib import suppress
from typing import Any

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from xpledger import InputError
from xpledger_web.access.credentials import Person, new_secret
from xpledger_web.calls import Upload

#: The header of a request whose body there was no room for.
NO_ROOM = "X-No-Room"


class Uploads:
    """The latest few files. A person has only one, and so cannot push out everyone else's."""

    def __init__(self, most: int = 3) -> None:
        self._most = most
        self._files: dict[Person | str, tuple[str, Upload]] = {}

    def keep(self, file: Upload, person: Person | None = None) -> str:
        """Gives a token for it."""
        token = new_secret()
        for old in [person or token, *list(self._files)[: 1 - self._most]]:
            self._files.pop(old, None)
        self._files[person or token] = (token, file)
        return token

    def get(self, token: str, person: Person | None = None) -> Upload:
        kept, file = self._files.get(person or token, ("", None))
        if not file or kept != token:
            raise InputError("usage", "That file is no longer here. Give it again.")
        return file


class _Body(OverflowableBuffer):
    """On a full disk, waitress would hang up. This reads to the end, so that the app can reply."""

    def __init__(self, overflow: int, headers: Any) -> None:
        super().__init__(overflow)
        self._headers, self._has_room = headers, True

    def append(self, s: bytes) -> None:
        try:
            if self._has_room:
                super().append(s)
        except OSError:
            with suppress(OSError):
                self.close()
            self.buf, self._has_room = None, False
            self._headers[NO_ROOM.upper().replace("-", "_")] = "yes"


class _Parser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Body(self.adj.inbuf_overflow, self.headers)


class UploadingChannel(HTTPChannel):
    parser_class = _Parser
