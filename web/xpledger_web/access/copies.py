"""Which logins are a campaign's own. Every copy of it has the same id, so its place counts too.

Each set of logins has a key, which ends in the campaign's id, and notes where its file is. That
path is relative to the data folder, so that a disk which holds both can be moved.
"""

import os
import secrets
from contextlib import closing, suppress

from xpledger import Ledger, StoreError, is_url
from xpledger_web.access.database import Database, database_for
from xpledger_web.access.settings import Settings
from xpledger_web.folders import data_folder

_PLACES = "SELECT campaign, value FROM access_settings WHERE name = 'place' ORDER BY campaign"


def logins_key(db: Database, location: str, campaign_id: str, *, is_new_copy: bool = False) -> str:
    """That of the logins at this place, or of a file that has been moved here, or a new one."""
    if is_url(location):
        return campaign_id  # Each schema has tables of its own.
    place = _place(location)
    places = {key: at for key, at in db.rows(_PLACES) if key.endswith(campaign_id)}
    keys = [key for key, at in places.items() if at == place]
    if keys and not is_new_copy:
        return str(keys[0])
    keys += (key for key, at in places.items() if not _may_hold(at, campaign_id))
    if campaign_id not in places:
        keys.append(campaign_id)  # Release 0.2 kept logins under the id alone, with no place.
    key: str = keys[0] if keys and not is_new_copy else f"{secrets.token_hex(6)}:{campaign_id}"
    db.rows("UPDATE access_settings SET value = '' WHERE name = 'place' AND value = ?", place)
    Settings(db, key).set("place", place)
    return key


def mark_as_new_copy(location: str) -> None:
    """It starts with no logins, even if its original is gone."""
    with Ledger.open(location) as ledger, closing(database_for(location)) as db:
        logins_key(db, location, ledger.campaign_id(), is_new_copy=True)


def campaign_last_at(location: str) -> str:
    """The id of the campaign that was last served from a file, or "". The file may be damaged."""
    if is_url(location):
        return ""
    with closing(database_for(location)) as db:
        keys = {at: key for key, at in db.rows(_PLACES)}
    return str(keys.get(_place(location), "")).rpartition(":")[2]


def _place(location: str) -> str:
    path = os.path.realpath(location)
    with suppress(ValueError):  # On Windows, no relative path leads to another drive.
        path = os.path.relpath(path, data_folder().resolve())
    return os.fsencode(path).hex()  # A file's name need not be valid text.


def _may_hold(place: str, campaign_id: str) -> bool:
    """A file that cannot be read keeps its logins, for when it has been recovered."""
    if not place:
        return False
    try:
        with Ledger.open(data_folder() / os.fsdecode(bytes.fromhex(place))) as ledger:
            return ledger.campaign_id() == campaign_id
    except StoreError as error:
        return error.code != "no-campaign"
