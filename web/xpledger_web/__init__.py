"""The web app: a front end on `xpledger.Ledger` for the referee's laptop and the players' phones.

`server.Server` runs it. `access` decides who may do what, and is the only way to the campaign.
"""
