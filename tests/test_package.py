import ast
import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import xpledger
from tests.support.table import soldier
from xpledger import Ledger


def test_every_public_name_can_be_found():
    assert all(getattr(xpledger, name) is not None for name in xpledger.__all__)
    assert set(xpledger.__all__) <= set(dir(xpledger))
    with pytest.raises(ImportError):
        from xpledger import Batch  # noqa: F401


def test_the_public_names_are_those_that_type_checkers_see():
    stub = ast.parse(Path(xpledger.__file__).with_suffix(".pyi").read_text("utf-8"))
    assert sorted(alias.asname for line in stub.body for alias in line.names) == xpledger.__all__


def test_a_ledger_on_demand_has_every_method(location, ledger):
    public = [name for name in dir(Ledger) if not name.startswith("_") and name != "open"]
    with xpledger.open_on_demand(location) as lazy:
        for name in filter(lambda name: inspect.ismethod(getattr(ledger, name)), public):
            assert getattr(lazy, name).__func__ is getattr(ledger, name).__func__, name
        assert lazy.status() == ledger.status()
        assert not hasattr(lazy, "award_nothing")


@pytest.mark.parametrize(
    ("lines", "unneeded"),
    [
        (["sheet ana", "log", "audit"], "xpledger.writing.batch"),
        (["award 5 ana", "award 5 ana", "undo", "advance 1d"], "xpledger.projections.replay"),
    ],
)
def test_an_everyday_command_imports_only_what_it_needs(ledger, lines, unneeded):
    soldier(ledger)
    script = f"""if True:
        import sys
        from xpledger_cli.main import main
        assert not any(main(line.split()) for line in {lines})
        print(set(sys.modules).intersection(["xpledger.ledger", "{unneeded}"]))
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert done.stdout.split()[-1] == b"set()"
