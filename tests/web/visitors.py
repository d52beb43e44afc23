"""A campaign with secrets in it, and people who visit it without a browser."""

import io
import json
import re
import secrets
from html import unescape
from html.parser import HTMLParser
from urllib.parse import urlencode, urlsplit

from werkzeug.test import Client

from tests.support.table import number

#: None of these may reach Sam: another character's figures and notes, and what was withdrawn.
OTHERS = ("7,391", "7391", "Bartholomew", "hidden-deed", "kims-wish", "kims-doubt")
NEVER = ("private-word", "undone-note", "moved-note", "voided-note")
_TICKED = ("checkbox", "radio")


def club(ledger):
    """Sam plays Ana, and Kim plays Bartholomew. Tess has no player, and can teach."""
    ledger.rules_adopt(settings={"training.required": False})
    skills = ["beam", "technician"]
    for name, player in (("Ana", "Sam"), ("Bartholomew", "Kim")):
        scores = {"STR": 40, "DEX": 50}
        ledger.character_add(
            name, psa="military", skills=skills, player=player, credits=500, abilities=scores
        )
    ledger.character_add("Tess", psa="military", skills={"beam": 5}, experienced=True)
    ledger.session_start("The crash")
    ledger.award(20, "ana", note="Found the well", private_note="private-word")
    ledger.award(7391, "bart", note="hidden-deed")
    ledger.award(5, "ana", note="undone-note")
    ledger.undo()
    moved = number(ledger.award(6, "ana", note="moved-note"))
    voided = number(ledger.award(2, "ana", note="voided-note"))
    ledger.item_add("ana", "Crawler", kind="machine")
    ledger.session_start("Salt flats")
    ledger.amend(moved, character="tess", new_note="hidden-deed")
    ledger.void(voided)
    ledger.table_seat("North", "ana", "bart")
    ledger.request_buy("bart", "beam", note="kims-wish", by="Kim")
    ledger.dispute_open(character="bart", claim=9, text="kims-doubt", by="Kim")
    return {sheet.name: sheet.id for sheet in ledger.character_list()}


class Page(HTMLParser):
    """A reply, with its words, links and forms as a browser without scripts would have them."""

    def __init__(self, reply):
        super().__init__()
        self.status, self.headers, self.data = reply.status_code, reply.headers, reply.get_data()
        self.path, self.html = reply.request.full_path, self.data.decode(errors="replace")
        self.links, self.forms, self._words, self._open = [], [], [], None
        reply.close()
        if reply.mimetype == "text/html":
            self.feed(self.html)
        self.text = " ".join(" ".join(self._words).split())

    @property
    def json(self):
        return json.loads(self.html)

    def form(self, action, containing=""):
        """The hidden and filled fields of the first form that goes there."""
        return next(
            fields
            for path, fields in self.forms
            if path == action and containing in unescape(str(fields))
        )

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "a":
            self.links.append(given["href"])
        elif tag == "form":
            self.forms.append((given.get("action", ""), []))
        elif tag in ("select", "textarea"):
            self._open = (tag, given["name"])
        elif tag == "option" and "selected" in given:
            self.forms[-1][1].append((self._open[1], given.get("value", "")))
        elif tag == "input" and ("checked" in given or given.get("type") not in _TICKED):
            self.forms[-1][1].append((given["name"], given.get("value", "")))

    def handle_endtag(self, tag):
        self._open = None if tag in ("select", "textarea") else self._open

    def handle_data(self, data):
        self._words.append(data)
        if self._open and self._open[0] == "textarea":
            self.forms[-1][1].append((self._open[1], data))


class Visitor:
    def __init__(self, site, token=None):
        self.site, self.token, self.client = site, token, Client(site)
        self._csrf = ""

    @classmethod
    def launching(cls, site):
        visitor = cls(site)
        visitor.follow(site.login)
        if site.campaign:
            visitor.token = site.campaign.credentials.token(site.campaign.host, "referee")
        return visitor

    @classmethod
    def invited(cls, site, name, role="player"):
        credentials = site.campaign.credentials
        visitor, link = cls(site, credentials.token(name, role)), credentials.link(name, role)
        visitor.follow(link)
        return visitor

    def follow(self, link):
        """Opens a link that logs in, and presses its button."""
        self.get(link)
        return self.post(link)

    def get(self, address, **options):
        return self._open("GET", address, **options)

    def poll(self, page):
        """As an open page asks for itself again."""
        version = re.search('data-version="(.*?)"', page.html)[1]
        return self.get(page.path, headers={"X-Version": version})

    def post(self, address, fields=(), **more):
        """`more` takes the place of any of `fields` with the same name."""
        sent = [(name, value) for name, value in fields if name not in more]
        sent += [(n, each) for n, v in more.items() for each in (v if isinstance(v, list) else [v])]
        if "csrf_token" not in dict(sent):
            sent.append(("csrf_token", self._csrf))
        data = {name: [value for each, value in sent if each == name] for name, _ in sent}
        return self._open("POST", address, data=data)

    def upload(self, address, name, content, **fields):
        data = {"file": (io.BytesIO(content), name), **fields}
        if address.startswith("/api/"):
            return self._open("POST", address, data=data, headers=self._bearer())
        return self._open("POST", address, data=data | {"csrf_token": self._csrf})

    def do(self, operation, **fields):
        return self.post(f"/do/{operation}", **{"key": secrets.token_hex()} | fields)

    def read(self, operation, **query):
        address = f"/api/{operation}?{urlencode(query, doseq=True)}"
        return self.get(address, headers=self._bearer())

    def write(self, operation, headers=None, **body):
        headers = self._bearer() | (headers or {})
        return self._open("POST", f"/api/{operation}", json=body, headers=headers)

    def _bearer(self):
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    def _open(self, method, address, **options):
        parts = urlsplit(address)
        path = f"{parts.path}?{parts.query}" if parts.query else parts.path
        reply = self.client.open(path, method=method, **options)
        if reply.status_code in (302, 303):
            return self._open("GET", reply.location)
        page = Page(reply)
        tokens = (value for _, form in page.forms for name, value in form if name == "csrf_token")
        self._csrf = next(tokens, self._csrf)
        return page
