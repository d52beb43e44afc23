"""What the referee has said about a file, and the suggestions that say more."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypedDict, Unpack

from xpledger.errors import InputError
from xpledger.suggestions import Suggestion, retry

DecimalMark = Literal["point", "comma"]
IGNORED = "ignored"
#: Joins the columns or rows that share a field.
AND = "+"


RUNNING_TOTALS = retry("If each figure is the total so far", running_totals=True)


class Way(NamedTuple):
    """To give a column or a row a field, or to ignore it. Ways with the same words are joined."""

    words: str
    field: str
    reference: str


def leaving_out(reference: str) -> Way:
    return Way("To leave those figures out", IGNORED, reference)


class ReadingOptions(TypedDict, total=False):
    """What can be said of how a file is read. Importing and comparing both take these."""

    sheet: str | None
    running_totals: bool | None
    map: Mapping[str, str] | None
    ignore: Iterable[str]
    day_first: bool
    month_first: bool
    decimal_mark: DecimalMark | None
    encoding: str | None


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
    #: Whether the ledger also holds entries which the file does not.
    partial: bool = False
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

    def taking(self, words: str, ways: Iterable[Way]) -> Suggestion:
        """The same import, with these ways added to what was said."""
        mapping, ignore = dict(self.mapping), list(self.ignore)
        for _, field, reference in ways:
            mapping = {key: said for key, said in mapping.items() if said != reference}
            if field == IGNORED:
                ignore.append(reference)
            else:
                mapping[field] = AND.join(filter(None, [mapping.get(field), reference]))
        return retry(words, map=mapping or None, ignore=ignore or None)
