"""`python -m tests.benchmarks.web --fava PATH`: the web app beside fava, by size, and under load.

It needs Linux, and fava in an environment of its own. All of its servers are on 127.0.0.1.
"""

import argparse
import http.client
import json
import random
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import count, cycle
from pathlib import Path
from statistics import median, quantiles
from threading import Event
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
PHONES, REFEREES, POLL, BETWEEN_WRITES, SECONDS = 60, 5, 2, 2, 20


class Browser:
    def __init__(self, port):
        self.port, self._cookie, self._csrf, self._used = port, "", "", 0
        self._connection = http.client.HTTPConnection("127.0.0.1", port)

    def send(self, method, path, body=None, headers=None):
        if time.monotonic() - self._used > 10:  # A server closes a connection that is idle.
            self._connection.close()
        self._used = time.monotonic()
        self._connection.request(method, path, body, {"Cookie": self._cookie, **(headers or {})})
        reply = self._connection.getresponse()
        page = reply.read().decode()
        assert reply.status < 400, (path, reply.status)
        self._cookie = reply.headers.get("Set-Cookie", self._cookie).partition(";")[0]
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
def served(shop, path):
    """The process, and the referee's browser."""
    words = command(path, "serve", "--port", 0, "--no-browser", "--json")
    env = ENV | {"XDG_DATA_HOME": str(shop.scratch)}
    with running(words, stdout=subprocess.PIPE, env=env) as process:
        login = urlsplit(json.loads(process.stdout.readline())["login"])
        referee = Browser(login.port)
        referee.get(login.path)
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


def under_load(shop):
    path, stop = shop.copy(LIVING), Event()
    heroes, unseen = ids_of(path, PHONES + 1), cycle(ids_of(path, LIVING.characters))

    def poll(phone, hero):
        version = ""
        stop.wait(random.uniform(0, POLL))
        while not stop.is_set():
            if page := phone.get(f"/characters/{hero}", {"X-Version": version}):
                version = re.search('data-version="(.*?)"', page)[1]
            stop.wait(POLL)

    def write(referee):
        while not stop.wait(random.uniform(0, 2 * BETWEEN_WRITES)):
            referee.award(random.choice(heroes[1:]))

    def audit(referee):
        while not stop.wait(1):
            referee.post("/audit")

    def sample(referee):
        """Each is another character's, so that no page has been seen before."""
        times, end = [], time.monotonic() + SECONDS
        while time.monotonic() < end:
            times.append(taken(partial(referee.get, f"/characters/{next(unseen)}")))
            time.sleep(0.1)
        return median(times), quantiles(times, n=20)[-1]

    with served(shop, path) as (process, referee), ThreadPoolExecutor(100) as pool:
        for number, hero in enumerate(heroes[1:]):
            referee.post("/do/character_set", key=uuid4().hex, name=hero, player=f"P{number}")
        results = {"Idle": sample(referee)}
        phones = [referee.invited(f"P{number}", "player") for number in range(PHONES)]
        others = [referee.invited(f"R{number}", "referee") for number in range(REFEREES + 1)]
        try:
            load = [pool.submit(poll, *each) for each in zip(phones, heroes[1:], strict=True)]
            load += [pool.submit(write, each) for each in others[1:]]
            time.sleep(2 * POLL)
            results[f"{PHONES} phones and {REFEREES} referees"] = sample(referee)
            load.append(pool.submit(audit, others[0]))
            results["And one audit after another"] = sample(referee)
        finally:
            stop.set()
        for each in load:
            each.result()
        memory = megabytes(process)
    idle = results["Idle"][0]
    table(
        f"A character's page under load, in a server of {memory:.0f} MB",
        ["", "Median", "95% within", "Times the idle median"],
        [
            (what, shown(mid), shown(high), f"{high / idle:.1f}")
            for what, (mid, high) in results.items()
        ],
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
    sys.setswitchinterval(0.0005)  # Or the phones here would hold up the one that is timed.
    shop = Workshop(arguments.folder, server=None)
    for part in arguments.only or parts:
        parts[part]()


if __name__ == "__main__":
    main()
