"""What a front end with logins and forms needs, and no command is named for."""

from bisect import bisect_left
from collections.abc import Iterable
from datetime import datetime
from hashlib import sha256
from typing import Annotated, Any, NamedTuple, Unpack

from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import EntryNumber, Limit, Offset
from xpledger.commands.operation import operation, read
from xpledger.commands.paging import page_of_list
from xpledger.domain.character import BROKEN, DUE, played_by
from xpledger.domain.features.disputes import DisputeOpened
from xpledger.history.trail import entry_numbered
from xpledger.history.viewpoint import Viewpoint
from xpledger.projections.entries import EntryView
from xpledger.projections.redaction import Redaction
from xpledger.projections.sheet import Sheet, sheet_of
from xpledger.projections.statement import Statement
from xpledger.rules.currencies import Amount
from xpledger.rules.model import Ruleset
from xpledger.store.backends.base import FORMAT
from xpledger.store.chain import Receipt


class SealedBatch(NamedTuple):
    """The entries of one command."""

    first: int
    last: int
    at: datetime
    receipt: str


class FrontEnds(CommandBase):
    def author(self) -> str:
        """The name that a write is recorded under, unless it gives another."""
        return self._author(None)

    def campaign_id(self) -> str:
        """What the campaign is known by, in every backup of it too."""
        return self._store.campaign_id

    def stay_with(self, campaign_id: str) -> None:
        """From now on, refuse any other campaign that is in this one's place."""
        self._store.db.only_id = campaign_id

    def needs_upgrade(self) -> bool:
        """Whether the next write will change the campaign's format."""
        return self._store.format < FORMAT

    def batch_of(self, entry: int) -> SealedBatch | None:
        """The batch that an entry was recorded in, if there is such an entry."""
        store = self._store
        with store.db.atomic():
            versions = range(1, store.head().originator_version + 1)
            index = bisect_left(versions, entry, key=lambda each: store.seal(each).last)
            if entry < 1 or index == len(versions):
                return None
            seal = store.seal(versions[index])
            receipt = Receipt.of(store.campaign_id, seal)
            return SealedBatch(seal.first, seal.last, seal.at, str(receipt))

    def has_receipt(self, receipt: str) -> bool:
        """Whether the campaign has all that a receipt stands for. It trusts the seals."""
        batch = self.batch_of(Receipt.parse(receipt).entry)
        return batch is not None and batch.receipt == receipt

    def player_version(self, player: str) -> str:
        """Changes with each entry on a player's characters or the campaign, and with no other."""
        store = self._store
        with store.db.atomic():
            streams = [store.campaign_id, *sorted(store.with_fact(played_by(player)))]
            latest = (store.latest(each) for each in streams)
            # With its time, because a backup that is put back will use the same numbers again.
            versions = [(each.originator_id, each.number, each.at) for each in latest]
        return sha256(repr(versions).encode()).hexdigest()[:32]

    @staticmethod
    def rules_from_text(text: str) -> Ruleset:
        """Resolve the TOML text of a ruleset. It can name no file."""
        from xpledger.rules.loading import rules_from_text

        return rules_from_text(text)

    @read(gives="claim")
    def dispute_claim(self, entry: EntryNumber) -> Amount | None:
        """The figure that a dispute of a total claims, if it gives one."""
        with self._view({}) as view:
            opened = entry_numbered(view.story, entry)
            return opened.claim if isinstance(opened, DisputeOpened) else None

    @read(gives="characters")
    def character_list_busy(
        self,
        *,
        broken: Annotated[bool, "Those who own something broken"] = False,
        limit: Limit = 0,
        offset: Offset = 0,
    ) -> list[Sheet]:
        """Those who wait for the clock, soonest first, or else those with something `broken`."""
        with self._view({}) as view:
            campaign = view.campaign
            fact, least = (BROKEN, 0) if broken else (DUE, campaign.clock + 1)
            busy = self._store.with_fact(fact, least)
            if self._store.format == 1:  # It has no index of facts, and gives everyone.
                facts = ((n, f, each) for each in busy for f, n in view.character(each).facts())
                busy = list({each: n for n, f, each in sorted(facts) if f == fact and n >= least})
            page = page_of_list(busy, limit, offset)
            return [sheet_of(view.character(each), campaign, view.label) for each in page]

    @operation
    def discreet_entries(
        self, entries: Iterable[EntryView], name: str | None, **viewpoint: Unpack[Viewpoint]
    ) -> list[EntryView]:
        """Entries as a character's player may see them or, with no name, as the whole table may."""
        with self._view(viewpoint) as view:
            return list(Redaction(view, name and view.find(name)).entries(entries))

    @operation
    def discreet_statement(self, statement: Statement, **viewpoint: Unpack[Viewpoint]) -> Statement:
        """A statement as its character's player may see it."""
        with self._view(viewpoint) as view:
            return Redaction(view, statement.character_id).statement(statement)

    @operation
    def discreet_titles(self, titles: Iterable[str], **viewpoint: Unpack[Viewpoint]) -> list[str]:
        """The titles of game sessions at a viewpoint, with "" for each that was withdrawn."""
        with self._view(viewpoint) as view:
            return list(map(Redaction(view, None).title, titles))


def server_connection(url: str) -> tuple[Any, str]:
    """A psycopg connection, and the campaign's schema, for the tables of a front end's logins."""
    from xpledger.store.backends.postgres_connection import connect, parse

    settings, schema = parse(url)
    return connect(settings), schema
