"""Properties and methods whose answers are worked out once."""

from collections.abc import Callable
from functools import cache, partial, wraps
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

T = TypeVar("T")
P = ParamSpec("P")


class lazy(Generic[T]):
    """Python 3.11's `cached_property` holds one lock for all instances of a class.

    A thread that waited for the database under it would block, or deadlock with, every other.
    """

    def __init__(self, work_out: Callable[[Any], T]) -> None:
        self._work_out = work_out
        self.__doc__ = work_out.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = vars(instance)[self._work_out.__name__] = self._work_out(instance)
        return value


def remembered(method: Callable[Concatenate[Any, P], T]) -> lazy[Callable[P, T]]:
    """A method of something that never changes. Each instance keeps its own answers."""
    return lazy(wraps(method)(lambda instance: cache(partial(method, instance))))  # type: ignore
