"""The xpledger command: it parses, calls the API, and prints."""
