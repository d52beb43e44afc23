"""What the referee has said about a file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from xpledger.domain.features.readings import FileAnswers, PlaceMeaning
from xpledger.errors import InputError
from xpledger.importing.options import DecimalMark, ReadingOptions
from xpledger.importing.questions import Answer, with_answers

#: The options that are remembered for a file just as they are given.
_KEPT = ("character", "running_totals", "day_first", "decimal_mark", "encoding")


@dataclass(frozen=True)
class Choices:
    """The options of an import, and of a comparison with a file."""

    sheet: str | None = None
    running_totals: bool | None = None
    map: Mapping[str, str] = field(default_factory=dict)
    ignore: Sequence[str] = ()
    #: False if the month comes first.
    day_first: bool | None = None
    decimal_mark: DecimalMark | None = None
    encoding: str | None = None
    character: str | None = None
    partial: bool = False
    as_is: bool = False
    new: bool = False
    update: bool = False
    lookalikes: Literal["skip", "add"] | None = None
    #: Whose log it is, if the file does not say. Unlike `character`, it need not be used.
    subject: str | None = None
    #: Whether the subject's player sent it. No other character is known, and the limits are lower.
    from_player: bool = False
    #: The sheets that were chosen for earlier imports of the file.
    earlier_sheets: tuple[str, ...] = ()

    def given(self, **options: Any) -> "Choices":
        """With more options, as an import takes them."""
        day_first, month_first = options.pop("day_first", False), options.pop("month_first", False)
        if day_first and month_first:
            raise InputError("usage", "Either the day or the month comes first, not both.")
        if day_first or month_first:
            options["day_first"] = bool(day_first)
        if options.get("decimal_mark") not in (None, "point", "comma"):
            raise InputError("usage", "The decimal mark is point or comma.")
        if options.get("lookalikes") not in (None, "skip", "add"):
            raise InputError("usage", "What to do with lookalikes is skip or add.")
        ignore = options.get("ignore", ())
        options["ignore"] = (ignore,) if isinstance(ignore, str) else tuple(ignore)
        options["map"] = options.get("map") or {}
        return replace(self, **options)

    def answered(self, answers: Iterable[Answer]) -> "Choices":
        return self.given(**with_answers(self.reading_options(), answers))

    def recalling(self, earlier: FileAnswers) -> "Choices":
        """What is not said now is as it was said before."""
        recalled = {name: getattr(earlier, name) for name in _KEPT if getattr(self, name) is None}
        partial = self.partial or earlier.partial
        return replace(self, **recalled, partial=partial, earlier_sheets=earlier.sheets)

    def reading_options(self, *others: str) -> dict[str, Any]:
        """Those that say something, as an import takes them."""
        named = [*ReadingOptions.__annotations__, *others]
        options = {name: getattr(self, name, None) for name in named}
        if self.day_first is False:
            options |= {"day_first": None, "month_first": True}
        return {name: value for name, value in options.items() if value not in (None, {}, ())}

    def to_keep(self, meanings: tuple[PlaceMeaning, ...], sheets: tuple[str, ...]) -> FileAnswers:
        options = {name: getattr(self, name) for name in _KEPT}
        return FileAnswers(meanings, sheets, **options, partial=self.partial)
