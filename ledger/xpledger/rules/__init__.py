"""Game rules as data: the ruleset model, its loading, and the prices and chances it gives."""
