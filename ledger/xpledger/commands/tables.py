"""Players and tables: who plays which character, and where on a game night."""

from typing import Annotated, Unpack

from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import Several, Who
from xpledger.commands.operation import read, write
from xpledger.domain.features.players import seating, set_player
from xpledger.errors import InputError
from xpledger.history.viewpoint import Viewpoint
from xpledger.parameters import MAY_BE_EMPTY
from xpledger.projections.tables import TableView, tables_in
from xpledger.writing.options import BackdateOptions
from xpledger.writing.outcome import Outcome
from xpledger.writing.recipients import recipients, tables_at


class Tables(CommandBase):
    @write("Set a character's player", "Set")
    def character_set(
        self,
        name: Who,
        *,
        player: Annotated[str, "Player", "Leave it empty for nobody.", MAY_BE_EMPTY],
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Say who plays a character from here on."""
        with self._backdated_batch(options) as batch:
            character, event = batch.character(name), set_player(player)
            if event.player == character.player:
                problem = f"{character.name} is already played by {event.player or 'nobody'}."
                raise InputError("nothing-to-do", problem)
            batch.record(event, character)
        return batch.outcome

    @write("Seat a table", "Seat")
    def table_seat(
        self,
        table: Annotated[str, "Table's name"],
        *names: Several,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Seat characters at a table, for this game session. Seating one again moves them."""
        if not names:
            raise InputError("usage", "Name the characters who sit there.")
        with self._backdated_batch(options) as batch:
            tables = tables_at(batch)
            event = seating(table, tables)
            there = {each.id for each in tables.get(event.table, ())}
            newcomers = [
                each for each in recipients(batch, names, False, ()) if each.id not in there
            ]
            if not newcomers:
                raise InputError(
                    "nothing-to-do", f"They are already seated at table {event.table}."
                )
            for character in newcomers:
                batch.record(event, character)
        return batch.outcome

    @read(players="own", gives="tables")
    def table_list(self, **viewpoint: Unpack[Viewpoint]) -> list[TableView]:
        """List who plays at which table."""
        with self._view(viewpoint) as view:
            return tables_in(view)
