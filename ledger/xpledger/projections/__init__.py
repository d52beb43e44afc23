"""What reports show, as plain data. The CLI's JSON is these structs, field for field."""
