"""Types commands into one campaign, with dice that fall the same in every campaign."""

import random
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace

from tests.support.refusals import call
from xpledger import InputError, Ledger, Refusal

#: The arguments that name a character. A script knows each by the key of their creation.
PEOPLE = ("name", "owner", "giver", "receiver", "teacher", "mechanic", "character")
GROUPS = ("names", "except_")


@dataclass(frozen=True)
class Command:
    """`levels` stands for `to`, since a purchase or a course asks for a number of levels."""

    key: int
    operation: str
    arguments: dict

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
        with suppress(Refusal, InputError):
            return self.type(command, **options)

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
        if levels := arguments.pop("levels", None):
            sheet = self.ledger.sheet(arguments["name"], entry=before and self._preceding(before))
            arguments["to"] = sheet.skills.get(arguments["skill"], 0) + levels
        return arguments

    def _id(self, key):
        return self.ids.get(key, "Nobody at all")

    def _preceding(self, entry):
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
        if not (outcome := self._request(command) if by_request else self.attempt(command)):
            return []
        arguments, first = command.arguments, outcome.entries[0]
        if command.operation == "advance":
            [advance] = self.ledger._store.recorded(first.number, first.number)
            minutes = f"{advance.minutes}min"
            return [command.but(duration=minutes, rolls=None, stop_at_breakdown=None)]
        if command.operation == "buy" and "paid" not in arguments:
            return [command.but(levels=None)] * arguments.get("levels", 1)
        if command.operation == "game_add":
            rewards, players = arguments["reward"], arguments["names"]
            return [command.but(names=[who], reward=[each]) for each in rewards for who in players]
        if not (arguments.get("party") or arguments.get("table")) or "names" in arguments:
            return [command]
        keys = {stream: key for key, stream in self.ids.items()}
        amount = "xp" if command.operation == "award" else "amount"
        alone = command.but(party=None, table=None, except_=None, split=None)
        shares = self.ledger._store.recorded(first.number, outcome.entries[-1].number)
        return [
            alone.but(names=[keys[share.originator_id]], **{amount: share.amount})
            for share in shares
            if share.kind == first.kind
        ]
