import re
import shlex

import pytest

from tests.docs.reference import every_command, reference
from tests.docs.transcripts import BLOCK, REFERENCE, ROOT, masked, pages, performed

every_page = pytest.mark.parametrize("page", pages(), ids=lambda page: page.name)


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def links(page):
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_a_page_shows_what_its_commands_and_code_print_today(page):
    text = page.read_text("utf-8")
    assert masked(performed(text)) == masked(text), "Run: make docs"


def test_the_command_reference_is_current():
    assert REFERENCE.read_text("utf-8") == reference(), "Run: make docs"


@every_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    for name, anchor in links(page):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_readme_lists_every_page():
    linked = {ROOT / name for name, _ in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/*.md")) <= linked


@pytest.mark.parametrize(("name", "command"), every_command(), ids=[n for n, _ in every_command()])
def test_every_command_has_examples_that_parse(name, command):
    assert command.examples
    for example in command.examples:
        assert example.startswith(name)
        command.make_context(name, shlex.split(example.removeprefix(name)))
