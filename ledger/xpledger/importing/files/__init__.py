"""From bytes to tables of text. Nothing here knows what a cell means."""
