"""Which of a campaign's automatic backups can go."""

from collections.abc import Callable
from datetime import datetime, timedelta

from xpledger_web.backups.files import Backup

ALL_KEPT = timedelta(days=2)
#: Before that, the last of each day, then week, then month, and for how many of each.
_PERIODS = (("%Y-%m-%d", 12), ("%G-%V", 10), ("%Y-%m", 9))
MOST_BYTES = 2 * 1024**3


def surplus(backups: list[Backup], now: datetime, may_go: Callable[[Backup], bool]) -> list[Backup]:
    """`backups` are the newest first, and that one always stays."""
    older = [each for each in backups[1:] if now - each.made > ALL_KEPT]
    too_old: list[Backup] = []
    for period, count in _PERIODS:
        kept = _last_of_each(period, older)[:count]
        covered = {f"{each.made:{period}}" for each in kept}
        too_old += (e for e in older if f"{e.made:{period}}" in covered and e not in kept)
        older = [each for each in older if f"{each.made:{period}}" not in covered]
    going = list(filter(may_go, too_old + older))

    # Past the size, several of one evening go before the only one of an earlier day.
    left = [each for each in backups if each not in going]
    size, daily = sum(each.size for each in left), _last_of_each("%Y-%m-%d", left)
    for each in sorted(left[1:], key=lambda each: (each in daily, each.made)):
        if size > MOST_BYTES and may_go(each):
            going.append(each)
            size -= each.size
    return going


def _last_of_each(period: str, backups: list[Backup]) -> list[Backup]:
    last: dict[str, Backup] = {}
    for each in backups:
        last.setdefault(f"{each.made:{period}}", each)
    return list(last.values())
