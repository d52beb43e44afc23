"""Replacing an entry in its place, with whatever its own command takes."""

import datetime
from collections.abc import Iterable, Mapping
from typing import Literal, Unpack

from xpledger.commands.base import CommandBase
from xpledger.commands.operation import write
from xpledger.domain.amendment import given
from xpledger.rules.currencies import Amount
from xpledger.rules.model import RulesSource
from xpledger.rules.parts import Severity
from xpledger.writing.options import BackdateOptions
from xpledger.writing.outcome import Outcome
from xpledger.writing.recipients import as_list


class Amending(CommandBase):
    @write
    def amend(
        self,
        entry: int,
        *,
        xp: Amount | None = None,
        credits: Amount | None = None,
        amount: Amount | None = None,
        in_: str | None = None,
        split: bool = False,
        gets: Amount | None = None,
        gets_in: str | None = None,
        paid: Amount | None = None,
        character: str | None = None,
        party: bool = False,
        table: Iterable[str] = (),
        except_: Iterable[str] = (),
        skill: str | Iterable[str] | Mapping[str, int | None] = (),
        to: int | None = None,
        points: int | None = None,
        name: str | None = None,
        psa: str | None = None,
        favour: Iterable[str] = (),
        add: Iterable[str] = (),
        drop: Iterable[str] = (),
        race: str | None = None,
        player: str | None = None,
        abilities: Mapping[str, int] | None = None,
        opening: bool = False,
        experienced: bool = False,
        method: str | None = None,
        teacher: str | None = None,
        teacher_level: int | None = None,
        takes: str | None = None,
        fee: Amount | None = None,
        stop_at_breakdown: bool = False,
        item: str | None = None,
        kind: str | None = None,
        level: int | None = None,
        for_: str | None = None,
        receiver: str | None = None,
        severity: Severity | Literal[""] | None = None,
        field: bool | None = None,
        mechanic: str | None = None,
        roll: int | None = None,
        time_roll: int | None = None,
        title: str | None = None,
        date: datetime.date | str | None = None,
        number: int | None = None,
        rules: RulesSource | None = None,
        settings: Mapping[str, object] | None = None,
        new_note: str | None = None,
        batch: bool = False,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Replace an entry in place. It takes what its own command takes, by the same names.

        With `batch`, the like entries of its batch change too. `note` is the reason for amending.
        An empty `mechanic` or `severity` takes out the one that a repair names.
        """
        from xpledger.writing.amendable import Amendment
        from xpledger.writing.amending import amend_entry

        changes = given(
            xp=xp, credits=credits, paid=paid, skill=_several(skill), to=to, points=points
        )
        changes |= given(name=name, psa=psa, race=race, player=player, abilities=abilities or None)
        changes |= given(opening=opening or None, experienced=experienced or None, method=method)
        changes |= given(teacher_level=teacher_level, takes=takes, fee=fee, item=item, kind=kind)
        changes |= given(level=level, for_=for_, severity=severity, field=field, roll=roll)
        changes |= given(
            time_roll=time_roll, title=title, date=date, rules=rules, settings=settings or None
        )
        changes |= given(amount=amount, in_=in_, gets=gets, gets_in=gets_in)
        changes |= given(favour=_several(favour), add=_several(add), drop=_several(drop))
        changes |= given(mechanic="" if mechanic == "" else None)
        people = {"teacher": teacher, "mechanic": mechanic, "receiver": receiver}
        with self._batch(options, BackdateOptions) as amending:
            changes |= given(**{role: amending.person(who) for role, who in people.items() if who})
            request = Amendment(
                changes,
                character=character,
                session=options.get("session"),
                before=options.get("before"),
                new_note=new_note,
                party=party,
                except_=as_list(except_),
                number=number,
                stop_at_breakdown=stop_at_breakdown,
                split=split,
                tables=as_list(table),
            )
            amend_entry(amending, entry, request, like_ones_too=batch)
        return amending.outcome


def _several(skill: str | Iterable[str] | Mapping[str, int | None]) -> list[str] | None:
    if isinstance(skill, Mapping):
        return [
            name if level is None else f"{name}={level}" for name, level in skill.items()
        ] or None
    return as_list(skill) or None
