"""The jobs of a campaign, end to end in Chromium, over plain HTTP under a mapped name."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.postgres import free_port
from tests.support.table import number
from xpledger import Ledger
from xpledger_web.desktop import Desktop

PHONE, LAPTOP = {"width": 320, "height": 640}, {"width": 1280, "height": 800}
expect.set_options(timeout=20_000)

#: The controls that a screen reader would have no name for.
UNNAMED = """() => [...document.querySelectorAll('input, select, textarea, button, a')]
    .filter(e => e.type !== 'hidden')
    .filter(e => !(e.labels?.[0]?.textContent.trim() || e.ariaLabel
        || (e.matches('a, button') && e.textContent.trim())))
    .map(e => e.outerHTML)"""


@pytest.fixture
def mapped(serve):
    def start(*home):
        port = free_port()
        return serve(*home, port=port, public_url=f"http://table.test:{port}")

    return start


@pytest.fixture
def device(browser):
    """Opens a link on a device of its own. No script may raise, or break the page's policy."""
    faults = []

    def open_(link, screen=LAPTOP, **settings):
        tab = browser.new_page(viewport=screen, **settings)
        tab.on("pageerror", faults.append)
        tab.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        tab.goto(link)
        if "/join/" in link or "/launch/" in link:
            press(tab, "Log in on this device")
        return tab

    yield open_
    browser.close()
    assert faults == []


def press(where, name):
    """The first link, button or fold that is in sight and whose name begins so."""
    begins = re.compile(rf"^\s*{re.escape(name)}")
    where.locator("a, button, summary").filter(has_text=begins, visible=True).first.click()


def fill(tab, **labelled):
    for label, text in labelled.items():
        field = tab.get_by_label(re.compile(f"^{label.replace('_', ' ')}")).filter(visible=True)
        if field.first.evaluate("e => e.matches('select')"):
            field.first.select_option(label=text)
        else:
            field.first.fill(text)


def says(tab, text):
    expect(tab.locator("#page")).to_contain_text(text)
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth"), tab.url
    assert tab.evaluate(UNNAMED) == [], tab.url


def invited(site, name):
    return site.campaign.credentials.link(name, "player")


@pytest.mark.parametrize("scripts", [True, False])
def test_a_new_referee_starts_with_nothing_and_invites_a_player(mapped, device, scripts):
    tab = device(mapped().login, java_script_enabled=scripts)
    fill(tab, The_campaign="Volturnus")
    says(tab, "Start a campaign")
    press(tab, "Start")
    press(tab, "Add a character")
    fill(tab, Name="Zoë", Player="Sam", PSA="Military", STR="45")
    tab.get_by_label("Beam Weapons 1").check()
    press(tab, "Add")
    says(tab, "Nothing was recorded")
    tab.get_by_label("Medical 1").check()
    press(tab, "Add")
    press(tab, "Start game session 1")
    fill(tab, Title="The crash")
    tab.keyboard.press("Enter")
    says(tab, "Start game session 2")
    fill(tab, Amount="7", Reason="Left the wreck alive")
    tab.keyboard.press("Enter")
    says(tab, "Zoë: Awarded 7 XP")
    for name in ("Campaign", "People", "Invite Sam"):
        press(tab, name)
    says(tab, "They play Zoë")
    expect(tab.locator(".code svg")).to_be_visible()
    phone = device(tab.locator("#secret").inner_text(), PHONE, java_script_enabled=scripts)
    says(phone, "Left the wreck alive")


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_referee_of_the_application_makes_campaigns_switches_and_quits(
    mapped, device, folder, screen
):
    site = mapped(Desktop())
    tab = device(site.login, screen)
    says(tab, "Start a campaign")
    fill(tab, The_campaign="Volturnus")
    tab.get_by_role("button", name="Start", exact=True).dblclick()
    says(tab, "Who is playing?")
    phone = device(invited(site, "Sam"), PHONE)
    for name in ("Campaign", "Backups"):
        press(tab, name)
    with tab.expect_download() as download:
        press(tab, "Download a backup")
    download.value.save_as("spare.xpl")

    press(tab, "Switch or quit")
    says(tab, "Volturnus Open now")
    press(tab, "Try the sample")
    says(tab, "The Long Road")
    says(phone, "may just have another campaign open")
    (folder / "torn.xpl").write_text("x" * 300)
    press(tab, "Switch or quit")
    says(tab, "torn.xpl")
    press(tab, "Open Volturnus")
    says(tab, "Who is playing?")
    phone.reload()
    says(phone, "Sam, player")

    press(tab, "Switch or quit")
    tab.get_by_label("A backup").set_input_files("spare.xpl")
    press(tab, "Load it")
    press(tab, "Switch or quit")
    press(tab, "Quit xpledger")
    says(tab, "xpledger has stopped")
    made = {each.stem for each in folder.iterdir()}
    assert made == {"volturnus", "sample", "spare", "torn"}


def test_a_new_referee_brings_a_spreadsheet(mapped, device, location):
    Path("party.csv").write_text("Character,Player\nAna,Sam\nBo,Kim\n")
    Path("log.csv").write_text(
        "Session,Character,XP,Snacks\n1,Ana,5,Pie\n1,Bo,4,Tea\n2,Ana,3,Jam\n"
    )
    tab = device(mapped().login)
    fill(tab, The_campaign="Volturnus")
    tab.locator("[type=radio][value=plain]").check()
    press(tab, "Start, and bring a spreadsheet")
    tab.get_by_label("The file").set_input_files("party.csv")
    press(tab, "Read it")
    press(tab, "Import")
    press(tab, "Campaign")
    press(tab, "Import")
    tab.get_by_label("The file").set_input_files("log.csv")
    press(tab, "Read it")
    says(tab, "Read as a long log")
    tab.get_by_label("The meaning of column Snacks").select_option("note")
    press(tab, "Read it again")
    expect(tab.get_by_role("row", name="Ana 0 8")).to_be_visible()
    press(tab, "Import")
    says(tab, "from log.csv")
    with Ledger.open(location) as ledger:
        assert [line.detail.note for line in ledger.statement("ana").rows] == ["Pie", "Jam"]


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_game_night(ids, ledger, mapped, device, screen):
    tab = device(mapped().login, screen)
    press(tab, "Start game session 3")
    tab.get_by_role("button", name="Start", exact=True).click()
    press(tab, "Seat a table")
    for name in ("Ana", "Tess"):
        tab.get_by_label(name).check()
    fill(tab, Table="South")
    press(tab, "Seat")
    says(tab, "Table South")
    tab.locator("#award").get_by_label("Tess").uncheck()
    fill(tab, Amount="10", Reason="Held the bridge")
    tab.get_by_role("button", name="Award to this one").dblclick()
    says(tab, "Ana: Awarded 10 XP")

    tab.get_by_role("link", name="open the sheet of Ana").click()
    press(tab, "Beam Weapons 2")
    says(tab, "Left after")
    press(tab, "Buy it now")
    press(tab, "Technician 2")
    press(tab, "Begin: hypno")
    says(tab, "Began training")
    press(tab, "Downtime")
    press(tab, "Break Crawler")
    fill(tab, Severity="minor")
    press(tab, "Record it")
    press(tab, "Repair Crawler")
    fill(tab, Where="In the field", Mechanic="Bartholomew", Your_own_d100="1")
    says(tab, "Repair an item")
    tab.get_by_role("button", name="Repair").click()
    says(tab, "gets Crawler back from repair")
    press(tab, "Seven days")
    says(tab, "Day 8")
    ana = ledger.sheet("ana")
    assert (ana.xp.earned, ana.skills) == (30, {"Beam Weapons": 2, "Technician": 2})
    assert ledger.sheet("tess").xp.earned == 6


def test_a_player_asks_and_sees_the_answer_arrive(ids, ledger, mapped, device, xp):
    site = mapped()
    tab, phone = device(site.login), device(invited(site, "Sam"), PHONE)
    fill(tab, Amount="4", Reason="Half typed")
    tab.locator("#award").get_by_label("Ana").uncheck()
    press(tab, "Record something else")
    tab.get_by_label("Reason", exact=True).focus()
    press(phone, "Beam Weapons 2")
    press(phone, "Ask for it")
    says(phone, "Waiting for the referee")
    fill(phone, I_think="2")

    says(tab, "Sam asked to buy Beam Weapons 2")
    tab.keyboard.type(", and on")
    expect(tab.get_by_label("Reason", exact=True)).to_have_value("Half typed, and on")
    expect(tab.locator("#award").get_by_label("Ana")).not_to_be_checked()
    expect(tab.locator("#others")).to_have_attribute("open", "")
    press(tab, "Requests")
    press(tab, "Tick all or none")
    press(tab, "Approve the ticked ones")
    says(tab, "Nothing is waiting")
    says(phone, "approved")
    xp("award 3 ana -m Typed")
    says(phone, "Typed")
    expect(phone.locator(".tiles .lead dd")).to_have_text("17")
    expect(phone.get_by_label("I think")).to_have_value("2")


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_sheet_is_made_and_raised_by_taps_and_a_price_is_changed(
    new_ledger, mapped, device, screen
):
    ledger, site = new_ledger(rules="vampire-5"), mapped()
    start = {"Strength": 2, "Wits": 3, "Brawl": 1, "Potence": 1}
    raised = {"Strength": 3, "Wits": 4, "Brawl": 2, "Potence": 2, "Drive": 1}

    def tap(where, levels):
        for trait, level in levels.items():
            where.get_by_label(f"{trait} {level}", exact=True).check()

    tab = device(site.login, screen)
    press(tab, "Add a character")
    fill(tab, Name="Ana", Player="Sam", Clan="Brujah")
    tap(tab, start)
    tab.get_by_role("button", name="Add", exact=True).click()
    says(tab, "The party")
    assert ledger.sheet("ana").skills == start

    ledger.award(60, "ana")
    own = device(invited(site, "Sam"), screen)
    press(own, "Raise several on the sheet")
    tap(own, raised)
    says(own, "54 XP 6 left")  # 15 + 20 + 6 + 10 + 3
    press(own, "Ask for it")
    says(own, "Waiting for the referee")
    press(tab, "Approve")
    says(own, "approved")
    assert (ledger.sheet("ana").skills, ledger.sheet("ana").xp.available) == (raised, 6)

    for name in ("Campaign", "Rules"):
        press(tab, name)
    fill(tab, Skills="4")
    press(tab, "See the new prices")
    says(tab, "4, 8, 12, 16, 20")
    press(tab, "Confirm")
    says(tab, "4 in place of 3")
    assert ledger.quote("ana", "brawl").xp == 12


def test_a_dispute_is_explained_and_settled(ids, ledger, mapped, device):
    site = mapped()
    tab, phone = device(site.login), device(invited(site, "Sam"), PHONE)
    fill(phone, I_think="22")
    press(phone, "Explain")
    says(phone, "is still counted, but it was voided")
    fill(phone, Still_not_right="You promised those two")
    press(phone, "Open a dispute")
    says(phone, "waiting for the referee")
    press(tab.locator("li", has_text="You promised those two"), "Look into it")
    says(tab, "Found the well")
    press(tab, "Award what is missing")
    tab.get_by_role("button", name="Award").click()
    fill(tab, Your_answer="Quite right")
    press(tab, "Settle")
    says(phone, "Quite right")
    assert ledger.sheet("ana").xp.available == 22


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_an_old_mistake_is_fixed_and_the_fix_undone(ids, ledger, mapped, device, screen):
    ledger.buy("ana", "beam")
    tab = device(mapped().login, screen)
    press(tab, "History")
    press(tab.locator("li", has_text="Found the well"), "7")
    press(tab, "Amend")
    fill(tab, Character="Tess", Why="The wrong character")
    press(tab, "See what it changes")
    says(tab, "Later entries rest on this")
    press(tab, "Void the entries that would fail")
    says(tab, "Nothing is recorded yet")
    expect(tab.get_by_role("row", name="Beam Weapons 2 1")).to_be_visible()
    press(tab, "Confirm")
    says(tab, "this is how it stands now")
    assert ledger.sheet("tess").xp.earned == 26
    press(tab, "Undo")
    press(tab, "Confirm")
    says(tab, "Redo")
    assert (ledger.sheet("tess").xp.earned, ledger.sheet("ana").xp.available) == (6, 14)


def test_the_replay_has_an_address_for_every_viewpoint(ids, mapped, device):
    site = mapped()
    phone = device(invited(site, "Sam"), PHONE)
    press(phone, "History")
    available = phone.locator(".card .lead b")
    phone.get_by_role("slider").focus()
    phone.keyboard.press("ArrowLeft")
    expect(phone.locator(".caption")).to_contain_text("The crash")
    expect(available).to_have_text("20")
    phone.get_by_label("As recorded then").check()
    expect(available).to_have_text("28")
    tab = device(site.login)
    tab.goto(phone.url)
    says(tab, "End of game session 1, as recorded")
    phone.get_by_label("Previous game session").click()
    expect(available).to_have_text("0")


def test_the_referee_audits_changes_a_rule_backs_up_and_removes_a_player(
    ids, ledger, mapped, device
):
    ledger.void(number(ledger.spend(50, "ana", ruling="Loan")) + 1)
    site = mapped()
    tab, phone = device(site.login), device(invited(site, "Sam"), PHONE)
    says(tab, "1 entry breaks the rules")
    press(tab, "Audit")
    press(tab, "Let it stand")
    fill(tab, Your_reason="A loan after all")
    tab.get_by_role("button", name="Let it stand").click()
    says(tab, "let stand by a ruling")
    fill(tab, A_receipt=ledger.receipt())
    press(tab, "Verify")
    says(tab, f"Receipt {ledger.receipt()} holds")
    for name in ("Campaign", "Rules", "Turn on A request", "Confirm"):
        press(tab, name)
    says(tab, "needs no approval: yes")
    assert ledger.rules_show().requests.auto_approve
    press(tab, "Backups")
    with tab.expect_download() as download:
        press(tab, "Download a backup")
    download.value.save_as("copy.xpl")
    with Ledger.open("copy.xpl") as copy:
        assert copy.receipt() == ledger.receipt()
    for name in ("People", "Remove Sam", "Log Sam out everywhere"):
        press(tab, name)
    says(phone, "Log in with your link")
