"""A living world: games on any day, accounts, and the caps on what is earned."""

from collections.abc import Iterable
from typing import Annotated, Any, Unpack

from msgspec import Struct

from xpledger.commands.base import CommandBase
from xpledger.commands.common_parameters import Day, Limit, NewName, Several, Who
from xpledger.commands.operation import read, write
from xpledger.commands.paging import checked_page
from xpledger.domain.aggregate import new_id
from xpledger.domain.features.accounts import open_account
from xpledger.domain.features.sessions import day_of_play
from xpledger.errors import InputError
from xpledger.history.viewpoint import Viewpoint
from xpledger.parameters import PLAYER, naming
from xpledger.projections.games import CapView, GameView, caps_of, games_in
from xpledger.rules.currencies import CREDITS, XP, Amount
from xpledger.writing.games import record_game
from xpledger.writing.options import BackdateOptions
from xpledger.writing.outcome import Outcome

Names = Annotated[Iterable[str], naming("other character")]
#: A player can send a save, so it has smaller limits than an import.
_SAVE_TRAITS = 500


class SavedCharacter(Struct, frozen=True):
    """All but `notices` are arguments for `character_add` or `request_character`."""

    name: str
    race: str | None
    skills: dict[str, int]
    xp: Amount
    credits: Amount
    notices: list[str]


class Worlds(CommandBase):
    @write(
        "Report a game",
        "Record the game",
        amends_too={
            "add": Annotated[Names, "Also played"],
            "except_": Annotated[Names, "Did not play"],
        },
    )
    def game_add(
        self,
        title: Annotated[str, "Title"],
        *names: Annotated[Several, "Who played"],
        date: Day = None,
        reward: Annotated[
            Iterable[str],
            "Rewards",
            "What each of them gets: an amount, and any currency but {xp}.",
        ] = (),
        extra: Annotated[
            Iterable[str], "Extras", "What one character or account gets besides."
        ] = (),
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Record one game: who played, on which day, and what they got."""
        with self._backdated_batch(options) as batch:
            record_game(batch, title, names, date, reward, extra)
        return batch.outcome

    @read(players="any", gives="games")
    def game_list(
        self,
        name: Who | None = None,
        *,
        limit: Annotated[Limit, "Only the last N that were reported"] = 0,
        **viewpoint: Unpack[Viewpoint],
    ) -> list[GameView]:
        """List the games by date: everyone's, or those that one character played in."""
        with self._view(viewpoint) as view:
            stream = None if name is None else view.existing(name).id
            return games_in(view, stream, checked_page(limit, 0)[0])

    @write("Open an account", "Open", "It holds currencies, and is no character.")
    def account_add(
        self,
        name: NewName,
        *,
        player: Annotated[str | None, "Player", "Whose account it is."] = None,
        **options: Unpack[BackdateOptions],
    ) -> Outcome:
        """Open an account, such as a player's bank, a referee's points or the party's purse."""
        with self._backdated_batch(options) as batch:
            batch.record(open_account(name, player), batch.state(new_id()))
        return batch.outcome

    @read(players="any", gives="caps")
    def caps(
        self,
        name: Who,
        *,
        date: Annotated[Day, "Day", PLAYER] = None,
        **viewpoint: Unpack[Viewpoint],
    ) -> list[CapView]:
        """What a character can still earn in this game session, week and month."""
        with self._view(viewpoint) as view:
            day = day_of_play(date or self._now().astimezone())
            return caps_of(view, view.existing(name), day)

    @read(players="own")
    def character_in_save(
        self, file: Annotated[Any, "A Chummer save", naming("file"), PLAYER]
    ) -> SavedCharacter:
        """Read a new character from a Chummer save. Nothing is recorded."""
        from xpledger.importing.files.opening import name_of, opened
        from xpledger.importing.readers.chummer import read_runner

        with self._view({}) as view:
            name, rules = name_of(file, None), view.campaign.rules
        with opened(file, name) as save:
            save.seek(0)
            runner = read_runner(save, name, rules)
        if len(runner.skills) > _SAVE_TRAITS:
            raise InputError("too-many", f"A save can have {_SAVE_TRAITS} ratings at most.")
        notices = [*runner.notices]
        if not runner.carried:
            notices.append("The save gives no Karma or nuyen to start with.")
        xp, credits = (runner.carried.get(key, 0) for key in (XP, CREDITS))
        return SavedCharacter(runner.name, runner.race, runner.skills, xp, credits, notices)
