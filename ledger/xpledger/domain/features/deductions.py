"""Taking away what was earned. Unlike spending, it can make a level fall."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from xpledger.domain.amendment import Changes
from xpledger.domain.character import Character
from xpledger.domain.faults import Fault, fault
from xpledger.domain.features.balances import Movement, amended_amount, in_the_rules
from xpledger.domain.kinds import Kind, Reach
from xpledger.domain.world import Situation, World
from xpledger.rules.currencies import Amount, Currency
from xpledger.rules.model import Ruleset


class Deducted(Movement, frozen=True, kw_only=True):
    @property
    def charges(self) -> Iterable[tuple[str, Amount]]:
        return ((self.currency, self.amount),)

    def apply(self, aggregate: Character) -> None:
        aggregate.account(self.currency).earned -= self.amount


def deduction(currency: Currency, amount: Amount) -> Deducted:
    return Deducted(amount=currency.amount(amount), currency=currency.key)


def _amend(entry: Deducted, changes: Changes, at: Situation) -> Deducted:
    asked = deduction(*amended_amount(entry, changes, at))
    return replace(entry, amount=asked.amount, currency=asked.currency)


def _was_earned(
    entry: Deducted, character: Character, rules: Ruleset, world: World
) -> Fault | None:
    """What was handed over or exchanged is there to be spent, and yet was not earned."""
    balance, written = character.balance(entry.currency), rules.currency(entry.currency).written
    if not balance.earned < entry.amount <= balance.available:
        return None
    problem = f"{character.name} has earned only {written(balance.earned)}"
    short = entry.amount - balance.earned
    return fault("overspent", f"{problem}, not {written(entry.amount)}.", short, entry.currency)


def _requested(entries: Sequence[Deducted], rules: Ruleset) -> str:
    return f"lose {entries[0].written(rules)}"


Kind(
    event=Deducted,
    name="deducted",
    operation="deduct",
    upcasters=(),
    stream=Character,
    summary=lambda entry, campaign: f"Lost {entry.written(campaign.rules)}",
    request_summary=_requested,
    checks=(_was_earned,),
    when_retired=True,
    reach=Reach.NOBODY,
    amend=_amend,
    decide=in_the_rules,
)
