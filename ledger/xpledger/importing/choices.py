"""What the referee has said about a file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Unpack

from xpledger.domain.features.readings import FileAnswers, PlaceMeaning
from xpledger.errors import InputError
from xpledger.importing.options import DecimalMark
from xpledger.importing.options import ReadingOptions as ReadingOptions
from xpledger.importing.questions import Answer, with_answers

#: The options that are remembered for a file just as they are given.
_KEPT = ("character", "running_totals", "day_first", "decimal_mark", "encoding")


@dataclass(frozen=True)
class Choices:
    sheet: str | None
    running_totals: bool | None
    mapping: Mapping[str, str]
    ignore: Sequence[str]
    day_first: bool | None
    decimal_mark: DecimalMark | None
    encoding: str | None
    character: str | None = None
    #: Whose log it is, if the file does not say. Unlike `character`, it need not be used.
    subject: str | None = None
    #: Whether the reader is to know of no other character, as when a player sends the file.
    only_subject: bool = False
    #: Whether the file must keep within a player's lower limits.
    small: bool = False
    #: Whether the ledger also holds entries which the file does not.
    partial: bool = False
    #: The sheets that were chosen for earlier imports of the file.
    earlier_sheets: tuple[str, ...] = ()
    as_is: bool = False
    new: bool = False
    update: bool = False
    lookalikes: Literal["skip", "add"] | None = None

    @classmethod
    def of(cls, **options: Unpack[ReadingOptions]) -> "Choices":
        day_first, month_first = options.get("day_first"), options.get("month_first")
        if day_first and month_first:
            raise InputError("usage", "Either the day or the month comes first, not both.")
        if options.get("decimal_mark") not in (None, "point", "comma"):
            raise InputError("usage", "The decimal mark is point or comma.")
        ignore = options.get("ignore", ())
        return cls(
            sheet=options.get("sheet"),
            running_totals=options.get("running_totals"),
            mapping=options.get("map") or {},
            ignore=[ignore] if isinstance(ignore, str) else list(ignore),
            day_first=bool(day_first) if day_first or month_first else None,
            decimal_mark=options.get("decimal_mark"),
            encoding=options.get("encoding"),
        )

    def answered(self, answers: Iterable[Answer]) -> "Choices":
        changes = with_answers({"map": self.mapping, "ignore": self.ignore}, answers)
        if changes.pop("month_first", False):
            changes["day_first"] = False
        mapping, ignore = changes.pop("map", {}), changes.pop("ignore", [])
        return replace(self, mapping=mapping, ignore=ignore, **changes)

    def recalling(self, earlier: FileAnswers) -> "Choices":
        """What is not said now is as it was said before."""
        recalled = {name: getattr(earlier, name) for name in _KEPT if getattr(self, name) is None}
        partial = self.partial or earlier.partial
        return replace(self, **recalled, partial=partial, earlier_sheets=earlier.sheets)

    def added_to(self, other: "Choices") -> tuple[tuple[str, Any], ...]:
        """The options that these have recalled and the other lacks, as an import takes them."""
        ours, theirs = (
            each.reading_options() | {"character": each.character} for each in (self, other)
        )
        return tuple((name, value) for name, value in ours.items() if value != theirs.get(name))

    def reading_options(self) -> dict[str, Any]:
        """Those that say something, as `of` takes them."""
        options = {
            "sheet": self.sheet,
            "running_totals": self.running_totals,
            "map": self.mapping or None,
            "ignore": self.ignore or None,
            "day_first": self.day_first or None,
            "month_first": self.day_first is False or None,
            "decimal_mark": self.decimal_mark,
            "encoding": self.encoding,
        }
        return {name: value for name, value in options.items() if value is not None}

    def to_keep(self, meanings: tuple[PlaceMeaning, ...], sheets: tuple[str, ...]) -> FileAnswers:
        options = {name: getattr(self, name) for name in _KEPT}
        return FileAnswers(meanings, sheets, **options, partial=self.partial)
