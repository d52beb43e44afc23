"""Every route and every operation, as every role. Nobody reads or writes what is not theirs."""

import inspect
import re

import pytest

from tests.support.operations import FORMS, READS, RIGHTS, WRITES, parameters_of
from tests.support.table import number
from tests.web.visitors import NEVER, OTHERS, Visitor, club
from xpledger import Ledger
from xpledger_web.app import campaign_app, start_app
from xpledger_web.desktop import Desktop

#: These open or replace a campaign, or serve the web app itself.
NOT_SERVED = """amend_parameters author campaign_id close create create_from discreet_entries
discreet_statement discreet_titles imported_entries init init_from open player_version recover
batch_of has_receipt needs_upgrade one_moment rules_from_text stay_with
""".split()  # noqa: SIM905
#: All that a player can reach. A new route is the referee's until it is listed here.
PLAYERS_ROUTES = {
    "GET /",
    "GET /campaign/rules",
    "GET /characters/<character>",
    "GET /characters/<character>/learn",
    "GET /entries/<number>",
    "GET /hand-in",
    "GET /history",
    "GET /requests",
    "POST /campaign/people/own-link",
    "POST /answers/seen",
    "POST /hand-in",
}
PUBLIC = ("asset", "health", "shown", "login.", "start.launch")
VIEWPOINTS = [
    {},
    {"session": 1},
    {"session": 1, "as_then": "true"},
    *({"as_recorded": entry} for entry in range(9, 16)),
    {"entry": 13},
]


def routes(site, ids, app=None):
    samples = {"character": ids["Ana"], "number": 7, "operation": "backup"}
    for rule in (app or campaign_app(site, site.campaign)).url_map.iter_rules():
        shape = re.sub(r"<[^>]*:", "<", rule.rule)
        path = re.sub(r"<(\w+)>", lambda found: str(samples.get(found[1], "x")), shape)
        if not rule.endpoint.startswith(PUBLIC):
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                yield method, shape, path.replace("/do/backup", "/do/award")


def visit(visitor, method, path):
    return visitor.get(path) if method == "GET" else visitor.post(path, key="k", name="Kim")


def leaked(page, secrets=OTHERS + NEVER):
    text = re.sub(r"[0-9a-f]{16,}|[\w.-]{40,}", "", page.html)  # Ids and tokens hold any digits.
    return [each for each in secrets if each in text]


def crawl(visitor, start):
    seen, waiting, shapes = {}, [start], set()
    while waiting:
        address = waiting.pop()
        page = seen[address] = visitor.get(address)
        for link in page.links:
            link = re.sub(r"#.*|back=[^&]*&?", "", link)
            # Of the links that differ only in the values of their query, one is enough.
            if (
                link
                and (shape := re.sub(r"=[^&]*", "", link)) not in shapes
                and link.count("=") < 3
            ):
                shapes.add(shape)
                waiting.append(link)
    return seen


def test_every_method_of_the_ledger_is_in_the_table_or_left_out_on_purpose():
    methods = {name for name, _ in inspect.getmembers(Ledger, inspect.isroutine) if name[0] != "_"}
    assert methods - READS - WRITES == set(NOT_SERVED)
    takes_a_key = {each for each in READS | WRITES if "key" in parameters_of(each)}
    assert takes_a_key == WRITES - {"rebuild"} == {*FORMS, "import_"}
    for operation, parameters in RIGHTS["player"].items():
        assert set(parameters) <= set(RIGHTS["referee"][operation])


def test_a_stranger_gets_only_the_login_page_on_every_route(site, ids, ledger):
    stranger, before = Visitor(site), ledger.receipt()
    for method, _, path in routes(site, ids):
        page = visit(stranger, method, path)
        assert page.status == 401, path
        assert not leaked(page, ("Test", "Ana", before, *OTHERS)), path
    assert stranger.get("/no/such/page").status == 401
    assert ledger.receipt() == before


def test_a_player_reaches_only_the_players_routes(site, ids, sam, ledger):
    before, reached = ledger.receipt(), set()
    for method, shape, path in routes(site, ids):
        page = visit(sam, method, path)
        assert page.status in (200, 400, 401, 403, 404), path
        assert not leaked(page), path
        reached |= {f"{method} {shape}"} if page.status in (200, 400) else set()
    assert reached == PLAYERS_ROUTES
    assert ledger.receipt() == before
    assert [each.name for each in site.campaign.credentials.members()] == ["referee", "Sam"]


def test_a_referee_is_refused_no_route(site, ids, referee):
    for method, _, path in routes(site, ids):
        if not path.startswith("/api") and not path.endswith(("leave-demo", "/campaigns")):
            assert visit(referee, method, path).status in (200, 400, 404), path


@pytest.mark.parametrize("role", [None, "player", "referee"])
def test_only_the_launch_login_reaches_the_list_of_campaigns(serve, folder, role):
    with Ledger.init(folder / "club.xpl", "Club") as ledger:
        ids = club(ledger)
    Ledger.create(folder / "unheard-of.xpl", "Unheard-of")
    site = serve(Desktop())
    site.switch_to(str(folder / "club.xpl"))
    owner = Visitor.launching(site)
    visitor = Visitor.invited(site, "Kim", role) if role else Visitor(site)
    lobbys = [each for each in routes(site, ids, start_app(site)) if each[2] != "/"]
    assert len(lobbys) >= 5
    assert {visit(visitor, method, path).status for method, _, path in lobbys} == {401}
    assert visitor.get("/campaigns").status == (403 if role else 401)
    for method, _, path in routes(site, ids):
        if method == "GET":
            assert not leaked(visitor.get(path), ("nheard", str(folder), "Switch or quit")), path
    assert (site.served, len(list(folder.iterdir()))) == (str(folder / "club.xpl"), 2)
    for method, _, path in lobbys:
        assert visit(owner, method, path).status in (200, 400), path


def test_a_server_of_one_campaign_lists_no_others(site, referee):
    assert (referee.get("/campaigns").status, referee.get("/start").status) == (403, 404)


def test_every_link_that_a_player_is_shown_works_and_tells_nothing_of_the_others(sam):
    pages = crawl(sam, "/")
    assert len(pages) > 20
    assert {
        a: (p.status, leaked(p)) for a, p in pages.items() if p.status != 200 or leaked(p)
    } == {}


def test_every_link_that_a_referee_is_shown_works_and_folds_private_notes(referee):
    pages = crawl(referee, "/")
    assert {address: page.status for address, page in pages.items() if page.status != 200} == {}
    showing = {address for address, page in pages.items() if "private-word" in page.html}
    assert showing
    assert all("private=true" in address for address in showing)
    assert not [a for a, page in pages.items() if re.search(r"(?<![\w-])--[a-z]", page.text)]


def test_a_player_can_call_no_other_operation_and_give_no_other_parameter(sam, ledger):
    before = ledger.receipt()
    for operation in READS | WRITES:
        allowed = RIGHTS["player"].get(operation)
        if allowed is None:
            assert sam.write(operation).status == 403, operation
            assert sam.do(operation).status in (403, 404), operation
            continue
        for parameter in parameters_of(operation).difference(allowed):
            assert sam.write(operation, **{parameter: "1"}).status == 403, (operation, parameter)
            if operation in WRITES:
                assert sam.do(operation, **{parameter: "1"}).status == 403
    assert ledger.receipt() == before
    barred = {"ruling", "private_note", "private", "cascade", "reprice", "before"}
    assert not barred & {name for names in RIGHTS["player"].values() for name in names}


@pytest.mark.parametrize("is_open", [False, True])
def test_no_viewpoint_shows_a_player_what_is_not_theirs(site, ids, sam, is_open):
    site.campaign.credentials.open_table(is_open)
    secrets, answered = (*NEVER, "kims-wish") if is_open else OTHERS + NEVER, 0
    for operation in sorted(RIGHTS["player"].keys() & READS - {"show", "report"}):
        allowed = RIGHTS["player"][operation]
        for viewpoint in VIEWPOINTS:
            for more in ({}, {"name": "Ana", "all": "true", "claim": 26}):
                asked = viewpoint | more | {"skill": "medical", "subskill": "repair"}
                page = sam.read(operation, **{n: v for n, v in asked.items() if n in allowed})
                assert page.status in (200, 400, 403)
                assert not leaked(page, secrets), page.path
                answered += page.status == 200
    assert answered > 200


def test_another_character_and_no_character_get_the_same_answer(sam, ids):
    for operation in ("sheet", "statement", "log", "replay", "quote_all", "request_list", "report"):
        typed = (ids["Bartholomew"], "Bartholomew", "bart", "Bartolomew", "Nobody", "0" * 16)
        replies = {
            (page.status, page.html) for name in typed if (page := sam.read(operation, name=name))
        }
        assert [status for status, _ in replies] == [404], operation
    assert sam.write("request_buy", name="bart", skill="beam").status == 404
    assert sam.write("dispute_open", character="bart", text="Mine").status == 404
    assert sam.get(f"/characters/{ids['Bartholomew']}").status == 404


def test_a_guessed_number_gives_only_a_players_own_entries(sam, ledger, ids):
    own = {each.number for each in ledger.log("ana", all=True, limit=0).entries}
    before = ledger.receipt()
    for entry in range(1, 30):
        shown, page = sam.read("show", entry=entry), sam.get(f"/entries/{entry}")
        assert not leaked(shown) + leaked(page), entry
        assert shown.status == page.status
        if entry not in own:
            assert shown.html == sam.read("show", entry=999).html
            assert sam.write("dispute_open", entry=entry, text="Mine").status == 404
            assert sam.write("request_withdraw", entry=entry).status == 404
    assert sam.read("show", entry=7).json["note"] == "Found the well"
    moved = next(e for e in ledger.log(all=True).entries if e.note == "moved-note")
    assert sam.write("dispute_open", entry=moved.number, text="Mine").status == 404
    assert ledger.receipt() == before


def test_a_search_for_a_withdrawn_note_finds_nothing(sam):
    assert "Awarded 20 XP" in sam.get("/history?all=true&words=well").text
    assert "Awarded" not in sam.get("/history?all=true&words=undone-note").text


def test_a_character_belongs_to_its_present_player_matched_whole(site, sam, ledger):
    assert Visitor.invited(site, "Sa").read("character_list").json == {"characters": []}
    ledger.character_set("ana", player="Samantha")
    assert sam.read("sheet", name="Ana", session=1).status == 404
    assert sam.read("character_list", session=1).json == {"characters": []}
    assert Visitor.invited(site, "samantha").read("sheet", name="ana", session=1).status == 200


def test_an_open_table_shows_the_others_but_lets_nobody_act_for_them(site, sam, referee, ids):
    referee.post("/campaign/people/table", on="true")
    assert "7,391" in sam.get(f"/characters/{ids['Bartholomew']}").text
    assert "hidden-deed" in sam.get("/history").text
    assert sam.write("request_buy", name="bart", skill="beam").status == 404
    assert all(page.status == 200 for page in crawl(sam, "/history").values())
    referee.post("/campaign/people/table", on="false")
    assert sam.read("sheet", name="bart").status == 404


def test_at_a_closed_table_a_player_learns_of_no_teacher(site, sam, ledger, ids):
    course = {"name": "ana", "skill": "beam", "method": "teacher"}
    learning = f"/characters/{ids['Ana']}/learn?skill=beam"
    guesses = [sam.write("request_train", **course, teacher=each) for each in ("Tess", "Nobody")]
    assert guesses[0].json == guesses[1].json
    assert "Tess" not in sam.get(learning).html + sam.read("quote", name="ana", skill="beam").html
    site.campaign.credentials.open_table(True)
    assert "Tess" in sam.get(learning).text
    assert sam.write("request_train", **course, teacher="tess").status == 200


def test_a_player_is_told_what_is_in_the_way_but_not_a_teachers_level(sam, ledger):
    course = {"name": "ana", "skill": "beam", "method": "teacher"}
    asked = number(ledger.request_train(**course, teacher="tess", by="Sam"))
    ledger.lower("tess", "beam", to=2)
    assert "has 2" in ledger.request_list("ana")[0].obstacle
    for page in (sam.read("request_list"), sam.read("status"), sam.get("/"), sam.get("/requests")):
        assert "has 2" not in page.html
    assert sam.write("request_withdraw", entry=asked).status == 200
    ledger.request_buy("ana", "beam", by="Sam")
    ledger.spend(19, "ana")
    assert ledger.request_list("ana")[0].obstacle in sam.get("/").text


def test_the_author_is_whoever_is_logged_in(sam, referee):
    asked = sam.write("request_buy", name="ana", skill="beam").json
    assert [each["by"] for each in asked["entries"]] == ["Sam"]
    assert referee.write("award", xp=1, names=["ana"], by="Sam").status == 403


@pytest.mark.parametrize(
    ("operation", "body"),
    [
        ("rules_adopt", {"rules": "house.toml"}),
        ("rules_check", {"rules": "house.toml"}),
        ("rules_check", {"rules": 'extends = "house.toml"'}),
        ("amend", {"entry": 1, "rules": "house.toml"}),
        ("import_", {"file": "house.toml"}),
        ("backup", {"path": "stolen"}),
        ("export", {"format": "csv", "output": "stolen"}),
        ("report", {"output": "stolen"}),
        ("report_all", {"output": "stolen"}),
        ("recover", {"path": "house.toml"}),
    ],
)
def test_no_text_from_a_request_is_a_path(referee, tmp_path, operation, body):
    (tmp_path / "house.toml").write_text('name = "on-the-disk"')
    page = referee.write(operation, **body)
    assert page.status in (400, 403, 404)
    assert "on-the-disk" not in page.html
    assert not (tmp_path / "stolen").exists()
