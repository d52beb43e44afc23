"""Recording XP and credits. Each of these can be backdated."""

from collections.abc import Iterable
from typing import Unpack

from xpledger import limits
from xpledger.commands.base import CommandBase
from xpledger.commands.operation import write
from xpledger.domain.character import Character
from xpledger.domain.decisions import learning
from xpledger.domain.events.base import Entry
from xpledger.domain.events.character import CreditsAdded, CreditsSpent, XpAwarded, XpSpent
from xpledger.errors import InputError
from xpledger.text import listed
from xpledger.writing.batch import Batch
from xpledger.writing.options import BackdateOptions
from xpledger.writing.outcome import Outcome


class Recording(CommandBase):
    @write
    def award(
        self,
        xp: int,
        *names: str,
        party: bool = False,
        except_: Iterable[str] = (),
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """One entry for each character named, or for each of the party."""
        award, repeats = XpAwarded(xp=limits.whole(xp, "XP")), []
        with self._backdated_batch(options) as batch:
            for character in _chosen(batch, names, party, except_):
                session, earlier = character.award_session, character.awards.get(xp)
                if batch.record(award, character).session == session and earlier:
                    repeats.append(f"{character.name} (entry {earlier})")
        if repeats:
            notice = f"{xp} XP was already awarded in this game session to {listed(repeats)}."
            remedy = " If this is the same award again: xpledger undo"
            batch.outcome.notices.append(notice if batch.outcome.dry_run else notice + remedy)
        return batch.outcome

    @write
    def buy(
        self,
        name: str,
        skill: str,
        *,
        to: int | None = None,
        paid: int | None = None,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """The next level, or one entry for each level up to `to`."""
        with self._backdated_batch(options) as batch:
            character = batch.character(name)
            for purchase in learning.buy(character, batch.rules, skill, to, paid):
                batch.record(purchase, character)
        return batch.outcome

    @write
    def raise_(
        self, name: str, ability: str, points: int, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        with self._backdated_batch(options) as batch:
            character = batch.character(name)
            batch.record(learning.raise_ability(character, batch.rules, ability, points), character)
        return batch.outcome

    @write
    def spend(self, xp: int, name: str, **options: Unpack[BackdateOptions]) -> Outcome:
        """Spend XP on something that the rules do not price."""
        return self._each(XpSpent(xp=limits.whole(xp, "XP")), [name], False, (), options)

    @write
    def grant(
        self, name: str, skill_or_ability: str, *, to: int, **options: Unpack[BackdateOptions]
    ) -> Outcome:
        with self._backdated_batch(options) as batch:
            character = batch.character(name)
            batch.record(learning.grant(character, batch.rules, skill_or_ability, to), character)
        return batch.outcome

    @write
    def credits_add(
        self,
        amount: int,
        *names: str,
        party: bool = False,
        except_: Iterable[str] = (),
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        added = CreditsAdded(credits=limits.whole(amount, "Credits"))
        return self._each(added, names, party, except_, options)

    @write
    def credits_spend(
        self,
        amount: int,
        *names: str,
        party: bool = False,
        except_: Iterable[str] = (),
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        spent = CreditsSpent(credits=limits.whole(amount, "Credits"))
        return self._each(spent, names, party, except_, options)

    def _each(
        self,
        event: Entry,
        names: Iterable[str],
        party: bool,
        except_: Iterable[str],
        options: BackdateOptions,
    ) -> Outcome:
        with self._backdated_batch(options) as batch:
            for character in _chosen(batch, names, party, except_):
                batch.record(event, character)
        return batch.outcome


def _chosen(
    batch: Batch, names: Iterable[str], party: bool, except_: Iterable[str]
) -> list[Character]:
    names, except_ = list(names), [except_] if isinstance(except_, str) else list(except_)
    if party == bool(names):
        raise InputError("usage", "Name the characters or give --party: one or the other.")
    if except_ and not party:
        raise InputError("usage", "--except goes with --party.")
    if not party:
        return [batch.state(stream) for stream in dict.fromkeys(map(batch.find, names))]
    left_out = set(map(batch.find, except_))
    if chosen := [each for each in batch.party() if each.id not in left_out]:
        return chosen
    raise InputError(
        "nothing-to-do",
        "That leaves nobody in the party.",
        "" if left_out else "Add a character with: xpledger character add NAME",
    )
