import pytest

from tests.support.table import number, soldier

MARKUP = "</script><img src=x.png onerror=alert(1)>{{ 7*7 }}'\"&amp;"

CARDS = """() => {
  const seen = (root, selector) => [...root.querySelectorAll(selector)]
    .filter((e) => e.checkVisibility()).map((e) => e.textContent);
  const parts = ["available", "earned", "spent", "held", "money"];
  return Object.fromEntries([...document.querySelectorAll(".card")]
    .filter((card) => card.checkVisibility())
    .map((card) => [seen(card, "h3").join(), {
      ...Object.fromEntries(parts.map((part) => [part, seen(card, `.${part} b`)])),
      skills: seen(card, ".skills li"),
      scores: seen(card, ".scores li"),
      courses: seen(card, ".training b"),
      items: seen(card, ".gear li:not(.training)"),
    }]));
}"""


def cards_of(sheets):
    return {
        sheet.name: {
            "available": [str(sheet.xp.available)],
            "earned": [str(sheet.xp.earned)],
            "spent": [str(sheet.xp.spent)],
            "held": [str(sheet.xp.held)] if sheet.xp.held else [],
            "money": [str(sheet.credits)],
            "skills": [f"{name} {level}" for name, level in sheet.skills.items()],
            "scores": [f"{name} {score}" for name, score in sheet.abilities.items()],
            "courses": [f"{course.skill} {course.level}" for course in sheet.courses],
            "items": [f"{name} {item.condition}" for name, item in sheet.items.items()],
        }
        for sheet in sheets
    }


def rows(tab, selector):
    return tab.locator(selector).evaluate_all(
        "rows => rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim()))"
    )


def test_the_keyboard_replays_every_sheet_on_both_time_axes(played, opened):
    tab = opened(played.report())
    for _ in range(7):  # Four links to the sections, one to the recap, a button, the slider.
        tab.keyboard.press("Tab")
    for session in range(6, -1, -1):
        assert f"Game session {session}" in tab.get_by_role("slider").get_attribute(
            "aria-valuetext"
        )
        assert tab.evaluate(CARDS) == cards_of(played.character_list(session=session))
        tab.keyboard.press("ArrowLeft")
    for key in ("Tab", "Tab", "ArrowRight", "Shift+Tab", "Shift+Tab"):
        tab.keyboard.press(key)
    assert tab.get_by_label("As recorded then").is_checked()
    for session in range(7):
        assert tab.evaluate(CARDS) == cards_of(played.character_list(session=session, as_then=True))
        tab.keyboard.press("ArrowRight")


def test_a_sheet_that_was_corrected_later_says_what_the_other_axis_has(played, opened):
    tab = opened(played.report())
    tab.get_by_role("slider").fill("1")
    assert tab.locator(".other:visible").all_inner_texts() == [
        "As recorded then: 10 XP available.",
        "As recorded then: 1 XP available.",
    ]
    tab.get_by_label("As recorded then").check()
    assert tab.locator(".other:visible").all_inner_texts() == [
        "As corrected since: 7 XP available.",
        "As corrected since: 4 XP available.",
    ]


def test_a_void_character_is_seen_only_as_recorded(ledger, opened):
    typo = soldier(ledger, "Anna")
    ledger.session_start()
    ledger.void(typo)
    soldier(ledger, "Ana")
    tab = opened(ledger.report())
    assert list(tab.evaluate(CARDS)) == ["Ana"]
    tab.get_by_role("slider").fill("0")
    assert list(tab.evaluate(CARDS)) == []
    tab.get_by_label("As recorded then").check()
    assert list(tab.evaluate(CARDS)) == ["Anna"]


def test_without_scripts_the_chronicle_shows_the_party_as_it_stands(played, opened):
    tab = opened(played.report(), java_script_enabled=False)
    assert tab.evaluate(CARDS) == cards_of(played.character_list())
    assert not tab.locator("#controls").is_visible()
    assert tab.get_by_text("Freed the prisoners").is_visible()


def test_the_grid_shows_who_got_more(played, opened):
    tab = opened(played.report())
    grid = rows(tab, "#awards tr")
    assert grid[0][1:] == [sheet.name for sheet in played.character_list()]
    assert grid[1] == ["1 The wreck of the Halcyon", "7", "7", "7", "7", "7", "10"]
    assert grid[2] == ["2 Across the salt flats", "7", "7", "7", "–", "7", "7"]
    assert grid[-1][1:] == [str(sheet.xp.earned) for sheet in played.character_list()]
    assert tab.locator("td .more").all_inner_texts() == ["10", "14", "10"]


def test_a_characters_page_has_the_figures_of_the_statement_and_of_each_sheet(played, opened):
    tab = opened(played.report("zoe"), java_script_enabled=False)
    shown = [(r[0], r[2].replace("−", "-"), r[3]) for r in rows(tab, "#statement [data-entry]")]
    lines = reversed(played.statement("zoe").rows)
    assert shown == [(str(e.entry), f"{e.change:+}", str(e.available)) for e in lines]
    xp = {session: played.sheet("zoe", session=session).xp for session in range(1, 7)}
    assert rows(tab, "#statement .chart tbody tr") == [
        [*map(str, (session, x.earned, x.spent, x.available))] for session, x in xp.items()
    ]
    text = tab.inner_text("body")
    for said in ("x 2 (outside Military PSA) = 10", "Taught on the march", "I make it 6"):
        assert said in text


def test_printing_opens_every_recap_and_drops_the_controls(ledger, opened):
    soldier(ledger)
    for session in range(1, 30):
        ledger.session_start()
        ledger.award(5, "Ana", note=f"Deed {session}.")
    tab = opened(ledger.report())
    assert not tab.get_by_text("Deed 1.").is_visible()
    tab.emulate_media(media="print")
    assert not tab.locator("#controls").is_visible()
    tab.pdf()
    assert tab.get_by_text("Deed 1.").is_visible()


@pytest.mark.parametrize("text", [MARKUP, "W" * 100], ids=["markup", "long"])
@pytest.mark.parametrize("whose", ["chronicle", "character"])
def test_users_text_stays_text_and_fits_a_phone(text, whose, played, opened):
    soldier(played, text, race=text, player=text, credits=10**9)
    played.session_start(text)
    award = number(played.award(10**9, text, note=text, by=text))
    played.dispute_open(award, text)
    played.item_add(text, text)
    tab = opened(played.report(text if whose == "character" else None))
    assert tab.locator("img").count() == 0
    assert tab.locator(".note:not(.subject .note)").all_inner_texts().count(text) == 2
    assert tab.evaluate("document.documentElement.scrollWidth") == 320


def test_the_buttons_step_through_the_game_sessions_and_fit_a_small_phone(played, opened):
    tab = opened(played.report())
    previous, following = (tab.get_by_label(f"{way} game session") for way in ("Previous", "Next"))
    assert following.is_disabled()
    for button, session in ((previous, 5), (previous, 4), (following, 5)):
        button.click()
        assert tab.evaluate(CARDS) == cards_of(played.character_list(session=session))
    assert tab.locator(".replay").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_the_grid_hides_no_row_and_says_when_it_hides_columns(ledger, opened):
    for index in range(9):
        soldier(ledger, f"Hero {index}")
    for _ in range(24):
        ledger.session_start()
        ledger.award(1000, party=True)
    tab = opened(ledger.report())
    cue = tab.get_by_text("Scroll sideways for all 9 characters")
    cue.wait_for(state="visible")
    assert tab.locator("#awards .scroller").evaluate("e => e.scrollHeight <= e.clientHeight")
    tab.set_viewport_size({"width": 1200, "height": 800})
    cue.wait_for(state="hidden")


def test_a_long_statement_opens_at_its_latest_lines_and_folds_the_rest(ledger, opened):
    soldier(ledger)
    for session in range(1, 51):
        ledger.session_start()
        ledger.award(session, "Ana", note=f"Deed {session}.")
    tab = opened(ledger.report("Ana"), java_script_enabled=False)
    assert tab.locator(".note:visible").all_inner_texts() == [
        f"Deed {session}." for session in range(50, 40, -1)
    ]
    tab.get_by_text("Game sessions 1 to 20").click()
    tab.locator("#xp-session-7 summary").click()
    assert tab.get_by_text("Deed 7.").is_visible()


def test_a_row_of_the_grid_leads_to_its_game_session_however_it_is_folded(ledger, opened):
    soldier(ledger)
    for session in range(1, 26):
        ledger.session_start()
        ledger.award(5, "Ana", note=f"Deed {session}.")
    tab = opened(ledger.report())
    assert not tab.get_by_text("Deed 2.").is_visible()
    tab.locator("#awards a[href='#session-2']").click()
    assert tab.get_by_text("Deed 2.").is_visible()
