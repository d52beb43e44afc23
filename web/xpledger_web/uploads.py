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
_MOST_KEPT, _MOST_COMPARED = 3, 10


class Uploads:
    def __init__(self) -> None:
        self._files: dict[str, Upload] = {}

    def keep(self, file: Upload) -> str:
        """Gives a token for it."""
        for old in list(self._files)[: 1 - _MOST_KEPT]:
            self._files.pop(old, None)
        self._files[token := new_secret()] = file
        return token

    def get(self, token: str) -> Upload:
        if not (file := self._files.get(token)):
            raise InputError("usage", "That upload is no longer here. Choose the file again.")
        return file


class ComparedFiles:
    """Each person's last, apart from the uploads, so that no player can push out a referee's."""

    def __init__(self) -> None:
        self._files: dict[Person, tuple[str, Upload]] = {}

    def keep(self, person: Person, file: Upload) -> str:
        """Gives a token for it."""
        for old in [person, *list(self._files)[: 1 - _MOST_COMPARED]]:
            self._files.pop(old, None)
        self._files[person] = (token := new_secret(), file)
        return token

    def get(self, person: Person, token: str) -> Upload:
        kept, file = self._files.get(person, ("", None))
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
