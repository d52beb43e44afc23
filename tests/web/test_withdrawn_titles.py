"""What a player's view must leave out, even of what they may otherwise read."""

from urllib.parse import urlencode

import pytest

from tests.support.operations import READS, RIGHTS
from tests.support.table import number


@pytest.mark.parametrize("is_open", [False, True])
@pytest.mark.parametrize("how", ["undone", "merged", "renamed"])
def test_a_withdrawn_title_is_in_nothing_that_a_player_can_ask_for(site, sam, ledger, how, is_open):
    site.campaign.credentials.open_table(is_open)
    start = number(ledger.session_start("Traitor"))
    ledger.award(1, "ana")
    then = number(ledger.item_add("ana", "Rope", kind="machine"))
    if how == "undone":
        for _ in range(3):
            ledger.undo()
    elif how == "merged":
        ledger.session_merge(3)
    else:
        ledger.amend(start, title="A quiet night")
    assert ledger.status(as_recorded=then).title == "Traitor"
    pages = [sam.get(f"/entries/{each}") for each in range(start, then + 8)]
    for viewpoint in ({}, {"as_recorded": then}, {"session": 3, "as_then": "true"}):
        for more in ({}, {"name": "Ana", "all": "true"}):
            asked = viewpoint | more
            pages += [sam.get(f"{at}?{urlencode(asked)}") for at in ("/history", "/characters/Ana")]
            for operation in READS.intersection(allowed := RIGHTS["player"]):
                query = {name: value for name, value in asked.items() if name in allowed[operation]}
                pages.append(sam.read(operation, **query))
    assert [page.path for page in pages if "Traitor" in page.html] == []
    assert "Salt flats" in sam.read("session_list", as_recorded=then).html
