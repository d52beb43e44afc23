"""The parameters that say how a file is read."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Annotated, Literal, TypedDict

from xpledger.parameters import Parameter

# A player may compare their own file with their sheet.
_option = partial(Parameter, sender="player", shown="folded")

DecimalMark = Literal["point", "comma"]
Sheet = Annotated[str | None, _option("Only this sheet", "Only this sheet of a workbook.")]
RunningTotals = Annotated[
    bool | None, _option("Running totals", "Whether each figure is the total so far.")
]
Meanings = Annotated[
    Mapping[str, str] | None, _option("Meanings", "Say what a column, row or table is.")
]
LeftOut = Annotated[Iterable[str], _option("Left out", "Leave out a column, row or table.")]
DayFirst = Annotated[bool, _option("The day comes first", "01/02/2026 is 1 February.")]
MonthFirst = Annotated[bool, _option("The month comes first", "01/02/2026 is 2 January.")]
DecimalMarkOption = Annotated[
    DecimalMark | None, _option("Decimal mark", "With comma, 1.250 is 1250.")
]
Encoding = Annotated[str | None, _option("Encoding", "A CSV file's encoding, if it is misread.")]


class ReadingOptions(TypedDict, total=False):
    """What can be said of how a file is read. Importing and comparing both take these."""

    sheet: Sheet
    running_totals: RunningTotals
    map: Meanings
    ignore: LeftOut
    day_first: DayFirst
    month_first: MonthFirst
    decimal_mark: DecimalMarkOption
    encoding: Encoding
