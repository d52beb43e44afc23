"""python -m tests.docs.pictures: takes the manual's pictures of the web app afresh, in Chromium."""

import os
from base64 import b64encode
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from playwright.sync_api import sync_playwright

from tests.support.chromium import CHROMIUM, QUIET
from tests.support.table import number
from tests.web.test_browser import fill, press, says
from xpledger import Ledger
from xpledger_cli.commands.serving import make_demo
from xpledger_web.addresses import Addresses
from xpledger_web.server import Server

DOCS = Path(__file__).parents[2] / "docs"
LAPTOP, PHONE = {"width": 1150, "height": 800}, {"width": 360, "height": 712}
PLAYERS = {
    "Ana": "Sam",
    "Bastian": "Ash",
    "Ilse": "Pat",
    "Marius": "Kim",
    "Odile": "Jo",
    "Tomasz": "Lee",
}
NIGHTS = {
    "Elysium": (12, "Kept the peace"),
    "The chase": (10, "Lost the hunters"),
    "The docks": (14, "Found the shipment"),
}
DOTS = {
    **{"Strength": 3, "Dexterity": 2, "Stamina": 2, "Charisma": 4, "Manipulation": 2},
    **{"Composure": 3, "Intelligence": 1, "Wits": 3, "Resolve": 2},
    **{"Athletics": 2, "Brawl": 2, "Drive": 1, "Insight": 1, "Intimidation": 3, "Awareness": 2},
}
OWN_LOG = """Session,XP,Note
1,12,Kept the peace
2,10,Lost the hunters
2,3,Saved the ghoul
3,15,Found the shipment
3,-9,Brawl 3
"""


def play(path):
    """Three nights of Vampire, up to tonight. It gives the number of Ana's first award."""
    ago = timedelta(weeks=len(NIGHTS))

    def now():
        return datetime.now(UTC) - ago

    with Ledger.init(path, "Night Shift", rules="vampire-5", by="Morgan", now=now) as game:
        for name, player in PLAYERS.items():
            game.character_add(name, psa="Brujah", player=player, skills=DOTS)
        awards = []
        for title, (xp, note) in NIGHTS.items():
            ago -= timedelta(weeks=1)
            game.session_start(title)
            awards.append(game.award(xp, party=True, note=note))
        game.buy("Ana", "Brawl")
        game.request_decline(
            number(game.request_buy("Ana", "Wits", by="Sam")), "Not during the chase"
        )
        game.request_buy("Marius", "Drive", by="Kim")
        game.request_buy("Odile", "Resolve", by="Jo")
    return number(awards[0])


@contextmanager
def served(path):
    with Server(path, Addresses(port=0), make_demo, None) as site:
        thread = Thread(target=site.run)
        thread.start()
        try:
            yield site
        finally:
            site.stop()
            thread.join()


def logged_in(browser, link, screen):
    tab = browser.new_context(viewport=screen).new_page()
    tab.goto(link)
    press(tab, "Log in on this device")
    return tab


def shot(tab, name=None, top=None, **size):
    """From the top of the page, or of the element `top`. With a name, it goes into the manual."""
    tab.wait_for_load_state()
    tab.mouse.move(0, 0)
    tab.evaluate("document.activeElement.blur(); scrollTo({top: 0, behavior: 'instant'})")
    if top:
        down = tab.locator(top).first.bounding_box()["y"] - 16
        tab.evaluate("top => scrollTo({top, behavior: 'instant'})", down)
    clip = {"x": 0, "y": 0} | tab.viewport_size | size
    return tab.screenshot(path=name and DOCS / f"web-{name}.png", clip=clip)


def as_referee(tab, award):
    says(tab, "The party")
    home = tab.url
    shot(tab, "table")

    press(tab, "Add a character")
    fill(tab, Name="Wren", Clan="Brujah", Player="Max")
    for trait, level in DOTS.items():
        tab.get_by_label(f"{trait} {level}", exact=True).check()
    shot(tab, "sheet")

    tab.goto(f"{home}do/amend?entry={award}")
    fill(tab, Amount="9")
    press(tab, "See what it changes")
    says(tab, "Nothing is recorded yet")
    shot(tab, "preview", height=620)


def as_player(tab):
    says(tab, "New for you")
    home, shots = tab.url, [shot(tab)]

    tab.emulate_media(color_scheme="dark")
    press(tab, "Raise several on the sheet")
    tab.get_by_label("Stamina 3").check()
    tab.get_by_label("Intelligence 2").check()
    says(tab, "25 XP")
    shots.append(shot(tab))

    tab.emulate_media(color_scheme="light")
    tab.goto(home)
    fill(tab, I_think="36")
    press(tab, "Explain")
    says(tab, "Still not right?")
    shots.append(shot(tab, top="#statement h2"))

    press(tab, "Compare with my own log")
    fill(tab, Or_paste=OWN_LOG)
    tab.get_by_role("button", name="Compare").click()
    says(tab, "rows differ")
    tab.set_viewport_size({"width": 320, "height": 890})
    shot(tab, "compare", top="main .narrow")
    return shots


def side_by_side(browser, shots, name):
    tab = browser.new_page()
    images = "".join(f'<img src="data:image/png;base64,{b64encode(s).decode()}">' for s in shots)
    tab.set_content(f'<p style="display: inline-flex; gap: 12px; background: gray">{images}</p>')
    tab.locator("p").screenshot(path=DOCS / f"web-{name}.png")


def main():
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        os.environ["XDG_DATA_HOME"] = folder  # The logins are kept there.
        path = os.path.join(folder, "night-shift.xpl")
        award = play(path)
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        with served(path) as site:
            link = site.campaign.credentials.link
            as_referee(logged_in(browser, link("Morgan", "referee"), LAPTOP), award)
            phones = as_player(logged_in(browser, link("Sam", "player"), PHONE))
        side_by_side(browser, phones, "phone")


if __name__ == "__main__":
    main()
