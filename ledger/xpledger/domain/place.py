"""Story order. A place is a tuple of numbers, and the story is its entries sorted by place.

An entry's place is written into it and never shifts, whatever is recorded later:

    (3, 0)                  the start of game session 3
    (3, 41)                 entry 41, in session 3; its amendments keep this place
    (3, 40, 97)             entry 97, placed just before entry 41
    (3, 52, 0, 600, 53)     entry 53, which happened 600 minutes into the advance at (3, 52)
"""

Place = tuple[int, ...]

LAST = 2**32 - 1
START: Place = (0, 0)
END: Place = (LAST,)


def session_start(session: int) -> Place:
    return (session, 0)


def session_end(session: int) -> Place:
    return (session, LAST)


def just_before(place: Place, number: int) -> Place:
    """Entry numbers only grow, so the newest entry put before a place is the nearest to it."""
    if place == session_start(place[0]):
        return (place[0] - 1, number)
    return (*place[:-1], place[-1] - 1, number)


def during(advance: Place, minutes: int, number: int) -> Place:
    return (*advance, 0, minutes, number)


def minutes_into(advance: Place, place: Place) -> int | None:
    """How far into an advance a place lies, or None if it is not inside it."""
    size = len(advance)
    return place[size + 1] if place[: size + 1] == (*advance, 0) else None
