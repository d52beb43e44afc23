"""Tries a built application as a referee would: python application/smoke.py PROGRAM [CHECK ...]

Any checks that are named are left out. It keeps to a temporary folder.
"""

import http.cookiejar
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
import urllib.parse
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import TypeVar
from unittest import mock

import openpyxl

from xpledger import Ledger

T = TypeVar("T")

PROGRAM = str(Path(sys.argv[1]).resolve())
#: Past this, an audit shares its work with helpers, and the web app does it in another process.
MANY = 61_000
#: Stands in for a browser, and only keeps the link.
BROWSER = "import sys; open(sys.argv[1], 'a').write(sys.argv[2] + '\\n')"


def run(*arguments: str, status: int = 0) -> str:
    done = subprocess.run([PROGRAM, *arguments], input=b"", capture_output=True, timeout=600)
    said = (done.stdout + done.stderr).decode()
    assert done.returncode == status, f"{arguments} gave {done.returncode}: {said}"
    return said


def commands() -> None:
    assert re.search(r"version \d", run("--version"))
    assert "statement" in run("--help")
    assert "vampire-5" in run("rules", "list")
    run("demo")
    run("verify", "-c", "demo.xpl")
    run("report", "-c", "demo.xpl", "-o", "page.html")
    assert "The Long Road" in Path("page.html").read_text("utf-8")


def suggestions() -> None:
    run("init", "Pasted", "--rules", "plain", "-c", "pasted.xpl")
    told = run("character", "add", "-c", "pasted.xpl", status=2)
    asking = re.search(r"`(.+--help)`", told, re.DOTALL)
    assert asking, told
    for line in (run("init", "Another", "-c", "another.xpl").splitlines()[-1], asking[1]):
        pasted = " ".join(line.split())
        done = subprocess.run(pasted, shell=True, input=b"", capture_output=True)
        assert (done.returncode, bool(done.stdout)) == (0, True), (pasted, done)


def old_text() -> None:
    """Text that is not UTF-8 needs chardet's models."""
    Path("old.csv").write_bytes("Character,Player\nHélène,Jérôme\n".encode("cp1252"))
    run("init", "Old", "--rules", "plain", "-c", "old.xpl")
    run("import", "old.csv", "-c", "old.xpl")
    assert "Hélène" in run("status", "-c", "old.xpl")


def workbook() -> None:
    book = openpyxl.Workbook()
    for row in (["Character", "Player"], ["Zoë", "Sam"]):
        book.worksheets[0].append(row)
    book.save("party.xlsx")
    run("init", "Book", "--rules", "plain", "-c", "book.xpl")
    assert "Zoë" in run("import", "party.xlsx", "-c", "book.xpl")


def postgresql() -> None:
    """The driver loads, and gets as far as finding no server in an empty folder."""
    place = urllib.parse.quote(os.getcwd(), safe="")
    told = run("status", "--json", "-c", f"postgresql:///none?host={place}", status=1)
    assert "Cannot connect to PostgreSQL" in told, told


def helpers() -> None:
    """A failed helper's share is quietly done for it, so the second audit is led from here."""
    Path("party.csv").write_text("Character,Player\n" + "".join(f"C{n},P\n" for n in range(50)))
    rows = (f"{n // 5000 + 1},C{n % 50},{n % 7 + 1},Deed {n}\n" for n in range(MANY))
    Path("log.csv").write_text("Session,Character,XP,Note\n" + "".join(rows))
    run("init", "Many", "--rules", "plain", "-c", "many.xpl")
    run("import", "party.csv", "-c", "many.xpl")
    run("import", "log.csv", "-c", "many.xpl")
    run("audit", "-c", "many.xpl")
    started = []

    class Watched(subprocess.Popen):
        def __init__(self, *arguments, **settings):
            super().__init__(*arguments, **settings)
            started.append(self)

    with (
        mock.patch.object(sys, "executable", PROGRAM),
        mock.patch.object(subprocess, "Popen", Watched),
        Ledger.open("many.xpl") as ledger,
    ):
        assert ledger.audit().checked > MANY
    assert {each.returncode for each in started} == {0} or os.cpu_count() == 1


class Browser:
    def __init__(self, link: str) -> None:
        cookies = urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), cookies)
        self._address, self.page = link, ""
        self.go(link)
        self.go(link, sure="yes")

    def go(self, path: str, **form: str) -> str:
        if form and (token := re.search(r'name="csrf_token" value="(.+?)"', self.page)):
            form["csrf_token"] = token[1]
        address, data = urllib.parse.urljoin(self._address, path), urllib.parse.urlencode(form)
        with self._opener.open(address, data.encode() or None, timeout=120) as reply:
            self.page = reply.read().decode()
        return self.page


@contextmanager
def double_clicked() -> Iterator[tuple["subprocess.Popen[bytes]", str]]:
    """Gives the process, and the link that it opened in a browser."""
    opened = Path("opened.txt").resolve()
    opened.write_text("")
    Path("browser.py").write_text(BROWSER)
    words = (sys.executable, os.path.abspath("browser.py"), str(opened))
    browser = " ".join(f'"{Path(word).as_posix()}"' for word in words)
    pipe, settings = subprocess.PIPE, os.environ | {"BROWSER": f"{browser} %s"}
    with subprocess.Popen([PROGRAM], stdin=pipe, stdout=pipe, stderr=pipe, env=settings) as process:
        try:
            yield process, eventually(lambda: opened.read_text().strip())
        finally:
            process.kill()


def eventually(look: Callable[[], T]) -> T:
    deadline = time.monotonic() + 120
    while not (found := look()):
        assert time.monotonic() < deadline, "Nothing came."
        time.sleep(0.1)
    return found


def double_click() -> None:
    documents, folder = Path("documents/xpledger"), Path("xpledger/campaigns")
    with double_clicked() as (first, link):
        browser = Browser(link)
        assert "Start a campaign" in browser.page
        assert "Who is playing?" in browser.go("/start", name="The Salt Road", rules="plain")
        assert "Salt Road" in run("status", "-c", str(folder / "the-salt-road.xpl"))
        assert "<svg" in browser.go("/campaign/people/invite", name="Sam")
        assert "--gold" in browser.go("/static/app.css")
        if Path("many.xpl").exists():
            documents.mkdir(parents=True, exist_ok=True)
            shutil.copy("many.xpl", documents)
            latest = re.findall(r'name="campaign" value="(\w+)"', browser.go("/campaigns"))[0]
            assert "C1" in browser.go("/start/open", campaign=latest)
            eventually(lambda: "data-busy" not in browser.go("/audit"))
            assert "keeps the rules" in browser.page, browser.page
        with double_clicked() as (second, link):
            assert second.wait(60) == 0
        browser = Browser(link)
        assert "The Salt Road" in browser.page
        assert "has stopped" in browser.go("/start/quit", sure="yes")
        assert (first.communicate(timeout=60)[1], first.returncode) == (b"", 0)
        assert [*documents.glob("backups/the-salt-road_*.xpl")]


def failure() -> None:
    shutil.rmtree("xpledger/campaigns", ignore_errors=True)
    Path("xpledger").mkdir(exist_ok=True)
    Path("xpledger/campaigns").write_text("A file, where the folder should be.")
    with double_clicked() as (process, link):
        assert process.wait(60) == 1
        with urllib.request.urlopen(link) as page:
            assert b"cannot be used" in page.read()


CHECKS = (commands, suggestions, old_text, workbook, postgresql, helpers, double_click, failure)


def main() -> int:
    failed = 0
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for name in ("XPLEDGER_CAMPAIGN", "PYTHONPATH"):
            os.environ.pop(name, None)
        for name in ("HOME", "TMPDIR", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            os.environ[name] = scratch
        for name in ("XDG_DOCUMENTS_DIR", "WIN_PD_OVERRIDE_PERSONAL"):
            os.environ[name] = os.path.join(scratch, "documents")
        for check in CHECKS:
            if check.__name__ not in sys.argv[2:]:
                began, verdict = time.monotonic(), "ok"
                try:
                    check()
                except Exception:
                    traceback.print_exc()
                    failed, verdict = 1, "FAILED"
                print(f"{check.__name__}: {verdict}, {time.monotonic() - began:.1f} s", flush=True)
    return failed


sys.exit(main())
