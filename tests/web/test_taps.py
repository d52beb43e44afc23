"""Taps and keys in Chromium: twice over, on a slow line, and on the sheet."""

import time

import pytest
from playwright.sync_api import expect

from tests.web.test_browser import PHONE, device, fill, invited, mapped, press, says
from tests.web.visitors import Visitor
from tests.web.walking import screens_from

__all__ = ["device", "mapped"]

#: The buttons that would send a form if they were tapped in the first moment of their page.
EAGER = """() => {
    document.querySelectorAll('details').forEach(each => each.open = true);
    document.getAnimations().forEach(each => each.pause());
    return [...document.querySelectorAll('button:not([type=button], [hidden])')]
        .filter(e => e.form?.method === 'post' && getComputedStyle(e).animationName !== 'arriving')
        .map(e => e.outerHTML);
}"""


def slowed(tab, milliseconds):
    line = tab.context.new_cdp_session(tab)
    line.send("Network.enable")
    conditions = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    line.send("Network.emulateNetworkConditions", conditions | {"latency": milliseconds})


@pytest.mark.parametrize(("delay", "scripts"), [(150, True), (400, False)])
def test_a_double_tap_approves_one_request(ids, ledger, mapped, device, delay, scripts):
    for _ in range(3):
        ledger.request_spend(1, "ana", by="Sam")
    tab = device(mapped().login, java_script_enabled=scripts)
    press(tab, "Approve")  # From here on the page has a banner, so the next takes the same place.
    says(tab, "was approved")
    slowed(tab, delay)
    button = tab.get_by_role("button", name="Approve").first
    button.hover()
    tab.mouse.down()
    tab.mouse.up()
    time.sleep(0.3)
    tab.mouse.down()
    tab.mouse.up()
    expect(tab.get_by_role("button", name="Approve")).to_have_count(2)
    tab.reload()
    assert len(ledger.request_list()) == 2


@pytest.mark.parametrize("scripts", [True, False])
def test_a_second_tap_does_not_reach_the_next_page(ids, ledger, mapped, device, scripts):
    ledger.request_spend(1, "ana", by="Sam")
    tab = device(mapped().login, java_script_enabled=scripts)
    approving = tab.get_by_role("button", name="Approve")
    approving.first.hover()
    # Time stands still on the next page, so the tap is in its first moment on any computer.
    clock = tab.context.new_cdp_session(tab)
    clock.send("Animation.enable")
    clock.send("Animation.setPlaybackRate", {"playbackRate": 0})
    approving.first.click(force=True)
    expect(approving).to_have_count(1)
    approving.click(force=True)
    tab.wait_for_timeout(500)
    assert len(ledger.request_list()) == 1


def test_no_button_of_any_screen_takes_the_tap_that_opened_it(ids, mapped, device):
    site = mapped()
    tab, pages = device(site.login), screens_from(Visitor.invited(site, "Jo", "referee"), "/")
    home = tab.url.rstrip("/")
    for page in pages:
        if not page.path.startswith("/do/") or "character_add" in page.path:
            tab.goto(home + page.path)
            assert tab.evaluate(EAGER) == [], page.path


def test_what_is_typed_outlasts_another_button_and_the_way_back(ids, ledger, mapped, device):
    tab = device(mapped().login)
    tab.get_by_label("Bartholomew").first.uncheck()
    fill(tab, Amount="many", Reason="The bridge")
    expect(tab.locator("#award button.primary")).to_have_text("Award to this one")
    press(tab, "Approve")
    says(tab, "was approved")
    expect(tab.get_by_label("Reason", exact=True)).to_have_value("The bridge")
    press(tab, "Award to this one")
    says(tab, 'not "many"')
    press(tab, "History")
    says(tab, "The story so far")
    tab.go_back()
    expect(tab.get_by_label("Reason", exact=True)).to_have_value("The bridge")


def test_a_way_forward_takes_what_was_changed_in_the_form(ids, ledger, mapped, device):
    tab = device(mapped().login)
    tab.goto(f"{tab.url}do/spend?name=Ana&xp=25")
    press(tab, "Spend")
    says(tab, "Nothing was recorded")
    fill(tab, What_for="A ship")
    tab.locator(".ways").get_by_role("textbox").fill("A loan")
    press(tab, "Let it stand")
    says(tab, "Spent 25 XP")
    assert ledger.log(kind="xp-spent").entries[0].note == "A ship"


def test_a_vampire_is_made_and_raised_with_taps_on_a_phone(new_ledger, mapped, device):
    ledger, site = new_ledger(rules="vampire-5"), mapped()
    tab = device(site.login, PHONE)
    press(tab, "Add a character")
    fill(tab, Name="Ana", Clan="Brujah", Player="Sam")
    tab.get_by_label("Strength 2").check()
    tab.keyboard.press("Enter")
    tab.get_by_label("New advantage").fill("Herd")
    tab.keyboard.press("Enter")
    tab.get_by_label("Advantage (Herd) 2").check()
    says(tab, "Add a character")
    assert ledger.character_list() == []
    tab.get_by_role("button", name="Add", exact=True).click()
    says(tab, "Strength 2, Advantage (Herd) 2")
    ledger.award(30, "ana")

    phone = device(invited(site, "Sam"), PHONE)
    press(phone, "Raise several")
    for dot, running in (("Strength 3", "15 XP 15 left"), ("Brawl 3", "33 XP 3 too much")):
        phone.get_by_label(dot).check()
        says(phone, running)
    phone.get_by_label("Brawl 2").check()
    says(phone, "24 XP 6 left")
    press(phone, "Ask for it")
    says(phone, "Waiting for the referee")
    assert [each.xp for each in ledger.request_list()] == [24]
