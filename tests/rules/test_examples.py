"""The example rulesets under docs/, and the page that lists every key."""

import re
from pathlib import Path

import msgspec
import pytest

from xpledger import Ruleset

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    ("game", "psa", "skill", "paid"),
    [
        ("zebulon", "Techex", "Machinery Repair", [1, 2, 4, 6, 8, 10]),
        ("zebulon", "Enforcer", "Survival", [1, 2, 4, 6, 8, 10]),
        ("zebulon", "Explorer", "Survival", [1, 2, 4, 6, 8, 10]),
        ("zebulon", "Techex", "Survival", [2, 4, 8, 12, 16, 20]),
        ("vampire", "Brujah", "Brawl", [3, 2, 4, 6, 8]),
        ("vampire", "Brujah", "Potence", [10, 5, 10, 15, 20]),
        ("vampire", "Toreador", "Celerity", [10, 5, 10, 15, 20]),
        ("vampire", "Brujah", "Auspex", [10, 7, 14, 21, 28]),
        ("shadowrun-4", None, "Pistols", [2, 4, 6, 8, 10, 12]),
    ],
)
def test_an_example_ruleset_charges_its_game_s_prices(new_ledger, game, psa, skill, paid):
    ledger = new_ledger(rules=DOCS / "rulesets" / f"{game}.toml")
    ledger.character_add("Ana", psa=psa)
    ledger.award(100, "ana")
    ledger.buy("ana", skill, to=len(paid))
    assert [-row.change for row in ledger.statement("ana").rows[1:]] == paid


def test_the_page_on_rulesets_names_every_key():
    quoted = re.findall(r"`([\w.]+)`", (DOCS / "rulesets.md").read_text("utf-8"))
    named = {part for key in quoted for part in key.split(".")}
    parts = msgspec.json.schema(Ruleset)["$defs"].values()
    assert {key for part in parts for key in part["properties"]} - named == set()
