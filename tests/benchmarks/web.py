"""`python -m tests.benchmarks.web --fava PATH`: the web app beside fava, by size, and under load.

It needs Linux, and fava in an environment of its own. All of its servers are on 127.0.0.1.
"""

import argparse
import http.client
import json
import multiprocessing
import random
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import count, cycle
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlencode, urlsplit
from uuid import uuid4

from tests.benchmarks.campaigns import Shape, name_of
from tests.benchmarks.timing import ENV, command, shown, table
from tests.benchmarks.workshop import Workshop
from tests.support.postgres import free_port
from xpledger import Ledger

#: A character has 500 entries in each.
SMALL, LIVING = Shape(1_000, 2, 200), Shape(100_000, 200, 200)
LARGE = replace(Shape(1_000_000, 2_000, 200), imported=True)
EVERYDAY = ("/", "/characters/ID", "/requests", "/history", "/downtime", "/entries/500")
PHONES, REFEREES, POLL, BETWEEN_WRITES, SECONDS = 60, 5, 2, 2, 30
BETWEEN_PAGES = 0.07


class Browser:
    def __init__(self, port):
        self.port, self._cookies, self._csrf, self._used = port, {}, "", 0
        self._connection = http.client.HTTPConnection("127.0.0.1", port)

    def send(self, method, path, body=None, headers=None):
        if time.monotonic() - self._used > 10:  # A server closes a connection that is idle.
            self._connection.close()
        self._used = time.monotonic()
        cookie = "; ".join(map("=".join, self._cookies.items()))
        self._connection.request(method, path, body, {"Cookie": cookie, **(headers or {})})
        reply = self._connection.getresponse()
        page = reply.read().decode()
        assert reply.status < 400, (path, reply.status)
        self._cookies |= (
            each.partition(";")[0].split("=", 1) for each in reply.headers.get_all("Set-Cookie", ())
        )
        if found := re.search('name="csrf_token" value="(.*?)"', page):
            self._csrf = found[1]
        return self.get(reply.headers["Location"]) if reply.status == 303 else page

    def get(self, path, headers=None):
        return self.send("GET", path, headers=headers)

    def post(self, path, **fields):
        body = urlencode({"csrf_token": self._csrf, **fields})
        return self.send("POST", path, body, {"Content-Type": "application/x-www-form-urlencoded"})

    def award(self, character):
        back = f"/characters/{character}"
        return self.post("/do/award", key=uuid4().hex, xp=1, names=character, back=back)

    def new_tab(self):
        tab = Browser(self.port)
        tab._cookies = dict(self._cookies)
        return tab

    def invited(self, name, role):
        page = self.post("/campaign/people/invite", name=name, role=role)
        guest, link = Browser(self.port), re.search(r"/join/[\w-]+", page)[0]
        guest.get(link)
        guest.post(link)
        return guest


@contextmanager
def running(words, **options):
    with subprocess.Popen(words, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def served(shop, path, backups="--no-backups"):
    """The process, and the referee's browser."""
    words = command(path, "serve", "--port", 0, "--no-browser", "--json", backups)
    env = ENV | {"XDG_DATA_HOME": str(shop.scratch)}
    with running(words, stdout=subprocess.PIPE, env=env) as process:
        login = urlsplit(json.loads(process.stdout.readline())["login"])
        referee = Browser(login.port)
        referee.get(login.path)
        referee.post(login.path)
        yield process, referee


def taken(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_turns(works, rounds):
    """The median of each. They take turns, so that a busy moment slows them all alike."""
    times = [[taken(work) for work in works] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]


def megabytes(process):
    return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def ids_of(path, most):
    with Ledger.open(path) as ledger:
        return [ledger.sheet(name_of(number)).id for number in range(most)]


def as_beancount(path):
    """A transaction for each entry of the story, and an account for each character."""
    with Ledger.open(path) as ledger, open(f"{path}.beancount", "w") as file:
        file.write('option "title" "bench"\n2000-01-01 open Income:Referee\n')
        moves = {}
        for name in ledger.character_names():
            file.write(f"2000-01-01 open Assets:{name.replace(' ', '')}\n")
            for currency in ("xp", "credits"):
                rows = ledger.statement(name, in_=currency).rows
                moves |= {line.entry: f"{line.change} {currency.upper()}" for line in rows}
        for entry in ledger.log(limit=0).entries:
            if entry.character:
                day = f"{2000 + entry.session // 12}-{entry.session % 12 + 1:02}-01"
                account, move = entry.character.replace(" ", ""), moves.get(entry.number, "0 XP")
                file.write(f'{day} * "{entry.summary}"\n  Assets:{account} {move}\n')
                file.write("  Income:Referee\n")
    return file.name


def beside_fava(shop, program):
    path, port = shop.copy(LIVING), free_port()
    (hero, *others), fava = ids_of(path, 22), Browser(port)
    words = [program, "--host", "127.0.0.1", "--port", str(port), as_beancount(path)]
    postings = [
        {"account": "Assets:Hero0000", "amount": "1 XP"},
        {"account": "Income:Referee", "amount": ""},
    ]
    added = {"t": "Transaction", "date": "2020-01-01", "flag": "*", "meta": {}, "payee": ""}
    added |= {"narration": "Awarded", "tags": [], "links": [], "postings": postings}

    def fava_page(number=0):
        return fava.get(f"/bench/api/account_report?a=Assets:Hero{number:04}&r=journal")

    def fava_write():
        body, headers = json.dumps({"entries": [added]}), {"Content-Type": "application/json"}
        fava.send("PUT", "/bench/api/add_entries", body, headers)
        fava_page()

    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with running(words, **quiet) as theirs, served(shop, path) as (ours, referee):
        while theirs.poll() is None:
            with suppress(ConnectionError):
                fava = Browser(port)
                fava_page()
                break
            time.sleep(0.5)
        pages = in_turns([fava_page, lambda: referee.get(f"/characters/{hero}")], 21)
        numbers = count(1)
        firsts = in_turns(
            [lambda: fava_page(next(numbers)), lambda: referee.get(f"/characters/{others.pop(0)}")],
            len(others),
        )
        writes = in_turns([fava_write, lambda: referee.award(hero)], 3)
        memory = megabytes(theirs), megabytes(ours)
    rows = [
        (what, shown(peer), shown(own), f"{peer / own:.0f}")
        for what, (peer, own) in (
            ("A character's page, the first time", firsts),
            ("The same page again", pages),
            ("A write and the next page", writes),
        )
    ]
    rows.append(("Memory", *(f"{each:.0f} MB" for each in memory), f"{memory[0] / memory[1]:.1f}"))
    table("100,000 entries", ["", "fava", "xpledger", "Ratio"], rows)


def by_size(shop, large):
    with ExitStack() as stack:
        sites = []
        for path in map(shop.copy, (SMALL, large)):
            _, referee = stack.enter_context(served(shop, path))
            sites.append((referee, *ids_of(path, 1)))
        rows = []
        for page in EVERYDAY:
            works = [partial(referee.get, page.replace("ID", hero)) for referee, hero in sites]
            rows.append((f"`{page}`", *in_turns(works, 31)))
        works = [partial(referee.award, hero) for referee, hero in sites]
        rows.append(("A write and the next page", *in_turns(works, 31)))
    table(
        "By size",
        ["", "1,000 entries", f"{large.entries:,} entries", "Ratio"],
        [(what, shown(small), shown(big), f"{big / small:.2f}") for what, small, big in rows],
    )


def crowd(phones, writers, auditor, heroes, signals):
    """The load, in a process of its own, so that it holds up neither the server nor the timer."""
    (auditing, stop, results), writes = signals, []

    def follow(browser, page):
        version = ""
        stop.wait(random.uniform(0, POLL))
        while not stop.is_set():
            if fresh := browser.get(page, {"X-Version": version}):
                version = re.search('data-version="(.*?)"', fresh)[1]
            stop.wait(POLL)

    def write(referee):
        while not stop.wait(random.uniform(0, 2 * BETWEEN_WRITES)):
            during = auditing.is_set()
            writes.append((during, taken(partial(referee.award, random.choice(heroes)))))

    def audit():
        auditing.wait()
        while not stop.wait(0.1):
            auditor.post("/audit")

    with ThreadPoolExecutor(100) as pool:
        pages = (f"/characters/{hero}" for hero in heroes)
        load = [pool.submit(follow, *each) for each in zip(phones, pages, strict=True)]
        load += [pool.submit(follow, each.new_tab(), "/") for each in writers]
        load += [pool.submit(audit), *(pool.submit(write, each) for each in writers)]
    for each in load:
        each.result()
    results.put(writes)


def sample(referee, unseen, seconds):
    """The times of each everyday page. Every sheet is another's, and so is made afresh.

    A page is timed from when it was due, so that a stall counts against all that it holds up.
    """
    times, start = {page: [] for page in EVERYDAY}, time.perf_counter()
    for turn, page in zip(range(int(seconds / BETWEEN_PAGES)), cycle(EVERYDAY)):
        due = start + turn * BETWEEN_PAGES
        time.sleep(max(due - time.perf_counter(), 0))
        referee.get(page.replace("ID", next(unseen)) if "ID" in page else page)
        times[page].append(time.perf_counter() - due)
    return times


def under_load(shop):
    """The table is open, and each referee has the Table on their screen as well."""
    path, forking = shop.copy(LIVING), multiprocessing.get_context("fork")
    heroes, unseen = ids_of(path, PHONES), cycle(ids_of(path, LIVING.characters))
    signals = auditing, stop, results = forking.Event(), forking.Event(), forking.Queue()
    with served(shop, path) as (process, referee):
        for number, hero in enumerate(heroes):
            referee.post("/do/character_set", key=uuid4().hex, name=hero, player=f"P{number}")
        referee.post("/campaign/people/table", on="true")
        before = sample(referee, unseen, SECONDS / 3)
        phones = [referee.invited(f"P{number}", "player") for number in range(PHONES)]
        auditor, *writers = (referee.invited(f"R{n}", "referee") for n in range(REFEREES + 1))
        load = forking.Process(target=crowd, args=(phones, writers, auditor, heroes, signals))
        load.start()
        try:
            time.sleep(2 * POLL)
            loaded = sample(referee, unseen, SECONDS)
            auditing.set()
            audited = sample(referee, unseen, SECONDS)
        finally:
            stop.set()
            auditing.set()
        writes, memory = results.get(timeout=60), megabytes(process)
        load.join()
        after = sample(referee, unseen, SECONDS / 3)
    # The quicker of the two, so that a slow moment of the computer's cannot flatter the result.
    idle = {page: min(before[page], after[page], key=median) for page in EVERYDAY}
    usual = {page: median(times) for page, times in idle.items()}

    def spread(times):
        return f"{shown(median(times))}, {shown(quantiles(times, n=20)[-1])}"

    def slowdown(phase):
        ratios = [each / usual[page] for page, times in phase.items() for each in times]
        return f"{median(ratios):.1f}, {quantiles(ratios, n=20)[-1]:.1f}"

    phases = (idle, loaded, audited)
    rows = [(f"`{page}`", *(spread(each[page]) for each in phases)) for page in EVERYDAY]
    rows.append(("All, in times their idle median", *map(slowdown, phases)))
    written = (
        spread([took for when, took in writes if when is during]) for during in (False, True)
    )
    rows.append(("A write and the next page", "", *written))
    table(
        f"Under load, in a server of {memory:.0f} MB: the median, and what 95% come within",
        ["", "Idle", f"{PHONES} phones and {REFEREES} referees", "And one audit after another"],
        rows,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fava", default="fava", help="The program.")
    parser.add_argument("--folder", default="build/bench", help="Where the campaigns are kept.")
    parts = {
        "fava": lambda: beside_fava(shop, arguments.fava),
        "size": lambda: by_size(shop, LARGE),
        "load": lambda: under_load(shop),
    }
    parser.add_argument("--only", action="append", choices=parts, help="Run just this part.")
    arguments = parser.parse_args()
    shop = Workshop(arguments.folder, server=None)
    for part in arguments.only or parts:
        parts[part]()


if __name__ == "__main__":
    main()
