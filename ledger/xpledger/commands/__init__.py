"""The commands, grouped by task. `xpledger.Ledger` is all of them on one object."""
