"""Whom a command is for: some characters by name, the party, some tables, or everyone."""

from collections.abc import Iterable

from msgspec.structs import replace

from xpledger import names
from xpledger.domain.character import SEATED, Character
from xpledger.domain.features.balances import EVERYONE, PARTY, Movement
from xpledger.domain.features.players import tables_of
from xpledger.errors import InputError
from xpledger.projections.tables import seated_in
from xpledger.rules.currencies import Amount, Currency
from xpledger.suggestions import Blank, retry, suggest
from xpledger.text import listed
from xpledger.writing.batch import Batch
from xpledger.writing.outcome import Outcome

_MOST_OFFERED = 8
_EVERYONE = ("all", "everybody", "everyone", "party", "the party")


def recipients(
    batch: Batch,
    typed: Iterable[str],
    party: bool,
    except_: Iterable[str],
    table: Iterable[str] = (),
    everyone: bool = False,
) -> list[Character]:
    typed, except_, table = as_list(typed), as_list(except_), as_list(table)
    if everyone and (party or typed or table):
        raise InputError("usage", "An award to everyone takes no names, party or table.")
    if everyone + party + bool(typed) + bool(table) != 1:
        whole = [] if party or typed else [retry("For the whole party", party=True)]
        raise InputError(
            "usage", "Name the characters, the party or tables: just one of those.", *whole
        )
    if typed:
        if except_:
            raise InputError("usage", "Only a party or a table can have someone left out of it.")
        try:
            return [batch.state(stream) for stream in dict.fromkeys(map(batch.find, typed))]
        except InputError as error:
            if error.code == "unknown-name" and names.key(" ".join(typed)) in _EVERYONE:
                error.suggestions.append(retry("For the whole party", names=None, party=True))
            raise
    seated = [] if everyone else _at_tables(batch, table)
    group = [each for each in seated or batch.party() if not each.retired]
    left_out = {find_among(batch, name, group) for name in except_}
    if chosen := [each for each in group if each.id not in left_out]:
        return chosen
    add = suggest("To add a character", "character_add", name=Blank.NAME)
    raise InputError(
        "nothing-to-do", "That leaves nobody in the party.", *([] if left_out else [add])
    )


def marked_with_group(
    event: Movement, batch: Batch, character: Character, named: bool, everyone: bool = False
) -> Movement:
    """Mark an event with the party or table that it was for, unless characters were named."""
    if everyone:
        return replace(event, group=EVERYONE, table="")
    seat = character.seat_in(batch.place[0])
    return event if named else replace(event, group=PARTY, table=seat.table if seat else "")


def tables_at(batch: Batch) -> dict[str, list[Character]]:
    """Who sits where, at the place of the next entry."""
    session = batch.place[0]
    seated = (
        seated_in(batch.story, session)
        if batch.is_backdated
        else batch.store.with_fact(SEATED, session)
    )
    return tables_of(map(batch.state, seated), session)


def as_list(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _at_tables(batch: Batch, typed: list[str]) -> list[Character]:
    """The characters at the named tables.

    With no name, it takes the only table, provided that the author seated it.
    """
    tables = tables_at(batch)
    if typed:
        wanted = dict.fromkeys(
            names.pick(each, "table in that game session", tables) for each in typed
        )
        return [character for name in wanted for character in tables[name]]
    seated = [character for each in tables.values() for character in each]
    authors = {names.key(each.seat.by) for each in seated if each.seat}
    if not tables or (len(tables) == 1 and names.key(batch.draft.by) in authors):
        return seated
    what = "tables" if len(tables) > 1 else "a table that another referee seated"
    raise InputError(
        "which-table",
        f"This game session has {what}: {listed(list(tables))}. Say which is meant.",
        *(
            retry(f"For table {name}", party=None, table=[name])
            for name in list(tables)[:_MOST_OFFERED]
        ),
    )


def find_among(batch: Batch, typed: str, group: Iterable[Character]) -> str:
    """Look for a name in the group first, and only then among all the characters."""
    try:
        return names.match(typed, "character", [(each.name, each.id) for each in group])
    except InputError as error:
        if error.code != "unknown-name":
            raise
        return batch.find(typed)


def share_of(total: Amount, currency: Currency, among: int, outcome: Outcome) -> Amount:
    """An equal share, rounded down. The outcome says what is left over."""
    share = currency.rounded_down(total, among)
    if not share:
        raise InputError(
            "bad-amount", f"{currency.written(total)} cannot be split among {among:,}."
        )
    if rest := total - share * among:
        outcome.notify(
            f"Each gets {currency.written(share)}, and {currency.written(rest)} is left over."
        )
    return share
