"""The sample campaign, and the tour of it that `xpledger demo` gives."""
