from pathlib import Path

import pytest

from xpledger.rules.loading import load_rules


@pytest.fixture
def house():
    """Saves a house ruleset and loads it. It extends alpha-dawn unless told otherwise."""

    def load(text, extends="alpha-dawn"):
        path = Path("house.toml")
        path.write_text(f'extends = "{extends}"\n{text}' if extends else text, "utf-8")
        return load_rules(path)

    return load
