"""Several purchases for one character, which are priced, asked for and made in one step."""

from collections.abc import Mapping
from typing import Annotated, Unpack

from xpledger.commands.asking import request_for
from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import Levels, Scores, Who
from xpledger.commands.operation import read, write
from xpledger.commands.quotes import Waiting, buyer_named
from xpledger.domain.features.abilities import raise_ability
from xpledger.domain.features.skills import buy
from xpledger.domain.learning import near_miss
from xpledger.domain.outdated import ask_about_purchase
from xpledger.errors import InputError
from xpledger.parameters import NOT_SHOWN, PLAYER
from xpledger.projections.basket import Basket, basket_of
from xpledger.rules.currencies import Amount, figure
from xpledger.suggestions import retry
from xpledger.writing.options import BackdateOptions
from xpledger.writing.outcome import Outcome
from xpledger.writing.recipients import as_list

Wanted = Annotated[Levels, "{Skill}s", "Each with its new level, if that is not the next."]
Points = Annotated[Scores, "Points for abilities"]
Total = Annotated[
    Amount | None, "Total", "Buy only if the prices add up to this.", PLAYER, NOT_SHOWN
]


class Baskets(CommandBase):
    @write("Raise several {skill}s", "Buy it all")
    def basket(
        self,
        name: Who,
        levels: Wanted = (),
        *,
        points: Points = None,
        total: Total = None,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Make several purchases in one step: all of them, or none."""
        if not (levels or points):
            raise InputError("usage", "Choose at least one thing to raise.").at("levels")
        with self._backdated_batch(options) as batch:
            character, rules, cost = batch.character(name), batch.rules, list[Amount]()
            for skill, to in _by_trait(levels).items():
                ask_about_purchase(character, rules, batch.world, skill, to)
                purchases = buy(character, rules, skill, to, None)
                batch.outcome.notices += near_miss(character, purchases[0].skill, rules)
                cost += [batch.record(each, character).xp for each in purchases]
            for ability, count in (points or {}).items():
                raised = raise_ability(character, rules, ability, count)
                cost.append(batch.record(raised, character).xp)
            if total not in (None, sum(cost)):
                problem = f"The prices add up to {figure(sum(cost))}, and not to {total:,}."
                raise InputError("changed", problem, retry("To pay that", total=sum(cost)))
        return batch.outcome

    request_basket = request_for(basket, "Ask for several {skill}s", by_rule_unless=[])

    @read(players="own")
    def quote_basket(
        self, name: Who, levels: Wanted = (), *, points: Points = None, waiting: Waiting = False
    ) -> Basket:
        """What a basket would cost, line by line. It never refuses for lack of XP."""
        with self._view({}) as view:
            buyer = buyer_named(view, name, waiting)
            return basket_of(view, buyer, _by_trait(levels), points or {})


def _by_trait(levels: Levels) -> Mapping[str, int | None]:
    return levels if isinstance(levels, Mapping) else dict.fromkeys(as_list(levels))
