"""Whom a command is for: some characters by name, or the party."""

from collections.abc import Iterable

from xpledger import names
from xpledger.domain.character import Character
from xpledger.errors import InputError
from xpledger.rules.currencies import Amount, Currency
from xpledger.suggestions import Blank, retry, suggest
from xpledger.writing.batch import Batch
from xpledger.writing.outcome import Outcome


def recipients(
    batch: Batch, typed: Iterable[str], party: bool, except_: Iterable[str]
) -> list[Character]:
    typed, except_ = list(typed), [except_] if isinstance(except_, str) else list(except_)
    if party == bool(typed):
        whole = [] if party else [retry("For the whole party", party=True)]
        raise InputError("usage", "Name the characters or the party: one or the other.", *whole)
    if except_ and not party:
        raise InputError("usage", "Only a party can have someone left out of it.")
    if not party:
        return [batch.state(stream) for stream in dict.fromkeys(map(batch.find, typed))]
    everyone = batch.party()
    left_out = {find_among(batch, name, everyone) for name in except_}
    if chosen := [each for each in everyone if each.id not in left_out]:
        return chosen
    add = suggest("To add a character", "character_add", name=Blank.NAME)
    raise InputError(
        "nothing-to-do", "That leaves nobody in the party.", *([] if left_out else [add])
    )


def find_among(batch: Batch, typed: str, group: Iterable[Character]) -> str:
    """One of the group if any answers to the name, though a retired character may fit it better."""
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
