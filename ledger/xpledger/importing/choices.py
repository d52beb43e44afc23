"""What the referee has said about a file, and the suggestions that say more."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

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


@dataclass(frozen=True)
class Choices:
    as_is: bool
    new: bool
    update: bool
    lookalikes: Literal["skip", "add"] | None
    sheet: str | None
    character: str | None
    running_totals: bool | None
    mapping: Mapping[str, str]
    ignore: Sequence[str]
    day_first: bool | None
    decimal_mark: DecimalMark | None
    encoding: str | None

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
