"""The columns, rows, cells and sheets that the referee has given a meaning, or left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from xpledger import names
from xpledger.errors import InputError
from xpledger.importing.choices import AND, IGNORED, Choices
from xpledger.importing.files.table import Table
from xpledger.importing.tables.fields import FIELDS, Glossary, Meaning
from xpledger.suggestions import retry


@dataclass(eq=False)
class Saying:
    #: A key of the map, or `IGNORED`.
    key: str
    #: A header, a label, "C", "row 3" or "C3", perhaps after a sheet's name and a colon.
    reference: str
    is_used: bool = False


class Said:
    def __init__(self, choices: Choices, tables: Sequence[Table]) -> None:
        self._choices = choices
        self._sheets = {names.key(table.sheet) for table in tables}
        pairs = [*choices.mapping.items(), *((IGNORED, each) for each in choices.ignore)]
        texts = (cell for table in tables for _, cells in table.top for cell in cells)
        whole = {names.key(text) for text in texts if AND in text} if pairs else set()
        self._sayings = [
            Saying(key, part.strip())
            for key, said in pairs
            for part in ([said] if names.key(said) in whole or key == IGNORED else said.split(AND))
        ]

    def of(self, table: Table) -> Iterator[tuple[Saying, str]]:
        """What is said of a table, with each reference as it reads without its sheet."""
        for saying in self._sayings:
            sheet, mark, rest = saying.reference.rpartition(":")
            if not (mark and sheet and names.key(sheet) in self._sheets):
                yield saying, saying.reference
            elif names.key(sheet) == names.key(table.sheet):
                yield saying, rest

    def leaves_out(self, table: Table) -> bool:
        sayings = [
            saying
            for saying, text in self.of(table)
            if saying.key == IGNORED
            and table.sheet
            and names.key(text) in ("", names.key(table.sheet) * (len(self._sheets) > 1))
        ]
        for saying in sayings:
            saying.is_used = True
        return bool(sayings)

    def check_keys(self, glossary: Glossary) -> None:
        for key, said in self._choices.mapping.items():
            if not glossary.of_key(key):
                others = {k: v for k, v in self._choices.mapping.items() if k != key}
                raise InputError(
                    "usage",
                    f'There is no field or character called "{key[:100]}".',
                    f"Choose from {', '.join(FIELDS)}, or name a character, skill or ability.",
                    *(
                        retry(f"If you meant {who}", map={**others, who: said})
                        for who in glossary.vocabulary.characters_like(key)
                    ),
                )

    def unused(self) -> list[str]:
        return [saying.reference for saying in self._sayings if not saying.is_used]


def meaning_of(saying: Saying, glossary: Glossary) -> Meaning | None:
    """None until the character whom it names has been read from a roster."""
    return Meaning(IGNORED) if saying.key == IGNORED else glossary.of_key(saying.key)


def columns_called(text: str, table: Table, headers: Sequence[str]) -> list[int]:
    """The columns with a header or, failing that, the one with a letter."""
    key = names.key(text)
    headed = [index for index, header in enumerate(headers) if header and names.key(header) == key]
    line, index = table.locate(text)
    return headed or (
        [index] if line is None and index is not None and index < len(headers) else []
    )
