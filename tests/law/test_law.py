"""After a correction, every sheet is what it would be if it had been typed right the first time.

For a longer hunt, with 10 slips in each of campaigns 100 to 149 of each ruleset:

    XPLEDGER_SEED=100 XPLEDGER_CAMPAIGNS=50 XPLEDGER_SLIPS=10 pytest tests/law
"""

import os

import pytest

from tests.law.changing import ChangingReferee
from tests.law.pricing import PricingReferee
from tests.law.trial import Trials
from xpledger.rules.loading import shipped, superseded

FIRST = int(os.environ.get("XPLEDGER_SEED", 0))
CAMPAIGNS = int(os.environ.get("XPLEDGER_CAMPAIGNS", 1))
SLIPS = int(os.environ.get("XPLEDGER_SLIPS", 2))


@pytest.mark.parametrize("seed", range(FIRST, FIRST + CAMPAIGNS))
@pytest.mark.parametrize("ruleset", [*shipped(), *(f"old {name}" for name, _ in superseded(""))])
def test_a_corrected_slip_leaves_every_sheet_as_if_typed_right(tmp_path, ruleset, seed):
    trials = Trials(tmp_path, ruleset, seed)
    assert {trials.run() for _ in range(SLIPS)} != {"refused"}


@pytest.mark.parametrize("seed", range(FIRST, FIRST + CAMPAIGNS))
@pytest.mark.parametrize("ruleset", shipped())
def test_so_it_does_across_a_change_to_another_game(tmp_path, ruleset, seed):
    trials = Trials(tmp_path, ruleset, seed, ChangingReferee)
    assert {trials.run() for _ in range(SLIPS)} != {"refused"}
    trials.insist("rules_adopt", "mistyped")
    change = [each.operation for each in trials.script].index("rules_adopt")
    hazards = trials.referee.hazards(who=trials.script[0].key)
    for command in hazards:
        trials.backdate(command, change)
    trials.backdate(hazards[-1], change + 1)


@pytest.mark.parametrize("seed", range(FIRST, FIRST + CAMPAIGNS))
@pytest.mark.parametrize("ruleset", shipped())
def test_so_it_does_for_each_thing_that_a_price_or_a_share_rests_on(tmp_path, ruleset, seed):
    trials = Trials(tmp_path, ruleset, seed, PricingReferee)
    for topic in trials.referee.topics:
        trials.insist(topic, "mistyped")
        trials.insist(topic, "extra")
