"""A lossless export, read back a line at a time. Nothing in it is believed until it is checked."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import BinaryIO

import msgspec

from xpledger.domain.aggregate import ID
from xpledger.domain.campaign import Campaign
from xpledger.domain.character import Character
from xpledger.domain.entry import Entry
from xpledger.domain.features.rulesets import CampaignCreated
from xpledger.domain.kinds import DECLARED
from xpledger.domain.place import LAST
from xpledger.domain.seal import SEALS, Seal
from xpledger.errors import InputError, StoreError
from xpledger.exporting.lines import EventLine, Heading, NoteLine, check_of
from xpledger.store.backends.base import FORMAT
from xpledger.store.chain import Link, PrivateNote, Receipt, event_digest
from xpledger.store.mapper import decode
from xpledger.store.store import Store
from xpledger.text import span

#: In bytes. The longest real line holds a ruleset, whose file is limited to a 32nd of this.
LONGEST_LINE = 8 * 1024 * 1024
_PAGE_BYTES = 16 * 1024 * 1024

_decode_line = msgspec.json.Decoder(EventLine | NoteLine).decode


class _Stamp(msgspec.Struct):
    """What the first line of an export holds in every format."""

    line: str
    format: int


class Loader:
    def __init__(self, file: BinaryIO, name: str) -> None:
        self._file, self._name = file, name
        self._line = 0
        self._lines = self._read_lines()
        self.heading, self._end = self._read_heading()
        self.entries = self._end.entry
        self._seal = Seal.before_all(self.heading.campaign)
        self._link, self._batch_line = Link(self._seal.hash), self._line + 1
        self._position, self._batch = (0, SEALS), ""
        self._versions: dict[str, int] = {}
        self._notes: set[str] = set()

    def load(self, store: Store, advance: Callable[[int], None]) -> None:
        """Fill an empty store with the events and private notes. Its caches are not made."""
        rows, size, done = [], 0, 0
        for text in self._lines:
            try:
                line = _decode_line(text)
            except (ValueError, RecursionError) as error:
                raise self._damage(f"it cannot be read ({str(error)[:100]})") from error
            if isinstance(line, NoteLine):
                store.keep_private([self._note(line)])
                continue
            rows.append(self._event(line))
            size += len(text)
            if size > _PAGE_BYTES:
                store.copy_in(rows)
                advance(self._position[0] - done)
                rows, size, done = [], 0, self._position[0]
        self._check_end()
        store.copy_in(rows)

    def _read_lines(self) -> Iterator[bytes]:
        while text := self._read_line():
            self._line += 1
            if len(text) > LONGEST_LINE:
                raise self._damage(f"it is longer than {LONGEST_LINE:,} bytes")
            if not text.isspace():
                yield text

    def _read_line(self) -> bytes:
        try:
            return self._file.readline(LONGEST_LINE + 1)
        except OSError as error:
            raise _unreadable(self._name, error) from error

    def _read_heading(self) -> tuple[Heading, Receipt]:
        text = next(self._lines, b"").removeprefix(BOM_UTF8)
        try:
            stamp = msgspec.json.decode(text, type=_Stamp)
            if stamp.line == Heading.__struct_config__.tag and stamp.format > FORMAT:
                raise InputError(
                    "newer-format",
                    f"A newer xpledger wrote {self._name}, in campaign format {stamp.format}. "
                    f"This one reads up to format {FORMAT}.",
                    "Upgrade xpledger to load it.",
                )
            heading = msgspec.json.decode(text, type=Heading)
        except (ValueError, RecursionError) as error:
            raise InputError(
                "not-an-export",
                f"This is not a jsonl export in UTF-8, to judge by line 1 of {self._name}.",
                "A spreadsheet is imported into a campaign, and a backup opens as it is.",
            ) from error
        if heading.format < 1:
            raise self._damage(f"it claims format {heading.format}")
        try:
            return heading, Receipt.parse(heading.receipt)
        except InputError as error:
            raise self._damage("its receipt is not whole") from error

    def _event(self, line: EventLine) -> tuple[str, int, str, bytes]:
        stream, topic, payload = line.stream, line.topic, bytes(line.payload)
        digest = event_digest(stream, topic, payload)
        if check_of(digest) != line.check:
            raise self._damage("it was changed")
        try:
            (event,) = decode([(topic, payload)])
        except StoreError as error:
            raise self._damage(f"it is no event of format {FORMAT}") from error
        if self._seal.last >= self.entries:
            raise self._damage(f"it comes after entry {self.entries}, where line 1 says it ends")
        if isinstance(event, Entry):
            self._take_entry(event, stream)
            self._link.add(digest)
        elif isinstance(event, Seal) and stream == SEALS:
            self._take_seal(event, payload)
        else:
            raise self._damage("it is neither an entry nor a seal")
        version = self._versions[stream] = self._versions.get(stream, 0) + 1
        if event.originator_id != stream or event.originator_version != version:
            raise self._damage("it is out of order, or a line before it is missing")
        return stream, version, topic, payload

    def _take_entry(self, entry: Entry, stream: str) -> None:
        position, last = (entry.number, stream), self._position[0]
        if entry.number > last + 1:
            raise self._damage(f"it holds entry {entry.number}, and entry {last + 1} is missing")
        if position <= self._position:
            raise self._damage(f"entry {entry.number} is repeated or out of order")
        if entry.batch != self._batch and last != self._seal.last:
            raise self._damage(f"the seal after entry {last} is missing")
        self._position, self._batch = position, entry.batch
        if entry.number == 1 and stream != self.heading.campaign:
            raise self._damage("line 1 names another campaign")
        if stream not in self._versions and not re.match(ID, stream):
            raise self._damage("its stream is not an id")
        if not self._belongs(entry, stream):
            raise self._damage(f"entry {entry.number} makes no sense where it stands")

    def _belongs(self, entry: Entry, stream: str) -> bool:
        """Anyone can compute a chain, and a fold must not fail on what they put in it."""
        if min(entry.place) < 0 or max(entry.place) > LAST:
            return False
        if (entry.origin == 1) != isinstance(entry, CampaignCreated):
            return False
        own = Campaign if stream == self.heading.campaign else Character
        return issubclass(own, DECLARED[type(entry)].stream)

    def _take_seal(self, seal: Seal, payload: bytes) -> None:
        first, last = self._seal.last + 1, self._position[0]
        if seal.first != first:
            raise self._damage(f"it is not the seal that follows entry {first - 1}")
        if seal.last != last or last < first:
            raise self._damage(f"it seals up to entry {seal.last}, but follows entry {last}")
        if self._link.close(payload) != seal.hash:
            batch = f"{span(first, last)}, from line {self._batch_line}"
            raise self._damage(f"this seal does not match {batch}")
        self._seal, self._link, self._batch_line = seal, Link(seal.hash), self._line + 1
        # The stream's name sorts after every id, so no further event can join a sealed entry.
        self._position = (last, SEALS)

    def _note(self, line: NoteLine) -> PrivateNote:
        note = PrivateNote(line.digest, line.salt, line.text)
        if not note.is_sound:
            raise self._damage("the private note was changed")
        if note.digest in self._notes or len(self._notes) >= self.heading.private_notes:
            raise self._damage("it repeats a private note, or is one more than line 1 counts")
        self._notes.add(note.digest)
        return note

    def _check_end(self) -> None:
        if self._seal.last < max(self.entries, 1):
            missing = f"the seal of entry {self.entries}"
            raise self._damage(f"the file ends there, and line 1 says that it goes on to {missing}")
        if Receipt.of(self.heading.campaign, self._seal) != self._end:
            raise self._damage("its receipt is not that of the last seal", line=1)
        if len(self._notes) != self.heading.private_notes:
            raise self._damage("the file ends there, without a private note that line 1 counts")

    def _damage(self, cause: str, line: int = 0) -> InputError:
        return InputError(
            "damaged-export",
            f"There is damage at line {line or self._line} of {self._name}: {cause}.",
            "No campaign was made. Export it again, or use another copy.",
        )


@contextmanager
def loader_of(export: str | os.PathLike[str] | BinaryIO) -> Iterator[Loader]:
    with ExitStack() as stack:
        name = "the export"
        if isinstance(export, str | os.PathLike):
            name = os.fspath(export)
            try:
                export = stack.enter_context(open(name, "rb"))
            except OSError as error:
                raise _unreadable(name, error) from error
        yield Loader(export, name)


def _unreadable(name: str, error: OSError) -> InputError:
    return InputError("cannot-read", f"Cannot read {name}: {error.strerror}.")
