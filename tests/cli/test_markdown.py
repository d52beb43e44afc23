import pytest
from markdown_it import MarkdownIt

from tests.support.table import soldier

RENDER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def tokens_of(markdown):
    return [token for block in RENDER.parse(markdown) for token in (block, *(block.children or ()))]


def shape(markdown):
    return [token.type for token in tokens_of(markdown) if token.type != "text"]


def read(markdown):
    """What a reader sees, where a space with no width is nothing."""
    return "".join(t.content for t in tokens_of(markdown) if t.type == "text").replace("\u200b", "")


@pytest.fixture
def evening(ledger):
    soldier(ledger, "Ana")
    soldier(ledger, "Bo")
    ledger.session_start("The wreck")
    ledger.award(7, party=True, note="Got out alive", private_note="Bo is a spy")
    ledger.buy("Ana", "beam")


def test_a_recap_tells_one_game_session_with_a_party_award_on_one_line(evening, xp):
    lines = xp("replay --from 1 --to 1 --format markdown").out.splitlines()
    assert lines[:4] == [
        "## Game session 1: The wreck",
        "",
        '- `5-6` **Ana, Bo**: Awarded 7 XP *"Got out alive"*',
        "- `7` **Ana**: Bought Beam Weapons 2 for 6 XP",
    ]
    assert "- **Ana**: XP available: 0 → 1; Beam Weapons: 1 → 2" in lines
    assert "## Net change" not in lines


def test_a_recap_of_several_game_sessions_ends_on_the_net_change(evening, ledger, xp):
    ledger.session_start()
    ledger.award(3, "Bo")
    net = xp("replay --from 1 --format markdown").out.partition("## Net change")[2]
    assert "- **Bo**: XP available: 0 → 10; XP earned: 0 → 10" in net


def test_a_recap_has_private_notes_only_when_asked(evening, xp):
    assert "spy" not in xp("replay --format markdown").out
    assert "Bo is a spy" in xp("replay --format markdown --private").out


def recap_with(text, ledger, xp):
    session = ledger.status().session + 1
    ledger.session_start(text)
    soldier(ledger, text)
    ledger.award(5, text, note=text)
    ledger.item_add(text, text)
    return xp(f"replay --from {session} --format markdown").out


@pytest.mark.parametrize(
    "text",
    [
        "**bold** _and_ ~~gone~~",
        "[click](x) ![](y)",
        "<b>hi</b> &amp; <!--",
        "`code` ```",
        "ends in a slash\\",
        "*",
        "# title #",
        "a\n\n# b\n- c\n> d",
        "1. ||spoiler||",
    ],
)
def test_markdown_in_a_name_or_a_note_stays_text(text, ledger, xp):
    recap = recap_with(text, ledger, xp)
    assert shape(recap) == shape(recap_with("plain", ledger, xp))
    assert f'"{" ".join(text.split())}"' in read(recap)


@pytest.mark.parametrize(
    ("text", "live"),
    [
        ("@everyone", "@everyone"),
        ("<@&123>", "@&123"),
        ("https://example.com", "://"),
        ("www.example.com", "example.com"),
        ("192.0.2.1", "192.0.2.1"),
        ("#general", "#general"),
        (":skull:", ":skull:"),
    ],
)
def test_a_chat_finds_no_mention_link_or_emoji(text, live, ledger, xp):
    recap = recap_with(text, ledger, xp)
    assert live not in recap.replace("\\", "")
    assert text in read(recap)


def test_a_renamed_character_has_one_name_in_the_entries_and_the_changes(evening, ledger, xp):
    ledger.session_start()
    ledger.character_rename("Bo", "Bodil")
    first = xp("replay --from 1 --format markdown").out.partition("## Game session 2")[0]
    assert "**Ana, Bodil**: Awarded" in first
    assert "**Bodil**: XP available: 0 → 7" in first
