"""Lists take a page: `limit` items, or all of them for 0, after the first `offset`."""

from typing import TypeVar

from xpledger import limits

T = TypeVar("T")


def checked_page(limit: int, offset: int) -> tuple[int, int]:
    most = limits.ENTRY
    return limits.whole(limit, "The limit", most, 0), limits.whole(offset, "The offset", most, 0)


def page_of_list(items: list[T], limit: int, offset: int) -> list[T]:
    limit, offset = checked_page(limit, offset)
    return items[offset : offset + limit if limit else None]
