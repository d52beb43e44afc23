"""The committed campaigns of each released format.

`tests/store/make_old_campaigns.py` says what the files are, and each `play.txt` what was typed.
"""

import json
import lzma
from pathlib import Path

from tests.support.tampering import on_server, sql

_STORE = Path(__file__).parents[1] / "store"
#: By the format and the campaign's name, such as "2/genesys".
FOLDERS = {
    "1/first": _STORE / "format_1",
    **{
        f"{play.parts[-3].removeprefix('format_')}/{play.parts[-2]}": play.parent
        for play in sorted(_STORE.glob("format_*/*/play.txt"))
    },
}


def as_far_as(expected, found):
    """A report without the keys that later versions have added."""
    if isinstance(expected, dict) and isinstance(found, dict):
        # Skills, abilities and items are keyed by name, and a new one of those is a difference.
        kept = (key for key in found if key in expected or not key.islower())
        return {key: as_far_as(expected.get(key), found[key]) for key in kept}
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return list(map(as_far_as, expected, found))
    return found


def without(report, *keys):
    if isinstance(report, dict):
        return {key: without(value, *keys) for key, value in report.items() if key not in keys}
    return [without(each, *keys) for each in report] if isinstance(report, list) else report


def in_order(report):
    """Format 1 listed two characters of one name in either order."""
    report.get("characters", []).sort(key=lambda sheet: (sheet["name"], sheet["psa"] or ""))
    return report


class OldCampaign:
    """One of the campaigns, and what the program that wrote it said about it."""

    def __init__(self, name, xp=None):
        self.format, self.folder, self.xp = int(name[0]), FOLDERS[name], xp
        self.reports = json.loads(self.read("expected.json"))
        self.sheets = [line for line in self.reports if line.startswith(("status", "sheet"))]

    def read(self, file):
        if (self.folder / file).exists():
            return (self.folder / file).read_bytes()
        return lzma.decompress((self.folder / f"{file}.xz").read_bytes())

    def lay_out(self, location):
        if on_server(location):
            schema = location.partition("?schema=")[2]
            sql(
                location,
                self.read("postgres.sql").decode().replace(f"format_{self.format}", schema),
            )
        else:
            Path(location).write_bytes(self.read("campaign.xpl"))

    def do(self, *lines):
        for line in lines:
            reply = self.xp(line)
            assert reply.status == 0, f"{line}: {reply.err}"

    def assert_as_it_was(self, lines=None, but=()):
        for line in lines or self.reports:
            expected = in_order(without(self.reports[line], *but))
            found = in_order(self.xp(f"{line} --json").json)
            assert as_far_as(expected, found) == expected, line

    def assert_verifies(self):
        receipts = self.read("receipts.txt").decode().split()
        report = self.xp(["verify", "--json", *(f"--receipt={each}" for each in receipts)]).json
        assert (report["problems"], report["absent_private_notes"]) == ([], 0)
        assert len(report["receipts"]) == len(receipts)

    def assert_whole(self, lines=None):
        self.assert_as_it_was(lines)
        self.assert_verifies()
