"""The kinds of row that are open, and the one question that covers all the rows of each."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from xpledger.importing.questions import IGNORED, Answer, mapping
from xpledger.importing.rows import BALANCE, TOTAL, Cell
from xpledger.importing.tables.body import Body
from xpledger.importing.tables.cells import shown
from xpledger.importing.tables.meanings import COUNTED, LEFT_OUT, Meaning
from xpledger.text import listed

#: Up to so many are named one by one in an answer. More are called by the name of their kind.
_MOST_NAMED = 8
#: Up to so many can each be made the exception.
_MOST_EXCEPTED = 4


class RowKind(NamedTuple):
    #: What the referee can call all such rows.
    name: str
    why: str
    #: The meanings that are offered, the likeliest first.
    fields: tuple[str, ...]
    #: Those that also hold for such rows as are added later.
    lasting: tuple[str, ...] = ()
    code: str = "ambiguous-row"


_ANY = (COUNTED, "spent", TOTAL, IGNORED)
STRUCK = RowKind("struck-out rows", "It is struck out.", (IGNORED, COUNTED), code="struck-out")
CALLED_OFF = STRUCK._replace(name="cancelled rows", why="It is called off.")
NOTED_AS_SPENT = RowKind(
    "rows noted as spent",
    "It speaks of spending, but has no minus.",
    ("spent", COUNTED, IGNORED, TOTAL),
)
SUM = RowKind("sums", "It could sum up other rows.", (TOTAL, COUNTED, IGNORED, "spent"))
BARE_SUM = SUM._replace(name="sums with no label", lasting=(TOTAL,))
LIKE_A_SUM = RowKind("rows like sums", "It equals the rows above it.", (COUNTED, TOTAL, IGNORED))
LEFT = RowKind("balances", "It could be what is left.", (BALANCE, COUNTED, IGNORED, "spent"))
BELOW_A_SUM = RowKind("rows below a total", "It is below a total.", (IGNORED, "spent", COUNTED))
OTHER_FIGURE = RowKind("other figures", "It may be no award.", (IGNORED, COUNTED, "spent"))
OPENING = RowKind("starts", "It could be a starting balance.", ("opening", COUNTED, IGNORED))
_WHOSE = (COUNTED, "party")
NO_NAME = RowKind("rows with no name", "It names no character.", (*_WHOSE, TOTAL, IGNORED), _WHOSE)
NO_TIME = RowKind("rows with no time", "It has no game session or date.", _ANY, (COUNTED,))
OTHER_LABEL = RowKind("other labels", "That is no game session or date.", _ANY)
OTHER_TYPE = RowKind("other types", "That could be earned or spent.", ("awarded", "spent", IGNORED))
SPENT_TYPE = OTHER_TYPE._replace(name="types of spending", fields=("spent", "awarded", IGNORED))
OTHER_SIGN = RowKind(
    "rows with no minus", "The column's other spending has a minus.", ("refund", "spent", IGNORED)
)
NO_VERDICT = RowKind("other verdicts", "That is neither a yes nor a no.", (IGNORED, COUNTED))
TITLED_AMOUNT = RowKind(
    "titles with an amount",
    "The title holds an amount, so its figures may only be marks.",
    (IGNORED, COUNTED),
)
ABOVE_HEADER = RowKind(
    "rows above the header",
    "It is above the header.",
    (IGNORED, TOTAL, "opening", "spent", COUNTED),
)

_HOLDS = {
    COUNTED: "counts as written",
    "awarded": "is earned",
    "spent": "is spending",
    "refund": "is a refund",
    "opening": "is what they began with",
    "party": "is for everyone",
    TOTAL: "is a total to check",
    BALANCE: "is a balance to check",
    IGNORED: "is left out",
}


class Doubt(NamedTuple):
    kind: RowKind
    #: The cell that raises it, and its words.
    column: int
    label: str = ""
    #: Whether the answer is about every row with those words, and so outlasts new figures.
    by_label: bool = False


@dataclass
class _Rows:
    first: Cell
    label: str
    #: Each row or label, and what a sentence calls it.
    references: dict[str, str] = field(default_factory=dict)
    count: int = 0


class OpenRows:
    def __init__(self, body: Body) -> None:
        self._body = body
        self.found: dict[RowKind, _Rows] = {}

    def meaning(self, doubt: Doubt) -> Meaning:
        """What the referee has said of such rows. Failing that, the likeliest, and it is asked."""
        body, (kind, index, label, by_label) = self._body, doubt
        if said := body.meaning_of(kind.name):
            return said
        rows = self.found.setdefault(kind, _Rows(body.cell(index), label))
        rows.count += 1
        if len(rows.references) <= _MOST_NAMED:
            place = body.reference(label if by_label else "")
            rows.references[place] = body.line_name if place == body.reference() else shown(label)
        return body.glossary.of_key(kind.fields[0]) or LEFT_OUT

    def ask(self) -> None:
        for kind, rows in self.found.items():
            is_quoted = rows.label.strip() and rows.label.strip() not in kind.why
            message = f"{shown(rows.label)}: {kind.why}" if is_quoted else kind.why
            if rows.count > 1:
                message += f" There are {rows.count:,} such rows."
            self._body.problems.ask(rows.first, kind.code, message, *self._answers(kind, rows))

    def _answers(self, kind: RowKind, rows: _Rows) -> Iterator[Answer]:
        references, called = rows.references, listed(list(rows.references.values()))
        for meaning in kind.fields:
            places, subject = [*references], f"each of {called}" if len(references) > 1 else called
            if len(references) > _MOST_NAMED or meaning in kind.lasting:
                places, subject = [self._body.table.prefix + kind.name], f"each of the {kind.name}"
            yield mapping(f"If {subject} {self._holds(kind, meaning)}", meaning, *places)
        for reference, name in references.items() if 1 < len(references) <= _MOST_EXCEPTED else ():
            usual = [(kind.fields[0], each) for each in references if each != reference]
            for meaning in kind.fields[1:3]:
                words = f"If only {name} {self._holds(kind, meaning)}"
                yield Answer(words, (*usual, (meaning, reference)))

    def _holds(self, kind: RowKind, key: str) -> str:
        if kind is NO_NAME and key == COUNTED:
            return "is for the character above it"
        meaning = self._body.glossary.of_key(key) or LEFT_OUT
        return (
            _HOLDS.get(key) or f"is {meaning.name or self._body.glossary.choice(meaning).meaning}"
        )
