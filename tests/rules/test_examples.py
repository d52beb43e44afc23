"""The example ruleset under docs/, and the page that lists every key."""

import re
from pathlib import Path

import msgspec
import pytest

from xpledger import Ruleset

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    ("psa", "skill", "paid"),
    [
        ("Techex", "Machinery Repair", [1, 2, 4, 6, 8, 10]),
        ("Enforcer", "Survival", [1, 2, 4, 6, 8, 10]),
        ("Explorer", "Survival", [1, 2, 4, 6, 8, 10]),
        ("Techex", "Survival", [2, 4, 8, 12, 16, 20]),
    ],
)
def test_the_example_ruleset_charges_its_game_s_prices(new_ledger, psa, skill, paid):
    ledger = new_ledger(rules=DOCS / "rulesets" / "zebulon.toml")
    ledger.character_add("Ana", psa=psa)
    ledger.award(100, "ana")
    ledger.buy("ana", skill, to=len(paid))
    assert [-row.change for row in ledger.statement("ana").rows[1:]] == paid


def test_the_page_of_keys_names_every_key():
    keys = (DOCS / "rulesets.md").read_text("utf-8").partition("## Every key")[2]
    quoted = re.findall(r"`([\w.]+)`", keys)
    named = {part for key in quoted for part in key.split(".")}
    parts = msgspec.json.schema(Ruleset)["$defs"].values()
    assert {key for part in parts for key in part["properties"]} - named == set()
