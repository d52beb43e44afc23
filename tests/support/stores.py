import pytest

from tests.support.old_campaigns import OldCampaign


@pytest.fixture(params=["sqlite", "postgres"], name="location")
def both_stores(request, tmp_path):
    """Import this into a test module, or a conftest, to run its tests on each store."""
    if request.param == "sqlite":
        return str(tmp_path / "campaign.xpl")
    return request.getfixturevalue("server").url()


def lay_out_format_1(location):
    OldCampaign("1/first").lay_out(location)
