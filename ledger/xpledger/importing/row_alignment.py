"""Ranks that were counted from the top, in a log that has since proved to run newest first.

A log of one game session shows no direction, and is read downwards. Its stored keys never change,
so each later import turns them over before it looks for its rows.
"""

from collections.abc import Iterable
from itertools import count, pairwise, takewhile

from xpledger.importing.known import Imported, Known, parts


def turn_over(earlier: Known, rows: Iterable[tuple[str, str]], file: str) -> None:
    """`rows` are keys and values, read upwards. Rows keep their order, or all reverse it."""
    values = {key: value for key, value in rows if key in earlier}
    for when, kind, rank in map(parts, list(earlier)):
        if rank != 1:
            continue
        keys = list(takewhile(earlier.__contains__, (f"{when}{kind}{n}" for n in count(1))))
        ranked, now = [earlier[key] for key in keys], [values[key] for key in keys if key in values]
        orders = (ranked[:n][::-1] + ranked[n:] for n in _read_downwards(ranked, file))
        # Any row that still differs is refused. The best fit only decides which one is named.
        earlier.update(zip(keys, _best_fit(orders, now), strict=True))


def _read_downwards(ranked: list[list[Imported]], file: str) -> list[int]:
    """How many of the first ranks may have been counted downwards, from the most to just one."""
    rows = [min(matches, key=lambda match: match.source.file != file) for matches in ranked]
    steps = list(takewhile(lambda pair: pair[0].source.row < pair[1].source.row, pairwise(rows)))
    # A later import may have been read upwards, and yet have found its row lower in the file.
    ends = (n for n, (old, new) in enumerate(steps, 1) if old.entry.batch != new.entry.batch)
    return sorted({1, *ends, len(steps) + 1}, reverse=True)


def _best_fit(orders: Iterable[list[list[Imported]]], values: list[str]) -> list[list[Imported]]:
    def agreeing(order: list[list[Imported]]) -> int:
        pairs = zip(order, values, strict=False)
        return sum(any(match.agrees_with(value) for match in matches) for matches, value in pairs)

    return max(orders, key=agreeing)
