import subprocess
import sys

import pytest

import xpledger
from tests.support.table import soldier


def test_every_public_name_can_be_found():
    assert all(getattr(xpledger, name) is not None for name in xpledger.__all__)
    assert set(xpledger.__all__) <= set(dir(xpledger))
    with pytest.raises(ImportError):
        from xpledger import Batch  # noqa: F401


def test_a_command_that_only_reads_imports_nothing_that_writes(ledger):
    soldier(ledger)
    script = """if True:
        import sys
        from xpledger_cli.main import main
        assert main(["sheet", "ana"]) == main(["log"]) == main(["audit"]) == 0
        print({"xpledger.ledger", "xpledger.writing.batch"} & {*sys.modules})
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert done.stdout.split()[-1] == b"set()"
