"""Types commands into one campaign, with dice that fall the same in every campaign."""

import random
import re
from copy import deepcopy
from dataclasses import dataclass, replace

from tests.support.refusals import call
from xpledger import InputError, Ledger, Refusal

#: The arguments that name a character. A script knows each by the key of their creation.
PEOPLE = ("name", "owner", "giver", "receiver", "teacher", "mechanic", "character")
GROUPS = ("names", "except_")
FIGURES = re.compile(r"pays (\S+) .* price is ([\d,]+)")


@dataclass(frozen=True)
class Command:
    """`levels` stands for `to`, since a purchase or a course asks for a number of levels.

    `off` stands for `paid`: one sum, which is so much less than the levels' price.
    """

    key: int
    operation: str
    arguments: dict
    #: The wrong prices that the referee has let stand. None until the command is first typed.
    ruled: frozenset | None = None
    #: The referee's method that thought it up. Several may be for one operation.
    topic: str = ""

    def but(self, **changes):
        arguments = {k: v for k, v in (self.arguments | changes).items() if v is not None}
        return replace(self, arguments=arguments)


class Dice:
    """Stands in for the program's own. A question is known by the command that it follows from."""

    def __init__(self, typist, seed):
        self._typist, self._seed = typist, seed
        #: The rolls that the table has seen, and so must never be asked for again.
        self.seen = {}
        #: Those that the table saw in another campaign.
        self.loaded = {}

    def after(self, head):
        return self._throw

    def see(self, events):
        self.seen |= {self._known(q): roll.value for e in events for q, roll in e.rolls.items()}

    def _known(self, question):
        what, entry, nth = question
        return what, self._typist.key_of(entry), nth

    def _throw(self, question, sides):
        question = self._known(question)
        assert question not in self.seen, f"{question} was rolled a second time"
        fresh = random.Random(f"{self._seed} {question}").randint(1, sides)
        return self.loaded.get(question, fresh)


class Typist:
    def __init__(self, path, seed, start):
        """`start` is the command that founds the campaign, or another typist's checkpoint."""
        self.dice, self._path = Dice(self, seed), path
        if isinstance(start, Command):
            self.ledger = Ledger.init(path, "Law", **start.arguments)
            #: The number of each command's first entry, and the id of each character, by key.
            self.entries, self.ids = {start.key: 1}, {}
        else:
            stored, self.entries, self.ids, self.dice.seen = deepcopy(start)
            path.write_bytes(stored)
            self.ledger = Ledger.open(path)
        self.ledger._seeded_dice = self.dice
        self.spellings, self.typing, self._sheets = {}, None, None
        #: The codes of all the errors so far, and what the last command's ruling let stand.
        self.errors, self.wrong_prices = set(), frozenset()

    @property
    def sessions(self):
        return self.ledger._store.campaign().session

    def checkpoint(self):
        return deepcopy((self._path.read_bytes(), self.entries, self.ids, self.dice.seen))

    def key_of(self, entry):
        """Of the command that recorded an entry, or else of the one that is being typed."""
        return next((key for key, first in self.entries.items() if first == entry), self.typing)

    def sheets(self):
        if self._sheets is None:
            sheets = [*self.ledger.character_list(), *self.ledger.account_list()]
            by_id = {sheet.id: sheet for sheet in sheets}
            self._sheets = {key: by_id[each] for key, each in self.ids.items() if each in by_id}
        return self._sheets

    def attempt(self, command, **options):
        """Gives the outcome, or None if the command is refused."""
        self.wrong_prices = frozenset()
        try:
            return self.type(command, **options)
        except InputError as error:
            self.errors.add(error.code)
        except Refusal as refusal:
            return self._with_a_ruling(command, refusal)
        return None

    def _with_a_ruling(self, command, refusal):
        """A ruling is for the figures that the referee saw, and lets no other fault stand."""
        if not (command.ruled or command.arguments.get("off")):
            return None
        if {each.code for each in refusal.findings} != {"mispriced"}:
            return None
        first = self.ledger._store.head().last + 1
        self.wrong_prices = frozenset(
            (each.entry - first, *FIGURES.search(each.message).groups())
            for each in refusal.findings
        )
        if command.ruled is None or self.wrong_prices <= command.ruled:
            return self.type(command, ruling="Agreed")
        return None

    def type(self, command, **options):
        self.typing = command.key
        arguments = self.resolved(command, options.get("before"))
        outcome = call(self.ledger, command.operation, **arguments, **options)
        first = outcome.entries[0]
        self.entries[command.key], self._sheets = first.number, None
        if command.operation in ("character_add", "account_add"):
            self.ids[command.key] = first.character_id
        if any(entry.rolls for entry in outcome.entries):
            self.dice.see(self.ledger._store.recorded(first.number, outcome.entries[-1].number))
        return outcome

    def resolved(self, command, before=None):
        """The arguments, as this campaign knows them just before an entry or else now."""
        arguments = dict(command.arguments)
        for name, value in arguments.items():
            if name in PEOPLE and isinstance(value, int):
                arguments[name] = self._id(value)
            elif name in GROUPS:
                arguments[name] = list(map(self._id, value))
            elif name == "item":
                arguments[name] = self.spellings.get(value, value)
        levels, off = arguments.pop("levels", None), arguments.pop("off", None)
        if levels is None and off is None:
            return arguments
        who, skill, then = arguments["name"], arguments["skill"], self._preceding(before)
        if levels:
            whole = self.ledger.rules_show(entry=then).lookup.whole
            held = {whole(s) or s: n for s, n in self.ledger.sheet(who, entry=then).skills.items()}
            arguments["to"] = held.get(whole(skill) or skill, 0) + levels
        if off is not None:
            price = self.ledger.quote(who, skill, to=arguments.get("to"), entry=then).xp
            arguments["paid"] = max(price - off, 0)
        return arguments

    def _id(self, key):
        return self.ids.get(key, "Nobody at all")

    def _preceding(self, entry):
        if not entry:
            return None
        story = [each.number for each in self.ledger.log(limit=0).entries]
        return story[story.index(entry) - 1]

    def _request(self, purchase):
        """A player asks and the referee approves, which comes to the same."""
        if not (request := self.attempt(replace(purchase, operation="request_buy"))):
            return None
        outcome = self.ledger.request_approve(request.entries[0].number)
        self.entries[purchase.key] = outcome.entries[1].number
        return outcome

    def ask(self, command):
        """Tries a command, and gives what counts as asked, one entry at a time."""
        by_request = command.operation == "buy" and command.key % 3 == 0
        by_request = by_request and "off" not in command.arguments
        if not (outcome := self._request(command) if by_request else self.attempt(command)):
            return []
        arguments, first = command.arguments, outcome.entries[0]
        recorded = [*self.ledger._store.recorded(first.number, outcome.entries[-1].number)]
        command = _as_understood(command, recorded)
        if command.operation == "advance":
            minutes = f"{recorded[0].minutes}min"
            return [command.but(duration=minutes, rolls=None, stop_at_breakdown=None)]
        if command.operation == "buy":
            levels = [each for each in recorded if each.kind == "skill-purchased"]
            if any(each.named for each in levels):
                for_a_sum = command.but(off=None, paid=sum(each.xp for each in levels))
                return [replace(for_a_sum, ruled=self.wrong_prices)]
            return [command.but(levels=None, off=None, paid=None)] * len(levels)
        if command.operation == "game_add":
            rewards, players = arguments["reward"], arguments["names"]
            return [command.but(names=[who], reward=[each]) for each in rewards for who in players]
        if not (arguments.get("party") or arguments.get("table")) or "names" in arguments:
            return [command]
        keys = {stream: key for key, stream in self.ids.items()}
        amount = "xp" if command.operation == "award" else "amount"
        alone = command.but(party=None, table=None, except_=None, split=None)
        return [
            alone.but(names=[keys[share.originator_id]], **{amount: share.amount})
            for share in recorded
            if share.kind == first.kind
        ]


def _as_understood(command, recorded):
    """Where a trait has two names, what was asked for is the one that it was taken to be."""
    arguments, first = command.arguments, recorded[0]
    if command.operation == "character_add":
        skills = dict(zip(first.skills, arguments["skills"].values(), strict=True))
        return command.but(skills=skills, favour=list(first.favoured) or None)
    if "add" in arguments:
        return command.but(add=list(first.added))
    meant = next((each.skill for each in recorded if hasattr(each, "skill")), None)
    named = {"skill", "skill_or_ability"} & arguments.keys() if meant else ()
    return command.but(**dict.fromkeys(named, meant))
