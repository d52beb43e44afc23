"""The two databases. `choice` picks one by a campaign's address."""

from xpledger.store.backends.address import is_url, without_password

__all__ = ["is_url", "without_password"]
