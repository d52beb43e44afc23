"""A folder with every page."""

import re
import stat
from pathlib import Path

import pytest

from tests.html.reading import words
from tests.support.refusals import error, follow
from tests.support.stores import both_stores  # noqa: F401
from tests.support.table import number, soldier
from xpledger import Ledger
from xpledger.html import recaps
from xpledger.projections import page_limits

CLUB = Path("club")


def contents():
    return {file.name: file.read_text("utf-8") for file in CLUB.iterdir()}


def reached_from_the_index():
    """Follows every link, to its file and to its place in that file."""
    pages, reached = contents(), ["index.html"]
    for name in reached:
        for target, anchor in re.findall(r'href="([^"#]*)#?([^"]*)"', pages[name]):
            assert not anchor or f'id="{anchor}"' in pages[target or name]
            if target and target not in reached:
                reached.append(target)
    return set(reached)


def test_a_small_club_has_an_index_one_chronicle_and_a_page_for_each_character(played):
    written = played.report_all(CLUB)
    pages = contents()
    assert reached_from_the_index() == set(pages)
    assert (written.pages, written.characters, len(pages)) == (8, 6, 8)
    assert written.bytes == sum(file.stat().st_size for file in CLUB.iterdir())
    assert "Zoë Marsh Human · Military PSA 49 29" in words(pages["index.html"])
    assert 'type="range"' in pages["chronicle.html"]
    zoe = pages[f"zoe-marsh-{played.sheet('zoe').id[:12]}.html"]
    alone = words(zoe).replace(" This game session in the chronicle", "").replace(" Index", "")
    assert alone == words(played.report("zoe"))
    assert not any("watched" in page for page in pages.values())


def test_no_text_becomes_markup_on_any_page(new_ledger):
    text = "<i>x"
    ledger = new_ledger(rules="plain", settings={"name": text, "words.xp": text})
    ledger.character_add(text, player=text)
    ledger.session_start(text)
    award = number(ledger.award(9, text, note=text, private_note=text, by=text))
    ledger.buy(text, text, paid=1, note=text)
    ledger.item_add(text, text, note=text)
    ledger.amend(award, xp=8, note=text)
    ledger.void(number(ledger.award(1, text, note=text)), note=text)
    ledger.spend(50, text, ruling=text)
    ledger.dispute_open(award, text)
    ledger.report_all(CLUB, private=True)
    for page in contents().values():
        assert "&lt;i&gt;x" in page
        assert text not in page


def test_a_chronicle_that_is_too_large_comes_in_parts_which_leave_nothing_out(played, monkeypatch):
    def lines(page):
        return re.findall(r"<li class=.*</li>|<div><dt>.*</dd></div>", page.split('id="story"')[1])

    played.report_all(CLUB)
    whole = lines(contents()["chronicle.html"])
    monkeypatch.setattr(page_limits, "MOST_CHARACTERS", 5)
    monkeypatch.setattr(recaps, "MOST_LINES", 12)
    too_large = error(played.report)
    assert played.report_all(CLUB).removed == ["chronicle.html"]
    pages = contents()
    parts = [lines(pages[f"chronicle-{n}.html"]) for n in range(1, len(pages) - 6)]
    assert [line for part in parts for line in part] == whole
    assert max(map(len, parts)) == 12 < len(whole)
    assert reached_from_the_index() == set(pages)
    assert follow(played, too_large.suggestions[-1]).pages == len(pages)


def test_file_names_are_safe_on_every_system_and_never_shared(ledger):
    for name in ("../../up", "CON", "index", "a:b*?", "李", "王", "A.b", "a b", "W" * 100, "nul."):
        soldier(ledger, name)
    ledger.report_all(CLUB)
    assert len(reached_from_the_index()) == 12
    for name in set(contents()) - {"index.html", "chronicle.html"}:
        assert re.fullmatch(r"[a-z0-9][a-z0-9-]{0,39}-[0-9a-f]{12}\.html", name)


def test_pages_of_characters_who_are_gone_are_removed_and_nothing_else_is(ledger):
    soldier(ledger, "Ana")
    typo = soldier(ledger, "Bo")
    ledger.report_all(CLUB)
    ana, bo = sorted(name for name in contents() if name[0] in "ab")
    kept = {"notes.html": "Mine", "copy.html": contents()[bo]}
    for name, text in kept.items():
        (CLUB / name).write_text(text, "utf-8")
    ledger.void(typo)
    ledger.character_rename("Ana", "Vale")
    assert ledger.report_all(CLUB).removed == [ana, bo]
    assert set(contents()) == reached_from_the_index() | set(kept)
    assert kept.items() <= contents().items()


@pytest.mark.parametrize("name", ["index.html", "chronicle.html", "Chronicle-2.html"])
def test_a_file_that_is_no_earlier_page_is_replaced_only_by_force(name, ledger):
    CLUB.mkdir()
    (CLUB / name).write_text("Our own site")
    refused = error(ledger.report_all, CLUB)
    assert (refused.code, contents()) == ("exists", {name: "Our own site"})
    follow(ledger, refused.suggestions[-1])
    assert reached_from_the_index() == {"index.html", "chronicle.html"}


def test_another_campaigns_pages_are_not_replaced(ledger):
    with Ledger.init("other.xpl", "Other") as other:
        other.report_all(CLUB)
    before = contents()
    assert "another campaign" in error(ledger.report_all, CLUB).message
    assert contents() == before


def test_private_and_public_pages_replace_each_other_only_by_force(played):
    played.report_all(CLUB)
    assert "without private notes" in error(played.report_all, CLUB, private=True).message
    played.report_all(CLUB, private=True, force=True)
    assert "She is watched" in contents()["chronicle.html"]
    assert "with private notes" in error(played.report_all, CLUB).message


@pytest.mark.posix
def test_a_private_folder_is_its_owners_alone(played):
    played.report_all(CLUB, private=True)
    assert {stat.S_IMODE(each.stat().st_mode) for each in (CLUB, *CLUB.iterdir())} == {0o700, 0o600}


@pytest.mark.parametrize(
    ("output", "options", "code"),
    [
        ("notes.txt", {"force": True}, "exists"),
        ("notes.txt/inside", {}, "cannot-write"),
        ("", {}, "cannot-write"),
        ("club", {"from_": 9}, "usage"),
    ],
)
def test_a_refusal_writes_nothing(output, options, code, ledger):
    Path("notes.txt").write_text("Mine")
    assert error(ledger.report_all, output, **options).code == code
    assert (Path("notes.txt").read_text(), CLUB.exists()) == ("Mine", False)


def test_a_viewpoint_holds_for_every_page(played):
    soldier(played, "Newcomer")
    assert played.report_all(CLUB, session=3, from_=2).characters == 6
    assert reached_from_the_index() == set(contents())
    assert not re.search("Newcomer|Ambush|Got everyone out", "".join(contents().values()))


def test_play_goes_on_meanwhile_and_the_pages_agree_with_their_receipt(ledger, location):
    soldier(ledger, "Ana")
    soldier(ledger, "Bo")
    receipt, late = ledger.receipt(), []

    def progress(*_):
        late.append(number(ledger.award(777, party=True, note="Meanwhile")))

    with Ledger.open(location, progress=progress) as writer:
        writer.report_all(CLUB)
    assert len(late) == 3
    for page in map(words, contents().values()):
        assert receipt in page
        assert not re.search(r"\b777\b|Meanwhile", page)


def test_the_command_says_where_to_start(played, location, xp):
    assert "index.html" in xp(["report", "--all", "-o", "club", "-c", location]).out
    assert xp(["report", "--all", "-o", "club", "--json", "-c", location]).json["pages"] == 8
    assert xp(["report", "zoe", "--all", "-o", "other", "-c", location]).status == 2
