"""The hash chain, always over bytes as they were first stored, and the receipts taken from it."""

import os
import re
from hashlib import sha256
from typing import NamedTuple

from xpledger.domain.seal import Seal
from xpledger.errors import InputError


def event_digest(stream: str, topic: str, payload: bytes) -> bytes:
    return sha256(f"{topic}\n{stream}\n".encode() + payload).digest()


class Link:
    """The hash of one batch: the hash before it, its events' digests, and its own seal.

    Digests come in the order of entry number and then stream. The campaign's id stands before
    the first batch.
    """

    def __init__(self, previous: str) -> None:
        self._hash = sha256(previous.encode())
        self.add = self._hash.update

    def close(self, seal: bytes) -> str:
        self.add(seal.rpartition(b',"hash":')[0])
        return self._hash.hexdigest()


class PrivateNote(NamedTuple):
    """Only the digest is in the chain. The salt stops anyone from guessing the text from it."""

    digest: str
    salt: str
    text: str

    @classmethod
    def of(cls, text: str, salt: str | None = None) -> "PrivateNote":
        salt = os.urandom(16).hex() if salt is None else salt
        return cls(sha256(f"{salt}\n{text}".encode()).hexdigest(), salt, text)

    @property
    def is_sound(self) -> bool:
        return self == self.of(self.text, self.salt)


class Receipt(NamedTuple):
    """The start of the campaign's id, the last entry of a batch, and 128 bits of its hash."""

    campaign: str
    entry: int
    hash: str

    def __str__(self) -> str:
        return f"{self.campaign}-{self.entry}-{self.hash}"

    @classmethod
    def of(cls, campaign_id: str, seal: Seal) -> "Receipt":
        return cls(campaign_id[:6], seal.last, seal.hash[:32])

    @classmethod
    def parse(cls, code: str) -> "Receipt":
        """A chat may wrap a code, quote it, change its case or swap its dashes."""
        plain = re.sub("[\u2010-\u2015]", "-", "".join(code.split())).lower().strip("`'\".")
        if found := re.fullmatch(r"([0-9a-f]{6})-([0-9]{1,10})-([0-9a-f]{32})", plain):
            return cls(found[1], int(found[2]), found[3])
        raise InputError(
            "bad-receipt",
            f'"{code[:80]}" is not a whole receipt.',
            "A receipt is 6 characters, an entry number and 32 characters, joined by dashes.",
        )
