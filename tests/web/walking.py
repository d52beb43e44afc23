"""Finding every screen and form by following links, so that a new one is tried with no new test."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urlsplit

from tests.web.visitors import Visitor

#: These end the login, the server or the campaign that the walk needs.
_LEAVING = (
    *("/logout", "/campaigns", "/campaign/leave-demo", "/campaign/people/share"),
    "/start/quit",
)


class Browser(Visitor):
    """Sends the headers of a browser that has no scripts, and keeps its history."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.at, self.last_method = "", ""

    def _open(self, method, address, **options):
        referrer = {"Referer": f"http://localhost{self.at}"} if self.at else {}
        options["headers"] = {"Accept": "text/html", **referrer, **options.get("headers", {})}
        self.last_method = method
        page = super()._open(method, address, **options)
        self.at = page.path
        return page

    def send(self, form, **typed):
        self.at = form.screen
        if form.method == "post":
            return self.post(form.action, form.fields, **typed)
        return self.get(form.action, query_string=dict(form.fields) | typed)


@dataclass
class Form:
    screen: str
    method: str
    action: str
    #: What it sends as it stands, and the names of the boxes that can be typed in.
    fields: list
    boxes: list = field(default_factory=list)
    #: What each of its buttons adds to that.
    buttons: list = field(default_factory=list)
    takes_a_file: bool = False

    @property
    def shape(self):
        return (_shape(self.screen), _shape(self.action), *sorted(dict(self.fields)))


class _Forms(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.page, self.forms, self._sent, self._unchosen = page, [], {}, None
        self.feed(page.html)

    def handle_starttag(self, tag, attributes):
        given, page = dict(attributes), self.page
        if tag == "form":
            action = urlsplit(given.get("action", "")).path or urlsplit(page.path).path
            fields = list(page.forms[len(self.forms)][1])
            self._sent = dict(fields)
            self.forms.append(Form(page.path, given.get("method", "get"), action, fields))
        elif tag == "select":
            self._unchosen = given["name"] if given["name"] not in self._sent else None
        elif tag == "option" and self._unchosen:  # A browser sends the first.
            self.forms[-1].fields.append((self._unchosen, given.get("value", "")))
            self._unchosen = None
        elif tag in ("input", "textarea") and given.get("type", "text") in ("text", "search"):
            self.forms[-1].boxes.append(given["name"])
        elif tag == "input" and given.get("type") == "file":
            self.forms[-1].takes_a_file = True
        elif tag == "button" and given.get("type") != "button" and "form" not in given:
            self.forms[-1].buttons.append(
                {given["name"]: given["value"]} if "name" in given else {}
            )


def forms_on(page):
    return _Forms(page).forms


def own_form(page, path, containing=""):
    """The last that goes there. A refusal's buttons come before the form itself."""
    forms = reversed(forms_on(page))
    return next(each for each in forms if each.action == path and containing in str(each.fields))


def confirmed(visitor, page, path):
    is_preview = "Nothing is recorded yet" in page.text
    return visitor.send(own_form(page, path)) if is_preview else page


def screens_from(visitor, *starts):
    """One page for each shape of address that links lead to."""
    found, waiting = {}, list(starts)
    while waiting:
        address = waiting.pop(0).partition("#")[0]
        if address and _shape(address) not in found and not address.startswith(_LEAVING):
            page = found[_shape(address)] = visitor.get(address)
            waiting += (link for link in page.links if link.startswith("/"))
    return list(found.values())


def forms_from(visitor, *starts):
    """One of each shape, but for those that have a page of their own under /do."""
    pages = (page for page in screens_from(visitor, *starts) if not page.path.startswith("/do/"))
    forms = (form for page in pages for form in forms_on(page) if form.action not in _LEAVING)
    return list({form.shape: form for form in forms}.values())


def _shape(address):
    return re.sub(r"/([0-9a-f]{16,}|\d+)\b", "/*", urlsplit(address).path)
