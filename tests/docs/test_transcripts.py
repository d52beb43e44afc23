"""The manual's tests are only as good as the reader that runs its blocks."""

import pytest

from tests.docs.transcripts import masked, performed


def block(language, *lines):
    return "\n".join([f"```{language}", *lines, "```\n"])


def test_stale_output_is_replaced_by_the_real_output():
    page = performed(block("console", "$ xpledger init Dawn --rules plain", "Stale"))
    assert "Stale" not in page
    assert "Dawn" in page.splitlines()[-2]


def test_a_titled_block_is_a_file_that_cat_can_show():
    file = block('csv title="a.csv"', "x,y")
    shown = performed(file + block("console", "$ cat a.csv"))
    assert shown == file + block("console", "$ cat a.csv", "x,y")


def test_a_setup_block_is_run_and_shows_no_output():
    setup = block("sh setup", "xpledger init Dawn --rules plain")
    page = performed(setup + block("console", "$ xpledger status"))
    assert page.startswith(f"{setup}```console\n$ xpledger status\nDawn")


def test_a_setup_command_that_is_refused_fails_its_page():
    with pytest.raises(AssertionError, match="no campaign"):
        performed(block("sh setup", "xpledger award 5 nobody"))


def test_python_blocks_share_their_names_and_their_output_is_shown():
    code = block("python", "n = 6") + block("python", "print(n * 7)")
    assert performed(code + block("output", "41")) == code + block("output", "42")


def test_a_python_block_that_fails_fails_its_page():
    with pytest.raises(ZeroDivisionError):
        performed(block("python", "1 / 0"))


def test_a_command_that_cannot_be_run_is_not_passed_over():
    with pytest.raises(ValueError, match="only xpledger and cat"):
        performed(block("console", "$ ls"))


def test_a_receipt_in_a_command_is_the_one_printed_in_the_same_run():
    lines = ["$ xpledger init Dawn", "$ xpledger receipt", "$ xpledger verify --receipt RECEIPT"]
    first = performed(block("console", *lines))
    second = performed(first)
    assert first != second
    assert masked(first) == masked(second)
    assert "RECEIPT-1 holds" in masked(second)
