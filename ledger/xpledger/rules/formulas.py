"""Formulas in a ruleset: exact arithmetic on a character's ratings.

Rules arrive in strangers' files, so nothing here is given to `eval`. Python's parser reads the
text, and only the few kinds of node below are turned into functions.
"""

import ast
import math
import operator
import re
from collections.abc import Callable, Collection
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Protocol

from xpledger import limits
from xpledger.rules.currencies import EXACT
from xpledger.text import listed

if TYPE_CHECKING:
    from fractions import Fraction

    Number = int | Fraction
else:
    Number = Any

MOST_CHARACTERS, MOST_DEPTH = 500, 30
_LARGEST = 10**30


def fraction(*parts: Any) -> "Fraction":
    """As `Fraction`, whose module is slow to import, and which few commands need."""
    import fractions

    return fractions.Fraction(*parts)


_TOKEN = (
    r"""[ ()+\-*/,<>=!]|\d{1,12}(\.\d{1,6})?(?![\w.])|[A-Za-z_]\w*+(?!["'])|"[^"\\]*"|'[^'\\]*'"""
)
_BRACES = re.compile(r"\{([^{}]*)\}")
_OPERATORS: dict[type, Callable[[Any, Any], Number]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: fraction,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
#: Each function, with the fewest and the most figures that it takes.
_FUNCTIONS: dict[str, tuple[Callable[..., Number], int, int]] = {
    "min": (min, 2, MOST_CHARACTERS),
    "max": (max, 2, MOST_CHARACTERS),
    "ceil": (math.ceil, 1, 1),
    "floor": (math.floor, 1, 1),
}
#: The methods of `Facts`, with the most figures that each takes after its name in quotes.
_READINGS = {"level": 0, "count": 1, "free": 0}


class FormulaError(Exception):
    """A formula is faulty, or has no result for these figures. The text ends a sentence."""


class Facts(Protocol):
    """What a formula can read. A sort is a trait, an open kind or a group."""

    def figure(self, name: str) -> Number: ...

    def level(self, trait: str) -> int: ...

    def count(self, sort: str, level: Number | None = None) -> int: ...

    def free(self, sort: str) -> int: ...


_Step = Callable[[Facts], Number]


class Formula:
    def __init__(self, text: str) -> None:
        #: The names of the figures that it uses, and each reading with the name that it is given.
        self.figures: set[str] = set()
        self.readings: list[tuple[str, str]] = []
        if len(text) > MOST_CHARACTERS:
            raise FormulaError(f"a formula can have {MOST_CHARACTERS} characters at most")
        self._text = " ".join(text.split())
        self._work_out = self._step(_parsed(self._text), 1)

    def __call__(self, facts: Facts) -> Number:
        try:
            return self._work_out(facts)
        except ZeroDivisionError:
            raise FormulaError("its formula divides by zero") from None
        except KeyError as error:
            raise FormulaError(f"its formula has no figure called {error}") from None

    def price(self, facts: Facts) -> Number:
        """A result that someone can be charged. One below nothing is nothing."""
        if (result := self(facts)) > limits.AMOUNT:
            raise FormulaError(f"its formula gives more than {limits.AMOUNT:,}")
        return max(0, result)

    def check_figures(self, allowed: Collection[str]) -> None:
        if unknown := sorted(self.figures.difference(allowed)):
            known = listed([*allowed, 'level("TRAIT")'], "or")
            raise FormulaError(f"there is no figure called {unknown[0]} here; try {known}")

    def _step(self, node: ast.expr, depth: int) -> _Step:
        if depth > MOST_DEPTH:
            raise FormulaError(f"a formula can be {MOST_DEPTH} steps deep at most")

        def steps(*nodes: ast.expr) -> list[_Step]:
            return [self._step(each, depth + 1) for each in nodes]

        match node:
            case ast.Constant(value=int() as whole):
                return lambda facts: whole
            case ast.Constant(value=float()):
                exact = fraction(self._source(node))
                return lambda facts: exact
            case ast.Name(id=name):
                self.figures.add(name)
                return lambda facts: facts.figure(name)
            case ast.UnaryOp(op=ast.USub() | ast.Not() as sign):
                negate = operator.neg if isinstance(sign, ast.USub) else operator.not_
                return _call(negate, steps(node.operand))
            case ast.BinOp() if type(node.op) in _OPERATORS:
                return _call(_OPERATORS[type(node.op)], steps(node.left, node.right))
            case ast.Compare() if all(type(each) in _OPERATORS for each in node.ops):
                sides = steps(node.left, *node.comparators)
                tests = enumerate(_OPERATORS[type(each)] for each in node.ops)
                return _first_that_is(False, [_call(test, sides[n : n + 2]) for n, test in tests])
            case ast.BoolOp():
                return _first_that_is(isinstance(node.op, ast.Or), steps(*node.values))
            case ast.IfExp():
                test, yes, no = steps(node.test, node.body, node.orelse)
                return lambda facts: yes(facts) if test(facts) else no(facts)
            case ast.Call(ast.Name(id=name), arguments, []) if name in _FUNCTIONS:
                function, fewest, most = _FUNCTIONS[name]
                if fewest <= len(arguments) <= most:
                    return _call(function, steps(*arguments))
            case ast.Call(ast.Name(id=name), [ast.Constant(value=str() as of), *rest], []):
                if len(rest) <= _READINGS.get(name, -1):
                    self.readings.append((name, of))
                    return _reading(name, of, steps(*rest))
        raise FormulaError(f"a formula cannot have {self._source(node)[:60]}")

    def _source(self, node: ast.expr) -> str:
        return ast.get_source_segment(self._text, node) or ""


@lru_cache(maxsize=1024)
def formula(text: str) -> Formula:
    return Formula(text)


def readings_of(text: str) -> list[tuple[str, str]]:
    """Nothing for a faulty formula, which a campaign's file may hold if it was tampered with."""
    try:
        return formula(text).readings
    except FormulaError:
        return []


def formulas_in(words: str) -> list[str]:
    return _BRACES.findall(words)


def filled_in(words: str, facts: Facts) -> str:
    """With its result in the place of each formula in braces."""
    return _BRACES.sub(lambda found: in_figures(formula(found[1])(facts)), words)


def in_figures(number: Number) -> str:
    if type(number) is int:
        return f"{number:,}"
    rounded = round(fraction(number), 6)
    return f"{EXACT.divide(Decimal(rounded.numerator), rounded.denominator):,f}"


def _parsed(text: str) -> ast.expr:
    # Only plain tokens reach the parser, which would print warnings about some others.
    sound = re.match(f"(?:{_TOKEN})*+", text, re.ASCII)
    if rest := text[sound.end() if sound else 0 :]:
        raise FormulaError(f"a formula cannot have {rest[:20]!r}")
    try:
        return ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise FormulaError("it cannot be read as a formula") from None


def _call(function: Callable[..., Number], arguments: list[_Step]) -> _Step:
    if len(arguments) == 2:  # Most steps are of this form, and it is quicker.
        left, right = arguments
        return lambda facts: _bounded(function(left(facts), right(facts)))
    return lambda facts: _bounded(function(*[each(facts) for each in arguments]))


def _bounded(result: Number) -> Number:
    if not -_LARGEST < result.numerator < _LARGEST or result.denominator > _LARGEST:
        raise FormulaError("a figure in its formula grows too large")
    return result


def _first_that_is(wanted: bool, steps: list[_Step]) -> _Step:
    """`or` stops at the first that is true, and `and` at the first that is false."""
    if len(steps) == 1:
        return steps[0]

    def first(facts: Facts) -> Number:
        for step in steps:
            if bool(result := step(facts)) == wanted:
                break
        return result

    return first


def _reading(method: str, name: str, arguments: list[_Step]) -> _Step:
    return lambda facts: getattr(facts, method)(name, *[each(facts) for each in arguments])
