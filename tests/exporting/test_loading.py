import io
import json
import os
import re
from tempfile import TemporaryDirectory

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.support.saga import exported, play_saga
from xpledger import InputError, Ledger
from xpledger.exporting.loading import LONGEST_LINE
from xpledger.store.chain import Link, event_digest


@pytest.fixture(scope="module")
def lines(tmp_path_factory):
    with Ledger.init(tmp_path_factory.mktemp("saga") / "saga.xpl", "Saga") as ledger:
        play_saga(ledger)
        return tuple(exported(ledger, "jsonl", private=True).splitlines(keepends=True))


def refusal(lines):
    with TemporaryDirectory() as folder:
        with pytest.raises(InputError) as raised:
            Ledger.create_from(f"{folder}/copy.xpl", io.BytesIO(b"".join(lines)))
        assert os.listdir(folder) == []
    return raised.value


def line_blamed(lines):
    return int(re.search(r"line (\d+)", refusal(lines).message)[1])


def forged(lines, old, new, *, reseal):
    """Changes one payload as someone who knows the format would, so that its line's check holds."""
    heading = json.loads(lines[0])
    link, result = Link(heading["campaign"]), []
    for text in lines[1:]:
        line = json.loads(text)
        if line["line"] == "event":
            front, _, payload = text.rstrip()[:-1].partition(b'"payload":')
            if old and old in payload:
                payload, old = payload.replace(old, new), None
            if line["stream"] == "seals" and reseal:
                digest = link.close(payload)
                payload = payload.replace(line["payload"]["hash"].encode(), digest.encode())
                link, heading["receipt"] = Link(digest), heading["receipt"][:-32] + digest[:32]
            digest = event_digest(line["stream"], line["topic"], payload)
            if line["stream"] != "seals":
                link.add(digest)
            front = front.replace(line["check"].encode(), digest.hex()[:8].encode())
            text = front + b'"payload":' + payload + b"}\n"
        result.append(text)
    assert old is None
    return [json.dumps(heading).encode() + b"\n", *result]


@pytest.mark.parametrize(
    "save",
    [
        pytest.param(lambda text: text.replace(b"\n", b"\r\n"), id="CRLF"),
        pytest.param(lambda text: b"\xef\xbb\xbf" + text, id="byte-order mark"),
        pytest.param(lambda text: text.rstrip(), id="no last line feed"),
        pytest.param(lambda text: text + b"\r\n\n", id="empty lines"),
    ],
)
def test_an_export_that_an_editor_saved_again_still_loads(lines, save):
    with Ledger.init_from("copy.xpl", io.BytesIO(save(b"".join(lines)))) as copy:
        assert exported(copy, "jsonl", private=True) == b"".join(lines)


def test_an_export_cut_after_any_line_is_refused_at_that_line(lines):
    for kept in range(1, len(lines)):
        assert line_blamed(lines[:kept]) == kept


def test_any_missing_line_is_noticed_within_two_lines(lines):
    for index in range(len(lines)):
        assert line_blamed(lines[:index] + lines[index + 1 :]) in (index, index + 1, index + 2)


def test_any_repeated_line_is_named(lines):
    for index in range(len(lines)):
        assert line_blamed(lines[: index + 1] + lines[index:]) == index + 2


@settings(max_examples=150)
@given(st.integers(0, 999), st.integers(0, 99_999), st.integers(0, 255))
def test_any_changed_byte_is_refused_with_its_line(lines, index, offset, byte):
    index = 1 + index % (len(lines) - 1)
    line = bytearray(lines[index])
    offset %= len(line) - 1
    assume(line[offset] != byte)
    line[offset] = byte
    assert line_blamed([*lines[:index], line, *lines[index + 1 :]]) == index + 1


def test_any_changed_byte_of_the_first_line_is_refused(lines):
    for offset, byte in enumerate(lines[0][:-1]):
        changed = lines[0][:offset] + (b"3" if byte == ord("4") else b"4") + lines[0][offset + 1 :]
        assert refusal([changed, *lines[1:]]).code in (
            "damaged-export",
            "not-an-export",
            "newer-format",
        )


@settings(max_examples=50)
@given(st.integers(0, 999), st.integers(0, 999))
def test_events_that_changed_places_are_refused(lines, one, other):
    one, other = (each % (len(lines) - 2) for each in (one, other))
    assume(one != other)
    swapped = list(lines)
    swapped[one], swapped[other] = lines[other], lines[one]
    assert min(one, other) < line_blamed(swapped) <= max(one, other) + 1


@settings(max_examples=50)
@given(st.binary(min_size=1).filter(bytes.strip), st.integers(0, 9))
def test_a_stray_line_is_refused(lines, stray, index):
    assert line_blamed([*lines[:index], stray + b"\n", *lines[index:]]) > index


def test_a_changed_entry_whose_check_was_mended_fails_at_its_seal(lines):
    message = refusal(forged(lines, b'"xp":12', b'"xp":99', reseal=False)).message
    assert "line 12 of the export: this seal does not match entries 5 to 6, from line 10" in message


def test_a_recomputed_chain_loads_and_fails_against_an_old_receipt(lines):
    export = io.BytesIO(b"".join(forged(lines, b"Survived", b"Fled", reseal=True)))
    with Ledger.init_from("copy.xpl", export) as copy:
        (problem,) = copy.verify([json.loads(lines[0])["receipt"]]).problems
    assert problem.part == "receipt"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"place":[1,5]', b'"place":[-1,5]'),
        (b'"place":[1,5]', b'"place":[1,99999999999]'),
        (b'"xp":12', b'"xp":"many"'),
        (b'"number":5,', b'"number":50,'),
    ],
)
def test_nonsense_under_a_recomputed_chain_is_refused_with_its_line(lines, old, new):
    assert line_blamed(forged(lines, old, new, reseal=True)) == 10


def test_an_export_of_a_newer_format_is_refused_by_name():
    error = refusal([b'{"line":"xpledger","format":99,"novelty":true}\n'])
    assert (error.code, "format 99" in error.message) == ("newer-format", True)


@pytest.mark.parametrize("text", [b"", b"Entry,Session\n", b"{}\n", b"[" * 100_000, b"\xff\xfe{\0"])
def test_a_file_that_is_no_export_is_told_apart_from_a_damaged_one(text):
    assert refusal([text]).code == "not-an-export"


def test_a_line_past_the_limit_is_refused(lines):
    assert "longer than" in refusal([lines[0], b"x" * (LONGEST_LINE + 1)]).message
