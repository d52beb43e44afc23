"""The reader of tables: it finds each header, reshapes the table, and accounts for it."""
