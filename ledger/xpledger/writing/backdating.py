"""Where in the past an entry goes."""

from xpledger.domain.place import Place, just_before
from xpledger.errors import InputError
from xpledger.history.story import Story
from xpledger.history.trail import Trail, entry_numbered
from xpledger.history.viewpoint import check_session


class PastPlace:
    """The end of a game session, or just before an entry."""

    def __init__(self, story: Story, session: int | None, before: int | None) -> None:
        if session is not None and before is not None:
            raise InputError("usage", "Give a game session or an entry to go before, not both.")
        self._before: Place | None = None
        self._session = 0
        if before is not None:
            target = Trail(story, entry_numbered(story, before)).latest
            if target.origin == 1:
                raise InputError("usage", "Nothing can come before entry 1, the campaign's start.")
            self._before = target.place
        elif session is not None:
            self._session = check_session(session, story.last_session)

    def place(self, number: int, origin: int | None = None) -> Place:
        """For entry `number`, which may be an amendment of `origin`."""
        if self._before:
            return just_before(self._before, number)
        return (self._session, origin or number)
