import lzma
import shutil

import pytest

from tests.support.crashes import FORMAT_1
from tests.support.tampering import on_server, sql


@pytest.fixture(params=["sqlite", "postgres"], name="location")
def both_stores(request, tmp_path):
    """Import this into a test module, or a conftest, to run its tests on each store."""
    if request.param == "sqlite":
        return str(tmp_path / "campaign.xpl")
    return request.getfixturevalue("server").url()


def lay_out_format_1(location):
    if on_server(location):
        dump = lzma.decompress(FORMAT_1.with_name("postgres.sql.xz").read_bytes()).decode()
        sql(location, dump.replace("format_1", location.partition("?schema=")[2]))
    else:
        shutil.copyfile(FORMAT_1, location)
